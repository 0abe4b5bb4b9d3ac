package explain

import (
	"context"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"example.com/abl/host/internal/exhaustive"
	"example.com/abl/host/model"
	"example.com/abl/host/task"
	"example.com/abl/sdk"
)

// seer is a network that has its beliefs about each item by heart.
type seer struct{ sdk.Perceiver }

var beliefs = [][]float32{{0.6, 0.3, 0.1}, {0.998, 0.0015, 0.0005}, {0.1, 0.2, 0.7}}

func (seer) Predict(_ context.Context, req *sdk.PredictRequest) (*sdk.PredictResponse, error) {
	seen := sdk.Matrix{Columns: 3}
	for _, row := range req.Rows {
		seen.Values = append(seen.Values, beliefs[row]...)
	}
	return &sdk.PredictResponse{Probabilities: seen}, nil
}

// explainRow explains two items with the given total, where a tenth of the targets are wrong.
func explainRow(t *testing.T, abducer sdk.Abducer, constraint string, a, b int32, total string) Row {
	t.Helper()
	knowledge := &sdk.Knowledge{
		Dialect:  sdk.ASP,
		Sources:  []sdk.Source{{Name: "knowledge.lp", Text: "total(A+B) :- size(a,A), size(b,B). any. " + constraint}},
		Concepts: []sdk.Concept{{Name: "size", Classes: []string{"0", "1", "2"}}},
		Targets:  []sdk.Predicate{{Name: "total", Arity: 1}, {Name: "any"}},
	}
	examples := []task.Example{{
		Shape:    &sdk.Shape{Slots: []sdk.Slot{{Name: "a", Concepts: []int{0}}, {Name: "b", Concepts: []int{0}}}},
		Items:    []task.Item{{Row: a}, {Row: b}},
		Observed: &sdk.Observation{Predicates: knowledge.Targets[:1], True: []string{"total(" + total + ")"}},
	}}
	chances, err := model.EstimateChances(t.Context(), abducer, knowledge, examples, examples)
	if err != nil {
		t.Fatal(err)
	}
	kinds := []task.Kind{{Concepts: []int{0}, Origins: make([]task.Origin, len(beliefs))}}
	e := explainer{&model.Model{Knowledge: knowledge, Kinds: kinds, Perception: []sdk.Perceiver{seer{}}, Abduction: abducer}, 0.1, nil}
	rows, err := e.rows(t.Context(), examples, chances)
	if err != nil {
		t.Fatal(err)
	}
	return rows[0]
}

func TestVerdicts(t *testing.T) {
	for _, c := range []struct {
		item  int32
		total string
		want  Verdict
	}{{1, "0", Agrees}, {0, "1", Revised}, {1, "2", WrongTarget}, {0, "5", Impossible}} {
		if got := explainRow(t, new(exhaustive.Abducer), "", c.item, 1, c.total).Review; got.Verdict != c.want {
			t.Errorf("item %d with the total %s: got %+v, want %s", c.item, c.total, got, c.want)
		}
	}
}

func TestARevisionHasTheFiguresOfBayesRule(t *testing.T) {
	const chance = 2.0 / 9 // that random sizes add up to 3
	want := &Review{
		Observed: []string{"total(3)"}, Predicates: []string{"total/1"}, Verdict: Revised,
		Likelihood: 0.23, Trust: 0.9 * 0.23 / (0.9*0.23 + 0.1*chance),
		Explanations: []Explanation{
			{[]Change{{Belief{"size(a,0)", 0.6}, Belief{"size(a,1)", 0.3}}}, 0.21, 0.21 / 0.23},
			{[]Change{{Belief{"size(a,0)", 0.6}, Belief{"size(a,2)", 0.1}}, {Belief{"size(b,2)", 0.7}, Belief{"size(b,1)", 0.2}}}, 0.02, 0.02 / 0.23},
		},
	}
	if diff := cmp.Diff(want, explainRow(t, new(exhaustive.Abducer), "", 0, 2, "3").Review, cmpopts.EquateApprox(1e-5, 0)); diff != "" {
		t.Error(diff)
	}
}

func TestLabelsMeetTheConstraints(t *testing.T) {
	got := explainRow(t, new(exhaustive.Abducer), ":- size(a,0).", 0, 1, "1").Labels[0]
	if got.Literal != "size(a,1)" || got.Rival.Literal != "size(a,0)" {
		t.Errorf("got %+v beside %+v", got, got.Rival)
	}
	if row := explainRow(t, new(exhaustive.Abducer), ":- item(a).", 0, 1, "0"); !row.Violated || row.Review.Verdict != Impossible {
		t.Errorf("got %+v with %+v", row, row.Review)
	}
}

func TestAReasonerWithoutProofsStillExplains(t *testing.T) {
	row := explainRow(t, struct{ sdk.Abducer }{new(exhaustive.Abducer)}, "", 1, 1, "0")
	if len(row.Proofs) != 0 || !cmp.Equal(row.Targets, []string{"any", "total(0)"}) {
		t.Errorf("got %+v", row)
	}
}
