package reduce

import (
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/logic/circuit"
	"example.com/abl/sdk/logic/ground"
	"example.com/abl/sdk/reduce/internal/abduction"
)

// A copier brings one example's gates into the network.
type copier struct {
	*opening
	grounding *ground.Grounding
	situation *situation
	own       map[circuit.Gate]abduction.Node
	unclosed  []ground.Feedback
}

func (c *copier) copyAll(gates []circuit.Gate) []abduction.Node {
	nodes := make([]abduction.Node, len(gates))
	for i, gate := range gates {
		nodes[i] = c.copy(gate)
	}
	return nodes
}

func (c *copier) copy(gate circuit.Gate) abduction.Node {
	copied := c.own
	if int(gate) < c.grounding.Circuit.Shared() {
		copied = c.situation.nodes
	}
	node, known := copied[gate]
	if !known {
		node = c.build(gate)
		copied[gate] = node
	}
	return node
}

func (c *copier) build(gate circuit.Gate) abduction.Node {
	operands := c.copyAll(c.grounding.Circuit.Operands(gate))
	switch c.grounding.Circuit.Op(gate) {
	case circuit.And:
		return c.network.And(operands...)
	case circuit.Or:
		return c.network.Or(operands...)
	case circuit.Not:
		return c.network.Nor(operands...)
	case circuit.Switch:
		return c.input(gate)
	}
	if gate == circuit.True {
		return abduction.True
	}
	return abduction.False
}

func (c *copier) input(gate circuit.Gate) abduction.Node {
	if feedback, ok := c.grounding.Feedback(gate); ok {
		c.unclosed = append(c.unclosed, feedback)
		return c.network.Input()
	}
	name := c.grounding.Term(c.grounding.Circuit.Switch(gate)).(logic.Function)
	a := c.situation.atoms[name.String()]
	if a == nil {
		a = &atom{pattern: int(name.Args[0].(logic.Number)), values: name.Args[1:], situation: c.situation}
		a.Node = c.network.Input()
		c.situation.atoms[name.String()], c.atoms = a, append(c.atoms, a)
	}
	return a.Node
}

func (c *copier) closeLoops() {
	for len(c.unclosed) > 0 { // copying one may add more
		feedback := c.unclosed[0]
		c.unclosed = c.unclosed[1:]
		c.network.Loop(feedback.Cycle, c.copy(feedback.Assumed), c.copy(feedback.Derived))
	}
}
