package task

import (
	"bytes"
	"errors"
	"io"
	"os"
	"strconv"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const mostTextBytes = 64 << 20

// decodeText reads UTF-8, or UTF-16 with a byte-order mark.
func decodeText(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(encoding.UTF8Validator))
}

// readText returns the text of a settings file or a program.
func readText(log *Log, path located) (string, bool) {
	file, err := os.Open(path.text)
	if err != nil {
		log.unreadable(path.position, path.text, err)
		return "", false
	}
	defer func() { _ = file.Close() }()
	text, err := io.ReadAll(io.LimitReader(decodeText(file), mostTextBytes+1))
	switch {
	case errors.Is(err, encoding.ErrInvalidUTF8):
		logTextError(log, linePosition(path.text, bytes.Count(text, []byte("\n"))+1), err)
	case err != nil:
		log.unreadable(path.position, path.text, err)
	case len(text) > mostTextBytes:
		log.Addf(path.text, "is over the limit of %d MiB", mostTextBytes>>20)
	default:
		return string(text), true
	}
	return "", false
}

func linePosition(path string, line int) string { return path + ":" + strconv.Itoa(line) }
