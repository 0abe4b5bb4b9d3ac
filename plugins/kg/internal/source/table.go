package source

import (
	"bytes"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/runes"
	"golang.org/x/text/transform"
)

const openingRows = 30 // in which a header is looked for

// The names of the subject's, relation's, object's and weight's column, the likeliest first.
var columnNames = [4][]string{
	{"subject", "start", "head", "node1", "entity1", "from", "source", "subj", "src", "s", "h"},
	{"relation", "predicate", "rel", "property", "relationship", "pred", "edge", "label", "type", "p", "r"},
	{"object", "end", "tail", "node2", "entity2", "to", "target", "obj", "dst", "o", "t"},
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
	if bytes.IndexByte(opening, '\n') < 0 { // as in Excel's CSV for the Macintosh
		opening, content = bytes.Map(returnToNewline, opening), transform.NewReader(content, runes.Map(returnToNewline))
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

func returnToNewline(c rune) rune {
	if c == '\r' {
		return '\n'
	}
	return c
}

// findLayout looks for a header under every separator before it settles for three bare columns.
func findLayout(opening []byte) (layout, bool) {
	var bare layout
	for _, separator := range "\t;|," {
		in := newRows("", bytes.NewReader(opening), separator)
		for row := 0; row < openingRows && in.next(); row++ {
			columns := namedColumns(in.cells)
			// Below a first edge, a row such as "start type end" is an edge too.
			if !slices.Contains(columns[:3], -1) && (row == 0 || bare.width == 0 || slices.ContainsFunc(in.cells, headsRelations)) {
				return layout{separator, row + 1, columns, len(in.cells)}, true
			}
			if row == 0 && bare.width == 0 && isBareEdge(in.cells) {
				bare = layout{separator, 0, [4]int{0, 1, 2, 3}, len(in.cells)}
			}
		}
	}
	return bare, bare.width > 0
}

func headsRelations(cell string) bool {
	return strings.EqualFold(cell, "relation") || strings.EqualFold(cell, "predicate")
}

// namedColumns returns -1 for each role that no cell names.
func namedColumns(cells []string) (columns [4]int) {
	for role, names := range columnNames {
		for _, name := range names {
			columns[role] = slices.IndexFunc(cells, func(cell string) bool { return strings.EqualFold(cell, name) })
			if columns[role] >= 0 {
				break
			}
		}
	}
	if len(cells) == 3 && columns == [4]int{-1, 1, -1, -1} && headsRelations(cells[1]) {
		return [4]int{0, 1, 2, -1} // whatever the ends are called
	}
	return columns
}

// isBareEdge is false for a header that lacks a column.
func isBareEdge(cells []string) bool {
	if len(cells) == 4 {
		_, weighted := parseWeight(cells[3])
		return weighted
	}
	return len(cells) == 3 && !headsRelations(cells[0]) && !headsRelations(cells[1])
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

// parseWeight takes the ways in which JSON, R, pandas and spreadsheets write a missing number for 1.
// A comma is a decimal one: were it between thousands, the sign would be the same, and only that decides anything.
func parseWeight(text string) (float32, bool) {
	switch text = strings.ToLower(strings.TrimSpace(text)); text {
	case "", "null", "na", "n/a", "#n/a", "nan":
		return 1, true
	}
	weight, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 32)
	return float32(weight), err == nil && !math.IsNaN(weight) && !math.IsInf(weight, 0)
}
