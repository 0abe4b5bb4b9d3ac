package induce

import (
	"slices"

	"example.com/abl/sdk/logic/diagram"
)

// closeHeads closes the head patterns that would only be ruled out for changing given answers,
// as most are when a bias offers every class a rule. They are those of which, in the shapes so
// far, some atom changes such an answer, and none changes others alone. That is evidence and not
// proof, and it says nothing when a body could test the labels. It reports whether it closed any.
func (t *task) closeHeads() bool {
	testsLabels := func(v view) bool {
		return slices.ContainsFunc(v.gates, func(gate int32) bool { return gate > diagram.True })
	}
	if !t.preserve || slices.Contains(t.closed, true) || slices.ContainsFunc(t.views, testsLabels) {
		return false
	}
	harmful, useful := make([]bool, len(t.sites)), make([]bool, len(t.sites))
	var w wave
	for _, n := range t.networks {
		g := group{state: state{network: n, manager: diagram.NewManager(n.widths, n.order, diagram.DefaultBudget)}}
		g.reset(nil)
		g.remember()
		w.enter(&g.state)
		for _, in := range n.inputs {
			if pattern := t.heads[in.head].pattern; !useful[pattern] && w.flipChanges(in.gate) {
				useful[pattern] = g.preserved() || g.manager.Err() != nil
				harmful[pattern] = true
			}
			w.undo()
		}
	}
	for i := range t.closed {
		t.closed[i] = harmful[i] && !useful[i] && len(t.space.Heads[i].Types) > 0
	}
	return slices.Contains(t.closed, true)
}

// flipChanges turns an input on, and reports whether that changes an output.
func (w *wave) flipChanges(gate int32) bool {
	w.set(gate, diagram.True)
	w.settle()
	return slices.ContainsFunc(w.log, func(c change) bool { return slices.Contains(w.outputs, c.gate) })
}
