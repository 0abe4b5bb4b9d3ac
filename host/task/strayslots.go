package task

import (
	"slices"
	"strings"
	"unicode"
)

// refuseStraySlots keeps a count or a code from being read as items, which any small number can name.
func (l *loader) refuseStraySlots(c *exampleColumns) {
	isTrained := func(slot slotColumn) bool { return slices.Contains(l.layout.Slots, slot.Name) }
	extendsTraining := slices.ContainsFunc(c.slots, isTrained)
	for _, slot := range c.slots {
		_, isListed := c.knownSlots.find(slot.Name)
		_, isInRules := l.vocabulary.find(slot.Name)
		if isListed || isInRules || len(c.slots) == 1 || !c.hasOnlyNumbers(slot.column) {
			continue
		}
		const doubt = "the column %q %s, and its numbers may not be those of items; remove it, list it in ignore (for abl predict, --ignore), " +
			"or if it is a slot head it like the others"
		switch header := c.header.cells[slot.column]; {
		case c.isOldIndex(slot.column):
			l.Addf(c.header.position, doubt, header, "looks like a data frame's index")
		case extendsTraining && !slices.ContainsFunc(l.layout.Slots, func(name string) bool { return seriesOf(name) == seriesOf(slot.Name) }):
			l.Addf(c.header.position, doubt, header, "is not in the training table")
		}
	}
}

func (t *table) hasOnlyNumbers(column int) bool {
	return !slices.ContainsFunc(t.sample, func(cells []string) bool {
		cell := row{cells: cells}.cell(column)
		return cell != "" && !isMissing(cell) && !isNumber(cell)
	})
}

// seriesOf is the same for slots such as a and b, or part_1 and part_2, to which a table may add the next.
func seriesOf(slot string) string {
	if len(slot) == 1 && !isNumber(slot) {
		return "a letter"
	}
	return strings.Join(strings.FieldsFunc(slot, unicode.IsDigit), "")
}
