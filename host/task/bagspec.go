package task

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/abl/sdk/mistake"
)

// BagColumns says how to read a table of bags. A column is a name from the header, or a number,
// from 0 or, if negative, from the end. A multi-instance ARFF file declares its own.
type BagColumns struct {
	Features []string `json:"features,omitempty"` // columns and ranges; if none, all the other columns
	Group    string   `json:"group,omitempty"`
	Target   string   `json:"target,omitempty"`
}

func (b *BagColumns) isEmpty() bool { return b.equals(&BagColumns{}) }

func (b *BagColumns) equals(other *BagColumns) bool {
	return other != nil && b.Group == other.Group && b.Target == other.Target && slices.Equal(b.Features, other.Features)
}

// bagColumns returns nil for items that are not a file of bags.
func (r *specReader) bagColumns(n *node, path located) *BagColumns {
	columns := &BagColumns{Group: r.text(n.get("group")), Target: r.text(n.get("target"))}
	for _, feature := range r.scalars(n.get("features")) {
		columns.Features = append(columns.Features, feature.text)
	}
	if columns.isEmpty() && !isARFF(path.text) {
		return nil
	}
	return columns
}

// holdsBags reports whether the items are examples too.
func (p partSpec) holdsBags() bool {
	return p.table.text == "" && slices.ContainsFunc(p.items, func(items itemsSpec) bool { return items.bags != nil })
}

func (p partSpec) inheritColumns(from itemsSpec) {
	for kind := range p.items {
		if own := &p.items[kind]; own.bags == nil {
			own.bags, own.header = from.bags, cmp.Or(own.header, from.header)
		}
	}
}

// tableOrBags reads the table of a part, which a file of bags can do without.
func (r *specReader) tableOrBags(n *node, part *partSpec) {
	if n.get("table") != nil || !part.holdsBags() {
		part.table = r.path(r.require(n, "table", "examples.csv"))
	} else if kinds := r.spec.kinds; len(kinds) != 1 || !kinds[0].takesTheRest() {
		r.Addf(n.position, "the slots of a bag are 1 to n and all of one kind; remove kinds, or name the rows in a table")
	}
}

// A columnFinder turns what a task says of columns into indices.
type columnFinder struct {
	names *lexicon // empty without a header
	cells []string // of the first row
}

func newColumnFinder(cells []string, isHeader bool) columnFinder {
	for len(cells) > 0 && cells[len(cells)-1] == "" {
		cells = cells[:len(cells)-1]
	}
	if isHeader {
		return columnFinder{newLexicon(cells...), cells}
	}
	return columnFinder{newLexicon(), cells}
}

func (f columnFinder) one(column string) (int, error) {
	if number, err := strconv.Atoi(column); err == nil {
		if number >= len(f.cells) || number < -len(f.cells) {
			return -1, fmt.Errorf("there is no column %d among the %d here, which are numbered from 0", number, len(f.cells))
		}
		return (number + len(f.cells)) % len(f.cells), nil
	}
	word, known := f.names.find(column)
	if !known {
		return -1, fmt.Errorf("no header names a column %q%s", column, mistake.Suggest(column, f.names.words))
	}
	index := slices.Index(f.cells, f.names.words[word])
	if slices.Contains(f.cells[index+1:], f.cells[index]) {
		return -1, fmt.Errorf("the column %q occurs twice", column)
	}
	return index, nil
}

// span reads a column or FROM:TO. As in pandas, the range stops before a number but takes in a name.
func (f columnFinder) span(text string) (from, to int, err error) {
	first, last, isRange := strings.Cut(text, ":")
	if _, named := f.names.find(text); named || !isRange {
		from, err = f.one(text)
		return from, from + 1, err
	}
	if first = strings.TrimSpace(first); first != "" {
		if from, err = f.one(first); err != nil {
			return 0, 0, err
		}
	}
	if last = strings.TrimSpace(last); last == "" || last == strconv.Itoa(len(f.cells)) {
		return from, len(f.cells), nil
	}
	if to, err = f.one(last); isName(last) {
		to++
	}
	if err == nil && to <= from {
		err = fmt.Errorf("the range %q holds no column", text)
	}
	return from, to, err
}

func (f columnFinder) several(texts []string) (columns []int, err error) {
	for _, text := range texts {
		from, to, err := f.span(text)
		if err != nil {
			return nil, err
		}
		for column := from; column < to; column++ {
			columns = append(columns, column)
		}
	}
	slices.Sort(columns)
	return slices.Compact(columns), nil
}

func isName(column string) bool { return strings.Trim(column, "+-0123456789: ") != "" }
