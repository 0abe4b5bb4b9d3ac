// Package bias reads a language bias in ILASP's notation, and describes the rules that it allows.
//
// Parse gives a Bias, which is the declarations as written. Bias.Space fills in their constants,
// and gives the Space of clauses through which a learner searches.
package bias

import (
	"iter"
	"maps"
	"math"
	"slices"

	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
)

// defaultMaxVariables is what #maxv is when a bias leaves it out, as in ILASP.
const defaultMaxVariables = 3

// A Bias says which rules may be learned.
type Bias struct {
	Heads, Bodies []Mode
	Constants     map[string][]logic.Term // by type, in the order declared
	MaxVariables  int
	Listed        []Listed
	Metarules     []Metarule // if there are any, every rule from the modes is an instance of one

	// Limits, which are 0 where the bias sets none.
	MaxBody    int // #max_body: literals in a body
	MaxClauses int // #max_clauses: rules in a hypothesis
	MaxPenalty int // #max_penalty: length plus the weights of uncovered examples
	Invented   int // #invent: how many predicates inv1, inv2, ... a learner may make up

	Single []string // #single: types of which every rule has exactly one variable
	// TypeAtoms, #type_atoms, says that types are predicates, as in FastLAS: a rule's body also has
	// type(V) for each variable, which binds it and costs nothing.
	TypeAtoms bool
	// OpenHeads, #open_heads, says that a variable of the head need not occur in the body, since
	// the example gives it a value. It is Popper's non_datalog.
	OpenHeads          bool
	HeadCost, BodyCost int // #costs: what a head and a body literal add to a rule's length

	declared int // how many constants have been read
}

// New returns the bias of an empty file.
func New() *Bias {
	return &Bias{Constants: map[string][]logic.Term{}, MaxVariables: defaultMaxVariables, HeadCost: 1, BodyCost: 1}
}

type limit struct {
	directive string
	value     *int
	most      int
}

func (b *Bias) limits() []limit {
	return []limit{
		{"#max_body", &b.MaxBody, maxNumber}, {"#max_clauses", &b.MaxClauses, maxNumber},
		{"#max_penalty", &b.MaxPenalty, math.MaxInt32}, {"#invent", &b.Invented, maxNumber},
	}
}

// AnyType is the type in var(_), which agrees with every other.
const AnyType = "_"

// A Direction says whether a variable must have a value when Prolog calls the atom.
type Direction string

// The directions.
const (
	In  Direction = "in"
	Out Direction = "out"
)

// A Mode is a #modeh or a #modeb: an atom, or in a body a comparison, in which var(type) stands
// for a variable and const(type) for a constant.
type Mode struct {
	Pos           logic.Position
	Formula       logic.Formula
	Recall        int         // how often a body may use the mode; 0 for no limit
	Positive      bool        // it may not be negated
	Negative      bool        // it must be negated
	AntiReflexive bool        // its two variables differ
	Symmetric     bool        // the order of its two variables does not matter
	Directions    []Direction // one for each variable, or none
}

func (m *Mode) flags() map[string]*bool {
	return map[string]*bool{"positive": &m.Positive, "negative": &m.Negative, "anti_reflexive": &m.AntiReflexive, "symmetric": &m.Symmetric}
}

// Types lists those of the mode's variables, from left to right.
func (m Mode) Types() []string { return m.types(false) }

// ConstantTypes lists those of the mode's constants, from left to right.
func (m Mode) ConstantTypes() []string { return m.types(true) }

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

// Types lists those of the modes' variables, sorted and each once.
func (b *Bias) Types() (names []string) {
	for _, mode := range slices.Concat(b.Heads, b.Bodies) {
		names = append(names, mode.Types()...)
	}
	slices.Sort(names)
	return slices.Compact(names)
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

// Replace gives the constants that #const defines their values. The names of types stay.
func (b *Bias) Replace(constants logic.Constants) {
	for _, modes := range [][]Mode{b.Heads, b.Bodies} {
		for i, mode := range modes {
			own := maps.Clone(constants)
			for _, name := range slices.Concat(mode.Types(), mode.ConstantTypes()) {
				delete(own, name)
			}
			modes[i].Formula = mode.literal().MapTerms(own.Replace).Formula
		}
	}
	for _, values := range b.Constants {
		for i, value := range values {
			values[i] = logic.MapTerm(value, constants.Replace)
		}
	}
	for i, listed := range b.Listed {
		b.Listed[i].Rule = listed.Rule.MapTerms(constants.Replace)
	}
}
