package onnx

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/abl/plugins/onnx/internal/pretrained"
	"example.com/abl/sdk"
	"example.com/abl/sdk/items"
	"example.com/abl/sdk/onnx"
)

// writeModel writes a model with one input of floats, and returns its path.
func writeModel(t *testing.T, shape []int, compute func(g *onnx.Graph, x onnx.Value) onnx.Value) string {
	g, path := onnx.NewGraph(), filepath.Join(t.TempDir(), "model.onnx")
	x := g.Input(onnx.Port{Name: "x", Type: onnx.Float32, Shape: shape})
	g.Output(onnx.Port{Name: "y", Type: onnx.Float32}, compute(g, x))
	check(onnx.Write(path, g.Model()))
	return path
}

func flat(g *onnx.Graph, x onnx.Value) onnx.Value { return g.Op("Flatten", x) }

// bands is a classifier of samples, by the mean of each channel.
func bands(g *onnx.Graph, x onnx.Value) onnx.Value {
	weights := g.Floats([]float32{4, 0, 0, 0, 4, 0, 0, 0, 4}, 3, 3)
	return g.Op("MatMul", flat(g, g.Op("GlobalAveragePool", x)), weights)
}

func accuracy(probabilities sdk.Matrix) (right float64) {
	for i := range probabilities.Rows() {
		if row := probabilities.Row(i); slices.Index(row, slices.Max(row)) == i%sampleClasses {
			right++
		}
	}
	return right / float64(probabilities.Rows())
}

// seen returns what a backbone makes of one item, by the mean that a head without layers stores of it.
func seen(t *testing.T, options object, shape items.Shape, pixels ...byte) []float32 {
	b, _ := start(t, options)
	set := items.Set{Path: filepath.Join(t.TempDir(), "item"), Count: 1, Shape: shape, Type: items.Uint8}
	check(os.WriteFile(set.Path, pixels, 0o644))
	check(b.Create(t.Context(), &sdk.CreateRequest{Items: set, Rows: []int32{0}, Heads: []int{2}}))
	_, head := saved(t, b)
	return head.Weights["input.mean"]
}

func TestItemsReachTheModelInItsOwnForm(t *testing.T) {
	const n = onnx.Any
	grey, colour := items.Shape{Channels: 1, Height: 1, Width: 2}, items.Shape{Channels: 3, Height: 1, Width: 2}
	rgb := []byte{255, 0, 51, 102, 0, 255}
	for name, c := range map[string]struct {
		input   []int
		options object
		shape   items.Shape
		pixels  []byte
		want    []float32
	}{
		"grey by default":   {[]int{n, 1, 1, 2}, object{}, grey, []byte{51, 255}, []float32{0.2, 1}},
		"colour by default": {[]int{n, 3, n, n}, object{}, colour, rgb, []float32{2.2489, -2.1179, -1.1429, -0.25, -1.8044, 2.64}},
		"signed":            {[]int{n, 1, 2}, object{"preprocess": "signed"}, grey, []byte{0, 255}, []float32{-1, 1}},
		"flat":              {[]int{n, 6}, object{}, colour, rgb, []float32{1, 0, 0.2, 0.4, 0, 1}},
		"fixed batch":       {[]int{5, 1, 1, 2}, object{"preprocess": "none"}, grey, []byte{3, 4}, []float32{3, 4}},
		"channels last":     {[]int{n, n, n, 3}, object{"preprocess": "none"}, colour, rgb, []float32{255, 51, 0, 0, 102, 255}},
		"mean, then bgr":    {[]int{n, 3, 1, 2}, object{"mean": []any{1, 0, 0}, "std": []any{0.5}, "bgr": true}, colour, rgb, []float32{0, 2, 0.4, 0.8, 0, -2}},
		"grey to colour":    {[]int{n, 3, 1, 2}, object{"preprocess": "none"}, grey, []byte{3, 4}, []float32{3, 4, 3, 4, 3, 4}},
		"colour to grey":    {[]int{n, 1, 1, 2}, object{"preprocess": "none"}, colour, rgb, []float32{106.182, 88.944}},
		"enlarged":          {[]int{n, 1, 1, 4}, object{"preprocess": "none"}, grey, []byte{0, 100}, []float32{0, 25, 75, 100}},
		"by size":           {[]int{n, 1, n, n}, object{"preprocess": "none", "size": 2}, items.Shape{Channels: 1, Height: 4, Width: 1}, []byte{0, 70, 70, 140}, []float32{40, 40, 100, 100}},
	} {
		t.Run(name, func(t *testing.T) {
			c.options["model"] = writeModel(t, c.input, flat)
			wantClose(t, "the model's input", seen(t, c.options, c.shape, c.pixels...), c.want, 1e-3)
		})
	}
}

func TestEmbeddingIsFoundOrNamed(t *testing.T) {
	var maps onnx.Value
	model := writeModel(t, []int{onnx.Any, 3, 1, 2}, func(g *onnx.Graph, x onnx.Value) onnx.Value {
		maps = g.Op("Neg", x)
		return g.Op("Softmax", bands(g, x))
	})
	shape, pixels := items.Shape{Channels: 3, Height: 1, Width: 2}, []byte{1, 3, 5, 7, 9, 11}
	wantClose(t, "before the last layer", seen(t, object{"model": model, "preprocess": "none"}, shape, pixels...), []float32{2, 6, 10}, 1e-5)
	wantClose(t, "a map, averaged", seen(t, object{"model": model, "preprocess": "none", "output": string(maps)}, shape, pixels...), []float32{-2, -6, -10}, 1e-5)
}

func TestBackboneLearnsGrowsMovesAndExports(t *testing.T) {
	model, data := writeModel(t, []int{onnx.Any, 3, 8, 8}, flat), newSample(t, 90, picture)
	b, _ := start(t, object{"model": model, "rate": 0.1})
	check(b.Create(t.Context(), data.create(2)))
	check(b.Grow(t.Context(), &sdk.GrowRequest{From: []int{0, 1, sdk.Fresh}}))
	for done := 0; done < 450; done += data.Count {
		must(b.Train(t.Context(), data.lesson(sdk.Cycle{Done: done, Total: 450}, 3)))
	}
	want := data.predict(t, b).Probabilities
	if got := accuracy(want); got < 1 {
		t.Errorf("the accuracy is %v", got)
	}
	wantClose(t, "exported", data.exported(t, b), want.Values, 1e-5)

	folder, head := saved(t, b)
	if head.Input.Size() != 5 {
		t.Errorf("the head reads %d values, want a component for every 16 items", head.Input.Size())
	}
	check(os.Remove(model))
	elsewhere, _ := start(t, object{})
	check(elsewhere.Load(t.Context(), folder))
	wantClose(t, "after loading", data.predict(t, elsewhere).Probabilities.Values, want.Values, 0)

	// Blank items would change the answers, were they looked at again.
	file := must(os.OpenFile(data.Path, os.O_WRONLY, 0))
	must(file.Write(make([]byte, len(data.values))))
	check(file.Close())
	check(b.Load(t.Context(), folder))
	wantClose(t, "from the cache", data.predict(t, b).Probabilities.Values, want.Values, 0)

	check(os.Truncate(filepath.Join(folder, pretrained.BackboneFile), 99))
	wantMistake(t, b.Load(t.Context(), folder), "cut short")
}

func TestClassifierIsTakenAsItIs(t *testing.T) {
	data, input := newSample(t, 60, picture), []int{onnx.Any, 3, onnx.Any, onnx.Any}
	classify := func(compute func(*onnx.Graph, onnx.Value) onnx.Value, heads ...int) (*Backend, *strings.Builder, sdk.Matrix) {
		b, log := start(t, object{"model": writeModel(t, input, compute), "use": "classifier", "preprocess": "unit", "device": "cpu"})
		check(b.Create(t.Context(), data.create(heads...)))
		must(b.Train(t.Context(), data.lesson(sdk.Cycle{Total: 60}, heads...)))
		return b, log, data.predict(t, b).Probabilities
	}
	b, log, want := classify(bands, 3)
	if accuracy(want) < 1 || strings.Contains(log.String(), "WARN") {
		t.Errorf("the accuracy is %v, and the log:\n%s", accuracy(want), log)
	}
	wantClose(t, "exported", data.exported(t, b), want.Values, 1e-6)
	wantMistake(t, b.Grow(t.Context(), &sdk.GrowRequest{From: []int{0, 1, 2, sdk.Fresh}}), "backbone")

	_, _, got := classify(func(g *onnx.Graph, x onnx.Value) onnx.Value { return g.Op("Softmax", bands(g, x)) }, 3)
	wantClose(t, "from probabilities", got.Values, want.Values, 1e-6)

	_, _, got = classify(func(g *onnx.Graph, x onnx.Value) onnx.Value { return g.Op("Sigmoid", bands(g, x)) }, 2, 2, 2)
	_, _, fromLogits := classify(bands, 2, 2, 2)
	wantClose(t, "a score for each yes/no head", got.Values, fromLogits.Values, 1e-6)
	if first := got.Row(0); math.Abs(float64(first[0]+first[1])-1) > 1e-6 || first[1] <= first[3] {
		t.Errorf("the first item has %v", first)
	}

	_, log, _ = classify(func(g *onnx.Graph, x onnx.Value) onnx.Value { return g.Pick(bands(g, x), 1, 2, 0, 1) }, 3)
	if !strings.Contains(log.String(), "order of its outputs") {
		t.Errorf("no warning of classes in another order:\n%s", log)
	}
}

func classified(t *testing.T, data sample, options object, heads ...int) sdk.Matrix {
	options["use"], options["device"] = "classifier", "cpu"
	b, _ := start(t, options)
	check(b.Create(t.Context(), data.create(heads...)))
	must(b.Train(t.Context(), data.lesson(sdk.Cycle{Total: data.Count}, heads...)))
	return data.predict(t, b).Probabilities
}

func TestClassifiersAsTheyAreExported(t *testing.T) {
	data, one := newSample(t, 12, picture), []int{1, 3, 8, 8}
	of := func(path string, heads ...int) []float32 {
		return classified(t, data, object{"model": path, "preprocess": "unit"}, heads...).Values
	}
	want := of(writeModel(t, one, bands), 3)
	squeezed := writeModel(t, one, func(g *onnx.Graph, x onnx.Value) onnx.Value { return g.Op("Squeeze", bands(g, x)) })
	wantClose(t, "without an axis for the batch", of(squeezed, 3), want, 1e-6)

	g, several := onnx.NewGraph(), filepath.Join(t.TempDir(), "several.onnx")
	x := g.Input(onnx.Port{Name: "x", Type: onnx.Float32, Shape: one})
	g.Output(onnx.Port{Name: "features", Type: onnx.Float32, Shape: []int{1, 192}}, flat(g, x))
	g.Output(onnx.Port{Name: "band", Type: onnx.Float32, Shape: []int{1, 3}}, bands(g, x))
	g.Output(onnx.Port{Name: "half", Type: onnx.Float32, Shape: []int{1, 2}}, g.Pick(bands(g, x), 1, 0, 1))
	check(onnx.Write(several, g.Model()))
	wantClose(t, "the output that fits", of(several, 3), want, 1e-6)
	wantClose(t, "an output for each head", of(several, 3, 2)[:3], want[:3], 1e-6)

	// The first item's logit passes for a probability.
	small := func(g *onnx.Graph, x onnx.Value) onnx.Value {
		return g.Op("MatMul", bands(g, x), g.Floats([]float32{0.5, -0.5, -0.25}, 3, 1))
	}
	squashed := writeModel(t, one, func(g *onnx.Graph, x onnx.Value) onnx.Value { return g.Op("Sigmoid", small(g, x)) })
	wantClose(t, "a lone logit", of(writeModel(t, one, small), 2), of(squashed, 2), 1e-6)

	eachAlone := writeModel(t, one, func(g *onnx.Graph, x onnx.Value) onnx.Value {
		return g.Op("Sigmoid", g.Op("Add", bands(g, x), g.Scalar(-12))) // so small that it is the exponential
	})
	wantClose(t, "a sigmoid for each class", of(eachAlone, 3), want, 1e-3)
}

func TestLabelsChooseAClassifiersScaling(t *testing.T) {
	data := newSample(t, 60, picture)
	// The class is the channel whose mean is furthest from 0.25, as is true of pixels from 0 to 1.
	path := writeModel(t, []int{onnx.Any, 3, 8, 8}, func(g *onnx.Graph, x onnx.Value) onnx.Value {
		return g.Op("Mul", g.Op("Abs", g.Op("Sub", bands(g, x), g.Scalar(1))), g.Scalar(3))
	})
	want := classified(t, data, object{"model": path, "preprocess": "unit"}, 3)
	wantClose(t, "auto", classified(t, data, object{"model": path}, 3).Values, want.Values, 0)
	if told := classified(t, data, object{"model": path, "preprocess": "imagenet"}, 3); accuracy(want) < 1 || accuracy(told) > 0.5 {
		t.Errorf("the accuracy is %v with the right scaling, and %v with a wrong one that was asked for", accuracy(want), accuracy(told))
	}
}

func TestModelsThatWillNotDo(t *testing.T) {
	data, images := newSample(t, 4, picture), []int{onnx.Any, 3, 8, 8}
	for want, options := range map[string]object{
		"does not fit items":         {"model": writeModel(t, []int{onnx.Any, 10}, flat)},
		"-1 4 8 8":                   {"model": writeModel(t, []int{onnx.Any, 4, 8, 8}, flat)},
		"leave out size":             {"model": writeModel(t, images, bands), "size": 9},
		`did you mean "Flatten.3"`:   {"model": writeModel(t, images, bands), "output": "flaten.3"},
		"mean or std is for 2":       {"model": writeModel(t, images, bands), "mean": []any{0, 0}},
		"3 scores for an item":       {"model": writeModel(t, images, bands), "use": "classifier"},
		"cannot load it":             {"model": writeModel(t, images, func(g *onnx.Graph, x onnx.Value) onnx.Value { return g.Op("Unheard", x) })},
		"a tensor that has a row":    {"model": writeModel(t, images, func(g *onnx.Graph, x onnx.Value) onnx.Value { return g.Reshape(x, 1, onnx.Any) })},
		"not finite for item 0":      {"model": writeModel(t, images, func(g *onnx.Graph, x onnx.Value) onnx.Value { return g.Op("Log", x) })},
		"fails on items of the shap": {"model": writeModel(t, []int{onnx.Any, 3, onnx.Any, onnx.Any}, func(g *onnx.Graph, x onnx.Value) onnx.Value { return g.Reshape(x, 0, 5) })},
	} {
		b, _ := start(t, options)
		wantMistake(t, b.Create(t.Context(), data.create(4)), want)
	}
}
