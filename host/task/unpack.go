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
	// A compressed file may unpack to some free bytes, and mostExpansion times what has been read of it.
	// Images shrink to a fifth or so, and a file of zeros to a thousandth. Text has fewer, as it is slow to read.
	freeArrayBytes = 512 << 20
	freeTextBytes  = 8 << 20
	mostExpansion  = 500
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
	if err != nil {
		return nil, err
	}
	free := int64(freeTextBytes)
	most := func() int64 { return free + mostExpansion*packed.count }
	bounded := bufio.NewReaderSize(&meter{Reader: unpacked, most: most, excess: errExpansion}, streamBuffer)
	if startsWith(bounded, numPyMagic) || startsWith(bounded, idxMagic) {
		free = freeArrayBytes
	}
	return bounded, nil
}

func startsWith(content *bufio.Reader, magic string) bool {
	start, _ := content.Peek(len(magic))
	return string(start) == magic
}
