// Package items is the file through which the host hands raw items to perception.
// The host writes it once and calls carry only row numbers, so data may be larger than memory.
//
// The file has no header. It holds Count rows of Shape.Size() values, each in the order
// channel, row, column. Floats are little-endian.
package items

import (
	"fmt"
	"os"
	"unsafe"

	"github.com/edsrzf/mmap-go"
)

// Type is the type of an item's values.
type Type string

// The types of values.
const (
	Uint8   Type = "uint8" // pixels, 0 to 255
	Float32 Type = "float32"
)

// Bytes is the size of one value.
func (t Type) Bytes() int {
	if t == Float32 {
		return 4
	}
	return 1
}

// Shape is the extent of one item. A vector of n features is n channels of one pixel.
type Shape struct {
	Channels int `json:"channels"`
	Height   int `json:"height"`
	Width    int `json:"width"`
}

// Size is the number of values in an item.
func (s Shape) Size() int { return s.Channels * s.Height * s.Width }

// IsVector reports whether items are feature vectors rather than images.
func (s Shape) IsVector() bool { return s.Height == 1 && s.Width == 1 }

// A Set describes a file of items.
type Set struct {
	Path  string
	Count int
	Shape Shape
	Type  Type
}

// A File is a Set mapped into memory, read-only. It is safe for concurrent use.
type File struct {
	Set
	data mmap.MMap
}

// Open maps the set's file.
func Open(set Set) (*File, error) {
	file, err := os.Open(set.Path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	mapped := &File{Set: set}
	if mapped.data, err = mmap.Map(file, mmap.RDONLY, 0); err != nil {
		return nil, fmt.Errorf("mapping %s: %w", set.Path, err)
	}
	if got, want := len(mapped.data), set.Count*mapped.rowBytes(); got != want {
		_ = mapped.Close()
		return nil, fmt.Errorf("%s has %d bytes, but %d items need %d", set.Path, got, set.Count, want)
	}
	return mapped, nil
}

func (f *File) rowBytes() int { return f.Shape.Size() * f.Type.Bytes() }

// Bytes returns an item as stored. It is valid until Close.
func (f *File) Bytes(row int) []byte {
	size := f.rowBytes()
	return f.data[row*size : (row+1)*size]
}

// Floats returns an item of a Float32 set. It is valid until Close.
func (f *File) Floats(row int) []float32 {
	stored := f.Bytes(row)
	return unsafe.Slice((*float32)(unsafe.Pointer(&stored[0])), len(stored)/4)
}

// Ahead says that rows[i] is about to be used, and the later rows after it. Called for each, it keeps
// the disk ahead of a reader whose items are not all in memory. Otherwise it costs next to nothing.
func (f *File) Ahead(rows []int32, i int) {
	const stepBytes, pageBytes = 4 << 20, 4 << 10
	step := 1 + stepBytes/(f.rowBytes()+pageBytes)
	if i == 0 {
		f.fetch(rows[:min(2*step, len(rows))])
	} else if i%step == 0 && i+step < len(rows) {
		f.fetch(rows[i+step : min(i+2*step, len(rows))])
	}
}

// Close unmaps the file.
func (f *File) Close() error { return f.data.Unmap() }
