package clingo

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/abl/sdk"
	"example.com/abl/sdk/search"
)

// deducer hides that a backend can sift.
type deducer struct{ sdk.Deducer }

func TestSiftingChangesNoResult(t *testing.T) {
	knowledge := knowledgeOf(`1 { t(N..N+1) } 1 :- N = #sum { S*X,S : size(S,X); B : bonus(B) }. :~ t(N). [N]
		odd :- size(1,1). :- size(2,2), size(3,2), size(4,2).`)
	knowledge.Targets = append(knowledge.Targets, sdk.Predicate{Name: "odd"})
	shapes := []*sdk.Shape{{}, {Context: "bonus(3)."}}
	for slot := range 16 {
		shapes[slot%2].Slots = append(shapes[slot%2].Slots, sdk.Slot{Name: fmt.Sprint(1 + slot/2), Concepts: []int{0}})
	}
	request, random := &sdk.AbduceRequest{Knowledge: knowledge, Posteriors: true, Best: 2}, rand.New(rand.NewPCG(1, 1))
	for i := range 40 {
		total := fmt.Sprintf("t(%d)", 40+i)
		observed := []*sdk.Observation{
			nil, {Predicates: knowledge.Targets[:1], True: []string{total}},
			{Predicates: knowledge.Targets, True: []string{total}}, {Predicates: knowledge.Targets, True: []string{"odd", total}},
		}
		example := sdk.Example{Shape: shapes[i%3%2], Observed: observed[i%4]}
		for range 8 {
			p := []float32{random.Float32(), random.Float32(), random.Float32(), 0.5, 0}[random.IntN(5)]
			example.Beliefs = append(example.Beliefs, p, 1-p)
		}
		request.Examples = append(request.Examples, example)
	}
	config := &sdk.Config{Options: map[string]any{"exact": 1, "budget": 100}}
	plain := search.New(deducer{configured(t, &sdk.Config{})})
	if err := plain.Configure(t.Context(), config); err != nil {
		t.Fatal(err)
	}
	want, err := plain.Abduce(t.Context(), request)
	if err != nil || !slices.ContainsFunc(want.Results, func(r sdk.Abduced) bool { return len(r.Best) == 2 }) {
		t.Fatal(want, err)
	}
	got, err := configured(t, config).Abduce(t.Context(), request)
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Error(diff, err)
	}
}

func TestASieveLetsOnlyExplanationsThrough(t *testing.T) {
	configured(t, &sdk.Config{})
	knowledge := knowledgeOf("t(A+B) :- size(a,A), size(b,B).")
	shape := &sdk.Shape{Slots: append(slices.Clone(slots), sdk.Slot{Name: "b", Concepts: []int{0}})}
	var sieves []search.Sieve
	for _, total := range []string{"t(3)", "t(4)"} {
		observed := &sdk.Observation{Predicates: knowledge.Targets, True: []string{total}}
		sieves = append(sieves, search.Sieve{Shape: shape, Observed: observed, Costs: [][]int{{0, search.MostCost + 1}, {0, 1}}, Size: 2})
	}
	got, err := (&backend{options: defaults, threads: 1}).Sift(t.Context(), knowledge, sieves)
	if diff := cmp.Diff([][][]int32{{{0, 1}}, {}}, got); err != nil || diff != "" {
		t.Error(diff, err)
	}
}
