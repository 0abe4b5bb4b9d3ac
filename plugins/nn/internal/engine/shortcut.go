package engine

import "example.com/abl/plugins/internal/kernel"

// shortcut carries a residual block's input to its end, and the gradient back, where the two are
// laid out differently. It stands before the block's first convolution, so that going back it adds
// to what that has written.
type shortcut struct {
	set     kernel.Set
	in, out *buffer // around the block
	carried *buffer // the input in the shape of the output; in itself, if it has that shape
	taken   []int32 // the pixels of in that are carried
	// The network's input has no padding between pixels, so keep has zeros for what follows its channels.
	keep, zeros []float32
}

func newShortcut(set kernel.Set, in, carried, out *buffer, stride int) *shortcut {
	columns := kernel.Round(in.shape.Channels)
	c := &shortcut{set: set, in: in, out: out, carried: carried, keep: make([]float32, columns), zeros: make([]float32, columns)}
	copy(c.keep, ones(in.shape.Channels))
	for i := range out.shape.Height * out.shape.Width {
		c.taken = append(c.taken, int32(in.place(i/out.shape.Width*stride, i%out.shape.Width*stride)))
	}
	return c
}

func (c *shortcut) reserve(int) {}

func (c *shortcut) forward(s span, _ *scratch) {
	if c.carried == c.in {
		return
	}
	for item := range s.split(1) {
		in := kernel.Rows{Values: item.of(c.in.values, c.in.size), Places: c.taken}
		c.set.Mix(kernel.Mixture{
			Dst: c.carried.pixels(c.carried.values, item.from), Offset: c.zeros, Floor: kernel.NoFloor,
			A: in, ByA: c.keep, B: in, ByB: c.zeros,
		})
	}
}

func (c *shortcut) backward(s span, _ *scratch) {
	if c.in.isInput {
		return
	}
	for item := range s.split(1) {
		in := kernel.Rows{Values: item.of(c.in.gradients, c.in.size), Places: c.taken}
		c.set.Mix(kernel.Mixture{
			Dst: in, Offset: c.zeros, Floor: kernel.NoFloor,
			A: in, ByA: c.keep, B: c.out.pixels(c.out.gradients, item.from), ByB: c.keep,
		})
	}
}
