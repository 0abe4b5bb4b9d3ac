package prolog

import (
	"iter"

	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/logic/analysis"
)

// A sum is a goal that evaluates its operands. Prolog and clingo agree on that only for small
// integers: red > 2 is an error in one, and true in the other.
type sum struct {
	rule     logic.Rule
	operands []logic.Term
}

func sumOf(rule logic.Rule, goal logic.Comparison, name string) sum {
	if name == "is" {
		return sum{rule, []logic.Term{goal.Right}}
	}
	return sum{rule, []logic.Term{goal.Left, goal.Right}}
}

func (p *program) checkSums() error {
	if len(p.sums) == 0 {
		return nil
	}
	mixed := columns{}
	for rules := p.rules; mixed.widen(rules); {
		rules = p.proper
	}
	for _, s := range p.sums {
		if v := mixed.integers(s.rule).Missing(s.operands...); v != "" {
			return needsProlog(s.rule.Pos, "arithmetic on %s, which may not be an integer of 32 bits,", v)
		}
	}
	return nil
}

// A column is an argument of a predicate, or of a function.
type column struct {
	name         string
	arity, place int
}

// argumentsIn yields each argument at any depth.
func argumentsIn(terms ...logic.Term) iter.Seq2[column, logic.Term] {
	return func(yield func(column, logic.Term) bool) {
		for term := range logic.Subterms(terms...) {
			f, _ := term.(logic.Function)
			for place, arg := range f.Args {
				if !yield(column{f.Name, len(f.Args), place}, arg) {
					return
				}
			}
		}
	}
}

// columns are those that may hold something other than a small integer.
type columns map[column]bool

// widen adds what the rules can build, and reports whether that is anything new.
func (mixed columns) widen(rules []logic.Rule) bool {
	before := len(mixed)
	for _, rule := range rules {
		built, integers := []logic.Term{rule.Head.Term()}, mixed.integers(rule)
		for _, literal := range rule.Body {
			if c, ok := literal.Formula.(logic.Comparison); ok {
				built = append(built, c.Left, c.Right)
			}
		}
		for at, arg := range argumentsIn(built...) {
			if !isInteger(arg, integers) {
				mixed[at] = true
			}
		}
	}
	return len(mixed) > before
}

// integers lists the variables that the body binds to nothing else.
func (mixed columns) integers(rule logic.Rule) analysis.Bound {
	integers := analysis.Bound{}
	for _, literal := range rule.Body {
		if literal.Sign != logic.Positive {
			continue
		}
		switch f := literal.Formula.(type) {
		case logic.Atom:
			for at, arg := range argumentsIn(f.Term()) {
				if !mixed[at] {
					integers.Add(arg)
				}
			}
		case logic.Comparison:
			if f.Op == logic.Equal && (isInteger(f.Left, integers) || isInteger(f.Right, integers)) {
				integers.Add(f.Left, f.Right)
			}
		}
	}
	return integers
}

// isInteger reports whether a term is an integer, given that these variables are.
func isInteger(term logic.Term, integers analysis.Bound) bool {
	v, _ := term.(logic.Variable)
	_, isNumber := term.(logic.Number)
	return isNumber || integers[v] || isArithmetic(term)
}
