package ground

import (
	"maps"
	"slices"

	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/logic/analysis"
)

// A rule is a clause compiled to chains of steps.
type rule struct {
	clause *analysis.Clause
	slots  map[logic.Variable]int
	frame  []Term // as a join starts: the constants are in place
	// A recursive rule has a chain for each recursive atom, which reads only that atom's new rows.
	// Any other rule has one chain.
	chains []step
	head   int
	reads  []int // the predicates of its recursive atoms
}

// A planner compiles one rule.
type planner struct {
	*Grounding
	*rule
	recursion map[int]bool   // the predicates whose atoms are not settled while the rule runs
	delta     *analysis.Goal // the atom that reads new rows, in the chain being planned
	windows   map[*analysis.Goal]window
}

// plan compiles a safe clause. The predicates of recursion are those being derived with its head.
func (g *Grounding) plan(clause *analysis.Clause, recursion map[int]bool) *rule {
	p := planner{Grounding: g, rule: &rule{clause: clause, head: g.program.numbers[analysis.HeadOf(clause.Rule)]}, recursion: recursion}
	head := &deriveStep{predicate: p.head}
	if clause.Head != nil {
		head.args = p.expressions(clause.Head.Args...)
	}
	body := p.setApart(clause)
	for i := range body {
		if goal := &body[i]; goal.Kind == analysis.Match && recursion[p.predicateOf(goal)] {
			if p.reads = append(p.reads, p.predicateOf(goal)); p.windows == nil {
				p.windows = map[*analysis.Goal]window{}
			}
			p.delta, p.windows[goal] = goal, newRows
			p.chains = append(p.chains, p.chain(body, analysis.Bound{}, head))
			p.windows[goal] = oldRows // so that later chains do not repeat this one's work
		}
	}
	if p.reads == nil {
		p.chains = []step{p.chain(body, analysis.Bound{}, head)}
	}
	return p.rule
}

func (p *planner) predicateOf(goal *analysis.Goal) int {
	return p.program.numbers[goal.Atom.Predicate()]
}

func (p *planner) newSlot(value Term) int {
	p.frame = append(p.frame, value)
	return len(p.frame) - 1
}

func (p *planner) slotOf(v logic.Variable) int {
	if _, ok := p.slots[v]; !ok {
		if p.slots == nil {
			p.slots = map[logic.Variable]int{}
		}
		p.slots[v] = p.newSlot(undefined)
	}
	return p.slots[v]
}

// chain orders goals and links their steps.
func (p *planner) chain(goals []analysis.Goal, bound analysis.Bound, last step) step {
	waiting := make([]*analysis.Goal, len(goals))
	for i := range goals {
		waiting[i] = &goals[i]
	}
	var first step
	end := &first
	for len(waiting) > 0 {
		i := p.choose(waiting, bound)
		next := p.step(waiting[i], bound)
		bound.Add(waiting[i].Terms()...)
		*end, end = next, next.successor()
		waiting = slices.Delete(waiting, i, i+1)
	}
	*end = last
	return first
}

func (p *planner) isSwitch(goal *analysis.Goal) bool {
	return goal.Kind == analysis.Lookup && goal.Atom.Predicate() == p.program.switches()
}

func (p *planner) step(goal *analysis.Goal, bound analysis.Bound) linkedStep {
	switch c := goal.Comparison; goal.Kind {
	case analysis.Match:
		return p.match(goal, bound)
	case analysis.Lookup:
		return p.lookup(goal)
	case analysis.Compare:
		return p.comparison(c, bound)
	case analysis.Range:
		interval := c.Right.(logic.Interval)
		return &rangeStep{limits: p.expressions(interval.Low, interval.High), member: p.pattern(c.Left, bound)}
	case analysis.Exists:
		return &existsStep{sign: goal.Sign, elements: p.elements(goal, bound)}
	}
	return p.aggregate(goal, bound)
}

func (p *planner) match(goal *analysis.Goal, bound analysis.Bound) linkedStep {
	predicate := p.predicateOf(goal)
	s := &matchStep{predicate: predicate, recursive: p.recursion[predicate], window: p.windows[goal]}
	var columns []int
	for column, arg := range goal.Atom.Args {
		e := p.expression(arg)
		switch {
		case bound.Covers(arg):
			columns, s.key = append(columns, column), append(s.key, e)
			s.checks = append(s.checks, link{column, e.slot})
		case slices.ContainsFunc(s.binds, func(l link) bool { return l.slot == e.slot }):
			s.checks = append(s.checks, link{column, e.slot})
		default:
			s.binds = append(s.binds, link{column, e.slot})
		}
	}
	if len(columns) > 0 && len(s.binds) > 0 {
		s.index = p.relations[predicate].indexOn(columns)
	}
	return s
}

func (p *planner) lookup(goal *analysis.Goal) linkedStep {
	args := p.expressions(goal.Atom.Args...)
	if p.isSwitch(goal) {
		return &switchStep{sign: goal.Sign, name: args[0]}
	}
	predicate := p.predicateOf(goal)
	return &lookupStep{predicate: predicate, recursive: p.recursion[predicate], sign: goal.Sign, args: args}
}

func (p *planner) comparison(c logic.Comparison, bound analysis.Bound) linkedStep {
	if c.Op != logic.Equal {
		return &compareStep{op: c.Op, left: p.expression(c.Left), right: p.expression(c.Right)}
	}
	if !bound.Covers(c.Right) {
		c.Left, c.Right = c.Right, c.Left
	}
	return &unifyStep{value: p.expression(c.Right), pattern: p.pattern(c.Left, bound)}
}

func (p *planner) elements(goal *analysis.Goal, bound analysis.Bound) (chains []step) {
	for _, element := range goal.Elements {
		last := &offerStep{tuple: p.expressions(element.Tuple...)}
		chains = append(chains, p.chain(element.Goals, maps.Clone(bound), last))
	}
	return chains
}

func (p *planner) aggregate(goal *analysis.Goal, bound analysis.Bound) linkedStep {
	s := &aggregateStep{op: goal.Op, sign: goal.Sign, elements: p.elements(goal, bound)}
	guards := goal.Guards
	if bound[goal.Result] {
		guards = []logic.Guard{{Op: logic.Equal, Bound: goal.Result}}
	} else if goal.Result != "" {
		s.result = new(p.pattern(goal.Result, bound))
	}
	for _, guard := range guards {
		s.relations, s.bounds = append(s.relations, guard.Op), append(s.bounds, p.expression(guard.Bound))
	}
	return s
}
