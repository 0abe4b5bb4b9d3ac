package engine

import (
	"iter"

	"example.com/abl/plugins/nn/internal/kernel"
	"example.com/abl/sdk/network"
)

const tileCells = 16

// winograd is a 3x3 convolution whose forward pass makes each 2x2 tile of outputs with 16
// multiplications in place of 36 (Lavin and Gray, 2016).
type winograd struct {
	*convolution
	spectra []float32 // for each cell of a tile, a matrix from input to output channels
	zeros   []float32
	chunk   int // tiles transformed at once
	// Tables of offsets.
	inTiles, outTiles []int32 // each tile of a group
	inRows, outRows   []int32 // each tile of a chunk, in a plane
	products          []int32 // each tile of a chunk, where its outputs wait to be pooled
	counting          []int32
}

// suitsWinograd reports whether a stage has the channels to pay for transforming tiles.
func suitsWinograd(s network.Stage, in *buffer) bool {
	return s.Kernel == 3 && s.Stride == 1 && !in.isInput && s.In.Channels >= 16
}

// newWinograd takes a convolution whose outputs make so many tiles down and across.
func newWinograd(c *convolution, down, across, chunk int) *winograd {
	w := &winograd{
		convolution: c, chunk: chunk,
		spectra:  kernel.Floats(tileCells * c.stage.In.Channels * c.columns),
		zeros:    make([]float32, c.in.pixel*c.columns),
		inRows:   strides(chunk, c.in.pixel),
		outRows:  strides(chunk, c.columns),
		products: strides(chunk, 4*c.columns),
		counting: strides(max(c.in.pixel, c.columns), 1),
	}
	for item := range group {
		for tile := range down * across {
			y, x := tile/across*2, tile%across*2
			w.inTiles = append(w.inTiles, int32(item*c.in.size+y*c.in.row+x*c.in.pixel))
			w.outTiles = append(w.outTiles, int32(item*c.out.size+c.out.place(y, x)))
		}
	}
	return w
}

// spread takes the nine taps of a filter to the cells of a tile.
var spread = func() (matrix []float32) {
	basis := [4][3]float32{{1, 0, 0}, {0.5, 0.5, 0.5}, {0.5, -0.5, 0.5}, {0, 0, 1}}
	for cell := range tileCells {
		for tap := range 9 {
			matrix = append(matrix, basis[cell/4][tap/3]*basis[cell%4][tap%3])
		}
	}
	return matrix
}()

var spreadRows, spreadTaps = strides(tileCells, 9), strides(9, 1)

// spectrum is the size of one cell's matrix.
func (w *winograd) spectrum() int { return len(w.spectra) / tileCells }

func (w *winograd) prepare(room *scratch) {
	w.convolution.prepare(room)
	w.spreadWeights()
}

func (w *winograd) spreadWeights() {
	w.set.Multiply(kernel.Product{
		Dst: w.spectra, Bias: w.zeros[:w.spectrum()], B: w.weights, Columns: w.spectrum(),
		A: spread, Rows: spreadRows, Depth: spreadTaps,
	})
}

// planes lays out a chunk of tiles on both sides of the products, with a matrix for each cell.
func (w *winograd) planes(room *scratch) (in, out kernel.Tiles, pooled []float32) {
	const line = 16 // planes a power of two apart would evict each other from the cache
	inPlane, outPlane := w.chunk*w.in.pixel+line, w.chunk*w.columns+line
	all := room.borrow(tileCells*inPlane + (tileCells+4)*outPlane)
	in = kernel.Tiles{Values: all, Places: w.inRows, Down: 4 * inPlane, Across: inPlane}
	out = kernel.Tiles{Values: all[tileCells*inPlane:], Places: w.outRows, Down: 4 * outPlane, Across: outPlane}
	return in, out, out.Values[tileCells*outPlane:]
}

// chunks yields each group of a span with each chunk of its tiles.
func (w *winograd) chunks(s span) iter.Seq2[span, span] {
	return func(yield func(g, tiles span) bool) {
		for g := range s.split(group) {
			for tiles := range (span{0, g.count() * len(w.inTiles) / group}).split(w.chunk) {
				if !yield(g, tiles) {
					return
				}
			}
		}
	}
}

func (w *winograd) forward(s span, room *scratch) {
	in, out, pooled := w.planes(room)
	products := kernel.Tiles{Values: pooled, Places: w.products, Down: 2 * w.columns, Across: w.columns}
	for g, tiles := range w.chunks(s) {
		w.convolve(products, out, in, g, tiles)
		w.pool(pooled, g, span{4 * tiles.from / w.cells, 4 * tiles.to / w.cells})
	}
}

// convolve makes the outputs of a chunk of tiles, by way of the planes.
func (w *winograd) convolve(dst, out, in kernel.Tiles, g, tiles span) {
	const shared = 5 // the cell that is added to all four outputs, and so can carry the bias
	w.transformInput(in, g, tiles)
	for cell := range tileCells {
		bias := w.zeros[:w.columns]
		if cell == shared {
			bias = w.bias()
		}
		w.set.Multiply(kernel.Product{
			Dst: out.Values[cell*out.Across:], Bias: bias, B: w.spectra[cell*w.spectrum():], Columns: w.columns,
			A: in.Values[cell*in.Across:], Rows: w.inRows[:tiles.count()], Depth: w.counting[:w.stage.In.Channels],
		})
	}
	out.Places = out.Places[:tiles.count()]
	w.set.Transform(kernel.Transform{Basis: kernel.Out, Dst: dst, Src: out, Columns: w.columns})
}

func (w *winograd) transformInput(in kernel.Tiles, g, tiles span) {
	pixels := w.in.tiles(w.in.values, g, w.inTiles[tiles.from:tiles.to])
	w.set.Transform(kernel.Transform{Basis: kernel.In, Dst: in, Src: pixels, Columns: w.in.pixel})
}
