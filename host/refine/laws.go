package refine

import (
	"slices"

	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
)

// laws is what holds whatever the facts are: a slot has one class of each concept, and terms are
// totally ordered. Reasoning by them alone keeps a simplification right on inputs never seen.
type laws struct {
	labels    map[sdk.Predicate]bool // the concepts with classes, unless a rule derives them too
	constants map[string]bool        // the names that #const defines, whose spelling says nothing
}

func lawsOf(program *logic.Program, concepts []sdk.Concept) laws {
	l := laws{labels: map[sdk.Predicate]bool{}, constants: map[string]bool{}}
	for _, concept := range concepts {
		l.labels[sdk.Predicate{Name: concept.Name, Arity: 2}] = len(concept.Classes) > 0
	}
	for _, rule := range program.Rules {
		delete(l.labels, head(rule))
	}
	for _, definition := range program.Definitions {
		l.constants[definition.Name] = true
	}
	return l
}

// label returns the atom of a literal that gives the class of one definite slot.
func (l laws) label(literal logic.Literal) (logic.Atom, bool) {
	atom, ok := literal.Formula.(logic.Atom)
	return atom, ok && literal.Sign == logic.Positive && l.labels[atom.Predicate()] && isPlain(literal) && isDefinite(atom.Args[0])
}

// classIn returns the term by which a body knows the class that a label speaks of, or nil.
func (l laws) classIn(body []logic.Literal, label logic.Atom) logic.Term {
	for _, literal := range body {
		known, ok := l.label(literal)
		if ok && known.Name == label.Name && known.Args[0].String() == label.Args[0].String() && isDefinite(known.Args[1]) {
			return known.Args[1]
		}
	}
	return nil
}

// contradictory reports whether the literals can never hold together. It may miss a contradiction.
func (l laws) contradictory(body []logic.Literal) bool {
	truth := map[string]bool{}
	var comparisons []logic.Comparison
	for _, literal := range slices.Concat(body, l.consequences(body)) {
		if !isPlain(literal) {
			continue
		}
		holds := literal.Sign != logic.Not
		if comparison, ok := literal.Formula.(logic.Comparison); ok {
			if !holds {
				comparison.Op = comparison.Op.Negate()
			}
			comparisons = append(comparisons, comparison)
			continue
		}
		atom := literal.Formula.String()
		if earlier, met := truth[atom]; met && earlier != holds {
			return true
		}
		truth[atom] = holds
	}
	return !orderable(comparisons, l.isValue)
}

// consequences lists what follows from the labels in a body.
func (l laws) consequences(body []logic.Literal) []logic.Literal {
	var follows []logic.Literal
	for i, literal := range body {
		label, ok := l.label(literal)
		if !ok {
			continue
		}
		slot, class := label.Args[0], label.Args[1]
		follows = append(follows, positive(logic.NewAtom("item", slot)), positive(logic.NewAtom("class", logic.Constant(label.Name), class)))
		if earlier := l.classIn(body[:i], label); earlier != nil {
			follows = append(follows, equality(earlier, class))
		}
	}
	return follows
}

// implies reports whether a literal, which must be defined wherever the body holds, follows from it.
func (l laws) implies(body []logic.Literal, literal logic.Literal) bool {
	return l.contradictory(append(slices.Clip(body), negation(literal)))
}

func (l laws) isValue(term logic.Term) bool {
	return logic.IsValue(term) && !anyPart(func(part logic.Term) bool {
		f, ok := part.(logic.Function)
		return ok && l.constants[f.Name]
	}, term)
}

// isPlain reports whether a literal is one atom or one comparison, so that it means the same
// wherever it is written.
func isPlain(literal logic.Literal) bool {
	switch f := literal.Formula.(type) {
	case logic.Atom:
		return len(f.Pooled) == 0 && !anyPart(isSeveral, f.Args...)
	case logic.Comparison:
		return isDefinite(f.Left, f.Right)
	}
	return false
}

// isDefinite reports whether each term has at most one value, given those of its variables.
func isDefinite(terms ...logic.Term) bool {
	return !anyPart(func(part logic.Term) bool { return isSeveral(part) || part == logic.Term(logic.Anonymous) }, terms...)
}

func isSeveral(term logic.Term) bool {
	switch term.(type) {
	case logic.Interval, logic.Pool:
		return true
	}
	return false
}

func anyPart(test func(logic.Term) bool, terms ...logic.Term) bool {
	for part := range logic.Subterms(terms...) {
		if test(part) {
			return true
		}
	}
	return false
}

func positive(formula logic.Formula) logic.Literal { return logic.Literal{Formula: formula} }

func equality(left, right logic.Term) logic.Literal {
	return positive(logic.Comparison{Left: left, Op: logic.Equal, Right: right})
}

// negation negates a plain literal.
func negation(literal logic.Literal) logic.Literal {
	if literal.Sign == logic.Not {
		return positive(literal.Formula)
	}
	if comparison, ok := literal.Formula.(logic.Comparison); ok {
		comparison.Op = comparison.Op.Negate()
		return positive(comparison)
	}
	return logic.Literal{Sign: logic.Not, Formula: literal.Formula}
}
