package search

import (
	"iter"
	"math/bits"
)

type truth int8

const (
	undecided truth = iota
	holds
	fails
)

// A state is the values that each label may still take, and what is known of each gate.
// It reasons by unit propagation, up and down the circuit.
type state struct {
	*Problem
	truth   []truth
	open    []int32 // by conjunction: the operands not yet seen to hold, or failed
	domains []uint64
	// debts counts the conjunctions that must fail, and have no operand that does.
	// Without any, every labelling within the domains is an explanation.
	debts int

	pending    []literal // found to hold, and not yet passed on
	narrowed   []int     // labels whose domains have shrunk, for the caller to clear
	conflicted bool
}

// failed, in state.open, says that an operand fails.
const failed = -1

// copyFrom takes a state that has nothing pending, and reuses the memory of s.
func (s *state) copyFrom(other *state) {
	*s = state{
		Problem: other.Problem, debts: other.debts, pending: s.pending[:0], narrowed: s.narrowed[:0],
		truth: append(s.truth[:0], other.truth...), open: append(s.open[:0], other.open...),
		domains: append(s.domains[:0], other.domains...),
	}
}

func (s *state) domain(label int) []uint64 { return s.domains[s.starts[label]:s.starts[label+1]] }

func members(set []uint64) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i, word := range set {
			for ; word != 0; word &= word - 1 {
				if !yield(64*i + bits.TrailingZeros64(word)) {
					return
				}
			}
		}
	}
}

func (s *state) isTrue(l literal) bool { return s.truth[l>>1] == holds+truth(l&1) }

// assign records that a literal holds.
func (s *state) assign(l literal) {
	switch {
	case s.truth[l>>1] == undecided:
		s.truth[l>>1], s.pending = holds+truth(l&1), append(s.pending, l)
		if l&1 == 1 && s.open[l>>1] > 0 {
			s.debts++
		}
	case !s.isTrue(l):
		s.conflicted = true
	}
}

// propagate draws the consequences of what was assigned, and reports whether they are consistent.
func (s *state) propagate() bool {
	for len(s.pending) > 0 && !s.conflicted {
		l := s.pending[len(s.pending)-1]
		s.pending = s.pending[:len(s.pending)-1]
		s.passDown(l)
		s.passUp(l)
	}
	return !s.conflicted
}

func (s *state) passDown(l literal) {
	switch g := &s.gates[l>>1]; {
	case g.allowed != nil:
		s.restrict(g.label, g.allowed, -uint64(l&1))
	case l&1 == 0:
		for _, operand := range g.operands {
			s.assign(operand)
		}
	case s.open[l>>1] == 1:
		s.failLast(g)
	}
}

// failLast makes the one operand fail that does not hold.
func (s *state) failLast(g *gate) {
	for _, operand := range g.operands {
		if !s.isTrue(operand) {
			s.assign(operand ^ 1)
			return
		}
	}
}

func (s *state) passUp(l literal) {
	for _, reader := range s.gates[l>>1].readers {
		switch g := reader >> 1; {
		case s.open[g] == failed:
		case (reader^l)&1 == 0:
			if s.open[g]--; s.open[g] == 0 {
				s.assign(2 * g)
			} else if s.open[g] == 1 && s.truth[g] == fails {
				s.failLast(&s.gates[g])
			}
		case s.truth[g] == fails:
			s.open[g] = failed
			s.debts--
		default:
			s.open[g] = failed
			s.assign(2*g + 1)
		}
	}
}

// restrict keeps a label's values that are in a set, whose words are first flipped by a mask.
func (s *state) restrict(label int, set []uint64, flip uint64) {
	var left, lost uint64
	domain := s.domain(label)
	for i, word := range set {
		lost |= domain[i] &^ (word ^ flip)
		domain[i] &= word ^ flip
		left |= domain[i]
	}
	if left == 0 {
		s.conflicted = true
	} else if lost != 0 {
		s.narrowed = append(s.narrowed, label)
		s.decideTests(label)
	}
}

func (s *state) decideTests(label int) {
	domain := s.domain(label)
	for _, test := range s.tests[label] {
		if s.truth[test] != undecided {
			continue
		}
		var inside, outside uint64
		for i, word := range s.gates[test].allowed {
			inside, outside = inside|domain[i]&word, outside|domain[i]&^word
		}
		if outside == 0 {
			s.assign(2 * test)
		} else if inside == 0 {
			s.assign(2*test + 1)
		}
	}
}
