package nn

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/go-hclog"

	"example.com/abl/sdk"
	"example.com/abl/sdk/items"
	"example.com/abl/sdk/mistake"
	"example.com/abl/sdk/network"
)

var grey = items.Shape{Channels: 1, Height: 20, Width: 20}

func (d *dataset) accuracy(tb testing.TB, p sdk.Perceiver) float64 {
	tb.Helper()
	probabilities, right := d.predict(tb, p).Probabilities, 0
	for row := range d.rows {
		if values := probabilities.Row(row); values[row%d.classes] == slices.Max(values) {
			right++
		}
	}
	return float64(right) / float64(len(d.rows))
}

func TestLearnsImagesOfAnyShape(t *testing.T) {
	for _, s := range [][3]int{{1, 20, 20}, {3, 17, 31}, {1, 1, 40}, {2, 5, 6}, {3, 6, 170}} {
		d := stripes(t, items.Shape{Channels: s[0], Height: s[1], Width: s[2]}, 90, 3)
		p := d.create(t, 2, nil)
		train(t, p, d.lesson(0, 900, 900))
		if got := d.accuracy(t, p); got < 0.95 {
			t.Errorf("%v: the accuracy is %.2f", s, got)
		}
	}
}

func TestNormalisedPresetsLearnInAShortCycle(t *testing.T) {
	for _, preset := range []string{"scene", "resnet32"} {
		d := stripes(t, items.Shape{Channels: 3, Height: 9, Width: 14}, 60, 3)
		p := d.create(t, 2, map[string]any{"network": preset})
		train(t, p, d.lesson(0, 300, 300))
		if got := d.accuracy(t, p); got < 0.95 {
			t.Errorf("%s: the accuracy is %.2f", preset, got)
		}
	}
}

func TestALastStretchOfOneItemKeepsTheStatistics(t *testing.T) {
	d := stripes(t, items.Shape{Channels: 1, Height: 9, Width: 14}, 60, 3)
	p := d.create(t, 1, map[string]any{"network": "scene"})
	train(t, p, d.lesson(0, 600, 601))
	train(t, p, d.lesson(600, 1, 601))
	if got := d.accuracy(t, p); got < 0.95 {
		t.Errorf("the accuracy is %.2f", got)
	}
}

// parity has vectors whose class says if two features of very different scales agree in sign.
func parity(tb testing.TB, count int, seed uint64) *dataset {
	tb.Helper()
	random := rand.New(rand.NewPCG(seed, 0))
	var values []float32
	for row := range count {
		sign := float32(2*random.IntN(2) - 1)
		a, b := sign*(0.2+random.Float32()), sign*float32(2*(row%2)-1)*(0.2+random.Float32())
		values = append(values, 5000+1000*a, b/1e6, 42, random.Float32(), 0)
	}
	return store(tb, items.Shape{Channels: 5, Height: 1, Width: 1}, items.Float32, 2, values)
}

func TestLearnsFewVectorsOfAnyScale(t *testing.T) {
	d := parity(t, 200, 1)
	p := d.create(t, 1, nil)
	train(t, p, d.lesson(0, 1000, 1000))
	if got := parity(t, 200, 2).accuracy(t, p); got < 0.97 {
		t.Errorf("the accuracy on new vectors is %.2f", got)
	}
}

func TestScalingComesFromTheGivenRows(t *testing.T) {
	d := store(t, items.Shape{Channels: 1, Height: 1, Width: 1}, items.Float32, 2, []float32{1, 5, 1000})
	d.rows = d.rows[:2]
	folder := t.TempDir()
	must(t, d.create(t, 1, nil).Save(t.Context(), folder))
	model, err := network.Load(filepath.Join(folder, ModelFile))
	must(t, err)
	if mean, scale := model.Weights[network.InputMean][0], model.Weights[network.InputScale][0]; mean != 3 || scale != 0.5 {
		t.Errorf("got the mean %v and the scale %v, want 3 and 0.5", mean, scale)
	}
}

func TestResumesExactlyOnOtherThreads(t *testing.T) {
	for _, preset := range []string{"medium", "scene"} {
		t.Run(preset, func(t *testing.T) { checkResumes(t, map[string]any{"network": preset, "flip": true, "batch": 30}) })
	}
}

func checkResumes(t *testing.T, options map[string]any) {
	t.Helper()
	d := stripes(t, grey, 101, 4)
	whole, halted := d.create(t, 1, options), d.create(t, 3, options)
	train(t, whole, d.lesson(0, 101, 300))
	train(t, halted, d.lesson(0, 101, 300))
	folder, resumed := t.TempDir(), configured(t, 5, options)
	must(t, halted.Save(t.Context(), folder))
	must(t, resumed.Load(t.Context(), folder))
	if !reflect.DeepEqual(d.predict(t, whole), d.predict(t, resumed)) {
		t.Error("the loaded model differs")
	}
	rest := d.lesson(101, 199, 300)
	if train(t, whole, rest) != train(t, resumed, rest) || !reflect.DeepEqual(d.predict(t, whole), d.predict(t, resumed)) {
		t.Error("the resumed model differs")
	}
}

func TestGrowKeepsWhatWasLearned(t *testing.T) {
	d := stripes(t, grey, 60, 2)
	p := d.create(t, 1, nil)
	train(t, p, d.lesson(0, 200, 400))
	before := d.predict(t, p)
	must(t, p.Grow(t.Context(), &sdk.GrowRequest{From: []int{1, 0}}))
	after := d.predict(t, p)
	slices.Reverse(after.Probabilities.Row(0))
	if !slices.Equal(before.Probabilities.Row(0), after.Probabilities.Row(0)) || !reflect.DeepEqual(before.Embeddings, after.Embeddings) {
		t.Error("swapping two classes changed more than their order")
	}
	must(t, p.Grow(t.Context(), &sdk.GrowRequest{From: []int{1, 0, sdk.Fresh}}))
	d = stripes(t, grey, 60, 3)
	train(t, p, d.lesson(0, 600, 600))
	if got := d.accuracy(t, p); got < 0.95 {
		t.Errorf("with a new class, the accuracy is %.2f", got)
	}
}

func TestHeadsLearnApartAndZerosLeaveOneOut(t *testing.T) {
	d := stripes(t, grey, 40, 2)
	p := configured(t, 1, nil)
	must(t, p.Create(t.Context(), &sdk.CreateRequest{Items: d.set, Rows: d.rows, Heads: []int{2, 3}}))
	req := d.lesson(0, 1200, 1200)
	req.Targets = sdk.NewMatrix(1200, 5)
	for i := range req.Rows {
		req.Targets.Row(i)[i%2] = 1
		if i%3 == 0 {
			copy(req.Targets.Row(i)[2:], []float32{0.4, 0.6, 1})
		}
	}
	train(t, p, req)
	got := d.predict(t, p).Probabilities.Row(1)
	if want := []float32{0, 1, 0.2, 0.3, 0.5}; !slices.EqualFunc(got, want, func(a, b float32) bool { return math.Abs(float64(a-b)) < 0.05 }) {
		t.Errorf("got %v, want about %v", got, want)
	}
}

func TestCrossEntropyMatchesFiniteDifferences(t *testing.T) {
	const nudge = 1.0 / 128
	logits, targets := []float32{0.5, -1, 2}, []float32{0.5, 0, 1.25}
	gradients, ignored := make([]float32, 3), make([]float32, 3)
	crossEntropy(gradients, logits, targets)
	for i, got := range gradients {
		above, below := slices.Clone(logits), slices.Clone(logits)
		above[i], below[i] = logits[i]+nudge, logits[i]-nudge
		want := (crossEntropy(ignored, above, targets) - crossEntropy(ignored, below, targets)) / (2 * nudge)
		if math.Abs(float64(got)-want) > 1e-4 {
			t.Errorf("logit %d has the gradient %v, want %v", i, got, want)
		}
	}
}

func TestAugmentationStaysWithinItsOptions(t *testing.T) {
	shape, flips := items.Shape{Channels: 1, Height: 11, Width: 21}, 0
	for seed := range uint64(200) {
		if m := defaults.augment(shape, 0, rand.NewPCG(seed, 0)); m.XX < 0.8 ||
			math.Abs(float64(m.XX*10+m.XY*5+m.X-10)) > 21*defaults.Shift || math.Abs(float64(m.YX*10+m.YY*5+m.Y-5)) > 11*defaults.Shift {
			t.Fatalf("%+v flips the image or moves its centre too far", m)
		}
		if m := (&options{Flip: true}).augment(shape, 0, rand.NewPCG(seed, 0)); m != nil && m.XX == -1 && m.X == 20 {
			flips++
		}
	}
	if flips < 70 || flips > 130 {
		t.Errorf("%d of 200 images were flipped", flips)
	}
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got the error %v, want one with %q", err, text)
	}
}

func TestRefusesBadOptions(t *testing.T) {
	for text, options := range map[string]map[string]any{
		`did you mean "lenet"`: {"network": "lenett"},
		`did you mean "rate"`:  {"rat": 1.0},
		"rate is -1":           {"rate": -1.0},
		"shift is 2":           {"shift": 2.0},
		"layer 2: give one of": {"network": []any{map[string]any{"conv": 8.0}, map[string]any{"pool": 2.0}}},
		`field "dilation"`:     {"network": []any{map[string]any{"conv": 8.0, "dilation": 2.0}}},
		"write a list":         {"network": 3.0},
	} {
		err := New(hclog.NewNullLogger()).Configure(t.Context(), &sdk.Config{Options: options, Threads: 1})
		if wantError(t, err, text); !mistake.Is(err) {
			t.Errorf("%v is not marked as a mistake", err)
		}
	}
}

func TestRefusesBadLessons(t *testing.T) {
	d := parity(t, 10, 1)
	_, err := configured(t, 1, nil).Train(t.Context(), d.lesson(0, 4, 4))
	wantError(t, err, "no model")
	p := d.create(t, 1, nil)
	for text, spoil := range map[string]func(*sdk.TrainRequest){
		"no item 10":       func(r *sdk.TrainRequest) { r.Rows[0] = 10 },
		"no item -1":       func(r *sdk.TrainRequest) { r.Rows[0] = -1 },
		"expected targets": func(r *sdk.TrainRequest) { r.Rows = r.Rows[1:] },
		"a target is":      func(r *sdk.TrainRequest) { r.Targets.Values[0] = float32(math.NaN()) },
		"into a cycle":     func(r *sdk.TrainRequest) { r.Cycle.Done = 5 },
		"the model takes":  func(r *sdk.TrainRequest) { r.Items.Shape = grey },
		"items need":       func(r *sdk.TrainRequest) { r.Items.Count++ },
	} {
		req := d.lesson(0, 4, 4)
		spoil(req)
		_, err := p.Train(t.Context(), req)
		wantError(t, err, text)
	}
}

func TestExtremeValuesAreErrorsAndSpoilNothing(t *testing.T) {
	d := parity(t, 10, 1)
	p := d.create(t, 1, nil)
	before := d.predict(t, p)
	for value, texts := range map[float32][2]string{
		math.MaxFloat32:      {"loss is not finite", "overflows on item 0"},
		float32(math.Inf(1)): {"item 0 holds a value", "item 0 holds a value"},
	} {
		wild := store(t, d.set.Shape, items.Float32, 2, slices.Repeat([]float32{value}, 5))
		_, err := p.Train(t.Context(), wild.lesson(0, 1, 1))
		wantError(t, err, texts[0])
		_, err = p.Predict(t.Context(), &sdk.PredictRequest{Items: wild.set, Rows: wild.rows})
		wantError(t, err, texts[1])
	}
	if !reflect.DeepEqual(before, d.predict(t, p)) {
		t.Error("the model changed")
	}
}

func TestNoticesAReplacedFile(t *testing.T) {
	d, other := parity(t, 10, 1), parity(t, 10, 2)
	p := d.create(t, 1, nil)
	want := other.predict(t, p)
	d.predict(t, p)
	must(t, os.Rename(other.set.Path, d.set.Path))
	if !reflect.DeepEqual(want, d.predict(t, p)) {
		t.Error("it read the old file")
	}
}

func TestEmptyAndCancelledCalls(t *testing.T) {
	d := parity(t, 10, 1)
	p := d.create(t, 2, nil)
	if loss := train(t, p, d.lesson(0, 0, 0)); loss != 0 {
		t.Errorf("no items have the loss %v", loss)
	}
	_, err := p.Predict(t.Context(), &sdk.PredictRequest{Items: d.set})
	must(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, trainErr := p.Train(ctx, d.lesson(0, 10, 10))
	_, predictErr := p.Predict(ctx, &sdk.PredictRequest{Items: d.set, Rows: d.rows})
	if !errors.Is(trainErr, context.Canceled) || !errors.Is(predictErr, context.Canceled) {
		t.Errorf("cancelled calls returned %v and %v", trainErr, predictErr)
	}
}
