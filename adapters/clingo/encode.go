package clingo

import (
	"fmt"
	"slices"
	"strings"

	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
)

// An answer set names its case by its group and, in an open group, by a pick for each label.
var (
	groupAtom = sdk.Predicate{Name: "_abl_group", Arity: 1}
	pickAtom  = sdk.Predicate{Name: "_abl_pick", Arity: 2}
)

// chooser gives label N of the chosen group its class C. The label is that of slot S and concept K.
const chooser = `
_abl_shape(J) :- _abl_group(G), _abl_of(G,J).
_abl_reads(N,S,K) :- _abl_shape(J), _abl_slot(J,N,S,K).
_abl_open(N,W) :- _abl_group(G), _abl_opens(G,N,W).
1 { _abl_pick(N,0..W-1) } 1 :- _abl_open(N,W).
_abl_label(N,C) :- _abl_pick(N,C).
_abl_label(N,C) :- _abl_group(G), _abl_fixes(G,N,C).
`

type encoder struct {
	strings.Builder
	numbered []*sdk.Shape
}

func (e *encoder) linef(format string, args ...any) { fmt.Fprintf(e, format+"\n", args...) }

// newEncoder starts a program that chooses one of so many groups.
func newEncoder(knowledge *sdk.Knowledge, targets []sdk.Predicate, groups int) *encoder {
	e := new(encoder)
	e.WriteString(chooser)
	// Projecting onto what is shown would pass over names that start with an underscore.
	for _, shown := range append([]sdk.Predicate{groupAtom, pickAtom}, targets...) {
		e.linef("#show %s. #project %[1]s.", shown)
	}
	for k, concept := range knowledge.Concepts {
		e.concept(k, concept)
	}
	e.linef("1 { _abl_group(0..%d) } 1.", groups-1)
	return e
}

func (e *encoder) number(shape *sdk.Shape) int {
	if !slices.Contains(e.numbered, shape) {
		e.numbered = append(e.numbered, shape)
	}
	return slices.Index(e.numbered, shape)
}

func (e *encoder) finish() string {
	e.shapes(e.numbered)
	return e.String()
}

// encode writes the program that has each case of a batch as a choice.
func encode(knowledge *sdk.Knowledge, groups batch) string {
	e := newEncoder(knowledge, knowledge.Targets, len(groups))
	for number, g := range groups {
		e.group(number, e.number(g.shape), g)
	}
	return e.finish()
}

func (e *encoder) concept(k int, concept sdk.Concept) {
	if len(concept.Classes) == 0 {
		e.linef("%s(S) :- _abl_reads(N,S,%d), _abl_label(N,1).", concept.Name, k)
	}
	for c, class := range concept.Classes {
		e.linef("class(%s,%s). %[1]s(S,%[2]s) :- _abl_reads(N,S,%d), _abl_label(N,%d).", concept.Name, class, k, c)
	}
}

func (e *encoder) group(number, shape int, g *group) {
	e.linef("_abl_of(%d,%d).", number, shape)
	for n, width := range g.widths {
		if g.isOpen() {
			e.linef("_abl_opens(%d,%d,%d).", number, n, width)
		} else {
			e.linef("_abl_fixes(%d,%d,%d).", number, n, g.entries[0].Labels[n])
		}
	}
}

// shapes states outright the facts that every shape has, which the grounder can then simplify with.
func (e *encoder) shapes(shapes []*sdk.Shape) {
	facts, holders := make([][]string, len(shapes)), map[string]int{}
	for j, shape := range shapes {
		e.slots(j, shape)
		facts[j] = factsOf(shape)
		for _, fact := range facts[j] {
			holders[fact]++
		}
	}
	for j := range shapes {
		for _, fact := range facts[j] {
			if holders[fact] < len(shapes) {
				e.linef("%s :- _abl_shape(%d).", fact, j)
			} else if j == 0 {
				e.linef("%s.", fact)
			}
		}
	}
}

func (e *encoder) slots(j int, shape *sdk.Shape) {
	n := 0
	for _, slot := range shape.Slots {
		for _, concept := range slot.Concepts {
			e.linef("_abl_slot(%d,%d,%s,%d).", j, n, slot.Name, concept)
			n++
		}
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
