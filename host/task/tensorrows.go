package task

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"example.com/abl/sdk/items"
)

// readAhead is small, as the wanted rows of a plain file may be far apart.
const readAhead = 32 << 10

var errTooLong = errors.New("it is longer than its header says, so it may be damaged")

// A tensorReader is the rowReader of a binary file.
type tensorReader struct {
	tensorHeader
	content *bufio.Reader
	plain   *io.SectionReader // the values of a plain file, in which unwanted rows need no reading
	number  element
	pixels  bool
	offsets []int32 // of the bytes of each value, in the order channel, row, column
	inOrder bool    // the file has them so
	read    int     // items of content
	item    []byte  // from its first value on
	all     []byte  // of a file in Fortran order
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
	if r.extents[0] > math.MaxInt32 {
		return nil, errors.New("it has more items than 32 bits can number")
	}
	size := r.extents[0] * itemBytes
	if a.plain {
		if r.plain, err = a.rest(content, int64(size)); err != nil {
			return nil, err
		}
	}
	if r.fortran {
		r.all, err = r.readWhole(size)
		return r.all, err
	}
	if sample, err = readBytes(content, min(size, valuesToGauge*r.number.bytes)); err != nil {
		return nil, err
	}
	values := io.MultiReader(bytes.NewReader(sample), content)
	if r.plain != nil {
		values = r.plain
	}
	r.content, r.item = bufio.NewReaderSize(values, readAhead), make([]byte, itemBytes)
	return sample, nil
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

// readWhole is for an array in column order, which has every item spread over the whole file.
func (r *tensorReader) readWhole(size int) ([]byte, error) {
	switch {
	case size > mostFortranBytes || r.plain == nil && size > mostPackedFortranBytes:
		return nil, fmt.Errorf("it is in Fortran order and over %d GiB, or %d MiB if compressed; save it through numpy.ascontiguousarray",
			mostFortranBytes>>30, mostPackedFortranBytes>>20)
	case r.plain == nil:
		return readBytes(r.content, size)
	}
	all := make([]byte, size)
	_, err := io.ReadFull(r.plain, all)
	return all, err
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
	if r.element == "u1" { // the usual case, and one that the start of a prediction would feel
		return Levels{float64(slices.Min(sample)), float64(slices.Max(sample))}
	}
	levels := Levels{math.MaxFloat32, -math.MaxFloat32}
	for i := 0; i < len(sample); i += r.number.bytes {
		if value := r.number.read(r.order, sample[i:]); math.Abs(value) <= math.MaxFloat32 {
			levels = Levels{min(levels.Least, value), max(levels.Most, value)}
		}
	}
	return levels
}

func (r *tensorReader) moveTo(ctx context.Context, row int) (_ int, err error) {
	count := r.extents[0]
	switch {
	case row >= count:
		return count, r.finish(ctx)
	case r.fortran:
		r.item = r.all[row*r.number.bytes:]
	default:
		if err = r.skipTo(ctx, row); err == nil {
			_, err = io.ReadFull(r.content, r.item)
			r.read++
		}
	}
	return 0, unexpected(err)
}

func (r *tensorReader) skipTo(ctx context.Context, row int) (err error) {
	if r.plain != nil && (row-r.read)*len(r.item) > r.content.Buffered() {
		_, err = r.plain.Seek(int64(row*len(r.item)), io.SeekStart)
		r.content.Reset(r.plain)
		r.read = row
	}
	for r.read < row && err == nil && ctx.Err() == nil {
		rows := min(row-r.read, streamBuffer/len(r.item)+1)
		_, err = r.content.Discard(rows * len(r.item))
		r.read += rows
	}
	return cmp.Or(err, ctx.Err())
}

// finish returns io.EOF if the file ends where it should. A compressed one has its checksum there.
func (r *tensorReader) finish(ctx context.Context) error {
	if r.plain != nil {
		return io.EOF
	}
	if !r.fortran {
		if err := r.skipTo(ctx, r.extents[0]); err != nil {
			return unexpected(err)
		}
	}
	if _, err := io.ReadFull(r.content, make([]byte, 1)); err != nil {
		return err
	}
	return errTooLong
}

func (*tensorReader) settled() bool { return true }

func unexpected(err error) error {
	if errors.Is(err, io.EOF) {
		return io.ErrUnexpectedEOF
	}
	return err
}

func (r *tensorReader) appendItem(to []byte) ([]byte, bool) {
	if r.pixels {
		return r.appendPixels(to), true
	}
	finite := true
	for _, offset := range r.offsets {
		var ok bool
		to, ok = appendFloat(to, r.number.read(r.order, r.item[offset:]))
		finite = finite && ok
	}
	return to, finite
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
