package ground

import (
	"context"
	"fmt"
	"slices"

	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/logic/analysis"
	"example.com/abl/sdk/logic/circuit"
	"example.com/abl/sdk/mistake"
)

// build makes the program for contexts that may assert the given predicates, and any that no rule derives.
func (s *source) build(ctx context.Context, asserted []sdk.Predicate) (*Program, error) {
	p := &Program{source: s, asserted: asserted, numbers: map[sdk.Predicate]int{}, variants: map[string]*Program{}}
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
	j := p.newJoiner(ctx, p.static)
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

func (s *source) clause(rule logic.Rule) (*analysis.Clause, error) {
	switch {
	case analysis.HeadOf(rule) == s.switches():
		return nil, rule.Pos.Errorf("the predicate %s is reserved; choose another name", s.switches())
	case rule.IsPlainFact():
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
	if j.err = p.checkRecursion(own, members); j.err != nil {
		return
	}
	j.evaluate(p.stratum(predicates, members, own, false))
	if later := p.stratum(predicates, members, own, true); len(later.once)+len(later.recursive) > 0 {
		p.strata = append(p.strata, later)
	}
}

func (p *Program) checkRecursion(clauses []*analysis.Clause, members map[int]bool) error {
	isSettled := func(goal analysis.Goal) bool {
		return goal.Kind != analysis.Match || !members[p.numbers[goal.Atom.Predicate()]]
	}
	for _, clause := range clauses {
		if len(clause.Body) > maxRecursive && len(slices.DeleteFunc(slices.Clone(clause.Body), isSettled)) > maxRecursive {
			return clause.Rule.Pos.Errorf("this body has more than %d recursive atoms; split the rule", maxRecursive)
		}
	}
	return nil
}

func (p *Program) stratum(predicates []int, members map[int]bool, clauses []*analysis.Clause, dynamic bool) *stratum {
	s := &stratum{predicates: predicates, readers: map[int][]int{}}
	for _, clause := range clauses {
		if p.readsDynamic(clause) != dynamic {
			continue
		}
		r := p.static.plan(clause, members)
		if r.reads == nil {
			s.once = append(s.once, r)
			continue
		}
		for _, predicate := range r.reads {
			s.readers[predicate] = append(s.readers[predicate], len(s.recursive))
		}
		s.recursive = append(s.recursive, r)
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
