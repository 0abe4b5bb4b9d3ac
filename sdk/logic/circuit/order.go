package circuit

import (
	"cmp"
	"slices"
)

// Order returns every label, in an order that tends to keep the diagrams of the roots small,
// from the top of a diagram down.
//
// It is the depth-first heuristic of Malik et al. (ICCAD 1988), which keeps together the labels
// that meet in a gate, but reversed: the labels that a chain of gates starts from go to the
// bottom, so that each link adds nodes above those of the last and shares the rest.
func (c *Circuit) Order(roots ...Gate) []int {
	walk := orderer{circuit: c, depths: make([]int32, c.Len()-c.Shared()), placed: make([]bool, len(c.Widths))}
	for i := range walk.depths {
		walk.measure(Gate(c.Shared() + i))
	}
	walk.visit(roots)
	for label := range c.Widths {
		walk.place(label)
	}
	slices.Reverse(walk.order)
	return walk.order
}

// Contenders returns an order from Order, after any others that keep each gate's labels
// clearly closer together, the closest first.
func (c *Circuit) Contenders(given []int) [][]int {
	const few, clearly = 5, 0.75
	if len(given) <= few {
		return [][]int{given}
	}
	longest := clearly * float64(c.span(given))
	orders := slices.DeleteFunc(c.nearbyOrders(given), func(order []int) bool { return float64(c.span(order)) >= longest })
	slices.SortStableFunc(orders, func(a, b []int) int { return cmp.Compare(c.span(a), c.span(b)) })
	return append(slices.CompactFunc(orders, slices.Equal), given)
}

// span adds up, over the gates, how far apart an order puts the first and last label that each reads.
func (c *Circuit) span(order []int) (total int) {
	places := make([]int, len(order))
	for place, label := range order {
		places[label] = place
	}
	firsts, lasts := slices.Repeat([]int{len(order)}, c.Len()), make([]int, c.Len())
	for gate := range Gate(c.Len()) {
		if c.Op(gate) == Label {
			firsts[gate], lasts[gate] = places[c.Label(gate)], places[c.Label(gate)]
		}
		for _, operand := range c.Operands(gate) {
			firsts[gate], lasts[gate] = min(firsts[gate], firsts[operand]), max(lasts[gate], lasts[operand])
		}
		total += max(0, lasts[gate]-firsts[gate])
	}
	return total
}

type orderer struct {
	circuit *Circuit
	depths  []int32 // of the gates that are not shared; 0 once visited
	placed  []bool
	order   []int
	pending []Gate
}

// depth is 0 for a gate that has no labels to offer.
func (o *orderer) depth(gate Gate) int32 {
	if i := int(gate) - o.circuit.Shared(); i >= 0 {
		return o.depths[i]
	}
	return 0
}

func (o *orderer) measure(gate Gate) {
	deepest := int32(0)
	for _, operand := range o.circuit.Operands(gate) {
		deepest = max(deepest, o.depth(operand))
	}
	if deepest > 0 || o.circuit.Op(gate) == Label {
		o.depths[int(gate)-o.circuit.Shared()] = deepest + 1
	}
}

func (o *orderer) visit(gates []Gate) {
	start := len(o.pending)
	o.pending = append(o.pending, gates...)
	slices.SortStableFunc(o.pending[start:], func(a, b Gate) int { return cmp.Compare(o.depth(b), o.depth(a)) })
	for i := range gates {
		gate := o.pending[start+i]
		if o.depth(gate) == 0 || len(o.order) == len(o.placed) {
			continue
		}
		o.depths[int(gate)-o.circuit.Shared()] = 0
		if o.circuit.Op(gate) == Label {
			o.place(o.circuit.Label(gate))
		}
		o.visit(o.circuit.Operands(gate))
	}
	o.pending = o.pending[:start]
}

func (o *orderer) place(label int) {
	if !o.placed[label] {
		o.placed[label] = true
		o.order = append(o.order, label)
	}
}
