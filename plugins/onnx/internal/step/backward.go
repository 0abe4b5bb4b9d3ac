package step

import (
	"slices"

	"example.com/abl/sdk/network"
	"example.com/abl/sdk/onnx"
)

// A backward pass adds the nodes that compute gradients. It keeps to common operators, so that
// they all have CUDA kernels: MaxUnpool has none.
type backward struct {
	*onnx.Pass
	gradients map[string]onnx.Value // of the tensors, summed over the batch
}

// differentiate carries the gradient of the logits back through the stages.
func differentiate(pass *onnx.Pass, stages []network.Stage, traces []onnx.Trace, gradient onnx.Value) map[string]onnx.Value {
	b := backward{pass, map[string]onnx.Value{}}
	var bypass onnx.Value // the gradient that a shortcut carries past the block's first stage
	for i, s := range slices.Backward(stages) {
		if s.Kind == network.Convolution {
			if gradient = b.activation(s, traces[i], gradient); s.Shortcut {
				bypass = b.shortcut(stages[i-1], gradient)
			}
			gradient = b.convolution(s, traces[i], gradient)
		} else {
			gradient = b.dense(s, traces[i], gradient)
		}
		if i == 0 {
			break // the items need no gradient
		}
		if gradient = b.input(s, gradient); bypass != "" && !s.Shortcut {
			gradient, bypass = b.Op("Add", gradient, bypass), ""
		}
	}
	return b.gradients
}

func (b backward) relu(active, gradient onnx.Value) onnx.Value {
	return b.Op("Mul", gradient, b.Cast(b.Op("Greater", active, b.Scalar(0)), onnx.Float32))
}

// dense returns the gradient of the product.
func (b backward) dense(s network.Stage, t onnx.Trace, gradient onnx.Value) onnx.Value {
	if s.Kind == network.Hidden {
		gradient = b.relu(t.Active, gradient)
	}
	b.gradients[s.WeightName()] = b.Op("Gemm", gradient, t.In, onnx.Int("transA", 1))
	b.gradients[s.BiasName()] = b.sum(gradient, 0)
	return gradient
}

func (b backward) sum(x onnx.Value, axes ...int) onnx.Value {
	return b.Op("ReduceSum", x, b.List(axes...), onnx.Int("keepdims", 0))
}

// channelSum adds up a batch of maps, an axis at a time because that is the fast path.
func (b backward) channelSum(maps onnx.Value) onnx.Value { return b.sum(b.sum(maps, 2, 3), 0) }

// activation goes back through global pooling and ReLU.
func (b backward) activation(s network.Stage, t onnx.Trace, gradient onnx.Value) onnx.Value {
	gradient = b.Reshape(gradient, 0, s.Out.Channels, s.Out.Height, s.Out.Width)
	if s.Global == network.GlobalMean {
		gradient = b.Op("Mul", gradient, b.Scalar(1/float64(s.Map.Height*s.Map.Width)))
	}
	return b.relu(t.Active, b.unpool(t.Active, t.GlobalWinners, gradient))
}

// unpool gives each window's gradient to its winner, if the maps were pooled.
func (b backward) unpool(maps, winners, gradient onnx.Value) onnx.Value {
	if winners == "" {
		return gradient
	}
	shape := b.Op("Shape", maps)
	zeros := b.Reshape(b.Op("ConstantOfShape", shape), onnx.Any)
	return b.Op("Reshape", b.Op("ScatterElements", zeros, b.Reshape(winners, onnx.Any), b.Reshape(gradient, onnx.Any)), shape)
}

// convolution goes back from before ReLU, and returns the gradient of the product.
func (b backward) convolution(s network.Stage, t onnx.Trace, gradient onnx.Value) onnx.Value {
	b.gradients[s.BiasName()] = b.channelSum(gradient)
	if s.Norm {
		gradient = b.norm(s, t, gradient)
	}
	gradient = b.unpool(t.Product, t.Winners, gradient)
	// With the axes of items and channels swapped, the weights' gradient is a convolution too.
	swap := func(x onnx.Value) onnx.Value { return b.Op("Transpose", x, onnx.Ints("perm", 1, 0, 2, 3)) }
	taps := b.Op("Conv", swap(t.In), swap(gradient),
		onnx.Ints("dilations", s.Stride, s.Stride), onnx.Ints("pads", s.Padding, s.Padding, s.Padding, s.Padding))
	b.gradients[s.WeightName()] = swap(b.Op("Slice", taps, b.List(0, 0), b.List(s.Kernel, s.Kernel), b.List(2, 3)))
	return gradient
}

// norm goes back through batch normalisation (Ioffe and Szegedy, 2015), statistics included.
func (b backward) norm(s network.Stage, t onnx.Trace, gradient onnx.Value) onnx.Value {
	deviation := b.ByChannel(b.Op("Sqrt", b.Op("Add", t.Variance, b.Scalar(network.NormEpsilon))))
	normal := b.Op("Div", b.Op("Sub", t.Pooled, b.ByChannel(t.Mean)), deviation)
	product := b.Op("Mul", gradient, normal)
	b.gradients[s.ScaleName()] = b.channelSum(product)
	owed := b.Op("Add", b.Op("Mul", normal, b.ByChannel(b.ChannelMean(product))), b.ByChannel(b.ChannelMean(gradient)))
	return b.Op("Mul", b.Op("Sub", gradient, owed), b.Op("Div", b.ByChannel(b.Tensor(s.ScaleName())), deviation))
}

// input turns the gradient of a stage's product into that of its input.
func (b backward) input(s network.Stage, gradient onnx.Value) onnx.Value {
	if s.Kind == network.Convolution {
		return b.transposed(s, gradient, b.Tensor(s.WeightName()))
	}
	return b.Op("MatMul", gradient, b.Tensor(s.WeightName()))
}

func (b backward) shortcut(first network.Stage, gradient onnx.Value) onnx.Value {
	if projection, weights, needed := b.Projection(first); needed {
		return b.transposed(projection, gradient, weights)
	}
	return gradient
}

func (b backward) transposed(s network.Stage, gradient, weights onnx.Value) onnx.Value {
	unread := func(side int) int { return (side + 2*s.Padding - s.Kernel) % s.Stride } // beyond the last patch
	return b.Op("ConvTranspose", append(onnx.Geometry(s), gradient, weights, onnx.Ints("output_padding", unread(s.In.Height), unread(s.In.Width)))...)
}

// crossEntropy returns a batch's loss against weighted targets, and its gradient for the logits.
func crossEntropy(g *onnx.Graph, logits, targets onnx.Value, heads []int) (loss, gradient onnx.Value) {
	const lowest = -30 // keeps gradients from ending as denormals in earlier layers
	logs, expected := g.Heads(logits, heads), g.Heads(targets, heads)
	for head := range heads {
		logs[head] = g.Op("LogSoftmax", logs[head], onnx.Int("axis", 1))
		weight := g.Op("ReduceSum", expected[head], g.List(1))
		expected[head] = g.Op("Mul", weight, g.Op("Exp", g.Op("Max", logs[head], g.Scalar(lowest))))
	}
	loss = g.Op("Neg", g.Op("ReduceSum", g.Op("Mul", targets, g.Join(1, logs...)), onnx.Int("keepdims", 0)))
	return loss, g.Op("Sub", g.Join(1, expected...), targets)
}
