package step

import (
	"slices"

	"example.com/abl/plugins/nn"
	"example.com/abl/sdk/network"
	"example.com/abl/sdk/onnx"
)

// A layout puts named tensors end to end in one vector, so that the optimiser is a dozen
// operations whatever the network's depth.
type layout []tensor

type tensor struct {
	name        string
	shape       []int
	size        int
	pace, decay float32 // shares of the learning rate and of the weight decay
}

// learned lays out what the optimiser changes.
func learned(stages []network.Stage) (l layout) {
	for _, s := range stages {
		channels, pace := s.Out.Channels, nn.Pace(s.FanIn())
		l = append(l, tensor{s.WeightName(), s.WeightShape(), channels * s.FanIn(), pace, 1})
		if s.Norm {
			pace = 1
			l = append(l, byChannel(s, s.ScaleName(), pace))
		}
		l = append(l, byChannel(s, s.BiasName(), pace))
	}
	return l
}

// measured lays out the statistics that prediction normalises by.
func measured(stages []network.Stage) (l layout) {
	for _, s := range stages {
		if s.Norm {
			l = append(l, byChannel(s, s.MeanName(), 0), byChannel(s, s.VarianceName(), 0))
		}
	}
	return l
}

func byChannel(s network.Stage, name string, pace float32) tensor {
	return tensor{name: name, shape: []int{s.Out.Channels}, size: s.Out.Channels, pace: pace}
}

func (l layout) size() (size int) {
	for _, t := range l {
		size += t.size
	}
	return size
}

// pack has zeros for a tensor that is missing.
func (l layout) pack(tensors network.Tensors) []float32 {
	vector, next := make([]float32, l.size()), 0
	for _, t := range l {
		copy(vector[next:], tensors[t.name])
		next += t.size
	}
	return vector
}

func (l layout) unpack(vector []float32, into network.Tensors) {
	for _, t := range l {
		into[t.name], vector = slices.Clone(vector[:t.size]), vector[t.size:]
	}
}

// spread is a constant vector that has each tensor's share at all its places.
func (l layout) spread(g *onnx.Graph, share func(tensor) float32) onnx.Value {
	var vector []float32
	for _, t := range l {
		vector = append(vector, slices.Repeat([]float32{share(t)}, t.size)...)
	}
	return g.Floats(vector, len(vector))
}

// split gives the tensors in a graph's vector, as onnx.Pass asks for them.
func (l layout) split(g *onnx.Graph, vector onnx.Value) func(string, ...int) onnx.Value {
	sizes, values := make([]int, len(l)), map[string]onnx.Value{}
	for i, t := range l {
		sizes[i] = t.size
	}
	for i, part := range g.Ops("Split", len(l), vector, g.List(sizes...)) {
		values[l[i].name] = g.Reshape(part, l[i].shape...)
	}
	return func(name string, _ ...int) onnx.Value { return values[name] }
}

func (l layout) join(g *onnx.Graph, values map[string]onnx.Value) onnx.Value {
	parts := make([]onnx.Value, len(l))
	for i, t := range l {
		parts[i] = g.Reshape(values[t.name], onnx.Any)
	}
	return g.Join(0, parts...)
}
