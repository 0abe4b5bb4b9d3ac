package direct

import (
	"math/bits"
	"slices"

	"example.com/abl/plugins/induce/internal/facts"
	"example.com/abl/sdk/logic/bias"
)

// A node is a clause in the beam.
type node struct {
	bias.Clause
	root *root
	// covered has the sampled queries that the clause derives, or until it is expanded those that
	// its parent does. The wanted ones come first.
	covered []int32
	bound   facts.Variables // by the body
}

// A child is a node with a move made, and what it would cover.
type child struct {
	parent *node
	move   *move
	tally
	variables int
	promise   float64
	safe      bool // it is a rule that the bias allows
	barred    bool // it covers a goal that it must not
}

// A tally sums up some goals.
type tally struct {
	gain   float64 // the prices of the wanted ones
	weight float64 // their weights
	harm   float64 // the prices of the others
	// print stands for the set. It is a sum of random 64-bit numbers, so sets never share one in practice.
	print uint64
}

func (t *tally) add(other *tally) {
	t.gain += other.gain
	t.weight += other.weight
	t.harm += other.harm
	t.print += other.print
}

// A probing is a probe at work on a node. Its masks have a bit for each move.
type probing struct {
	*probe
	table       *table
	alive       uint64
	some, every uint64 // hold in a row of the current goal; in all rows so far
	barred      uint64
	tallies     [64]tally
}

// An expander makes the children of one node after another.
type expander struct {
	joiner
	*round
	probings []probing
	alive    []*probing
	early    []*probing // those that read only the head
	inexact  bool
}

// expand scores all moves in one pass over the rows of a node. The wanted goals go first, so that
// only moves that keep enough of those are tried on the others.
func (e *expander) expand(n *node) []child {
	e.plan(e.language, n.Clause)
	e.all = true
	e.open(n)
	wanted := slices.IndexFunc(n.covered, func(q int32) bool { return int(n.root.queries[q].goal) >= e.Wanted })
	if wanted < 0 {
		wanted = len(n.covered)
	}
	covered := e.scan(n, n.covered[:wanted], make([]int32, 0, len(n.covered)))
	e.dropHopeless(n)
	if len(e.alive) == 0 {
		return nil
	}
	n.covered = e.scan(n, n.covered[wanted:], covered)
	return e.children(n)
}

func (e *expander) open(n *node) {
	menu := e.menu(n.Types)
	e.inexact = e.inexact || menu.partial
	e.probings, e.alive = slices.Grow(e.probings[:0], len(menu.probes))[:len(menu.probes)], e.alive[:0]
	for i, probe := range menu.probes {
		p := &e.probings[i]
		p.probe, p.alive, p.every, p.barred = probe, 0, 0, 0
		for bit := range probe.moves {
			if p.tallies[bit] = (tally{}); e.allows(n, &probe.moves[bit]) {
				p.alive |= 1 << bit
			}
		}
		if e.work += len(probe.moves); p.alive != 0 {
			p.table, e.alive = probe.table(), append(e.alive, p)
		}
	}
}

func (e *expander) allows(n *node, m *move) bool {
	mode, uses := e.Space.Bodies[m.Pattern].Mode, 0
	for _, literal := range n.Body {
		if e.Space.Bodies[literal.Pattern].Mode == mode {
			uses++
		}
		if literal.Pattern == m.Pattern && m.repeats(literal, len(n.Types)) {
			return false
		}
	}
	return m.needs&^(n.bound|n.root.given) == 0 && (mode.Recall == 0 || uses < mode.Recall)
}

// repeats reports whether a move can say nothing that a literal with its pattern does not.
func (m *move) repeats(old bias.Literal, known int) bool {
	determined := m.determined && !m.Negated && !old.Negated
	return slices.EqualFunc(old.Variables, m.Variables, func(v, w int) bool { return v == w || determined && w >= known })
}

// scan tallies some queries for the moves that are alive, and appends those that the node covers.
func (e *expander) scan(n *node, queries, covered []int32) []int32 {
	e.attach()
	for _, q := range queries {
		query := &n.root.queries[q]
		holds, sure := e.holds(query.row, e.rowWork)
		if e.inexact = e.inexact || !sure; holds || !sure {
			covered = append(covered, q)
		}
		if holds {
			e.probe(e.early)
			e.credit(query.goal)
		}
	}
	return covered
}

// attach gives each probe to the step after which its places have their values.
func (e *expander) attach() {
	e.early = e.early[:0]
	for i := range e.steps {
		e.steps[i].probes = nil
	}
	for _, p := range e.alive {
		last := -1
		for _, place := range p.places {
			last = max(last, e.binders[place])
		}
		if p.some = 0; last < 0 {
			e.early = append(e.early, p)
		} else {
			e.steps[last].probes = append(e.steps[last].probes, p)
		}
	}
}

func (e *expander) credit(goal int32) {
	worth, forbidden, additions := e.worths[goal], e.forbids(goal), 0
	for _, p := range e.alive {
		holding := p.some & p.alive
		if p.some, additions = 0, additions+1+bits.OnesCount64(holding); forbidden {
			p.barred |= holding
		}
		for ; holding != 0; holding &= holding - 1 {
			p.tallies[bits.TrailingZeros64(holding)&63].add(&worth)
		}
	}
	e.work += additions / 4
}

// dropHopeless also starts to watch the tests, for those that no unwanted row fails.
func (e *expander) dropHopeless(n *node) {
	cost := e.RuleCost(len(n.Body) + 1)
	e.alive = slices.DeleteFunc(e.alive, func(p *probing) bool {
		for bit := range p.moves {
			if p.alive>>bit&1 == 0 || !e.affords(&p.tallies[bit], cost) {
				p.alive &^= 1 << bit
			} else if p.moves[bit].binds&^n.bound == 0 {
				p.every |= 1 << bit
			}
		}
		return p.alive == 0
	})
}

// children leaves out a test that every unwanted row passes: any rule is as good without it.
func (e *expander) children(n *node) (children []child) {
	for _, p := range e.alive {
		for alive := p.alive &^ p.every; alive != 0; alive &= alive - 1 {
			bit := bits.TrailingZeros64(alive)
			m := &p.moves[bit]
			c := child{parent: n, move: m, tally: p.tallies[bit], barred: p.barred>>bit&1 == 1}
			c.variables, c.promise = variablesAfter(m.Literal, len(n.Types)), e.promise(&c.tally)
			c.safe = n.root.needs&^(n.bound|m.binds) == 0 && (n.root.complete || e.Space.Unbound(c.clause(e.Space)) == 0)
			children = append(children, c)
		}
	}
	e.work += childWork * len(children)
	return children
}

// childWork is that of ranking a child.
const childWork = 24

func (c *child) clause(space *bias.Space) bias.Clause {
	return space.Extend(c.parent.Clause, c.move.Literal)
}
