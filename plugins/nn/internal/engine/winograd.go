package engine

import (
	"example.com/abl/plugins/nn/internal/kernel"
	"example.com/abl/sdk/network"
)

const (
	tileCells  = 16
	chunkTiles = 24 // transformed at once
)

// winograd is a 3x3 convolution whose forward pass makes each 2x2 tile of outputs with 16
// multiplications in place of 36 (Lavin and Gray, 2016).
type winograd struct {
	*convolution
	spectra []float32 // for each cell of a tile, a matrix from input to output channels
	zeros   []float32
	// Tables of offsets.
	tiles           []int32 // in the input
	inRows, outRows []int32 // each tile of a chunk, before and after the product
	channels        []int32
}

// suitsWinograd reports whether a stage's outputs come in tiles, and it has the channels to pay for transforming them.
func suitsWinograd(s network.Stage, in *buffer) bool {
	pooled := s.PoolHeight == 2 && s.PoolWidth == 2
	return s.Kernel == 3 && (pooled || goesByTiles(s)) && !in.isInput && s.In.Channels >= 16
}

func newWinograd(c *convolution) *winograd {
	w := &winograd{
		convolution: c,
		spectra:     kernel.Floats(tileCells * c.stage.In.Channels * c.columns),
		zeros:       make([]float32, c.stage.In.Channels*c.columns),
		inRows:      strides(chunkTiles, tileCells*c.in.pixel),
		outRows:     strides(chunkTiles, c.columns),
		channels:    strides(c.stage.In.Channels, 1),
	}
	for i := 0; i < len(c.patches); i += 4 {
		w.tiles = append(w.tiles, c.patches[i])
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

func (w *winograd) prepare(room *scratch) {
	w.convolution.prepare(room)
	w.set.Multiply(kernel.Product{
		Dst: w.spectra, Bias: w.zeros, B: w.weights, Columns: len(w.zeros),
		A: spread, Rows: spreadRows, Depth: spreadTaps,
	})
}

func (w *winograd) forward(s span, room *scratch) {
	inSize, plane := chunkTiles*tileCells*w.in.pixel, chunkTiles*w.columns
	all := room.borrow(inSize + (tileCells+4)*plane)
	in, out, products := all[:inSize], all[inSize:][:tileCells*plane], all[inSize+tileCells*plane:]
	for g := range s.split(group) {
		for tiles := range (span{0, g.count() * len(w.tiles) / group}).split(chunkTiles) {
			w.set.Transform(kernel.Transform{
				Dst: in, Src: g.of(w.in.values, w.in.size), Places: w.tiles[tiles.from:tiles.to],
				Down: w.in.row, Across: w.in.pixel, Columns: w.in.pixel,
			})
			w.multiply(out, in, tiles.count())
			w.set.Transform(kernel.Transform{
				Out: true, Dst: products, Src: out, Places: w.outRows[:tiles.count()],
				Down: 4 * plane, Across: plane, Columns: w.columns,
			})
			w.pool(products, g, span{4 * tiles.from / w.cells, 4 * tiles.to / w.cells})
		}
	}
}

func (w *winograd) multiply(out, in []float32, tiles int) {
	const shared = 5 // the cell that is added to all four outputs, and so can carry the bias
	for cell := range tileCells {
		bias := w.zeros[:w.columns]
		if cell == shared {
			bias = w.bias()
		}
		w.set.Multiply(kernel.Product{
			Dst: out[cell*chunkTiles*w.columns:], Bias: bias, B: w.spectra[cell*len(w.zeros):], Columns: w.columns,
			A: in[cell*w.in.pixel:], Rows: w.inRows[:tiles], Depth: w.channels,
		})
	}
}
