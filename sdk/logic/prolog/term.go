// Package prolog reads and prints Prolog in SWI-Prolog's syntax, using the trees of package logic.
//
// Terms correspond one to one. An atom that clingo would have to quote is a logic.String. Lists,
// Prolog's strings, and numbers other than 32-bit integers are functions with reserved names, so
// that the rest of abl can treat them as values.
package prolog

import (
	"slices"

	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
)

// The reserved names.
const (
	nilName    = "_nil"
	consName   = "_cons"
	numberName = "_number" // of a logic.String with the number's usual spelling
	stringName = "_string"
)

var emptyList logic.Term = logic.Constant(nilName)

func isReserved(name string) bool {
	return name == nilName || name == consName || name == numberName || name == stringName
}

// isConstant reports whether clingo can spell an atom as a constant.
func isConstant(name string) bool {
	return isPlain(name) && name != "not" || logic.IsIdentifier(name) && !isReserved(name)
}

// isPlain reports whether an atom is a word that needs no quotes.
func isPlain(name string) bool {
	return name != "" && classes[name[0]] == lower && wordLength(name) == len(name)
}

func atomTerm(name string) logic.Term {
	if isConstant(name) {
		return logic.Constant(name)
	}
	return logic.String(name)
}

// stringTerm gives a Prolog string the logic.String that no atom takes, where there is one.
func stringTerm(text string) logic.Term {
	if isConstant(text) {
		return logic.String(text)
	}
	return apply(stringName, logic.String(text))
}

func apply(name string, args ...logic.Term) logic.Term { return logic.Function{Name: name, Args: args} }

// List returns the Prolog list of the elements.
func List(elements ...logic.Term) logic.Term { return prepend(elements, emptyList) }

func prepend(elements []logic.Term, tail logic.Term) logic.Term {
	for _, element := range slices.Backward(elements) {
		tail = apply(consName, element, tail)
	}
	return tail
}

// Elements takes a list apart. The tail is nil for a proper list, and the term itself for no list.
func Elements(term logic.Term) (elements []logic.Term, tail logic.Term) {
	for {
		if args, ok := match(term, consName, 2); ok {
			elements, term = append(elements, args[0]), args[1]
		} else if _, ok := match(term, nilName, 0); ok {
			return elements, nil
		} else {
			return elements, term
		}
	}
}

func match(term logic.Term, name string, arity int) ([]logic.Term, bool) {
	f, ok := term.(logic.Function)
	return f.Args, ok && f.Name == name && len(f.Args) == arity
}

// AtomOf returns a term that can be called, as an atom.
func AtomOf(term logic.Term) (logic.Atom, bool) {
	var f logic.Function
	switch t := term.(type) {
	case logic.Function:
		f = t
	case logic.String:
		f.Name = string(t)
	}
	if len(f.Name) > 1 && f.Name[0] == '-' && isConstant(f.Name[1:]) {
		return logic.NewAtom(f.Name, f.Args...), true
	}
	return logic.Atom{Name: f.Name, Args: f.Args}, f.Name != "" && !isReserved(f.Name)
}

// A Clause is a statement of a program. A directive has no head.
type Clause struct {
	Pos  logic.Position
	Span logic.Span
	Head logic.Term
	Body []logic.Term // the goals between its outermost commas
}

// Defines returns the predicate of the head, or none for a directive.
func (c Clause) Defines() sdk.Predicate {
	head, _ := AtomOf(c.Head)
	return head.Predicate()
}
