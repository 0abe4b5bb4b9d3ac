package task

import (
	"bufio"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"os"
	"slices"

	"example.com/abl/sdk/items"
)

// An array is a file of numbered items, open at the first.
type array struct {
	log      *Log
	path     located
	file     *os.File
	shape    items.Shape
	pixels   bool     // the items are images of bytes
	features []string // the names in a header
	rows     rowReader
	bags     *bagFile // or nil
}

// A rowReader goes through the items of an array once.
type rowReader interface {
	// next moves to the next item. It returns io.EOF after the last, and errLogged after a logged mistake.
	next() error
	// appendItem appends the item, as an items file stores it. It fails on a value that is not finite.
	appendItem(to []byte) ([]byte, bool)
}

var errLogged = errors.New("the mistake is in the log")

// openArray tells the format from the content. It returns nil after a mistake.
func openArray(log *Log, spec itemsSpec, ignored []string) *array {
	file, err := os.Open(spec.path.text)
	if err != nil {
		log.unreadable(spec.path.position, spec.path.text, err)
		return nil
	}
	a := &array{log: log, path: spec.path, file: file}
	if err := a.readHeader(spec, ignored); err != nil {
		a.report(err)
		_ = file.Close()
		return nil
	}
	return a
}

func (a *array) readHeader(spec itemsSpec, ignored []string) error {
	content, err := unpack(a.file)
	if err != nil {
		return err
	}
	switch {
	case spec.bags != nil:
		return a.openBags(content, spec, ignored)
	case startsWith(content, "\x93NUMPY"):
		return a.openNumPy(content)
	case startsWith(content, "\x00\x00"):
		return a.openIDX(content)
	case startsWith(content, "PK\x03\x04"):
		return errors.New("it is a zip archive, as .npz and .xlsx files are; save one array as .npy or CSV")
	}
	return a.openFeatures(content, spec.header, ignored)
}

func (a *array) report(err error) {
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
		err = errors.New("it ends too soon, so it may be an unfinished copy")
	}
	if !errors.Is(err, errLogged) {
		a.log.unreadable(a.path.position, a.path.text, err)
	}
}

func (a *array) storedType() items.Type {
	if a.pixels {
		return items.Uint8
	}
	return items.Float32
}

func appendFloat(to []byte, value float64) ([]byte, bool) {
	return binary.LittleEndian.AppendUint32(to, math.Float32bits(float32(value))), math.Abs(value) <= math.MaxFloat32
}

// A sink takes the rows of one array that one collection wants.
type sink struct {
	wanted []entry // in order of row
	out    *bufio.Writer
	canvas *canvas // nil when the items need no converting
}

// copyTo reads the array to its end, which is where a compressed file has its checksum.
func (a *array) copyTo(ctx context.Context, all collections) error {
	sinks := a.sinks(all)
	for row := 0; ctx.Err() == nil; row++ {
		switch err := a.rows.next(); {
		case errors.Is(err, io.EOF):
			return a.finish(sinks, row)
		case err != nil:
			a.report(err)
			return nil
		}
		for _, s := range sinks {
			if len(s.wanted) > 0 && s.wanted[0].row == row {
				if err := a.copyItem(s); err != nil {
					return err
				}
			}
		}
	}
	return ctx.Err()
}

func (a *array) copyItem(s *sink) error {
	item, finite := a.rows.appendItem(s.out.AvailableBuffer())
	if !finite {
		a.log.Addf(s.wanted[0].mention, "%s has a value that is missing, infinite or too large", s.wanted[0].origin())
	}
	if s.canvas != nil {
		s.canvas.paint(pictureOf(item, a.shape))
		item = s.canvas.planes
	}
	s.wanted = s.wanted[1:]
	_, err := s.out.Write(item)
	return err
}

func (a *array) finish(sinks []*sink, count int) error {
	for _, s := range sinks {
		for _, beyond := range s.wanted {
			a.log.Addf(beyond.mention, "there is no row %d in %s, which has %d rows, numbered from 0", beyond.row, a.path.text, count)
		}
		if err := s.out.Flush(); err != nil {
			return err
		}
	}
	return nil
}

func (a *array) sinks(all collections) (sinks []*sink) {
	for _, c := range all {
		first := slices.IndexFunc(c.entries, func(e entry) bool { return e.source.array == a })
		if first < 0 || !a.suits(c.kind) {
			continue
		}
		end := first
		for end < len(c.entries) && c.entries[end].source.array == a {
			end++
		}
		out := io.NewOffsetWriter(c.file, int64(first)*int64(c.rowBytes()))
		s := &sink{wanted: c.entries[first:end], out: bufio.NewWriterSize(out, streamBuffer)}
		if a.shape != c.kind.Shape {
			s.canvas = newCanvas(c.kind.Shape)
		}
		sinks = append(sinks, s)
	}
	return sinks
}

// suits reports whether the items have, or can be given, the form of a kind's.
func (a *array) suits(kind *KindLayout) bool {
	same := a.shape == kind.Shape && a.storedType() == kind.Type
	convertible := isPicture(a.shape, a.storedType()) && isPicture(kind.Shape, kind.Type)
	if !same && !convertible {
		a.log.Addf(a.path.position, "%s holds %s, but %s are %s",
			a.path.text, describe(a.shape, a.storedType()), kind.standard(), describe(kind.Shape, kind.Type))
		return false
	}
	for i := range min(len(a.features), len(kind.Features)) {
		if fold(a.features[i]) != fold(kind.Features[i]) {
			a.log.Addf(a.path.position, "%s has the feature %q where %s have %q; give it the same columns in the same order",
				a.path.text, a.features[i], kind.standard(), kind.Features[i])
			return false
		}
	}
	return true
}
