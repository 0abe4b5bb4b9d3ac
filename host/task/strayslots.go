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
		if isListed || isNumber(slot.Name) || l.vocabulary.isFirstArgument(slot.Name) || len(c.slots) == 1 || !c.hasOnlyNumbers(slot.column) {
			continue
		}
		const doubt = "the column %q %s, and its numbers may not be those of items; remove it, list it in ignore (for abl predict, --ignore), " +
			"or if it is a slot head it with a number"
		switch header := c.header.cells[slot.column]; {
		case c.isOldIndex(slot.column):
			l.Addf(c.header.position, doubt, header, "looks like a data frame's index")
		case extendsTraining && !l.continuesSeries(slot.Name, c.slots):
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

// isFirstArgument reports whether the rules have a name where a concept has its slot.
func (v *vocabulary) isFirstArgument(name string) bool {
	for _, words := range v.arguments {
		if slices.Contains(words, name) {
			return true
		}
	}
	return false
}

// continuesSeries holds for part_3 after part_1, and for c after b or img_c after img_b.
func (l *loader) continuesSeries(name string, beside []slotColumn) bool {
	unnumbered := func(name string) string { return strings.Join(strings.FieldsFunc(name, unicode.IsDigit), "") }
	stem, letter := name[:len(name)-1], name[len(name)-1]
	return slices.ContainsFunc(l.layout.Slots, func(trained string) bool { return unnumbered(trained) == unnumbered(name) }) ||
		(stem == "" || strings.HasSuffix(stem, "_")) &&
			slices.ContainsFunc(beside, func(other slotColumn) bool { return other.Name == stem+string(letter-1) })
}
