package clingo

import (
	"fmt"
	"slices"
	"strings"

	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
)

// A batch has at most so many shapes, since all their contexts are grounded together and every
// answer set pays for that; and so many labels in all.
const (
	mostShapes = 32
	mostLabels = 1 << 17
)

// A batch is the distinct cases that one process answers, by shape and then in order of labels.
type batch []*entry

type entry struct {
	sdk.Case
	asked []int // its places in the request
}

// divide returns an empty batch for no cases, which still checks the program.
func divide(cases []sdk.Case) []batch {
	var shapes []*sdk.Shape
	places := map[*sdk.Shape][]int{}
	for i, c := range cases {
		if places[c.Shape] == nil {
			shapes = append(shapes, c.Shape)
		}
		places[c.Shape] = append(places[c.Shape], i)
	}
	var batches []batch
	var open batch
	shapeCount, labelCount := 0, 0
	for _, shape := range shapes {
		shapeCount++
		for _, e := range distinct(cases, places[shape]) {
			if shapeCount > mostShapes || labelCount > mostLabels {
				batches, open, shapeCount, labelCount = append(batches, open), nil, 1, 0
			}
			open, labelCount = append(open, e), labelCount+len(e.Labels)
		}
	}
	return append(batches, open)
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

// An answer set names its case by two digits in this base, since clingo takes time, at every answer
// set, for each atom that it could show.
const (
	base      = 128
	highDigit = "_abl_high"
	lowDigit  = "_abl_low"
)

// An encoder writes a batch as a tree of choices, whose leaves are the cases and whose branches
// give the facts that the cases below them share.
type encoder struct {
	strings.Builder
	concepts     []sdk.Concept
	nodes, cases int
}

func encode(knowledge *sdk.Knowledge, cases batch) string {
	e := &encoder{concepts: knowledge.Concepts}
	e.WriteString("_abl_at(0).\n")
	// Projecting onto what is shown would pass over names that start with an underscore.
	for _, shown := range append([]sdk.Predicate{{Name: highDigit, Arity: 1}, {Name: lowDigit, Arity: 1}}, knowledge.Targets...) {
		fmt.Fprintf(e, "#show %s. #project %[1]s.\n", shown)
	}
	for _, concept := range knowledge.Concepts {
		for _, class := range concept.Classes {
			fmt.Fprintf(e, "class(%s,%s).\n", concept.Name, class)
		}
	}
	e.shapes(runs(cases, func(c *entry) *sdk.Shape { return c.Shape }))
	return e.String()
}

// runs cuts a batch wherever the key changes.
func runs[Key comparable](cases batch, key func(*entry) Key) (parts []batch) {
	start := 0
	for i, c := range cases {
		if i+1 == len(cases) || key(cases[i+1]) != key(c) {
			parts, start = append(parts, cases[start:i+1]), i+1
		}
	}
	return parts
}

// shapes states outright the facts that every shape has, which the grounder can then simplify with.
func (e *encoder) shapes(parts []batch) {
	facts, holders := make([][]string, len(parts)), map[string]int{}
	for i, part := range parts {
		facts[i] = factsOf(part[0].Shape)
		for _, fact := range facts[i] {
			holders[fact]++
		}
	}
	for i, node := range e.choose(0, len(parts)) {
		for _, fact := range facts[i] {
			if holders[fact] < len(parts) {
				e.give(fact, node)
			} else if i == 0 {
				e.give(fact, 0)
			}
		}
		e.labels(parts[i], node, labelsOf(parts[i][0].Shape))
	}
}

func factsOf(shape *sdk.Shape) (facts []string) {
	for _, slot := range shape.Slots {
		facts = append(facts, "item("+slot.Name+")")
	}
	for context := logic.NewParser("", shape.Context); !context.Done(); {
		facts = append(facts, strings.TrimSuffix(context.Rule().String(), "."))
	}
	slices.Sort(facts)
	return slices.Compact(facts)
}

// labelsOf gives each label a shape of its own.
func labelsOf(shape *sdk.Shape) (labels []*sdk.Shape) {
	for _, slot := range shape.Slots {
		for _, concept := range slot.Concepts {
			labels = append(labels, &sdk.Shape{Slots: []sdk.Slot{{Name: slot.Name, Concepts: []int{concept}}}})
		}
	}
	return labels
}

// labels branches on each of the remaining labels in turn.
func (e *encoder) labels(cases batch, parent int, remaining []*sdk.Shape) {
	if len(remaining) == 0 {
		e.give(fmt.Sprintf("%s(%d)", highDigit, e.cases/base), parent)
		e.give(fmt.Sprintf("%s(%d)", lowDigit, e.cases%base), parent)
		e.cases++
		return
	}
	n := len(cases[0].Labels) - len(remaining)
	parts := runs(cases, func(c *entry) int32 { return c.Labels[n] })
	for i, node := range e.choose(parent, len(parts)) {
		label := sdk.Case{Shape: remaining[0], Labels: parts[i][0].Labels[n:]}
		for _, atom := range label.Atoms(e.concepts) {
			e.give(atom, node)
		}
		e.labels(parts[i], node, remaining[1:])
	}
}

// choose returns nodes of which exactly one holds under the parent. An only child is its parent.
func (e *encoder) choose(parent, count int) []int {
	if count == 1 {
		return []int{parent}
	}
	fmt.Fprintf(e, "1 { _abl_at(%d..%d) } 1 :- _abl_at(%d).\n", e.nodes+1, e.nodes+count, parent)
	nodes := make([]int, count)
	for i := range nodes {
		e.nodes++
		nodes[i] = e.nodes
	}
	return nodes
}

func (e *encoder) give(atom string, node int) { fmt.Fprintf(e, "%s :- _abl_at(%d).\n", atom, node) }
