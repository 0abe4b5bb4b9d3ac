package logic

import "example.com/abl/sdk"

func mapped[T any](list []T, change func(T) T) []T {
	if len(list) == 0 {
		return nil
	}
	return convert(list, change)
}

// MapTerm rebuilds a term from the inside out, passing each part through change.
func MapTerm(term Term, change func(Term) Term) Term {
	inner := func(part Term) Term { return MapTerm(part, change) }
	switch t := term.(type) {
	case Function:
		term = Function{t.Name, mapped(t.Args, inner)}
	case Unary:
		term = Unary{t.Op, inner(t.Operand)}
	case Binary:
		term = Binary{t.Op, inner(t.Left), inner(t.Right)}
	case Interval:
		term = Interval{inner(t.Low), inner(t.High)}
	case Pool:
		term = Pool{mapped(t.Alternatives, inner)}
	}
	return change(term)
}

// A rewriter changes outermost terms, and then atoms if it has a function for them.
type rewriter struct {
	term func(Term) Term
	atom func(Atom) Atom
}

func everyTerm(change func(Term) Term) rewriter {
	return rewriter{term: func(term Term) Term { return MapTerm(term, change) }}
}

func (w rewriter) terms(terms []Term) []Term { return mapped(terms, w.term) }

func (w rewriter) literals(literals []Literal) []Literal {
	return mapped(literals, func(l Literal) Literal { return l.rewrite(w) })
}

func (a Atom) rewrite(w rewriter) Atom {
	a.Args, a.Pooled = w.terms(a.Args), mapped(a.Pooled, w.terms)
	if w.atom != nil {
		return w.atom(a)
	}
	return a
}

func (l Literal) rewrite(w rewriter) Literal {
	switch f := l.Formula.(type) {
	case Atom:
		l.Formula = f.rewrite(w)
	case Comparison:
		l.Formula = Comparison{w.term(f.Left), f.Op, w.term(f.Right)}
	case Conditional:
		l.Formula = Conditional{f.Consequent.rewrite(w), w.literals(f.Condition)}
	case Aggregate:
		f.Guards = mapped(f.Guards, func(g Guard) Guard { return Guard{g.Op, w.term(g.Bound)} })
		f.Elements = mapped(f.Elements, func(e Element) Element {
			return Element{w.terms(e.Tuple), w.literals(e.Condition)}
		})
		l.Formula = f
	}
	return l
}

func (r Rule) rewrite(w rewriter) Rule {
	if r.Head != nil {
		r.Head = new(r.Head.rewrite(w))
	}
	r.Body = w.literals(r.Body)
	return r
}

// MapTerms applies MapTerm to each argument.
func (a Atom) MapTerms(change func(Term) Term) Atom { return a.rewrite(everyTerm(change)) }

// MapTerms applies MapTerm to each term of the literal.
func (l Literal) MapTerms(change func(Term) Term) Literal { return l.rewrite(everyTerm(change)) }

// MapTerms applies MapTerm to each term of the rule.
func (r Rule) MapTerms(change func(Term) Term) Rule { return r.rewrite(everyTerm(change)) }

// MapAtoms passes each atom of the rule through change, the head and conditions included.
func (r Rule) MapAtoms(change func(Atom) Atom) Rule {
	return r.rewrite(rewriter{term: func(term Term) Term { return term }, atom: change})
}

// RenamePredicate gives every atom of a predicate another name.
func (r Rule) RenamePredicate(from sdk.Predicate, to string) Rule {
	return r.MapAtoms(func(atom Atom) Atom {
		if atom.Predicate() != from {
			return atom
		}
		renamed := NewAtom(to, atom.Args...)
		renamed.Pooled = atom.Pooled
		return renamed
	})
}

// A Substitution replaces variables, all at once: rule.MapTerms(substitution.Replace).
type Substitution map[Variable]Term

// Replace returns the value of a variable that has one, and any other term as it is.
func (s Substitution) Replace(term Term) Term {
	if v, ok := term.(Variable); ok && s[v] != nil {
		return s[v]
	}
	return term
}
