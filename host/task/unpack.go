package task

import (
	"bufio"
	"fmt"
	"io"
	"os"

	"github.com/klauspost/compress/gzip"
)

const (
	streamBuffer = 1 << 18
	// A compressed file may unpack to freeBytes, and mostExpansion times what has been read of it.
	// Images shrink to a fifth or so, and a file of zeros to a thousandth.
	freeBytes     = 64 << 20
	mostExpansion = 500
	// mostPipedBytes bounds a file that has no size, and so may have no end.
	mostPipedBytes = 1 << 30
)

var (
	errExpansion = fmt.Errorf("it unpacks to over %d times its size; if that is meant, save it without compression", mostExpansion)
	errEndless   = fmt.Errorf("a pipe or a device may give %d GiB; save its content as a file", mostPipedBytes>>30)
)

// A meter counts the bytes that pass, and fails once there are more than most.
type meter struct {
	io.Reader
	count  int64
	most   func() int64 // or nil
	excess error
}

func (m *meter) Read(p []byte) (int, error) {
	if m.most != nil && m.count > m.most() {
		return 0, m.excess
	}
	n, err := m.Reader.Read(p)
	m.count += int64(n)
	return n, err
}

// unpack returns the content of a file that may be gzipped. A plain file is one that can be read anywhere.
func unpack(file *os.File) (content *bufio.Reader, plain bool, err error) {
	info, err := file.Stat()
	if err != nil {
		return nil, false, err
	}
	raw := &meter{Reader: file, excess: errEndless}
	if !info.Mode().IsRegular() {
		raw.most = func() int64 { return mostPipedBytes }
	}
	if content = bufio.NewReaderSize(raw, streamBuffer); !startsWith(content, "\x1f\x8b") {
		return content, info.Mode().IsRegular(), nil
	}
	content, err = inflate(content, func(packed io.Reader) (io.Reader, error) { return gzip.NewReader(packed) })
	return content, false, err
}

// inflate keeps a decompressor within the limit on expansion.
func inflate(content io.Reader, decompress func(io.Reader) (io.Reader, error)) (*bufio.Reader, error) {
	packed := &meter{Reader: content}
	unpacked, err := decompress(packed)
	most := func() int64 { return freeBytes + mostExpansion*packed.count }
	return bufio.NewReaderSize(&meter{Reader: unpacked, most: most, excess: errExpansion}, streamBuffer), err
}

func startsWith(content *bufio.Reader, magic string) bool {
	start, _ := content.Peek(len(magic))
	return string(start) == magic
}
