package shortcut

import (
	"context"
	"encoding/binary"
	"iter"
	"slices"

	"example.com/abl/host/task"
)

// The most states of one kind that the search takes up.
const (
	mostAlone  = 256 // where each example is one item
	mostPaired = 128
)

// A state is an item's class for each concept of its kind.
type state struct {
	kind    int
	classes []int32
}

// A space numbers states, kind after kind.
type space struct {
	states []state
	first  []int // for each kind, and then the number of states
	index  map[string]int
	whole  bool // it has every state there is
}

func (s state) key() string {
	key := binary.AppendUvarint(nil, uint64(s.kind))
	for _, class := range s.classes {
		key = binary.AppendVarint(key, int64(class))
	}
	return string(key)
}

func (p *space) size(kind int) int { return p.first[kind+1] - p.first[kind] }

func (p *space) add(s state) {
	if _, known := p.index[s.key()]; !known {
		p.index[s.key()], p.states = len(p.states), append(p.states, s)
	}
}

func (s *search) widths(kind int) []int { return widthsOf(s.problem, s.problem.Kinds[kind]) }

// widthsOf gives the number of classes of each concept of a kind.
func widthsOf(problem *task.Problem, kind task.Kind) (widths []int) {
	for _, concept := range kind.Concepts {
		widths = append(widths, problem.Knowledge.Concepts[concept].Width())
	}
	return widths
}

// alone reports whether each example is one item.
func (s *search) alone() bool {
	return !slices.ContainsFunc(s.examples, func(example task.Example) bool { return len(example.Items) > 1 })
}

func (s *search) chooseStates(ctx context.Context) error {
	s.space = &space{first: []int{0}, index: map[string]int{}, whole: true}
	most := mostPaired
	if s.alone() {
		most = mostAlone
	}
	for kind := range s.problem.Kinds {
		if widths := s.widths(kind); product(widths, most) <= most {
			for digits := range tuples(widths) {
				s.space.add(state{kind, slices.Clone(digits)})
			}
		} else if err := s.sampleStates(ctx, kind); err != nil {
			return err
		}
		s.space.first = append(s.space.first, len(s.space.states))
	}
	return nil
}

// sampleStates takes states that explain the training rows, and then those one class away from them.
func (s *search) sampleStates(ctx context.Context, kind int) error {
	witnesses, err := s.findWitnesses(ctx)
	p, widths := s.space, s.widths(kind)
	p.whole = false
	room := func() bool { return len(p.states)-p.first[kind] < mostPaired }
	p.add(state{kind, make([]int32, len(widths))})
	for _, witness := range witnesses {
		for _, item := range witness.items {
			if item.kind == kind && room() {
				p.add(item)
			}
		}
	}
	for next := p.first[kind]; next < len(p.states); next++ {
		for head, width := range widths {
			if near := slices.Clone(p.states[next].classes); room() {
				near[head] = (near[head] + 1) % int32(width)
				p.add(state{kind, near})
			}
		}
	}
	return err
}

// product multiplies sizes, but stops once it is over the limit.
func product(sizes []int, limit int) int {
	total := 1
	for _, size := range sizes {
		if total *= size; total > limit {
			break
		}
	}
	return total
}

// tuples counts through digits of the given widths, the last fastest. It reuses its slice.
func tuples(widths []int) iter.Seq[[]int32] {
	return func(yield func([]int32) bool) {
		for digits := make([]int32, len(widths)); yield(digits); {
			place := len(digits) - 1
			for ; place >= 0 && int(digits[place]) == widths[place]-1; place-- {
				digits[place] = 0
			}
			if place < 0 {
				return
			}
			digits[place]++
		}
	}
}
