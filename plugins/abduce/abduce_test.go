package abduce_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/go-hclog"

	"example.com/abl/plugins/abduce"
	"example.com/abl/sdk"
	"example.com/abl/sdk/mistake"
)

var out = []sdk.Predicate{{Name: "out", Arity: 1}}

func newBackend(tb testing.TB, threads int, options map[string]any) sdk.Prover {
	tb.Helper()
	backend := abduce.New(hclog.NewNullLogger())
	if err := backend.Configure(tb.Context(), &sdk.Config{Threads: threads, Options: options}); err != nil {
		tb.Fatal(err)
	}
	return backend
}

// knowledgeOf has the concept is(Slot, 0..3), and the target out/1.
func knowledgeOf(rules string) *sdk.Knowledge {
	return &sdk.Knowledge{
		Dialect: sdk.ASP, Sources: []sdk.Source{{Name: "rules.lp", Text: rules}},
		Concepts: []sdk.Concept{{Name: "is", Classes: []string{"0", "1", "2", "3"}}}, Targets: out,
	}
}

func shapeOf(slots int, context string) *sdk.Shape {
	shape := &sdk.Shape{Context: context}
	for i := range slots {
		shape.Slots = append(shape.Slots, sdk.Slot{Name: fmt.Sprint(i + 1), Concepts: []int{0}})
	}
	return shape
}

func observed(atoms ...string) *sdk.Observation {
	return &sdk.Observation{Predicates: out, True: atoms}
}

func explain(t *testing.T, backend sdk.Abducer, knowledge *sdk.Knowledge, examples ...sdk.Example) []sdk.Abduced {
	t.Helper()
	response, err := backend.Abduce(t.Context(), &sdk.AbduceRequest{Knowledge: knowledge, Examples: examples, Posteriors: true, Best: 3})
	if err != nil {
		t.Fatal(err)
	}
	return response.Results
}

func deduce(t *testing.T, backend sdk.Abducer, knowledge *sdk.Knowledge, cases ...sdk.Case) []sdk.Conclusion {
	t.Helper()
	response, err := backend.Deduce(t.Context(), &sdk.DeduceRequest{Knowledge: knowledge, Cases: cases})
	if err != nil {
		t.Fatal(err)
	}
	return response.Conclusions
}

func everyCase(shape *sdk.Shape) (cases []sdk.Case) {
	for code := range int32(1) << (2 * len(shape.Slots)) {
		c := sdk.Case{Shape: shape}
		for slot := range shape.Slots {
			c.Labels = append(c.Labels, code>>(2*slot)&3)
		}
		cases = append(cases, c)
	}
	return cases
}

// With uniform beliefs, an observation's likelihood is the share of the labellings that give it.
func TestAbductionInvertsDeduction(t *testing.T) {
	for _, rules := range []string{
		"out(S) :- S = #sum { C,I : is(I,C) }. :- is(1,C), is(2,C).",
		"out(A*B) :- is(1,A), is(2,B). out(C+D) :- is(3,C), is(4,D).",
		"out(4*I+C) :- is(I,C), I < 4, not skip(C). out(0) :- is(1,0).",
		"r(1). r(C+1) :- r(I), is(I,C). out(I) :- r(I).",
		"out(N) :- N = #count { I,J : is(I,A), is(J,B), A < B }. :- is(_,0), is(J,3), J > 2.",
	} {
		backend, knowledge, shape := newBackend(t, 2, nil), knowledgeOf(rules), shapeOf(4, "skip(2).")
		counts, examples := map[string]float64{}, []sdk.Example{}
		for _, conclusion := range deduce(t, backend, knowledge, everyCase(shape)...) {
			examples = append(examples, sdk.Example{Shape: shape, Observed: observed(conclusion.Targets...)},
				sdk.Example{Shape: shape, Observed: observed(append(slices.Clone(conclusion.Targets), "out(4)")...)})
			if !conclusion.Violated {
				counts[strings.Join(conclusion.Targets, " ")]++
			}
		}
		searcher := newBackend(t, 2, map[string]any{"nodes": 1, "beam": 256})
		for i, result := range append(explain(t, backend, knowledge, examples...), explain(t, searcher, knowledge, examples...)...) {
			atoms := strings.Join(slices.Compact(slices.Sorted(slices.Values(examples[i%len(examples)].Observed.True))), " ")
			if got := 256 * math.Exp(result.LogLikelihood); math.Abs(got-counts[atoms]) > 1e-9 || (got == 0) != (result.Outcome == sdk.Infeasible) {
				t.Fatalf("%s\n%s has %v explanations (%s), want %v", rules, atoms, got, result.Outcome, counts[atoms])
			}
		}
	}
}

func TestInfeasible(t *testing.T) {
	shape := shapeOf(1, "")
	for i, result := range explain(t, newBackend(t, 1, nil), knowledgeOf("out(C) :- is(1,C)."),
		sdk.Example{Shape: shape, Observed: observed("out(f(unheard_of))")},
		sdk.Example{Shape: shape, Observed: observed()},
		sdk.Example{Shape: shape, Observed: observed("out(1)"), Beliefs: []float32{1, 0, 0, 0}},
		sdk.Example{Shape: shape, Beliefs: []float32{0, 0, 0, 0}},
	) {
		if diff := cmp.Diff(sdk.Abduced{Outcome: sdk.Infeasible, LogLikelihood: math.Inf(-1)}, result); diff != "" {
			t.Errorf("example %d:\n%s", i, diff)
		}
	}
}

func TestChangedKnowledgeIsNeverStale(t *testing.T) {
	backend, knowledge := newBackend(t, 1, nil), knowledgeOf("out(C) :- is(1,C).")
	example := sdk.Example{Shape: shapeOf(1, "plus(0)."), Observed: observed("out(2)")}
	for i, change := range []struct {
		make func()
		want int32
	}{
		{func() {}, 2},
		{func() { knowledge.Sources[0].Text = "out(C+N+1) :- is(1,C), plus(N)." }, 1},
		{func() { example.Shape.Context = "plus(1)." }, 0},
		{func() { slices.Reverse(knowledge.Concepts[0].Classes) }, 3},
		{func() { example.Observed.True[0] = "out(3)" }, 2},
	} {
		change.make()
		if best := explain(t, backend, knowledge, example)[0].Best; len(best) != 1 || best[0].Labels[0] != change.want {
			t.Errorf("after change %d the explanations are %v, want label %d", i, best, change.want)
		}
	}
}

func TestResultsDependOnNeitherThreadsNorCache(t *testing.T) {
	knowledge := knowledgeOf("w(1,1). out(S) :- S = #sum { C*W,I : is(I,C), w(I,W); C,I : is(I,C), I > 2 }.")
	random := rand.New(rand.NewPCG(1, 1))
	var examples []sdk.Example
	for range 600 {
		example := sdk.Example{
			Shape:    shapeOf(3+random.IntN(9), fmt.Sprintf("w(2,%d).", random.IntN(9))),
			Observed: observed(fmt.Sprintf("out(%d)", random.IntN(20))),
		}
		for range 4 * len(example.Shape.Slots) {
			example.Beliefs = append(example.Beliefs, random.Float32())
		}
		examples = append(examples, example)
	}
	want := explain(t, newBackend(t, 1, nil), knowledge, examples...)
	cramped := newBackend(t, 5, map[string]any{"cache-mb": 1})
	for range 2 {
		if diff := cmp.Diff(want, explain(t, cramped, knowledge, examples...)); diff != "" {
			t.Fatal(diff)
		}
	}
}

func TestARequestWithoutExamplesChecksTheKnowledge(t *testing.T) {
	_, err := newBackend(t, 1, nil).Abduce(t.Context(), &sdk.AbduceRequest{Knowledge: knowledgeOf("out(1) :- is(1,1), not out(1).")})
	if !mistake.Is(err) || !strings.HasPrefix(err.Error(), "rules.lp:1:20: out/1 depends on its own negation") {
		t.Errorf("got %v", err)
	}
}

func outline(proof sdk.Proof, indent string) string {
	text := strings.TrimSpace(proof.Literal+" "+proof.Position) + "\n"
	for _, premise := range proof.Premises {
		text += indent + outline(premise, indent+"  ")
	}
	return text
}

func TestProve(t *testing.T) {
	const rules = `edge(1,2). edge(2,1).
		path(X,Y) :- path(X,Z), edge(Z,Y).
		path(X,Y) :- edge(X,Y).
		even(0). even(N+1) :- N = 0..2, not even(N).
		out(N) :- is(1,A), path(A,A), even(A+1), not shut(A,_), A < 2, N = #count { C : is(_,C) }.`
	response, err := newBackend(t, 1, nil).Prove(t.Context(), &sdk.ProveRequest{
		Knowledge: knowledgeOf(rules), Case: sdk.Case{Shape: shapeOf(2, ""), Labels: []int32{1, 3}},
	})
	if err != nil || len(response.Proofs) != 1 {
		t.Fatal(response, err)
	}
	const want = `out(2) rules.lp:5
  is(1,1)
  path(1,1) rules.lp:2
    path(1,2) rules.lp:3
      edge(1,2) rules.lp:1
    edge(2,1) rules.lp:1
  even(2) rules.lp:4
    1 = 0..2
    not even(1)
  not shut(1,_)
  1 < 2
  2 = #count { C : is(_,C) }
`
	if diff := cmp.Diff(want, outline(response.Proofs[0], "  ")); diff != "" {
		t.Error(diff)
	}
}
