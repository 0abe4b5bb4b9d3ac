// Package diagram compiles circuits to multi-valued decision diagrams, and counts on them:
// the probability that a function holds, each label's posterior, and the best labellings.
//
// A Manager builds reduced, ordered diagrams with complemented edges (Brace, Rudell and Bryant,
// DAC 1990, with a branch for each value). Extract copies one out as a Diagram, which never
// changes, and a Counter weighs that with an example's beliefs.
package diagram

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"example.com/abl/sdk/logic/internal/intern"
	"example.com/abl/sdk/mistake"
)

// A Node is a function in a Manager. Equal functions are equal nodes.
type Node = int32

// The constant nodes.
const (
	False Node = iota
	True
)

// Budgets are in nodes of ten branches, a million of which take about 100 MB.
const (
	DefaultBudget = 3_000_000
	MaxBudget     = 100_000_000 // beyond which positions would not fit 32 bits
)

const (
	wordsPerNode = 16
	stepsPerNode = 40 // branches that may be followed, since a lossy memo does not bound them
	bottom       = math.MaxInt32
)

// ErrTooLarge says that a manager has spent its budget.
var ErrTooLarge = errors.New("the decision diagram is too large")

// A Manager holds nodes over one order of the labels. It serves one goroutine at a time. Once it
// has spent its budget, its results mean nothing and Err says so.
type Manager struct {
	widths, order []int
	levels        []int32      // by label
	nodes         intern.Table // a level, then the children, of which the first is never complemented
	memo          []conjunction
	stack         []Node
	extractor     extractor
	budget, steps int
	err           error
}

type conjunction struct{ a, b, result Node }

// NewManager takes the number of values of each label, every label in order from the top, and
// the most nodes to make.
func NewManager(widths, order []int, budget int) *Manager {
	m := &Manager{widths: widths, order: order, levels: make([]int32, len(order)), budget: budget}
	for level, label := range order {
		m.levels[label] = int32(level)
	}
	m.nodes.Add([]int32{bottom})
	return m
}

// Err reports whether the budget was spent.
func (m *Manager) Err() error { return m.err }

// Spent is how much of the budget has gone.
func (m *Manager) Spent() int { return max(m.nodes.Words()/wordsPerNode, m.steps/stepsPerNode) }

// Holds reports whether a node holds for a labelling.
func (m *Manager) Holds(node Node, labels []int32) bool {
	for node > True {
		node = m.Child(node, int(labels[m.Label(node)]))
	}
	return node == True
}

// Words measures the manager's memory, in words of four bytes.
func (m *Manager) Words() int { return m.nodes.Words() + 3*len(m.memo) }

func (m *Manager) level(node Node) int32 { return m.nodes.At(node >> 1)[0] }

// Label returns the label that a node other than False and True tests.
func (m *Manager) Label(node Node) int { return m.order[m.level(node)] }

// Child returns what is left of a node when its label has the value.
func (m *Manager) Child(node Node, value int) Node { return m.nodes.At(node >> 1)[1+value] ^ node&1 }

// Literal returns the node that holds when the label has a value that is allowed.
func (m *Manager) Literal(label int, allowed func(value int) bool) Node {
	start := len(m.stack)
	m.stack = append(m.stack, m.levels[label])
	for value := range m.widths[label] {
		child := False
		if allowed(value) {
			child = True
		}
		m.stack = append(m.stack, child)
	}
	return m.pop(start)
}

// pop makes a node of the level and children that lie on the stack from start.
func (m *Manager) pop(start int) Node {
	key := m.stack[start:]
	m.stack = m.stack[:start]
	m.steps += len(key)
	if m.err == nil && m.Spent() > m.budget {
		m.err = mistake.Errorf("%w: it exceeds the budget of %d nodes", ErrTooLarge, m.budget)
	}
	children, first := key[1:], key[1]
	if m.err != nil || !slices.ContainsFunc(children, func(child Node) bool { return child != first }) {
		return first
	}
	for i := range children {
		children[i] ^= first & 1
	}
	id, _ := m.nodes.Add(key)
	return id<<1 | first&1
}

// Not returns a node's negation.
func (m *Manager) Not(node Node) Node { return node ^ 1 }

// Or returns the disjunction of two nodes.
func (m *Manager) Or(a, b Node) Node { return m.And(a^1, b^1) ^ 1 }

// And returns the conjunction of two nodes.
func (m *Manager) And(a, b Node) Node {
	a, b = min(a, b), max(a, b)
	if a <= True {
		return a * b
	}
	return m.and(a, b)
}

func (m *Manager) and(a, b Node) Node {
	switch {
	case a == b:
		return a
	case a == b^1 || m.err != nil:
		return False
	}
	if known := m.memoFor(a, b); known.a == a && known.b == b {
		return known.result
	}
	x, y := m.nodes.At(a>>1), m.nodes.At(b>>1)
	level, start := min(x[0], y[0]), len(m.stack)
	m.stack = append(m.stack, level)
	for value := range m.widths[m.order[level]] {
		child := m.And(branch(a, x, level, value), branch(b, y, level, value))
		m.stack = append(m.stack, child)
	}
	result := m.pop(start)
	*m.memoFor(a, b) = conjunction{a, b, result}
	return result
}

// branch is Child for a node, with the given key, that may lie below the level.
func branch(node Node, key []int32, level int32, value int) Node {
	if key[0] != level {
		return node
	}
	return key[1+value] ^ node&1
}

// memoFor returns the one place where a conjunction may be remembered. The memo grows with the work done.
func (m *Manager) memoFor(a, b Node) *conjunction {
	const smallest, largest = 32, 1 << 22
	if len(m.memo) < largest && m.steps >= 4*len(m.memo) {
		old := m.memo
		m.memo = make([]conjunction, max(smallest, 2*len(old)))
		for _, known := range old {
			*m.slot(known.a, known.b) = known
		}
	}
	return m.slot(a, b)
}

func (m *Manager) slot(a, b Node) *conjunction {
	hash := (uint64(a)*0x9e3779b1 + uint64(b)) * 0x9e3779b97f4a7c15
	return &m.memo[int(hash>>40)&(len(m.memo)-1)]
}

// AndAll returns the conjunction of nodes, which it reorders. It works from the bottom up, and
// joins all the nodes of one level in one step, which spares most intermediate nodes.
func (m *Manager) AndAll(nodes []Node) Node {
	if len(nodes) == 2 {
		return m.And(nodes[0], nodes[1])
	}
	slices.SortFunc(nodes, func(a, b Node) int { return cmp.Compare(m.level(b), m.level(a)) })
	result, lastCost := True, 0
	for len(nodes) > 0 && result != False && m.err == nil {
		run, level, spent := 1, m.level(nodes[0]), m.Spent()
		for run < len(nodes) && m.level(nodes[run]) == level {
			run++
		}
		if run == 1 || level == bottom {
			result, nodes = m.And(result, nodes[0]), nodes[1:]
		} else {
			result, nodes = m.andLevel(result, nodes[:run]), nodes[run:]
		}
		cost := m.Spent() - spent
		m.foresee(min(cost, lastCost) * (len(nodes) / run))
		lastCost = cost
	}
	return result
}

// foresee gives up when the rest of a job, at its present pace, would cost the budget several times
// over. A diagram that explodes would otherwise take seconds to reach the same end.
func (m *Manager) foresee(cost int) {
	const margin = 3
	if m.err == nil && cost/margin > m.budget {
		m.err = mistake.Errorf("%w: it is set to exceed the budget of %d nodes", ErrTooLarge, m.budget)
	}
}

// andLevel joins nodes of one level with one that lies below them.
func (m *Manager) andLevel(below Node, nodes []Node) Node {
	start := len(m.stack)
	m.stack = append(m.stack, m.level(nodes[0]))
	width := m.widths[m.Label(nodes[0])]
	for range width {
		m.stack = append(m.stack, True)
	}
	narrow := func(value int, by Node) {
		child := m.And(m.stack[start+1+value], by) // which may move the stack
		m.stack[start+1+value] = child
	}
	for _, node := range nodes {
		for value, child := range m.nodes.At(node >> 1)[1:] {
			if child ^= node & 1; child != True {
				narrow(value, child)
			}
		}
	}
	for value := range width {
		narrow(value, below)
	}
	return m.pop(start)
}
