package logic_test

import (
	"fmt"
	"testing"

	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
)

func TestFactsReadApartMeanTheSame(t *testing.T) {
	read := func(text string) ([]logic.Rule, error) { return logic.ParseRules(sdk.Source{Text: text}) }
	var book logic.Phrasebook[[]logic.Rule]
	for _, text := range []string{
		"", "p(1). q(2).", "q(2).p(1). ", "p(1..3). q(2).", `p("a. q(2).").`, "p(1). % not now. q(2).", "%* p(1). *% q(2).",
		"p(1;2). q(2).", "p(1.5).", "p(1). q(2)", "p(1).. q(2).",
	} {
		if got, want := fmt.Sprint(logic.ReadFacts(&book, text, read)), fmt.Sprint(read(text)); got != want {
			t.Errorf("%q gives %s apart, but %s as a whole", text, got, want)
		}
	}
}
