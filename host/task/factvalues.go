package task

import (
	"slices"

	"example.com/abl/sdk/logic"
)

// factValue returns the term that a cell of a column of facts stands for.
func (l *loader) factValue(c *exampleColumns, r row, fact factColumn) (logic.Term, bool) {
	cell, header := r.cell(fact.column), c.header.cells[fact.column]
	if cell == "" {
		return nil, false
	}
	pair, value := truthSpelling(c.plain(cell, r.position))
	if _, known := l.vocabulary.find(cell); pair != nil && fact.truths != nil {
		cell = fact.truths[value]
	} else if !known && asNumber(cell) != cell {
		cell = pair[value] // a spreadsheet's TRUE, in any language
	}
	if term, known := l.vocabulary.find(cell); known {
		return term, true
	}
	switch plain := c.plain(cell, r.position); {
	case isFormatted(cell) && !isSlot(plain):
		l.Addf(r.position, "%s in the column %s is not an integer; write one without a thousands separator or unit", cell, header)
	case isNumber(cell) && !isSlot(plain):
		l.Addf(r.position, "%s in the column %s is not an integer, and the logic has no other numbers; use a smaller unit", cell, header)
	case isMissing(cell):
		l.Addf(r.position, "the column %s has %q; leave the cell empty where there is no value", header, cell)
	default:
		if !isNumber(cell) && (pair == nil || fact.truths == nil) {
			l.noteUnknownWord(fact.predicate, header, cell, r.position)
		}
		return logic.TermOfName(plain), true
	}
	return nil, false
}

// noteUnknownWord warns of a word that the rules lack, unless training had such words in that column too.
func (l *loader) noteUnknownWord(predicate, header, word, position string) {
	switch {
	case slices.Contains(l.layout.OpenFacts, predicate):
	case l.layout.Slots == nil:
		l.layout.OpenFacts = append(l.layout.OpenFacts, predicate)
	case l.vocabulary.arguments[predicate] != nil:
		l.warnings.Addf(position, "the column %s has %q, which neither the rules nor the training table have", header, word)
	}
}
