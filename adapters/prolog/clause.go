package prolog

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/logic/analysis"
)

// A writer turns a clause's goals into Prolog's, which call on runtime.pl for clingo's arithmetic and order.
type writer struct {
	names map[logic.Variable]string
	fresh *int
	bound analysis.Bound
	goals []string
}

func writeClause(rule logic.Rule) (string, error) {
	clause, err := analysis.Normalize(rule, "")
	if err == nil {
		err = clause.Safe()
	}
	if err != nil {
		return "", err
	}
	w := &writer{names: map[logic.Variable]string{}, fresh: new(0), bound: analysis.Bound{}}
	w.conjunction(clause.Body)
	var args []string
	if clause.Head != nil {
		args = w.values(clause.Head.Args)
	}
	return call(ruleName(analysis.HeadOf(rule)), args...) + " :- " + w.body() + ".", nil
}

func (w *writer) body() string { return "(" + cmp.Or(strings.Join(w.goals, ", "), "true") + ")" }

func (w *writer) add(name string, args ...string) { w.goals = append(w.goals, call(name, args...)) }

func (w *writer) variable() string {
	*w.fresh++
	return "V" + strconv.Itoa(*w.fresh)
}

// conjunction takes each test as soon as it can be made, and otherwise the atoms as written.
func (w *writer) conjunction(goals []analysis.Goal) {
	for rest := slices.Clone(goals); len(rest) > 0; {
		next := slices.IndexFunc(rest, func(g analysis.Goal) bool { return g.Kind != analysis.Match && g.Ready(w.bound) })
		if next < 0 {
			next = max(0, slices.IndexFunc(rest, func(g analysis.Goal) bool { return g.Kind == analysis.Match }))
		}
		w.goal(rest[next])
		w.bound.Add(rest[next].Terms()...)
		rest = slices.Delete(rest, next, next+1)
	}
}

func (w *writer) goal(g analysis.Goal) {
	switch g.Kind {
	case analysis.Match, analysis.Lookup:
		w.signed(g.Sign, call(ruleName(g.Atom.Predicate()), w.values(g.Atom.Args)...))
	case analysis.Compare:
		w.comparison(g.Comparison)
	case analysis.Range:
		interval, _ := g.Comparison.Right.(logic.Interval)
		w.add("in_range", w.value(interval.Low), w.value(interval.High), w.value(g.Comparison.Left))
	case analysis.Exists:
		w.signed(cmp.Or(g.Sign, logic.NotNot), w.elements(g.Elements, "_"))
	case analysis.Aggregate:
		w.aggregate(g)
	}
}

func (w *writer) signed(sign logic.Sign, goal string) {
	w.add(strings.Repeat(`\+ `, int(sign)) + goal)
}

func (w *writer) comparison(c logic.Comparison) {
	switch {
	case w.bound.Covers(c.Left, c.Right):
		w.add(w.relation(w.value(c.Left), c.Op, c.Right))
	case w.bound.Covers(c.Left):
		w.match(c.Right, w.value(c.Left))
	default:
		w.match(c.Left, w.value(c.Right))
	}
}

func (w *writer) relation(left string, op logic.Relation, right logic.Term) string {
	return call("related", quote(string(op), '\''), left, w.value(right))
}

// elements writes a goal that gives each element's tuples.
func (w *writer) elements(elements []analysis.Element, tuple string) string {
	branches := []string{"fail"}
	for _, element := range elements {
		inner := &writer{names: w.names, fresh: w.fresh, bound: maps.Clone(w.bound)}
		inner.conjunction(element.Goals)
		inner.add("=", tuple, "["+strings.Join(inner.values(element.Tuple), ",")+"]")
		branches = append(branches, inner.body())
	}
	return "(" + strings.Join(branches, " ; ") + ")"
}

func (w *writer) aggregate(g analysis.Goal) {
	tuple, tuples, result := w.variable(), w.variable(), w.variable()
	if g.Result != "" {
		result = w.value(g.Result)
	}
	w.add("findall", tuple, w.elements(g.Elements, tuple), tuples)
	w.add("aggregated", quote(string(g.Op), '\''), tuples, result)
	tests := []string{"true"}
	for _, guard := range g.Guards {
		tests = append(tests, w.relation(result, guard.Op, guard.Bound))
	}
	w.signed(g.Sign, "("+strings.Join(tests, ", ")+")")
}

func (w *writer) values(terms []logic.Term) []string {
	texts := make([]string, len(terms))
	for i, term := range terms {
		texts[i] = w.value(term)
	}
	return texts
}

// value writes a term, after the goals that do its arithmetic.
func (w *writer) value(term logic.Term) string {
	switch t := term.(type) {
	case logic.Variable:
		if w.names[t] == "" {
			w.names[t] = w.variable()
		}
		return w.names[t]
	case logic.String:
		return quote(string(t), '"')
	case logic.Extreme:
		return quote(string(t), '\'')
	case logic.Function:
		return call(quote(t.Name, '\''), w.values(t.Args)...)
	case logic.Unary:
		if t.Op == logic.Minus && logic.IsValue(t) {
			return call("-", w.value(t.Operand))
		}
		return w.computed("unary", t.Op, w.value(t.Operand))
	case logic.Binary:
		return w.computed("binary", t.Op, w.value(t.Left), w.value(t.Right))
	}
	return term.String()
}

func (w *writer) computed(name string, op logic.Operator, operands ...string) string {
	result := w.variable()
	w.add(name, slices.Concat([]string{quote(string(op), '\'')}, operands, []string{result})...)
	return result
}

// match binds a pattern's variables so that it has the value.
func (w *writer) match(pattern logic.Term, value string) {
	switch t := pattern.(type) {
	case logic.Function:
		parts := make([]string, len(t.Args))
		for i := range parts {
			parts[i] = w.variable()
		}
		w.add("=", value, call(quote(t.Name, '\''), parts...))
		for i, arg := range t.Args {
			w.match(arg, parts[i])
		}
	case logic.Unary:
		w.match(t.Operand, w.computed("unary", t.Op, value))
	case logic.Binary:
		line, _ := analysis.Linear(t)
		w.add("solved", strconv.FormatInt(line.Slope, 10), strconv.FormatInt(line.Offset, 10), value, w.value(line.Variable))
	default:
		w.add("=", w.value(pattern), value)
	}
}
