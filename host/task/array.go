package task

import (
	"bufio"
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"image"
	"io"
	"math"
	"os"
	"slices"

	"example.com/abl/sdk/items"
)

// An array is a file of numbered items, open at the first.
type array struct {
	itemForm
	log      *Log
	path     located
	file     *os.File
	plain    bool     // the file is regular and not compressed
	whole    bool     // its type holds only integers
	features []string // the names in a header
	rows     rowReader
	bags     *bagFile // or nil
}

// A rowReader goes through the items of an array once.
type rowReader interface {
	// moveTo goes forward to a row. If there is no such row it returns io.EOF, and the number of rows.
	// It returns errLogged after a logged mistake.
	moveTo(ctx context.Context, row int) (count int, err error)
	// appendItem appends the item, as an items file stores it. It fails on a value that is not finite.
	appendItem(to []byte) ([]byte, bool)
	// settled reports that later items cannot change how those so far are read.
	settled() bool
}

var errLogged = errors.New("the mistake is in the log")

// openArray tells the format from the content. It returns nil after a mistake.
func openArray(log *Log, spec itemsSpec, ignored []string) *array {
	file, err := os.Open(spec.path.text)
	if err != nil {
		log.unreadable(spec.path.position, spec.path.text, err)
		return nil
	}
	a := &array{itemForm: itemForm{values: items.Float32}, log: log, path: located{spec.name(), spec.path.position}, file: file}
	if err := a.readHeader(spec, ignored); err != nil {
		a.report(err)
		_ = file.Close()
		return nil
	}
	return a
}

func (a *array) readHeader(spec itemsSpec, ignored []string) error {
	content, plain, err := unpack(a.file)
	if err != nil {
		return err
	}
	switch a.plain = plain; {
	case startsWith(content, "PK\x03\x04") && spec.bags == nil:
		a.plain = false
		return a.openNPZ(spec)
	case spec.member != "":
		return errors.New("only a .npz file has arrays to choose from")
	case spec.bags != nil:
		return a.openBags(content, spec, ignored)
	case startsWith(content, numPyMagic):
		return a.openNumPy(content)
	case startsWith(content, idxMagic):
		return a.openIDX(content)
	case isImage(content):
		return errors.New("it is one image; give the folder that holds the images, whose names go in the table")
	case startsWith(content, "\x80"):
		return errors.New("it seems to be a pickle, which could run code; save the items with numpy.save")
	}
	return a.openFeatures(content, spec.header, ignored)
}

func isImage(content *bufio.Reader) bool {
	start, _ := content.Peek(16)
	_, _, err := image.DecodeConfig(bytes.NewReader(start))
	return !errors.Is(err, image.ErrFormat)
}

func (a *array) report(err error) {
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
		err = errors.New("it ends too soon, so it may be an unfinished copy")
	}
	if !errors.Is(err, errLogged) {
		a.log.unreadable(a.path.position, a.path.text, err)
	}
}

func appendFloat(to []byte, value float64) ([]byte, bool) {
	return binary.LittleEndian.AppendUint32(to, math.Float32bits(float32(value))), math.Abs(value) <= math.MaxFloat32
}

// A sink takes the rows of one array that one collection wants.
type sink struct {
	kind      *KindLayout
	named     []*entry // in order of row
	wanted    []*entry // those that are still to come
	out       *bufio.Writer
	converter *converter // nil when the items need no converting
}

// copyTo reads the array to its end or, if sparing, to the last wanted item of a plain file. One flipped bit
// in a compressed file can spoil thousands of items, and only the checksum at its end shows that.
func (a *array) copyTo(ctx context.Context, all collections, sparing bool) error {
	sinks := a.sinks(all)
	for ctx.Err() == nil {
		row := math.MaxInt
		for _, s := range sinks {
			if len(s.wanted) > 0 {
				row = min(row, s.wanted[0].row)
			}
		}
		if row == math.MaxInt && sparing && a.plain && a.rows.settled() {
			return a.finish(sinks, 0)
		}
		switch count, err := a.rows.moveTo(ctx, row); {
		case errors.Is(err, io.EOF):
			if features, is := a.rows.(*featureReader); is {
				features.keys.refuseDoubt(features.table, sinks, !sparing)
			}
			return a.finish(sinks, count)
		case ctx.Err() != nil:
			return ctx.Err()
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
	item, sound := a.rows.appendItem(s.out.AvailableBuffer())
	if sound && s.converter != nil {
		item, sound = s.converter.convert(item)
	}
	if !sound {
		a.log.Addf(s.wanted[0].mention, "%s has a value that is missing, infinite or out of range", s.wanted[0].origin())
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
		first := slices.IndexFunc(c.entries, func(e *entry) bool { return e.source.array == a })
		if first < 0 {
			continue
		}
		converter, ok := a.converterTo(c.kind)
		if features, is := a.rows.(*featureReader); is && len(sinks) == 0 { // a later sink cannot have another order
			a.features = features.arrange(a.features, c.kind.Features)
		}
		if !ok || !a.hasFeaturesOf(c.kind) {
			continue
		}
		end := first
		for end < len(c.entries) && c.entries[end].source.array == a {
			end++
		}
		out := io.NewOffsetWriter(c.file, int64(first)*int64(c.rowBytes()))
		sinks = append(sinks, &sink{c.kind, c.entries[first:end], c.entries[first:end], bufio.NewWriterSize(out, streamBuffer), converter})
	}
	return sinks
}

func (a *array) hasFeaturesOf(kind *KindLayout) bool {
	for i := range min(len(a.features), len(kind.Features)) {
		if fold(a.features[i]) != fold(kind.Features[i]) {
			a.log.Addf(a.path.position, "%s has the feature %q where %s have %q; give it the same columns in the same order",
				a.path.text, a.features[i], kind.standard(), kind.Features[i])
			return false
		}
	}
	return true
}
