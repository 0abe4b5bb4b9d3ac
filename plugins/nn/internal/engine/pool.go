package engine

import "example.com/abl/plugins/internal/kernel"

// maxPool is max-pooling that is no part of a convolution.
type maxPool struct {
	set     kernel.Set
	in, out *buffer
	floor   float32
	cells   []int32 // each cell of each window, in the input
	winners []int32 // like the output: the cell that each value came from
}

func newMaxPool(set kernel.Set, in, out *buffer, floor float32) *maxPool {
	p := &maxPool{set: set, in: in, out: out, floor: floor}
	height, width := in.shape.Height/out.shape.Height, in.shape.Width/out.shape.Width
	for window := range out.shape.Height * out.shape.Width {
		y, x := window/out.shape.Width*height, window%out.shape.Width*width
		for cell := range height * width {
			p.cells = append(p.cells, int32(in.place(y+cell/width, x+cell%width)))
		}
	}
	return p
}

func (p *maxPool) reserve(capacity int) { p.winners = make([]int32, capacity*p.out.size) }

func (p *maxPool) forward(s span, _ *scratch) {
	for item := range s.split(1) {
		p.set.Pool(kernel.Pooling{
			Src: kernel.Rows{Values: item.of(p.in.values, p.in.size), Places: p.cells}, Labels: p.cells,
			Dst: item.of(p.out.values, p.out.size), Winners: p.winners[item.from*p.out.size:], Places: p.out.places,
			Cells: len(p.cells) / len(p.out.places), Columns: p.in.pixel, Floor: p.floor,
		})
	}
}

func (p *maxPool) backward(s span, _ *scratch) {
	for item := range s.split(1) {
		in, out := item.of(p.in.gradients, p.in.size), item.of(p.out.gradients, p.out.size)
		clear(in)
		for _, place := range p.out.places {
			winners := p.winners[item.from*p.out.size+int(place):]
			for channel, gradient := range out[place:][:p.out.shape.Channels] {
				if winner := winners[channel]; winner >= 0 {
					in[int(winner)+channel] = gradient
				}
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
