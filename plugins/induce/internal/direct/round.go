package direct

import (
	"cmp"
	"math"
	"slices"

	"example.com/abl/plugins/induce/internal/setcover"
	"example.com/abl/plugins/internal/parallel"
	"example.com/abl/sdk/logic/bias"
)

const (
	// batch is how many nodes are expanded between looks at the budget.
	batch = 128
	// The most rules of one length that a round measures: at least, and in a round that is to give a proof.
	fewestAdmissions, soundAdmissions = 4, 2048
	// The most work on one goal of a node: as a rule, and for a proof.
	usualRowWork, soundRowWork = 1 << 10, 1 << 16
)

// A round is one beam search for rules that make a profit at given prices. It takes bodies a
// length at a time, and drops only the clauses that cannot lead to such a rule, until they are
// more than the beam holds.
type round struct {
	*campaign
	prices  *setcover.Prices
	width   int
	rowWork int
	total   tally
	known   map[uint64]int // the least cost of a rule in the pool, by its print
	// refuting has the forbidden goals that have become witnesses in this round.
	refuting []int32

	whole      bool // no clause was left out that could matter
	partial    bool // some goals or rows were left out
	misled     bool // the sample hid the errors of a rule
	flooded    bool // too many rules were of interest
	profitable bool // a rule with a profit was added
}

func (c *campaign) newRound(width int) *round {
	r := &round{campaign: c, prices: c.Prices(c.proving), width: width, rowWork: usualRowWork, known: map[uint64]int{}, whole: true}
	if c.proving {
		r.rowWork = soundRowWork
	}
	r.sample()
	for _, set := range c.Sets {
		var print uint64
		for _, goal := range set.Items {
			print += r.worths[goal].print
		}
		r.remember(print, set.Cost)
	}
	return r
}

func (r *round) forbids(goal int32) bool { return int(goal) >= r.Wanted && r.Weight(goal) >= r.Hard }

// remember reports whether a rule is the cheapest yet to cover its goals.
func (r *round) remember(print uint64, cost int) bool {
	if least, ok := r.known[print]; ok && least <= cost {
		return false
	}
	r.known[print] = cost
	return true
}

// affords reports whether a rule of some cost could be of interest, if it kept all the wanted goals.
func (r *round) affords(t *tally, cost int) bool {
	return t.gain-float64(cost) > r.prices.Floor && t.weight > float64(cost) && cost < r.Cost
}

// promise is like FOIL's gain: the share of the prices kept, times how much purer the clause is than none.
func (r *round) promise(t *tally) float64 {
	const smoothing = 0.02
	kept, harm := t.gain/max(r.total.gain, setcover.Tolerance), t.harm/max(r.total.harm, setcover.Tolerance)
	return kept * math.Log((kept+smoothing)/(harm+smoothing))
}

func (r *round) run() {
	var beam []*node
	for _, root := range r.roots {
		covered := r.sampled(root)
		barred := slices.ContainsFunc(covered, func(q int32) bool { return r.forbids(root.queries[q].goal) })
		if !barred && r.Space.Unbound(root.Clause) == 0 {
			r.admit(root, root.Clause, false)
		}
		beam = append(beam, &node{Clause: root.Clause, root: root, covered: covered})
	}
	for length := 1; length <= r.MaxBody && len(beam) > 0; length++ {
		start := r.work
		children := r.expandAll(beam)
		r.admitBest(children, r.RuleCost(length), r.work-start)
		if length < r.MaxBody {
			beam = r.narrow(children, r.RuleCost(length+1))
		}
	}
}

func (r *round) expandAll(beam []*node) (children []child) {
	for nodes := range slices.Chunk(beam, batch) {
		if r.spent() || r.flooded {
			r.whole = false
			break
		}
		broods := make([][]child, len(nodes))
		parallel.For(len(r.expanders), len(nodes), func(worker, i int) {
			if e := &r.expanders[worker]; r.ctx.Err() == nil {
				e.round = r
				broods[i] = e.expand(nodes[i])
			}
		})
		for i := range r.expanders {
			e := &r.expanders[i]
			r.work, r.partial = r.work+e.work, r.partial || e.inexact
			e.work, e.inexact = 0, false
		}
		for _, brood := range broods {
			children = append(children, brood...)
		}
	}
	return children
}

// ranked lists the children that pass a test, those of the highest value and fewest variables first.
func ranked(children []child, test func(*child) bool, value func(*child) float64) []*child {
	type entry struct {
		value float32 // which rounds away the differences between sums of the same prices
		order int64
	}
	var entries []entry
	for i := range children {
		if c := &children[i]; test(c) {
			entries = append(entries, entry{float32(value(c)), int64(c.variables)<<32 | int64(i)})
		}
	}
	slices.SortFunc(entries, func(a, b entry) int {
		if a.value != b.value {
			return cmp.Compare(b.value, a.value)
		}
		return cmp.Compare(a.order, b.order)
	})
	sorted := make([]*child, len(entries))
	for i, e := range entries {
		sorted[i] = &children[uint32(e.order)]
	}
	return sorted
}

// admitBest measures the most profitable children, with about half the work that it took to find them.
func (r *round) admitBest(children []child, cost, work int) {
	profit := func(c *child) float64 { return c.gain - c.harm - float64(cost) }
	eligible := func(c *child) bool { return c.safe && !c.barred && profit(c) > r.prices.Floor }
	count, stop := 0, r.work+max(work/2, leastChoosing)
	for _, c := range ranked(children, eligible, profit) {
		if !r.remember(c.print, cost) {
			continue
		}
		count++
		if r.proving && count > soundAdmissions {
			r.flooded = true
		}
		if r.flooded || count > fewestAdmissions && (r.spent() || !r.proving && (r.work > stop || count > poolSize/4)) {
			r.whole = false
			return
		}
		r.admit(c.parent.root, c.clause(r.Space), c.harm == 0)
	}
}

func (r *round) admit(of *root, clause bias.Clause, clean bool) {
	if r.rules[r.key(clause)] != nil {
		return
	}
	if found := r.measure(of, clause, clean); found != nil {
		r.add(found)
		r.profitable = r.profitable || r.prices.Profit(&found.Set) > setcover.Tolerance
	}
}

// narrow chooses the next beam. A literal that only binds a variable shows no promise yet, so
// clauses with each number of variables take turns.
func (r *round) narrow(children []child, nextCost int) (beam []*node) {
	extensible := func(c *child) bool { return (c.harm > 0 || !c.safe) && r.affords(&c.tally, nextCost) }
	queues := make([]queue, r.Space.MaxVariables+1)
	for _, c := range ranked(children, extensible, func(c *child) float64 { return c.promise }) {
		queues[c.variables].first = append(queues[c.variables].first, c)
	}
	seen := map[string]bool{}
	for size := -1; size < len(beam); {
		size = len(beam)
		for i := range queues {
			c := queues[i].next(r, seen)
			if c != nil && len(beam) == r.width {
				r.whole = false
				return beam
			} else if c != nil {
				beam = append(beam, &node{c.clause(r.Space), c.parent.root, c.parent.covered, c.parent.bound | c.move.binds})
			}
		}
	}
	return beam
}

// A queue gives distinct children in order, but holds back those that cover just what many before them did.
type queue struct {
	first, later []*child
	alike        map[uint64]int
	body         []bias.Literal
}

func (q *queue) next(r *round, seen map[string]bool) *child {
	if q.alike == nil {
		q.alike = map[uint64]int{}
	}
	for len(q.first)+len(q.later) > 0 {
		var c *child
		if len(q.first) == 0 {
			c, q.later = q.later[0], q.later[1:]
		} else if c, q.first = q.first[0], q.first[1:]; q.alike[c.print] > r.width/32 {
			q.later = append(q.later, c)
			continue
		}
		q.body, r.work = append(append(q.body[:0], c.parent.Body...), c.move.Literal), r.work+keyWork
		if key := r.keyer.Key(c.parent.Head, q.body); !seen[string(key)] {
			seen[string(key)] = true
			q.alike[c.print]++
			return c
		}
	}
	return nil
}

// keyWork is that of telling whether a clause is new.
const keyWork = 64
