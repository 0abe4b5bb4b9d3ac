package induce_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"example.com/abl/sdk"
)

// relays asks whether a signal crosses a random graph, whose diagrams are large. The class rare never occurs.
func relays(t *testing.T, bias string) *sdk.InduceRequest {
	t.Helper()
	const nodes, rare = 7, 3
	w := &world{
		given: `passes(a,(a;b)). passes(b,c). passes(c,(a;c)). passes(rare,(a;b)). passes((a;c),rare).
			reached(0). reached(T) :- reached(S), edge(S,T), kind(S,A), kind(T,B), passes(A,B). arrives :- reached(6).`,
		missing: "passes(new1,c). passes(b,new1).", bias: bias,
		concept: sdk.Concept{Name: "kind", Classes: strings.Fields("a b c rare new1"), Found: 1},
		targets: []sdk.Predicate{{Name: "arrives"}},
	}
	random := rand.New(rand.NewPCG(3, 3))
	for range 128 {
		c := sdk.Case{Shape: new(sdk.Shape)}
		for from := range nodes {
			c.Shape.Slots = append(c.Shape.Slots, sdk.Slot{Name: fmt.Sprint(from), Concepts: []int{0}})
			c.Labels = append(c.Labels, []int32{0, 1, 2, 4}[random.IntN(4)])
			for to := range nodes {
				if to != from && random.IntN(3) > 0 {
					c.Shape.Context += fmt.Sprintf("edge(%d,%d). ", from, to)
				}
			}
		}
		w.cases = append(w.cases, c)
	}
	req := w.request(t, sharp, 1)
	for _, e := range req.Evidence {
		for node := range nodes {
			e.Beliefs[node*w.concept.Width()+rare] = 0
		}
	}
	return req
}

func TestLearnsThroughLargeDiagrams(t *testing.T) {
	response := learn(t, relays(t, "3 ~ passes(new1,c). 3 ~ passes(b,new1). 3 ~ passes(new1,a)."))
	expectRules(t, response, "passes(new1,c).", "passes(b,new1).")
	if response.Outcome != sdk.Feasible {
		t.Errorf("rough scores prove nothing, yet the outcome is %v", response.Outcome)
	}
}

func TestPreservesAnswersForLabellingsThatNeverOccur(t *testing.T) {
	req := relays(t, "1 ~ passes(K,c) :- K = (new1;rare). 3 ~ passes(new1,c). 3 ~ passes(b,new1).")
	expectRules(t, learn(t, req), "passes(new1,c).", "passes(b,new1).")
}
