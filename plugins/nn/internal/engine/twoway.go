package engine

import (
	"example.com/abl/plugins/internal/kernel"
	"example.com/abl/plugins/internal/kernel/basis"
	"example.com/abl/sdk/items"
	"example.com/abl/sdk/network"
)

// twoWay is a convolution that is to be normalised. So many of its outputs have a gradient
// that it goes back by Winograd's method too, through the transposes of its forward pass.
// Tiles may overhang the map; the spare outputs have no gradient.
type twoWay struct {
	*winograd
	turned []float32 // the spectra, from output to input channels
}

func isTwoWay(s network.Stage, in *buffer) bool {
	cells := s.PoolHeight * s.PoolWidth
	return s.Norm && suitsWinograd(s, in) && (cells == 1 || cells <= 4 && methodFor(unpooled(s).Map) == basis.Four)
}

// unpooled is a stage as far as its pooling, which a twoWay leaves to another layer.
func unpooled(s network.Stage) network.Stage {
	s.Map.Height, s.Map.Width = s.Map.Height*s.PoolHeight, s.Map.Width*s.PoolWidth
	s.PoolHeight, s.PoolWidth = 1, 1
	return s
}

// methodFor takes large tiles unless they would waste much, or be too few to pay for reading their spectra.
func methodFor(shape items.Shape) *basis.Method {
	const small = 6 * 6
	cells := func(m *basis.Method) int {
		return m.Cells() * ceilDiv(shape.Height, m.Side) * ceilDiv(shape.Width, m.Side)
	}
	if shape.Height*shape.Width > small && cells(basis.Four) < cells(basis.Two) {
		return basis.Four
	}
	return basis.Two
}

// tiled rounds a map up to whole tiles.
func tiled(shape items.Shape) items.Shape {
	side := methodFor(shape).Side
	return items.Shape{Channels: shape.Channels, Height: ceilTo(shape.Height, side), Width: ceilTo(shape.Width, side)}
}

func newTwoWay(c *convolution) *twoWay {
	const cached = 4096 // values in a cell's two planes
	c.tally.size = c.size()
	method, chunk := methodFor(c.stage.Map), max(cached/(c.in.pixel+c.columns)/8*8, 16)
	w := newWinograd(c, method, ceilDiv(c.stage.Map.Height, method.Side), ceilDiv(c.stage.Map.Width, method.Side), chunk)
	return &twoWay{w, kernel.Floats(method.Cells() * len(w.zeros))}
}

func (t *twoWay) reserve(capacity int) { t.tally.reserve(capacity) }

func (t *twoWay) prepare(*scratch) {
	t.transformWeights()
	for cell := range t.method.Cells() {
		t.set.Transpose(t.turned[cell*len(t.zeros):], t.spectra.Cell(cell), t.in.pixel, t.columns)
	}
}

func (t *twoWay) forward(s span, room *scratch) {
	in, out, _ := t.planes(room, 0)
	for g, tiles := range s.chunks(t.tiles(), t.chunk) {
		t.convolve(t.out.tiles(t.out.values, g, t.outTiles[tiles.from:tiles.to]), out, in, g, tiles)
	}
}

func (t *twoWay) backward(s span, room *scratch) {
	t.clearSpares(s)
	t.in.startGradients(s)
	in, out, rest := t.planes(room, len(t.spectra.Values)+t.size())
	spectra, partial := t.layOut(rest, len(t.zeros), origin)
	for g, tiles := range s.chunks(t.tiles(), t.chunk) {
		t.transformInput(in, g, tiles)
		gradients := t.out.tiles(t.out.gradients, g, t.outTiles[tiles.from:tiles.to])
		t.set.Transform(kernel.Transform{Basis: t.method.OutBack, Dst: out, Src: gradients, Columns: t.columns})
		for cell := range t.method.Cells() {
			t.backThroughCell(cell, spectra.Cell(cell), in.Cell(cell), out.Cell(cell), tiles)
		}
		gradients = t.in.tiles(t.in.gradients, g, t.inTiles[tiles.from:tiles.to])
		t.set.Transform(kernel.Transform{Basis: t.method.InBack, Dst: gradients, Src: in.First(tiles.count()), Columns: t.in.pixel})
		if tiles.to == g.count()*t.tiles() {
			taps := t.taps(partial)
			t.set.Transform(kernel.Transform{Basis: t.method.FilterBack, Dst: taps, Src: spectra, Columns: taps.Across})
			t.tally.add(g, partial)
		}
	}
}

// backThroughCell adds to the gradient of a cell's spectrum, and replaces its plane of inputs by their gradients.
func (t *twoWay) backThroughCell(cell int, spectrum, in, out []float32, tiles span) {
	weights := kernel.Product{
		Dst: spectrum, B: out, Columns: t.columns,
		A: in, Rows: t.counting[:t.stage.In.Channels], Depth: t.inRows[:tiles.count()],
	}
	if tiles.from == 0 {
		weights.Bias = t.zeros[:t.columns]
	}
	t.set.Multiply(weights)
	t.set.Multiply(kernel.Product{
		Dst: in, Bias: t.zeros[:t.in.pixel], B: t.turned[cell*len(t.zeros):], Columns: t.in.pixel,
		A: out, Rows: t.outRows[:tiles.count()], Depth: t.counting[:t.stage.Map.Channels],
	})
}

func (t *twoWay) clearSpares(s span) {
	shape := t.out.shape
	for item := range s.split(1) {
		gradients := item.of(t.out.gradients, t.out.size)
		for y := range shape.Height {
			clear(gradients[t.out.place(y, shape.Width):t.out.place(y+1, 0)])
		}
		clear(gradients[t.out.place(shape.Height, 0):])
	}
}

func (t *twoWay) update(_, count int, step kernel.AdamStep, _ *scratch) {
	t.adam(t.set, 0, t.tally.total(count), step)
}
