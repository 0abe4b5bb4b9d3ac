package task

import (
	"fmt"
	"slices"
	"strings"

	"example.com/abl/sdk/logic"
)

// A factColumn, headed context.NAME, adds the fact NAME(VALUE) to its row's context.
type factColumn struct {
	predicate string
	column    int
	truths    []string // its no and its yes, or nil
}

func isFactColumn(name string) bool { return strings.HasPrefix(fold(name), contextColumn+".") }

func (l *loader) addFactColumn(c *exampleColumns, column int) {
	header := c.header.cells[column]
	_, name, _ := strings.Cut(header, ".")
	if name = l.slotName(newLexicon(), name); !logic.IsIdentifier(name) {
		l.Addf(c.header.position, "the column %q must end in the name of a predicate, which is a lower-case identifier", header)
		return
	}
	if written := c.names; written != nil && slices.ContainsFunc(c.facts, func(other factColumn) bool { return written[other.column] == written[column] }) {
		l.Addf(c.header.position, "the column %q occurs twice", written[column])
	}
	fact := factColumn{predicate: name, column: column}
	fact.truths = l.truthsOf(c, fact)
	c.facts = append(c.facts, fact)
}

// matchFactColumns notes those of the training table. In another that lacked one, rules would quietly fail to apply.
func (l *loader) matchFactColumns(c *exampleColumns) {
	var own []string
	for _, fact := range c.facts {
		own = append(own, fact.predicate)
	}
	if l.layout.Slots == nil {
		l.layout.Facts = own
	}
	for _, name := range l.layout.Facts {
		if header := contextColumn + "." + name; !slices.Contains(own, name) {
			l.Addf(c.header.position, "the table lacks the column %q, which the training table has; add it, even if it is empty",
				append(slices.Clip(l.layout.Columns[header]), header)[0])
		}
	}
}

// contextText joins a row's context cell and the facts of its other columns.
func (l *loader) contextText(c *exampleColumns, r row) string {
	text := ""
	for _, fact := range c.facts {
		if value, ok := l.factValue(c, r, fact); ok {
			text += fmt.Sprintf("%s(%s). ", fact.predicate, value)
		}
	}
	return text + r.cell(c.context)
}
