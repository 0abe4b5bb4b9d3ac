package task

import (
	"maps"
	"slices"
)

// columnsKey is the setting that lets tables keep their own headers.
const columnsKey = "columns"

// A Renaming has, by the name that a task knows a column by, the headers that its tables may give it.
type Renaming map[string][]string

func (r *specReader) renaming(n *node) Renaming {
	renaming := Renaming{}
	for _, entry := range r.entries(n) {
		if !isSlot(entry.key) && !isTargetColumn(entry.key) && !isFactColumn(entry.key) {
			r.Addf(entry.position, "%q is not the name of a slot, a concept or a column such as target; "+
				"that name comes first, and your header after it, as in target: Total", entry.key)
		}
		for _, header := range r.scalars(entry) {
			renaming[entry.key] = append(renaming[entry.key], header.text)
		}
	}
	return renaming
}

// openRenamed opens a table of labels or one of examples. Each takes only the names that are of its
// sort, so one header may stand for a concept in the first and for the target in the second.
func (l *loader) openRenamed(path located, find headerFinder, ofLabels bool) *table {
	labelNames := append(conceptNames(l.knowledge.Concepts), itemColumn, kindColumn)
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(l.layout.Columns)), func(name string) bool {
		return name != idColumn && slices.Contains(labelNames, name) != ofLabels
	})
	rename := func(headers []string) {
		for column, header := range headers {
			if i := slices.IndexFunc(names, func(name string) bool { return isAmong(header, l.layout.Columns[name]) }); i >= 0 {
				headers[column] = names[i]
			}
		}
	}
	t := l.openTable(path, func(rows [][]string) int {
		for _, cells := range rows {
			rename(cells)
		}
		return find(rows)
	})
	if t != nil {
		rename(t.header.cells)
	}
	return t
}
