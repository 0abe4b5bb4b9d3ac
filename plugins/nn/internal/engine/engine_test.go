package engine

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"example.com/abl/plugins/internal/kernel"
	"example.com/abl/sdk/items"
	"example.com/abl/sdk/network"
)

func shape(channels, height, width int) items.Shape {
	return items.Shape{Channels: channels, Height: height, Width: width}
}

var networks = map[string]network.Description{
	"linear":         {Input: shape(5, 1, 1)},
	"vector":         {Input: shape(13, 1, 1), Layers: []network.Layer{{Dense: 19}, {Dense: 7}}},
	"dense on image": {Input: shape(2, 3, 5), Layers: []network.Layer{{Dense: 9}}},
	"lenet":          {Input: shape(1, 16, 16), Layers: []network.Layer{{Conv: 6, Kernel: 5, Pool: 2}, {Conv: 16, Kernel: 5, Pool: 2}, {Dense: 12}}},
	"odd colour":     {Input: shape(3, 11, 7), Layers: []network.Layer{{Conv: 5, Pad: true, Pool: 2}, {Conv: 9, Pad: true}, {Conv: 3, Kernel: 2}}},
	"many channels":  {Input: shape(1, 13, 10), Layers: []network.Layer{{Conv: 16, Pad: true}, {Conv: 20, Pad: true, Pool: 2}, {Conv: 16, Pool: 2}, {Dense: 5}}},
	"tiles":          {Input: shape(1, 6, 4), Layers: []network.Layer{{Conv: 17, Pad: true}, {Conv: 16, Pad: true}, {Conv: 3}}},
	"global pooling": {Input: shape(2, 9, 12), Layers: []network.Layer{{Conv: 4, Kernel: 1, Pool: 3}, {Conv: 10, Pad: true, Pool: 99}}},
	"strides":        {Input: shape(3, 13, 10), Layers: []network.Layer{{Conv: 16, Stride: 2, Pad: true}, {Conv: 5, Kernel: 2, Stride: 3, Global: network.GlobalMean}}},
	"scene":          {Input: shape(3, 9, 12), Layers: []network.Layer{{Conv: 16, Pad: true, Pool: 2, Norm: true}, {Conv: 17, Pad: true, Pool: 2, Norm: true}, {Conv: 9, Pad: true, Norm: true, Global: network.GlobalMax}}},
	"mixed":          {Input: shape(1, 7, 8), Layers: []network.Layer{{Conv: 16, Pad: true}, {Conv: 4, Norm: true}, {Conv: 6, Pad: true, Pool: 99, Norm: true}, {Dense: 5}}},
	"residual":       {Input: shape(3, 5, 6), Layers: []network.Layer{{Residual: 16}, {Residual: 16}, {Residual: 16}, {Residual: 20, Stride: 2, Global: network.GlobalMean}}},
	"large tiles":    {Input: shape(1, 11, 14), Layers: []network.Layer{{Conv: 17, Pad: true}, {Conv: 9, Pad: true, Norm: true, Global: network.GlobalMean}}},
	"pooled tiles":   {Input: shape(1, 11, 8), Layers: []network.Layer{{Conv: 16, Pad: true}, {Conv: 9, Pad: true, Pool: 2, Norm: true}, {Conv: 5, Kernel: 2, Norm: true}}},
	"one row":        {Input: shape(1, 1, 17), Layers: []network.Layer{{Conv: 4, Kernel: 5, Pad: true, Pool: 2}, {Conv: 3, Pad: true}, {Dense: 6}}},
}

// A trial is a model with some items. An item's loss is a weighted sum of its logits.
type trial struct {
	model           *network.Model
	inputs, factors [][]float64
}

func newTrial(t *testing.T, description network.Description, count int) *trial {
	t.Helper()
	description.Heads = []int{3, 2}
	model, err := network.New(description, 1)
	if err != nil {
		t.Fatal(err)
	}
	random := rand.New(rand.NewPCG(2, 3))
	draw := func(n int) (values []float64) {
		for range n {
			values = append(values, float64(float32(random.NormFloat64())))
		}
		return values
	}
	stages, _ := description.Stages()
	for _, stage := range stages {
		for i, value := range draw(stage.Out.Channels) {
			model.Weights[stage.BiasName()][i] = float32(0.1 + value/10)
			if stage.Norm {
				model.Weights[stage.ScaleName()][i] = float32(0.5 + value/2) // some are negative
			}
		}
	}
	tr := &trial{model: model}
	for range count {
		tr.inputs, tr.factors = append(tr.inputs, draw(description.Input.Size())), append(tr.factors, draw(5))
	}
	return tr
}

func (tr *trial) feed(_, i int, into Input) {
	in := tr.model.Input
	for j, value := range tr.inputs[i] {
		into.Values[j/in.Width%in.Height*into.Row+j%in.Width*into.Pixel+j/in.Width/in.Height] = float32(value)
	}
}

func (tr *trial) train(t *testing.T, set kernel.Set, threads, batch int, rate float64) *Engine {
	t.Helper()
	e, err := New(tr.model, set, threads)
	if err != nil {
		t.Fatal(err)
	}
	e.work = workerWork // so that even these small networks use every worker
	if _, err = e.Train(t.Context(), tr.lesson(batch, rate)); err != nil {
		t.Fatal(err)
	}
	return e
}

func (tr *trial) lesson(batch int, rate float64) *Lesson {
	return &Lesson{
		Count: len(tr.inputs), Batch: batch, Feed: tr.feed, Rate: func(int, int) float64 { return rate },
		Judge: func(i int, _, gradients []float32) float64 {
			for j, factor := range tr.factors[i] {
				gradients[j] = float32(factor)
			}
			return 0
		},
	}
}

// checkGradients reads the gradients from Adam's first moment, which after one step is a tenth of them.
func (tr *trial) checkGradients(t *testing.T) {
	t.Helper()
	slopes := map[*float32]float64{}
	for _, set := range kernel.Available() {
		for name, means := range tr.train(t, set, 1, len(tr.inputs), 0).Model().Mean {
			for i := 0; i < len(means); i += len(means)/5 + 1 {
				weight := &tr.model.Weights[name][i]
				if _, known := slopes[weight]; !known {
					slopes[weight] = tr.slope(weight)
				}
				if got, want := 10*float64(means[i]), slopes[weight]; !near(got, want) {
					t.Errorf("%s: %s[%d] has the gradient %v, want %v", set.Name(), name, i, got, want)
				}
			}
		}
	}
}

func near(got, want float64) bool { return math.Abs(got-want) <= 2e-6+1e-4*math.Abs(want) }

func TestGradientsMatchFiniteDifferences(t *testing.T) {
	for name, description := range networks {
		t.Run(name, func(t *testing.T) { newTrial(t, description, 5).checkGradients(t) })
	}
}

func randomLayer(random *rand.Rand, channels int) network.Layer {
	if random.IntN(3) == 0 {
		return network.Layer{Residual: channels + random.IntN(2)*random.IntN(15), Stride: 1 + random.IntN(4)/3}
	}
	return network.Layer{
		Conv: []int{5, 16, 19}[random.IntN(3)], Kernel: []int{1, 3, 3, 3, 5}[random.IntN(5)], Stride: 1 + random.IntN(5)/4,
		Pad: random.IntN(3) > 0, Pool: []int{1, 1, 2, 3}[random.IntN(4)], Norm: random.IntN(4) > 0,
	}
}

// randomNetwork keeps a few pixels in every map, because normalising fewer magnifies rounding.
func randomNetwork(random *rand.Rand) network.Description {
	d := network.Description{Input: shape(1+random.IntN(3), 3+random.IntN(9), 3+random.IntN(9)), Heads: []int{2}}
	for channels := d.Input.Channels; len(d.Layers) < 3; {
		d.Layers = append(d.Layers, randomLayer(random, channels))
		if stages, err := d.Stages(); err != nil || stages[len(stages)-1].In.Size() < 4*stages[len(stages)-1].In.Channels {
			d.Layers = d.Layers[:len(d.Layers)-1]
		} else {
			channels = stages[len(stages)-1].In.Channels
		}
	}
	d.Layers[2].Global = []network.Global{"", network.GlobalMax, network.GlobalMean}[random.IntN(3)]
	return d
}

func TestGradientsOfRandomNetworks(t *testing.T) {
	for seed := range uint64(6) {
		d := randomNetwork(rand.New(rand.NewPCG(seed, 0)))
		t.Run(fmt.Sprint(d.Input, d.Layers), func(t *testing.T) { newTrial(t, d, 5).checkGradients(t) })
	}
}

// On a flat image every cell of a window ties, and stays tied when a weight moves.
func TestTiedWindowsCountOnce(t *testing.T) {
	tr := newTrial(t, networks["lenet"], 3)
	for _, input := range tr.inputs {
		for i := range input {
			input[i] = input[0]
		}
	}
	tr.checkGradients(t)
}

func TestPredictMatchesDefinition(t *testing.T) {
	for name, description := range networks {
		for _, set := range kernel.Available() {
			t.Run(name+"/"+set.Name(), func(t *testing.T) {
				tr := newTrial(t, description, 37)
				e := tr.train(t, set, 3, 16, 0.01)
				tr.model = e.Model()
				size := e.EmbeddingSize()
				logits, embeddings := make([][]float32, 37), make([]float32, 37*size)
				err := e.Predict(t.Context(), &Prediction{
					Count: 37, Feed: tr.feed, Embeddings: embeddings,
					Read: func(i int, values []float32) { logits[i] = append(logits[i], values...) },
				})
				if err != nil {
					t.Fatal(err)
				}
				wantEmbeddings, wantLogits := textbook{model: tr.model}.run(tr.inputs)
				for i := range tr.inputs {
					checkNear(t, fmt.Sprint("logits of item ", i), logits[i], wantLogits[i])
					checkNear(t, fmt.Sprint("embedding of item ", i), embeddings[i*size:][:size], wantEmbeddings[i])
				}
			})
		}
	}
}

func checkNear(t *testing.T, what string, got []float32, want []float64) {
	t.Helper()
	for i := range want {
		if !near(float64(got[i]), want[i]) {
			t.Fatalf("%s: got %v, want %v", what, got, want)
		}
	}
}

// However short the training, a batch is predicted as it would be trained on.
func TestStatisticsFollowTheWeights(t *testing.T) {
	for _, name := range []string{"scene", "residual"} {
		tr := newTrial(t, networks[name], 9)
		model := tr.train(t, kernel.Available()[0], 1, 9, 0.1).Model()
		_, got := textbook{model: model}.run(tr.inputs)
		_, want := textbook{model: model, training: true}.run(tr.inputs)
		if !slices.EqualFunc(slices.Concat(got...), slices.Concat(want...), near) {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
}

func TestADivergedStepLeavesNoTrace(t *testing.T) {
	for _, name := range []string{"lenet", "mixed"} {
		tr := newTrial(t, networks[name], 9)
		e, err := New(tr.model, kernel.Available()[0], 1)
		if err != nil {
			t.Fatal(err)
		}
		spoilt := tr.lesson(9, 0.1)
		spoilt.Judge = func(int, []float32, []float32) float64 { return math.NaN() }
		if _, err := e.Train(t.Context(), spoilt); !errors.Is(err, ErrDiverged) {
			t.Fatalf("%s: got the error %v", name, err)
		}
		_, err = e.Train(t.Context(), tr.lesson(9, 0.1))
		if err != nil || !reflect.DeepEqual(e.Model(), tr.train(t, kernel.Available()[0], 1, 9, 0.1).Model()) {
			t.Errorf("%s: the next step differs (%v)", name, err)
		}
	}
}

func TestThreadsChangeNothing(t *testing.T) {
	for name, description := range networks {
		for _, set := range kernel.Available() {
			tr := newTrial(t, description, 70)
			want := tr.train(t, set, 1, 40, 0.01).Model()
			for _, threads := range []int{2, 3, 16} {
				if !reflect.DeepEqual(want, tr.train(t, set, threads, 40, 0.01).Model()) {
					t.Errorf("%s on %s: %d threads differ from one", name, set.Name(), threads)
				}
			}
		}
	}
}
