package sdktest

import (
	"fmt"
	"math"
	"slices"

	"example.com/abl/sdk"
)

// awkward are classes that mean something else in some solver's syntax, as terms.
var awkward = []string{
	`"Sky Blue"`, `"Café"`, `"O'Brien"`, `"say \"hi\""`, `"a\\b"`, `"50%"`, `"T-shirt/top"`, `"not"`, `"X"`, `"日本"`, `-3`, `"a."`, `it's`,
}

// awkwardKnowledge has one item, whose class is one of those.
func awkwardKnowledge(rules string, target sdk.Predicate) (*sdk.Knowledge, *sdk.Shape) {
	return &sdk.Knowledge{
		Dialect: sdk.ASP, Sources: []sdk.Source{{Name: "rules.lp", Text: rules}},
		Concepts: []sdk.Concept{{Name: "kind", Classes: slices.Clone(awkward)}}, Targets: []sdk.Predicate{target},
	}, &sdk.Shape{Slots: []sdk.Slot{{Name: "a", Concepts: []int{0}}}}
}

func deducesAwkwardNames(t *trial) {
	t.needsPrograms()
	rules := "after(Next) :- kind(a,K), next(K,Next).\n"
	for i, class := range awkward {
		rules += fmt.Sprintf("next(%s,%s).\n", class, awkward[(i+1)%len(awkward)])
	}
	knowledge, shape := awkwardKnowledge(rules, sdk.Predicate{Name: "after", Arity: 1})
	req := &sdk.DeduceRequest{Knowledge: knowledge}
	for i := range int32(len(awkward)) {
		req.Cases = append(req.Cases, sdk.Case{Shape: shape, Labels: []int32{i}})
	}
	for i, got := range must(t.abducer().Deduce(t.ctx, req)).Conclusions {
		expectConclusion(knowledge, req.Cases[i], got, sdk.Conclusion{Targets: []string{"after(" + awkward[(i+1)%len(awkward)] + ")"}})
	}
}

// learnsAwkwardNames wants a fact about every third class.
func learnsAwkwardNames(t *trial) {
	const copies = 30
	knowledge, shape := awkwardKnowledge("win :- kind(a,K), good(K).", sdk.Predicate{Name: "win"})
	req := &sdk.InduceRequest{Knowledge: knowledge, Bias: sdk.Source{Name: "bias.las", Text: "#modeh(good(const(kind)))."}, Noise: 0.01, Timeout: patience / 2}
	var want []string
	for i, class := range awkward {
		e := sdk.Example{Shape: shape, Observed: &sdk.Observation{Predicates: knowledge.Targets}, Beliefs: slices.Repeat([]float32{0.001}, len(awkward))}
		if e.Beliefs[i] = 0.988; i%3 == 0 {
			e.Observed.True, want = []string{"win"}, append(want, "good("+class+").")
		}
		req.Evidence = append(req.Evidence, slices.Repeat([]sdk.Evidence{{Example: e, Weight: 1, LogChance: math.Log(0.5)}}, copies)...)
	}
	slices.Sort(want)
	got := t.induce(t.backend, req).best()
	expect(slices.Equal(got, want), "it gives %q, expected %q", got, want)
}
