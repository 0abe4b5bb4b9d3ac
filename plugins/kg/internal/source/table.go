package source

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const openingRows = 30 // in which a header is looked for

// The names of the subject's, relation's, object's and weight's column, the likeliest first.
var columnNames = [4][]string{
	{"subject", "start", "head", "node1", "from", "source", "subj", "src", "s", "h"},
	{"relation", "predicate", "rel", "property", "relationship", "pred", "edge", "label", "type", "p", "r"},
	{"object", "end", "tail", "node2", "to", "target", "obj", "dst", "o", "t"},
	{"weight", "score", "confidence"},
}

// A layout says how a table holds its edges.
type layout struct {
	separator rune
	above     int    // filled rows above the first edge
	columns   [4]int // as in columnNames; the weight's may be -1
	width     int
}

func (r *reader) readTable(file string, opening []byte, content io.Reader) error {
	if len(bytes.TrimSpace(opening)) == 0 && len(opening) < openingBytes {
		return nil
	}
	shape, ok := findLayout(opening)
	if !ok {
		return position{file: file}.errorf("expected RDF, ConceptNet's dump or replies, or a table of edges; " +
			"give a table the header subject, relation, object, or just those three columns")
	}
	in := newRows(file, content, shape.separator)
	for count := 0; in.next(); count++ {
		if count < shape.above {
			continue
		}
		edge, err := shape.edge(in)
		if err != nil {
			return err
		}
		r.add(edge)
	}
	return in.err
}

// findLayout looks for a header under every separator before it settles for three bare columns.
func findLayout(opening []byte) (layout, bool) {
	var bare layout
	for _, separator := range "\t;|," {
		in := newRows("", bytes.NewReader(opening), separator)
		for row := 0; row < openingRows && in.next(); row++ {
			if columns, ok := namedColumns(in.cells); ok && (row == 0 || bare.width == 0 || isPlainHeader(in.cells)) {
				return layout{separator, row + 1, columns, len(in.cells)}, true
			}
			if row == 0 && bare.width == 0 && isBareEdge(in.cells) {
				bare = layout{separator, 0, [4]int{0, 1, 2, 3}, len(in.cells)}
			}
		}
	}
	return bare, bare.width > 0
}

// isPlainHeader tells a header below a title of three cells from an edge such as "start type end".
func isPlainHeader(cells []string) bool {
	return slices.ContainsFunc(cells, func(cell string) bool {
		return strings.EqualFold(cell, "relation") || strings.EqualFold(cell, "predicate")
	})
}

func namedColumns(cells []string) (columns [4]int, ok bool) {
	for role, names := range columnNames {
		for _, name := range names {
			columns[role] = slices.IndexFunc(cells, func(cell string) bool { return strings.EqualFold(cell, name) })
			if columns[role] >= 0 {
				break
			}
		}
	}
	return columns, !slices.Contains(columns[:3], -1)
}

func isBareEdge(cells []string) bool {
	if len(cells) == 4 {
		_, weighted := parseWeight(cells[3])
		return weighted
	}
	return len(cells) == 3
}

func (l layout) edge(in *rows) (Edge, error) {
	var cells [4]string
	for role, column := range l.columns {
		if 0 <= column && column < len(in.cells) {
			cells[role] = in.cells[column]
		}
	}
	if len(in.cells) < l.width && in.unended() {
		return Edge{}, in.errorf("the last row has %d of %d cells: %s", len(in.cells), l.width, cutOff)
	}
	if width := max(l.width, slices.Max(l.columns[:])+1); len(in.cells) > width && isFilled(in.cells[width:]) {
		return Edge{}, in.errorf("the row has %d cells, but the first has %d; remove a %q or quote its cell", len(in.cells), l.width, l.separator)
	}
	for role, cell := range cells[:3] {
		switch {
		case cell == "":
			return Edge{}, in.errorf("the row has no %s; fill it in or remove the row", columnNames[role][0])
		case !utf8.ValidString(cell):
			return Edge{}, in.errorf(notUTF8)
		case strings.Contains(cell, "\n"):
			return Edge{}, in.errorf("a quoted cell runs on into the next row; close the quote")
		}
	}
	weight, ok := parseWeight(cells[3])
	if !ok {
		return Edge{}, in.errorf("the weight %q is not a number; write it as in 1.5, or leave it out", cells[3])
	}
	return Edge{Term{Entity, cells[0]}, cells[1], Term{Entity, cells[2]}, weight}, nil
}

// rows reads the filled rows of a table, with their cells trimmed.
type rows struct {
	position
	cells   []string
	err     error
	read    func() error // sets cells and line
	unended func() bool  // whether the row is the last, and has no line break
}

func newRows(file string, content io.Reader, separator rune) *rows {
	in := &rows{position: position{file: file}}
	if separator == '\t' {
		in.splitAtTabs(newLines(file, content))
	} else {
		in.splitAsCSV(&countingReader{Reader: content}, separator)
	}
	return in
}

// splitAtTabs lets no quote span a tab, since terms in such tables may begin with one.
func (in *rows) splitAtTabs(text *lines) {
	in.unended = func() bool { return !text.ended() }
	in.read = func() error {
		if !text.next() {
			if err := text.err(); err != nil {
				return err
			}
			return io.EOF
		}
		in.line, in.cells = text.line, in.cells[:0]
		for cell := range strings.SplitSeq(string(text.text), "\t") {
			if cell = strings.TrimSpace(cell); len(cell) >= 2 && cell[0] == '"' && cell[len(cell)-1] == '"' {
				cell = strings.ReplaceAll(cell[1:len(cell)-1], `""`, `"`)
			}
			in.cells = append(in.cells, cell)
		}
		return nil
	}
}

func (in *rows) splitAsCSV(content *countingReader, separator rune) {
	records := csv.NewReader(content)
	records.Comma, records.FieldsPerRecord, records.TrimLeadingSpace, records.ReuseRecord = separator, -1, true, true
	in.unended = func() bool { return records.InputOffset() == content.bytes && content.last != '\n' }
	in.read = func() (err error) {
		in.cells, err = records.Read()
		if syntax, ok := errors.AsType[*csv.ParseError](err); ok {
			return position{in.file, syntax.StartLine}.errorf("%w; put the cell in quotes, and double those within it", syntax.Err)
		}
		if err != nil && !errors.Is(err, io.EOF) {
			return position{in.file, in.line + 1}.unreadable(err)
		}
		if err == nil {
			in.line, _ = records.FieldPos(0)
		}
		return err
	}
}

func (in *rows) next() bool {
	for {
		if err := in.read(); err != nil {
			if !errors.Is(err, io.EOF) {
				in.err = err
			}
			return false
		}
		for i, cell := range in.cells {
			in.cells[i] = strings.TrimFunc(cell, func(c rune) bool { return unicode.IsSpace(c) || c == '\u200b' || c == '\ufeff' })
		}
		if isFilled(in.cells) {
			return true
		}
	}
}

func isFilled(cells []string) bool {
	return slices.ContainsFunc(cells, func(cell string) bool { return cell != "" })
}
