// Package english knows as much of the language as it takes to compare short phrases: words and
// their stems, numbers, opposites, and the usual names of relations.
package english

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	porter2 "github.com/blevesearch/snowballstem/english"
)

// Words splits a name, in whatever style it is written, into lower-case words. A number keeps its
// sign and its decimal point.
func Words(text string) []string {
	letters, words, start := []rune(text), make([]string, 0, 4), 0
	i, last := 0, rune(0)
	cut := func(end, next int) {
		if end > start {
			words = append(words, strings.ToLower(text[start:end]))
		}
		start = next
	}
	for at, c := range text {
		if !inWord(letters, i) {
			_, size := utf8.DecodeRuneInString(text[at:])
			cut(at, at+size)
		} else if i > 0 && unicode.IsUpper(c) && (unicode.IsLower(last) || holds(unicode.IsLower, letters, i+1)) {
			cut(at, at)
		}
		i, last = i+1, c
	}
	cut(len(text), 0)
	return words
}

func inWord(letters []rune, i int) bool {
	switch letters[i] {
	case '.':
		return holds(unicode.IsDigit, letters, i-1) && holds(unicode.IsDigit, letters, i+1)
	case '+', '#': // as in C++ or B+
		return i > 0 && (isAlphanumeric(letters[i-1]) || letters[i-1] == '+') && !holds(isAlphanumeric, letters, i+1)
	case '-':
		return !holds(isAlphanumeric, letters, i-1) && holds(unicode.IsDigit, letters, i+1)
	}
	return isAlphanumeric(letters[i])
}

func isAlphanumeric(c rune) bool {
	return unicode.IsLetter(c) || unicode.IsNumber(c) || unicode.IsMark(c)
}

func holds(is func(rune) bool, letters []rune, i int) bool {
	return i >= 0 && i < len(letters) && is(letters[i])
}

// Stem returns what the forms of a word have in common. That of a number is its numeral.
func Stem(word string) string {
	word = Singular(word)
	if plain, listed := plainForms[word]; listed {
		word = plain
	}
	stemmer := snowballstem.NewEnv(word)
	porter2.Stem(stemmer)
	return stemmer.Current()
}

// Singular undoes a plural, and writes a number as its numeral.
func Singular(word string) string {
	if number := slices.Index(numbers, word); number >= 0 {
		return strconv.Itoa(number)
	}
	if singular, listed := singulars[word]; listed {
		return singular
	}
	endsIn := func(endings ...string) bool {
		return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(word, ending) })
	}
	switch {
	case len(word) < 4 || !endsIn("s") || endsIn("ss", "us", "is") || IsNumber(word):
		return word
	case endsIn("ies") && len(word) > 4:
		return word[:len(word)-3] + "y"
	case endsIn("sses", "xes", "ches", "shes"):
		return word[:len(word)-2]
	}
	return word[:len(word)-1]
}

// Key is the same for the spellings of one name.
func Key(words []string) string {
	singular := make([]string, 0, 8)
	for _, word := range words {
		singular = append(singular, Singular(word))
	}
	return strings.Join(singular, " ")
}

// IsNumber reports whether a word starts as a numeral does.
func IsNumber(word string) bool { return word[0] == '-' || '0' <= word[0] && word[0] <= '9' }

// Content leaves out the words that carry no meaning, unless there are no others.
func Content(words []string) []string {
	if !slices.ContainsFunc(words, isFiller) {
		return words
	}
	content := slices.DeleteFunc(slices.Clone(words), isFiller)
	if len(content) == 0 {
		return words
	}
	if last := words[len(words)-1]; last == "a" || last == "i" { // as in "vitamin A"
		return append(content, last)
	}
	return content
}

func isFiller(word string) bool { return stopWords[word] || isNegation(word) }

// stopWords leaves out those that can decide what a short phrase means, such as "more" and "above".
var stopWords = set(`a an the this that these those such same other own each both few most some s t don
	i me my myself we our ours ourselves you your yours yourself yourselves he him his himself she her hers herself
	it its itself they them their theirs themselves what which who whom when where why how here there
	am is are was were be been being have has had having do does did doing can will should
	about against at between by during for from in into of off on out through to with
	and but or nor so if as than because until while again further just now once only then too very`)

func set(words string) map[string]bool {
	members := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		members[word] = true
	}
	return members
}

func isNegation(word string) bool {
	return word == "not" || word == "no" || word == "never" || word == "cannot" || word == "non"
}

// IsNegated reports whether a phrase opens by denying what follows.
func IsNegated(words []string) bool { return len(words) > 1 && isNegation(words[0]) }

// Truths has the words that answer a question, as keys.
var Truths = map[string]bool{"true": true, "yes": true, "false": false, "no": false}

// IsDerived reports whether a stem is another with an ending that makes a noun of it, where the
// stemmer has left that on.
func IsDerived(stem, from string) bool {
	ending, extends := strings.CutPrefix(stem, from)
	return extends && (ending == "ment" || ending == "ness")
}

// Opposite returns the other end of the scale that a stem is on, or "".
func Opposite(stem string) string { return opposites[stem] }

// Converse turns "a taller tree than" into "a shorter tree than". It also returns the words that
// follow, or none if the phrase is no such comparison.
func Converse(words []string) (converse, compared []string) {
	than := slices.Index(words, "than")
	scale := slices.IndexFunc(words[:max(than, 0)], func(word string) bool { return Opposite(Stem(word)) != "" })
	if scale < 0 {
		return nil, nil
	}
	converse = slices.Clone(words[:than+1])
	converse[scale] = Opposite(Stem(words[scale]))
	return converse, words[than+1:]
}

var numbers = strings.Fields(`zero one two three four five six seven eight nine ten eleven twelve thirteen
	fourteen fifteen sixteen seventeen eighteen nineteen twenty`)

var singulars = pairs(`feet:foot teeth:tooth geese:goose mice:mouse lice:louse men:man people:person women:woman children:child
	leaves:leaf knives:knife wives:wife wolves:wolf shelves:shelf halves:half loaves:loaf calves:calf hooves:hoof
	thieves:thief scarves:scarf oxen:ox cacti:cactus fungi:fungus potatoes:potato tomatoes:tomato buses:bus`)

// plainForms has the irregular verbs, which the stemmer does not know, and the ways to say more and less.
var plainForms = pairs(`ate:eat eaten:eat wore:wear worn:wear made:make found:find grew:grow grown:grow laid:lay
	rode:ride ridden:ride drove:drive driven:drive wrote:write written:write flew:fly flown:fly blew:blow blown:blow
	took:take taken:take gave:give given:give held:hold kept:keep built:build bought:buy sold:sell caught:catch
	taught:teach seen:see heard:hear frozen:freeze broken:break spoken:speak drawn:draw thrown:throw drunk:drink
	sung:sing hung:hang dug:dig ran:run swam:swim sat:sit slept:sleep fed:feed lit:light sent:send paid:pay
	higher:more greater:more larger:more bigger:more lower:less smaller:less lesser:less fewer:less`)

// opposites maps each end of a scale to the other, as stems. lowEnds has those at which it starts.
var opposites, lowEnds = scales(`less:more before:after below:above under:over down:up left:right backward:forward
	earlier:later shorter:taller younger:older slower:faster lighter:heavier colder:hotter weaker:stronger
	softer:harder precede:follow predecessor:successor south:north west:east`)

func scales(text string) (opposites map[string]string, lowEnds map[string]bool) {
	opposites, lowEnds = map[string]string{}, map[string]bool{}
	for low, high := range pairs(text) {
		low, high = Stem(low), Stem(high)
		opposites[low], opposites[high], lowEnds[low] = high, low, true
	}
	return opposites, lowEnds
}

func pairs(text string) map[string]string {
	table := map[string]string{}
	for _, pair := range strings.Fields(text) {
		from, to, _ := strings.Cut(pair, ":")
		table[from] = to
	}
	return table
}
