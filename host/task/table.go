package task

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"iter"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/encoding"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"
)

// Bounds on the start of a table, in which its separator and first row are looked for.
const (
	openingBytes = 1 << 20
	openingRows  = 30
)

// Limits. Those on rows and cells are for tables that are held in memory.
const (
	mostRowBytes = 8 << 20
	mostColumns  = 1 << 14 // of examples or labels; as in Excel
	mostRows     = 5_000_000
	mostMistakes = 100_000
	mostCells    = 1 << 28
)

var (
	errLongRow = fmt.Errorf("the row, with any blank lines before it, is over %d MiB; it may have a quote that is not closed", mostRowBytes>>20)
	// strayQuote matches a cell that went on past its closing quote, and past the end of that line.
	strayQuote   = regexp.MustCompile(`".*\n`)
	markdownRule = regexp.MustCompile(`^[|:-]*(--|:-|-:)[|:-]*$`)
	// separatorLine may open a file, to tell Excel the separator.
	separatorLine = regexp.MustCompile(`^(?i)"?sep=([\t;|, ])"?[\t;, ]*\r?\n`)
)

var returnsToNewlines = runes.Map(func(r rune) rune {
	if r == '\r' {
		return '\n'
	}
	return r
})

// openLines returns the start of a text, and all of it. An error in the start comes again in the whole.
// It mends lines that end in CR alone, as in Excel's CSV for the Macintosh.
func openLines(text io.Reader) (opening []byte, lines io.Reader, err error) {
	opening, err = io.ReadAll(io.LimitReader(text, openingBytes))
	lines = io.MultiReader(bytes.NewReader(opening), text)
	if bytes.IndexByte(opening, '\n') < 0 {
		return bytes.ReplaceAll(opening, []byte("\r"), []byte("\n")), transform.NewReader(lines, returnsToNewlines), err
	}
	return opening, lines, err
}

// A table reads delimited text as spreadsheets, data frames and people save it. Every table goes through it.
type table struct {
	numerals
	path      string
	header    row        // the first row below any title
	above     int        // how many cells the fullest row above the header fills
	sample    [][]string // the first rows below the header
	names     []string   // the header as written, once it is known not to be data
	joinable  bool       // the header may be repeated
	rowNames  bool       // each row starts with a cell that the header lacked
	records   *csv.Reader
	rowStart  int64 // of the row being read, in bytes
	line      int   // of the last row read
	damaged   bool  // reading stopped before the end
	held      struct{ rows, cells int }
	metBefore int // the mistakes of other files
}

// A row has its cells trimmed. They are valid until the next row is read.
type row struct {
	position string
	cells    []string
}

// cell returns "" for a column that the table or the row lacks.
func (r row) cell(column int) string {
	if column < 0 || column >= len(r.cells) {
		return ""
	}
	return r.cells[column]
}

func filled(cells []string) (count int) {
	for _, cell := range cells {
		if cell != "" {
			count++
		}
	}
	return count
}

// A headerFinder returns the index of the header among the opening rows of a table, or -1.
type headerFinder func(rows [][]string) int

// headerWith finds the first row that has a certain column. A lone cell may be a title, so it comes last.
func headerWith(isColumn func(name string) bool) headerFinder {
	return func(rows [][]string) int {
		has := func(cells []string) bool { return slices.ContainsFunc(cells, isColumn) }
		if header := slices.IndexFunc(rows, func(cells []string) bool { return filled(cells) > 1 && has(cells) }); header >= 0 {
			return header
		}
		return slices.IndexFunc(rows, has)
	}
}

// cellSort tells numbers, file names of each type and words apart. It is "" for words.
func cellSort(cell string) string {
	if isNumber(cell) {
		return "number"
	}
	return strings.ToLower(filepath.Ext(cell))
}

// resembles reports whether most of a row's cells are of the sort that another row has in that column.
func resembles(cells, other []string) bool {
	alike := 0
	for column := range min(len(cells), len(other)) {
		if cells[column] != "" && other[column] != "" && cellSort(cells[column]) == cellSort(other[column]) {
			alike++
		}
	}
	return 2*alike > filled(cells)
}

// openTable reads as far as the header. If none is found it takes the first row, for the caller to
// say what that lacks. It returns nil after a mistake.
func openTable(log *Log, path string, content io.Reader, find headerFinder) *table {
	opening, lines, err := openLines(norm.NFC.Reader(decodeText(content)))
	switch failed := err != nil; {
	case bytes.IndexByte(opening, 0) >= 0 || failed && isWorkbook(path):
		log.Addf(path, "is not a text table; save it as CSV in UTF-8 (in Excel: Save As, CSV UTF-8)")
		return nil
	case failed:
		logTextError(log, linePosition(path, bytes.Count(opening, []byte("\n"))+1), err)
		return nil
	}
	candidates := "\t;|,"
	rowNames := rowNameSeparator(opening)
	if rowNames != "" {
		unnamed := `""` + rowNames
		candidates, opening, lines = rowNames, append([]byte(unnamed), opening...), io.MultiReader(strings.NewReader(unnamed), lines)
	} else if said := separatorLine.FindSubmatch(opening); said != nil {
		// The end of the line stays, to keep the lines' numbers.
		candidates, opening = string(said[1]), opening[len(said[0]):]
		_, _ = io.CopyN(io.Discard, lines, int64(len(said[0])-1))
	} else if !bytes.ContainsAny(opening, candidates) {
		candidates = " ,"
	}
	separator, above := findSeparator(opening, candidates, find)
	t := &table{numerals: numerals{log: log, separator: separator}, path: path, rowNames: rowNames != "", metBefore: log.met}
	t.records = newRecords(&meter{Reader: lines, most: func() int64 { return t.rowStart + mostRowBytes }, excess: errLongRow}, separator)
	t.records.ReuseRecord = true
	if rows := sampleRows(opening, separator); above < len(rows) {
		t.sample = rows[above+1:]
	}
	if !t.readHeader(above) {
		return nil
	}
	return t
}

func isWorkbook(path string) bool {
	return isAmong(filepath.Ext(path), []string{".xlsx", ".xlsm", ".xls", ".ods", ".numbers", ".parquet"})
}

func logTextError(log *Log, position string, err error) {
	if errors.Is(err, encoding.ErrInvalidUTF8) {
		log.Addf(position, "the text is not UTF-8; save the file as UTF-8 (in Excel: Save As, CSV UTF-8)")
	} else {
		log.Addf(position, "cannot be read: %v", err)
	}
}

func newRecords(text io.Reader, separator rune) *csv.Reader {
	records := csv.NewReader(text)
	records.Comma, records.FieldsPerRecord = separator, -1
	records.LazyQuotes = true // for terms such as name("Ann")
	records.TrimLeadingSpace = separator != '\t'
	return records
}

// findSeparator returns the separator that gives a header, and the number of filled rows above it.
// Commas come last, since they also occur within terms and numbers.
func findSeparator(opening []byte, candidates string, find headerFinder) (separator rune, above int) {
	last := rune(candidates[len(candidates)-1])
	separator, widest := last, 1
	for _, candidate := range candidates {
		rows := sampleRows(opening, candidate)
		header := find(rows)
		if header >= 0 && (len(rows[header]) > 1 || candidate == last) {
			return candidate, header
		}
		if len(rows) > 0 && len(rows[0]) > widest {
			separator, widest = candidate, len(rows[0])
		}
	}
	return separator, 0
}

func sampleRows(opening []byte, separator rune) (rows [][]string) {
	if end := bytes.LastIndexByte(opening, '\n'); len(opening) >= openingBytes && end > 0 {
		opening = opening[:end]
	}
	records := newRecords(bytes.NewReader(opening), separator)
	for len(rows) < openingRows {
		cells, err := records.Read()
		if err != nil {
			break
		}
		if cells = trimCells(cells, separator); filled(cells) > 0 {
			rows = append(rows, uncommented(cells))
		}
	}
	return rows
}

// uncommented drops the mark that numpy.savetxt puts before a header.
func uncommented(cells []string) []string {
	cells[0] = strings.TrimPrefix(cells[0], "# ")
	return cells
}

// trimCells leaves nothing of the line below a Markdown table's header.
func trimCells(cells []string, separator rune) []string {
	for i, cell := range cells {
		cells[i] = strings.TrimFunc(cell, func(r rune) bool { return unicode.IsSpace(r) || r == '\u200b' || r == '\ufeff' })
	}
	if separator == '|' && markdownRule.MatchString(strings.Join(cells, "|")) {
		return nil
	}
	return cells
}

func (t *table) readHeader(above int) bool {
	var fullest row // of the rows above the header
	for {
		next, ok := t.next()
		if !ok {
			if !t.damaged {
				t.log.Addf(t.path, "is empty")
			}
			return false
		}
		next.cells = slices.Clone(next.cells)
		if !t.hold(next) {
			return false
		}
		if filled(next.cells) == 0 {
			continue
		}
		if above == 0 {
			t.header, t.above = row{next.position, uncommented(next.cells)}, filled(fullest.cells)
			break
		}
		if above--; filled(next.cells) > filled(fullest.cells) {
			fullest = next
		}
	}
	if t.header.cell(0) == "#" && t.separator == ' ' && len(t.sample) > 0 && len(t.sample[0]) < len(t.header.cells) {
		t.header.cells = t.header.cells[1:] // the mark has become a cell
	}
	if t.above >= filled(t.header.cells) && len(t.sample) > 0 && resembles(fullest.cells, t.sample[0]) {
		t.log.Addf(fullest.position, "this row is above the header (%s), but looks like the rows below it; move or remove it", t.header.position)
	}
	if slices.ContainsFunc(t.header.cells, strayQuote.MatchString) {
		t.reportOpenQuote(t.header)
		return false
	}
	return true
}

func (t *table) reportOpenQuote(r row) {
	t.log.Addf(r.position, "a quoted cell runs on into the next rows; close the quote right before the next %q or the end of the line", t.separator)
}

func (t *table) next() (row, bool) {
	t.rowStart = t.records.InputOffset()
	cells, err := t.records.Read()
	if err != nil {
		if t.damaged = !errors.Is(err, io.EOF); t.damaged {
			logTextError(t.log, linePosition(t.path, t.line+1), err)
		}
		return row{}, false
	}
	t.line, _ = t.records.FieldPos(0)
	return row{linePosition(t.path, t.line), trimCells(cells, t.separator)}, true
}

// rows yields the filled rows below the header, but for those that do not fit it.
func (t *table) rows() iter.Seq[row] {
	return func(yield func(row) bool) {
		for next, ok := t.next(); ok && t.hold(next); next, ok = t.next() {
			if filled(next.cells) > 0 && t.fits(next) && !yield(next) {
				return
			}
		}
		t.reportDoubts()
	}
}

// hold counts a row against the limits.
func (t *table) hold(r row) bool {
	t.held.rows++
	t.held.cells += max(len(r.cells), len(t.header.cells))
	switch {
	case t.log.met-t.metBefore > mostMistakes:
		t.log.Addf(r.position, "reading stops here, after %d mistakes", mostMistakes)
		t.damaged = true
	case t.held.rows > mostRows || t.held.cells > mostCells:
		t.log.Addf(r.position, "the table is over the limit of %d rows or %d cells", mostRows, mostCells)
		t.damaged = true
	}
	return !t.damaged
}

func (t *table) fits(r row) bool {
	width := len(t.header.cells)
	for column, cell := range r.cells {
		if _, rest, broken := strings.Cut(cell, "\n"); broken && fold(t.header.cell(column)) != contextColumn &&
			strings.Count(rest, string(t.separator)) >= width-1 {
			t.reportOpenQuote(r)
			return false
		}
	}
	switch {
	case t.repeatsHeader(r):
		t.judgeRepeat(r)
	case len(r.cells) > width && filled(r.cells[width:]) > 0:
		t.log.Addf(r.position, "the row has %d cells, but the header has %d; name every column, even one of row names, "+
			"and put a cell that holds %q in double quotes", len(r.cells), width, t.separator)
	case len(r.cells) < width && t.rowNames:
		t.reportShort(r)
	default:
		return true
	}
	return false
}

func (t *table) reportShort(r row) {
	cure := fmt.Sprintf("write a %q for each empty cell", t.separator)
	if t.separator == ' ' {
		cure = "spaces cannot mark an empty cell, so separate the cells with commas"
	}
	t.log.Addf(r.position, "the row has %d cells, but the header has %d, so it is unclear which are missing; %s", len(r.cells), len(t.header.cells), cure)
}

// columns yields the index and name of each column that has a name and is not ignored.
func (t *table) columns(ignored []string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for column, name := range t.header.cells {
			if !isUnnamed(name) && !isAmong(name, ignored) && !yield(column, name) {
				return
			}
		}
	}
}

// isUnnamed also knows the names that pandas and R's readr give to an unnamed column when they read one.
func isUnnamed(column string) bool {
	return column == "" || strings.HasPrefix(fold(column), "unnamed: ") || strings.HasPrefix(column, "...")
}

// claim stores the index of a column in its role, which only one column may have.
func (t *table) claim(role *int, column int) {
	if *role >= 0 {
		t.log.Addf(t.header.position, "the column %q occurs twice", t.header.cells[column])
	}
	*role = column
}
