package sentence

import (
	"fmt"
	"slices"
	"unicode"

	"github.com/sugarme/tokenizer"
	"github.com/sugarme/tokenizer/pretrained"
	"golang.org/x/text/runes"
	"golang.org/x/text/unicode/norm"
)

const mostTokens = 128 // of a text; the rest is cut off

// A tokeniser follows a tokenizer.json.
type tokeniser struct {
	library *tokenizer.Tokenizer
	// stripsAccents is BERT's setting. The library neither takes it from lowercase when it is null,
	// nor decomposes letters first, so that "café" would be an unknown word.
	stripsAccents bool
}

func readTokeniser(path string) (t tokeniser, err error) {
	defer recoverAs(&err)
	config, err := tokenizer.ConfigFromFile(path)
	if err != nil {
		return t, err
	}
	if n := config.Normalizer; n["type"] == "BertNormalizer" {
		t.stripsAccents = n["strip_accents"] == true || n["strip_accents"] == nil && n["lowercase"] == true
	}
	if t.library, err = pretrained.FromFile(path); err == nil {
		t.library.WithPadding(nil)
		t.library.WithTruncation(nil)
	}
	return t, err
}

// recoverAs is needed because the library panics on what it does not expect.
func recoverAs(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("the tokeniser failed: %v", cause)
	}
}

func (t tokeniser) split(text string) (tokens []int, err error) {
	defer recoverAs(&err)
	if t.stripsAccents {
		text = runes.Remove(runes.In(unicode.Mn)).String(norm.NFD.String(text))
	}
	encoding, err := t.library.EncodeSingle(text, true)
	if err != nil {
		return nil, err
	}
	if tokens = encoding.Ids; len(tokens) > mostTokens {
		tokens = slices.Delete(tokens, mostTokens-1, len(tokens)-1) // the last marks the end
	}
	return tokens, nil
}
