package engine

import (
	"iter"
	"slices"

	"example.com/abl/plugins/internal/kernel"
	"example.com/abl/sdk/items"
	"example.com/abl/sdk/network"
)

// A buffer holds what passes between two layers, for every item of a batch. An item is stored
// by row, column and channel, inside the border of zeros that the reading layer pads it with.
type buffer struct {
	shape     items.Shape
	border    int
	pixel     int // values for a pixel, padded with channels of zeros
	row       int // values for a row, with its border
	size      int // values for an item
	isInput   bool
	inPlace   bool    // the gradients replace the values
	lender    *buffer // an earlier buffer whose memory for gradients serves this one too, or nil
	inherits  bool    // the gradients of a shortcut's end are left here, and the reader adds to them
	places    []int32 // of each pixel in an item, once there is room for one
	values    []float32
	gradients []float32 // nil for the network's input
}

func layOut(shape items.Shape, border, pixel int) *buffer {
	row := (shape.Width + 2*border) * pixel
	return &buffer{shape: shape, border: border, pixel: pixel, row: row, size: kernel.Round((shape.Height + 2*border) * row)}
}

func newBuffer(shape items.Shape, border int) *buffer {
	return layOut(shape, border, kernel.Round(shape.Channels))
}

// newInput does not pad pixels, because nothing writes them by the vector.
func newInput(reader network.Stage) *buffer {
	b := layOut(reader.In, reader.Padding, reader.In.Channels)
	b.isInput = true
	if reader.Kind == network.Convolution {
		b.size += kernel.Lanes // the last patch is read in whole vectors too
	}
	return b
}

// newRaw holds what a convolution makes and nothing keeps, in a part of a map that may be larger.
func newRaw(shape, room items.Shape) *buffer {
	b := newBuffer(room, 0)
	b.shape, b.inPlace = shape, true
	return b
}

// extend adds zeros below and to the right, for tiles to overhang.
func (b *buffer) extend(rows, columns int) {
	height := b.size/b.row + rows
	b.row += columns * b.pixel
	b.size = height * b.row
}

func (b *buffer) reserve(capacity int) {
	b.values = kernel.Floats(capacity * b.size)
	switch {
	case b.inPlace:
		b.gradients = b.values
	case b.lender != nil:
		b.gradients = b.lender.gradients
	case !b.isInput:
		b.gradients = kernel.Floats(capacity * b.size)
	}
	for i := len(b.places); i < b.shape.Height*b.shape.Width; i++ {
		b.places = append(b.places, int32(b.place(i/b.shape.Width, i%b.shape.Width)))
	}
}

// startGradients makes ready for the reader to add up the gradients of some items.
func (b *buffer) startGradients(s span) {
	if !b.isInput && !b.inherits {
		clear(s.of(b.gradients, b.size))
	}
}

// pixels views an item's part of the values or gradients as a matrix.
func (b *buffer) pixels(all []float32, item int) kernel.Rows {
	return kernel.Rows{Values: all[item*b.size:][:b.size], Places: b.places}
}

// tiles views some of a group's values or gradients as tiles of pixels.
func (b *buffer) tiles(all []float32, g span, places []int32) kernel.Tiles {
	return kernel.Tiles{Values: g.of(all, b.size), Places: places, Down: b.row, Across: b.pixel}
}

// place is where a pixel starts in an item.
func (b *buffer) place(y, x int) int { return (y+b.border)*b.row + (x+b.border)*b.pixel }

// order lists where an item's values lie, by channel, row and column.
func (b *buffer) order() []int32 {
	order := make([]int32, 0, b.shape.Size())
	for channel := range b.shape.Channels {
		for y := range b.shape.Height {
			for x := range b.shape.Width {
				order = append(order, int32(b.place(y, x)+channel))
			}
		}
	}
	return order
}

// A span is some consecutive items of a batch.
type span struct{ from, to int }

func (s span) count() int { return s.to - s.from }

// of returns the span's part of a slice that has size values for each item.
func (s span) of(values []float32, size int) []float32 { return values[s.from*size : s.to*size] }

// split cuts the span into parts of the given size, the last perhaps shorter.
func (s span) split(size int) iter.Seq[span] {
	return func(yield func(span) bool) {
		for from := s.from; from < s.to; from += size {
			if !yield(span{from, min(from+size, s.to)}) {
				return
			}
		}
	}
}

// chunks yields each group of the span with each chunk of its parts, of which an item has so many.
func (s span) chunks(parts, chunk int) iter.Seq2[span, span] {
	return func(yield func(g, parts span) bool) {
		for g := range s.split(group) {
			for part := range (span{0, g.count() * parts}).split(chunk) {
				if !yield(g, part) {
					return
				}
			}
		}
	}
}

func ones(n int) []float32 { return slices.Repeat([]float32{1}, n) }

// scratch is the memory of one worker.
type scratch struct {
	lists  kernel.Lists
	floats []float32
}

// borrow returns n values of any content, until the next call.
func (s *scratch) borrow(n int) []float32 {
	if len(s.floats) < n {
		s.floats = kernel.Floats(n)
	}
	return s.floats[:n]
}
