package images

import (
	"compress/gzip"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/abl/sdk/mistake"
)

const (
	idxOfBytes = 0x0800  // the magic number of an IDX file of unsigned bytes, less its rank
	maxValues  = 1 << 30 // in one file
)

// Read loads a folder of four IDX files that are named as MNIST's are.
func Read(dir string) (*Set, error) {
	if _, err := os.Stat(dir); err != nil {
		return nil, mistake.Errorf("%w; give a folder of IDX files", err)
	}
	set, err := readPart(dir, "train")
	if err != nil {
		return nil, err
	}
	test, err := readPart(dir, "t10k")
	if err != nil {
		return nil, err
	}
	if set.Height != test.Height || set.Width != test.Width {
		return nil, mistake.Errorf("%s: the training images are %d x %d, but the test images are %d x %d",
			dir, set.Width, set.Height, test.Width, test.Height)
	}
	set.Training = len(set.Labels)
	set.Pixels = slices.Concat(set.Pixels, test.Pixels)
	set.Labels = slices.Concat(set.Labels, test.Labels)
	return set, nil
}

func readPart(dir, part string) (*Set, error) {
	pixels, extents, err := readArray(dir, part+"-images", 3)
	if err != nil {
		return nil, err
	}
	labels, _, err := readArray(dir, part+"-labels", 1)
	if err != nil {
		return nil, err
	}
	if len(labels) != extents[0] {
		return nil, mistake.Errorf("%s: %s has %d images but %d labels", dir, part, extents[0], len(labels))
	}
	if highest := slices.Max(labels); highest >= Classes {
		return nil, mistake.Errorf("%s: %s has the label %d; labels must be 0 to %d", dir, part, highest, Classes-1)
	}
	return &Set{Height: extents[1], Width: extents[2], Pixels: pixels, Labels: labels}, nil
}

// readArray reads a file under whichever of its usual names it has.
func readArray(dir, stem string, rank int) (values []byte, extents []int, err error) {
	for _, name := range []string{"%s-idx%d-ubyte", "%s-idx%d-ubyte.gz", "%s.idx%d-ubyte", "%s.idx%d-ubyte.gz"} {
		path := filepath.Join(dir, fmt.Sprintf(name, stem, rank))
		if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
			continue
		}
		if values, extents, err = readFile(path, rank); err != nil {
			return nil, nil, mistake.Errorf("%s: %w", path, err)
		}
		return values, extents, nil
	}
	return nil, nil, mistake.Errorf("%s has no file %s-idx%d-ubyte, gzipped or not; "+
		"give a folder with the four files of MNIST, or four like them", dir, stem, rank)
}

func readFile(path string, rank int) (values []byte, extents []int, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, nil, err
	}
	defer func() { _ = file.Close() }()
	if !strings.HasSuffix(path, ".gz") {
		return decode(file, rank)
	}
	unzipped, err := gzip.NewReader(file)
	if err != nil {
		return nil, nil, err
	}
	return decode(unzipped, rank)
}

func decode(from io.Reader, rank int) (values []byte, extents []int, err error) {
	header := make([]uint32, 1+rank)
	if err := binary.Read(from, binary.BigEndian, header); err != nil || int(header[0]) != idxOfBytes+rank {
		return nil, nil, fmt.Errorf("not an IDX file of bytes in %d dimensions", rank)
	}
	size := 1
	for _, extent := range header[1:] {
		if size *= int(extent); size == 0 || size > maxValues {
			return nil, nil, errors.New("the header promises no values, or more than 1 GiB of them")
		}
		extents = append(extents, int(extent))
	}
	if values, err = io.ReadAll(io.LimitReader(from, int64(size)+1)); err != nil {
		return nil, nil, err
	}
	if len(values) != size {
		return nil, nil, fmt.Errorf("the header promises %d values, and the file has another number; get it again", size)
	}
	return values, extents, nil
}

// IDX returns all the images, without their labels, as an IDX file.
func (s *Set) IDX() []byte {
	return append(IDXHeader(len(s.Labels), s.Height, s.Width), s.Pixels...)
}

// IDXHeader returns the start of an IDX file of bytes.
func IDXHeader(extents ...int) []byte {
	var header []byte
	for _, word := range append([]int{idxOfBytes + len(extents)}, extents...) {
		header = binary.BigEndian.AppendUint32(header, uint32(word))
	}
	return header
}
