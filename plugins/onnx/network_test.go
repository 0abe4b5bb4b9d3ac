package onnx

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/hashicorp/go-hclog"

	"example.com/abl/plugins/nn"
	"example.com/abl/sdk"
	"example.com/abl/sdk/items"
	"example.com/abl/sdk/network"
)

var picture = items.Shape{Channels: 3, Height: 11, Width: 14}

// networks has every kind of layer, on sides that pooling and strides do not divide.
var networks = map[string]struct {
	input  items.Shape
	layers []any
}{
	"linear":  {items.Shape{Channels: 9, Height: 1, Width: 1}, []any{}},
	"dense":   {items.Shape{Channels: 150, Height: 1, Width: 1}, []any{object{"dense": 12}, object{"dense": 7}}},
	"radial":  {items.Shape{Channels: 20, Height: 1, Width: 1}, []any{object{"radial": 13}, object{"dense": 7}}},
	"pooled":  {picture, []any{object{"conv": 16, "pool": 2}, object{"conv": 16, "pad": true, "pool": 2}, object{"dense": 9}}},
	"strided": {picture, []any{object{"conv": 5, "kernel": 5, "pad": true}, object{"conv": 6, "kernel": 2, "stride": 2}, object{"conv": 4, "stride": 3, "pad": true}}},
	"normed":  {picture, []any{object{"conv": 6, "pad": true, "pool": 2, "norm": true}, object{"conv": 8, "norm": true, "global": "max"}}},
	"blocks":  {picture, []any{object{"residual": 4}, object{"residual": 4}, object{"residual": 8, "stride": 2, "global": "mean"}}},
}

func saved(t *testing.T, p sdk.Perceiver) (string, *network.Model) {
	folder := t.TempDir()
	check(p.Save(t.Context(), folder))
	return folder, must(network.Load(filepath.Join(folder, nn.ModelFile)))
}

// Adam's mean is a sum of gradients, so it shows a wrong one at its true size, which the weights do not.
func TestTrainsAsNNDoes(t *testing.T) {
	for name, n := range networks {
		t.Run(name, func(t *testing.T) {
			options, data, heads := object{"network": n.layers, "batch": 8, "rate": 0.001, "flip": true}, newSample(t, 23, n.input), []int{3, 2}
			ours, _ := start(t, options)
			theirs := nn.New(hclog.NewNullLogger())
			check(configure(t, theirs, options, 1))
			var losses []float32
			for _, p := range []sdk.Perceiver{ours, theirs} {
				check(p.Create(t.Context(), data.create(heads...)))
				must(p.Train(t.Context(), data.lesson(sdk.Cycle{Total: 50}, heads...)))
				check(p.Grow(t.Context(), &sdk.GrowRequest{Head: 1, From: []int{1, sdk.Fresh, 0}}))
				losses = append(losses, float32(must(p.Train(t.Context(), data.lesson(sdk.Cycle{Done: 23, Total: 50}, 3, 3))).Loss))
			}
			wantClose(t, "loss", losses[:1], losses[1:], 1e-4)
			_, got := saved(t, ours)
			folder, want := saved(t, theirs)
			for name := range want.Weights {
				wantClose(t, name, got.Weights[name], want.Weights[name], 5e-5)
			}
			for name := range want.Mean {
				wantClose(t, "mean of "+name, got.Mean[name], want.Mean[name], 2e-5)
				wantClose(t, "square of "+name, got.Square[name], want.Square[name], 2e-5)
			}

			check(ours.Load(t.Context(), folder))
			seen, expected := data.predict(t, ours), data.predict(t, theirs)
			wantClose(t, "probabilities", seen.Probabilities.Values, expected.Probabilities.Values, 1e-5)
			wantClose(t, "embeddings", seen.Embeddings.Values, expected.Embeddings.Values, 1e-4)
			wantClose(t, "exported", data.exported(t, theirs.(sdk.Exporter)), expected.Probabilities.Values, 1e-5)
		})
	}
}

func TestNeitherThreadsNorSavingChangeTheResult(t *testing.T) {
	needRuntime(t)
	data := newSample(t, 200, items.Shape{Channels: 1, Height: 28, Width: 28})
	train := func(threads int, interrupted bool) []float32 {
		b := New(hclog.NewNullLogger())
		check(configure(t, b, object{"device": "cpu", "batch": 64}, threads))
		check(b.Create(t.Context(), data.create(3)))
		must(b.Train(t.Context(), data.lesson(sdk.Cycle{Total: 400}, 3)))
		if interrupted {
			folder, _ := saved(t, b)
			check(b.Load(t.Context(), folder))
		}
		must(b.Train(t.Context(), data.lesson(sdk.Cycle{Done: 200, Total: 400}, 3)))
		all := data.predict(t, b).Probabilities
		alone := must(b.Predict(t.Context(), &sdk.PredictRequest{Items: data.Set, Rows: []int32{150}}))
		wantClose(t, "an item alone", alone.Probabilities.Values, all.Row(150), 0)
		return all.Values
	}
	want := train(1, false)
	wantClose(t, "after saving", train(1, true), want, 0)
	wantClose(t, "with threads", train(3, false), want, 0)
}

func TestDivergenceKeepsTheWeights(t *testing.T) {
	b, _ := start(t, object{"network": "linear"})
	data := newSample(t, 8, items.Shape{Channels: 4, Height: 1, Width: 1})
	check(b.Create(t.Context(), data.create(3)))
	before, lesson := data.predict(t, b), data.lesson(sdk.Cycle{Total: 8}, 3)
	lesson.Targets.Values = slices.Repeat([]float32{3e38}, len(lesson.Targets.Values))
	_, err := b.Train(t.Context(), lesson)
	wantMistake(t, err, "diverged")
	wantClose(t, "probabilities", data.predict(t, b).Probabilities.Values, before.Probabilities.Values, 0)
}
