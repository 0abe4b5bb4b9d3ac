package witness_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"example.com/abl/host/internal/exhaustive"
	"example.com/abl/host/witness"
	"example.com/abl/sdk"
)

var statements = []string{
	"top(A) :- size(a,A), size(b,B), A >= B.",
	"top(B) :- size(a,A), size(b,B), A < B.",
	"top(A) :- size(_,A), not beaten(A). beaten(A) :- class(size,A), size(_,B), B > A.",
	"top(A+0) :- size(a,A), lit(a).",
	"top(2) :- size(b,2), near(1).",
	"near(1) :- lit(b).",
	"-near(1) :- size(a,0), item(b).",
	":- size(a,1), size(b,1), not lit(a).",
	"unused(1..3).",
}

func TestDifferAgreesWithTryingEveryLabelling(t *testing.T) {
	abducer := new(exhaustive.Abducer)
	slots := []sdk.Slot{{Name: "a", Concepts: []int{0, 1}}, {Name: "b", Concepts: []int{0, 1}}}
	shapes := []*sdk.Shape{{Slots: slots}, {Slots: slots, Context: "near(1)."}}
	var cases []sdk.Case
	for n := range int32(72) {
		cases = append(cases, sdk.Case{Shape: shapes[n/36], Labels: []int32{n % 3, n / 3 % 2, n / 6 % 3, n / 18 % 2}})
	}
	answers := func(knowledge *sdk.Knowledge) (texts []string) {
		response, err := abducer.Deduce(t.Context(), &sdk.DeduceRequest{Knowledge: knowledge, Cases: cases})
		if err != nil {
			t.Fatal(err)
		}
		for _, conclusion := range response.Conclusions {
			if conclusion.Violated {
				conclusion.Targets = nil
			}
			texts = append(texts, strings.ReplaceAll(fmt.Sprint(conclusion), "new1", "2"))
		}
		return texts
	}
	random, agreements := rand.New(rand.NewPCG(1, 2)), 0
	for range 80 {
		chosen := random.Uint()
		ours, theirs := sizeProgram(chosen, "new1"), sizeProgram(chosen^1<<random.IntN(12), "2")
		found, err := witness.Differ(t.Context(), abducer, ours, witness.Rival{Sources: theirs.Sources, Classes: map[string]string{"new1": "2"}}, shapes)
		if err != nil {
			t.Fatal(err)
		}
		said, meant := answers(ours), answers(theirs)
		right := found == nil && slices.Equal(said, meant)
		if right {
			agreements++
		} else if found != nil {
			i := slices.IndexFunc(cases, func(c sdk.Case) bool { return c.Shape == found.Shape && slices.Equal(c.Labels, found.Labels) })
			right = said[i] != meant[i]
		}
		if !right {
			t.Fatalf("found %v for\n%s\nand\n%s", found, ours.Sources[0].Text, theirs.Sources[0].Text)
		}
	}
	if agreements < 10 || agreements > 70 {
		t.Errorf("%d of 80 pairs agree, which leaves one outcome hardly tested", agreements)
	}
}

// sizeProgram has the statements whose bits are set, and the given term for the largest size.
func sizeProgram(chosen uint, largest string) *sdk.Knowledge {
	var text strings.Builder
	for i, statement := range statements {
		if chosen&(1<<i) != 0 {
			fmt.Fprintln(&text, strings.ReplaceAll(statement, "2", largest))
		}
	}
	return &sdk.Knowledge{
		Dialect: sdk.ASP, Sources: []sdk.Source{{Name: "rules.lp", Text: text.String()}},
		Concepts: []sdk.Concept{{Name: "size", Classes: []string{"0", "1", largest}, Found: 1}, {Name: "lit"}},
		Targets:  []sdk.Predicate{{Name: "top", Arity: 1}},
	}
}
