package task

import (
	"iter"
	"regexp"
	"slices"
)

// quotedNames matches the start of a table from R's write.table, up to the quote that opens the first row's name.
var quotedNames = regexp.MustCompile(`^"[^"\n]*"([\t;|, ])"[^\n]*"\r?\n"`)

// rowNameSeparator returns the separator of a table whose rows start with a name that the header has no cell
// for, and otherwise "". Without R's quotes, the cell too many might as well be the last.
func rowNameSeparator(opening []byte) string {
	quoted := quotedNames.FindSubmatch(opening)
	if quoted == nil {
		return ""
	}
	rows := sampleRows(opening, rune(quoted[1][0]))
	longer := slices.DeleteFunc(slices.Clone(rows), func(cells []string) bool { return len(cells) != len(rows[0])+1 })
	if 2*len(longer) < len(rows)-1 || !slices.ContainsFunc(longer, func(cells []string) bool { return span(cells) == len(cells) }) {
		return ""
	}
	return string(quoted[1])
}

// expectNames is told that the header names the columns, and is not the first row of data.
// It reports whether that is the only row of names.
func (t *table) expectNames() bool {
	if slices.ContainsFunc(t.header.cells, func(name string) bool { return name != "" && !isNumber(name) }) { // data could equal numbers
		t.names = slices.Clone(t.header.cells)
	}
	if !t.hasSecondHeader() {
		return true
	}
	t.reportSecondHeader()
	return false
}

func (t *table) reportSecondHeader() {
	t.log.Addf(t.header.position, "the header seems to have two rows, as units or a pandas MultiIndex give it; keep one row, with a name for each column")
}

func (t *table) hasSecondHeader() bool {
	const telling = 3 // rows of data
	if len(t.sample) <= telling || filled(t.sample[0]) < max(2, filled(t.header.cells)) || slices.ContainsFunc(t.sample[0], isMissing) {
		return false
	}
	return !slices.ContainsFunc(t.sample[1:], func(cells []string) bool { return filled(cells) > 1 && !isWordsAbove(t.sample[0], cells) })
}

// repeatsHeader reports whether a row has the header's names, in any order, as where files were joined.
func (t *table) repeatsHeader(r row) bool {
	return t.names != nil && !slices.ContainsFunc(t.names, func(name string) bool { return name != "" && !slices.Contains(r.cells, name) })
}

// judgeRepeat lets a repeated header pass where each row stands alone. Files of items number theirs, or name their bags.
func (t *table) judgeRepeat(r row) {
	switch {
	case !t.joinable:
		t.log.Addf(r.position, "this row repeats the header; remove it, once sure that the joined files do not use the same row numbers or names")
	case !slices.Equal(r.cells, t.names):
		t.log.Addf(r.position, "this row repeats the header, but in other columns; give the joined files the same columns in the same order")
	}
}

// featureColumns yields the columns that describe an item, and so not those that number it.
func (t *table) featureColumns(ignored []string) iter.Seq2[int, string] {
	ignored = append([]string{idColumn}, ignored...)
	if t.isOldIndex(slices.Index(t.header.cells, oldIndex)) {
		ignored = append(ignored, oldIndex)
	}
	return t.columns(ignored)
}

// oldIndex is the name under which pandas' reset_index puts the old row numbers first.
const oldIndex = "index"

func (t *table) isOldIndex(column int) bool {
	return t.header.cell(column) == oldIndex && !slices.ContainsFunc(t.header.cells[:column], func(name string) bool { return !isUnnamed(name) }) &&
		!slices.ContainsFunc(t.sample, func(cells []string) bool { return !digits.MatchString(row{cells: cells}.cell(column)) })
}

var digits = regexp.MustCompile(`^[0-9]+$`)
