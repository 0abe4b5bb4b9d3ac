package analysis

import (
	"slices"

	"example.com/abl/sdk/logic"
)

// A Line is Slope × Variable + Offset, with a slope other than 0. It is the only arithmetic
// that clingo solves for a variable.
type Line struct {
	Variable      logic.Variable
	Slope, Offset int64
}

// Linear reads a term, whose constant parts have been folded, as a line.
func Linear(term logic.Term) (Line, bool) {
	switch t := term.(type) {
	case logic.Variable:
		return Line{t, 1, 0}, true
	case logic.Unary:
		if t.Op == logic.Minus {
			return transformed(t.Operand, -1, 0)
		}
	case logic.Binary:
		inner, sign := t.Left, int64(1)
		n, ok := t.Right.(logic.Number)
		if !ok {
			inner, sign = t.Right, -1
			n, ok = t.Left.(logic.Number)
		}
		switch {
		case ok && t.Op == logic.Plus:
			return transformed(inner, 1, int64(n))
		case ok && t.Op == logic.Minus:
			return transformed(inner, sign, -sign*int64(n))
		case ok && t.Op == logic.Times:
			return transformed(inner, int64(n), 0)
		}
	}
	return Line{}, false
}

func transformed(term logic.Term, factor, shift int64) (Line, bool) {
	line, ok := Linear(term)
	line.Slope, line.Offset = line.Slope*factor, line.Offset*factor+shift
	return line, ok && line.Slope != 0 && logic.Fits(line.Slope) && logic.Fits(line.Offset)
}

// fold computes a term whose parts have been folded, if it is constant. As in clingo, X+0 is X
// even where X is not a number.
func fold(term logic.Term) logic.Term {
	switch t := term.(type) {
	case logic.Unary:
		if n, ok := t.Operand.(logic.Number); ok && logic.Fits(t.Op.ApplyUnary(n)) {
			return logic.Number(t.Op.ApplyUnary(n))
		}
	case logic.Binary:
		left, isLeft := t.Left.(logic.Number)
		right, isRight := t.Right.(logic.Number)
		if n, defined := t.Op.Apply(left, right); isLeft && isRight && defined && logic.Fits(n) {
			return logic.Number(n)
		}
	}
	if line, ok := Linear(term); ok && line.Slope == 1 && line.Offset == 0 {
		return line.Variable
	}
	return term
}

// isPattern reports whether matching a term against a value settles all its variables.
func isPattern(term logic.Term) bool {
	switch t := term.(type) {
	case logic.Function:
		return !slices.ContainsFunc(t.Args, func(arg logic.Term) bool { return !isPattern(arg) })
	case logic.Unary:
		return t.Op == logic.Minus && isPattern(t.Operand)
	case logic.Binary:
		_, ok := Linear(t)
		return ok
	}
	return true
}
