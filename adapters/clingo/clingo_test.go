package clingo

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/hashicorp/go-hclog"

	"example.com/abl/sdk"
	"example.com/abl/sdk/mistake"
)

func knowledgeOf(text string) *sdk.Knowledge {
	return &sdk.Knowledge{
		Dialect: sdk.FullASP, Sources: []sdk.Source{{Name: "rules.lp", Text: text}},
		Concepts: []sdk.Concept{{Name: "size", Classes: []string{"1", "2"}}}, Targets: []sdk.Predicate{{Name: "t", Arity: 1}},
	}
}

func configured(t *testing.T, config *sdk.Config) sdk.Abducer {
	t.Helper()
	if _, err := tool.Find(""); err != nil && os.Getenv("ABL_REQUIRE_CLINGO") != "1" {
		t.Skip(err)
	}
	backend := New(hclog.NewNullLogger())
	if err := backend.Configure(t.Context(), config); err != nil {
		t.Fatal(err)
	}
	return backend
}

var slots = []sdk.Slot{{Name: "a", Concepts: []int{0}}}

func TestFullPrograms(t *testing.T) {
	const either = "t(0). t(1) ; t(2) :- size(a,2)."
	for _, c := range []struct{ text, answers, want string }{
		{"x :- not y. y :- not x. :- x, size(a,1). :- y, size(a,2). t(1) :- y. t(2) :- x.", agreed, "[{[t(1)] false} {[t(2)] false}]"},
		{"{ free(1..60) }. t(S) :- size(a,S). #show free/1. #show t(9).", agreed, "[{[t(1)] false} {[t(2)] false}]"},
		{`t("a, b"). x :- not x, size(a,1).`, agreed, `[{[] true} {[t("a, b")] false}]`},
		{either, agreed, "given {size(a,2)}, one has {t(0) t("},
		{either, brave, "[{[t(0)] false} {[t(0) t(1) t(2)] false}]"},
		{either, cautious, "[{[t(0)] false} {[t(0)] false}]"},
		{"1 { t(1..3) } 1. :- t(X), size(a,S), X < S. #minimize { X@1 : t(X); -X@0 : t(X) }.", agreed, "[{[t(1)] false} {[t(2)] false}]"},
		{"1 { t(1..3) } 1. :~ t(1). [5]", brave, "[{[t(2) t(3)] false} {[t(2) t(3)] false}]"},
		{"t(1). :~ never. [1]", agreed, "[{[t(1)] false} {[t(1)] false}]"},
		{"t(1).\n  { t(X) }.", agreed, "rules.lp:2:3: unsafe variables"},
		{"% #script\nt(1) t(2).", agreed, "rules.lp:2:6: syntax error"},
		{"\n#script (lua) x = 1 #end.", agreed, "rules.lp:2:1: #script would run the task's own code; pass --trust"},
		{`#include "other.lp".`, agreed, "rules.lp:1:1: #include is refused"},
		{"{ q(1..3) }. :- #sum { 2000000000,X : q(X) } > 5.", agreed, "clingo refuses rules.lp: "},
		{"#program step(n).", agreed, "other than base"},
		{"#theory x {}.", agreed, "#theory is refused"},
	} {
		shape := &sdk.Shape{Slots: slots}
		response, err := configured(t, &sdk.Config{Options: map[string]any{"answers": c.answers}}).Deduce(t.Context(),
			&sdk.DeduceRequest{Knowledge: knowledgeOf(c.text), Cases: []sdk.Case{{Shape: shape, Labels: []int32{0}}, {Shape: shape, Labels: []int32{1}}}})
		if got := fmt.Sprint(response, err); !strings.Contains(got, c.want) || err != nil && !mistake.Is(err) {
			t.Errorf("%s\ngives %s, want %s", c.text, got, c.want)
		}
	}
}

func TestTrustedScriptIsKept(t *testing.T) {
	const script = "#script (python)\ndef f(x): return x % 2 # it's odd\n#end.\n"
	p, err := prepare(knowledgeOf(script+"t(@f(3)). % gone"), true)
	if err != nil || p.texts[0] != script+"t(@f(3)).       " {
		t.Errorf("%+v, %v", p, err)
	}
}

func TestContextsShareProcesses(t *testing.T) {
	request := &sdk.DeduceRequest{Knowledge: knowledgeOf("t(S*N) :- size(a,S), scale(N).")}
	for n := range 70 {
		shape := &sdk.Shape{Slots: slots, Context: "scale(" + strconv.Itoa(n) + ")."}
		for _, label := range []int32{1, int32(n % 2), 1} { // every other shape has all its labellings
			request.Cases = append(request.Cases, sdk.Case{Shape: shape, Labels: []int32{label}})
		}
	}
	response, err := configured(t, &sdk.Config{Threads: 2}).Deduce(t.Context(), request)
	if batches := divide(request.Knowledge.Concepts, request.Cases); err != nil || len(batches) != 3 {
		t.Fatalf("%d batches, %v", len(batches), err)
	}
	for i, c := range request.Cases {
		if got, want := fmt.Sprint(response.Conclusions[i].Targets), fmt.Sprintf("[t(%d)]", i/3*int(c.Labels[0]+1)); got != want {
			t.Errorf("case %d gives %s, want %s", i, got, want)
		}
	}
}

func TestEndlessJoinIsStopped(t *testing.T) {
	_, err := configured(t, &sdk.Config{Options: map[string]any{"seconds": 1}}).Deduce(t.Context(),
		&sdk.DeduceRequest{Knowledge: knowledgeOf("n(1..1000). :- n(A), n(B), n(C), n(D), A+B+C+D < 0.")})
	if !mistake.Is(err) || !strings.Contains(err.Error(), "time limit on rules.lp") {
		t.Error(err)
	}
}

func TestEndlessGroundingNamesItsCause(t *testing.T) {
	for text, want := range map[string]string{
		"n(0).\n:- n(X), X < 0.\nn(X+1) :- n(X).":         "rules.lp:3:1: clingo's grounding passes its limit of 1 CPU seconds in this rule or a later one for n, at n(",
		"{ p(1..30) }. t(N) :- N = #sum { 2**X : p(X) }.": "in a rule of rules.lp\nLook for a large aggregate",
	} {
		_, err := configured(t, &sdk.Config{Options: map[string]any{"grounding": 1}}).Deduce(t.Context(), &sdk.DeduceRequest{Knowledge: knowledgeOf(text)})
		if !mistake.Is(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %s", text, err, want)
		}
	}
}

func TestLackOfMemoryIsAMistake(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("it needs a shell")
	}
	path := filepath.Join(t.TempDir(), "clingo")
	if err := os.WriteFile(path, []byte("#!/bin/sh\nexit 33"), 0o700); err != nil {
		t.Fatal(err)
	}
	_, err := configured(t, &sdk.Config{Options: map[string]any{"clingo": path}, Trusted: true}).Deduce(t.Context(), &sdk.DeduceRequest{Knowledge: knowledgeOf("t(1).")})
	if !mistake.Is(err) || !strings.Contains(err.Error(), "clingo ran out of memory on rules.lp") {
		t.Error(err)
	}
}
