package step

import (
	"slices"

	"example.com/abl/plugins/nn"
	"example.com/abl/sdk/items"
	"example.com/abl/sdk/network"
	"example.com/abl/sdk/onnx"
)

// A plan is a network's shape, from which its graphs are built. They take the weights as inputs,
// so one session serves however those change.
type plan struct {
	network.Description
	stages            []network.Stage
	learned, measured layout
}

func floats(name onnx.Value, shape ...int) onnx.Port {
	return onnx.Port{Name: name, Type: onnx.Float32, Shape: shape}
}

// fed is the shape of a batch as nn.Feeder writes it, with the channels last.
func fed(count int, item items.Shape) []int {
	return []int{count, item.Height, item.Width, item.Channels}
}

func (p *plan) batchInput(g *onnx.Graph) onnx.Value {
	return g.Input(floats("items", fed(onnx.Any, p.Fed())...))
}

func (p *plan) forward(g *onnx.Graph, tensors layout, vector, batch onnx.Value, training bool) (*onnx.Pass, []onnx.Trace) {
	pass := &onnx.Pass{Graph: g, Tensor: tensors.split(g, vector), Training: training}
	return pass, pass.Forward(p.stages, g.Op("Transpose", batch, onnx.Ints("perm", 0, 3, 1, 2)))
}

// prediction takes the learned and measured tensors as one vector, and items. It gives logits and embeddings.
func (p *plan) prediction() *onnx.Model {
	g, all := onnx.NewGraph(), slices.Concat(p.learned, p.measured)
	_, traces := p.forward(g, all, g.Input(floats("weights", all.size())), p.batchInput(g), false)
	output := traces[len(traces)-1]
	g.Output(floats("logits"), output.Out)
	g.Output(floats("embeddings"), output.In)
	return g.Model()
}

// calibration takes the learned tensors and a batch, and gives the batch's measured tensors.
func (p *plan) calibration() *onnx.Model {
	g, statistics := onnx.NewGraph(), map[string]onnx.Value{}
	_, traces := p.forward(g, p.learned, g.Input(floats("weights", p.learned.size())), p.batchInput(g), true)
	for i, s := range p.stages {
		statistics[s.MeanName()], statistics[s.VarianceName()] = traces[i].Mean, traces[i].Variance
	}
	g.Output(floats("statistics"), p.measured.join(g, statistics))
	return g.Model()
}

// stateNames are the vectors that each step hands to the next: the learned tensors, and Adam's moments.
var stateNames = [3]onnx.Value{"weights", "mean", "square"}

// training takes the state, items, targets, the bounds of each step's items, and each step's
// constants. It gives the new state and each step's loss.
//
// The steps are a loop inside the graph because the binding cannot leave a tensor on a GPU between
// runs. This way the state crosses the bus once for many steps.
func (p *plan) training() *onnx.Model {
	g := onnx.NewGraph()
	var state []onnx.Argument
	for _, name := range stateNames {
		state = append(state, g.Input(floats(name, p.learned.size())))
	}
	run := stretch{
		items: p.batchInput(g), targets: g.Input(floats("targets", onnx.Any, p.Classes())),
		bounds:    g.Input(onnx.Port{Name: "bounds", Type: onnx.Int64, Shape: []int{onnx.Any, 2, 1}}),
		constants: g.Input(floats("constants", onnx.Any, adamConstants)),
		pace:      p.learned.spread(g, func(t tensor) float32 { return t.pace }),
		decay:     p.learned.spread(g, func(t tensor) float32 { return t.decay }),
	}
	steps := g.Op("Squeeze", g.Pick(g.Op("Shape", run.bounds), 0, 0))
	const noCondition = onnx.Value("")
	loop := append([]onnx.Argument{onnx.Subgraph("body", p.step(g.Body(), run)), steps, noCondition}, state...)
	for _, result := range g.Ops("Loop", len(state)+1, loop...) {
		g.Output(floats(g.Fresh("result")), result)
	}
	return g.Model()
}

// A stretch is what all the steps of a run read.
type stretch struct{ items, targets, bounds, constants, pace, decay onnx.Value }

// step fills in the body of the loop.
func (p *plan) step(g *onnx.Graph, run stretch) *onnx.Graph {
	scalar := func(of onnx.Type) onnx.Port { return onnx.Port{Name: g.Fresh("scalar"), Type: of, Shape: []int{}} }
	vector := func() onnx.Port { return floats(g.Fresh("state"), p.learned.size()) }
	number, going := g.Input(scalar(onnx.Int64)), g.Input(scalar(onnx.Bool))
	state := [3]onnx.Value{g.Input(vector()), g.Input(vector()), g.Input(vector())}

	bounds := g.Ops("Split", 2, g.Reshape(g.Op("Gather", run.bounds, number), 2))
	batch := func(rows onnx.Value) onnx.Value { return g.Op("Slice", rows, bounds[0], bounds[1]) }
	pass, traces := p.forward(g, p.learned, state[0], batch(run.items), true)
	loss, gradient := crossEntropy(g, traces[len(traces)-1].Out, batch(run.targets), p.Heads)
	gradient = p.learned.join(g, differentiate(pass, p.stages, traces, gradient))

	g.Output(scalar(onnx.Bool), going)
	for _, next := range run.adam(g, number, state, gradient) {
		g.Output(vector(), next)
	}
	g.Output(scalar(onnx.Float32), loss)
	return g
}

const adamConstants = 7

// constantsOf gives a step's constants in the order that adam reads them.
func constantsOf(lesson *nn.Lesson, number, first, end int) []float32 {
	u := lesson.Update(number, first, end)
	return []float32{u.Beta1, u.Gain1, u.Beta2, u.Gain2, 1 - u.Keep, u.Rate, u.Epsilon}
}

func (run stretch) adam(g *onnx.Graph, number onnx.Value, state [3]onnx.Value, gradient onnx.Value) [3]onnx.Value {
	c := g.Ops("Split", adamConstants, g.Op("Gather", run.constants, number))
	beta1, gain1, beta2, gain2, shrink, rate, epsilon := c[0], c[1], c[2], c[3], c[4], c[5], c[6]
	mul := func(a, b onnx.Value) onnx.Value { return g.Op("Mul", a, b) }
	add := func(a, b onnx.Value) onnx.Value { return g.Op("Add", a, b) }
	const trace = 1e-15 // keeps the moments of a dead unit from decaying to denormals, which are slow
	gradient = add(gradient, g.Scalar(trace))
	mean := add(mul(state[1], beta1), mul(gradient, gain1))
	square := add(mul(state[2], beta2), mul(mul(gradient, gradient), gain2))
	move := g.Op("Div", mul(mul(run.pace, rate), mean), add(g.Op("Sqrt", square), epsilon))
	return [3]onnx.Value{g.Op("Sub", state[0], add(move, mul(mul(run.decay, shrink), state[0]))), mean, square}
}
