package task

import (
	"slices"
	"strings"

	"example.com/abl/sdk/logic"
)

// truthSpellings are the pairs, for no and for yes, that both rules and spreadsheets write.
var truthSpellings = [][]string{{"false", "true"}, {"no", "yes"}, {"0", "1"}}

// factValue returns the term that a cell of a column of facts stands for.
func (l *loader) factValue(c *exampleColumns, r row, fact factColumn) (logic.Term, bool) {
	cell, header := r.cell(fact.column), c.header.cells[fact.column]
	if cell == "" {
		return nil, false
	}
	if term, is := l.vocabulary.truth(fact.predicate, c.plain(cell, r.position)); is {
		return term, true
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
		if !isNumber(cell) {
			l.noteUnknownWord(fact.predicate, header, cell, r.position)
		}
		return logic.TermOfName(plain), true
	}
	return nil, false
}

// truth spells a yes or a no as the rules do for a predicate. Failing that, a spreadsheet's TRUE is true, in any language.
func (v *vocabulary) truth(predicate, cell string) (logic.Term, bool) {
	value, word := -1, strings.ToLower(asNumber(cell))
	for _, pair := range truthSpellings {
		value = max(value, slices.Index(pair, word))
	}
	if value < 0 {
		return nil, false
	}
	for _, pair := range truthSpellings {
		if used := v.arguments[predicate]; len(used) > 0 && !slices.ContainsFunc(used, func(word string) bool { return !slices.Contains(pair, word) }) {
			return logic.TermOfName(pair[value]), true
		}
	}
	if _, known := v.find(cell); known || asNumber(cell) == cell {
		return nil, false
	}
	english := truthSpellings[0][value]
	if term, known := v.find(english); known {
		return term, true
	}
	return logic.TermOfName(english), true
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
