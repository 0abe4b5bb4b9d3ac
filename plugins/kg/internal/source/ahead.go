package source

import (
	"context"
	"io"
)

const (
	chunkBytes  = 256 << 10
	chunksAhead = 8
)

// ahead reads and decompresses on one core while its caller parses on another.
type ahead struct {
	full, free chan []byte
	chunk      []byte
	offset     int
	err        error // set before full is closed
	cancel     context.CancelFunc
}

func readAhead(ctx context.Context, r io.Reader) *ahead {
	a := &ahead{full: make(chan []byte, chunksAhead), free: make(chan []byte, chunksAhead)}
	for range chunksAhead {
		a.free <- nil
	}
	ctx, a.cancel = context.WithCancel(ctx)
	go func() {
		defer close(a.full)
		for a.err == nil {
			select {
			case chunk := <-a.free:
				a.err = a.fill(ctx, chunk, r)
			case <-ctx.Done():
				a.err = ctx.Err()
			}
		}
	}()
	return a
}

// fill does not use io.ReadFull, which reports a short last chunk and a cut-off stream alike.
func (a *ahead) fill(ctx context.Context, chunk []byte, r io.Reader) error {
	if chunk == nil {
		chunk = make([]byte, chunkBytes)
	}
	size, err := 0, ctx.Err()
	for size < chunkBytes && err == nil {
		var n int
		n, err = r.Read(chunk[size:chunkBytes])
		size += n
	}
	a.full <- chunk[:size]
	return err
}

func (a *ahead) Read(p []byte) (int, error) {
	for a.offset == len(a.chunk) {
		if a.chunk != nil {
			a.free <- a.chunk
		}
		a.offset = 0
		if a.chunk = <-a.full; a.chunk == nil {
			return 0, a.err
		}
	}
	n := copy(p, a.chunk[a.offset:])
	a.offset += n
	return n, nil
}

// stop returns once the underlying reader is no longer in use.
func (a *ahead) stop() {
	a.cancel()
	for range a.full {
	}
}
