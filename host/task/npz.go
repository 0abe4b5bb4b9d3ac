package task

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/zip"
)

// CutArray splits FILE.npz:ARRAY, which is the short way to choose an array.
func CutArray(argument string) (path, array string) {
	if i := strings.LastIndex(argument, ".npz:"); i >= 0 {
		return argument[:i+len(".npz")], argument[i+len(".npz:"):]
	}
	return argument, ""
}

// openNPZ opens the array that is named, or else the only one that can be the items.
func (a *array) openNPZ(spec itemsSpec) error {
	info, err := a.file.Stat()
	if err != nil {
		return err
	}
	archive, err := zip.NewReader(a.file, info.Size())
	if err != nil {
		return fmt.Errorf("its list of arrays is damaged, so it may be an unfinished copy: %w", err)
	}
	archive.RegisterDecompressor(zip.Deflate, func(packed io.Reader) io.ReadCloser {
		content, _ := inflate(packed, func(packed io.Reader) (io.Reader, error) { return flate.NewReader(packed), nil })
		return io.NopCloser(content)
	})
	member, err := chooseArray(archive.File, spec)
	if err != nil {
		return err
	}
	content, err := member.Open()
	if err != nil {
		return err
	}
	return a.openNumPy(bufio.NewReaderSize(content, streamBuffer))
}

const mostArraysShown = 12

func chooseArray(members []*zip.File, spec itemsSpec) (*zip.File, error) {
	members = slices.DeleteFunc(members, func(member *zip.File) bool { return !strings.HasSuffix(member.Name, ".npy") })
	var names []string
	for _, member := range members {
		names = append(names, strings.TrimSuffix(member.Name, ".npy"))
	}
	shown := strings.Join(names[:min(len(names), mostArraysShown)], ", ")
	switch i := slices.Index(names, spec.member); {
	case len(members) == 0:
		return nil, errors.New("it is a zip archive without NumPy arrays; unpack a folder of images, or save a spreadsheet as CSV")
	case i >= 0:
		return members[i], nil
	case spec.member != "":
		return nil, fmt.Errorf("it has no array %q; it has %s", spec.member, shown)
	case len(members) > 1 && len(members) <= mostArraysShown:
		members = slices.DeleteFunc(members, isList)
	}
	if len(members) == 1 {
		return members[0], nil
	}
	return nil, fmt.Errorf("it has the arrays %s; choose one, as in %s:%s", shown, filepath.Base(spec.path.text), names[0])
}

// isList reports whether an array has at most one axis, as labels and names do.
func isList(member *zip.File) bool {
	content, err := member.Open()
	if err != nil {
		return false
	}
	header, err := readNumPyHeader(bufio.NewReader(content))
	return err == nil && len(header.Descr.Shape) < 2
}
