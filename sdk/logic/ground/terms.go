package ground

import (
	"cmp"
	"slices"

	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/logic/internal/intern"
)

// A Term numbers a value. Those of the static part, and small integers, are the same in every
// grounding of a program. Odd ones hold an integer; even ones index a table.
type Term = int32

// undefined is the result of arithmetic that has none.
const undefined Term = -2

// The kinds of value, in clingo's order. Each starts a key in the table.
const (
	infimum         int32 = iota
	number                // then the integer
	constant              // then as for a function
	negatedConstant       // likewise
	text                  // then the bytes
	function              // then the count of parts, the name as a text, and the arguments
	negatedFunction       // likewise
	supremum
)

// Where things are in the key of a function.
const (
	partsAt = 1 + iota
	nameAt
	argsAt
)

type termTable struct {
	table intern.Table
	key   []int32
}

func (t *termTable) layer() termTable { return termTable{table: t.table.Layer()} }

func (t *termTable) add(key ...int32) Term {
	id, _ := t.table.Add(key)
	return id << 1
}

func (t *termTable) number(n logic.Number) Term {
	if term := Term(n)<<1 | 1; term>>1 == Term(n) {
		return term
	}
	return t.add(number, int32(n))
}

func (t *termTable) asNumber(term Term) (logic.Number, bool) {
	if term&1 == 1 {
		return logic.Number(term >> 1), true
	}
	if term == undefined || t.kind(term) != number {
		return 0, false
	}
	return logic.Number(t.table.At(term >> 1)[1]), true
}

func (t *termTable) kind(term Term) int32 {
	if term&1 == 1 {
		return number
	}
	return t.table.At(term >> 1)[0]
}

func (t *termTable) text(s string) Term {
	t.key = append(t.key[:0], text)
	for i := range len(s) {
		t.key = append(t.key, int32(s[i]))
	}
	return t.add(t.key...)
}

func (t *termTable) function(name Term, args []Term) Term {
	t.key = append(append(t.key[:0], function, 1, name), args...)
	if len(args) == 0 {
		t.key[0] = constant
	}
	for _, arg := range args {
		t.key[partsAt] += t.parts(arg)
	}
	return t.add(t.key...)
}

// functionKey returns the key of a constant or a function, of either sign, and else nil.
func (t *termTable) functionKey(term Term) []int32 {
	if term&1 == 1 || term == undefined {
		return nil
	}
	switch key := t.table.At(term >> 1); key[0] {
	case constant, negatedConstant, function, negatedFunction:
		return key
	}
	return nil
}

// parts measures a term as it would be printed, up to just beyond maxParts.
func (t *termTable) parts(term Term) int32 {
	if key := t.functionKey(term); key != nil {
		return min(key[partsAt], maxParts+1)
	}
	return 1
}

func isNegated(kind int32) bool { return kind == negatedConstant || kind == negatedFunction }

// negate changes the sign of a constant or a function.
func (t *termTable) negate(term Term) Term {
	key := t.functionKey(term)
	if key == nil {
		return undefined
	}
	t.key = append(t.key[:0], key...)
	if isNegated(key[0]) {
		t.key[0]--
	} else {
		t.key[0]++
	}
	return t.add(t.key...)
}

// compare is logic.Compare.
func (t *termTable) compare(a, b Term) int {
	if a&b&1 == 1 || a == b {
		return cmp.Compare(a, b)
	}
	switch kind := t.kind(a); {
	case kind != t.kind(b):
		return cmp.Compare(kind, t.kind(b))
	case kind == number:
		m, _ := t.asNumber(a)
		n, _ := t.asNumber(b)
		return cmp.Compare(m, n)
	case kind == text:
		return slices.Compare(t.table.At(a>>1), t.table.At(b>>1))
	}
	x, y := t.table.At(a>>1), t.table.At(b>>1)
	return cmp.Or(cmp.Compare(len(x), len(y)), slices.CompareFunc(x[nameAt:], y[nameAt:], t.compare))
}

// encode takes a term for which logic.IsValue holds.
func (t *termTable) encode(value logic.Term) Term {
	switch v := value.(type) {
	case logic.Number:
		return t.number(v)
	case logic.String:
		return t.text(string(v))
	case logic.Function:
		var buffer [4]Term
		return t.function(t.text(v.Name), t.encodeAll(buffer[:0], v.Args))
	case logic.Unary:
		return t.negate(t.encode(v.Operand))
	}
	if value == logic.Infimum {
		return t.add(infimum)
	}
	return t.add(supremum)
}

func (t *termTable) encodeAll(list []Term, values []logic.Term) []Term {
	for _, value := range values {
		list = append(list, t.encode(value))
	}
	return list
}

func (t *termTable) decode(term Term) logic.Term {
	switch t.kind(term) {
	case infimum:
		return logic.Infimum
	case supremum:
		return logic.Supremum
	case number:
		n, _ := t.asNumber(term)
		return n
	case text:
		return logic.String(t.decodeText(term))
	}
	key := t.table.At(term >> 1)
	return logic.Atom{Negative: isNegated(key[0]), Name: t.decodeText(key[nameAt]), Args: t.decodeAll(key[argsAt:])}.Term()
}

func (t *termTable) decodeText(term Term) string {
	var bytes []byte
	for _, word := range t.table.At(term >> 1)[1:] {
		bytes = append(bytes, byte(word))
	}
	return string(bytes)
}

func (t *termTable) decodeAll(terms []Term) (values []logic.Term) {
	for _, term := range terms {
		values = append(values, t.decode(term))
	}
	return values
}
