package engine

import (
	"example.com/abl/plugins/nn/internal/kernel"
	"example.com/abl/sdk/network"
)

// twoWay is a convolution that is normalised but not pooled. Every output then has a gradient,
// so it goes back by Winograd's method too, through the transposes of its forward pass.
// A map with an odd side gets a row or column of spare outputs, which have no gradient.
type twoWay struct {
	*winograd
	turned []float32 // the spectra, from output to input channels
}

func isTwoWay(s network.Stage, in *buffer) bool {
	return suitsWinograd(s, in) && s.Norm && s.PoolHeight*s.PoolWidth == 1
}

func newTwoWay(c *convolution) *twoWay {
	const chunk = 64
	w := newWinograd(c, ceilDiv(c.stage.Map.Height, 2), ceilDiv(c.stage.Map.Width, 2), chunk)
	return &twoWay{w, kernel.Floats(tileCells * len(w.zeros))}
}

func (t *twoWay) reserve(capacity int) { t.partials = kernel.Floats(capacity / group * len(t.spectra)) }

func (t *twoWay) prepare(room *scratch) {
	t.spreadWeights()
	padded := room.borrow(len(t.zeros))
	clear(padded)
	for cell := range tileCells {
		copy(padded, t.spectra[cell*t.spectrum():][:t.spectrum()])
		t.set.Transpose(t.turned[cell*len(padded):], padded, t.in.pixel, t.columns)
	}
}

func (t *twoWay) forward(s span, room *scratch) {
	in, out, _ := t.planes(room)
	for g, tiles := range t.chunks(s) {
		t.convolve(t.out.tiles(t.out.values, g, t.outTiles[tiles.from:tiles.to]), out, in, g, tiles)
	}
}

func (t *twoWay) backward(s span, room *scratch) {
	t.clearSpares(s)
	clear(s.of(t.in.gradients, t.in.size))
	in, out, _ := t.planes(room)
	for g, tiles := range t.chunks(s) {
		t.transformInput(in, g, tiles)
		gradients := t.out.tiles(t.out.gradients, g, t.outTiles[tiles.from:tiles.to])
		t.set.Transform(kernel.Transform{Basis: kernel.OutBack, Dst: out, Src: gradients, Columns: t.columns})
		for cell := range tileCells {
			t.backThroughCell(cell, in.Values[cell*in.Across:], out.Values[cell*out.Across:], g, tiles)
		}
		made := in
		made.Places = in.Places[:tiles.count()]
		gradients = t.in.tiles(t.in.gradients, g, t.inTiles[tiles.from:tiles.to])
		t.set.Transform(kernel.Transform{Basis: kernel.InBack, Dst: gradients, Src: made, Columns: t.in.pixel})
	}
}

// backThroughCell adds to the gradient of a cell's matrix, and replaces its plane of inputs by their gradients.
func (t *twoWay) backThroughCell(cell int, in, out []float32, g, tiles span) {
	weights := kernel.Product{
		Dst: t.partials[g.from/group*len(t.spectra)+cell*t.spectrum():], B: out, Columns: t.columns,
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

func (t *twoWay) update(_, count int, step kernel.AdamStep, room *scratch) {
	gradients := room.borrow(t.rows * t.columns)
	t.set.Multiply(kernel.Product{
		Dst: gradients, Bias: t.zeros[:t.spectrum()], B: t.total(len(t.spectra), count), Columns: t.spectrum(),
		A: spread, Rows: spreadTaps, Depth: spreadRows,
	})
	t.adam(t.set, 0, gradients, step)
}
