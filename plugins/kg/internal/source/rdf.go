package source

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"runtime"
	"strconv"

	"github.com/knakk/rdf"
)

const (
	defaultBase = "file:///" // not the file's path, so that a graph means the same wherever it lies
	batchBytes  = 256 << 10
)

// readRDF reads N-Triples, N-Quads or Turtle.
//
// knakk/rdf never sees the user's bytes. On damaged input its lexer panics in a goroutine of its
// own, and its parser makes triples of what follows an error; in sound Turtle it drops signed
// numbers and lines of long strings, and misresolves relative IRIs. So the flattener checks the
// grammar and unfolds the abbreviations, and the library decodes the statements that are wanted.
func (r *reader) readRDF(in *lines, f format) error {
	r.documents++
	d := decoder{emit: func(t rdf.Triple) { r.add(Edge{termOf(t.Subj), t.Pred.String(), termOf(t.Obj), 1}) }}
	err := flatten(in, f, defaultBase, strconv.Itoa(r.documents), func(s statement) {
		if subject, object := s[0].Term, s[2].Term; r.wants(s[2].language) && r.localize(&subject) && r.localize(&object) {
			d.write(s)
		} else {
			r.foreign++
		}
	})
	if failed := d.close(); err == nil && failed != nil {
		return fmt.Errorf("%s: the RDF decoder refused a statement that was checked: %w", in.file, failed)
	}
	return err
}

func termOf(t rdf.Term) Term {
	switch t.Type() {
	case rdf.TermBlank:
		return Term{Blank, t.Serialize(rdf.NTriples)}
	case rdf.TermLiteral:
		return Term{Literal, t.String()}
	}
	return Term{Entity, t.String()}
}

// A decoder decodes statements in batches on all cores, and emits them in order on its caller's goroutine.
type decoder struct {
	emit    func(rdf.Triple)
	batch   []byte // N-Triples
	running []chan decoded
	err     error
}

type decoded struct {
	triples []rdf.Triple
	err     error
}

func (d *decoder) write(s statement) {
	for _, term := range s {
		d.batch = append(term.appendTo(d.batch), ' ')
	}
	if d.batch = append(d.batch, ".\n"...); len(d.batch) >= batchBytes {
		d.start()
		d.finish(runtime.GOMAXPROCS(0))
	}
}

func (s spelling) appendTo(text []byte) []byte {
	enclose := func(before, middle, after string) []byte {
		return append(append(append(text, before...), middle...), after...)
	}
	switch s.Kind {
	case Entity:
		return enclose("<", s.Text, ">")
	case Blank:
		return enclose("_:", s.Text, "")
	}
	switch text = enclose(`"`, s.Text, `"`); {
	case s.language != "":
		return enclose("@", s.language, "")
	case s.datatype != "":
		return enclose("^^<", s.datatype, ">")
	}
	return text
}

func (d *decoder) start() {
	batch, result := d.batch, make(chan decoded, 1)
	d.batch, d.running = make([]byte, 0, cap(batch)), append(d.running, result)
	go func() { result <- decode(batch) }()
}

// finish emits the oldest batches until only so many are left.
func (d *decoder) finish(left int) {
	for ; len(d.running) > left; d.running = d.running[1:] {
		result := <-d.running[0]
		if d.err = cmp.Or(d.err, result.err); d.err == nil {
			for _, t := range result.triples {
				d.emit(t)
			}
		}
	}
}

func (d *decoder) close() error {
	d.start()
	d.finish(0)
	return d.err
}

// decode reads on after an error, since the library's lexer ends only with its input.
func decode(batch []byte) (result decoded) {
	library := rdf.NewTripleDecoder(bytes.NewReader(batch), rdf.NTriples)
	result.triples = make([]rdf.Triple, 0, bytes.Count(batch, []byte("\n")))
	for {
		triple, err := library.Decode()
		if errors.Is(err, io.EOF) {
			return result
		}
		result.triples, result.err = append(result.triples, triple), cmp.Or(result.err, err)
	}
}
