package task

import (
	"slices"
	"strings"
	"testing"

	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
)

func knowledgeOf(text string) *sdk.Knowledge {
	return &sdk.Knowledge{Sources: []sdk.Source{{Name: "rules.lp", Text: text}}}
}

func sortedRules(t *testing.T, knowledge *sdk.Knowledge) []string {
	t.Helper()
	program, err := logic.ParseSources(knowledge.Sources...)
	if err != nil {
		t.Fatal(err)
	}
	rules := ruleSet{}.lacking(program.Rules)
	slices.Sort(rules)
	return rules
}

func TestEveryGenerationOfAProgramInheritsTheLast(t *testing.T) {
	generations := []string{
		"a :-\n  p(X), q(X,\"*% 5%\"). b :- r.",
		"a :- p(X), q(X,\"*% 5%\"), not c. b :- r. c :- s.",
		"a :- p(X), q(X,\"*% 5%\"), not c, not d. b :- r, not d. c :- s. d :- t.",
	}
	spec := &Spec{}
	for i := 1; i < len(generations); i++ {
		learned := &Task{Spec: spec, Problem: &Problem{Knowledge: *knowledgeOf(generations[i-1])}}
		legacy, err := learned.Legacy(knowledgeOf(generations[i]))
		if err != nil {
			t.Fatal(err)
		}
		spec = &Spec{earlier: &Earlier{Legacy: legacy}}
	}
	for _, text := range generations {
		l := &loader{knowledge: knowledgeOf(text + " mine.")}
		l.inheritRules(spec)
		if err := l.err(); err != nil {
			t.Fatal(err)
		}
		if got, want := sortedRules(t, l.knowledge), sortedRules(t, knowledgeOf(generations[2]+" mine.")); !slices.Equal(got, want) {
			t.Errorf("%s became %q, want %q", text, got, want)
		}
		if got := l.knowledge.Sources[0].Text; strings.Count(got, "\n") != strings.Count(text, "\n") {
			t.Errorf("rules have changed lines in %s", got)
		}
	}
}
