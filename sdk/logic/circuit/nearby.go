package circuit

import (
	"slices"

	"example.com/abl/sdk/logic/internal/intern"
)

// fewLabels is the most labels that a gate may read for them to count as neighbours.
const fewLabels = 8

// Supports finds the labels of the gates that read few. It serves one goroutine.
type Supports struct {
	circuit *Circuit
	sets    intern.Table // of labels, in order
	byGate  []int32      // the number of its set, or many
}

const many = -1

// Supports returns a finder, which also serves for gates that the circuit gains later.
func (c *Circuit) Supports() *Supports { return &Supports{circuit: c} }

// update comes to each gate after its operands. Of a gate that reads many labels, it notes as a
// set the few that its small operands read.
func (s *Supports) update() {
	var labels []int32
	for gate := Gate(len(s.byGate)); int(gate) < s.circuit.Len(); gate++ {
		labels = labels[:0]
		if s.circuit.Op(gate) == Label {
			labels = append(labels, int32(s.circuit.Label(gate)))
		}
		whole := true
		for _, operand := range s.circuit.Operands(gate) {
			if set := s.byGate[operand]; set == many {
				whole = false
			} else {
				labels = append(labels, s.sets.At(set)...)
			}
		}
		slices.Sort(labels)
		set := int32(many)
		if labels = slices.Compact(labels); len(labels) <= fewLabels {
			set, _ = s.sets.Add(labels)
		}
		if !whole {
			set = many
		}
		s.byGate = append(s.byGate, set)
	}
}

// Ranks numbers gates so that those which share labels are close. It returns nil if one reads many.
func (s *Supports) Ranks(gates []Gate) []int {
	s.update()
	sets := make([][]int32, len(gates))
	for i, gate := range gates {
		if s.byGate[gate] == many {
			return nil
		}
		sets[i] = s.sets.At(s.byGate[gate])
	}
	places := map[int32]int{}
	for place, label := range neighboursIn(sets).walk(slices.Concat(sets...), false) {
		places[label] = place
	}
	ranks := make([]int, len(gates))
	for i, set := range sets {
		for _, label := range set {
			ranks[i] = max(ranks[i], places[label])
		}
	}
	return ranks
}

// nearbyOrders returns orders to try where one from Order is poor. They keep together the labels
// that small gates tie, which Order does only along a chain of gates. Groups of labels that
// nothing ties stay as the given order has them.
func (c *Circuit) nearbyOrders(given []int) (orders [][]int) {
	s := c.Supports()
	s.update()
	sets := make([][]int32, s.sets.Len())
	for i := range sets {
		sets[i] = s.sets.At(int32(i))
	}
	labels := make([]int32, len(given))
	for i, label := range given {
		labels[i] = int32(label)
	}
	graph := neighboursIn(sets)
	for _, deep := range []bool{false, true} {
		var order []int
		for _, label := range graph.walk(labels, deep) {
			order = append(order, int(label))
		}
		orders = append(orders, order)
	}
	return orders
}

// neighbours lists, by label, those that are in a set with it.
type neighbours map[int32][]int32

func neighboursIn(sets [][]int32) neighbours {
	graph := neighbours{}
	for _, set := range sets {
		for _, label := range set {
			graph[label] = append(graph[label], set...)
		}
	}
	for label, list := range graph {
		slices.Sort(list)
		graph[label] = slices.Compact(list)
	}
	return graph
}

// walk goes through each connected part from one of its far ends. Breadth first, which suits
// paths, rings and grids, it is the ordering of Cuthill and McKee (1969). Depth first suits trees.
func (n neighbours) walk(labels []int32, deep bool) (order []int32) {
	scouted, seen := map[int32]bool{}, map[int32]bool{}
	for _, label := range labels {
		if !seen[label] {
			part := n.part(label, false, scouted)
			order = append(order, n.part(part[len(part)-1], deep, seen)...)
		}
	}
	return order
}

func (n neighbours) part(start int32, deep bool, seen map[int32]bool) (order []int32) {
	for pending := []int32{start}; len(pending) > 0; {
		var label int32
		if last := len(pending) - 1; deep {
			label, pending = pending[last], pending[:last]
		} else {
			label, pending = pending[0], pending[1:]
		}
		if !seen[label] {
			seen[label], order, pending = true, append(order, label), append(pending, n[label]...)
		}
	}
	return order
}
