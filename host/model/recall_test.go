package model_test

import (
	"context"
	"slices"
	"testing"

	"example.com/abl/host/model"
	"example.com/abl/host/task"
	"example.com/abl/sdk"
	"example.com/abl/sdk/items"
)

// An echo believes of each row its number, and counts the rows that it is shown.
type echo struct {
	sdk.Perceiver
	shown int
}

func (e *echo) Predict(_ context.Context, req *sdk.PredictRequest) (*sdk.PredictResponse, error) {
	e.shown += len(req.Rows)
	seen := sdk.NewMatrix(len(req.Rows), 2)
	for i, row := range req.Rows {
		copy(seen.Row(i), []float32{float32(row), 1})
	}
	return &sdk.PredictResponse{Probabilities: seen}, nil
}

func TestBatchesSeeARepeatedItemOnce(t *testing.T) {
	const count, repeated = 10_000, 50
	var examples []task.Example
	for i := range int32(count) {
		examples = append(examples, task.Example{Items: []task.Item{{Row: 1 + i%repeated}, {Row: 1 + repeated + i}}})
	}
	network := &echo{}
	learned := (&model.Model{
		Knowledge:  &sdk.Knowledge{Concepts: []sdk.Concept{{Name: "star"}}},
		Kinds:      []task.Kind{{Concepts: []int{0}, Items: items.Set{Count: 1 + repeated + count}}},
		Perception: []sdk.Perceiver{network},
	}).Recalling(examples)
	var perceived []sdk.Example
	batches := 0
	for batch := range model.Batches(examples) {
		some, err := learned.Perceive(t.Context(), batch)
		if err != nil {
			t.Fatal(err)
		}
		perceived, batches = append(perceived, some...), batches+1
	}
	if len(perceived) != count || batches < 3 || network.shown != count+repeated {
		t.Fatalf("%d examples in %d batches, from %d looks", len(perceived), batches, network.shown)
	}
	for i, example := range examples {
		if want := []float32{float32(example.Items[0].Row), 1, float32(example.Items[1].Row), 1}; !slices.Equal(perceived[i].Beliefs, want) {
			t.Fatalf("example %d has %v, want %v", i, perceived[i].Beliefs, want)
		}
	}
}
