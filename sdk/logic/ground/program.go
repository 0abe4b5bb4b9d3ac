// Package ground evaluates a program with the labels left open, so that each atom gets a gate
// that says for which labels it holds.
//
// New grounds the static part: whatever depends on neither labels nor context. Ground adds one
// shape to it, and Conditions picks out the gates that explain an observation, for package
// diagram to compile and count. Settle does the same as Ground for labels that are known.
package ground

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/logic/analysis"
	"example.com/abl/sdk/logic/circuit"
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
	// Proofs keeps what Grounding.Prove needs.
	Proofs bool
}

// The predicates that every program has.
var (
	itemPredicate  = sdk.Predicate{Name: "item", Arity: 1}
	classPredicate = sdk.Predicate{Name: "class", Arity: 2}
)

// A Program is knowledge that is ready for grounding. Any number of goroutines may share it.
type Program struct {
	*source
	predicates []sdk.Predicate
	numbers    map[sdk.Predicate]int
	dynamic    []bool // by predicate: it may differ between shapes or labellings
	concepts   []concept
	static     *Grounding
	strata     []*stratum // what is left to do for each shape

	mutex    sync.Mutex
	variants map[string]*Program // by the further predicates that contexts assert
}

// A source is what a program and its variants have in common.
type source struct {
	knowledge *sdk.Knowledge
	options   Options
	constants logic.Constants
	rules     []logic.Rule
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
	options.Shapes = nil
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

// build makes the program for contexts that may assert the given predicates, and any that no rule derives.
func (s *source) build(ctx context.Context, asserted []sdk.Predicate) (*Program, error) {
	p := &Program{source: s, numbers: map[sdk.Predicate]int{}, variants: map[string]*Program{}}
	p.static = &Grounding{program: p, Circuit: circuit.New(nil)}
	open := slices.Concat(s.inputs(), asserted)
	rules := slices.Concat(s.rules, consistency(slices.Concat(analysis.NewGraph(s.rules).Predicates, asserted)))
	graph := analysis.NewGraph(rules)
	for _, predicate := range slices.Concat(graph.Predicates, open, s.knowledge.Targets, []sdk.Predicate{classPredicate, analysis.Violation}) {
		p.declare(predicate, slices.Contains(open, predicate))
	}
	clauses, err := p.clauses(rules)
	if err != nil {
		return nil, err
	}
	if err := graph.Stratified(); err != nil {
		return nil, err
	}
	if err := p.addClasses(); err != nil {
		return nil, err
	}
	j := &joiner{Grounding: p.static, ctx: ctx}
	for _, component := range graph.Components() {
		if p.addStratum(j, component, clauses); j.err != nil {
			return nil, j.err
		}
	}
	p.freeze()
	return p, nil
}

// consistency returns the constraints that no atom holds together with its classical negation.
func consistency(predicates []sdk.Predicate) (constraints []logic.Rule) {
	for _, predicate := range predicates {
		negative := logic.NewAtom(predicate.Name)
		if !negative.Negative {
			continue
		}
		for i := range predicate.Arity {
			negative.Args = append(negative.Args, logic.Variable(fmt.Sprint("X", i)))
		}
		positive := logic.NewAtom(negative.Name, negative.Args...)
		constraints = append(constraints, logic.Rule{Body: []logic.Literal{{Formula: negative}, {Formula: positive}}})
	}
	return constraints
}

func (p *Program) declare(predicate sdk.Predicate, dynamic bool) {
	if _, ok := p.numbers[predicate]; !ok {
		p.numbers[predicate] = len(p.predicates)
		p.predicates, p.dynamic = append(p.predicates, predicate), append(p.dynamic, dynamic)
		p.static.relations = append(p.static.relations, new(relation))
	}
}

// clauses checks the rules, and groups them by the predicate that they derive.
func (p *Program) clauses(rules []logic.Rule) ([][]*analysis.Clause, error) {
	clauses := make([][]*analysis.Clause, len(p.predicates))
	for _, rule := range rules {
		clause, err := p.clause(rule)
		if err != nil {
			return nil, err
		}
		head := p.numbers[analysis.HeadOf(rule)]
		clauses[head] = append(clauses[head], clause)
	}
	return clauses, nil
}

func isPlainFact(rule logic.Rule) bool {
	return len(rule.Body) == 0 && rule.Head != nil && len(rule.Head.Pooled) == 0 &&
		!slices.ContainsFunc(rule.Head.Args, func(arg logic.Term) bool { return !logic.IsValue(arg) })
}

func (s *source) clause(rule logic.Rule) (*analysis.Clause, error) {
	switch {
	case analysis.HeadOf(rule) == s.switches():
		return nil, rule.Pos.Errorf("the predicate %s is reserved; choose another name", s.switches())
	case isPlainFact(rule):
		return &analysis.Clause{Rule: rule, Head: rule.Head}, nil
	}
	clause, err := analysis.Normalize(rule, s.options.Switch)
	if err != nil {
		return nil, err
	}
	return &clause, clause.Safe()
}

func (p *Program) addClasses() error {
	g := p.static
	for _, c := range p.knowledge.Concepts {
		added := concept{predicate: p.numbers[predicateOf(c)]}
		for _, class := range c.Classes {
			value, err := p.value(class)
			if err != nil {
				return fmt.Errorf("a class of %s: %w", c.Name, err)
			}
			added.classes = append(added.classes, g.terms.encode(value))
			name := logic.MapTerm(logic.Constant(c.Name), p.constants.Replace)
			if !logic.IsValue(name) {
				return mistake.Errorf("#const %s has the name of a concept; rename one of them", c.Name)
			}
			g.assert(p.numbers[classPredicate], circuit.True, g.terms.encode(name), g.terms.encode(value))
		}
		p.concepts = append(p.concepts, added)
	}
	return nil
}

// addStratum evaluates the rules of a component that read only static predicates, and plans the rest.
func (p *Program) addStratum(j *joiner, component []sdk.Predicate, clauses [][]*analysis.Clause) {
	members, dynamic := map[int]bool{}, false
	var predicates []int
	var own []*analysis.Clause
	for _, predicate := range component {
		n := p.numbers[predicate]
		members[n], predicates, own = true, append(predicates, n), append(own, clauses[n]...)
		undefined := len(clauses[n]) == 0 && predicate != classPredicate && predicate != p.switches()
		dynamic = dynamic || p.dynamic[n] || undefined || slices.ContainsFunc(clauses[n], p.readsDynamic)
	}
	for _, n := range predicates {
		p.dynamic[n] = dynamic
	}
	j.evaluate(p.stratum(predicates, members, own, false))
	if later := p.stratum(predicates, members, own, true); len(later.rules) > 0 {
		p.strata = append(p.strata, later)
	}
}

func (p *Program) stratum(predicates []int, members map[int]bool, clauses []*analysis.Clause, dynamic bool) *stratum {
	s := &stratum{predicates: predicates}
	for _, clause := range clauses {
		if p.readsDynamic(clause) == dynamic {
			s.rules = append(s.rules, p.static.plan(clause, members))
		}
	}
	return s
}

func (p *Program) readsDynamic(clause *analysis.Clause) bool { return p.anyDynamic(clause.Body) }

func (p *Program) anyDynamic(goals []analysis.Goal) bool {
	return slices.ContainsFunc(goals, func(goal analysis.Goal) bool {
		if goal.Kind == analysis.Match || goal.Kind == analysis.Lookup {
			return !p.IsStatic(goal.Atom.Predicate())
		}
		return slices.ContainsFunc(goal.Elements, func(e analysis.Element) bool { return p.anyDynamic(e.Goals) })
	})
}

// freeze completes the indexes of the static relations, so that readers never write.
func (p *Program) freeze() {
	for n, r := range p.static.relations {
		for i := 0; i < len(r.indexes) && !p.dynamic[n]; i++ {
			r.indexes[i].update(&r.rows)
		}
	}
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
