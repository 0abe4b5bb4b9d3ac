package swipl

import (
	"testing"

	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/logic/prolog"
)

func FuzzReplies(f *testing.F) {
	f.Add(`t(1),t("a"),;#false,;`)
	f.Add(`complete([[1,'A'],[[a|b],"c"]])`)
	f.Fuzz(func(t *testing.T, line string) {
		conclusions, _ := parseConclusions(line)
		for _, conclusion := range conclusions {
			for _, target := range conclusion.Targets {
				if _, err := logic.ParseAtom(target); err != nil {
					t.Errorf("concluded %q: %v", target, err)
				}
			}
		}
		tuples, _ := parseAnswers(line)
		for _, tuple := range tuples {
			if _, err := prolog.ParseTerm(prolog.FormatTerm(prolog.List(tuple...))); err != nil {
				t.Errorf("the answer %v cannot be sent back: %v", tuple, err)
			}
		}
	})
}
