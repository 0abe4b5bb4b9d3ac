package facts

import (
	"slices"

	"example.com/abl/sdk/logic"
)

// Terms numbers values from 0.
type Terms struct {
	values  []logic.Term
	numbers map[string]int32
}

// Number returns that of a value.
func (t *Terms) Number(value logic.Term) int32 {
	var text string
	if f, ok := value.(logic.Function); ok && len(f.Args) == 0 {
		text = f.Name
	} else {
		text = value.String()
	}
	number, known := t.numbers[text]
	if !known {
		number = int32(len(t.values))
		t.numbers[text], t.values = number, append(t.values, value)
	}
	return number
}

// Append adds the numbers of values to a row.
func (t *Terms) Append(row []int32, values []logic.Term) []int32 {
	for _, value := range values {
		row = append(row, t.Number(value))
	}
	return row
}

// Value undoes Number.
func (t *Terms) Value(number int32) logic.Term { return t.values[number] }

// match adds to a row what a pattern's variables stand for in a value. None occurs twice.
func (t *Terms) match(row []int32, pattern, value logic.Term) ([]int32, bool) {
	outer, isFunction := pattern.(logic.Function)
	if _, isVariable := pattern.(logic.Variable); isVariable {
		return append(row, t.Number(value)), true
	} else if !isFunction {
		return row, logic.Compare(evaluate(pattern), value) == 0
	}
	inner, ok := value.(logic.Function)
	ok = ok && inner.Name == outer.Name && len(inner.Args) == len(outer.Args)
	for i := 0; ok && i < len(outer.Args); i++ {
		row, ok = t.match(row, outer.Args[i], inner.Args[i])
	}
	return row, ok
}

// matchAll is match for the arguments of an atom.
func (t *Terms) matchAll(row []int32, patterns []logic.Term, args []int32) ([]int32, bool) {
	ok := true
	for i := 0; ok && i < len(args); i++ {
		if isVariable(patterns[i]) {
			row = append(row, args[i])
		} else {
			row, ok = t.match(row, patterns[i], t.values[args[i]])
		}
	}
	return row, ok
}

func isVariable(term logic.Term) bool {
	_, ok := term.(logic.Variable)
	return ok
}

// isPlain reports whether every argument is a variable.
func isPlain(atom logic.Atom) bool {
	return !slices.ContainsFunc(atom.Args, func(arg logic.Term) bool { return !isVariable(arg) })
}

func areValues(terms []logic.Term) bool {
	return !slices.ContainsFunc(terms, func(term logic.Term) bool { return !logic.IsValue(term) })
}

// evaluate does the arithmetic in a term. Where that is undefined, the result is not a value.
func evaluate(term logic.Term) logic.Term { return logic.MapTerm(term, fold) }

func fold(term logic.Term) logic.Term {
	var result int64
	var defined bool
	switch t := term.(type) {
	case logic.Unary:
		operand, ok := t.Operand.(logic.Number)
		result, defined = t.Op.ApplyUnary(operand), ok
	case logic.Binary:
		left, ok := t.Left.(logic.Number)
		if right, also := t.Right.(logic.Number); ok && also {
			result, defined = t.Op.Apply(left, right)
		}
	}
	if defined && logic.Fits(result) {
		return logic.Number(result)
	}
	return term
}
