package induce

import (
	"math"

	"example.com/abl/sdk/logic/diagram"
)

// A screen gives up a hopeless hypothesis while its changes are still on their way through the
// network. It judges each change of an output by the examples' most probable labels alone. With
// many classes that takes a thousandth of the work of an exact score.
type screen struct {
	group    *group
	outputs  []int32        // by gate: the output that it is, plus one
	seen     []diagram.Node // by output: the value that the wave's outlook allows for
	examples branch
}

// A branch holds the examples whose most probable labels agree down to some level of the diagrams.
type branch struct {
	value    int
	branches []branch
	stakes   []stake // below the last level
}

// A stake is what an example gains if its most probable labels come to explain it, and loses if they cease to.
type stake struct {
	batch      *batch
	labels     []int32
	gain, loss float64
}

// stake takes the example's present likelihood, and the confidence in its most probable labels.
func (b *batch) stake(example int, likelihood, confidence float64) (gain, loss float64) {
	fit := func(likelihood float64) float64 { return b.probability(example, likelihood) }
	gain = math.Log(fit(likelihood+confidence*(1-likelihood)) / fit(likelihood))
	loss = math.Log(fit(likelihood) / fit(likelihood*(1-min(confidence, mostConfidence))))
	return b.weights[example] * gain, b.weights[example] * loss
}

// newScreen takes a group in the state of the current hypothesis.
func newScreen(w *worker, g *group) *screen {
	s := &screen{group: g, outputs: make([]int32, len(g.ops)), seen: make([]diagram.Node, len(g.outputs))}
	for output, gate := range g.outputs {
		s.outputs[gate] = int32(output) + 1
	}
	var stakes []stake
	for _, b := range g.batches {
		for example, likelihood := range b.likelihoods(w, b.current) {
			st, confidence := stake{batch: b, labels: make([]int32, len(g.widths))}, 1.0
			b.settle(example, st.labels)
			for label, value := range st.labels {
				confidence *= float64(b.row(label, int(value))[example])
			}
			st.gain, st.loss = b.stake(example, likelihood, confidence)
			stakes = append(stakes, st)
		}
	}
	s.examples = newBranch(0, stakes, g.order)
	return s
}

func newBranch(value int, stakes []stake, order []int) branch {
	if len(order) == 0 {
		return branch{value: value, stakes: stakes}
	}
	b := branch{value: value}
	for _, alike := range grouped(stakes, func(st stake) int32 { return st.labels[order[0]] }) {
		b.branches = append(b.branches, newBranch(int(alike[0].labels[order[0]]), alike, order[1:]))
	}
	return b
}

// screenWith lets a group's screen halt the wave, until it is undone.
func (w *worker) screenWith(g *group) {
	if g.screen == nil {
		g.screen = newScreen(w, g)
	}
	for output, gate := range g.outputs {
		g.screen.seen[output] = g.values[gate]
	}
	w.screen = g.screen
}

// watch takes note of a value that a gate has or is about to get.
func (w *wave) watch(gate int32, value diagram.Node) {
	s := w.screen
	if output := s.outputs[gate] - 1; output >= 0 && value != unknown && value != s.seen[output] && !w.halted {
		w.compare(output, &s.examples, w.order, s.seen[output], value)
		s.seen[output], w.halted = value, w.outlook.hopeless() || !s.group.preserves(int(output), value)
	}
}

// compare adds to the outlook the examples of a branch on which two values of an output differ.
func (w *wave) compare(output int32, b *branch, order []int, old, value diagram.Node) {
	for _, st := range b.stakes {
		switch expected := st.batch.expected[output]; {
		case expected == unobserved:
		case (expected == mustHold) == (value == diagram.True):
			w.outlook.add(st.gain)
		default:
			w.outlook.add(-st.loss)
		}
	}
	w.work += len(b.branches)
	for i := range b.branches {
		next := &b.branches[i]
		if old, value := w.follow(old, order[0], next.value), w.follow(value, order[0], next.value); old != value {
			w.compare(output, next, order[1:], old, value)
		}
	}
}

// follow returns what is left of a node when a label at or above its own has a value.
func (s *state) follow(node diagram.Node, label, value int) diagram.Node {
	if node <= diagram.True || s.manager.Label(node) != label {
		return node
	}
	return s.manager.Child(node, value)
}
