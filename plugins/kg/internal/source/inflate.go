package source

import (
	"fmt"
	"io"
	"sync/atomic"
)

// Real graphs shrink 10 to 60 times.
const mostInflation, freelyInflated = 200, 32 << 20

var errInflated = fmt.Errorf("it unpacks to over %d times its size; if it really is a graph, unpack it first", mostInflation)

// An inflation compares what a source has unpacked to so far with the compressed bytes that gave it.
type inflation struct{ packed, unpacked atomic.Int64 }

// A readFunc is an io.Reader.
type readFunc func([]byte) (int, error)

func (f readFunc) Read(p []byte) (int, error) { return f(p) }

// from counts the input of an outermost decompressor.
func (i *inflation) from(packed io.Reader) io.Reader {
	return readFunc(func(p []byte) (int, error) {
		n, err := packed.Read(p)
		i.packed.Add(int64(n))
		return n, err
	})
}

// to limits the output of any decompressor.
func (i *inflation) to(unpacked io.Reader) io.Reader {
	return readFunc(func(p []byte) (int, error) {
		n, err := unpacked.Read(p)
		if i.unpacked.Add(int64(n)) > freelyInflated+mostInflation*i.packed.Load() {
			return 0, errInflated
		}
		return n, err
	})
}
