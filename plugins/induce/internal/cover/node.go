package cover

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"example.com/abl/sdk/logic/bias"
)

// A node is a clause that the search has weighed.
type node struct {
	*worth
	clause  bias.Clause
	cost    float64
	unbound int
	covered digest // of its queries
	parent  *node
	scale   float64 // of the burden
	table   *Table  // made when the node is expanded

	// In a chain of literals that bind variables for later ones:
	fresh       int // the first variable that the last literal introduced
	debt        int // how far the chain has gone without being judged
	rows        int
	determinate bool   // each literal of the chain has exactly one match for every row
	bindings    digest // of the values that the chain binds, whatever its order
}

// A digest stands for a set. Two sets that share one by chance can only cost a proposal.
type digest uint64

// What a literal adds to a chain's debt. A determinate one (Quinlan, 1991)
// adds no rows and loses none, and leaves later literals more to test.
const (
	determinateDebt = -1
	openDebt        = 32
	testDebt        = 48
)

// compareChains says whether a queued chain is to be followed before a new one. Among equals the
// determinate ones go in reverse, so that the last to be bound, from which a path goes on, is
// the head's first variable.
func compareChains(queued, added *node) int {
	if added.determinate {
		return cmp.Or(queued.debt-added.debt, 1)
	}
	return cmp.Or(queued.debt-added.debt, queued.rows-added.rows, -1)
}

func (n *node) net() float64 { return n.gain - n.loss - n.cost }

// promise ranks clauses that are yet to be specialised.
func (n *node) promise() float64 { return n.purity() - n.cost }

// precision is the share of the stakes that the clause gets right.
func (n *node) precision() float64 { return n.hope / (n.hope + n.scale*n.burden + n.forbidden) }

// rootScale makes a root bear all that it spoils, whichever of the queries it fits. One whose head
// repeats a variable bears more, so that the general head goes first where either would do.
func (n *node) rootScale() float64 {
	if n.burden == 0 {
		return 1
	}
	return (n.hope - n.gain + n.loss) / n.burden * float64(1+n.repeats())
}

func (n *node) repeats() int {
	if head := n.clause.Head.Variables; len(head) > 0 {
		return len(head) - 1 - slices.Max(head)
	}
	return 0
}

func (n *node) purity() float64 { return n.hope * n.precision() }

// improves reports whether a clause is worth specialising beside the anchor that it extends:
// its higher precision is significant enough to pay for the literals added, or they make
// a good clause safer.
func (n *node) improves(anchor *node) bool {
	if n.covered == anchor.covered {
		return n.unbound < anchor.unbound && n.gain > n.loss && n.forbidden == 0
	}
	now, before := n.precision(), anchor.precision()
	divergence := stat.KullbackLeibler([]float64{now, 1 - now}, []float64{before, 1 - before})
	return now > before && n.hope/now*divergence > n.cost-anchor.cost
}

// awkwardness ranks spellings that are otherwise equal. It is least for a clause that reads as a
// path from the head's first variable.
func (n *node) awkwardness() (total int) {
	body := n.clause.Body
	if len(n.clause.Head.Variables) == 0 {
		return 0
	}
	total = n.repeats() * len(body)
	reached := []int{0}
	for i, literal := range body {
		if len(literal.Variables) > 0 && !slices.Contains(reached, literal.Variables[0]) {
			total += len(body) - i
		}
		reached = append(reached, literal.Variables...)
	}
	return total
}

// sortBy puts the nodes with the highest values first.
func sortBy(nodes []*node, value func(*node) float64) {
	slices.SortStableFunc(nodes, func(a, b *node) int {
		if order := cmp.Compare(math.Round(value(b)/tolerance), math.Round(value(a)/tolerance)); order != 0 {
			return order
		}
		return cmp.Or(a.unbound-b.unbound, a.awkwardness()-b.awkwardness())
	})
}

func (n *node) last() bias.Literal { return n.clause.Body[len(n.clause.Body)-1] }

func (n *node) binds() bool { return n.fresh < len(n.clause.Types) }

// A weigher is one thread's scratch space.
type weigher struct {
	*Problem
	tally   tally
	matches Matches
	queries []int32
	known   map[digest]weighed
}

type weighed struct {
	worth *worth
	work  int
}

// node weighs a clause whose rows answer the given queries, in order and with repeats.
func (w *weigher) node(clause bias.Clause, queries []int32) (n *node, work int) {
	queries = slices.Compact(queries)
	n = &node{clause: clause, cost: w.Space.Cost(clause), unbound: w.Space.Unbound(clause)}
	for _, query := range queries {
		n.covered += mix(digest(query) + 1)
	}
	found, ok := w.known[n.covered]
	if !ok {
		found.worth, found.work = w.tally.weigh(w.Problem, queries)
		w.known[n.covered] = found
	}
	n.worth = found.worth
	return n, found.work
}

// child weighs a node's clause with a literal added. It returns nil for a literal that leaves
// nothing to hope for.
func (w *weigher) child(parent *node, literal bias.Literal) (child *node, work int) {
	table, m := parent.table, &w.matches
	if !table.Match(w.Relations[literal.Pattern], literal, m) || len(m.Rows) == 0 {
		return nil, m.work
	}
	w.queries = w.queries[:0]
	for _, row := range m.Rows {
		w.queries = append(w.queries, table.Queries[row])
	}
	child, work = w.node(w.Space.Extend(parent.clause, literal), w.queries)
	work = m.work + work/2 // by the same measure whether or not the worth was known, which threads decide
	if child.hope*optimism <= child.cost {
		return nil, work
	}
	child.parent, child.scale, child.fresh = parent, parent.scale, len(parent.clause.Types)
	if child.binds() {
		w.chain(child)
	}
	return child, work
}

// chain records what the child's last literal, whose matches are at hand, binds.
func (w *weigher) chain(child *node) {
	parent, literal, m := child.parent, child.last(), &w.matches
	determinate := len(m.Rows) == len(parent.table.Queries)
	var bindings digest
	for i, row := range m.Rows {
		determinate = determinate && int(row) == i
		binding := digest(parent.table.Queries[row])
		for c, v := range literal.Variables {
			if v >= child.fresh {
				binding = mix(binding + digest(w.Relations[literal.Pattern].columns[c][m.Tuples[i]])<<32)
			}
		}
		bindings += binding
	}
	child.rows, child.bindings = len(m.Rows), parent.bindings+mix(bindings)
	child.determinate, child.debt = parent.determinate && determinate, parent.debt+openDebt
	if determinate {
		child.debt = parent.debt + determinateDebt
	}
}

// join makes a node's table.
func (w *weigher) join(n *node) *Table {
	if n.table != nil {
		return n.table
	}
	from, literal := w.join(n.parent), n.last()
	from.Match(w.Relations[literal.Pattern], literal, &w.matches)
	return from.Extend(w.Relations[literal.Pattern], literal, &w.matches)
}

// mix is the finaliser of SplitMix64.
func mix(x digest) digest {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
