package source

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"example.com/abl/sdk/mistake"
)

const (
	mostLineBytes = 64 << 20
	mostRowBytes  = 1 << 20 // of a table, where each byte can be a cell
	cutOff        = "the file is cut off; finish its last line, or download or copy it again"
	notUTF8       = "the text is not UTF-8; save the file as UTF-8"
)

// A position is a line of a file, or of a member of an archive.
type position struct {
	file string
	line int
}

func (p position) errorf(format string, args ...any) error {
	return mistake.Errorf("%s:%d: %w", p.file, max(p.line, 1), fmt.Errorf(format, args...))
}

// after returns the position at the end of a text that starts at p.
func (p position) after(text []byte) position {
	return position{p.file, p.line + bytes.Count(text, []byte("\n"))}
}

// unreadable explains an error of the file system or a decompressor.
func (p position) unreadable(err error) error {
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return p.errorf(cutOff)
	}
	return p.errorf("cannot be read: %w", err)
}

func (p position) tooLong(limit int) error {
	return p.errorf("the line is over the limit of %d MiB; break it up", limit>>20)
}

// lines reads a file line by line.
type lines struct {
	position
	text    []byte // with its line break; valid until the next line is read
	limit   int    // on its bytes
	scanner *bufio.Scanner
}

func newLines(file string, r io.Reader, limit int) *lines {
	scanner := bufio.NewScanner(r)
	scanner.Buffer(make([]byte, openingBytes), limit)
	scanner.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		if end := bytes.IndexByte(data, '\n') + 1; end > 0 {
			return end, data[:end], nil
		}
		if atEOF && len(data) > 0 {
			return len(data), data, nil
		}
		return 0, nil, nil
	})
	return &lines{position: position{file: file}, limit: limit, scanner: scanner}
}

// next reads a line. It withholds one that a read error broke off, so that the error is what is reported.
func (l *lines) next() bool {
	if !l.scanner.Scan() {
		return false
	}
	l.text = l.scanner.Bytes()
	if !l.ended() && l.scanner.Err() != nil {
		return false
	}
	l.line++
	return true
}

// ended reports whether the line has a line break. A last line without one may be cut off.
func (l *lines) ended() bool { return bytes.HasSuffix(l.text, []byte("\n")) }

// err is nil if next stopped at the end of the file.
func (l *lines) err() error {
	switch err, next := l.scanner.Err(), (position{l.file, l.line + 1}); {
	case errors.Is(err, bufio.ErrTooLong):
		return next.tooLong(l.limit)
	case err != nil:
		return next.unreadable(err)
	}
	return nil
}
