package bias

import (
	"fmt"
	"maps"
	"regexp"
	"slices"

	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/logic/analysis"
)

// maxAttempts bounds the ways of giving modes to one rule's literals that are tried.
const maxAttempts = 100_000

var inventedName = regexp.MustCompile(`^inv[0-9]+$`)

// Invents reports whether a learner may make up the predicate.
func (b *Bias) Invents(predicate sdk.Predicate) bool {
	return b.Invented > 0 && inventedName.MatchString(predicate.Name)
}

// Length is what a rule adds to a hypothesis's length.
func (b *Bias) Length(rule logic.Rule) int {
	if length := b.listedLength(rule); length > 0 {
		return length
	}
	body, _ := b.withoutTypeAtoms(rule)
	return b.HeadCost + b.BodyCost*len(body)
}

// listedLength is 0 for a rule that is not listed.
func (b *Bias) listedLength(rule logic.Rule) (least int) {
	key := rule.Canonical()
	for _, listed := range b.Listed {
		if len(listed.Rule.Body) == len(rule.Body) && (least == 0 || listed.Length < least) && listed.Rule.Canonical() == key {
			least = listed.Length
		}
	}
	return least
}

// A typing gives variables their types.
type typing map[logic.Variable]string

// withoutTypeAtoms takes out of a body the atoms that #type_atoms adds.
func (b *Bias) withoutTypeAtoms(rule logic.Rule) ([]logic.Literal, typing) {
	types := typing{}
	if !b.TypeAtoms {
		return rule.Body, types
	}
	var body []logic.Literal
	for _, literal := range slices.Backward(rule.Body) {
		atom, _ := literal.Formula.(logic.Atom)
		variables := logic.Variables(atom.Args...)
		isType := literal.Sign == logic.Positive && len(atom.Args) == 1 && len(variables) == 1 && atom.Args[0] == logic.Term(variables[0]) &&
			slices.ContainsFunc(slices.Concat(b.Heads, b.Bodies), func(m Mode) bool { return slices.Contains(m.Types(), atom.Name) })
		if isType && types[variables[0]] == "" {
			types[variables[0]] = atom.Name
		} else {
			body = slices.Insert(body, 0, literal)
		}
	}
	return body, types
}

// Excludes says, in words for the user, which limits keep a learner from a rule. It is empty if none does.
func (b *Bias) Excludes(rule logic.Rule, concepts []sdk.Concept) ([]string, error) {
	constants, err := b.constantsWith(concepts)
	switch {
	case err != nil || b.listedLength(rule) > 0:
		return nil, err
	case rule.Head == nil:
		return []string{"it is a constraint, and only a listed rule can be one"}, nil
	}
	e := exclusion{Bias: b, constants: constants, used: map[*Mode]int{}}
	body, types := b.withoutTypeAtoms(rule)
	e.checkSize(rule, body)
	e.findModes(b.Heads, logic.Literal{Formula: *rule.Head}, "head")
	for _, literal := range body {
		e.findModes(b.Bodies, literal, "body")
	}
	if !slices.ContainsFunc(e.uses, func(uses []use) bool { return len(uses) == 0 }) {
		if !e.assign(0, types) {
			e.add("%s", e.clash)
		}
		if len(e.uses) == 1+len(body) {
			e.checkDirections()
		}
	}
	if len(b.Metarules) > 0 && !slices.ContainsFunc(b.Metarules, func(m Metarule) bool { return m.outlines(rule) }) {
		e.add("it is an instance of no metarule")
	}
	return e.reasons, nil
}

type exclusion struct {
	*Bias
	constants map[string][]logic.Term
	reasons   []string

	uses     [][]use // for each literal
	used     map[*Mode]int
	attempts int
	clash    string // why the last attempt failed
}

// A use is a mode that fits a literal, with the variables that fill its places.
type use struct {
	mode      *Mode
	variables []logic.Variable
}

func (e *exclusion) add(format string, args ...any) {
	e.reasons = append(e.reasons, fmt.Sprintf(format, args...))
}

func (e *exclusion) checkSize(rule logic.Rule, body []logic.Literal) {
	variables := len(rule.Variables())
	for term := range logic.Subterms(rule.Terms()...) {
		if v, ok := term.(logic.Variable); ok && v == logic.Anonymous {
			variables++
		}
	}
	if variables > e.MaxVariables && len(e.Metarules) == 0 {
		e.add("it has %d variables, and the limit (#maxv, or max_vars) is %d", variables, e.MaxVariables)
	}
	if e.MaxBody > 0 && len(body) > e.MaxBody {
		e.add("it has %d literals in its body, and the limit (max_body) is %d", len(body), e.MaxBody)
	}
	directed := slices.ContainsFunc(e.Heads, func(m Mode) bool { return len(m.Directions) > 0 })
	if !e.TypeAtoms && !e.OpenHeads && !directed && len(e.Metarules) == 0 && analysis.Safe(rule) != nil {
		e.add("it is unsafe: every variable must occur in a positive atom of the body")
	}
}

// findModes lists the modes that fit a literal, or says how near one comes.
func (e *exclusion) findModes(modes []Mode, literal logic.Literal, part string) {
	if atom, ok := literal.Formula.(logic.Atom); ok && e.Invents(atom.Predicate()) {
		return
	}
	var uses []use
	reason := fmt.Sprintf("no mode allows %s in a %s", literal.Formula, part)
	for i := range modes {
		for _, variant := range orientations(literal) {
			variables, fits, objection := e.fit(&modes[i], variant)
			if fits && objection == "" {
				uses = append(uses, use{&modes[i], variables})
			} else if fits {
				reason = fmt.Sprintf("the mode at %s does not allow %s: %s", modes[i].Pos, literal, objection)
			}
		}
	}
	if e.uses = append(e.uses, uses); len(uses) == 0 {
		e.add("%s", reason)
	}
}

func orientations(literal logic.Literal) []logic.Literal {
	if c, ok := literal.Formula.(logic.Comparison); ok {
		return []logic.Literal{literal, {Sign: literal.Sign, Formula: logic.Comparison{Left: c.Right, Op: c.Op.Flip(), Right: c.Left}}}
	}
	return []logic.Literal{literal}
}

// fit reports whether a literal has a mode's form, and if so, what else the mode has against it.
func (e *exclusion) fit(mode *Mode, literal logic.Literal) (variables []logic.Variable, fits bool, objection string) {
	fits = matchFormulas(mode.Formula, literal.Formula, func(holder placeholder, term logic.Term) {
		v, isVariable := term.(logic.Variable)
		isTerm := func(constant logic.Term) bool { return logic.Compare(constant, term) == 0 }
		switch {
		case !holder.constant && isVariable:
			variables = append(variables, v)
		case !holder.constant:
			objection = fmt.Sprintf("it takes a variable in place of %s", term)
		case !slices.ContainsFunc(e.constants[holder.typeName], isTerm):
			objection = fmt.Sprintf("%s is not a constant of the type %s", term, holder.typeName)
		}
	})
	switch {
	case !fits || objection != "":
	case literal.Sign == logic.NotNot || literal.Sign == logic.Not && !mode.negatable():
		objection = "it may not be negated"
	case literal.Sign == logic.Positive && mode.Negative:
		objection = "it must be negated"
	case mode.AntiReflexive && variables[0] == variables[1] && variables[0] != logic.Anonymous:
		objection = "it is anti_reflexive"
	}
	return variables, fits, objection
}

// matchFormulas reports whether a formula has a mode's form, and shows what fills each placeholder.
func matchFormulas(mode, formula logic.Formula, fill func(placeholder, logic.Term)) bool {
	var match func(pattern, term logic.Term) bool
	match = func(pattern, term logic.Term) bool {
		if holder, ok := placeholderOf(pattern); ok {
			fill(holder, term)
			return true
		}
		patternName, patternParts := decompose(pattern)
		name, parts := decompose(term)
		return patternName == name && slices.EqualFunc(patternParts, parts, match)
	}
	return match(asTerm(mode), asTerm(formula))
}

func asTerm(formula logic.Formula) logic.Term {
	switch f := formula.(type) {
	case logic.Atom:
		return logic.Function{Name: "atom " + f.Predicate().Name, Args: f.Args}
	case logic.Comparison:
		return logic.Function{Name: string(f.Op), Args: []logic.Term{f.Left, f.Right}}
	}
	return logic.String(formula.String())
}

func decompose(term logic.Term) (string, []logic.Term) {
	switch t := term.(type) {
	case logic.Function:
		return t.Name, t.Args
	case logic.Unary:
		return string(t.Op), []logic.Term{t.Operand}
	case logic.Binary:
		return string(t.Op), []logic.Term{t.Left, t.Right}
	}
	return term.String(), nil
}

// assign reports whether the literals from the ith on can take modes whose types and recalls agree.
func (e *exclusion) assign(i int, types typing) bool {
	if i == len(e.uses) {
		return e.hasSingles(types)
	}
	for _, u := range e.uses[i] {
		if e.attempts++; e.attempts > maxAttempts {
			return true
		}
		if u.mode.Recall > 0 && e.used[u.mode] == u.mode.Recall {
			e.clash = fmt.Sprintf("it uses the mode at %s more often than its recall of %d", u.mode.Pos, u.mode.Recall)
			continue
		}
		e.used[u.mode]++
		extended, agrees := e.extend(types, u)
		if agrees && e.assign(i+1, extended) {
			return true
		}
		e.used[u.mode]--
	}
	return false
}

func (e *exclusion) extend(types typing, u use) (typing, bool) {
	types = maps.Clone(types)
	for i, name := range u.mode.Types() {
		switch v := u.variables[i]; {
		case name == AnyType:
		case v == logic.Anonymous:
			types[logic.Variable(fmt.Sprint("_", len(types)))] = name
		case types[v] != "" && types[v] != name:
			e.clash = fmt.Sprintf("%s has the type %s, but the mode at %s gives it the type %s", v, types[v], u.mode.Pos, name)
			return nil, false
		default:
			types[v] = name
		}
	}
	return types, true
}

// inputs lists the variables that the mode's directions say must have values.
func (u use) inputs() (variables []logic.Variable) {
	for i, direction := range u.mode.Directions {
		if direction == In {
			variables = append(variables, u.variables[i])
		}
	}
	return variables
}

// checkDirections looks for an order of the body in which every input has a value.
func (e *exclusion) checkDirections() {
	head, waiting := e.uses[0][0], slices.Clone(e.uses[1:])
	bound := head.inputs()
	if len(head.mode.Directions) == 0 {
		bound = slices.Clone(head.variables)
	}
	isReady := func(u use) bool {
		return !slices.ContainsFunc(u.inputs(), func(v logic.Variable) bool { return v == logic.Anonymous || !slices.Contains(bound, v) })
	}
	for len(waiting) > 0 {
		i := slices.IndexFunc(waiting, func(uses []use) bool { return slices.ContainsFunc(uses, isReady) })
		if i < 0 {
			e.add("no order of its body binds the inputs that the directions give the mode at %s", waiting[0][0].mode.Pos)
			return
		}
		bound, waiting = append(bound, waiting[i][0].variables...), slices.Delete(waiting, i, i+1)
	}
}

func (e *exclusion) hasSingles(types typing) bool {
	counts := map[string]int{}
	for _, name := range types {
		counts[name]++
	}
	for _, name := range e.Single {
		if counts[name] != 1 {
			e.clash = fmt.Sprintf("it has %d variables of the type %s, and the bias demands one", counts[name], name)
			return false
		}
	}
	return true
}
