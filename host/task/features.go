package task

import (
	"context"
	"io"
	"slices"
	"strconv"

	"example.com/abl/sdk/items"
)

// A featureReader is the rowReader of a CSV file of features.
type featureReader struct {
	table   *table
	columns []int
	names   []string // of the columns, for messages
	first   *row     // a first row that was no header, until it is read
	read    int      // rows
	values  []float64
	keys    rowKeys
}

func (a *array) openFeatures(content io.Reader, header *bool, ignored []string) error {
	t := openTable(a.log, a.path.text, content, firstFullRow)
	if t == nil {
		return errLogged
	}
	if header == nil {
		if header = hasHeader(t); header == nil {
			return errLogged
		}
	}
	r := &featureReader{table: t, keys: rowKeys{column: -1}}
	if *header {
		if !t.expectNames() {
			return errLogged
		}
		for column, name := range t.featureColumns(ignored) {
			r.columns, r.names = append(r.columns, column), append(r.names, name)
		}
		a.features, r.keys.column = r.names, keyColumn(t, r.columns, ignored)
	} else {
		r.numberColumns()
	}
	switch {
	case len(r.columns) == 0:
		a.log.Addf(t.header.position, "no column is left to be a feature")
	case t.above > 0 && !*header:
		a.log.Addf(t.header.position, "the rows above this one are neither items nor a full header; remove them")
	default:
		a.shape, a.rows = items.Shape{Channels: len(r.columns), Height: 1, Width: 1}, r
		return nil
	}
	return errLogged
}

// firstFullRow finds the first row that is about as wide as the rows below it.
func firstFullRow(rows [][]string) int {
	if len(rows) == 0 {
		return -1
	}
	width := filled(rows[len(rows)/2])
	if width < 2 {
		return slices.IndexFunc(rows[:1], func(cells []string) bool { return len(cells) == len(rows[len(rows)/2]) })
	}
	return slices.IndexFunc(rows, func(cells []string) bool {
		isIndexed := cells[0] == "" && (len(cells) == 2 || filled(cells) > 1 && span(cells) >= width)
		return isIndexed || filled(cells) >= max(2, width-1) || slices.ContainsFunc(cells[:1], isNumber)
	})
}

// hasHeader judges the first row. A wrong guess would shift every row number, so doubt gives nil.
func hasHeader(t *table) *bool {
	numbers := slices.DeleteFunc(slices.Clone(t.header.cells), func(cell string) bool { return !isNumber(asNumber(cell)) })
	counts := len(numbers) > 1 && isCounting(numbers)
	switch allNumbers := len(numbers) == filled(t.header.cells) && t.header.cells[0] != ""; {
	case len(numbers) == 0 && !slices.ContainsFunc(t.header.cells, isMissing), len(numbers) > 0 && isCounting(numbers) && t.header.cells[0] == "", counts && !allNumbers:
		return new(true)
	case allNumbers && (!counts || len(numbers) == 2):
		return new(false)
	}
	t.log.Addf(t.header.position, "this row could be a header or the first item; say which, with items: {path: ..., header: true} or false")
	return nil
}

// isCounting reports whether cells are the names 0, 1, 2, ... that pandas gives to unnamed columns.
func isCounting(cells []string) bool {
	for i, cell := range cells {
		if cell != strconv.Itoa(i) {
			return false
		}
	}
	return true
}

// numberColumns takes every column, up to the last that the first row fills, and that row as an item.
func (r *featureReader) numberColumns() {
	r.first = &r.table.header
	r.first.cells = r.first.cells[:span(r.first.cells)]
	for column := range r.first.cells {
		r.columns, r.names = append(r.columns, column), append(r.names, strconv.Itoa(column+1))
	}
}

// arrange takes the named columns in a wanted order, if they are those and no others, and returns the order taken.
func (r *featureReader) arrange(names, wanted []string) []string {
	own, taken := newLexicon(names...), make([]bool, len(names))
	var columns []int
	for _, name := range wanted {
		if i, has := own.find(name); has && !taken[i] {
			columns, taken[i] = append(columns, r.columns[i]), true
		}
	}
	if len(wanted) == 0 || len(columns) != len(wanted) || len(columns) != len(names) {
		return names
	}
	r.columns, r.names = columns, wanted
	return wanted
}

func (r *featureReader) moveTo(ctx context.Context, row int) (_ int, err error) {
	for ; r.read <= row && ctx.Err() == nil; r.read++ {
		if err = r.next(); err != nil {
			break
		}
	}
	return r.read, err
}

func (r *featureReader) next() error {
	item, err := r.nextRow()
	if err != nil {
		return err
	}
	r.keys.add(item)
	r.values = r.values[:0]
	fits := r.table.fits(item)
	for i, column := range r.columns {
		value, ok := r.table.feature(item.cell(column), item.position)
		if !ok && fits {
			r.table.log.Addf(item.position, "column %s has %q, but a feature must be a number, with no unit or thousands separator; "+
				"write one, or leave a named column out with ignore: [...]", r.names[i], item.cell(column))
			fits = false
		}
		r.values = append(r.values, value)
	}
	return nil
}

func (r *featureReader) nextRow() (row, error) {
	if first := r.first; first != nil {
		r.first = nil
		return *first, nil
	}
	gap := ""
	for next, ok := r.table.next(); ok; next, ok = r.table.next() {
		if filled(next.cells) == 0 {
			if len(next.cells) > 1 {
				gap = next.position
			}
			continue
		}
		if gap != "" {
			r.table.log.Addf(gap, "this row of empty cells may or may not count in the row numbers; fill it in or remove it")
		}
		return next, nil
	}
	if r.table.damaged {
		return row{}, errLogged
	}
	r.table.reportDoubts()
	return row{}, io.EOF
}

func (r *featureReader) settled() bool {
	return !r.table.point.inDoubt() && !r.table.comma.inDoubt() && r.keys.stray == ""
}

func (r *featureReader) appendItem(to []byte) ([]byte, bool) {
	finite := true
	for _, value := range r.values {
		var ok bool
		to, ok = appendFloat(to, value)
		finite = finite && ok
	}
	return to, finite
}
