package loop

import (
	"context"
	"slices"
	"testing"

	"example.com/abl/host/model"
	"example.com/abl/host/task"
	"example.com/abl/sdk"
)

// everyTenth sees the second of two classes in every tenth row.
type everyTenth struct{ sdk.Perceiver }

func (everyTenth) Predict(_ context.Context, req *sdk.PredictRequest) (*sdk.PredictResponse, error) {
	seen := sdk.NewMatrix(len(req.Rows), 2)
	for i, row := range req.Rows {
		seen.Row(i)[1-min(row%10, 1)] = 1
	}
	return &sdk.PredictResponse{Probabilities: seen}, nil
}

func TestOnlyARareFoundClassDrawsMoreExamples(t *testing.T) {
	shape := &sdk.Shape{Slots: []sdk.Slot{{Name: "s", Concepts: []int{0}}}}
	examples := make([]task.Example, 60_000)
	for row := range examples {
		examples[row] = task.Example{Shape: shape, Items: []task.Item{{Row: int32(row)}}, Weight: 1}
	}
	for _, c := range []struct{ found, searched, least, most int }{
		{found: 0, searched: 1000},
		{found: 1, searched: 10 * ampleInvolved},
		{found: 1, searched: 1000, least: ampleInvolved - 100, most: 2 * ampleInvolved},
	} {
		knowledge := sdk.Knowledge{Concepts: []sdk.Concept{{Name: "kind", Classes: []string{"a", "b"}, Found: c.found}}}
		l := &learner{
			Job:   &Job{Problem: &task.Problem{Kinds: []task.Kind{{Concepts: []int{0}}}}, Perception: []sdk.Perceiver{everyTenth{}}},
			state: &State{Theory: Theory{Knowledge: knowledge}, Seconds: map[string]float64{}},
			data:  &data{spare: examples[c.searched:], meanWeight: 1, chances: &model.Chances{}},
		}
		evidence, err := l.perceive(t.Context(), examples[:c.searched])
		if err == nil {
			evidence, err = l.enrich(t.Context(), evidence)
		}
		if err != nil {
			t.Fatal(err)
		}
		if added := evidence[c.searched:]; len(added) < c.least || len(added) > c.most || slices.ContainsFunc(added, l.seesOnlyKnown) {
			t.Errorf("%+v: added %d examples", c, len(added))
		}
	}
}
