package diagram

import (
	"iter"
	"slices"
)

// A Diagram is one function, laid out for counting. Any number of goroutines may share it.
// Its layout depends only on the function and the order of the labels.
type Diagram struct {
	order []int
	nodes []decision // False and True first, and children before their parents
	edges []edge
	root  int32
}

type decision struct {
	label      int32
	first, end int32 // of its edges
}

// An edge is a branch that does not lead to False.
type edge struct{ value, child int32 }

// Extract copies a node out of the manager, unless the budget was spent.
func (m *Manager) Extract(root Node) (*Diagram, error) {
	if m.err != nil {
		return nil, m.err
	}
	x := &m.extractor
	x.nodes, x.edges = append(x.nodes[:0], decision{label: -1}, decision{label: -1}), x.edges[:0]
	x.copies = append(x.copies, make([]int32, 2*int(m.nodes.Len())-len(x.copies))...)
	index := x.copy(m, root)
	for _, node := range x.originals {
		x.copies[node] = 0
	}
	x.originals = x.originals[:0]
	return &Diagram{order: m.order, nodes: slices.Clone(x.nodes), edges: slices.Clone(x.edges), root: index}, nil
}

// An extractor is the memory that Extract reuses.
type extractor struct {
	nodes     []decision
	edges     []edge
	copies    []int32 // by Node: its place in nodes, or 0
	originals []Node
}

func (x *extractor) copy(m *Manager, node Node) int32 {
	if node <= True {
		return node
	}
	if x.copies[node] != 0 {
		return x.copies[node]
	}
	children := m.nodes.At(node >> 1)[1:]
	for _, child := range children {
		x.copy(m, child^node&1)
	}
	first := int32(len(x.edges))
	for value, child := range children {
		if child ^= node & 1; child != False {
			x.edges = append(x.edges, edge{int32(value), x.copy(m, child)})
		}
	}
	x.copies[node], x.originals = int32(len(x.nodes)), append(x.originals, node)
	x.nodes = append(x.nodes, decision{int32(m.Label(node)), first, int32(len(x.edges))})
	return x.copies[node]
}

// Len is the number of nodes that test a label.
func (d *Diagram) Len() int { return len(d.nodes) - 2 }

// Words measures the diagram's memory, in words of four bytes.
func (d *Diagram) Words() int { return 2*len(d.order) + 3*len(d.nodes) + 2*len(d.edges) }

// branches yields the edges for a label at or above a node's own, which has so many values.
func (d *Diagram) branches(node int32, label, width int) iter.Seq[edge] {
	return func(yield func(edge) bool) {
		n := d.nodes[node]
		tested := int(n.label) == label
		if tested {
			width = int(n.end - n.first)
		}
		for i := range int32(width) {
			e := edge{i, node}
			if tested {
				e = d.edges[n.first+i]
			}
			if !yield(e) {
				return
			}
		}
	}
}
