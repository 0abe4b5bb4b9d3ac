package ground

import (
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/logic/analysis"
)

// An expression is a term compiled against a rule's frame, whose slots hold its variables and
// its constants. As a pattern, it may also fill slots.
type expression struct {
	form          form
	slot          int
	name          Term
	op            logic.Operator
	args          []expression
	slope, offset int64
}

type form int

const (
	read      form = iota // the value in slot
	build                 // name(args)
	calculate             // op on one or two args
	// Patterns that bind.
	write    // anything, which goes to slot
	unpack   // name(args)
	opposite // -args[0]
	solve    // slope × slot + offset
)

func (p *planner) expression(term logic.Term) expression {
	switch t := term.(type) {
	case logic.Variable:
		return expression{slot: p.slotOf(t)}
	case logic.Binary:
		return expression{form: calculate, op: t.Op, args: p.expressions(t.Left, t.Right)}
	case logic.Unary:
		if !logic.IsValue(t) {
			return expression{form: calculate, op: t.Op, args: p.expressions(t.Operand)}
		}
	case logic.Function:
		if !logic.IsValue(t) {
			return expression{form: build, name: p.terms.text(t.Name), args: p.expressions(t.Args...)}
		}
	}
	return expression{slot: p.newSlot(p.terms.encode(term))}
}

func (p *planner) expressions(terms ...logic.Term) []expression {
	compiled := make([]expression, len(terms))
	for i, term := range terms {
		compiled[i] = p.expression(term)
	}
	return compiled
}

// pattern compiles a term to be matched, and marks its variables as bound.
func (p *planner) pattern(term logic.Term, bound analysis.Bound) expression {
	if bound.Covers(term) {
		return p.expression(term)
	}
	switch t := term.(type) {
	case logic.Variable:
		bound[t] = true
		return expression{form: write, slot: p.slotOf(t)}
	case logic.Unary:
		return expression{form: opposite, args: []expression{p.pattern(t.Operand, bound)}}
	case logic.Function:
		unpacked := expression{form: unpack, name: p.terms.text(t.Name)}
		for _, arg := range t.Args {
			unpacked.args = append(unpacked.args, p.pattern(arg, bound))
		}
		return unpacked
	}
	line, _ := analysis.Linear(term)
	bound[line.Variable] = true
	return expression{form: solve, slot: p.slotOf(line.Variable), slope: line.Slope, offset: line.Offset}
}

func (j *joiner) value(e *expression) Term {
	if e.form == read {
		return j.frame[e.slot]
	}
	return j.compute(e)
}

func (j *joiner) compute(e *expression) Term {
	switch j.operations++; {
	case e.form == build:
		return j.build(e)
	case len(e.args) == 1:
		return j.unary(e.op, j.value(&e.args[0]))
	}
	a, b := j.value(&e.args[0]), j.value(&e.args[1])
	if e.op == logic.Plus && a&b&1 == 1 { // the commonest case, without a call
		if sum := int64(a) + int64(b) - 1; logic.Fits(sum) {
			return Term(sum)
		}
	}
	left, isLeft := j.terms.asNumber(a)
	right, isRight := j.terms.asNumber(b)
	if result, defined := e.op.Apply(left, right); isLeft && isRight && defined {
		return j.integer(result)
	}
	return undefined
}

func (j *joiner) build(e *expression) Term {
	args, defined := j.values(e.args)
	if !defined {
		return undefined
	}
	term := j.terms.function(e.name, args)
	if j.terms.parts(term) > maxParts {
		j.failf("this rule builds a term of more than %d parts; does its recursion end?", maxParts)
	}
	return term
}

// values evaluates expressions into a list that lasts until the next evaluation.
func (j *joiner) values(expressions []expression) (list []Term, defined bool) {
	start := len(j.stack)
	j.operations += len(expressions)
	defined = true
	for i := range expressions {
		term := j.value(&expressions[i])
		j.stack, defined = append(j.stack, term), defined && term != undefined
	}
	list, j.stack = j.stack[start:], j.stack[:start]
	return list, defined
}

func (j *joiner) unary(op logic.Operator, operand Term) Term {
	if n, ok := j.terms.asNumber(operand); ok {
		return j.integer(op.ApplyUnary(n))
	}
	if op == logic.Minus {
		return j.terms.negate(operand)
	}
	return undefined
}

func (j *joiner) integer(n int64) Term {
	if !logic.Fits(n) {
		j.failf("integer overflow: this rule computes a number beyond 32 bits; work digit by digit, or with smaller numbers")
		return undefined
	}
	return j.terms.number(logic.Number(n))
}

// matches fills the pattern's slots so that it equals a term, if it can.
func (j *joiner) matches(e *expression, term Term) bool {
	if term == undefined {
		return false
	}
	switch e.form {
	case write:
		j.frame[e.slot] = term
		return true
	case unpack:
		return j.unpack(e, j.terms.functionKey(term))
	case opposite:
		return j.matches(&e.args[0], j.unary(logic.Minus, term))
	case solve:
		n, ok := j.terms.asNumber(term)
		if !ok || (int64(n)-e.offset)%e.slope != 0 {
			return false
		}
		j.frame[e.slot] = j.integer((int64(n) - e.offset) / e.slope)
		return j.frame[e.slot] != undefined
	}
	return j.value(e) == term
}

func (j *joiner) unpack(e *expression, key []int32) bool {
	if len(key) != argsAt+len(e.args) || key[0] != function || key[nameAt] != e.name {
		return false
	}
	for i := range e.args {
		if !j.matches(&e.args[i], key[argsAt+i]) {
			return false
		}
	}
	return true
}
