package engine

import "example.com/abl/plugins/internal/kernel"

// direct is a convolution whose every output has a gradient, where Winograd's method does not
// apply. All three of its passes are matrix products. Its output has no border or spare pixels.
type direct struct {
	*convolution
	ones, zeros []float32
	// Tables of offsets.
	outRows, patchRows []int32 // each pixel of a chunk, in the output and in a matrix of patches
	counting           []int32
}

const chunkPixels = 96

func newDirect(c *convolution) *direct {
	c.tally.size = c.size()
	return &direct{
		convolution: c, ones: ones(c.patch.Size()), zeros: make([]float32, c.patch.Size()),
		outRows: kernel.Strides(chunkPixels, c.columns), patchRows: kernel.Strides(chunkPixels, c.patch.Size()), counting: kernel.Strides(c.stage.Map.Channels, 1),
	}
}

func (d *direct) reserve(capacity int) { d.tally.reserve(capacity) }

func (d *direct) forward(s span, _ *scratch) {
	for g, pixels := range s.chunks(d.windows(), chunkPixels) {
		d.set.Multiply(kernel.Product{
			Dst: pixels.of(g.of(d.out.values, d.out.size), d.columns), Bias: d.bias(), B: d.weights, Columns: d.columns,
			A: g.of(d.in.values, d.in.size), Rows: d.patches[pixels.from:pixels.to], Depth: d.depth,
		})
	}
}

func (d *direct) backward(s span, room *scratch) {
	d.in.startGradients(s)
	both := room.borrow(d.size() + chunkPixels*d.patch.Size())
	partial, made := both[:d.size()], both[d.size():]
	for g := range s.split(group) {
		clear(partial)
		for pixels := range (span{0, g.count() * d.windows()}).split(chunkPixels) {
			gradients, patches := pixels.of(g.of(d.out.gradients, d.out.size), d.columns), d.patches[pixels.from:pixels.to]
			d.set.Multiply(kernel.Product{
				Dst: partial, B: gradients, Columns: d.columns, A: g.of(d.in.values, d.in.size), Rows: d.depth, Depth: patches,
			})
			if !d.in.isInput {
				d.addPatches(g.of(d.in.gradients, d.in.size), made, gradients, patches)
			}
		}
		d.tally.add(g, partial)
	}
}

// addPatches makes the gradient of each patch, and adds it to the image's, a row of the patch at a time.
func (d *direct) addPatches(image, made, gradients []float32, patches []int32) {
	run := d.patch.Size() / d.stage.Kernel
	d.set.Multiply(kernel.Product{
		Dst: made, Bias: d.zeros, B: d.filters, Columns: d.patch.Size(),
		A: gradients, Rows: d.outRows[:len(patches)], Depth: d.counting,
	})
	for y := range d.stage.Kernel {
		rows := kernel.Rows{Values: image[y*d.in.row:], Places: patches}
		d.set.Mix(kernel.Mixture{
			Dst: rows, Offset: d.zeros[:run], Floor: kernel.NoFloor,
			A: rows, ByA: d.ones, B: kernel.Rows{Values: made[y*run:], Places: d.patchRows}, ByB: d.ones,
		})
	}
}

func (d *direct) update(_, count int, step kernel.AdamStep, _ *scratch) {
	d.adam(d.set, 0, d.tally.total(count), step)
}
