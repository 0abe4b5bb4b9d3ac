package network

import "example.com/abl/sdk/items"

// Kind is what a stage computes.
type Kind int

// The kinds of stage.
const (
	Convolution Kind = iota // as Stage describes
	Hidden                  // fully connected, then ReLU
	Output                  // fully connected
)

// Global is a way to reduce each channel of a map to one value.
type Global string

// The kinds of global pooling.
const (
	GlobalMax  Global = "max"
	GlobalMean Global = "mean"
)

// NormEpsilon is added to a variance before its root is taken.
const NormEpsilon = 1e-5

// A Stage is one matrix of weights fitted to its input. A layer is one stage, and a residual block two.
//
// A convolution does these things, in this order:
//
//  1. It correlates its input, inside Padding zeros, with its weights, at every Stride-th row and
//     column from the first. Unless Norm is set, it adds the bias.
//  2. It takes the maximum of each PoolHeight x PoolWidth window. Windows do not overlap, and
//     incomplete ones are dropped. The result has the shape Map.
//  3. With Norm, each channel becomes (x - mean) / √(variance + NormEpsilon) * scale + bias.
//     In training, mean and variance are those of x over the step's whole batch and all positions
//     (the variance divided by n, not n - 1), and the gradient goes through them. In prediction
//     they are the stored tensors, which the trainer keeps near the averages of those of its batches.
//     Normalising after pooling leaves the convolution's gradient sparse.
//  4. With Shortcut, it adds the input of the stage before it, taken at every row and column that
//     is a multiple of that stage's Stride, with channels of zeros after its own (option A of He et al., 2016).
//  5. It applies ReLU.
//  6. With Global, it reduces each channel to one value.
type Stage struct {
	Kind    Kind
	Name    string
	In, Out items.Shape
	// Convolutions only.
	Map                     items.Shape // the same as Out, unless Global is set
	Kernel, Padding, Stride int
	PoolHeight, PoolWidth   int
	Norm, Shortcut          bool
	Global                  Global
}

// WeightName names the stage's weights.
func (s Stage) WeightName() string { return s.Name + ".weight" }

// BiasName names the stage's biases, one for each output channel.
func (s Stage) BiasName() string { return s.Name + ".bias" }

// ScaleName names the factors of a stage with Norm, one for each output channel. They are learned.
func (s Stage) ScaleName() string { return s.Name + ".scale" }

// MeanName names the means that a stage with Norm predicts with. They are measured, not learned.
func (s Stage) MeanName() string { return s.Name + ".mean" }

// VarianceName names the variances that go with the means.
func (s Stage) VarianceName() string { return s.Name + ".variance" }

// FanIn is the number of weights of one output channel.
func (s Stage) FanIn() int {
	if s.Kind == Convolution {
		return s.In.Channels * s.Kernel * s.Kernel
	}
	return s.In.Size()
}

// WeightShape is in the order of ONNX and PyTorch. A fully connected stage reads its input
// by channel, row and column.
func (s Stage) WeightShape() []int {
	if s.Kind == Convolution {
		return []int{s.Out.Channels, s.In.Channels, s.Kernel, s.Kernel}
	}
	return []int{s.Out.Channels, s.FanIn()}
}

// Work is the number of multiplications for one item.
func (s Stage) Work() int {
	if s.Kind == Convolution {
		return s.FanIn() * s.Map.Size() * s.PoolHeight * s.PoolWidth
	}
	return s.FanIn() * s.Out.Channels
}
