package task

import (
	"slices"
	"strings"

	"example.com/abl/sdk/logic"
)

// truthPairs are the words, for no and for yes, that both rules and spreadsheets write.
var truthPairs = [][]string{{"false", "true"}, {"no", "yes"}, {"0", "1"}}

// truthSpelling returns the pair that a cell is of and its place there, or nil.
func truthSpelling(cell string) (pair []string, value int) {
	if number := asNumber(cell); number != cell {
		return truthPairs[0], slices.Index(truthPairs[2], number)
	}
	for _, pair := range truthPairs {
		if value := slices.Index(pair, strings.ToLower(cell)); value >= 0 {
			return pair, value
		}
	}
	return nil, 0
}

// solePair returns the pair that all the words are of, or nil.
func solePair(words []string) (sole []string) {
	for i, word := range words {
		pair, _ := truthSpelling(word)
		if i > 0 && !slices.Equal(pair, sole) {
			return nil
		}
		sole = pair
	}
	return sole
}

// truthsOf returns the pair in which the rules want a column of facts, if training had only a no and a yes there.
func (l *loader) truthsOf(c *exampleColumns, fact factColumn) []string {
	if l.layout.Slots == nil {
		var cells []string
		for _, sampled := range c.sample {
			if cell := (row{cells: sampled}).cell(fact.column); cell != "" {
				cells = append(cells, cell)
			}
		}
		if pair := solePair(cells); pair != nil {
			l.layout.Truths = append(l.layout.Truths, Truths{fact.predicate, [2]string(pair)})
		}
	}
	i := slices.IndexFunc(l.layout.Truths, func(truths Truths) bool { return truths.Predicate == fact.predicate })
	if i < 0 {
		return nil
	}
	return l.vocabulary.preferred(fact.predicate, l.layout.Truths[i].Words[:])
}

// preferred goes by the rules' arguments for a predicate or else, unless the column may be a count, by the words that they have anywhere.
func (v *vocabulary) preferred(predicate string, written []string) []string {
	arguments := slices.DeleteFunc(slices.Clone(v.arguments[predicate]), func(word string) bool { return word == string(logic.Anonymous) })
	if pair := solePair(arguments); pair != nil {
		return pair
	}
	isKnown := func(word string) bool {
		_, known := v.find(word)
		return known
	}
	for _, pair := range [][]string{written, truthPairs[0], truthPairs[1]} {
		if isNumber(written[0]) || slices.ContainsFunc(pair, isKnown) {
			return pair
		}
	}
	return written
}
