package network

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"example.com/abl/sdk"
	"example.com/abl/sdk/mistake"
	"example.com/abl/sdk/vectors"
)

// The tensors that standardise an item: each channel becomes (value - mean) * scale.
const (
	InputMean  = "input.mean"
	InputScale = "input.scale"
)

// Tensors holds values by name, each in row-major order.
type Tensors map[string][]float32

// A Model is a network with its weights, and Adam's state if it is being trained.
type Model struct {
	Description
	Weights Tensors
	// Steps counts the updates in the moments, which are empty when it is zero.
	// They have a tensor for each stage's weights, biases and scales.
	Steps        int
	Mean, Square Tensors
}

// New returns an untrained model, which does not scale its input. A radial layer is all zeros.
func New(description Description, seed uint64) (*Model, error) {
	stages, err := description.Stages()
	if err != nil {
		return nil, err
	}
	weights := Tensors{}
	for _, t := range description.frozen() {
		weights[t.name] = make([]float32, t.size())
	}
	weights[InputScale] = ones(description.Input.Channels)
	random := rand.New(rand.NewPCG(seed, 0))
	for _, stage := range stages {
		weights[stage.WeightName()] = stage.draw(stage.Out.Channels, random)
		weights[stage.BiasName()] = make([]float32, stage.Out.Channels)
		if stage.Norm {
			weights[stage.ScaleName()] = ones(stage.Out.Channels)
			weights[stage.MeanName()] = make([]float32, stage.Out.Channels)
			weights[stage.VarianceName()] = ones(stage.Out.Channels)
		}
	}
	return &Model{Description: description, Weights: weights}, nil
}

func ones(n int) []float32 { return slices.Repeat([]float32{1}, n) }

// draw returns starting weights for some output channels.
func (s Stage) draw(channels int, random *rand.Rand) []float32 {
	bound := float32(math.Sqrt(2 / float64(s.FanIn())))
	weights := make([]float32, channels*s.FanIn())
	for i := range weights {
		weights[i] = bound * (2*random.Float32() - 1)
	}
	return weights
}

// Grow returns the model with other classes in one head. The two share the tensors of hidden layers.
func (m *Model) Grow(req *sdk.GrowRequest) (*Model, error) {
	sources, err := m.sources(req)
	if err != nil {
		return nil, err
	}
	grown := *m
	grown.Heads = slices.Clone(m.Heads)
	grown.Heads[req.Head] = len(req.From)
	stages, err := grown.Stages()
	if err != nil {
		return nil, err
	}
	output := stages[len(stages)-1]
	grown.Weights = output.pick(m.Weights, sources)
	if m.Steps > 0 {
		grown.Mean, grown.Square = output.pick(m.Mean, sources), output.pick(m.Square, sources)
	}
	random := rand.New(rand.NewPCG(req.Seed, 0))
	for class, source := range sources {
		if source == sdk.Fresh {
			copy(grown.Weights[output.WeightName()][class*output.FanIn():], output.draw(1, random))
		}
	}
	return &grown, nil
}

// sources extends req.From to the classes of all heads.
func (m *Model) sources(req *sdk.GrowRequest) ([]int, error) {
	if req.Head < 0 || req.Head >= len(m.Heads) {
		return nil, mistake.Errorf("cannot grow head %d of a model with %d", req.Head, len(m.Heads))
	}
	first, classes := vectors.Sum(m.Heads[:req.Head]), m.Heads[req.Head]
	sources := make([]int, m.Classes())
	for class := range sources {
		sources[class] = class
	}
	from := slices.Clone(req.From)
	for i, class := range from {
		if class < sdk.Fresh || class >= classes {
			return nil, mistake.Errorf("cannot copy class %d of a head with %d", class, classes)
		}
		if class != sdk.Fresh {
			from[i] += first
		}
	}
	return slices.Replace(sources, first, first+classes, from...), nil
}

// pick rearranges the stage's output channels. Fresh ones are zero.
func (s Stage) pick(tensors Tensors, sources []int) Tensors {
	picked := maps.Clone(tensors)
	for name, size := range map[string]int{s.WeightName(): s.FanIn(), s.BiasName(): 1} {
		picked[name] = make([]float32, len(sources)*size)
		for i, source := range sources {
			if source != sdk.Fresh {
				copy(picked[name][i*size:], tensors[name][source*size:][:size])
			}
		}
	}
	return picked
}
