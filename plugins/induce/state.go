package induce

import (
	"math/bits"
	"slices"

	"example.com/abl/sdk/logic/circuit"
	"example.com/abl/sdk/logic/diagram"
)

// wideGate is the number of operands above which a gate is updated rather than worked out again.
const wideGate = 4

// A state gives each gate of a network its function of the labels, under some hypothesis.
type state struct {
	*network
	shape   int32
	manager *diagram.Manager
	values  []diagram.Node
	readAs  [][]int // by label and value: the value that stands in for it; nil if each stands for itself
}

// reset works out every gate with all switches off.
func (s *state) reset(labels []int32) {
	s.values = grown(s.values[:0], len(s.ops))
	s.values[circuit.True] = diagram.True
	var scratch []diagram.Node
	for gate := int32(2); int(gate) < len(s.ops); gate++ {
		switch s.ops[gate] {
		case circuit.Switch:
		case circuit.Label:
			s.values[gate] = s.test(s.operands.at(gate), labels)
		default:
			s.values[gate] = s.evaluate(gate, &scratch)
		}
	}
}

func (s *state) test(operands, labels []int32) diagram.Node {
	label, allowed := operands[0], operands[1:]
	if labels == nil {
		return s.literal(int(label), func(value int) bool { return slices.Contains(allowed, int32(value)) })
	}
	if slices.Contains(allowed, labels[label]) {
		return diagram.True
	}
	return diagram.False
}

func (s *state) literal(label int, allowed func(value int) bool) diagram.Node {
	if s.readAs == nil {
		return s.manager.Literal(label, allowed)
	}
	return s.manager.Literal(label, func(value int) bool { return allowed(s.readAs[label][value]) })
}

// evaluate works out a Not, And or Or from its operands.
func (s *state) evaluate(gate int32, scratch *[]diagram.Node) diagram.Node {
	operands := s.operands.at(gate)
	if s.ops[gate] == circuit.Not {
		return s.manager.Not(s.values[operands[0]])
	}
	flip, open := s.flip(gate), (*scratch)[:0]
	for _, operand := range operands {
		if value := s.values[operand] ^ flip; value == diagram.False {
			return flip
		} else if value != diagram.True {
			open = append(open, value)
		}
	}
	*scratch = open
	switch len(open) {
	case 0:
		return diagram.True ^ flip
	case 1:
		return open[0] ^ flip
	}
	return s.manager.AndAll(open) ^ flip
}

// flip is 1 for an Or, which is a conjunction with its operands and its result negated.
func (s *state) flip(gate int32) diagram.Node {
	if s.ops[gate] == circuit.Or {
		return 1
	}
	return 0
}

// A wave carries changes of inputs through a state, and can take them back. Each thread has one.
type wave struct {
	*state
	stale   []uint64       // a bit for each gate with an operand that has changed
	updated []diagram.Node // for a stale gate, its new value or unknown; for an input, the one wanted
	log     []change
	scratch []diagram.Node
	fell    bool // a gate on which a cycle depends has stopped holding for some labelling
	work    int

	screen  *screen // nil unless a hopeless change may be halted
	outlook tally   // what the screen has seen
	halted  bool    // the state means nothing until it is undone
}

type change struct {
	gate int32
	old  diagram.Node
}

const unknown diagram.Node = -1

// begin works out a state afresh with no clause learned, and enters it. Labels, unless nil,
// fixes the labels, which makes every value a constant.
func (w *wave) begin(s *state, labels []int32) {
	s.reset(labels)
	w.enter(s)
	w.settle()
	w.enter(s)
}

// enter starts on a state. Changes to the last one can no longer be taken back.
func (w *wave) enter(s *state) {
	w.state, w.log = s, w.log[:0]
	w.stale, w.updated = grown(w.stale, len(s.ops)/64+1), grown(w.updated, len(s.ops))
}

func (w *wave) undo() {
	for _, c := range slices.Backward(w.log) {
		w.values[c.gate] = c.old
	}
	w.log, w.screen, w.outlook, w.halted = w.log[:0], nil, tally{}, false
}

// set changes a gate's value, and marks its users as stale.
func (w *wave) set(gate int32, value diagram.Node) {
	old := w.values[gate]
	if value == old {
		return
	}
	w.values[gate], w.log = value, append(w.log, change{gate, old})
	if w.screen != nil {
		w.watch(gate, value)
	}
	w.fell = w.fell || w.upstream != nil && w.upstream[gate] && w.manager.And(old, value^1) != diagram.False
	users := w.users.at(gate)
	w.work += len(users)
	for _, user := range users {
		if bit := uint64(1) << (user & 63); w.stale[user>>6]&bit == 0 {
			w.stale[user>>6] |= bit
			w.updated[user] = w.values[user]
		}
		if w.updated[user] = w.update(user, old, value); w.screen != nil {
			w.watch(user, w.updated[user])
		}
	}
}

// update takes an operand's change into a wide gate, which is possible when it only narrows a
// conjunction or widens a disjunction.
func (w *wave) update(gate int32, old, value diagram.Node) diagram.Node {
	if w.updated[gate] == unknown || len(w.operands.at(gate)) <= wideGate {
		return unknown
	}
	flip := w.flip(gate)
	if w.manager.And(value^flip, old^flip^1) != diagram.False {
		return unknown
	}
	return w.manager.And(w.updated[gate]^flip, value^flip) ^ flip
}

// settle brings the stale gates up to date, and each cycle to its least fixed point. A cycle can
// carry on from where it was unless it has lost support, for then its atoms may support only each other.
func (w *wave) settle() {
	w.propagate()
	for _, cycle := range w.cycles {
		if w.fell && !w.halted {
			w.screen = nil // outputs will change only to change back
			for _, f := range cycle {
				w.set(f.Assumed, diagram.False)
			}
			w.propagate()
		}
		w.repeat(func() {
			for _, f := range cycle {
				if derived := w.values[f.Derived]; derived != w.values[f.Assumed] {
					w.set(f.Assumed, derived)
				}
			}
			w.propagate()
			w.work += len(cycle)
		})
	}
	w.fell = false
}

// repeat does a step until it changes no gate.
func (w *wave) repeat(step func()) {
	for before := -1; len(w.log) > before && w.manager.Err() == nil && !w.halted; {
		before = len(w.log)
		step()
	}
}

func (w *wave) propagate() {
	stale := w.stale[:len(w.ops)/64+1]
	for word := range stale {
		for stale[word] != 0 {
			if w.halted {
				clear(stale[word:])
				return
			}
			gate := int32(word<<6 + bits.TrailingZeros64(stale[word]))
			stale[word] &= stale[word] - 1
			value := w.updated[gate]
			if value == unknown {
				value = w.evaluate(gate, &w.scratch)
			}
			w.set(gate, value)
		}
	}
}
