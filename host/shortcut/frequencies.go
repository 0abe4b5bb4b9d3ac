package shortcut

import (
	"math"
	"slices"
)

// Frequencies closer than this share of the larger tell no classes apart.
const frequencySlack = 0.1

// mostWiredCells bounds the tables that all wirings need between them.
const mostWiredCells = 2_000_000

// A wiring exchanges two concepts of a kind, given by their heads.
//
// Nobody states how concepts go together, so a network that meets a concept's frequencies is taken
// to read that concept or one with the same frequencies, rather than a mixture that has them by chance.
type wiring struct{ kind, a, b int }

var straight = wiring{}

// source is the head whose true class a head shows.
func (w wiring) source(kind, head int) int {
	switch {
	case kind == w.kind && head == w.a:
		return w.b
	case kind == w.kind && head == w.b:
		return w.a
	}
	return head
}

// frequencies is nil where they are not known.
func (s *search) frequencies(kind, head int) []float64 {
	if s.problem.Frequencies == nil {
		return nil
	}
	return s.problem.Frequencies[s.problem.Kinds[kind].Concepts[head]]
}

func alike(a, b float64) bool { return math.Abs(a-b) < frequencySlack*max(a, b) }

func sorted(shares []float64) []float64 { return slices.Sorted(slices.Values(shares)) }

// wirings lists the straight one and, as far as work allows, each exchange of two concepts.
// It reports whether there are no others.
func (s *search) wirings() (wirings []wiring, all bool) {
	wirings = []wiring{straight}
	for kind, k := range s.problem.Kinds {
		for b := range k.Concepts {
			for a := range b {
				if shares := s.frequencies(kind, a); shares != nil && slices.EqualFunc(sorted(shares), sorted(s.frequencies(kind, b)), alike) {
					wirings = append(wirings, wiring{kind, a, b})
				}
			}
		}
	}
	cells := len(s.space.states) * len(s.space.states) * len(s.problem.Knowledge.Concepts)
	return wirings[:min(len(wirings), 2+mostWiredCells/cells)], len(wirings) <= 2
}

// solverFor adds the known frequencies to what the labels allow and the tables demand.
func (s *search) solverFor(w wiring, allowed [][]int, work int) *solver {
	tables, narrowed := slices.Clone(s.tables), make([][]int, len(allowed))
	for from, candidates := range allowed {
		narrowed[from] = slices.DeleteFunc(slices.Clone(candidates), func(to int) bool {
			return !s.keepsFrequencies(w, s.space.states[from], s.space.states[to])
		})
	}
	for kind, k := range s.problem.Kinds {
		for head := range k.Concepts {
			if hasTies(s.frequencies(kind, head)) {
				tables = append(tables, s.oneToOne(kind, w.source(kind, head), head))
			}
		}
	}
	return newSolver(s.space, narrowed, tables, work)
}

func (s *search) keepsFrequencies(w wiring, from, to state) bool {
	for head, class := range to.classes {
		source := w.source(to.kind, head)
		if shares := s.frequencies(to.kind, head); shares != nil && !alike(shares[class], s.frequencies(to.kind, source)[from.classes[source]]) {
			return false
		}
	}
	return true
}

func hasTies(shares []float64) bool {
	return len(slices.CompactFunc(sorted(shares), alike)) < len(shares)
}

// oneToOne demands that two items share the class of a head just when they truly share that of its source.
// It is enough to compare each with the first state of each class.
func (s *search) oneToOne(kind, source, head int) *table {
	t := &table{kinds: []int{kind, kind}}
	same := func(pair []int, head int) outcome {
		if s.space.states[pair[0]].classes[head] == s.space.states[pair[1]].classes[head] {
			return 1
		}
		return 0
	}
	firsts := map[int32]int{}
	for _, pair := range s.space.cells(t.kinds) {
		want, class := unobserved, s.space.states[pair[0]].classes[source]
		if _, seen := firsts[class]; !seen {
			firsts[class] = pair[0]
		}
		if pair[0] == firsts[class] && pair[0] < pair[1] {
			want = same(pair, source)
		}
		t.want, t.got = append(t.want, want), append(t.got, same(pair, head))
	}
	return t
}
