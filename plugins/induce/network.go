package induce

import (
	"slices"

	"example.com/abl/sdk"
	"example.com/abl/sdk/logic/circuit"
	"example.com/abl/sdk/logic/ground"
)

// A network is the part of one shape's circuit that bears on its answers or on a clause's body,
// with links from operands to their users. Gates are renumbered, and keep their order.
type network struct {
	widths, order []int
	given         []int // for each label, how many of its values are given classes

	ops []circuit.Op
	// A label gate's operands are its label and the values that it allows. An input has none.
	operands, users lists

	cycles   [][]ground.Feedback // in the order in which to iterate them
	upstream []bool              // by gate: a cycle depends on it; nil when there are no cycles

	answers []answer
	outputs []int32 // the gate of each answer, and then that of the constraints' violation
	inputs  []input // those that a clause could drive
}

// An answer is a target atom that may hold.
type answer struct {
	atom      string
	predicate sdk.Predicate
}

// An input is the gate that holds when a learned clause derives a ground head.
type input struct{ gate, head int32 }

// lists holds a list of numbers for each index, end to end.
type lists struct{ starts, items []int32 }

func (l *lists) at(i int32) []int32 { return l.items[l.starts[i]:l.starts[i+1]] }

// end closes the list to which items have been appended.
func (l *lists) end() { l.starts = append(l.starts, int32(len(l.items))) }

func (n *network) words() int { return 3*len(n.ops) + 2*len(n.operands.items) + 5*len(n.inputs) }

// A copier makes networks, and keeps its memory from one to the next.
type copier struct {
	grounding *ground.Grounding
	source    *circuit.Circuit
	heads     []int32 // by shared gate: the ground head whose switch it is
	numbers   []int32 // by gate of the source; 0 until copied
	copied    []circuit.Gate
	ops       []circuit.Op
	operands  lists
	inputs    []input
	feedback  []ground.Feedback
}

func (c *copier) start(g *ground.Grounding) {
	for _, gate := range c.copied {
		c.numbers[gate] = 0
	}
	c.grounding, c.source, c.inputs, c.feedback = g, g.Circuit, nil, nil
	c.numbers, c.copied = grown(c.numbers, c.source.Len()), c.copied[:0]
	c.ops = append(c.ops[:0], circuit.Constant, circuit.Constant)
	c.operands = lists{starts: append(c.operands.starts[:0], 0, 0, 0), items: c.operands.items[:0]}
}

func grown[T any](list []T, length int) []T {
	return append(list, make([]T, max(length-len(list), 0))...)
}

// copy adds a gate and all that it depends on, and returns its new number.
func (c *copier) copy(gate circuit.Gate) int32 {
	if gate <= circuit.True {
		return gate
	}
	if c.numbers[gate] != 0 {
		return c.numbers[gate]
	}
	op, operands := c.source.Op(gate), c.source.Operands(gate)
	for _, operand := range operands {
		c.copy(operand)
	}
	number := int32(len(c.ops))
	for _, operand := range operands {
		c.operands.items = append(c.operands.items, c.copy(operand))
	}
	switch op {
	case circuit.Label:
		c.copyTest(gate)
	case circuit.Switch:
		if f, ok := c.grounding.Feedback(gate); ok {
			c.feedback = append(c.feedback, ground.Feedback{Cycle: f.Cycle, Assumed: number, Derived: f.Derived})
		} else {
			c.inputs = append(c.inputs, input{number, c.heads[gate]})
		}
	}
	c.operands.end()
	c.ops, c.numbers[gate], c.copied = append(c.ops, op), number, append(c.copied, gate)
	return number
}

func (c *copier) copyTest(gate circuit.Gate) {
	label := c.source.Label(gate)
	c.operands.items = append(c.operands.items, int32(label))
	for value := range c.source.Widths[label] {
		if c.source.Allows(gate, value) {
			c.operands.items = append(c.operands.items, int32(value))
		}
	}
}

// finish moves the gates into a network.
func (c *copier) finish(n *network) {
	for done := 0; done < len(c.feedback); { // copying may find more
		derived := c.copy(c.feedback[done].Derived)
		c.feedback[done].Derived = derived
		done++
	}
	slices.SortStableFunc(c.feedback, func(a, b ground.Feedback) int { return a.Cycle - b.Cycle })
	n.cycles = grouped(c.feedback, func(f ground.Feedback) int { return f.Cycle })
	n.widths, n.inputs, n.ops = c.source.Widths, c.inputs, append(n.ops, c.ops...)
	n.operands = lists{starts: append([]int32(nil), c.operands.starts...), items: append([]int32(nil), c.operands.items...)}
	n.link()
	if len(c.feedback) > 0 {
		n.markUpstream(c.feedback)
	}
}

func (n *network) markUpstream(feedback []ground.Feedback) {
	n.upstream = make([]bool, len(n.ops))
	for _, f := range feedback {
		n.upstream[f.Derived] = true
	}
	for gate := int32(len(n.ops)) - 1; gate > circuit.True; gate-- {
		n.upstream[gate] = n.upstream[gate] || slices.ContainsFunc(n.users.at(gate), func(user int32) bool { return n.upstream[user] })
	}
}

func (n *network) link() {
	eachLink := func(visit func(operand, user int32)) {
		for gate, op := range n.ops {
			if op != circuit.Label {
				for _, operand := range n.operands.at(int32(gate)) {
					visit(operand, int32(gate))
				}
			}
		}
	}
	starts := make([]int32, len(n.ops)+2)
	eachLink(func(operand, _ int32) { starts[operand+2]++ })
	for i := 1; i < len(starts); i++ {
		starts[i] += starts[i-1]
	}
	items := make([]int32, starts[len(starts)-1])
	eachLink(func(operand, user int32) {
		items[starts[operand+1]] = user
		starts[operand+1]++
	})
	n.users = lists{starts, items}
}
