package task

import (
	"cmp"
	"os"
	"slices"
)

// probedCells is how many of a column's cells decide whether it names items.
const probedCells = 200

// A Sheet is a table that no task describes yet.
type Sheet struct {
	Path    string
	Rows    int
	Columns []*Column // those that have a header
	// ByName says that cells give items by name. Where they are numbers, a column may fit by chance.
	ByName bool
}

// A Column is what a column of a Sheet holds.
type Column struct {
	Header string
	Filled int
	Values []string // the different cells, in order, with whole numbers as the logic prints them
	// NamesItems says that most cells are images in the folder or, for an array, that all could be row numbers.
	NamesItems bool

	index, probed, found int
	firstItem            string
	seen                 map[string]bool
}

// Survey reads a table whose cells may name the items in a folder or an array file.
func Survey(path, items string) (*Sheet, error) {
	l := newLoader(&Layout{})
	defer l.close()
	items, array := CutArray(items)
	source := l.catalogue.source(itemsSpec{path: located{items, itemsFlag}, member: array})
	t := l.openTable(located{text: path}, firstWideRow)
	if err := l.err(); err != nil {
		return nil, err
	}
	sheet, probe := &Sheet{Path: path}, newProbe(source, t)
	for index, header := range t.columns(nil) {
		sheet.Columns = append(sheet.Columns, &Column{Header: header, index: index, seen: map[string]bool{}})
		if !isNumber(header) && probe.namesItem(t.header, index) {
			l.Addf(t.header.position, "%q is an image, so the table has no header; add a first row that names the columns", header)
		}
	}
	if t.above >= len(sheet.Columns) && repeats(sheet.Columns) {
		t.reportSecondHeader()
	}
	for r := range t.rows() {
		sheet.Rows++
		for _, column := range sheet.Columns {
			column.add(probe, r)
		}
	}
	if sheet.Rows == 0 {
		l.Addf(t.header.position, "the table has no rows below its header")
	}
	sheet.preferNames()
	return sheet, l.err()
}

func repeats(columns []*Column) bool {
	names := newLexicon()
	for _, column := range columns {
		names.add(column.Header)
	}
	return len(names.words) < len(columns)
}

// preferNames keeps a count of 7 from being taken for 7.png, in a table that names images in full.
func (s *Sheet) preferNames() {
	byName := func(c *Column) bool { return c.NamesItems && !isNumber(c.firstItem) }
	if s.ByName = slices.ContainsFunc(s.Columns, byName); s.ByName {
		for _, column := range s.Columns {
			column.NamesItems = byName(column)
		}
	}
}

// firstWideRow finds a header whose names are unknown: the first row that is as full as most.
// It may lack the names of index columns.
func firstWideRow(rows [][]string) int {
	var widths []int
	for _, cells := range rows {
		widths = append(widths, filled(cells))
	}
	slices.Sort(widths)
	if len(rows) == 0 || widths[len(widths)/2] < 2 {
		return -1
	}
	usual := widths[len(widths)/2]
	isWide := func(cells []string) bool { return filled(cells) >= usual || cells[0] == "" && filled(cells) == usual-1 }
	first := slices.IndexFunc(rows, isWide)
	below := slices.DeleteFunc(slices.Clone(rows[first+1:]), func(cells []string) bool { return !isWide(cells) })
	if len(below) > 1 && isWide(rows[first+1]) && isWordsAbove(below[0], below[1]) {
		return first + 1 // below a title that has commas
	}
	for i, words := range slices.Backward(rows[:first]) {
		if len(below) > 0 && isHeaderOf(words, rows[first], below[0]) {
			return i
		}
	}
	return first
}

// isHeaderOf reports whether some words, though too few, are the header of two rows that are of one sort throughout.
func isHeaderOf(words, cells, next []string) bool {
	for column := range min(len(cells), len(next)) {
		if cells[column] != "" && next[column] != "" && !isNA(cells[column]) && !isNA(next[column]) && cellSort(cells[column]) != cellSort(next[column]) {
			return false
		}
	}
	return filled(words) > 1 && span(words) >= span(cells)-1 && isWordsAbove(words, cells)
}

// span counts a row's cells up to the last that is filled.
func span(cells []string) int {
	for len(cells) > 0 && cells[len(cells)-1] == "" {
		cells = cells[:len(cells)-1]
	}
	return len(cells)
}

// isWordsAbove reports whether a row has only words, and the next has mostly numbers or file names.
func isWordsAbove(cells, next []string) bool {
	isWord := func(cell string) bool { return cellSort(cell) == "" }
	others := func(cells []string) int { return len(slices.DeleteFunc(slices.Clone(cells), isWord)) }
	return others(cells) == 0 && 2*others(next) > filled(next)
}

func (c *Column) add(p *probe, r row) {
	cell := r.cell(c.index)
	if cell == "" || isNA(cell) {
		return
	}
	if c.Filled++; c.probed < probedCells && !isMissing(cell) && !isTotal(cell) {
		if c.probed++; p.namesItem(r, c.index) {
			c.found, c.firstItem = c.found+1, cmp.Or(c.firstItem, cell)
		}
		c.NamesItems = c.found == c.probed || p.source.folder != nil && 2*c.found >= c.probed
	}
	if value := p.table.plain(cell, ""); !c.seen[value] {
		c.seen[value], c.Values = true, append(c.Values, value)
	}
}

// A probe tries cells without complaint. Their mistakes are reported when the task is read, if their column is used.
type probe struct {
	catalogue
	source *source
	table  table
}

func newProbe(s *source, t *table) *probe {
	unread := &Log{}
	return &probe{catalogue{log: unread}, s, table{numerals: numerals{log: unread}, header: t.header}}
}

func (p *probe) namesItem(r row, column int) bool {
	place, ok := p.locate(p.source, &p.table, r, column)
	if !ok || p.source.folder == nil {
		return ok
	}
	info, err := os.Stat(place.origin().String()) // the name of a class may be that of a subfolder
	return err == nil && !info.IsDir()
}

// SameClass reports whether a label in one spelling finds the class in the other.
func SameClass(a, b string) bool { return foldJoints(a) == foldJoints(b) }

// IsYesOrNo reports whether each value is a way to write true or false.
func (c *Column) IsYesOrNo() bool {
	return !slices.ContainsFunc(c.Values, func(value string) bool {
		_, ok := truthValue(value)
		return !ok && !isMissing(value)
	})
}

// Classes lists the values as classes: each in its first spelling, and without the marks for an unknown one.
func (c *Column) Classes() (classes []string) {
	listed := map[string]bool{}
	for _, value := range c.Values {
		if !isMissing(value) && !listed[foldJoints(value)] {
			listed[foldJoints(value)], classes = true, append(classes, value)
		}
	}
	return classes
}
