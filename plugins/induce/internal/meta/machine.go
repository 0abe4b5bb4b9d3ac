package meta

import (
	"context"
	"slices"

	"example.com/abl/plugins/induce/internal/facts"
)

// A literal is part of a clause, ready to run.
type literal struct {
	predicate int     // if it is learned
	source    source  // if it is not
	args      []int32 // a variable's number, or the complement of a value
	variables facts.Variables
	negated   bool
}

// A goal is a call of a learned predicate, with its table of answers.
type goal struct {
	predicate int
	call      []int32
	ground    bool

	answers
	program, pass int // when the answers were started, and last added to
	running       bool

	levels [][]*clause // by the length of the body: the clauses that might answer it
}

// A predicate is one that is learned or invented.
type predicate struct {
	given  source // the background's own atoms of it, or nil
	number int    // from 1 if it is invented
	calls  *facts.Keys
	goals  []*goal
}

// A machine runs a hypothesis from the top down. It tables the answers to each goal, and repeats
// a run that met a goal within itself until no table grows, so that it finds the least model.
type machine struct {
	ctx        context.Context
	terms      *facts.Terms
	predicates []predicate
	clauses    []*clause

	oracle   Oracle
	maxDepth int  // with an oracle, for values are then endless
	untabled bool // a goal within itself is an endless loop, as in plain Prolog

	program, pass int
	reached       []*goal // in this pass
	looped, grew  bool
	diverges      bool // Prolog itself would not come to an end
	depth         int
	call          []int32

	work, stop int
	nextPoll   int  // the work at which to look at the context again
	inexact    bool // some answers were missing
	err        error
}

// A frame is a clause at work on a goal.
type frame struct {
	*clause
	goal   *goal
	values [facts.MaxVariables]int32
	// hopeful takes the learned literals to hold, and asks only whether the rest can.
	hopeful bool
}

func (m *machine) goal(p int, call []int32) *goal {
	of := &m.predicates[p]
	number := of.calls.Add(call, facts.Whole(len(call)))
	if int(number) == len(of.goals) {
		of.goals = append(of.goals, &goal{predicate: p, call: slices.Clone(call), ground: !slices.Contains(call, unbound)})
		m.work += goalWork
	}
	return of.goals[number]
}

// goalWork is that of a new goal. It is high, so that the budget also bounds their memory.
const goalWork = 200

// forget drops the tables, as it must when the clauses change.
func (m *machine) forget() {
	m.program, m.pass, m.reached, m.diverges = m.program+1, m.pass+1, m.reached[:0], false
}

func (m *machine) derives(g *goal) bool {
	for {
		m.looped, m.grew = false, false
		if m.solve(g); !m.looped || !m.grew || m.halted() {
			return g.count > 0
		}
		m.pass, m.reached = m.pass+1, m.reached[:0]
	}
}

func (m *machine) halted() bool { return m.diverges || m.stopped() }

func (m *machine) stopped() bool { return m.work > m.stop || m.work >= m.nextPoll && m.poll() }

func (m *machine) poll() (ended bool) {
	const interval = 10_000
	if ended = m.err != nil || m.ctx.Err() != nil; !ended {
		m.nextPoll = m.work + interval
	}
	return ended
}

func (m *machine) solve(g *goal) {
	if m.work += 2; g.pass == m.pass {
		m.looped = m.looped || g.running
		m.diverges = m.diverges || g.running && m.untabled
		return
	}
	if g.program != m.program {
		m.start(g)
	}
	g.pass, g.running, m.reached = m.pass, true, append(m.reached, g)
	m.depth++
	m.diverges = m.diverges || m.oracle != nil && m.depth > m.maxDepth
	for _, c := range m.clauses {
		if c.head.predicate == g.predicate && (!g.ground || g.count == 0) {
			m.apply(c, g, false)
		}
	}
	g.running, m.depth = false, m.depth-1
}

func (m *machine) start(g *goal) {
	g.program, g.answers = m.program, answers{values: g.values[:0]}
	if given := m.predicates[g.predicate].given; given != nil {
		found := given.solve(g.call)
		for i := range found.count {
			g.values, g.count = append(g.values, found.tuple(i, len(g.call)-1)...), g.count+1
		}
	}
}

// apply reports whether the goal needs no more answers.
func (m *machine) apply(c *clause, g *goal, hopeful bool) bool {
	f := frame{clause: c, goal: g, hopeful: hopeful}
	m.work += 2
	bound, ok := f.unify(c.head.args, g.call[1:], 0)
	return ok && m.run(&f, c.body, bound, 0)
}

// unify gives values to the variables that are not bound yet.
func (f *frame) unify(args, values []int32, bound facts.Variables) (facts.Variables, bool) {
	for i, arg := range args {
		switch value := values[i]; {
		case value == unbound:
		case arg >= 0 && bound>>arg&1 == 0:
			f.values[arg], bound = value, bound|1<<arg
		case f.value(arg, bound) != value:
			return bound, false
		}
	}
	return bound, true
}

func (f *frame) value(arg int32, bound facts.Variables) int32 {
	switch {
	case arg < 0:
		return ^arg
	case bound>>arg&1 == 0:
		return unbound
	}
	return f.values[arg]
}

// callOf spells a literal out, in memory that the next call overwrites.
func (m *machine) callOf(f *frame, l *literal, bound facts.Variables) []int32 {
	m.call = append(m.call[:0], f.goal.call[0])
	for _, arg := range l.args {
		m.call = append(m.call, f.value(arg, bound))
	}
	return m.call
}

// run proves the rest of a body in every way. The unknown variables are those that a skipped literal would have bound.
func (m *machine) run(f *frame, body []literal, bound, unknown facts.Variables) (done bool) {
	if m.work += 3; m.halted() {
		return true
	}
	if len(body) == 0 {
		return f.hopeful || m.conclude(f, bound)
	}
	l := &body[0]
	open := l.variables &^ bound
	if f.hopeful && (l.source == nil || l.negated && open != 0 || m.oracle != nil && open&unknown != 0) {
		return m.run(f, body[1:], bound, unknown|open)
	}
	found := m.answer(l, m.callOf(f, l, bound))
	if l.negated {
		return found.count == 0 && m.run(f, body[1:], bound, unknown)
	}
	for i := range found.count {
		if more, ok := f.unify(l.args, found.tuple(i, len(l.args)), bound); ok && m.run(f, body[1:], more, unknown) {
			return true
		}
	}
	m.work += found.count / 2
	return false
}

func (m *machine) answer(l *literal, call []int32) answers {
	if l.source != nil {
		return l.source.solve(call)
	}
	g := m.goal(l.predicate, call)
	m.solve(g)
	return g.answers
}

// conclude adds the head to the goal's answers.
func (m *machine) conclude(f *frame, bound facts.Variables) (done bool) {
	g, head := f.goal, m.callOf(f, &f.head, bound)[1:]
	if slices.Contains(head, unbound) {
		m.inexact = true
		return false
	}
	m.work += g.count / 2
	for i := range g.count {
		if slices.Equal(g.tuple(i, len(head)), head) {
			return g.ground
		}
	}
	g.values, g.count, m.grew = append(g.values, head...), g.count+1, true
	return g.ground
}
