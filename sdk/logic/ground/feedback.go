package ground

import (
	"slices"

	"example.com/abl/sdk/logic/circuit"
)

// A Feedback is an atom at which a cycle was cut. The rules of the cycle read it from the switch
// Assumed. To find what holds, take the cycles in order: start a cycle's switches as false, and
// give each the value of its Derived gate until none changes.
type Feedback struct {
	Cycle            int
	Assumed, Derived circuit.Gate
}

// Feedback reports whether a switch stands for an atom of a cycle, which needs Options.Feedback.
func (g *Grounding) Feedback(gate circuit.Gate) (Feedback, bool) {
	name := g.Circuit.Switch(gate)
	if i := int(name >> 1); name&1 == 0 && i < 0 {
		return g.feedback[-1-i], true
	}
	return Feedback{}, false
}

// feedBack cuts a cycle at the atoms that are read before they are derived.
func (j *joiner) feedBack(cycle []*definition, readEarly map[atom]bool) {
	first := len(j.feedback)
	for _, d := range cycle {
		if readEarly[d.head] {
			j.assume(d.head, first)
		}
	}
	next := first
	for _, d := range cycle {
		if j.update(d); readEarly[d.head] {
			j.feedback[next].Derived = *j.gate(d.head)
			next++
		}
	}
}

func (j *joiner) assume(a atom, cycle int) {
	// No term is even and negative, so the name is free.
	*j.gate(a) = j.Circuit.NewSwitch(int32(-1-len(j.feedback)) << 1)
	j.feedback = append(j.feedback, Feedback{Cycle: cycle, Assumed: *j.gate(a)})
}

// isDense reports whether a cycle has many derivations for each atom, as a transitive closure
// does, and some of them are open.
func (j *joiner) isDense(cycle []*definition) bool {
	const many = 16
	derivations, open := 0, false
	isOpen := func(d derivation) bool {
		return d.gate > circuit.True || slices.ContainsFunc(d.premises, func(p premise) bool { return p.row >= 0 && *j.gate(p.atom) > circuit.True })
	}
	for _, d := range cycle {
		derivations += len(d.derivations)
		open = open || d.settled > circuit.True || slices.ContainsFunc(d.derivations, isOpen)
	}
	return open && derivations >= many*len(cycle)
}

// feedBackAll cuts a cycle at every atom. The nearest effects of a change then leave the cycle in
// the first round, and a caller who has seen enough can stop there.
func (j *joiner) feedBackAll(cycle []*definition) {
	first := len(j.feedback)
	for _, d := range cycle {
		j.assume(d.head, first)
	}
	for i, d := range cycle {
		j.update(d)
		f, gate := &j.feedback[first+i], j.gate(d.head)
		f.Derived, *gate = *gate, f.Assumed
	}
	for i, d := range cycle {
		*j.gate(d.head) = j.feedback[first+i].Derived
	}
}
