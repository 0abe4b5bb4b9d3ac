package engine

import (
	"iter"

	"example.com/abl/plugins/nn/internal/kernel"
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
	values    []float32
	gradients []float32 // nil for the network's input
}

func newBuffer(shape items.Shape, reader network.Stage, isInput bool) *buffer {
	b := &buffer{shape: shape, border: reader.Padding, pixel: kernel.Round(shape.Channels), isInput: isInput}
	if isInput {
		b.pixel = shape.Channels // nothing writes it by the vector, so it needs no padding
	}
	b.row = (shape.Width + 2*b.border) * b.pixel
	b.size = kernel.Round((shape.Height + 2*b.border) * b.row)
	if isInput && reader.Kind == network.Convolution {
		b.size += kernel.Lanes // the last patch is read in whole vectors too
	}
	return b
}

func (b *buffer) reserve(capacity int) {
	b.values = kernel.Floats(capacity * b.size)
	if !b.isInput {
		b.gradients = kernel.Floats(capacity * b.size)
	}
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

// strides returns 0, stride, 2*stride, and so on.
func strides(n, stride int) []int32 {
	offsets := make([]int32, n)
	for i := range offsets {
		offsets[i] = int32(i * stride)
	}
	return offsets
}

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
