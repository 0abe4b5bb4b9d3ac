package clingo

import (
	"strings"
	"testing"

	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/mistake"
)

func FuzzScreen(f *testing.F) {
	f.Add("{ t(1..2) }. #show t/1. %* #script *% :~ t(1). [1]")
	f.Add("p(\"#script\").\n#script (lua) #end.")
	f.Fuzz(func(t *testing.T, text string) {
		p, err := prepare(knowledgeOf(text), false)
		if err != nil {
			if !mistake.Is(err) {
				t.Errorf("%v is no mistake", err)
			}
			return
		}
		if len(p.texts[0]) != len(text) {
			t.Errorf("%q moves positions", p.texts[0])
		}
		for words := logic.NewParser("", p.texts[0]); !words.Done(); {
			if word := words.Next().Text; word == "#script" || word == "#include" {
				t.Errorf("%q lets %s through", text, word)
			}
		}
	})
}

func FuzzAnswerSets(f *testing.F) {
	f.Add("_abl_group(0), _abl_pick(0,1), t(\"a\"),\nOptimization: 1 2\nOPTIMUM FOUND\n")
	f.Add("_abl_group(0), _abl_pick(1,7),\nSATISFIABLE\n")
	f.Fuzz(func(t *testing.T, output string) {
		shape := &sdk.Shape{Slots: slots}
		groups := divide(knowledgeOf("").Concepts, []sdk.Case{{Shape: shape, Labels: []int32{0}}, {Shape: shape, Labels: []int32{1}}})[0]
		if readAnswerSets(strings.NewReader(output), groups.take) != nil {
			return
		}
		for _, e := range groups.entries() {
			for _, target := range e.conclusion(brave).Targets {
				if _, err := logic.ParseAtom(target); err != nil {
					t.Errorf("concluded %q: %v", target, err)
				}
			}
		}
	})
}
