package engine

import (
	"cmp"
	"math"
	"slices"

	"example.com/abl/plugins/internal/kernel"
	"example.com/abl/sdk/network"
)

// norm is batch normalisation (Ioffe and Szegedy, 2015), with the shortcut and ReLU that follow it.
// Its matrix has a row of scales and a row of biases.
//
// In training each direction takes three calls, because the middle one needs the whole batch:
// measure, settle and forward; then backward, settleGradients and correct.
type norm struct {
	parameters
	set      kernel.Set
	in, out  *buffer
	shortcut *buffer // or nil

	partials []float32 // each group's two moments
	batch    statistics
	stored   statistics // for prediction

	factor, offset []float32 // the statistics, scales and biases folded into one multiply-add
	slope, shift   []float32 // what the statistics add to an input's gradient: slope·input + shift
	gradients      []float32 // of the matrix
	byShortcut     []float32
}

// statistics has a value for each channel.
type statistics struct{ mean, variance []float32 }

func newStatistics(channels int) statistics {
	return statistics{make([]float32, channels), make([]float32, channels)}
}

func (s statistics) add(other statistics, share float32) {
	for channel := range s.mean {
		s.mean[channel] += share * other.mean[channel]
		s.variance[channel] += share * other.variance[channel]
	}
}

func newNorm(set kernel.Set, stage network.Stage, in, out, shortcut *buffer, weights network.Tensors) *norm {
	row := func() []float32 { return kernel.Floats(in.pixel) }
	n := &norm{
		parameters: newParameters(stage, 1, []int32{0}), set: set, in: in, out: out, shortcut: shortcut,
		batch:  newStatistics(in.shape.Channels),
		stored: statistics{slices.Clone(weights[stage.MeanName()]), slices.Clone(weights[stage.VarianceName()])},
		factor: row(), offset: row(), slope: row(), shift: row(), byShortcut: row(), gradients: kernel.Floats(2 * in.pixel),
	}
	n.weightName, n.biasName = stage.ScaleName(), stage.BiasName()
	if shortcut != nil {
		n.byShortcut = ones(in.pixel)
	}
	return n
}

func (n *norm) reserve(capacity int) { n.partials = kernel.Floats(capacity / group * 2 * n.columns) }

// sums returns where the moments of an item go. The first item of a group finds zeros there.
func (n *norm) sums(item int) (sums, products []float32) {
	both := n.partials[item/group*2*n.columns:][:2*n.columns]
	if item%group == 0 {
		clear(both)
	}
	return both[:n.columns], both[n.columns:]
}

// totals adds up a channel's moments over the first count items.
func (n *norm) totals(channel, count int) (sum, product float64) {
	for g := range ceilDiv(count, group) {
		sum += float64(n.partials[2*g*n.columns+channel])
		product += float64(n.partials[(2*g+1)*n.columns+channel])
	}
	return sum, product
}

func (n *norm) measure(s span) {
	for item := s.from; item < s.to; item++ {
		sums, squares := n.sums(item)
		in := n.in.pixels(n.in.values, item)
		n.set.Moments(sums, squares, in, in)
	}
}

// settle adopts the statistics of the first count items, and reports whether they are finite.
func (n *norm) settle(count int) bool {
	values := float64(count * len(n.in.places))
	for channel := range n.batch.mean {
		sum, square := n.totals(channel, count)
		if !finite(square) {
			return false
		}
		mean := sum / values
		n.batch.mean[channel], n.batch.variance[channel] = float32(mean), float32(max(square/values-mean*mean, 0))
	}
	n.fold(n.batch)
	return true
}

func (n *norm) fold(s statistics) {
	for channel, mean := range s.mean {
		factor := float64(n.weights[channel]) / s.deviation(channel)
		n.factor[channel], n.offset[channel] = float32(factor), float32(float64(n.bias()[channel])-factor*float64(mean))
	}
}

func (s statistics) deviation(channel int) float64 {
	return math.Sqrt(float64(s.variance[channel]) + network.NormEpsilon)
}

func (n *norm) forward(s span, _ *scratch) {
	other := cmp.Or(n.shortcut, n.in)
	for item := s.from; item < s.to; item++ {
		n.set.Mix(kernel.Mixture{
			Dst: n.out.pixels(n.out.values, item), Offset: n.offset,
			A: n.in.pixels(n.in.values, item), ByA: n.factor, B: other.pixels(other.values, item), ByB: n.byShortcut,
		})
	}
}

// backward goes through ReLU, and measures the gradients.
func (n *norm) backward(s span, _ *scratch) {
	for item := range s.split(1) {
		n.set.Gate(item.of(n.out.gradients, n.out.size), item.of(n.out.values, n.out.size))
		sums, products := n.sums(item.from)
		n.set.Moments(sums, products, n.out.pixels(n.out.gradients, item.from), n.in.pixels(n.in.values, item.from))
	}
}

func (n *norm) settleGradients(count int) {
	values := float64(count * len(n.in.places))
	for channel := range n.batch.mean {
		mean, deviation, factor := float64(n.batch.mean[channel]), n.batch.deviation(channel), float64(n.factor[channel])
		ofBias, product := n.totals(channel, count)
		ofScale := (product - mean*ofBias) / deviation
		slope := -factor * ofScale / deviation / values
		n.slope[channel], n.shift[channel] = float32(slope), float32(-factor*ofBias/values-slope*mean)
		n.gradients[channel], n.gradients[n.columns+channel] = float32(ofScale), float32(ofBias)
	}
}

// correct writes the gradients of the inputs, with what they owe to the batch's statistics.
func (n *norm) correct(s span) {
	for item := s.from; item < s.to; item++ {
		n.set.Mix(kernel.Mixture{
			Dst: n.in.pixels(n.in.gradients, item), Offset: n.shift, Floor: kernel.NoFloor,
			A: n.out.pixels(n.out.gradients, item), ByA: n.factor, B: n.in.pixels(n.in.values, item), ByB: n.slope,
		})
	}
}

func (n *norm) prepare(*scratch) {}

func (n *norm) blocks() int { return 1 }

func (n *norm) update(_, _ int, step kernel.AdamStep, _ *scratch) {
	step.Keep = 1
	n.adam(n.set, 0, n.gradients, step)
}
