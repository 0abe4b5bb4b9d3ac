package task

import (
	"cmp"
	"os"
	"path"
	"slices"
	"strings"
)

// A catalogue numbers the items that tables name, so that each source can be read once, afterwards.
type catalogue struct {
	log     *Log
	ignored []string // columns that are not features
	sources []*source
	entries []*entry // which collections share
	// sparing reads no more of a source than the named items need, where a task has it checked whole.
	sparing bool
}

// A source is a folder of images or an array file. It is neither if it cannot be read.
type source struct {
	itemsSpec
	order  int
	info   os.FileInfo
	folder *folder
	array  *array
	// The numbers of the items that were named, in an array or a folder.
	rows  map[int]int32
	files map[string]int32
}

// An address is the place of an item in its source.
type address struct {
	source *source
	file   string
	row    int
}

func (a address) compare(b address) int {
	return cmp.Or(a.source.order-b.source.order, a.row-b.row, strings.Compare(a.file, b.file))
}

func (a address) origin() Origin { return Origin{Path: a.source.name(), File: a.file, Row: a.row} }

type entry struct {
	address
	mention string // the first row that names the item, as file:line
}

func newCatalogue(log *Log, ignored []string) *catalogue {
	return &catalogue{log: log, ignored: ignored}
}

// open returns the source of each kind, or nil for a kind that has none.
func (c *catalogue) open(byKind []itemsSpec) []*source {
	sources := make([]*source, len(byKind))
	for kind, spec := range byKind {
		if spec.path.text != "" {
			sources[kind] = c.source(spec)
		}
	}
	return sources
}

func (c *catalogue) source(spec itemsSpec) *source {
	info, err := os.Stat(spec.path.text)
	if err != nil {
		c.log.unreadable(spec.path.position, spec.path.text, err)
		return &source{itemsSpec: spec}
	}
	if i := slices.IndexFunc(c.sources, func(s *source) bool { return os.SameFile(s.info, info) && s.member == spec.member }); i >= 0 {
		if opened := c.sources[i]; spec.header != nil && (opened.header == nil || *opened.header != *spec.header) {
			c.log.Addf(spec.path.position, "%s is also named at %s; give it the same header setting there", spec.path.text, opened.path.position)
		} else if spec.bags != nil && !spec.bags.equals(opened.bags) {
			c.log.Addf(spec.path.position, "%s is also named at %s; give it the same columns there", spec.path.text, opened.path.position)
		}
		return c.sources[i]
	}
	s := &source{itemsSpec: spec, order: len(c.sources), info: info, rows: map[int]int32{}, files: map[string]int32{}}
	if info.IsDir() {
		s.folder = newFolder(spec.path.text)
	} else {
		s.array = openArray(c.log, spec, c.ignored)
	}
	c.sources = append(c.sources, s)
	return s
}

// id returns the number of the item that a cell of a table names.
func (c *catalogue) id(s *source, t *table, r row, column int) (int32, bool) {
	place, ok := c.locate(s, t, r, column)
	if !ok {
		return 0, false
	}
	return c.number(place, r.position), true
}

func (c *catalogue) number(place address, mention string) int32 {
	id := int32(len(c.entries))
	if place.file == "" {
		id = firstNumber(place.source.rows, place.row, id)
	} else {
		id = firstNumber(place.source.files, place.file, id)
	}
	if int(id) == len(c.entries) {
		c.entries = append(c.entries, &entry{place, mention})
	}
	return id
}

func firstNumber[Key comparable](numbers map[Key]int32, key Key, next int32) int32 {
	if number, known := numbers[key]; known {
		return number
	}
	numbers[key] = next
	return next
}

func (c *catalogue) locate(s *source, t *table, r row, column int) (address, bool) {
	cell, position := r.cell(column), r.position
	switch {
	case s.folder != nil && c.sparing && s.folder.holds(cell):
		return address{source: s, file: cell}, true
	case s.folder != nil:
		file, nearest, ok := s.folder.find(cell)
		if !ok && path.Ext(cell) == "" {
			c.reportStray(t, r, column, "no image in "+s.path.text, nearest)
		} else if !ok {
			c.log.Addf(position, "the column %s names the image %q, which is not in %s%s", t.header.cell(column), cell, s.path.text, nearest)
		}
		return address{source: s, file: file}, ok
	case s.array != nil:
		row, ok := t.integer(cell, position)
		if ok = ok && row >= 0; !ok {
			c.reportStray(t, r, column, "not a row number of "+s.path.text, suggestion{})
		}
		return address{source: s, row: row}, ok
	}
	return address{}, false
}

// reportStray explains a cell that is not what the items are.
func (c *catalogue) reportStray(t *table, r row, column int, what string, nearest suggestion) {
	name, cell := t.header.cell(column), r.cell(column)
	switch {
	case isTotal(cell):
		c.log.Addf(r.position, "the column %s has %q, so this looks like a row of totals; remove it", name, cell)
	case isMissing(cell):
		c.log.Addf(r.position, "the column %s has %q; leave the cell empty where a row has no item", name, cell)
	default:
		c.log.Addf(r.position, "the column %s has %q, which is %s; if the column holds no items, list it in ignore%s", name, cell, what, nearest)
	}
}

func (s *source) hasImage(cell string) bool {
	if s.folder == nil {
		return false
	}
	_, _, found := s.folder.find(cell)
	return found
}

func (c *catalogue) close() {
	for _, s := range c.sources {
		if s.array != nil {
			_ = s.array.file.Close()
		}
	}
}
