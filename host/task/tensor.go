package task

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"codeberg.org/sbinet/npyio/npy"
	"github.com/x448/float16"
)

const (
	numPyMagic = "\x93NUMPY"
	idxMagic   = "\x00\x00"

	mostItemValues = 1 << 24
	// mostFortranBytes bounds an array in column order, which must be held whole to find any one item.
	mostFortranBytes       = 2 << 30
	mostPackedFortranBytes = freeArrayBytes
	// valuesToGauge is how many of an array's first values give its levels.
	valuesToGauge   = 1 << 20
	mostNumPyHeader = 1 << 16
)

// An element is a type of number in a binary file.
type element struct {
	bytes int
	read  func(order binary.ByteOrder, b []byte) float64
}

// elements has the types by their names in NumPy.
var elements = map[string]element{
	"b1": {1, func(_ binary.ByteOrder, b []byte) float64 { return float64(b[0]) }},
	"u1": {1, func(_ binary.ByteOrder, b []byte) float64 { return float64(b[0]) }},
	"i1": {1, func(_ binary.ByteOrder, b []byte) float64 { return float64(int8(b[0])) }},
	"u2": {2, func(o binary.ByteOrder, b []byte) float64 { return float64(o.Uint16(b)) }},
	"i2": {2, func(o binary.ByteOrder, b []byte) float64 { return float64(int16(o.Uint16(b))) }},
	"u4": {4, func(o binary.ByteOrder, b []byte) float64 { return float64(o.Uint32(b)) }},
	"i4": {4, func(o binary.ByteOrder, b []byte) float64 { return float64(int32(o.Uint32(b))) }},
	"u8": {8, func(o binary.ByteOrder, b []byte) float64 { return float64(o.Uint64(b)) }},
	"i8": {8, func(o binary.ByteOrder, b []byte) float64 { return float64(int64(o.Uint64(b))) }},
	"f2": {2, func(o binary.ByteOrder, b []byte) float64 { return float64(float16.Frombits(o.Uint16(b)).Float32()) }},
	"f4": {4, func(o binary.ByteOrder, b []byte) float64 { return float64(math.Float32frombits(o.Uint32(b))) }},
	"f8": {8, func(o binary.ByteOrder, b []byte) float64 { return math.Float64frombits(o.Uint64(b)) }},
}

var idxElements = map[byte]string{0x08: "u1", 0x09: "i1", 0x0B: "i2", 0x0C: "i4", 0x0D: "f4", 0x0E: "f8"}

// A tensorHeader says how the numbers of a binary file are laid out.
type tensorHeader struct {
	extents []int // the first counts the items
	element string
	order   binary.ByteOrder
	fortran bool // the first index varies fastest
}

func (a *array) openIDX(content *bufio.Reader) error {
	var magic [4]byte
	if _, err := io.ReadFull(content, magic[:]); err != nil {
		return err
	}
	header := tensorHeader{element: idxElements[magic[2]], order: binary.BigEndian}
	if header.element == "" {
		return errors.New("it is not an IDX, NumPy or CSV file")
	}
	extents := make([]int32, magic[3])
	if err := binary.Read(content, binary.BigEndian, extents); err != nil {
		return err
	}
	for _, extent := range extents {
		header.extents = append(header.extents, int(extent))
	}
	return a.openTensor(content, header)
}

func (a *array) openNumPy(content *bufio.Reader) error {
	found, err := readNumPyHeader(content)
	if err != nil {
		return fmt.Errorf("its NumPy header is damaged: %w", err)
	}
	name := strings.Trim(found.Descr.Type, `'"`)
	header := tensorHeader{found.Descr.Shape, strings.TrimLeft(name, "<>|="), binary.LittleEndian, found.Descr.Fortran}
	if strings.HasPrefix(name, ">") {
		header.order = binary.BigEndian
	}
	if header.element == "O" {
		return errors.New("it is an array of pickled Python objects, which could run code; give the items one shape, and save them as numbers")
	}
	if _, known := elements[header.element]; !known {
		return fmt.Errorf("the NumPy type %.40s is not supported; save the array as uint8 or float32", name)
	}
	return a.openTensor(content, header)
}

// readNumPyHeader guards the library, which trusts the header's length and panics on a malformed one.
func readNumPyHeader(content *bufio.Reader) (header npy.Header, err error) {
	if start, _ := content.Peek(12); len(start) == 12 && start[6] > 1 && binary.LittleEndian.Uint32(start[8:]) > mostNumPyHeader {
		return header, errors.New("it is too long")
	}
	defer func() {
		if recover() != nil {
			err = errors.New("it lacks the type, order or shape")
		}
	}()
	reader, err := npy.NewReader(content)
	if err != nil {
		return header, err
	}
	return reader.Header, nil
}

func (h tensorHeader) itemValues() (int, error) {
	if len(h.extents) < 1 || len(h.extents) > 4 || slices.Min(h.extents) < 1 {
		return 0, fmt.Errorf("its shape is %v, but must be the number of items and then up to three sizes", h.extents)
	}
	values := 1
	for _, extent := range h.extents[1:] {
		if extent > mostItemValues/values {
			return 0, fmt.Errorf("its shape is %v, and an item may have at most %d values", h.extents, mostItemValues)
		}
		values *= extent
	}
	return values, nil
}

type axis struct{ extent, stride int }

// axes returns the channels, rows and columns of an item.
func (h tensorHeader) axes() ([3]axis, error) {
	all, stride := make([]axis, len(h.extents)), 1
	for i := range all {
		if !h.fortran {
			i = len(all) - 1 - i
		}
		all[i] = axis{h.extents[i], stride}
		stride *= h.extents[i]
	}
	single := axis{extent: 1}
	switch item := all[1:]; len(item) {
	case 0:
		return [3]axis{single, single, single}, nil
	case 1:
		return [3]axis{item[0], single, single}, nil
	case 2:
		return [3]axis{single, item[0], item[1]}, nil
	default:
		return channelsFirst([3]axis(item))
	}
}

// channelsFirst takes the shorter of the outer axes as the channels.
func channelsFirst(item [3]axis) ([3]axis, error) {
	switch {
	case item[0].extent < item[2].extent:
		return item, nil
	case item[0].extent > item[2].extent || item[0].extent == 1:
		return [3]axis{item[2], item[0], item[1]}, nil
	}
	return item, fmt.Errorf("the channels could be the first or the last axis of an item, as both have %d values; flatten the items", item[0].extent)
}

func offsetsOf(axes [3]axis, bytes int) []int32 {
	offsets := make([]int32, 0, axes[0].extent*axes[1].extent*axes[2].extent)
	for channel := range axes[0].extent {
		for y := range axes[1].extent {
			for x := range axes[2].extent {
				offset := channel*axes[0].stride + y*axes[1].stride + x*axes[2].stride
				offsets = append(offsets, int32(offset*bytes))
			}
		}
	}
	return offsets
}
