package task

import (
	"maps"
	"slices"
	"strings"
)

// isTotal reports whether a cell is what people call a row of sums.
func isTotal(cell string) bool {
	return isAmong(strings.TrimRight(cell, " :"), []string{"total", "totals", "grand total", "sum", "summe", "gesamt", "somme", "totale", "suma"})
}

// isExample keeps a spreadsheet's notes and sums from being learned from or scored.
// Sums are told by their lack of items, since their name may be in any language or column.
func (l *loader) isExample(c *exampleColumns, r row) bool {
	if r.cell(c.context) != "" || slices.ContainsFunc(c.slots, func(slot slotColumn) bool { return r.cell(slot.column) != "" }) {
		return true
	}
	for _, target := range c.targets {
		if value, ok := parseNumber(r.cell(target.column)); ok && value != 0 {
			l.Addf(r.position, "with a number and no items, this looks like a row of totals; remove it or, if it is an example, write its target as an atom")
			return false
		}
	}
	return !l.needsTargets || c.emptyTargets(r) < len(c.targets)
}

// refuseSummedItems is for arrays, whose row numbers a data frame adds up with all its other numbers.
func (l *loader) refuseSummedItems(examples []Example) {
	const telling = 6 // rows, below which a sum may be chance
	if len(examples) <= telling {
		return
	}
	last := examples[len(examples)-1]
	above, own := l.sumOfRows(examples[:len(examples)-1]), l.sumOfRows([]Example{last})
	if len(own) > 0 && maps.Equal(above, own) {
		l.Addf(last.Origin, "each row number here is the sum of those above it, so this looks like a row of totals; remove it or, if it is an example, move it up")
	}
}

// sumOfRows adds up the row numbers in each slot.
func (l *loader) sumOfRows(examples []Example) map[string]int {
	sums := map[string]int{}
	for _, example := range examples {
		for i, item := range example.Items {
			if row := l.catalogue.entries[item.Row].row; row > 0 {
				sums[example.Shape.Slots[i].Name] += row
			}
		}
	}
	return sums
}
