// Package ground evaluates a program with the labels left open, so that each atom gets a gate
// that says for which labels it holds.
//
// New grounds the static part: whatever depends on neither labels nor context. Ground adds one
// shape to it, and Conditions picks out the gates that explain an observation, for package
// diagram to compile and count. Settle does the same as Ground for labels that are known.
package ground

import (
	"context"
	"slices"
	"sync"

	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/mistake"
)

// Options are what a caller adds to the knowledge.
type Options struct {
	// Switch names a predicate of arity 1 whose atoms are yes/no inputs of the circuit, each
	// named by its argument. Such an atom binds no variables.
	Switch string
	// Shapes are those that are sure to share one static part. Any other shape shares it too,
	// unless its context adds to a predicate that the static part has settled.
	Shapes []*sdk.Shape
	// Feedback leaves recursion through open atoms for the caller to iterate: see Grounding.Feedback.
	// Otherwise it is unrolled, which can take a pass over the cycle for each of its atoms.
	Feedback bool
	// Proofs keeps what Grounding.Prove needs.
	Proofs bool
	// Rules are further rules, as Program.Expand gives them, for a caller that has read them already.
	Rules []logic.Rule
}

// The predicates that every program has.
var (
	itemPredicate  = sdk.Predicate{Name: "item", Arity: 1}
	classPredicate = sdk.Predicate{Name: "class", Arity: 2}
)

// A Program is knowledge that is ready for grounding. Any number of goroutines may share it.
type Program struct {
	*source
	asserted   []sdk.Predicate // left open for contexts, even if rules derive them
	predicates []sdk.Predicate
	numbers    map[sdk.Predicate]int
	dynamic    []bool // by predicate: it may differ between shapes or labellings
	concepts   []concept
	static     *Grounding
	strata     []*stratum // what is left to do for each shape

	spare sync.Pool // of joiners, for their buffers

	mutex    sync.Mutex
	variants map[string]*Program // by the further predicates that contexts assert
}

// A source is what a program and its variants have in common.
type source struct {
	knowledge *sdk.Knowledge
	options   Options
	constants logic.Constants
	rules     []logic.Rule
	facts     logic.Phrasebook[[]logic.Rule] // of contexts
	slots     logic.Phrasebook[logic.Term]
}

type concept struct {
	predicate int
	classes   []Term
}

// New checks the knowledge and grounds its static part. It keeps no slice of its arguments.
func New(ctx context.Context, knowledge *sdk.Knowledge, options Options) (*Program, error) {
	s, err := newSource(knowledge)
	if err != nil {
		return nil, err
	}
	var asserted []sdk.Predicate
	for _, shape := range options.Shapes {
		facts, err := s.context(shape)
		if err != nil {
			return nil, err
		}
		asserted = addHeads(asserted, facts)
	}
	s.rules = append(s.rules, options.Rules...)
	options.Shapes, options.Rules = nil, nil
	s.options = options
	return s.build(ctx, asserted)
}

func newSource(knowledge *sdk.Knowledge) (*source, error) {
	if knowledge.Dialect != sdk.ASP && knowledge.Dialect != "" {
		return nil, mistake.Errorf("the knowledge is in the dialect %q, but this engine reads only %q", knowledge.Dialect, sdk.ASP)
	}
	program, err := logic.ParseSources(knowledge.Sources...)
	if err != nil {
		return nil, err
	}
	s := &source{knowledge: &sdk.Knowledge{Concepts: slices.Clone(knowledge.Concepts), Targets: slices.Clone(knowledge.Targets)}}
	for i, c := range knowledge.Concepts {
		s.knowledge.Concepts[i].Classes = slices.Clone(c.Classes)
	}
	if s.constants, err = program.Constants(); err != nil {
		return nil, err
	}
	s.rules, err = program.Expand()
	return s, err
}

func addHeads(predicates []sdk.Predicate, facts []logic.Rule) []sdk.Predicate {
	for _, fact := range facts {
		if head := fact.Head.Predicate(); !slices.Contains(predicates, head) {
			predicates = append(predicates, head)
		}
	}
	return predicates
}

func (s *source) switches() sdk.Predicate { return sdk.Predicate{Name: s.options.Switch, Arity: 1} }

func predicateOf(c sdk.Concept) sdk.Predicate {
	return sdk.Predicate{Name: c.Name, Arity: 1 + min(1, len(c.Classes))}
}

// inputs lists the predicates that each shape supplies, beside its context.
func (s *source) inputs() []sdk.Predicate {
	inputs := []sdk.Predicate{itemPredicate}
	for _, c := range s.knowledge.Concepts {
		inputs = append(inputs, predicateOf(c))
	}
	return inputs
}

// value reads a class or the name of a slot.
func (s *source) value(text string) (logic.Term, error) {
	term, err := logic.ParseTerm(text)
	if err == nil && len(s.constants) > 0 {
		term = logic.MapTerm(term, s.constants.Replace)
	}
	if err != nil || !logic.IsValue(term) {
		return nil, mistake.Errorf("%q is not an integer, a constant, a string or a function of those", text)
	}
	return term, nil
}

// IsStatic reports whether the program mentions a predicate and has settled it for all shapes.
func (p *Program) IsStatic(predicate sdk.Predicate) bool {
	n, ok := p.numbers[predicate]
	return ok && !p.dynamic[n]
}

// Words is Grounding.Words for the static part and the rules.
func (p *Program) Words() int {
	const wordsPerRule = 256
	return p.static.Words() + wordsPerRule*len(p.rules)
}

// Static returns the part that groundings share. Nothing may be added to its circuit.
func (p *Program) Static() *Grounding { return p.static }
