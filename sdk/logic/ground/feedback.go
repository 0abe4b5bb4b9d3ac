package ground

import "example.com/abl/sdk/logic/circuit"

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
			// No term is even and negative, so the name is free.
			*j.gate(d.head) = j.Circuit.NewSwitch(int32(-1-len(j.feedback)) << 1)
			j.feedback = append(j.feedback, Feedback{Cycle: first, Assumed: *j.gate(d.head)})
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
