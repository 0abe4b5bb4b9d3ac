package analysis_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/logic/analysis"
)

func rules(t *testing.T, text string) []logic.Rule {
	t.Helper()
	program, err := logic.Parse("rules.lp", text)
	if err != nil {
		t.Fatal(err)
	}
	return program.Rules
}

func TestSafe(t *testing.T) {
	for text, unsafe := range map[string]string{
		"p(X,Y) :- q(X).":                   "Y",
		"p(X) :- q(2*X+1).":                 "",
		"p(X) :- q(X*X).":                   "X",
		"p(X) :- q(X+Y), q(Y).":             "X",
		"p(X) :- q(Y), (X,1) = Y.":          "",
		"p(X) :- not q(X).":                 "X",
		"p :- not q(_).":                    "",
		"p(_).":                             "_",
		"p(N) :- N = #count { X : q(X) }.":  "",
		"p(N) :- N < #count { X : q(X) }.":  "N",
		"p :- 1 < #count { X : not q(X) }.": "X",
		"p(X) :- q(X) : r(X).":              "X",
		"p(X) :- X = 1..N, q(N).":           "",
		"p(X) :- q(X;Y).":                   "X",
	} {
		err := analysis.Safe(rules(t, text)[0])
		want := fmt.Sprintf("rules.lp:1:1: variable %s is unsafe", unsafe)
		if unsafe == "" && err != nil || unsafe != "" && (!errors.Is(err, analysis.ErrUnsafe) || !strings.HasPrefix(err.Error(), want)) {
			t.Errorf("%s gave %v, but %q is unsafe", text, err, unsafe)
		}
	}
}

func TestSingletons(t *testing.T) {
	if got := fmt.Sprint(analysis.Singletons(rules(t, "p(X) :- q(X,Red,_,_Meant), r(Y,Y).")[0])); got != "[Red]" {
		t.Errorf("got %s", got)
	}
}

func TestStratified(t *testing.T) {
	for text, want := range map[string]string{
		"a :- b. b :- a. c :- not a.":                    "",
		"p(N+1) :- n(N), not p(N).":                      "",
		"a :- not b.\nb :- not a.":                       "rules.lp:1:6: b/0 depends on its own negation",
		"p(X) :- n(X), not q(X). q(Y) :- p(Y).":          "rules.lp:1:15: q/1 depends on its own negation",
		"p(N) :- N = #count { X : q(X) }. q(X) :- p(X).": "rules.lp:1:26: q/1 depends on itself through an aggregate",
	} {
		err := analysis.NewGraph(rules(t, text)).Stratified()
		if want == "" && err != nil || want != "" && (!errors.Is(err, logic.ErrNeedsSolver) || !strings.HasPrefix(err.Error(), want)) {
			t.Errorf("%s gave %v, want %q", text, err, want)
		}
	}
}

func TestGraph(t *testing.T) {
	graph := analysis.NewGraph(rules(t, "a :- b. b :- c, not d. c :- b. e :- d."))
	if got := fmt.Sprint(graph.Components()); got != "[[d/0] [c/0 b/0] [a/0] [e/0]]" {
		t.Errorf("the components are %s", got)
	}
	if reached := graph.Reachable(sdk.Predicate{Name: "c"}); len(reached) != 3 || !reached[sdk.Predicate{Name: "d"}] {
		t.Errorf("c reaches %v", reached)
	}
}
