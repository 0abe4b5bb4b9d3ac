package diagram

import (
	"example.com/abl/sdk/logic/circuit"
	"example.com/abl/sdk/mistake"
)

// maxDepth keeps compilation well within a goroutine's stack.
const maxDepth = 100_000

// A Compiler turns the gates of one circuit into nodes, on demand and once each.
type Compiler struct {
	manager *Manager
	circuit *circuit.Circuit
	isOn    func(name int32) bool
	own     []Node                // for the circuit's own gates: the node plus one, or 0
	shared  map[circuit.Gate]Node // the same for shared gates, of which few are usually needed
	stack   []Node
	depth   int
}

// NewCompiler fixes each switch by isOn, which may be nil for a circuit that has none.
// Compilers with different switches may share a manager, and then give equal nodes for equal functions.
func NewCompiler(manager *Manager, source *circuit.Circuit, isOn func(name int32) bool) *Compiler {
	return &Compiler{manager: manager, circuit: source, isOn: isOn, shared: map[circuit.Gate]Node{}}
}

// Compile returns the node that holds when the gate does.
func (c *Compiler) Compile(gate circuit.Gate) Node {
	if gate <= circuit.True {
		return gate
	}
	i := int(gate) - c.circuit.Shared()
	if i < 0 {
		if c.shared[gate] == 0 {
			c.shared[gate] = c.translate(gate) + 1
		}
		return c.shared[gate] - 1
	}
	if i >= len(c.own) {
		c.own = append(c.own, make([]Node, c.circuit.Len()-c.circuit.Shared()-len(c.own))...)
	}
	if c.own[i] == 0 {
		c.own[i] = c.translate(gate) + 1
	}
	return c.own[i] - 1
}

// Conjoin returns the node that holds when all of some gates hold and none of the others does.
func (c *Compiler) Conjoin(hold, fail []circuit.Gate) Node {
	start, result := len(c.stack), False
	if c.depth++; c.depth > maxDepth {
		c.manager.err = mistake.Errorf("%w: it rests on a chain of more than %d gates", ErrTooLarge, maxDepth)
	} else if c.push(hold, 0) && c.push(fail, 1) {
		result = c.manager.AndAll(c.stack[start:])
	}
	c.stack, c.depth = c.stack[:start], c.depth-1
	return result
}

// Rivals splits a list of gates into runs, within each of which no two can hold together. It
// returns, by gate of the circuit, the number from 1 of a run that the gate is in, or 0.
func (c *Compiler) Rivals(gates []circuit.Gate) []int32 {
	runs, run, taken := make([]int32, c.circuit.Len()), int32(1), False
	for _, gate := range gates {
		node := c.Compile(gate)
		if c.manager.And(taken, node) != False {
			run, taken = run+1, False
		}
		runs[gate], taken = run, c.manager.Or(taken, node)
	}
	return runs
}

// push stacks the gates' nodes, complemented if flip is 1. It stops at one that is False.
func (c *Compiler) push(gates []circuit.Gate, flip Node) bool {
	for _, gate := range gates {
		node := c.Compile(gate) ^ flip
		if node == False || c.manager.err != nil {
			return false
		}
		if node != True {
			c.stack = append(c.stack, node)
		}
	}
	return true
}

func (c *Compiler) translate(gate circuit.Gate) Node {
	switch operands := c.circuit.Operands(gate); c.circuit.Op(gate) {
	case circuit.Label:
		return c.manager.Literal(c.circuit.Label(gate), func(value int) bool { return c.circuit.Allows(gate, value) })
	case circuit.Switch:
		if c.isOn(c.circuit.Switch(gate)) {
			return True
		}
		return False
	case circuit.Not:
		return c.manager.Not(c.Compile(operands[0]))
	case circuit.And:
		return c.Conjoin(operands, nil)
	default:
		return c.manager.Not(c.Conjoin(nil, operands))
	}
}
