package task

import (
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
)

// isSlot reports whether text is an integer or a constant, as the logic prints them.
func isSlot(text string) bool { return classTerm(text) == text }

// classTerm returns the term that stands for a class in the logic.
func classTerm(name string) string { return logic.TermOfName(name).String() }

// ClassName returns a class as a table writes it, given its term.
func ClassName(term string) string {
	parsed, err := logic.ParseTerm(term)
	if err != nil {
		return term
	}
	return logic.NameOfTerm(parsed)
}

// ClassNames lists the values that a label of the concept can take, as a table writes them.
func ClassNames(concept sdk.Concept) (names []string) {
	if len(concept.Classes) == 0 {
		return []string{"false", "true"}
	}
	for _, class := range concept.Classes {
		names = append(names, ClassName(class))
	}
	return names
}

// fold removes the differences that people and programs make when they type one word.
func fold(word string) string { return strings.ToLower(norm.NFC.String(word)) }

func isAmong(word string, words []string) bool {
	return slices.ContainsFunc(words, func(other string) bool { return fold(other) == fold(word) })
}

// truthValue reads the ways to write yes and no.
func truthValue(text string) (value, ok bool) {
	switch strings.ToLower(text) {
	case "true", "yes", "1":
		return true, true
	case "false", "no", "0":
		return false, true
	}
	return false, false
}

// A lexicon finds a word however its letters are cased, unless that leaves two to choose from.
type lexicon struct {
	words  []string
	exact  map[string]int
	folded map[string]int
}

const ambiguousWord = -1

func newLexicon(words ...string) *lexicon {
	l := &lexicon{exact: make(map[string]int, len(words))}
	for _, word := range words {
		l.add(word)
	}
	return l
}

func (l *lexicon) add(word string) {
	if _, known := l.exact[word]; !known {
		l.exact[word] = len(l.words)
		l.words = append(l.words, word)
		l.folded = nil
	}
}

// find returns the index of a word in words.
func (l *lexicon) find(word string) (int, bool) {
	if i, known := l.exact[word]; known {
		return i, true
	}
	if l.folded == nil {
		l.foldWords()
	}
	i, known := l.folded[fold(word)]
	return i, known && i != ambiguousWord
}

func (l *lexicon) foldWords() {
	l.folded = make(map[string]int, len(l.words))
	for i, word := range l.words {
		key := fold(word)
		if _, taken := l.folded[key]; taken {
			i = ambiguousWord
		}
		l.folded[key] = i
	}
}

// isMissing reports whether a cell is what some program writes for a value that it lacks.
func isMissing(cell string) bool {
	return slices.Contains([]string{"na", "n/a", "#n/a", "<na>", "nan", "null", "none", "?", "-"}, strings.ToLower(cell))
}
