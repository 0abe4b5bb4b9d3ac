// Package circuit holds Boolean functions of labels and switches, as shared gates.
//
// A label takes exactly one of several values. A switch is a yes/no input that the caller fixes
// before counting. Equal gates have equal numbers, and a gate's operands are numbered below it.
package circuit

import (
	"slices"

	"example.com/abl/sdk/logic/internal/intern"
)

// A Gate is a function in a Circuit.
type Gate = int32

// The constant gates.
const (
	False Gate = iota
	True
)

// An Op is what a gate does.
type Op int32

// The operations.
const (
	Constant Op = iota
	Label       // a label has one of a set of values
	Switch
	Not
	And
	Or
)

// A Circuit is a set of gates. Goroutines may share one while none adds a gate.
type Circuit struct {
	// Widths is the number of values of each label.
	Widths []int

	gates intern.Table // the Op, then operands; for Label, the label and a bit set
	// Scratch space.
	key, operands, labels []int32
}

// New returns a circuit that has only the constants.
func New(widths []int) *Circuit {
	c := &Circuit{Widths: widths}
	c.gates.Add([]int32{int32(Constant), False})
	c.gates.Add([]int32{int32(Constant), True})
	return c
}

// Extend returns a circuit that shares the gates of c, which must have no labels and gain no gates.
func (c *Circuit) Extend(widths []int) *Circuit {
	return &Circuit{Widths: widths, gates: c.gates.Layer()}
}

// Len is the number of gates.
func (c *Circuit) Len() int { return int(c.gates.Len()) }

// Shared is the number of gates that belong to the circuit which this one extends.
func (c *Circuit) Shared() int { return int(c.gates.Inherited()) }

// Words measures the gates that are not shared, in words of four bytes.
func (c *Circuit) Words() int { return c.gates.Words() }

// Op says what a gate does.
func (c *Circuit) Op(gate Gate) Op { return Op(c.gates.At(gate)[0]) }

// Operands returns those of a Not, And or Or, and nil for any other gate. They must not be changed.
func (c *Circuit) Operands(gate Gate) []Gate {
	if key := c.gates.At(gate); Op(key[0]) >= Not {
		return key[1:]
	}
	return nil
}

// Label returns the label that a Label gate tests.
func (c *Circuit) Label(gate Gate) int { return int(c.gates.At(gate)[1]) }

// Allows reports whether a Label gate holds when its label has the value.
func (c *Circuit) Allows(gate Gate, value int) bool {
	return c.gates.At(gate)[2+value/32]>>(value%32)&1 != 0
}

// Switch returns the name of a Switch gate.
func (c *Circuit) Switch(gate Gate) int32 { return c.gates.At(gate)[1] }

// Cone lists the gates that the roots rest on, themselves included, each after its operands.
func (c *Circuit) Cone(roots ...Gate) (cone []Gate) {
	seen := map[Gate]bool{}
	for pending := slices.Clone(roots); len(pending) > 0; {
		gate := pending[len(pending)-1]
		if pending = pending[:len(pending)-1]; !seen[gate] {
			seen[gate], cone, pending = true, append(cone, gate), append(pending, c.Operands(gate)...)
		}
	}
	slices.Sort(cone)
	return cone
}
