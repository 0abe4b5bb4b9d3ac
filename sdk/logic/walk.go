package logic

import (
	"iter"
	"slices"
)

func is[T any](node any) bool {
	_, ok := node.(T)
	return ok
}

func children(term Term) []Term {
	switch t := term.(type) {
	case Function:
		return t.Args
	case Unary:
		return []Term{t.Operand}
	case Binary:
		return []Term{t.Left, t.Right}
	case Interval:
		return []Term{t.Low, t.High}
	case Pool:
		return t.Alternatives
	}
	return nil
}

// Subterms yields each term and everything inside it, outermost first.
func Subterms(terms ...Term) iter.Seq[Term] {
	return func(yield func(Term) bool) { walk(terms, yield) }
}

func walk(terms []Term, yield func(Term) bool) bool {
	for _, term := range terms {
		if !yield(term) || !walk(children(term), yield) {
			return false
		}
	}
	return true
}

// isSingle reports whether a term is free of intervals and pools.
func isSingle(term Term) bool {
	for part := range Subterms(term) {
		if is[Interval](part) || is[Pool](part) {
			return false
		}
	}
	return true
}

// Variables lists the named variables of the terms, in order of first occurrence.
func Variables(terms ...Term) []Variable {
	var variables []Variable
	for term := range Subterms(terms...) {
		if v, ok := term.(Variable); ok && v != Anonymous && !slices.Contains(variables, v) {
			variables = append(variables, v)
		}
	}
	return variables
}

// Terms lists an atom's arguments, pooled ones included.
func (a Atom) Terms() []Term { return slices.Concat(a.Args, slices.Concat(a.Pooled...)) }

// Terms lists the outermost terms of a literal, those in its conditions included.
func (l Literal) Terms() (terms []Term) {
	l.rewrite(rewriter{term: func(term Term) Term {
		terms = append(terms, term)
		return term
	}})
	return terms
}

// Terms lists the outermost terms of a rule, head first. Subterms reaches the rest.
func (r Rule) Terms() (terms []Term) {
	if r.Head != nil {
		terms = r.Head.Terms()
	}
	for _, literal := range r.Body {
		terms = append(terms, literal.Terms()...)
	}
	return terms
}

// Variables lists the named variables of a rule, local ones included, in order of first occurrence.
func (r Rule) Variables() []Variable { return Variables(r.Terms()...) }

// GlobalVariables lists the named variables that occur outside aggregates' elements and
// conditional literals. Any other is local to the element or literal that holds it.
func (r Rule) GlobalVariables() []Variable {
	var terms []Term
	if r.Head != nil {
		terms = r.Head.Terms()
	}
	for _, literal := range r.Body {
		switch f := literal.Formula.(type) {
		case Conditional:
		case Aggregate:
			for _, guard := range f.Guards {
				terms = append(terms, guard.Bound)
			}
		default:
			terms = append(terms, literal.Terms()...)
		}
	}
	return Variables(terms...)
}

// Inner lists the literals inside an aggregate or a conditional literal.
func (l Literal) Inner() (inner []Literal) {
	switch f := l.Formula.(type) {
	case Aggregate:
		for _, element := range f.Elements {
			inner = append(inner, element.Condition...)
		}
	case Conditional:
		inner = append([]Literal{f.Consequent}, f.Condition...)
	}
	return inner
}

// Literals lists the body's literals, each followed by its Inner ones.
func (r Rule) Literals() (all []Literal) {
	for _, literal := range r.Body {
		all = append(append(all, literal), literal.Inner()...)
	}
	return all
}

// BodyAtoms lists every atom of the body, whatever its sign or depth.
func (r Rule) BodyAtoms() (atoms []Atom) {
	for _, literal := range r.Literals() {
		if atom, ok := literal.Formula.(Atom); ok {
			atoms = append(atoms, atom)
		}
	}
	return atoms
}

func isVariable(term Term) bool { return is[Variable](term) }
