// Package abduction infers which of some unknown atoms hold, from weighted examples that are
// Boolean functions of them.
package abduction

import (
	"cmp"
	"slices"
)

// A Node is an unknown, or a function of unknowns.
type Node = int32

// The constant nodes.
const (
	False Node = iota
	True
)

// A Network joins all examples to the unknowns, and carries a change only as far as it has an effect.
type Network struct {
	nodes   []node
	missing []int32 // by node; apart, since most steps touch nothing else
	loops   []loop
	all     []loop          // the same, in the order of their cycles
	feeds   map[Node][]int  // by derived node, indices of loops
	reached map[Node][]loop // by unknown, in the order of their cycles
	hubs    map[Node]bool   // the inputs of loops that were among most of all in such a list
	pending []Node
	flipped []Node // by the last Set, in order
	fell    bool   // one of those was upstream, and stopped holding
	work    int
}

// A node holds when it misses no more operands, unless it is negated.
type node struct {
	negated, value bool
	upstream       bool // a cycle depends on it
	weight         float64
	readers        []Node
}

// A loop closes a cycle: an input that takes the value of a node derived from it.
type loop struct {
	cycle            int
	assumed, derived Node
}

// NewNetwork returns a network of the two constants.
func NewNetwork() *Network {
	return &Network{
		nodes: []node{{}, {value: true}}, missing: []int32{1, 0},
		feeds: map[Node][]int{}, reached: map[Node][]loop{}, hubs: map[Node]bool{},
	}
}

// Input adds a node that is false until it is set.
func (n *Network) Input() Node { return n.gate(1, false) }

// And adds a conjunction.
func (n *Network) And(operands ...Node) Node { return n.gate(len(operands), false, operands...) }

// Or adds a disjunction.
func (n *Network) Or(operands ...Node) Node { return n.gate(1, false, operands...) }

// Nor adds the negation of a disjunction.
func (n *Network) Nor(operands ...Node) Node { return n.gate(1, true, operands...) }

func (n *Network) gate(needed int, negated bool, operands ...Node) Node {
	id, missing := Node(len(n.nodes)), int32(needed)
	for _, operand := range operands {
		from := &n.nodes[operand]
		if from.readers = append(from.readers, id); from.value {
			missing--
		}
	}
	n.nodes, n.missing = append(n.nodes, node{negated: negated, value: (missing <= 0) != negated}), append(n.missing, missing)
	return id
}

// Reward adds to what is gained while a node holds.
func (n *Network) Reward(id Node, weight float64) { n.nodes[id].weight += weight }

// Loop feeds a node back to an input. A cycle depends only on those with lower numbers.
func (n *Network) Loop(cycle int, assumed, derived Node) {
	n.feeds[derived] = append(n.feeds[derived], len(n.loops))
	n.loops = append(n.loops, loop{cycle, assumed, derived})
}

// Close ends the building.
func (n *Network) Close() {
	isUpstream := func(id Node) bool { return n.nodes[id].upstream }
	for id := Node(len(n.nodes)) - 1; id > True; id-- {
		n.nodes[id].upstream = len(n.feeds[id]) > 0 || slices.ContainsFunc(n.nodes[id].readers, isUpstream)
	}
	n.all = inOrder(slices.Clone(n.loops))
	n.iterate(n.all)
}

func inOrder(loops []loop) []loop {
	slices.SortStableFunc(loops, func(a, b loop) int { return cmp.Compare(a.cycle, b.cycle) })
	return loops
}

// Holds reports a node's value.
func (n *Network) Holds(id Node) bool { return n.nodes[id].value }

// Set gives an unknown a value, and returns the change in the total reward.
func (n *Network) Set(unknown Node, value bool) (gain float64) {
	if n.flipped, n.fell = n.flipped[:0], false; n.Holds(unknown) == value {
		return 0
	}
	return n.carry(unknown, value) + n.iterate(n.loopsOf(unknown))
}

// Undo takes back the last Set. Setting the old value could mean working out whole cycles again.
func (n *Network) Undo() {
	for _, id := range slices.Backward(n.flipped) {
		at := &n.nodes[id]
		at.value = !at.value
		step, _ := stepOf(at.value)
		for _, reader := range at.readers {
			n.missing[reader] += step
		}
		n.work += len(at.readers)
	}
	n.flipped = n.flipped[:0]
}

// iterate brings the cycles to their least fixed points. One that may have lost support starts
// again from nothing, or its atoms would go on supporting each other.
func (n *Network) iterate(loops []loop) (gain float64) {
	for len(loops) > 0 {
		size := 1
		for size < len(loops) && loops[size].cycle == loops[0].cycle {
			size++
		}
		for i := 0; i < size && n.fell; i++ {
			gain += n.carry(loops[i].assumed, false)
		}
		for grew := true; grew; {
			grew = false
			for _, l := range loops[:size] {
				if n.Holds(l.derived) && !n.Holds(l.assumed) {
					gain, grew = gain+n.carry(l.assumed, true), true
				}
			}
		}
		loops = loops[size:]
	}
	return gain
}

// stepOf says what a node's taking a value adds to its readers' counts, and at which count that changes them.
func stepOf(value bool) (step, turning int32) {
	if value {
		return -1, 0
	}
	return 1, 1
}

func (n *Network) carry(input Node, value bool) (gain float64) {
	missing, pending := n.missing, append(n.pending[:0], input)
	_, missing[input] = stepOf(value)
	for next := 0; next < len(pending); next++ {
		id := pending[next]
		at := &n.nodes[id]
		if at.value == ((missing[id] <= 0) != at.negated) {
			continue
		}
		at.value, n.flipped, n.fell = !at.value, append(n.flipped, id), n.fell || at.value && at.upstream
		step, turning := stepOf(at.value)
		gain -= float64(step) * at.weight
		for _, reader := range at.readers {
			if missing[reader] += step; missing[reader] == turning {
				pending = append(pending, reader)
			}
		}
		n.work += len(at.readers)
	}
	n.pending, n.work = pending, n.work+1
	return gain
}

// loopsOf lists the loops that an unknown can affect. In a large cycle each unknown affects most,
// so after the first it lists all, and spares a walk through the whole network.
func (n *Network) loopsOf(unknown Node) []loop {
	if len(n.loops) == 0 {
		return nil
	}
	loops, known := n.reached[unknown]
	if known {
		return loops
	}
	seen := map[Node]bool{}
	for pending := []Node{unknown}; len(pending) > 0; pending = pending[1:] {
		if id := pending[0]; n.hubs[id] {
			n.reached[unknown] = n.all
			return n.all
		} else if !seen[id] {
			seen[id], pending = true, append(pending, n.nodes[id].readers...)
			for _, i := range n.feeds[id] {
				loops, pending = append(loops, n.loops[i]), append(pending, n.loops[i].assumed)
			}
		}
	}
	for i := 0; 2*len(loops) > len(n.all) && i < len(loops); i++ {
		n.hubs[loops[i].assumed] = true
	}
	n.reached[unknown] = inOrder(loops)
	return loops
}
