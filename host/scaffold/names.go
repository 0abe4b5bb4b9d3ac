package scaffold

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/runes"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"

	"example.com/abl/host/task"
	"example.com/abl/sdk/logic"
)

// What people call some columns.
var (
	targetWords     = strings.Fields("target label answer result outcome verdict total sum class y")
	classWords      = strings.Fields("label class category type kind species y")
	incidentalWords = strings.Fields("id no nr index idx row date day time timestamp created note notes comment comments remark remarks")
)

var date = regexp.MustCompile(`^\d{1,4}[-./]\d{1,2}[-./]\d{1,4}`)

// indexLevel matches what pandas' reset_index calls the parts of a MultiIndex.
var indexLevel = regexp.MustCompile(`^level_\d$`)

var numberRange = regexp.MustCompile(`^-?\d+\.\.-?\d+$`)

// words splits a name into runs of letters and digits, in lower case and without accents.
func words(name string) []string {
	plain, _, _ := transform.String(transform.Chain(norm.NFD, runes.Remove(runes.In(unicode.Mn))), name)
	return strings.FieldsFunc(strings.ToLower(plain), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// alike reports whether two names differ only in letter case, accents and punctuation.
func alike(a, b string) bool {
	if isInteger(a) && isInteger(b) { // whose sign is not punctuation
		return a == b
	}
	letters := strings.Join(words(a), "")
	return a == b || letters != "" && letters == strings.Join(words(b), "")
}

func indexAlike(names []string, name string) int {
	if i := slices.Index(names, name); i >= 0 {
		return i
	}
	return slices.IndexFunc(names, func(other string) bool { return alike(other, name) })
}

func hasWordOf(name string, some []string) bool {
	return slices.ContainsFunc(words(name), func(word string) bool { return slices.Contains(some, word) })
}

// identifier spells a header as the logic can, or else returns the other name.
func identifier(header, other string) string {
	if name := strings.Join(words(header), "_"); logic.IsIdentifier(name) {
		return name
	}
	return other
}

// unused adds a number to a name that is taken.
func unused(name string, taken []string) string {
	fresh := name
	for n := 2; slices.Contains(taken, fresh); n++ {
		fresh = fmt.Sprint(name, "_", n)
	}
	return fresh
}

func isConceptName(name string) bool {
	return logic.IsIdentifier(name) && name != task.ItemPredicate.Name && name != task.ClassPredicate.Name
}

func isInteger(name string) bool {
	_, is := logic.TermOfName(name).(logic.Number)
	return is
}

func isCount(text string) bool { return isInteger(text) && text[0] != '-' }

// inOrder sorts integers by value, and other names as a dictionary would.
func inOrder(a, b string) int {
	m, errA := strconv.Atoi(a)
	n, errB := strconv.Atoi(b)
	if errA == nil && errB == nil {
		return cmp.Compare(m, n)
	}
	return cmp.Or(slices.Compare(words(a), words(b)), strings.Compare(a, b))
}

// isIncidental reports whether a column looks like numbering, dates or notes.
func isIncidental(column *task.Column) bool {
	return column.Filled == 0 || hasWordOf(column.Header, incidentalWords) || indexLevel.MatchString(column.Header) || date.MatchString(column.Values[0])
}

func where[T any](all []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(all), func(one T) bool { return !keep(one) })
}

func without[T comparable](all []T, some ...T) []T {
	return where(all, func(one T) bool { return !slices.Contains(some, one) })
}

// distinct keeps the first of each, in order.
func distinct[T comparable](all []T) []T {
	met := map[T]bool{}
	return where(all, func(one T) bool {
		first := !met[one]
		met[one] = true
		return first
	})
}

func each[T, U any](all []T, change func(T) U) []U {
	changed := make([]U, len(all))
	for i, one := range all {
		changed[i] = change(one)
	}
	return changed
}

func list[T any](all []T) string {
	return strings.Join(each(all, func(one T) string { return fmt.Sprint(one) }), ", ")
}

func headers(columns []*task.Column) string {
	return list(each(columns, func(column *task.Column) string { return strconv.Quote(column.Header) }))
}
