package analysis

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"example.com/abl/sdk/logic"
)

// ErrUnsafe marks a variable that nothing binds.
var ErrUnsafe = errors.New("unsafe")

// Bound is the set of variables that have values.
type Bound map[logic.Variable]bool

// Covers reports whether every variable of the terms is bound.
func (b Bound) Covers(terms ...logic.Term) bool { return b.Missing(terms...) == "" }

// Missing returns the first variable of the terms that is not bound, or "".
func (b Bound) Missing(terms ...logic.Term) logic.Variable {
	for term := range logic.Subterms(terms...) {
		if v, ok := term.(logic.Variable); ok && !b[v] {
			return v
		}
	}
	return ""
}

// Add marks the variables of the terms as bound.
func (b Bound) Add(terms ...logic.Term) {
	for _, v := range logic.Variables(terms...) {
		b[v] = true
	}
}

// Terms lists terms whose variables are all bound once the goal is met.
func (g *Goal) Terms() []logic.Term {
	if g.Result != "" {
		return append(g.inputs(), g.Result)
	}
	return g.inputs()
}

func (g *Goal) inputs() (terms []logic.Term) {
	switch g.Kind {
	case Match, Lookup:
		return g.Atom.Args
	case Compare, Range:
		return []logic.Term{g.Comparison.Left, g.Comparison.Right}
	}
	for _, v := range g.Needs {
		terms = append(terms, v)
	}
	for _, guard := range g.Guards {
		terms = append(terms, guard.Bound)
	}
	return terms
}

// Ready reports whether the goal can be tried with these variables bound.
func (g *Goal) Ready(bound Bound) bool {
	switch left, right := g.Comparison.Left, g.Comparison.Right; {
	case g.Kind == Match:
		return true
	case g.Kind == Range:
		return bound.Covers(right)
	case g.Kind == Compare && g.Comparison.Op == logic.Equal:
		if bound.Covers(left) && isPattern(right) || bound.Covers(right) && isPattern(left) {
			return true
		}
	}
	return bound.Covers(g.inputs()...)
}

// Safe checks that each variable of a rule is bound, by clingo's rules: by a positive atom, an
// equality or an aggregate's value, directly or through functions and linear arithmetic.
// A program's #const definitions count only once Program.Expand has applied them.
func Safe(rule logic.Rule) error {
	if rule.IsPlainFact() {
		return nil
	}
	unpooled, err := logic.Constants{}.Expand([]logic.Rule{rule})
	if err != nil {
		return err
	}
	for _, alternative := range unpooled {
		clause, err := Normalize(alternative, "")
		if err != nil {
			return err
		}
		if err := clause.Safe(); err != nil {
			return err
		}
	}
	return nil
}

// Safe is the function Safe for a clause.
func (c *Clause) Safe() error {
	whole := Element{Goals: c.Body}
	if c.Head != nil {
		whole.Tuple = c.Head.Args
	}
	unsafe := whole.unbound(Bound{})
	if len(unsafe) == 0 {
		return nil
	}
	name := logic.Anonymous
	if named := slices.DeleteFunc(unsafe, isAuxiliary); len(named) > 0 {
		name = named[0]
	}
	return c.Rule.Pos.Errorf("variable %s is %w: bind it in a positive body literal", name, ErrUnsafe)
}

// unbound lists the variables that stay unbound in the element, or else in one inside it.
func (e Element) unbound(bound Bound) []logic.Variable {
	waiting := slices.Clone(e.Goals)
	for before := -1; before != len(waiting); {
		before = len(waiting)
		waiting = slices.DeleteFunc(waiting, func(goal Goal) bool {
			ready := goal.Ready(bound)
			if ready {
				bound.Add(goal.Terms()...)
			}
			return ready
		})
	}
	terms := slices.Clone(e.Tuple)
	for _, goal := range waiting {
		terms = append(terms, goal.Terms()...)
	}
	unsafe := slices.DeleteFunc(logic.Variables(terms...), func(v logic.Variable) bool { return bound[v] })
	for _, goal := range e.Goals {
		for _, inner := range goal.Elements {
			if len(unsafe) == 0 {
				unsafe = inner.unbound(maps.Clone(bound))
			}
		}
	}
	return unsafe
}

// Singletons lists the variables that a rule mentions only once, which are often misspelt.
// Those that start with an underscore are taken to be meant.
func Singletons(rule logic.Rule) []logic.Variable {
	uses := map[logic.Variable]int{}
	for term := range logic.Subterms(rule.Terms()...) {
		if v, ok := term.(logic.Variable); ok {
			uses[v]++
		}
	}
	return slices.DeleteFunc(rule.Variables(), func(v logic.Variable) bool {
		return uses[v] > 1 || strings.HasPrefix(string(v), "_")
	})
}
