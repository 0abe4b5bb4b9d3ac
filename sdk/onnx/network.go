package onnx

import (
	"example.com/abl/sdk/network"
)

// The ends of the models that the bundled backends export.
const (
	ItemsName         Value = "items"
	probabilitiesName Value = "probabilities"
)

// ClassesNote is the entry in an exported file's metadata that names the classes of each output.
const ClassesNote = "abl.classes"

// FromNetwork returns a model as sdk.Exporter describes it.
func FromNetwork(m *network.Model) (*Model, error) {
	g := NewGraph()
	return g.Classify(m, g.Input(Port{ItemsName, Float32, Batch(Any, m.Input)}))
}

// Classify finishes a graph with a network, which turns a batch of unscaled items into probabilities.
func (g *Graph) Classify(m *network.Model, batch Value) (*Model, error) {
	stages, err := m.Stages()
	if err != nil {
		return nil, err
	}
	stored := func(name string, shape ...int) Value { return g.Floats(m.Weights[name], shape...) }
	channels := PerChannel(m.Input.Channels, m.Input)
	batch = g.Op("Mul", g.Op("Sub", batch, stored(network.InputMean, channels...)), stored(network.InputScale, channels...))
	pass := &Pass{Graph: g, Tensor: stored}
	if m.Centres() > 0 {
		batch = pass.radial(batch, m.Centres(), m.Input.Channels)
	}
	traces := pass.Forward(stages, batch)
	g.Output(Port{probabilitiesName, Float32, []int{Any, m.Classes()}}, g.Softmax(traces[len(traces)-1].Out, m.Heads))
	return g.Model(), nil
}

// Softmax turns the logits of each head into probabilities.
func (g *Graph) Softmax(logits Value, heads []int) Value {
	parts := g.Heads(logits, heads)
	for i, part := range parts {
		parts[i] = g.Op("Softmax", part, Int("axis", 1))
	}
	return g.Join(1, parts...)
}

// Heads cuts rows that hold heads side by side into a tensor for each.
func (g *Graph) Heads(rows Value, heads []int) []Value {
	if len(heads) == 1 {
		return []Value{rows}
	}
	parts, next := make([]Value, len(heads)), 0
	for i, classes := range heads {
		places := make([]int, classes)
		for class := range places {
			places[class] = next + class
		}
		parts[i], next = g.Pick(rows, 1, places...), next+classes
	}
	return parts
}

// Join puts tensors end to end along an axis.
func (g *Graph) Join(axis int, parts ...Value) Value {
	if len(parts) == 1 {
		return parts[0]
	}
	arguments := []Argument{Int("axis", axis)}
	for _, part := range parts {
		arguments = append(arguments, part)
	}
	return g.Op("Concat", arguments...)
}

// A Pass adds the stages of a network to a graph.
type Pass struct {
	*Graph
	// Tensor gives one of the network's tensors.
	Tensor func(name string, shape ...int) Value
	// Training normalises by the batch's own statistics, and notes who wins each pooling.
	Training bool
}

// A Trace is what a stage computed, which is what its gradient needs.
type Trace struct {
	In             Value // flat, unless the stage is a convolution
	Product        Value // of the weights, with any bias
	Pooled         Value
	Mean, Variance Value // with Norm
	Active         Value // after ReLU
	Out            Value
	// In training, the places of the maxima in the whole of Product and of Active, where they are pooled.
	Winners, GlobalWinners Value
}

// Forward carries a standardised batch through the stages. The last trace's In is the embedding,
// and its Out the logits.
func (p *Pass) Forward(stages []network.Stage, x Value) []Trace {
	traces := make([]Trace, len(stages))
	for i, stage := range stages {
		var shortcut Value
		if stage.Shortcut {
			shortcut = p.shortcut(stages[i-1], traces[i-1].In)
		}
		if stage.Kind == network.Convolution {
			traces[i] = p.convolution(stage, x, shortcut)
		} else {
			traces[i] = p.dense(stage, x)
		}
		x = traces[i].Out
	}
	return traces
}

func (p *Pass) radial(x Value, count, features int) Value {
	centres := p.Tensor(network.RadialCentres, count, features)
	squaredNorms := func(rows Value) Value { return p.Op("ReduceSum", p.Op("Mul", rows, rows), p.List(1)) }
	norms := p.Op("Add", squaredNorms(x), p.Op("Transpose", squaredNorms(centres)))
	distances := p.Op("Relu", p.Op("Gemm", x, centres, norms, float("alpha", -2), Int("transB", 1)))
	near := p.Op("Exp", p.Op("Mul", distances, p.Op("Neg", p.Tensor(network.RadialFalloff, 1))))
	likeness := p.Op("Add", near, p.Op("Pow", near, p.Scalar(network.RadialPower)))
	return p.Op("Gemm", likeness, p.Tensor(network.RadialWeight, count, count), p.Tensor(network.RadialBias, count), Int("transB", 1))
}

func (p *Pass) dense(s network.Stage, x Value) (t Trace) {
	t.In = p.Op("Flatten", x)
	t.Product = p.Op("Gemm", t.In, p.Tensor(s.WeightName(), s.WeightShape()...), p.Tensor(s.BiasName(), s.Out.Channels), Int("transB", 1))
	if t.Out = t.Product; s.Kind == network.Hidden {
		t.Active = p.Op("Relu", t.Product)
		t.Out = t.Active
	}
	return t
}

func (p *Pass) convolution(s network.Stage, x, shortcut Value) Trace {
	arguments := append(Geometry(s), x, p.Tensor(s.WeightName(), s.WeightShape()...))
	if !s.Norm {
		arguments = append(arguments, p.Tensor(s.BiasName(), s.Out.Channels))
	}
	t := Trace{In: x, Product: p.Op("Conv", arguments...)}
	t.Pooled, t.Winners = p.pool(t.Product, s.PoolHeight, s.PoolWidth)
	if x = t.Pooled; s.Norm {
		t.Mean, t.Variance = p.statistics(s, x)
		x = p.Op("BatchNormalization", x, p.Tensor(s.ScaleName(), s.Out.Channels), p.Tensor(s.BiasName(), s.Out.Channels),
			t.Mean, t.Variance, float("epsilon", network.NormEpsilon))
	}
	if shortcut != "" {
		x = p.Op("Add", x, shortcut)
	}
	t.Active = p.Op("Relu", x)
	switch t.Out = t.Active; s.Global {
	case network.GlobalMax:
		t.Out, t.GlobalWinners = p.pool(t.Active, s.Map.Height, s.Map.Width)
	case network.GlobalMean:
		t.Out = p.Op("GlobalAveragePool", t.Active)
	}
	return t
}

// Geometry is the attributes of a stage's convolution.
func Geometry(s network.Stage) []Argument {
	return []Argument{
		Ints("kernel_shape", s.Kernel, s.Kernel), Ints("strides", s.Stride, s.Stride), Ints("pads", s.Padding, s.Padding, s.Padding, s.Padding),
	}
}

func (p *Pass) pool(x Value, height, width int) (pooled, winners Value) {
	arguments := []Argument{x, Ints("kernel_shape", height, width), Ints("strides", height, width)}
	switch {
	case height*width == 1:
		return x, ""
	case !p.Training:
		return p.Op("MaxPool", arguments...), ""
	}
	results := p.Ops("MaxPool", 2, arguments...)
	return results[0], results[1]
}

func (p *Pass) statistics(s network.Stage, x Value) (mean, variance Value) {
	if !p.Training {
		return p.Tensor(s.MeanName(), s.Out.Channels), p.Tensor(s.VarianceName(), s.Out.Channels)
	}
	mean = p.ChannelMean(x)
	centred := p.Op("Sub", x, p.ByChannel(mean))
	return mean, p.ChannelMean(p.Op("Mul", centred, centred))
}

// ChannelMean averages a batch of maps to one value for each channel. It needs an opset below 18.
func (g *Graph) ChannelMean(maps Value) Value {
	return g.Op("ReduceMean", g.Op("GlobalAveragePool", maps), Ints("axes", 0, 2, 3), Int("keepdims", 0))
}

// ByChannel shapes a value for each channel so that it applies to a batch of maps.
func (g *Graph) ByChannel(values Value) Value { return g.Reshape(values, Any, 1, 1) }

// shortcut carries the input of a residual block's first stage to the end of the block.
func (p *Pass) shortcut(first network.Stage, x Value) Value {
	projection, weights, needed := p.Projection(first)
	if !needed {
		return x
	}
	return p.Op("Conv", append(Geometry(projection), x, weights)...)
}

// Projection is the convolution that does what a shortcut does to the input of a block's first
// stage: it skips rows and columns, and adds channels of zeros.
func (g *Graph) Projection(first network.Stage) (s network.Stage, weights Value, needed bool) {
	if first.Stride == 1 && first.In.Channels == first.Out.Channels {
		return s, "", false
	}
	s = first
	s.Kernel, s.Padding = 1, 0
	identity := make([]float32, s.Out.Channels*s.In.Channels)
	for channel := range s.In.Channels {
		identity[channel*s.In.Channels+channel] = 1
	}
	return s, g.Floats(identity, s.WeightShape()...), true
}
