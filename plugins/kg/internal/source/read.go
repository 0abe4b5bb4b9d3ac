package source

import (
	"archive/tar"
	"bufio"
	"bytes"
	"compress/bzip2"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/klauspost/compress/gzip"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"example.com/abl/sdk/mistake"
)

const (
	openingBytes = 64 << 10 // in which a file's format is looked for
	mostLayers   = 6        // of compression and archives within each other
)

// Read passes the edges of a file, folder or tar archive to emit, in the order of the source, but
// for those in other languages. After an error, the edges passed so far are not the whole graph.
// Their strings may share memory with more text: clone those that are kept.
func Read(ctx context.Context, path, language string, emit func(Edge)) error {
	code, err := Language(language)
	if err != nil {
		return err
	}
	files, err := Files(path)
	if err != nil {
		return err
	}
	r := &reader{filter: filter{language: code, emit: emit, tags: map[string]bool{}}}
	for _, file := range files {
		if err := r.readFile(ctx, document{name: file, optional: file != path}); ctx.Err() != nil {
			return ctx.Err()
		} else if err != nil {
			return err
		}
	}
	return r.explainEmpty(path)
}

// Files lists the files of a source in the order in which they are read.
func Files(path string) (files []string, err error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, cannotOpen(err)
	case info.Mode().IsRegular():
		return []string{path}, nil
	case !info.IsDir():
		return nil, mistake.Errorf("%s: a graph must be a file or a folder; save this one to a file", path)
	}
	root := path + string(filepath.Separator) // so that a link to a folder is followed
	err = filepath.WalkDir(root, func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || file == root:
			return err
		case isHidden(entry.Name()) && entry.IsDir():
			return fs.SkipDir
		case isHidden(entry.Name()):
			return nil
		}
		info, err := os.Stat(file)
		if err == nil && info.Mode().IsRegular() {
			files = append(files, file)
		}
		return err
	})
	return files, cannotOpen(err)
}

func isHidden(name string) bool { return strings.HasPrefix(name, ".") && name != "." && name != ".." }

func cannotOpen(err error) error {
	if err == nil {
		return nil
	}
	return mistake.Errorf("cannot read the graph: %w", err)
}

// A reader reads the documents of one source.
type reader struct {
	filter
	inflation inflation
	documents int  // of RDF so far: each has blank nodes of its own
	contexts  bool // a JSON-LD context was met
}

// A document is a file or a member of an archive.
type document struct {
	name     string
	optional bool // found in a folder or an archive, where it may be something other than a graph
	layers   int
	unpacked bool // it has come out of a decompressor
}

func (r *reader) explainEmpty(path string) error {
	switch {
	case r.kept > 0:
		return nil
	case r.foreign > 0:
		return mistake.Errorf("%s: none of its %d edges is in the language %q; choose another language", path, r.foreign, r.language)
	case r.contexts:
		return mistake.Errorf("%s: is a JSON-LD context, which defines terms but holds no edges; give the replies that use it", path)
	}
	return mistake.Errorf("%s: holds no edges; give a file of RDF, a ConceptNet dump or a table of edges", path)
}

func (r *reader) readFile(ctx context.Context, d document) error {
	file, err := os.Open(d.name)
	if err != nil {
		return cannotOpen(err)
	}
	defer file.Close()
	return r.unpack(ctx, d, file)
}

// unpack takes one layer off a document, or parses it when none is left.
func (r *reader) unpack(ctx context.Context, d document, content io.Reader) error {
	if d.layers++; d.layers > mostLayers {
		return mistake.Errorf("%s: is packed more than %d times over; unpack it", d.name, mostLayers-1)
	}
	stream := readAhead(ctx, content)
	defer stream.stop()
	buffered := bufio.NewReaderSize(stream, openingBytes)
	opening, err := buffered.Peek(openingBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		return position{d.name, 1}.after(opening).unreadable(err)
	}
	switch {
	case hasPrefix(opening, "\x1f\x8b"):
		return r.inflate(ctx, d, buffered, func(packed io.Reader) (io.Reader, error) { return gzip.NewReader(packed) })
	case hasPrefix(opening, "BZh") && len(opening) > 4 && hasPrefix(opening[4:], "1AY&SY"):
		return r.inflate(ctx, d, buffered, func(packed io.Reader) (io.Reader, error) { return bzip2.NewReader(packed), nil })
	case len(opening) > 257 && hasPrefix(opening[257:], "ustar\x00", "ustar  \x00"):
		return r.readArchive(ctx, d, buffered)
	case hasPrefix(opening, "\xef\xbb\xbf", "\xff\xfe", "\xfe\xff"):
		return r.unpack(ctx, d, transform.NewReader(buffered, unicode.BOMOverride(transform.Nop)))
	}
	return r.parse(d, opening, buffered)
}

func (r *reader) inflate(ctx context.Context, d document, packed io.Reader, decompressor func(io.Reader) (io.Reader, error)) error {
	if !d.unpacked {
		packed, d.unpacked = r.inflation.from(packed), true
	}
	plain, err := decompressor(packed)
	if err != nil {
		return position{file: d.name}.unreadable(err)
	}
	return r.unpack(ctx, d, r.inflation.to(plain))
}

func hasPrefix(text []byte, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return bytes.HasPrefix(text, []byte(prefix)) })
}

func (r *reader) readArchive(ctx context.Context, d document, content io.Reader) error {
	const endMark = 1024 // bytes of zeros, without which package tar takes a cut between members for the end
	counted := &countingReader{Reader: content}
	archive := tar.NewReader(counted)
	for {
		before := counted.bytes
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			if counted.bytes-before < endMark {
				return mistake.Errorf("%s: %s", d.name, cutOff)
			}
			if _, err = io.Copy(io.Discard, content); err == nil { // as far as the checksum of gzip
				return nil
			}
		}
		if err != nil {
			return position{file: d.name}.unreadable(err)
		}
		member := document{name: d.name + "/" + header.Name, optional: true, layers: d.layers, unpacked: d.unpacked}
		if header.Typeflag == tar.TypeReg && !slices.ContainsFunc(strings.Split(header.Name, "/"), isHidden) {
			if err := r.unpack(ctx, member, archive); err != nil {
				return err
			}
		}
	}
}

type countingReader struct {
	io.Reader
	bytes int64
	last  byte
}

func (c *countingReader) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	if n > 0 {
		c.bytes, c.last = c.bytes+int64(n), p[n-1]
	}
	return n, err
}
