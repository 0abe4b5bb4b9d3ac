package engine

import (
	"example.com/abl/plugins/internal/kernel"
	"example.com/abl/sdk/network"
)

// convolution is a convolution with its pooling, and with ReLU unless it is to be normalised.
//
// Forward it is a matrix product that reads patches in place. Backward it is sparse: only the
// winner of each pooling window has a gradient, and only if it is positive. That leaves about an
// eighth of the arithmetic behind 2x2 pooling, or a quarter without ReLU.
type convolution struct {
	parameters
	set     kernel.Set
	in, out *buffer
	cells   int // in a pooling window
	patch   *kernel.Patch
	floor   float32 // of an output

	// Tables of offsets. A group of items is treated as one tall image.
	depth    []int32 // each row of weights, in a patch of the input
	taps     []int32 // each row of weights, in a filter
	patches  []int32 // each cell of each window, in the input
	products []int32 // each row of a chunk of products
	places   []int32 // each window, in the output

	winners []int32   // like the output: the patch that each value came from
	filters []float32 // the weights with a row for each output channel, padded like a patch
	tally   tally     // of the gradients of the filters, then of the biases
}

func newConvolution(set kernel.Set, stage network.Stage, in, out *buffer) *convolution {
	side, channels := stage.Kernel, stage.In.Channels
	run := kernel.Round(side * in.pixel)
	c := &convolution{
		set: set, in: in, out: out, cells: stage.PoolHeight * stage.PoolWidth,
		patch: kernel.NewPatch(side, run, in.row),
	}
	if stage.Norm {
		c.floor = kernel.NoFloor
	}
	order := make([]int32, stage.FanIn())
	for row := range order {
		y, x, channel := row/channels/side, row/channels%side, row%channels
		order[(channel*side+y)*side+x] = int32(row)
		c.depth = append(c.depth, int32(y*in.row+x*in.pixel+channel))
		c.taps = append(c.taps, int32(y*run+x*in.pixel+channel))
	}
	c.parameters = newParameters(stage, len(order), order)
	c.products = kernel.Strides(c.chunk()*c.cells, c.columns)
	c.filters = kernel.Floats(c.columns * c.patch.Size())
	c.tally = tally{set: set, size: len(c.filters) + c.columns}
	for item := range group {
		for window := range c.windows() {
			c.addWindow(item, window)
		}
	}
	return c
}

// goesByTiles reports whether a stage without pooling has its windows in 2x2 tiles, as winograd makes them.
func goesByTiles(s network.Stage) bool {
	return !s.Norm && s.PoolHeight*s.PoolWidth == 1 && s.Map.Height%2 == 0 && s.Map.Width%2 == 0
}

func (c *convolution) addWindow(item, window int) {
	y, x := window/c.stage.Map.Width, window%c.stage.Map.Width
	if goesByTiles(c.stage) {
		tile, across := window/4, c.stage.Map.Width/2
		y, x = tile/across*2+window%4/2, tile%across*2+window%2
	}
	height, width := c.stage.PoolHeight, c.stage.PoolWidth
	c.places = append(c.places, int32(item*c.out.size+c.out.place(y, x)))
	for cell := range c.cells {
		top, left := (y*height+cell/width)*c.stage.Stride, (x*width+cell%width)*c.stage.Stride
		c.patches = append(c.patches, int32(item*c.in.size+top*c.in.row+left*c.in.pixel))
	}
}

// windows is the number of pooling windows in an item.
func (c *convolution) windows() int { return c.stage.Map.Height * c.stage.Map.Width }

func (c *convolution) reserve(capacity int) {
	c.winners = make([]int32, capacity*c.out.size)
	c.tally.reserve(capacity)
}

func (c *convolution) prepare(room *scratch) {
	if c.in.isInput {
		return
	}
	padded := room.borrow(len(c.filters))
	clear(padded)
	for row, tap := range c.taps {
		copy(padded[int(tap)*c.columns:], c.weights[row*c.columns:][:c.columns])
	}
	c.set.Transpose(c.filters, padded, c.patch.Size(), c.columns)
}

// chunk is how many windows are pooled at a time, while their products are in the cache.
func (c *convolution) chunk() int {
	const cached, tile = 3 << 10, 24
	return max(max(cached/c.columns/tile, 1)*tile/c.cells, 1)
}

func (c *convolution) forward(s span, room *scratch) {
	products := room.borrow(len(c.products) * c.columns)
	for g, windows := range s.chunks(c.windows(), c.chunk()) {
		c.set.Multiply(kernel.Product{
			Dst: products, Bias: c.bias(), B: c.weights, Columns: c.columns,
			A: g.of(c.in.values, c.in.size), Rows: c.patches[windows.from*c.cells : windows.to*c.cells], Depth: c.depth,
		})
		c.pool(products, g, windows)
	}
}

func (c *convolution) pool(products []float32, g, windows span) {
	c.set.Pool(kernel.Pooling{
		Src: kernel.Rows{Values: products, Places: c.products}, Labels: c.patches[windows.from*c.cells:], Cells: c.cells, Columns: c.columns, Floor: c.floor,
		Dst: g.of(c.out.values, c.out.size), Winners: c.winners[g.from*c.out.size:], Places: c.places[windows.from:windows.to],
	})
}

func (c *convolution) backward(s span, room *scratch) {
	const listLength = 96 // windows: few enough for their patches to stay in the cache, yet worth starting a list for
	for g := range s.split(group) {
		partial := room.borrow(c.tally.size)
		clear(partial)
		c.in.startGradients(g)
		for windows := range (span{0, g.count() * c.windows()}).split(listLength) {
			c.set.Collect(&room.lists, kernel.Collection{
				Gradients: g.of(c.out.gradients, c.out.size), Winners: c.winners[g.from*c.out.size:],
				Places: c.places[windows.from:windows.to], Sums: partial[len(c.filters):],
			})
			c.set.Gather(partial, g.of(c.in.values, c.in.size), &room.lists, c.patch)
			if !c.in.isInput {
				c.set.Scatter(c.filters, g.of(c.in.gradients, c.in.size), &room.lists, c.patch)
			}
		}
		c.tally.add(g, partial)
	}
}

func (c *convolution) blocks() int { return 1 }

func (c *convolution) update(_, count int, step kernel.AdamStep, room *scratch) {
	total := c.tally.total(count)
	gradients := room.borrow(len(c.filters))
	c.set.Transpose(gradients, total, c.columns, c.patch.Size())
	for row, tap := range c.taps {
		copy(gradients[row*c.columns:], gradients[int(tap)*c.columns:][:c.columns])
	}
	c.adam(c.set, 0, gradients[:c.size()], step)
	if !c.stage.Norm {
		c.adam(c.set, c.rows, total[len(c.filters):], step)
	}
}
