package shortcut

import (
	"context"
	"iter"
	"slices"

	"example.com/abl/sdk"
)

// A table has a cell for each way to put states in a few places. A relabelling keeps it if,
// for each cell that wants an outcome, the relabelled cell gets that outcome.
type table struct {
	kinds     []int // for each place
	want, got []outcome

	// For a table of an example's outcomes:
	shape  *sdk.Shape
	view   *view
	places []int // for each slot, the place whose state its item has
}

// A stage asks for the tables of some patterns, for as many shapes as its budget allows.
type stage struct {
	patterns []pattern
	budget   int // in items that the reasoner is shown
}

// A pattern sorts the slots of an example into groups, whose items are in one state.
type pattern func(s *search, slot, slots int) int

func allAlike(*search, int, int) int           { return 0 }
func firstApart(_ *search, slot, _ int) int    { return min(slot, 1) }
func lastApart(_ *search, slot, all int) int   { return min(all-1-slot, 1) }
func twoGroups(s *search, _, _ int) int        { return s.random.IntN(2) }
func firstTwoApart(_ *search, slot, _ int) int { return min(slot, 2) }
func allApart(_ *search, slot, _ int) int      { return slot }

var stages = []stage{
	{[]pattern{allAlike}, 20_000},
	{[]pattern{firstApart, lastApart, twoGroups}, 120_000},
	{[]pattern{allApart, firstTwoApart}, 100_000},
}

// caseCost is what a case costs the reasoner beside its items, counted in items.
const caseCost = 4

// tabulate adds the tables of a stage, with one call to the reasoner.
func (s *search) tabulate(ctx context.Context, st stage) error {
	var planned []*table
	var cases []sdk.Case
	for _, shape := range s.shapes {
		for _, groups := range st.patterns {
			if s.tabled[shape] || st.budget < len(shape.Slots)+caseCost {
				break
			}
			t := s.plan(shape, groups)
			if cost := product(s.space.sizes(t.kinds), st.budget) * (len(shape.Slots) + caseCost); cost <= st.budget {
				st.budget -= cost
				planned, cases = append(planned, t), s.appendCases(cases, t)
				if len(t.kinds) == len(shape.Slots) {
					s.tabled[shape] = true
				}
			}
		}
	}
	conclusions, err := s.deduce(ctx, cases)
	if err != nil {
		return err
	}
	for _, t := range planned {
		cells := product(s.space.sizes(t.kinds), len(cases))
		for _, v := range s.views[t.shape] {
			s.tables = append(s.tables, t.seenIn(v, conclusions[:cells]))
		}
		conclusions = conclusions[cells:]
	}
	return nil
}

func (s *search) deduce(ctx context.Context, cases []sdk.Case) ([]sdk.Conclusion, error) {
	if len(cases) == 0 {
		return nil, nil
	}
	response, err := s.abducer.Deduce(ctx, &sdk.DeduceRequest{Knowledge: &s.problem.Knowledge, Cases: cases})
	if err != nil {
		return nil, err
	}
	return response.Conclusions, nil
}

// plan gives a place to the items of each kind in each group.
func (s *search) plan(shape *sdk.Shape, groups pattern) *table {
	t, places := &table{shape: shape}, map[[2]int]int{}
	for slot, kind := range s.kindsOf[shape] {
		key := [2]int{kind, groups(s, slot, len(shape.Slots))}
		if _, known := places[key]; !known {
			places[key], t.kinds = len(t.kinds), append(t.kinds, kind)
		}
		t.places = append(t.places, places[key])
	}
	return t
}

func (s *search) appendCases(cases []sdk.Case, t *table) []sdk.Case {
	for _, states := range s.space.cells(t.kinds) {
		labels := make([]int32, 0, len(t.places))
		for _, place := range t.places {
			labels = append(labels, s.space.states[states[place]].classes...)
		}
		cases = append(cases, sdk.Case{Shape: t.shape, Labels: labels})
	}
	return cases
}

func (t table) seenIn(v *view, conclusions []sdk.Conclusion) *table {
	t.view, t.want, t.got = v, make([]outcome, len(conclusions)), make([]outcome, len(conclusions))
	for cell, conclusion := range conclusions {
		t.got[cell] = v.outcome(conclusion)
		t.want[cell] = v.demand(t.got[cell])
	}
	return &t
}

func (p *space) sizes(kinds []int) []int {
	sizes := slices.Clone(kinds)
	for place, kind := range kinds {
		sizes[place] = p.size(kind)
	}
	return sizes
}

// cells yields each cell of a table, with the state in each place. It reuses its slice.
func (p *space) cells(kinds []int) iter.Seq2[int, []int] {
	return func(yield func(int, []int) bool) {
		cell, states := 0, make([]int, len(kinds))
		for digits := range tuples(p.sizes(kinds)) {
			for place, digit := range digits {
				states[place] = p.first[kinds[place]] + int(digit)
			}
			if !yield(cell, states) {
				return
			}
			cell++
		}
	}
}
