package engine

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"example.com/abl/sdk/network"
)

// A textbook runs a model in float64, straight from its definition, with one weight nudged.
type textbook struct {
	model    *network.Model
	training bool
	nudged   *float32
	by       float64
}

func (b textbook) read(name string) []float64 {
	stored := b.model.Weights[name]
	exact := make([]float64, len(stored))
	for i := range stored {
		if exact[i] = float64(stored[i]); &stored[i] == b.nudged {
			exact[i] += b.by
		}
	}
	return exact
}

func (b textbook) run(batch [][]float64) (embeddings, logits [][]float64) {
	stages, _ := b.model.Stages()
	var before [][]float64
	for i, s := range stages {
		out, weights := make([][]float64, len(batch)), b.read(s.WeightName())
		for item, values := range batch {
			out[item] = respond(s, weights, values)
		}
		b.normalise(s, out)
		for item := range out {
			if s.Shortcut {
				addShortcut(stages[i-1], out[item], before[item])
			}
			out[item] = finish(s, out[item])
		}
		before, batch = batch, out
	}
	return before, batch
}

// respond applies the weights and pools.
func respond(s network.Stage, weights, values []float64) (out []float64) {
	for filter := range slices.Chunk(weights, s.FanIn()) {
		if s.Kind != network.Convolution {
			out = append(out, floats.Dot(filter, values))
		}
		for i := range s.Map.Height * s.Map.Width {
			best := math.Inf(-1)
			for cell := range s.PoolHeight * s.PoolWidth {
				y, x := i/s.Map.Width*s.PoolHeight+cell/s.PoolWidth, i%s.Map.Width*s.PoolWidth+cell%s.PoolWidth
				best = max(best, correlate(s, filter, values, y*s.Stride-s.Padding, x*s.Stride-s.Padding))
			}
			out = append(out, best)
		}
	}
	return out
}

func correlate(s network.Stage, filter, values []float64, top, left int) (sum float64) {
	for y := max(top, 0); y < min(top+s.Kernel, s.In.Height); y++ {
		for x := max(left, 0); x < min(left+s.Kernel, s.In.Width); x++ {
			for channel := range s.In.Channels {
				sum += filter[(channel*s.Kernel+y-top)*s.Kernel+x-left] * values[(channel*s.In.Height+y)*s.In.Width+x]
			}
		}
	}
	return sum
}

// normalise also adds the biases.
func (b textbook) normalise(s network.Stage, batch [][]float64) {
	area := len(batch[0]) / s.Out.Channels
	scales, means, variances := b.read(s.ScaleName()), b.read(s.MeanName()), b.read(s.VarianceName())
	for channel, bias := range b.read(s.BiasName()) {
		var maps [][]float64
		for _, values := range batch {
			maps = append(maps, values[channel*area:][:area])
		}
		if s.Norm && b.training {
			means[channel], variances[channel] = stat.PopMeanVariance(slices.Concat(maps...), nil)
		}
		for _, values := range maps {
			if s.Norm {
				floats.AddConst(-means[channel], values)
				floats.Scale(scales[channel]/math.Sqrt(variances[channel]+network.NormEpsilon), values)
			}
			floats.AddConst(bias, values)
		}
	}
}

func addShortcut(first network.Stage, out, in []float64) {
	height, width := first.Map.Height, first.Map.Width
	for i := range first.In.Channels * height * width {
		channel, y, x := i/width/height, i/width%height*first.Stride, i%width*first.Stride
		out[i] += in[(channel*first.In.Height+y)*first.In.Width+x]
	}
}

// finish applies ReLU and global pooling.
func finish(s network.Stage, values []float64) (out []float64) {
	for i := range values {
		if s.Kind != network.Output {
			values[i] = max(values[i], 0)
		}
	}
	for channel := range slices.Chunk(values, len(values)/s.Out.Channels) {
		switch s.Global {
		case network.GlobalMax:
			channel = []float64{slices.Max(channel)}
		case network.GlobalMean:
			channel = []float64{stat.Mean(channel, nil)}
		}
		out = append(out, channel...)
	}
	return out
}

// slope differentiates the trial's mean loss numerically.
func (tr *trial) slope(weight *float32) (slope float64) {
	const nudge = 1e-7
	_, above := textbook{tr.model, true, weight, nudge}.run(tr.inputs)
	_, below := textbook{tr.model, true, weight, -nudge}.run(tr.inputs)
	for i, factors := range tr.factors {
		slope += (floats.Dot(factors, above[i]) - floats.Dot(factors, below[i])) / (2 * nudge)
	}
	return slope / float64(len(tr.inputs))
}
