package task

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"math"
	"slices"
	"strings"

	"example.com/abl/sdk/items"
)

var errTooLong = errors.New("it is longer than its header says")

// A tensorReader is the rowReader of a binary file.
type tensorReader struct {
	tensorHeader
	content io.Reader
	plain   *io.SectionReader // of the values, if only the wanted items need be read
	number  element
	pixels  bool
	offsets []int32 // of the bytes of each value, in the order channel, row, column
	inOrder bool    // the file has them so
	read    int
	item    []byte // in Fortran order, all items from this one on

	window      []byte // some items of plain
	windowStart int
}

func (a *array) openTensor(content *bufio.Reader, header tensorHeader) error {
	values, err := header.itemValues()
	if err != nil {
		return err
	}
	axes, err := header.axes()
	if err != nil {
		return err
	}
	a.shape = items.Shape{Channels: axes[0].extent, Height: axes[1].extent, Width: axes[2].extent}
	a.whole = strings.ContainsAny(header.element, "iu")
	r := &tensorReader{tensorHeader: header, content: content, number: elements[header.element]}
	if r.pixels = header.element == "u1" && !a.shape.IsVector(); r.pixels {
		a.values = items.Uint8
	}
	sample, err := a.start(r, content, values*r.number.bytes)
	if err != nil {
		return err
	}
	a.rows, a.levels, r.offsets = r, r.levelsOf(sample), offsetsOf(axes, r.number.bytes)
	r.inOrder = !r.fortran && slices.IsSorted(r.offsets)
	return nil
}

// start readies a reader for its first item, and returns some of the values.
func (a *array) start(r *tensorReader, content *bufio.Reader, itemBytes int) (sample []byte, err error) {
	switch count := r.extents[0]; {
	case r.fortran && count > mostFortranBytes/itemBytes:
		return nil, errors.New("it is in Fortran order and over 2 GiB; save it through numpy.ascontiguousarray")
	case count > math.MaxInt32:
		return nil, errors.New("it has more items than 32 bits can number")
	}
	size := r.extents[0] * itemBytes
	if r.fortran {
		r.item, err = readBytes(content, size)
		return r.item, err
	}
	if a.plain {
		if r.plain, err = a.rest(content, int64(size)); err != nil {
			return nil, err
		}
	}
	if sample, err = readBytes(content, min(size, valuesToGauge*r.number.bytes)); err == nil {
		r.content, r.item = io.MultiReader(bytes.NewReader(sample), content), make([]byte, itemBytes)
	}
	return sample, err
}

// rest returns the part of a plain file that has not been read, which must have a certain size.
func (a *array) rest(content *bufio.Reader, size int64) (*io.SectionReader, error) {
	taken, err := a.file.Seek(0, io.SeekCurrent)
	info, statErr := a.file.Stat()
	switch start := taken - int64(content.Buffered()); {
	case err != nil || statErr != nil:
		return nil, errors.Join(err, statErr)
	case info.Size()-start < size:
		return nil, io.ErrUnexpectedEOF
	case info.Size()-start > size:
		return nil, errTooLong
	default:
		return io.NewSectionReader(a.file, start, size), nil
	}
}

// readBytes takes memory only as the content bears the size out.
func readBytes(content io.Reader, size int) ([]byte, error) {
	read, err := io.ReadAll(io.LimitReader(content, int64(size)))
	if err == nil && len(read) < size {
		err = io.ErrUnexpectedEOF
	}
	return read, err
}

func (r *tensorReader) levelsOf(sample []byte) Levels {
	levels := Levels{math.MaxFloat32, -math.MaxFloat32}
	for i := 0; i < len(sample); i += r.number.bytes {
		if value := r.number.read(r.order, sample[i:]); math.Abs(value) <= math.MaxFloat32 {
			levels = Levels{min(levels.Least, value), max(levels.Most, value)}
		}
	}
	return levels
}

func (r *tensorReader) next() error {
	r.read++
	switch last := r.read > r.extents[0]; {
	case last && r.plain != nil:
		return io.EOF
	case last:
		if _, err := io.ReadFull(r.content, make([]byte, 1)); err != nil {
			return err
		}
		return errTooLong
	case r.fortran && r.read > 1:
		r.item = r.item[r.number.bytes:]
	case !r.fortran && r.plain == nil:
		_, err := io.ReadFull(r.content, r.item)
		if errors.Is(err, io.EOF) {
			return io.ErrUnexpectedEOF
		}
		return err
	}
	return nil
}

func (*tensorReader) settled() bool { return true }

// fetch reads the item from a plain file, with a little of what follows, which is most often wanted next.
func (r *tensorReader) fetch() error {
	const ahead = 32 << 10
	size := len(r.item)
	if (r.read-r.windowStart)*size > len(r.window) {
		r.windowStart = r.read - 1
		length := size * min(1+ahead/size, r.extents[0]-r.windowStart)
		r.window = slices.Grow(r.window[:0], length)[:length]
		if _, err := r.plain.ReadAt(r.window, int64(r.windowStart)*int64(size)); err != nil {
			return err
		}
	}
	r.item = r.window[(r.read-1-r.windowStart)*size:][:size]
	return nil
}

func (r *tensorReader) appendItem(to []byte) ([]byte, error) {
	if r.plain != nil {
		if err := r.fetch(); err != nil {
			return to, err
		}
	}
	if r.pixels {
		return r.appendPixels(to), nil
	}
	finite := true
	for _, offset := range r.offsets {
		var ok bool
		to, ok = appendFloat(to, r.number.read(r.order, r.item[offset:]))
		finite = finite && ok
	}
	return to, valueError(finite)
}

func (r *tensorReader) appendPixels(to []byte) []byte {
	if r.inOrder {
		return append(to, r.item...)
	}
	start := len(to)
	to = slices.Grow(to, len(r.offsets))[:start+len(r.offsets)]
	for i, offset := range r.offsets {
		to[start+i] = r.item[offset]
	}
	return to
}
