package task

import "slices"

// rowKeys are the numbers that a file of features gives its own rows. Tables count rows from 0, but
// one that was written beside such a file may well go by these.
type rowKeys struct {
	column int // or -1
	keys   []int
	stray  string // the position of the first row whose key is not its number
}

// keyColumn finds a column that is left out of the features, though the task does not ignore it.
func keyColumn(t *table, features []int, ignored []string) int {
	found := -1
	for column, name := range t.header.cells {
		isKey := !slices.Contains(features, column) && !isAmong(name, ignored) && t.hasOnlyNumbers(column)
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

// refuseDoubt does so if all the numbers that tables name are keys, and would then be other rows.
// Training remembers if they are not, so that a short table to predict is read in the same way.
func (k *rowKeys) refuseDoubt(t *table, sinks []*sink, training bool) {
	if k.stray == "" {
		return
	}
	sorted, differs := slices.Sorted(slices.Values(k.keys)), false
	for _, s := range sinks {
		for _, item := range s.named {
			if _, isKey := slices.BinarySearch(sorted, item.row); !isKey || s.kind.ByRow {
				if training {
					s.kind.ByRow = true
				}
				return
			}
			differs = differs || item.row >= len(k.keys) || k.keys[item.row] != item.row
		}
	}
	if differs {
		t.log.Addf(k.stray, "column %d does not number the rows 0, 1, 2, ..., so it is unclear whether the tables name items by it or by their row from 0; "+
			"if by row, remove the column, and otherwise give the tables the row numbers too", k.column+1)
	}
}
