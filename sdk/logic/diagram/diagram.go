package diagram

// A Diagram is one function, laid out for counting. Any number of goroutines may share it.
// Its layout depends only on the function and the order of the labels.
type Diagram struct {
	order    []int
	nodes    []decision // False and True first, and children before their parents
	children []int32
	root     int32
}

type decision struct {
	label int32
	first int32 // where its children start
}

// Extract copies a node out of the manager, unless the budget was spent.
func (m *Manager) Extract(root Node) (*Diagram, error) {
	if m.err != nil {
		return nil, m.err
	}
	d := &Diagram{order: m.order, nodes: []decision{{label: -1}, {label: -1}}}
	d.root = m.copyTo(d, root, map[Node]int32{})
	return d, nil
}

func (m *Manager) copyTo(d *Diagram, node Node, copied map[Node]int32) int32 {
	if node <= True {
		return node
	}
	if index, ok := copied[node]; ok {
		return index
	}
	label, start := m.Label(node), len(m.stack)
	for value := range m.widths[label] {
		child := m.copyTo(d, m.Child(node, value), copied)
		m.stack = append(m.stack, child)
	}
	index := int32(len(d.nodes))
	d.nodes = append(d.nodes, decision{int32(label), int32(len(d.children))})
	d.children = append(d.children, m.stack[start:]...)
	m.stack, copied[node] = m.stack[:start], index
	return index
}

// Len is the number of nodes that test a label.
func (d *Diagram) Len() int { return len(d.nodes) - 2 }

// Words measures the diagram's memory, in words of four bytes.
func (d *Diagram) Words() int { return 2*len(d.order) + 2*cap(d.nodes) + cap(d.children) }

// follow returns where a node leads when a label, at or above the node's own, has a value.
func (d *Diagram) follow(node int32, label, value int) int32 {
	if n := d.nodes[node]; int(n.label) == label {
		return d.children[int(n.first)+value]
	}
	return node
}
