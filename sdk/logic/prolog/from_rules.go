package prolog

import (
	"slices"
	"strings"

	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/logic/analysis"
)

// FormatRule prints a rule as a clause. The positive atoms keep their order, and a negation or a
// comparison waits for the atoms that bind its variables. What Prolog has no form for is a mistake:
// constraints, aggregates, conditions, pools, intervals, and arithmetic outside a comparison.
func FormatRule(rule logic.Rule) (string, error) {
	if rule.Head == nil {
		return "", rule.Pos.Errorf("Prolog has no constraints, such as %s", rule)
	}
	w := writer{pos: rule.Pos, bound: analysis.Bound{}}
	head := w.atom(*rule.Head)
	var goals []string
	for rest := slices.Clone(rule.Body); len(rest) > 0; {
		next := slices.IndexFunc(rest, w.isReady)
		if next < 0 {
			next = 0
		}
		goals = append(goals, w.literal(rest[next]))
		rest = slices.Delete(rest, next, next+1)
	}
	if len(goals) == 0 {
		return head + ".", w.err
	}
	return head + " :- " + strings.Join(goals, ", ") + ".", w.err
}

type writer struct {
	pos   logic.Position
	bound analysis.Bound
	err   error
}

func (w *writer) refuse(construct any) string {
	if w.err == nil {
		w.err = w.pos.Errorf("Prolog has no form for %s", construct)
	}
	return ""
}

func (w *writer) isReady(literal logic.Literal) bool {
	c, isComparison := literal.Formula.(logic.Comparison)
	switch {
	case literal.Sign == logic.Positive && !isComparison:
		return true
	case literal.Sign == logic.Positive && c.Op == logic.Equal:
		return w.bound.Covers(c.Left) && !isArithmetic(c.Right) || w.bound.Covers(c.Right) && !isArithmetic(c.Left) ||
			w.bound.Covers(c.Left, c.Right)
	}
	return !slices.ContainsFunc(logic.Variables(literal.Terms()...), func(v logic.Variable) bool { return !w.bound[v] })
}

func (w *writer) literal(literal logic.Literal) (goal string) {
	switch f := literal.Formula.(type) {
	case logic.Atom:
		goal = w.atom(f)
	case logic.Comparison:
		goal = w.comparison(f)
	case logic.Boolean:
		goal = strings.TrimPrefix(f.String(), "#")
	default:
		return w.refuse(f)
	}
	if literal.Sign == logic.Positive {
		w.bound.Add(literal.Terms()...)
	}
	return strings.Repeat(`\+ `, int(literal.Sign)) + goal
}

func (w *writer) atom(atom logic.Atom) string {
	if len(atom.Pooled) > 0 {
		return w.refuse(atom)
	}
	w.data(atom.Args...)
	return FormatAtom(atom)
}

// data refuses terms that Prolog would not evaluate.
func (w *writer) data(terms ...logic.Term) {
	for term := range logic.Subterms(terms...) {
		switch term.(type) {
		case logic.Unary, logic.Binary, logic.Interval, logic.Pool, logic.Extreme:
			if _, extreme := term.(logic.Extreme); extreme || !logic.IsValue(term) {
				w.refuse(term)
			}
		}
	}
}

func isArithmetic(term logic.Term) bool {
	switch term.(type) {
	case logic.Unary, logic.Binary:
		return !logic.IsValue(term)
	}
	return false
}

// relations has each relation's operator for numbers, and for any terms.
var relations = map[logic.Relation]struct{ numeric, general string }{
	logic.Equal: {"=:=", "="}, logic.NotEqual: {`=\=`, `\==`},
	logic.Less: {"<", "@<"}, logic.LessOrEqual: {"=<", "@=<"}, logic.Greater: {">", "@>"}, logic.GreaterOrEqual: {">=", "@>="},
}

func (w *writer) comparison(c logic.Comparison) string {
	if isArithmetic(c.Left) && !isArithmetic(c.Right) {
		c = logic.Comparison{Left: c.Right, Op: c.Op.Flip(), Right: c.Left}
	}
	switch span, isInterval := c.Right.(logic.Interval); {
	case isInterval && c.Op == logic.Equal:
		w.data(span.Low, span.High, c.Left)
		return FormatTerm(apply("between", span.Low, span.High, c.Left))
	case !isArithmetic(c.Right):
		w.data(c.Left, c.Right)
		return FormatTerm(c.Left) + " " + relations[c.Op].general + " " + FormatTerm(c.Right)
	case c.Op == logic.Equal && !isArithmetic(c.Left):
		return w.expression(c.Left) + " is " + w.expression(c.Right)
	}
	return w.expression(c.Left) + " " + relations[c.Op].numeric + " " + w.expression(c.Right)
}

// arithmetic has Prolog's names for the operators that mean the same on integers.
var arithmetic = map[logic.Operator]string{
	logic.Plus: "+", logic.Minus: "-", logic.Times: "*", logic.Divide: "//", logic.Modulo: "rem", logic.Power: "^",
	logic.BitAnd: `/\`, logic.BitOr: `\/`, logic.BitXor: "xor", logic.Absolute: "abs", logic.Complement: `\`,
}

func (w *writer) expression(term logic.Term) string {
	switch t := term.(type) {
	case logic.Number, logic.Variable:
		return FormatTerm(t)
	case logic.Unary:
		return arithmetic[t.Op] + "(" + w.expression(t.Operand) + ")"
	case logic.Binary:
		return "(" + w.expression(t.Left) + " " + arithmetic[t.Op] + " " + w.expression(t.Right) + ")"
	}
	return w.refuse("arithmetic on " + term.String())
}
