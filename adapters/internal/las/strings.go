package las

import (
	"encoding/hex"
	"regexp"
	"strings"

	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/logic/bias"
)

// FastLAS passes terms between its stages as words, so few strings survive it, and ILASP's manual
// promises no more.
var plainText = regexp.MustCompile(`^[\w/.+-]+( [\w/.+-]+)*$`)

// hexPrefix keeps a string in hexadecimal from being empty.
const hexPrefix = "x"

// encodeStrings spells every string in hexadecimal, which keeps their order, if any is not plain.
func (t *Task) encodeStrings() {
	t.mapTerms(func(term logic.Term) logic.Term {
		if text, ok := term.(logic.String); ok && !plainText.MatchString(string(text)) {
			t.encoded = true
		}
		return term
	})
	t.mapTerms(func(term logic.Term) logic.Term {
		if text, ok := term.(logic.String); ok && t.encoded {
			return logic.String(hexPrefix + hex.EncodeToString([]byte(text)))
		}
		return term
	})
}

func (t *Task) decode(term logic.Term) logic.Term {
	if text, ok := term.(logic.String); ok && t.encoded {
		if original, err := hex.DecodeString(strings.TrimPrefix(string(text), hexPrefix)); err == nil {
			return logic.String(original)
		}
	}
	return term
}

// mapTerms changes all that a solver gets, in place.
func (t *Task) mapTerms(change func(logic.Term) logic.Term) {
	mapEach(t.Background, change)
	for _, e := range t.Examples {
		mapEach(e.Inclusions, change)
		mapEach(e.Exclusions, change)
		mapEach(e.Context, change)
	}
	for _, modes := range [][]bias.Mode{t.Bias.Heads, t.Bias.Bodies} {
		for i, mode := range modes {
			modes[i].Formula = logic.Literal{Formula: mode.Formula}.MapTerms(change).Formula
		}
	}
	for i, listed := range t.Bias.Listed {
		t.Bias.Listed[i].Rule = listed.Rule.MapTerms(change)
	}
	for _, values := range t.Bias.Constants {
		for i, value := range values {
			values[i] = logic.MapTerm(value, change)
		}
	}
}

func mapEach[Tree interface {
	MapTerms(func(logic.Term) logic.Term) Tree
}](trees []Tree, change func(logic.Term) logic.Term) {
	for i, tree := range trees {
		trees[i] = tree.MapTerms(change)
	}
}
