package task

import (
	"context"
	"errors"
	"io"
	"iter"
	"slices"
	"strconv"

	"example.com/abl/sdk/items"
)

// A bagFile is a table with a row for each instance. It is read whole, since the rows of a bag
// need not be adjacent, and it is the rowReader of its array.
type bagFile struct {
	table         *table
	named         bool // the first row is a header
	features      []int
	group, target int // target is -1 in a file without one
	bags          []*bag
	values        []byte // as an items file stores them
	row           int    // that moveTo chose
}

// A bag is the rows that share a value of the group column.
type bag struct {
	id, origin string
	rows       []int
	labels     []located // the filled target cells, but for repeats of the one before
}

func (a *array) openBags(content io.Reader, spec itemsSpec, ignored []string) error {
	t, rows := openInstances(a.log, &spec, content)
	if t == nil {
		return errLogged
	}
	if spec.header == nil {
		if spec.header = bagsHaveHeader(t, spec.bags); spec.header == nil {
			return errLogged
		}
	}
	if t.above > 0 && !*spec.header {
		a.log.Addf(t.header.position, "the rows above this one are neither instances nor a full header; remove them")
		return errLogged
	}
	if *spec.header && !t.expectNames() {
		return errLogged
	}
	f := &bagFile{table: t, named: *spec.header}
	if err := f.findColumns(spec, ignored); err != nil {
		a.log.Addf(t.header.position, "%v; see items at %s", err, spec.path.position)
		return errLogged
	}
	if f.named {
		for _, column := range f.features {
			a.features = append(a.features, t.header.cells[column])
		}
	}
	if f.read(rows); t.damaged {
		return errLogged
	}
	a.shape, a.rows, a.bags = items.Shape{Channels: len(f.features), Height: 1, Width: 1}, f, f
	return nil
}

// openInstances fills in what an ARFF file declares. It returns no table after a mistake.
func openInstances(log *Log, spec *itemsSpec, content io.Reader) (*table, iter.Seq[row]) {
	if !isARFF(spec.path.text) {
		t := openTable(log, spec.path.text, content, firstFullRow)
		return t, t.rows()
	}
	file := openARFF(log, spec.path.text, content)
	if file == nil {
		return nil, nil
	}
	spec.header = new(true)
	if file.isRelational() {
		if !spec.bags.isEmpty() && spec.path.position != itemsFlag {
			log.Addf(spec.path.position, "%s declares its own bags; remove features, group and target, and use ignore to leave a feature out", spec.path.text)
		}
		spec.bags = &BagColumns{Group: "0", Target: "-1"}
	}
	return file.table, file.rows()
}

// bagsHaveHeader judges by the features alone, since a bag's name and label may well be words.
func bagsHaveHeader(t *table, columns *BagColumns) *bool {
	if isName(columns.Group) || isName(columns.Target) || slices.ContainsFunc(columns.Features, isName) {
		return new(true)
	}
	f := &bagFile{table: t}
	if f.findColumns(itemsSpec{bags: columns}, nil) != nil {
		return new(false) // the caller meets the same mistake
	}
	if isCounting(t.header.cells) {
		return hasHeader(t)
	}
	features := *t
	features.header.cells = nil
	for _, column := range f.features {
		features.header.cells = append(features.header.cells, t.header.cells[column])
	}
	return hasHeader(&features)
}

func (f *bagFile) findColumns(spec itemsSpec, ignored []string) (err error) {
	columns, finder := spec.bags, newColumnFinder(f.table.header.cells, f.named)
	if cells := f.table.header.cells; spec.path.position == itemsFlag && !f.named && len(cells) > len(finder.cells) &&
		(columns.Target == "-1" || columns.Target == strconv.Itoa(len(finder.cells))) {
		finder.cells = cells[:len(finder.cells)+1] // a new bag's empty label, not a stray separator
	}
	if columns.Group == "" && spec.path.position == itemsFlag {
		return errors.New("the run learned from multi-instance ARFF, so it knows no columns of a table; save these bags as ARFF too")
	}
	if columns.Group == "" {
		return errors.New("a table of bags needs group, the column that says which bag a row is in")
	}
	if f.group, err = finder.one(columns.Group); err != nil {
		return err
	}
	if f.target = -1; columns.Target != "" {
		// New bags need no target, but a missing column would shift those that go by number.
		if f.target, err = finder.one(columns.Target); err != nil && (spec.path.position != itemsFlag || !isName(columns.Target)) {
			return err
		}
	}
	if f.features, err = finder.several(columns.Features); err != nil {
		return err
	}
	if columns.Features == nil {
		f.features, _ = finder.several([]string{":"})
		f.features = slices.DeleteFunc(f.features, func(column int) bool { return column == f.group || column == f.target })
	}
	if f.named {
		named := map[int]bool{}
		for column := range f.table.featureColumns(ignored) {
			named[column] = true
		}
		f.features = slices.DeleteFunc(f.features, func(column int) bool { return !named[column] })
	}
	return f.checkColumns()
}

func (f *bagFile) checkColumns() error {
	switch {
	case f.group == f.target:
		return errors.New("group and target are the same column")
	case slices.Contains(f.features, f.target):
		return errors.New("the features take in the target's column, so perception could copy the answer; narrow them, as in \"2:-1\"")
	case slices.Contains(f.features, f.group):
		return errors.New("the features take in the group's column, which describes no instance; narrow them")
	case len(f.features) == 0:
		return errors.New("no column is left to be a feature")
	}
	return nil
}

func (f *bagFile) read(rows iter.Seq[row]) {
	byID := map[string]*bag{}
	if !f.named {
		f.add(f.table.header, byID)
	}
	for instance := range rows {
		f.add(instance, byID)
	}
	if last := len(f.bags) - 1; last >= 0 && len(f.bags[last].rows) == 1 && isTotal(f.bags[last].id) {
		f.table.log.Addf(f.bags[last].origin, "this looks like a row of totals; remove it, or give it another name")
	}
	if len(f.bags) == 0 && len(f.table.log.findings) == 0 {
		f.table.log.Addf(f.table.header.position, "the file has no bags")
	}
}

func (f *bagFile) add(r row, byID map[string]*bag) {
	id := r.cell(f.group)
	switch {
	case f.target >= len(r.cells):
		f.table.log.Addf(r.position, "the row ends after %d cells, before its target", len(r.cells))
		return
	case id == "":
		f.table.log.Addf(r.position, "the row is in no bag: column %s is empty", f.describe(f.group))
		return
	case byID[id] == nil:
		byID[id] = &bag{id: id, origin: r.position}
		f.bags = append(f.bags, byID[id])
	}
	b := byID[id]
	b.rows = append(b.rows, len(f.values)/f.rowBytes())
	if label := r.cell(f.target); label != "" && (b.labels == nil || b.labels[len(b.labels)-1].text != label) {
		b.labels = append(b.labels, located{label, r.position})
	}
	f.addFeatures(r)
}

func (f *bagFile) addFeatures(r row) {
	sound := true
	for _, column := range f.features {
		value, isNumber := f.table.feature(r.cell(column), r.position)
		var fits bool
		if f.values, fits = appendFloat(f.values, value); sound && (!isNumber || !fits) {
			f.table.log.Addf(r.position, "column %s has %q, but a feature must be a number that fits 32 bits; write one, or leave the column out",
				f.describe(column), r.cell(column))
			sound = false
		}
	}
}

func (f *bagFile) describe(column int) string {
	if name := f.table.header.cell(column); f.named && name != "" {
		return name
	}
	return strconv.Itoa(column) + " (counted from 0)"
}

func (f *bagFile) rowBytes() int { return len(f.features) * items.Float32.Bytes() }

func (f *bagFile) moveTo(_ context.Context, row int) (int, error) {
	if count := len(f.values) / f.rowBytes(); row >= count {
		return count, io.EOF
	}
	f.row = row
	return 0, nil
}

func (*bagFile) settled() bool { return true }

func (f *bagFile) appendItem(to []byte) ([]byte, bool) {
	return append(to, f.values[f.row*f.rowBytes():][:f.rowBytes()]...), true
}
