package task

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
)

// isSlot reports whether text is an integer or a constant, as the logic prints them.
func isSlot(text string) bool { return classTerm(text) == text }

// classTerm returns the term that stands for a class in the logic.
func classTerm(name string) string { return logic.TermOfName(norm.NFC.String(name)).String() }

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
func fold(word string) string { return strings.Map(plainRune, norm.NFC.String(word)) }

// plainRune gives the lower case of a letter, and undoes a word processor's changes.
func plainRune(r rune) rune {
	switch r {
	case '‘', '’':
		return '\''
	case '“', '”':
		return '"'
	case '–', '−':
		return '-'
	}
	if unicode.IsSpace(r) {
		return ' '
	}
	return unicode.ToLower(r)
}

// foldJoints is fold for a class, whose words a folder's name or an identifier may have to join in another way.
// Signs at the ends, as in B- and -1, tell classes apart.
func foldJoints(class string) string {
	isJoint := func(r rune) bool { return strings.ContainsRune("-_/: ", r) }
	class = fold(strings.TrimSpace(class))
	core := strings.TrimFunc(class, isJoint)
	return strings.Replace(class, core, strings.Join(strings.FieldsFunc(core, isJoint), " "), 1)
}

var curlyQuotes = strings.NewReplacer("“", `"`, "”", `"`, "\u00a0", " ")

// straighten undoes what a spreadsheet does to typed logic. Where a cell has straight quotes, the others are text.
func straighten(cell string) string {
	if strings.Contains(cell, `"`) {
		return cell
	}
	return curlyQuotes.Replace(cell)
}

func isAmong(word string, words []string) bool {
	return slices.ContainsFunc(words, func(other string) bool { return fold(other) == fold(word) })
}

// asNumber gives 1 or 0 for a truth value as programs save it, which spreadsheets do in their user's language.
func asNumber(cell string) string {
	switch strings.ToLower(cell) {
	case "true", "wahr", "vrai", "verdadero", "verdadeiro", "vero", "waar":
		return "1"
	case "false", "falsch", "faux", "falso", "onwaar":
		return "0"
	}
	return cell
}

// truthValue reads the ways to write yes and no.
func truthValue(text string) (value, ok bool) {
	switch strings.ToLower(asNumber(text)) {
	case "yes", "1", "t", "y", "on":
		return true, true
	case "no", "0", "f", "n", "off":
		return false, true
	}
	return false, false
}

// A lexicon finds a word however it was typed, unless that leaves two to choose from.
type lexicon struct {
	words  []string
	exact  map[string]int
	fold   func(string) string
	folded map[string]int // of the first words: it is filled only when an exact search fails
	behind int            // the first word that folded lacks
}

const ambiguousWord = -1

func newLexicon(words ...string) *lexicon {
	l := &lexicon{exact: make(map[string]int, len(words)), fold: fold, folded: map[string]int{}}
	for _, word := range words {
		l.add(word)
	}
	return l
}

func (l *lexicon) add(word string) {
	if _, known := l.exact[word]; !known {
		l.exact[word] = len(l.words)
		l.words = append(l.words, word)
	}
}

// find returns the index of a word in words.
func (l *lexicon) find(word string) (int, bool) {
	if i, known := l.exact[word]; known {
		return i, true
	}
	for ; l.behind < len(l.words); l.behind++ {
		key, i := l.fold(l.words[l.behind]), l.behind
		if _, taken := l.folded[key]; taken {
			i = ambiguousWord
		}
		l.folded[key] = i
	}
	i, known := l.folded[l.fold(word)]
	return i, known && i != ambiguousWord
}

// isNA reports whether a cell is what R, pandas or NumPy writes for an empty one.
func isNA(cell string) bool { return cell == "NA" || cell == "NaN" || cell == "nan" || cell == "<NA>" }

// isMissing reports whether a cell is what some program writes for a value that it lacks.
func isMissing(cell string) bool {
	return slices.Contains([]string{"na", "n/a", "#n/a", "<na>", "nan", "null", "none", "?", "-"}, strings.ToLower(cell))
}
