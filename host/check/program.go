package check

import (
	"iter"
	"slices"

	"example.com/abl/host/task"
	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/logic/bias"
)

// A program is all that can put an atom into an example's model.
type program struct {
	written  *logic.Program
	rules    []logic.Rule // the knowledge without #const and pools, then the rules that are pinned or offered whole
	bias     *bias.Bias   // empty for a task without one
	derived  map[sdk.Predicate][]logic.Rule
	contexts map[sdk.Predicate][]logic.Atom
}

// A place is an argument of a predicate.
type place struct {
	predicate sdk.Predicate
	argument  int
}

// places yields each argument of an atom.
func places(atom logic.Atom) iter.Seq2[place, logic.Term] {
	return func(yield func(place, logic.Term) bool) {
		for i, term := range atom.Args {
			if !yield(place{atom.Predicate(), i}, term) {
				return
			}
		}
	}
}

// bindings yields the places of the positive atoms that have a variable as a whole argument.
func bindings(literals []logic.Literal, variable logic.Variable) iter.Seq2[place, logic.Literal] {
	return func(yield func(place, logic.Literal) bool) {
		for _, literal := range literals {
			atom, ok := literal.Formula.(logic.Atom)
			if !ok || literal.Sign != logic.Positive || variable == logic.Anonymous {
				continue
			}
			for at, term := range places(atom) {
				if isVariable(term, variable) && !yield(at, literal) {
					return
				}
			}
		}
	}
}

func isVariable(term logic.Term, variable logic.Variable) bool {
	other, ok := term.(logic.Variable)
	return ok && other == variable
}

// readProgram returns nil after an error that would make every further finding doubtful.
func (c *checker) readProgram() *program {
	p := &program{bias: &bias.Bias{}, derived: map[sdk.Predicate][]logic.Rule{}, contexts: map[sdk.Predicate][]logic.Atom{}}
	var err error
	if p.written, err = logic.ParseSources(c.knowledge.Sources...); err == nil {
		p.rules, err = p.written.Expand()
	}
	if err == nil && c.problem.Bias != nil {
		p.bias, err = bias.Parse(*c.problem.Bias)
	}
	if err != nil {
		c.fail(err, c.task.Spec.File)
		return nil
	}
	p.rules = append(p.rules, c.pinnedRules()...)
	for _, listed := range p.bias.Listed {
		p.rules = append(p.rules, listed.Rule)
	}
	for _, rule := range p.rules {
		if rule.Head != nil {
			p.derived[rule.Head.Predicate()] = append(p.derived[rule.Head.Predicate()], rule)
		}
	}
	p.readContexts(slices.Concat(c.problem.Train, c.task.Key.Test))
	return p
}

func (p *program) readContexts(examples []task.Example) {
	shapes, facts := map[*sdk.Shape]bool{}, map[string]bool{}
	for _, example := range examples {
		if shapes[example.Shape] {
			continue
		}
		shapes[example.Shape] = true
		for parser := logic.NewParser("", example.Shape.Context); !parser.Done(); {
			fact := parser.Rule()
			if text := example.Shape.Context[fact.Span.Start:fact.Span.End]; fact.Head != nil && !facts[text] {
				facts[text] = true
				p.contexts[fact.Head.Predicate()] = append(p.contexts[fact.Head.Predicate()], *fact.Head)
			}
		}
	}
}

// pinnedRules parses the pinned rules, and places them where the settings have them.
func (c *checker) pinnedRules() (rules []logic.Rule) {
	position := c.task.Spec.Position("induction", "pin")
	forbidden := map[string]bool{}
	for _, text := range c.problem.Rules.Forbidden {
		if rule, err := logic.ParseRule(text); err == nil {
			forbidden[rule.Canonical()] = true
		}
	}
	for _, text := range c.problem.Rules.Pinned {
		rule, err := logic.ParseRule(text)
		if err != nil {
			continue
		}
		if forbidden[rule.Canonical()] {
			c.errors.Addf(position, "%s is both pinned and forbidden", rule)
		}
		rule.Pos = logic.Position{File: position}
		rules = append(rules, rule)
	}
	if len(rules) > 0 && c.problem.Bias == nil {
		c.errors.Addf(position, "pinned rules join those that are learned, and without a bias none are; move them into the knowledge")
	}
	return rules
}

// where returns the position of a rule, or of a literal in it.
func where(rule logic.Rule, inside logic.Position) string {
	if rule.Pos.Line == 0 {
		return rule.Pos.File // a pinned rule
	}
	return inside.String()
}

// learnable reports whether a mode of the bias can add rules for a predicate.
func (p *program) learnable(predicate sdk.Predicate) bool {
	return slices.ContainsFunc(modeAtoms(p.bias.Heads), func(atom logic.Atom) bool { return atom.Predicate() == predicate })
}

func modeAtoms(modes []bias.Mode) (atoms []logic.Atom) {
	for _, mode := range modes {
		if atom, ok := mode.Formula.(logic.Atom); ok {
			atoms = append(atoms, atom)
		}
	}
	return atoms
}

// placeholder reads a mode's var(type) or const(type).
func placeholder(term logic.Term) (kind, typeName string) {
	if f, ok := term.(logic.Function); ok && len(f.Args) == 1 && (f.Name == "var" || f.Name == "const") {
		return f.Name, f.Args[0].String()
	}
	return "", ""
}

// untilSettled repeats a step while it changes something.
func untilSettled(step func() (changed bool)) {
	for changed := true; changed; {
		changed = step()
	}
}
