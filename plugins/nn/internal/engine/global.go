package engine

import "example.com/abl/plugins/nn/internal/kernel"

// globalMax keeps the largest value of each channel. Its input has passed ReLU, and has no border.
type globalMax struct {
	set     kernel.Set
	in, out *buffer
	winners []int32 // like the output: the pixel that each value came from
}

func (g *globalMax) reserve(capacity int) { g.winners = make([]int32, capacity*g.out.size) }

func (g *globalMax) forward(s span, _ *scratch) {
	for item := range s.split(1) {
		g.set.Pool(kernel.Pooling{
			Src: item.of(g.in.values, g.in.size), Labels: g.in.places, Cells: len(g.in.places), Columns: g.in.pixel,
			Dst: item.of(g.out.values, g.out.size), Winners: g.winners[item.from*g.out.size:], Places: g.out.places,
		})
	}
}

func (g *globalMax) backward(s span, _ *scratch) {
	for item := range s.split(1) {
		gradients := item.of(g.in.gradients, g.in.size)
		clear(gradients)
		for channel, gradient := range item.of(g.out.gradients, g.out.size) {
			if winner := g.winners[item.from*g.out.size+channel]; winner >= 0 {
				gradients[int(winner)+channel] = gradient
			}
		}
	}
}

// globalMean averages each channel. Its input has no border.
type globalMean struct {
	set     kernel.Set
	in, out *buffer
}

func (g *globalMean) reserve(int) {}

func (g *globalMean) forward(s span, _ *scratch) {
	for item := range s.split(1) {
		out := item.of(g.out.values, g.out.size)
		clear(out)
		kernel.AddRows(g.set, out, item.of(g.in.values, g.in.size))
		g.divide(out)
	}
}

func (g *globalMean) backward(s span, _ *scratch) {
	for item := range s.split(1) {
		in, out := item.of(g.in.gradients, g.in.size), item.of(g.out.gradients, g.out.size)
		g.divide(out)
		for _, place := range g.in.places {
			copy(in[place:], out)
		}
	}
}

func (g *globalMean) divide(values []float32) {
	for i := range values {
		values[i] /= float32(len(g.in.places))
	}
}
