// Package bias reads a language bias in ILASP's notation, and describes the rules that it allows.
//
// Parse gives a Bias, which is the declarations as written. Bias.Space fills in their constants,
// and gives the Space of clauses through which a learner searches.
package bias

import (
	"iter"
	"slices"

	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
)

// DefaultMaxVariables is what #maxv is when a bias leaves it out, as in ILASP.
const DefaultMaxVariables = 3

// A Bias says which rules may be learned.
type Bias struct {
	Heads, Bodies []Mode
	Constants     map[string][]logic.Term // by type, in the order declared
	MaxVariables  int
	Listed        []Listed
}

// A Mode is a #modeh or a #modeb: an atom, or in a body a comparison, in which var(type) stands
// for a variable and const(type) for a constant.
type Mode struct {
	Pos           logic.Position
	Formula       logic.Formula
	Recall        int  // how often a body may use the mode; 0 for no limit
	Positive      bool // it may not be negated
	AntiReflexive bool // its two variables differ
	Symmetric     bool // the order of its two variables does not matter
}

// Listed is a rule that the bias offers whole: Length ~ Rule.
type Listed struct {
	Length int
	Rule   logic.Rule
}

// HeadAtoms yields the heads of the modes and of the listed rules, each with its position.
func (b *Bias) HeadAtoms() iter.Seq2[logic.Position, logic.Atom] {
	return func(yield func(logic.Position, logic.Atom) bool) {
		for _, mode := range b.Heads {
			if !yield(mode.Pos, mode.Formula.(logic.Atom)) {
				return
			}
		}
		for _, listed := range b.Listed {
			if listed.Rule.Head != nil && !yield(listed.Rule.Pos, *listed.Rule.Head) {
				return
			}
		}
	}
}

// Defines lists the predicates that learned rules can derive, each once.
func (b *Bias) Defines() (predicates []sdk.Predicate) {
	for _, head := range b.HeadAtoms() {
		if !slices.Contains(predicates, head.Predicate()) {
			predicates = append(predicates, head.Predicate())
		}
	}
	return predicates
}

// A placeholder is var(Type) or const(Type).
type placeholder struct {
	constant bool
	typeName string
}

func placeholderOf(term logic.Term) (placeholder, bool) {
	f, ok := term.(logic.Function)
	if !ok || len(f.Args) != 1 || f.Name != "var" && f.Name != "const" {
		return placeholder{}, false
	}
	return placeholder{constant: f.Name == "const", typeName: f.Args[0].String()}, true
}

func (m Mode) literal() logic.Literal { return logic.Literal{Pos: m.Pos, Formula: m.Formula} }

// fill replaces the placeholders, from left to right.
func (m Mode) fill(value func(placeholder) logic.Term) logic.Literal {
	return m.literal().MapTerms(func(term logic.Term) logic.Term {
		if p, ok := placeholderOf(term); ok {
			return value(p)
		}
		return term
	})
}

// types lists those of the mode's constants, or else of its variables, from left to right.
func (m Mode) types(constant bool) (names []string) {
	for term := range logic.Subterms(m.literal().Terms()...) {
		if p, ok := placeholderOf(term); ok && p.constant == constant {
			names = append(names, p.typeName)
		}
	}
	return names
}
