package engine

import (
	"example.com/abl/plugins/internal/kernel"
	"example.com/abl/plugins/internal/kernel/basis"
	"example.com/abl/sdk/network"
)

// winograd is a 3x3 convolution whose forward pass works on square tiles of outputs, by a method
// that needs fewer multiplications.
type winograd struct {
	*convolution
	method  *basis.Method
	spectra kernel.Tiles // one tile, whose cells are matrices from input to output channels
	zeros   []float32
	chunk   int // tiles transformed at once
	// Tables of offsets.
	inTiles, outTiles []int32 // each tile of a group
	inRows, outRows   []int32 // each tile of a chunk, in a plane
	waiting           []int32 // each tile of a chunk, where its outputs wait to be pooled
	counting          []int32
}

// suitsWinograd reports whether a stage has the channels to pay for transforming tiles.
func suitsWinograd(s network.Stage, in *buffer) bool {
	return s.Kernel == 3 && s.Stride == 1 && !in.isInput && s.In.Channels >= 16
}

// newWinograd takes a convolution whose outputs make so many tiles down and across.
func newWinograd(c *convolution, method *basis.Method, down, across, chunk int) *winograd {
	w := &winograd{
		convolution: c, method: method, chunk: chunk,
		zeros:    make([]float32, c.in.pixel*c.columns),
		inRows:   kernel.Strides(chunk, c.in.pixel),
		outRows:  kernel.Strides(chunk, c.columns),
		waiting:  kernel.Strides(chunk, 4*c.columns),
		counting: kernel.Strides(max(c.in.pixel, c.columns), 1),
	}
	c.products = kernel.Strides(4*chunk, c.columns)
	w.spectra, _ = w.layOut(kernel.Floats(w.room(len(w.zeros))), len(w.zeros), origin)
	for item := range group {
		for tile := range down * across {
			y, x := tile/across*method.Side, tile%across*method.Side
			w.inTiles = append(w.inTiles, int32(item*c.in.size+y*c.in.row+x*c.in.pixel))
			w.outTiles = append(w.outTiles, int32(item*c.out.size+c.out.place(y, x)))
		}
	}
	return w
}

// origin places a single tile.
var origin = []int32{0}

// room is what layOut needs for cells of some size. Its gaps are there because cells a power of
// two apart would evict each other from the cache.
func (w *winograd) room(cell int) int {
	const gap = 16
	return w.method.Cells() * (cell + gap)
}

// layOut takes tiles from the start of some values, with so much room for each cell.
func (w *winograd) layOut(values []float32, cell int, places []int32) (tiles kernel.Tiles, rest []float32) {
	across := w.room(cell) / w.method.Cells()
	return kernel.Tiles{Values: values[:w.room(cell)], Places: places, Down: (w.method.Side + 2) * across, Across: across}, values[w.room(cell):]
}

// planes lays out a chunk of tiles on both sides of the products, with a matrix for each cell.
func (w *winograd) planes(room *scratch, spare int) (in, out kernel.Tiles, rest []float32) {
	inPlane, outPlane := w.chunk*w.in.pixel, w.chunk*w.columns
	in, rest = w.layOut(room.borrow(w.room(inPlane)+w.room(outPlane)+spare), inPlane, w.inRows)
	out, rest = w.layOut(rest, outPlane, w.outRows)
	return in, out, rest
}

// taps views weights, or their gradients, as one 3x3 tile of matrices.
func (w *winograd) taps(values []float32) kernel.Tiles {
	tap := w.stage.In.Channels * w.columns
	return kernel.Tiles{Values: values, Places: origin, Down: 3 * tap, Across: tap}
}

func (w *winograd) prepare(room *scratch) {
	w.convolution.prepare(room)
	w.transformWeights()
}

func (w *winograd) transformWeights() {
	taps := w.taps(w.weights)
	w.set.Transform(kernel.Transform{Basis: w.method.Filter, Dst: w.spectra, Src: taps, Columns: taps.Across})
}

// tiles is the number of tiles in an item.
func (w *winograd) tiles() int { return len(w.inTiles) / group }

// forward pools the tiles of basis.Two.
func (w *winograd) forward(s span, room *scratch) {
	in, out, pooled := w.planes(room, 4*w.chunk*w.columns)
	products := kernel.Tiles{Values: pooled, Places: w.waiting, Down: 2 * w.columns, Across: w.columns}
	for g, tiles := range s.chunks(w.tiles(), w.chunk) {
		w.convolve(products, out, in, g, tiles)
		w.pool(pooled, g, span{4 * tiles.from / w.cells, 4 * tiles.to / w.cells})
	}
}

// convolve makes the outputs of a chunk of tiles, by way of the planes.
func (w *winograd) convolve(dst, out, in kernel.Tiles, g, tiles span) {
	w.transformInput(in, g, tiles)
	for cell := range w.method.Cells() {
		bias := w.zeros[:w.columns]
		if cell == w.method.Shared() {
			bias = w.bias()
		}
		w.set.Multiply(kernel.Product{
			Dst: out.Cell(cell), Bias: bias, B: w.spectra.Cell(cell), Columns: w.columns,
			A: in.Cell(cell), Rows: w.inRows[:tiles.count()], Depth: w.counting[:w.stage.In.Channels],
		})
	}
	w.set.Transform(kernel.Transform{Basis: w.method.Out, Dst: dst, Src: out.First(tiles.count()), Columns: w.columns})
}

func (w *winograd) transformInput(in kernel.Tiles, g, tiles span) {
	pixels := w.in.tiles(w.in.values, g, w.inTiles[tiles.from:tiles.to])
	w.set.Transform(kernel.Transform{Basis: w.method.In, Dst: in, Src: pixels, Columns: w.in.pixel})
}
