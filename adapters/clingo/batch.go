package clingo

import (
	"slices"

	"example.com/abl/sdk"
)

// A batch is grounded as a whole, and each of its answer sets pays for all its shapes and groups.
const (
	mostShapes = 32
	mostGroups = 512
)

// A batch is what one process answers. The groups of a shape are neighbours.
type batch []*group

// A group is one case, or every labelling of a shape in order. clingo lists those far faster
// when it may choose each label freely.
type group struct {
	shape   *sdk.Shape
	widths  []int // of the labels
	entries []*entry
}

func (g *group) isOpen() bool { return len(g.entries) > 1 }

// An entry is a distinct case.
type entry struct {
	sdk.Case
	verdict
	asked []int // its places in the request
}

// divide returns an empty batch for no cases, which still checks the program.
func divide(concepts []sdk.Concept, cases []sdk.Case) []batch {
	var shapes []*sdk.Shape
	places := map[*sdk.Shape][]int{}
	for i, c := range cases {
		if places[c.Shape] == nil {
			shapes = append(shapes, c.Shape)
		}
		places[c.Shape] = append(places[c.Shape], i)
	}
	var batches []batch
	var last batch
	shapeCount := 0
	for _, shape := range shapes {
		shapeCount++
		for _, g := range groupsOf(concepts, shape, distinct(cases, places[shape])) {
			if shapeCount > mostShapes || len(last) == mostGroups {
				batches, last, shapeCount = append(batches, last), nil, 1
			}
			last = append(last, g)
		}
	}
	return append(batches, last)
}

func distinct(cases []sdk.Case, places []int) (entries []*entry) {
	slices.SortFunc(places, func(i, j int) int { return slices.Compare(cases[i].Labels, cases[j].Labels) })
	for _, i := range places {
		if len(entries) == 0 || !slices.Equal(entries[len(entries)-1].Labels, cases[i].Labels) {
			entries = append(entries, &entry{Case: cases[i]})
		}
		last := entries[len(entries)-1]
		last.asked = append(last.asked, i)
	}
	return entries
}

func groupsOf(concepts []sdk.Concept, shape *sdk.Shape, entries []*entry) (groups []*group) {
	var widths []int
	labellings := 1.0
	for _, slot := range shape.Slots {
		for _, concept := range slot.Concepts {
			widths, labellings = append(widths, concepts[concept].Width()), labellings*float64(concepts[concept].Width())
		}
	}
	if labellings == float64(len(entries)) {
		return []*group{{shape, widths, entries}}
	}
	for alone := range slices.Chunk(entries, 1) {
		groups = append(groups, &group{shape, widths, alone})
	}
	return groups
}

func (b batch) entries() (all []*entry) {
	for _, g := range b {
		all = append(all, g.entries...)
	}
	return all
}

// take gives an answer set to the entry with the labels that clingo picked, if there is one.
func (b batch) take(found pick, set answerSet) bool {
	if found.group < 0 || found.group >= len(b) {
		return false
	}
	g, index := b[found.group], 0
	for n, width := range g.widths {
		index = index*width + found.classes[n]
	}
	if index < 0 || index >= len(g.entries) {
		return false
	}
	g.entries[index].add(set)
	return true
}
