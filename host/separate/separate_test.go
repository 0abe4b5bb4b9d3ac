package separate_test

import (
	"context"
	"slices"
	"testing"

	"example.com/abl/host/separate"
	"example.com/abl/sdk"
)

// A parrot predicts the targets that it was last trained on.
type parrot struct {
	sdk.Perceiver
	last sdk.Matrix
}

func (*parrot) Create(context.Context, *sdk.CreateRequest) error { return nil }
func (*parrot) Grow(context.Context, *sdk.GrowRequest) error     { return nil }
func (*parrot) Save(context.Context, string) error               { return nil }
func (*parrot) Load(context.Context, string) error               { return nil }

func (p *parrot) Train(_ context.Context, req *sdk.TrainRequest) (*sdk.TrainResponse, error) {
	p.last = req.Targets
	return &sdk.TrainResponse{Loss: 1}, nil
}

func (p *parrot) Predict(context.Context, *sdk.PredictRequest) (*sdk.PredictResponse, error) {
	return &sdk.PredictResponse{Probabilities: p.last}, nil
}

func TestHeadsKeepTheirColumnsThroughGrowingAndLoading(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	ctx, folder, second := t.Context(), t.TempDir(), &parrot{}
	first, loaded := separate.Join([]sdk.Perceiver{&parrot{}, &parrot{}}), separate.Join([]sdk.Perceiver{&parrot{}, second})
	must(first.Create(ctx, &sdk.CreateRequest{Heads: []int{2, 2}}))
	must(first.Grow(ctx, &sdk.GrowRequest{Head: 0, From: []int{0, 1, sdk.Fresh}}))
	must(first.Save(ctx, folder))
	must(loaded.Load(ctx, folder))
	targets := sdk.Matrix{Columns: 5, Values: []float32{1, 2, 3, 4, 5, 6, 7, 8, 9, 10}}
	_, err := loaded.Train(ctx, &sdk.TrainRequest{Rows: []int32{0, 1}, Targets: targets})
	must(err)
	seen, err := loaded.Predict(ctx, &sdk.PredictRequest{Rows: []int32{0, 1}})
	must(err)
	if !slices.Equal(second.last.Values, []float32{4, 5, 9, 10}) || !slices.Equal(seen.Probabilities.Values, targets.Values) {
		t.Errorf("the second network got %v, and all predict %v", second.last, seen.Probabilities)
	}
	if separate.Join([]sdk.Perceiver{&parrot{}}).Load(ctx, folder) == nil {
		t.Error("one network loaded the models of two")
	}
}
