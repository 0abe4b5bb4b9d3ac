// Package search answers questions about a circuit without compiling it, for those whose
// diagrams are too large. It works out what an observation forces, and then looks for the
// labellings that explain it with a beam.
package search

import (
	"math"
	"slices"

	"example.com/abl/sdk/logic/circuit"
)

// A Problem is the gates that an observation rests on, with all that it forces. Every gate is a
// conjunction or a test of one label. Any number of goroutines may share a problem.
type Problem struct {
	widths, order []int
	gates         []gate
	tests         [][]int32 // by label: the gates that test it
	starts        []int     // by label: where its values start in a set of all labels' values, in words
	root          *state    // nil if the observation contradicts the circuit
}

// A literal is twice a gate's number, plus one for its negation.
type literal = int32

type gate struct {
	operands []literal
	readers  []literal // the conjunctions that have the gate, or for an odd one its negation, as an operand
	label    int       // of a test
	allowed  []uint64  // likewise; nil for a conjunction
}

// New poses the problem that some gates hold and others fail. The circuit has no switches. The
// order is one for a diagram, from which labels are decided bottom up.
func New(source *circuit.Circuit, order []int, hold, fail []circuit.Gate) *Problem {
	p := &Problem{widths: source.Widths, order: slices.Clone(order), tests: make([][]int32, len(order)), starts: []int{0}}
	slices.Reverse(p.order)
	for label, width := range p.widths {
		p.starts = append(p.starts, p.starts[label]+(width+63)/64)
	}
	literals := p.translate(source, source.Cone(slices.Concat(hold, fail)...))
	s := p.newState()
	s.assign(literals[circuit.True])
	for _, g := range hold {
		s.assign(literals[g])
	}
	for _, g := range fail {
		s.assign(literals[g] ^ 1)
	}
	if s.propagate() {
		p.root = s
	}
	return p
}

// translate adds the gates of a cone, and returns their literals.
func (p *Problem) translate(source *circuit.Circuit, cone []circuit.Gate) []literal {
	literals := make([]literal, source.Len())
	literals[circuit.True] = p.add(gate{})
	literals[circuit.False] = literals[circuit.True] ^ 1
	conjoin := func(operands []circuit.Gate, flip literal) literal {
		g := gate{operands: make([]literal, len(operands))}
		for i, operand := range operands {
			g.operands[i] = literals[operand] ^ flip
		}
		return p.add(g) ^ flip
	}
	for _, g := range cone {
		switch source.Op(g) {
		case circuit.Label:
			literals[g] = p.addTest(source, g)
		case circuit.Not:
			literals[g] = literals[source.Operands(g)[0]] ^ 1
		case circuit.And:
			literals[g] = conjoin(source.Operands(g), 0)
		case circuit.Or:
			literals[g] = conjoin(source.Operands(g), 1)
		default:
		}
	}
	return literals
}

func (p *Problem) add(g gate) literal {
	added := literal(2 * len(p.gates))
	for _, operand := range g.operands {
		read := &p.gates[operand>>1]
		read.readers = append(read.readers, added|operand&1)
	}
	p.gates = append(p.gates, g)
	return added
}

func (p *Problem) addTest(source *circuit.Circuit, test circuit.Gate) literal {
	label := source.Label(test)
	p.tests[label] = append(p.tests[label], int32(len(p.gates)))
	return p.add(gate{label: label, allowed: p.setOf(label, func(value int) bool { return source.Allows(test, value) })})
}

// setOf returns some of a label's values as a bit set.
func (p *Problem) setOf(label int, has func(value int) bool) []uint64 {
	set := make([]uint64, p.starts[label+1]-p.starts[label])
	for value := range p.widths[label] {
		if has(value) {
			set[value/64] |= 1 << (value % 64)
		}
	}
	return set
}

func (p *Problem) newState() *state {
	s := &state{Problem: p, truth: make([]truth, len(p.gates)), open: make([]int32, len(p.gates))}
	for i, g := range p.gates {
		s.open[i] = int32(len(g.operands))
	}
	for label := range p.widths {
		s.domains = append(s.domains, p.setOf(label, func(int) bool { return true })...)
	}
	return s
}

// Words estimates the problem's memory, in words of four bytes.
func (p *Problem) Words() int {
	const wordsPerGate = 32
	return wordsPerGate * (len(p.gates) + len(p.widths))
}

// Residue returns a circuit that lacks what the observation settles, and a gate of it that holds
// for just the labellings that explain the observation.
func (p *Problem) Residue() (*circuit.Circuit, circuit.Gate) {
	c, s := circuit.New(p.widths), p.root
	if s == nil {
		return c, circuit.False
	}
	var duties []circuit.Gate
	for label := range p.widths {
		duties = append(duties, testOf(c, label, s.domain(label)))
	}
	copies := make([]circuit.Gate, 2*len(p.gates)) // by literal
	for i, g := range p.gates {
		copied := g.copyTo(c, copies)
		switch s.truth[i] {
		case holds:
			copied = circuit.True
		case fails:
			duties, copied = append(duties, c.Not(copied)), circuit.False
		case undecided:
		}
		copies[2*i], copies[2*i+1] = copied, c.Not(copied)
	}
	return c, c.And(duties...)
}

func (g *gate) copyTo(c *circuit.Circuit, copies []circuit.Gate) circuit.Gate {
	if g.allowed != nil {
		return testOf(c, g.label, g.allowed)
	}
	operands := make([]circuit.Gate, len(g.operands))
	for i, operand := range g.operands {
		operands[i] = copies[operand]
	}
	return c.And(operands...)
}

func testOf(c *circuit.Circuit, label int, set []uint64) circuit.Gate {
	var values []circuit.Gate
	for value := range members(set) {
		values = append(values, c.Is(label, value))
	}
	return c.Or(values...)
}

var logZero = math.Inf(-1)
