// Package logic reads, prints, transforms and checks programs in the stratified part of
// clingo's language.
//
// Trees are plain values, and no function here changes its argument. Every String method prints
// text that clingo accepts and that parses back to the same tree. Errors are mistakes (see
// package mistake) that start with file:line:column.
package logic

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
)

// A Term is a Number, String, Variable, Function, Extreme, Unary, Binary, Interval or Pool.
type Term interface {
	String() string
	isTerm()
}

// A Number is an integer, which has 32 bits in clingo.
type Number int32

// A String is the content of a quoted string, without escapes.
type String string

// A Variable is known by its name.
type Variable string

// Anonymous is a different variable wherever it occurs.
const Anonymous Variable = "_"

// A Function is a constant when it has no arguments, and a tuple when it has no name.
type Function struct {
	Name string
	Args []Term
}

// An Extreme is the least or the greatest of all terms.
type Extreme string

// The extremes.
const (
	Infimum  Extreme = "#inf"
	Supremum Extreme = "#sup"
)

// An Operator is an arithmetic operation, as it is written.
type Operator string

// The operators. Minus is also unary; Complement and Absolute are only unary.
const (
	Plus       Operator = "+"
	Minus      Operator = "-"
	Times      Operator = "*"
	Divide     Operator = "/"
	Modulo     Operator = `\`
	Power      Operator = "**"
	BitAnd     Operator = "&"
	BitOr      Operator = "?"
	BitXor     Operator = "^"
	Complement Operator = "~"
	Absolute   Operator = "|"
)

// A Unary is -X, ~X or |X|. A negative integer is a Number.
type Unary struct {
	Op      Operator
	Operand Term
}

// A Binary is arithmetic on two terms.
type Binary struct {
	Op          Operator
	Left, Right Term
}

// An Interval stands for each integer from Low to High.
type Interval struct {
	Low, High Term
}

// A Pool stands for each of its alternatives: (a;b).
type Pool struct {
	Alternatives []Term
}

func (Number) isTerm()   {}
func (String) isTerm()   {}
func (Variable) isTerm() {}
func (Function) isTerm() {}
func (Extreme) isTerm()  {}
func (Unary) isTerm()    {}
func (Binary) isTerm()   {}
func (Interval) isTerm() {}
func (Pool) isTerm()     {}

// Constant returns the symbolic constant with the given name.
func Constant(name string) Function { return Function{Name: name} }

var identifier = regexp.MustCompile(`^_*[a-z][A-Za-z0-9_']*$`)

// IsIdentifier reports whether name can be that of a constant or a predicate.
func IsIdentifier(name string) bool {
	return name != "not" && identifier.MatchString(name)
}

// TermOfName turns a name that a user chose into a term: an integer in its usual spelling,
// a lower-case identifier, or else a string. Different names give different terms.
func TermOfName(name string) Term {
	if n, err := strconv.ParseInt(name, 10, 32); err == nil && strconv.FormatInt(n, 10) == name {
		return Number(n)
	}
	if IsIdentifier(name) {
		return Constant(name)
	}
	return String(name)
}

// NameOfTerm undoes TermOfName.
func NameOfTerm(term Term) string {
	if text, ok := term.(String); ok {
		return string(text)
	}
	return term.String()
}

// IsValue reports whether a term is ground and leaves nothing to evaluate.
func IsValue(term Term) bool {
	switch t := term.(type) {
	case Number, String, Extreme:
		return true
	case Function:
		return areValues(t.Args)
	case Unary:
		f, ok := t.Operand.(Function)
		return ok && t.Op == Minus && IsValue(f)
	}
	return false
}

func areValues(terms []Term) bool {
	return !slices.ContainsFunc(terms, func(term Term) bool { return !IsValue(term) })
}

// Compare orders values as clingo does: #inf, numbers, constants, strings, functions (by sign,
// arity, name and arguments), #sup. Terms that are not values follow, ordered by their text.
func Compare(a, b Term) int {
	if order := cmp.Compare(rank(a), rank(b)); order != 0 {
		return order
	}
	switch x := a.(type) {
	case Number:
		return cmp.Compare(x, b.(Number))
	case String:
		return cmp.Compare(x, b.(String))
	case Function:
		y := b.(Function)
		return cmp.Or(cmp.Compare(len(x.Args), len(y.Args)), cmp.Compare(x.Name, y.Name),
			slices.CompareFunc(x.Args, y.Args, Compare))
	case Unary:
		if IsValue(x) {
			return Compare(x.Operand, b.(Unary).Operand)
		}
	}
	return cmp.Compare(a.String(), b.String())
}

func rank(term Term) int {
	const infimum, number, constant, text, function, supremum, other = 0, 1, 2, 4, 5, 7, 8
	switch t := term.(type) {
	case Number:
		return number
	case String:
		return text
	case Extreme:
		if t == Infimum {
			return infimum
		}
		return supremum
	case Function:
		if len(t.Args) == 0 {
			return constant
		}
		return function
	case Unary:
		if IsValue(t) {
			return rank(t.Operand) + 1
		}
	}
	return other
}
