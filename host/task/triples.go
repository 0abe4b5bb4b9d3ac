package task

import (
	"slices"
	"strings"

	"example.com/abl/sdk"
)

// mostTriples is far more than a description needs. A longer file is probably a graph.
const mostTriples = 200

// ReadTriples reads the section's file of triples, if it has one. In each, one end is sdk.Wanted
// or passes for the symbol of a new concept.
func (g *GraphSpec) ReadTriples(isSymbol func(string) bool) ([]sdk.Triple, error) {
	if g.Triples == "" {
		return nil, nil
	}
	r := tripleReader{isSymbol: isSymbol}
	if text, ok := readText(&r.Log, located{g.Triples, g.TriplesAt}); ok {
		r.read(g.Triples, text)
	}
	return r.triples, r.err()
}

type tripleReader struct {
	Log
	isSymbol func(string) bool
	columns  []int // if a header names them
	triples  []sdk.Triple
}

func (r *tripleReader) isUnknown(cell string) bool { return cell == sdk.Wanted || r.isSymbol(cell) }

// tripleColumns finds the subject, relation and object in a header. It returns nil for any other row.
func tripleColumns(cells []string) (columns []int) {
	for _, names := range [][]string{{"subject"}, {"relation", "predicate"}, {"object"}} {
		column := slices.IndexFunc(cells, func(cell string) bool { return slices.Contains(names, fold(cell)) })
		if column < 0 {
			return nil
		}
		columns = append(columns, column)
	}
	return columns
}

// opens reports whether a row is past any title.
func (r *tripleReader) opens(cells []string) bool {
	words := strings.Fields(strings.Join(cells, " "))
	return !isComment(cells) && (filled(cells) >= 3 || slices.ContainsFunc(words, r.isUnknown))
}

func isComment(cells []string) bool { return strings.HasPrefix(cells[0], "#") }

func (r *tripleReader) read(path, text string) {
	t := openTable(&r.Log, path, strings.NewReader(text), func(rows [][]string) int { return slices.IndexFunc(rows, r.opens) })
	if t == nil {
		return
	}
	for next, ok := t.header, true; ok; next, ok = t.next() {
		if len(r.triples) > mostTriples {
			r.Addf(path, "has more than %d triples; it should describe one thing", mostTriples)
			return
		}
		if columns := tripleColumns(next.cells); columns != nil {
			r.columns = columns
		} else if filled(next.cells) > 0 && !isComment(next.cells) {
			r.add(next)
		}
	}
	if len(r.triples) == 0 && r.err() == nil {
		r.Addf(path, "has no triples")
	}
}

func (r *tripleReader) add(line row) {
	cells := slices.Clone(line.cells)
	if r.columns != nil {
		cells = []string{line.cell(r.columns[0]), line.cell(r.columns[1]), line.cell(r.columns[2])}
	}
	for i, cell := range cells {
		cells[i] = straighten(cell)
	}
	cells = slices.DeleteFunc(cells, func(cell string) bool { return cell == "" })
	if len(cells) == 1 {
		cells = strings.Fields(cells[0])
	}
	switch {
	case len(cells) != 3:
		r.Addf(line.position, "write a subject, a relation and an object, with a tab between them")
	case r.isUnknown(cells[0]) == r.isUnknown(cells[2]) || cells[1] == sdk.Wanted:
		r.Addf(line.position, "either the subject or the object must be %s, the thing to be named", sdk.Wanted)
	default:
		r.triples = append(r.triples, sdk.Triple{Subject: cells[0], Relation: cells[1], Object: cells[2]})
	}
}
