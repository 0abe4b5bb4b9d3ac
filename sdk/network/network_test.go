package network

import (
	"bytes"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"example.com/abl/sdk"
	"example.com/abl/sdk/items"
	"example.com/abl/sdk/mistake"
)

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func wantMistake(t *testing.T, err error, text string) {
	t.Helper()
	if !mistake.Is(err) || !strings.Contains(err.Error(), text) {
		t.Errorf("got the error %v, want a mistake with %q", err, text)
	}
}

func image(channels, height, width int) items.Shape {
	return items.Shape{Channels: channels, Height: height, Width: width}
}

func TestStagesInferShapes(t *testing.T) {
	d := Description{image(3, 21, 8), []Layer{{Conv: 4, Kernel: 5, Pool: 2}, {Conv: 6, Pad: true, Pool: 3}, {Dense: 7}}, []int{2, 3}}
	stages, err := d.Stages()
	must(t, err)
	var got []items.Shape
	for _, stage := range stages {
		got = append(got, stage.Out)
	}
	if want := []items.Shape{image(4, 8, 2), image(6, 2, 1), vector(7), vector(5)}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestBlocksAndStridesInferShapes(t *testing.T) {
	d := Description{image(3, 21, 8), []Layer{{Conv: 4, Stride: 2}, {Residual: 6, Stride: 2, Global: GlobalMean}}, []int{2}}
	stages, err := d.Stages()
	must(t, err)
	var got []string
	for _, s := range stages {
		got = append(got, fmt.Sprint(s.Name, s.Map, s.Out, s.Norm, s.Shortcut))
	}
	want := []string{
		fmt.Sprint("layer1", image(4, 10, 3), image(4, 10, 3), false, false),
		fmt.Sprint("layer2a", image(6, 5, 2), image(6, 5, 2), true, false),
		fmt.Sprint("layer2b", image(6, 5, 2), vector(6), true, true),
		fmt.Sprint("output", items.Shape{}, vector(2), false, false),
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestStagesRefuse(t *testing.T) {
	for text, layers := range map[string][]Layer{
		"layer 1: a kernel of 9 does not fit": {{Conv: 1, Kernel: 9}},
		"layer 2: conv needs an image":        {{Dense: 4}, {Conv: 4}},
		"cannot follow dense or global":       {{Conv: 4, Global: GlobalMax}, {Residual: 4}},
		"at least the 4 channels":             {{Conv: 4}, {Residual: 3}},
		"residual takes only":                 {{Residual: 4, Pool: 2}},
		"give one of":                         {{Conv: 4, Residual: 4}},
		"stride is -1":                        {{Conv: 4, Stride: -1}},
		`global is "sum"`:                     {{Conv: 4, Global: "sum"}},
		"needs feature vectors":               {{Radial: 4}},
		"radial takes no other":               {{Radial: 4, Dense: 4}},
		"radial is 9999":                      {{Radial: 9999}},
		"odd kernel":                          {{Conv: 1, Kernel: 2, Pad: true}},
		"belong to conv":                      {{Dense: 4, Pool: 2}},
		"its width is -4":                     {{Dense: -4}},
		"more than 16777216 values":           {{Conv: maxWidth}},
		"weights, and the limit":              {{Dense: maxWidth}},
		"too many":                            slices.Repeat([]Layer{{Dense: 1}}, maxLayers+1),
	} {
		_, err := (&Description{image(1, 8, 800), layers, []int{2}}).Stages()
		wantMistake(t, err, text)
	}
	_, err := (&Description{image(1<<32, 1<<32, 1), nil, []int{2}}).Stages()
	wantMistake(t, err, "items have")
	_, err = (&Description{vector(1), nil, []int{2, 0}}).Stages()
	wantMistake(t, err, "a class in each head")
}

func TestAutoIsRadialOnlyForFewLabels(t *testing.T) {
	preset, err := FindPreset(Auto, sdk.Default)
	must(t, err)
	for labels, want := range map[int]bool{0: false, 5: false, 200: true, 900: false} {
		layers := preset(&sdk.CreateRequest{Items: items.Set{Shape: vector(50)}, Rows: make([]int32, 1000), Heads: []int{2}, Labels: labels}, false)
		if got := layers[0].Radial > 0; got != want {
			t.Errorf("%d labels get %+v", labels, layers)
		}
	}
}

func TestFamiliesFitEveryShape(t *testing.T) {
	sides := []int{1, 2, 3, 7, 8, 13, 15, 28, 32, 45, 64, 100, 167, 224, 299, 512}
	for _, name := range []string{"small", "medium", "large"} {
		for i := range len(sides) * len(sides) {
			input := image(3, sides[i/len(sides)], sides[i%len(sides)])
			stages, err := (&Description{input, presets[name](input), []int{10}}).Stages()
			if err != nil {
				t.Fatalf("%s on %v: %v", name, input, err)
			}
			if last := stages[len(stages)-2].In; max(last.Height, last.Width) > 7 {
				t.Errorf("%s on %v: the dense layer reads %v", name, input, last)
			}
		}
	}
}

func TestNormalisedPresetsFitEveryShape(t *testing.T) {
	sides := []int{1, 2, 3, 13, 28, 32, 64, 100, 128, 299, 1024}
	for _, name := range []string{"picture", "scene", "resnet32"} {
		for i := range len(sides) * len(sides) {
			input := image(3, sides[i/len(sides)], sides[i%len(sides)])
			if _, err := (&Description{input, presets[name](input), []int{2}}).Stages(); err != nil && !input.IsVector() {
				t.Errorf("%s on %v: %v", name, input, err)
			}
		}
	}
}

func TestAutoSuitsTheItemsAndHeads(t *testing.T) {
	for _, c := range []struct {
		input items.Shape
		heads []int
		want  string
	}{
		{image(3, 32, 32), []int{2, 2}, "scene"},
		{image(1, 28, 28), []int{2, 5, 2}, "scene"},
		{image(3, 32, 32), []int{2}, "medium"},
		{image(3, 32, 32), []int{10, 2}, "medium"},
		{image(3, 64, 64), []int{2, 2}, "scene"},
		{image(3, 64, 64), []int{2}, "picture"},
		{image(1, 20, 33), []int{10}, "picture"},
		{vector(900), []int{10}, "medium"},
		{vector(9), []int{2, 2}, "medium"},
	} {
		if got := choose(&sdk.CreateRequest{Items: items.Set{Shape: c.input}, Heads: c.heads}, false, sdk.Default); got != c.want {
			t.Errorf("%v with the heads %v gets %s, want %s", c.input, c.heads, got, c.want)
		}
	}
}

// trained returns a model with two heads, whose moments are its weights.
func trained(tb testing.TB) *Model {
	tb.Helper()
	model, err := New(Description{image(1, 4, 4), []Layer{{Conv: 2, Pool: 2}}, []int{1, 2}}, 1)
	must(tb, err)
	copy(model.Weights["output.bias"], []float32{10, 20, 30})
	model.Steps, model.Mean, model.Square = 5, Tensors{}, Tensors{}
	for name, values := range model.Weights {
		if !strings.HasPrefix(name, "input.") {
			model.Mean[name], model.Square[name] = values, values
		}
	}
	return model
}

func TestGrow(t *testing.T) {
	model := trained(t)
	grown, err := model.Grow(&sdk.GrowRequest{Head: 1, From: []int{1, sdk.Fresh, 1}})
	must(t, err)
	old, weights := model.Weights["output.weight"], grown.Weights["output.weight"]
	switch {
	case !slices.Equal(grown.Heads, []int{1, 3}) || !slices.Equal(grown.Weights["output.bias"], []float32{10, 30, 0, 30}):
		t.Errorf("got the heads %v and the biases %v", grown.Heads, grown.Weights["output.bias"])
	case !slices.Equal(grown.Mean["output.weight"], slices.Concat(old[:2], old[4:], []float32{0, 0}, old[4:])):
		t.Error("the moments did not follow their classes")
	case !slices.Equal(weights[6:], old[4:]) || weights[4] == 0:
		t.Errorf("%v grew into %v", old, weights)
	case !reflect.DeepEqual(model, trained(t)):
		t.Error("the old model changed")
	}
	for text, req := range map[string]*sdk.GrowRequest{"head 2": {Head: 2}, "class 1": {From: []int{1}}, "a class in each": {}} {
		_, err := model.Grow(req)
		wantMistake(t, err, text)
	}
}

func saved(tb testing.TB) (path string, data []byte) {
	tb.Helper()
	path = filepath.Join(tb.TempDir(), "model")
	must(tb, trained(tb).Save(path))
	data, err := os.ReadFile(path)
	must(tb, err)
	return path, data
}

func TestSaveAndLoad(t *testing.T) {
	path, _ := saved(t)
	model, err := Load(path)
	must(t, err)
	if !reflect.DeepEqual(model, trained(t)) {
		t.Errorf("got %+v, want %+v", model, trained(t))
	}
	model.Weights[InputMean][0] = float32(math.NaN())
	if model.Save(path) == nil {
		t.Error("it saved a model that it could not load")
	}
}

func TestLoadRefusesANegativeVariance(t *testing.T) {
	model, err := New(Description{image(1, 4, 4), []Layer{{Residual: 2}}, []int{2}}, 1)
	must(t, err)
	model.Weights["layer1b.variance"][1] = -1
	path := filepath.Join(t.TempDir(), "model")
	must(t, model.Save(path))
	_, err = Load(path)
	wantMistake(t, err, "negative variance")
}

func TestLoadRefuses(t *testing.T) {
	path, data := saved(t)
	replace := func(from, to string) []byte { return bytes.Replace(data, []byte(from), []byte(to), 1) }
	for text, spoilt := range map[string][]byte{
		"not a usable model": data[:len(data)-1],
		"has format 2":       replace(`format\":1`, `format\":2`),
		"in the shape":       replace(`conv\":2`, `conv\":3`),
		"expected F32":       replace("F32", "I32"),
		"its network needs":  replace(`steps\":5`, `steps\":0`),
		"from its metadata":  replace(headerKey, strings.ToUpper(headerKey)),
		"not finite":         slices.Concat(data[:len(data)-4], []byte{0, 0, 0x80, 0x7f}),
	} {
		must(t, os.WriteFile(path, spoilt, 0o600))
		_, err := Load(path)
		wantMistake(t, err, text)
	}
	_, err := Load(filepath.Dir(path))
	wantMistake(t, err, "plain file")
}

func FuzzDecode(f *testing.F) {
	_, data := saved(f)
	f.Add(data)
	f.Fuzz(func(t *testing.T, data []byte) {
		model, err := decode(data)
		if err != nil {
			return
		}
		stages, err := model.Stages()
		must(t, err)
		for _, stage := range stages {
			if len(model.Weights[stage.WeightName()]) != stage.FanIn()*stage.Out.Channels {
				t.Errorf("%s has the wrong number of weights", stage.Name)
			}
		}
	})
}
