package define

import (
	"errors"
	"fmt"
	"slices"

	"example.com/abl/host/task"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/mistake"
)

// mostHelpers stops a recursion that builds ever larger terms.
const mostHelpers = 200

// whole stands for the item that shows all the parts.
const whole = logic.Variable("X")

// A restater grounds learned rules, and writes them over the concepts of one item.
type restater struct {
	rules       []logic.Rule
	meanings    map[string]string // by the name that stands for each
	subconcepts []task.Subconcept
	helpers     []logic.Atom // the atoms of learned predicates that bodies call, and that have no rules yet
	program     []string
}

// restate returns the subconcepts of a definition, and the rules that derive its target from them.
func restate(rules []logic.Rule, spec *task.DefineSpec) ([]task.Subconcept, []string, error) {
	r := &restater{rules: rules, meanings: map[string]string{}}
	if err := r.checkHeads(spec.Head); err != nil {
		return nil, nil, err
	}
	if err := r.derive(spec.Target, spec.Head); err != nil {
		return nil, nil, err
	}
	for derived := 0; len(r.helpers) > 0; derived++ {
		helper := r.helpers[0]
		if r.helpers = r.helpers[1:]; derived == mostHelpers {
			return nil, nil, fmt.Errorf("it calls over %d atoms of its own; keep the bias from recurring", mostHelpers)
		}
		if err := r.derive(logic.NewAtom(nameOf(alone(helper)), whole), helper); err != nil {
			return nil, nil, err
		}
	}
	if len(r.subconcepts) == 0 {
		return nil, nil, fmt.Errorf("it leaves nothing to perceive for %s; add examples that it must not cover, or check the head's constants", spec.Head)
	}
	for _, atom := range spec.Also {
		if _, err := r.subconcept(alone(atom)); err != nil {
			return nil, nil, err
		}
	}
	return r.subconcepts, r.program, nil
}

func (r *restater) checkHeads(head logic.Atom) error {
	var learned []string
	for _, rule := range r.rules {
		if rule.Head == nil {
			return errors.New("a constraint defines nothing; give the bias a #modeh")
		}
		learned = append(learned, rule.Head.Predicate().String())
	}
	if wanted := head.Predicate().String(); !slices.Contains(learned, wanted) {
		return fmt.Errorf("it has no clause for %s, which define.head asks for%s", wanted, mistake.Suggest(wanted, learned))
	}
	return nil
}

// derive adds a rule with the given head for each clause that can give the atom.
func (r *restater) derive(head, atom logic.Atom) error {
	for _, rule := range r.rules {
		values := logic.Substitution{}
		if !match(rule.Head.Term(), atom.Term(), values) {
			continue
		}
		literals, possible, err := withoutTests(rule.MapTerms(values.Replace).Body)
		if err != nil {
			return err
		}
		if possible {
			if err := r.addRule(head, literals); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *restater) addRule(head logic.Atom, literals []logic.Literal) error {
	body := alone(logic.NewAtom(task.ItemPredicate.Name, whole))
	for _, part := range parts(literals) {
		sign := logic.Positive
		if len(part) == 1 {
			sign, part[0].Sign = part[0].Sign, logic.Positive
		}
		name, err := r.standIn(part)
		if err != nil {
			return err
		}
		body = append(body, logic.Literal{Sign: sign, Formula: logic.NewAtom(name, whole)})
	}
	r.program = append(r.program, logic.Rule{Head: &head, Body: body}.String())
	return nil
}

// standIn returns the predicate for a part of a body: a helper that rules derive, or else a subconcept.
func (r *restater) standIn(part []logic.Literal) (string, error) {
	atom, isAtom := part[0].Formula.(logic.Atom)
	isLearned := slices.ContainsFunc(r.rules, func(rule logic.Rule) bool { return rule.Head.Predicate() == atom.Predicate() })
	if len(part) > 1 || !isAtom || !isLearned || !logic.IsValue(atom.Term()) {
		return r.subconcept(part)
	}
	name, isNew, err := r.name(part)
	if isNew {
		r.helpers = append(r.helpers, atom)
	}
	return name, err
}

func (r *restater) subconcept(part []logic.Literal) (string, error) {
	name, isNew, err := r.name(part)
	if isNew {
		r.subconcepts = append(r.subconcepts, task.Subconcept{Name: name, Meaning: r.meanings[name]})
	}
	return name, err
}

func (r *restater) name(part []logic.Literal) (name string, isNew bool, err error) {
	part = withPlainVariables(part)
	name, meaning := nameOf(part), meaningOf(part)
	earlier, taken := r.meanings[name]
	switch {
	case taken && earlier != meaning:
		return "", false, fmt.Errorf("both %s and %s would be called %s; rename a predicate or a part", earlier, meaning, name)
	case !logic.IsIdentifier(name) || name == task.ItemPredicate.Name || name == task.ClassPredicate.Name:
		return "", false, fmt.Errorf("%s would be called %s, which no concept can be; rename the predicate", meaning, name)
	}
	r.meanings[name] = meaning
	return name, !taken, nil
}

func alone(atom logic.Atom) []logic.Literal { return []logic.Literal{{Formula: atom}} }

// match binds the variables of a pattern so that it equals a value, if it can.
func match(pattern, value logic.Term, values logic.Substitution) bool {
	switch p := pattern.(type) {
	case logic.Variable:
		if values[p] == nil && p != logic.Anonymous {
			values[p] = value
		}
		return p == logic.Anonymous || values[p].String() == value.String()
	case logic.Function:
		v, ok := value.(logic.Function)
		return ok && p.Name == v.Name && slices.EqualFunc(p.Args, v.Args, func(a, b logic.Term) bool { return match(a, b, values) })
	case logic.Unary:
		v, ok := value.(logic.Unary)
		return ok && p.Op == v.Op && match(p.Operand, v.Operand, values)
	}
	return pattern.String() == value.String()
}
