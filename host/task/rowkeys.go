package task

import (
	"regexp"
	"slices"
)

// rowKeys are the numbers that a file of features gives its own rows. Tables count rows from 0, but
// one that was written beside such a file may well go by these.
type rowKeys struct {
	column int // or -1
	keys   []int
	stray  string // the position of the first row whose key is not its number
}

var keyName = regexp.MustCompile(`^(item|row|.*[_ .]id)$`)

// keyColumn finds a column that is named like a key, or is left out of the features, though the task does not ignore it.
func keyColumn(t *table, features []int, ignored []string) int {
	found := -1
	for column, name := range t.header.cells {
		isKey := (keyName.MatchString(fold(name)) || !slices.Contains(features, column)) && !isAmong(name, ignored) && t.hasOnlyNumbers(column)
		if isKey && (found < 0 || fold(name) == idColumn) {
			found = column
		}
	}
	return found
}

func (k *rowKeys) add(item row) {
	if k.column < 0 {
		return
	}
	key, ok := parseNumber(item.cell(k.column))
	if !ok {
		*k = rowKeys{column: -1}
		return
	}
	if k.stray == "" && int(key) != len(k.keys) {
		k.stray = item.position
	}
	k.keys = append(k.keys, int(key))
}

// refuseDoubt does so if the numbers that tables name could be keys, and would then be other rows.
// Training remembers if they could not, so that a short table to predict is read in the same way.
func (k *rowKeys) refuseDoubt(t *table, sinks []*sink, training bool) {
	const slips = 0.1 // the share of numbers that may be missing from the keys, as after dropping rows
	if k.stray == "" {
		return
	}
	sorted := slices.Compact(slices.Sorted(slices.Values(k.keys)))
	var named, missing float64
	byRow, differs := len(sorted) < len(k.keys), false
	for _, s := range sinks {
		for _, item := range s.named {
			if _, isKey := slices.BinarySearch(sorted, item.row); !isKey {
				missing++
				byRow = byRow || item.row == 0
			}
			differs = differs || item.row >= len(k.keys) || k.keys[item.row] != item.row
		}
		named, byRow = named+float64(len(s.named)), byRow || s.kind.ByRow
	}
	switch byRow = byRow || missing > slips*named; {
	case byRow && training:
		for _, s := range sinks {
			s.kind.ByRow = true
		}
	case !byRow && differs:
		t.log.Addf(k.stray, "column %d does not number the rows 0, 1, 2, ..., so it is unclear whether the tables name items by it or by their row from 0; "+
			"give the tables row numbers if they lack them, and remove the column or list its name in ignore", k.column+1)
	}
}
