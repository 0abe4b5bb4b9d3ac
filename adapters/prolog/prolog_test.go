package prolog

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/go-hclog"

	"example.com/abl/sdk"
	"example.com/abl/sdk/mistake"
	"example.com/abl/sdk/process"
)

func started(t *testing.T, trusted bool) *backend {
	t.Helper()
	if _, err := process.SWIProlog.Find(""); err != nil && os.Getenv("ABL_REQUIRE_CLINGO") != "1" {
		t.Skip(err)
	}
	b := &backend{log: hclog.NewNullLogger(), options: options{Inferences: 100_000}, trusted: trusted}
	t.Cleanup(func() { _ = b.Close() })
	return b
}

// request has two cases: 3 and "+" with lit(a), then 3 and 2 without.
func request(dialect sdk.Dialect, arity int, text string) *sdk.DeduceRequest {
	shape := &sdk.Shape{Slots: []sdk.Slot{{Name: "a", Concepts: []int{0, 1}}, {Name: "b", Concepts: []int{0}}}, Context: "at(a,(1,2,3)). step(1..2)."}
	return &sdk.DeduceRequest{
		Knowledge: &sdk.Knowledge{
			Dialect: dialect, Sources: []sdk.Source{{Name: "rules.pl", Text: text}},
			Concepts: []sdk.Concept{{Name: "sign", Classes: []string{"2", "3", `"+"`}}, {Name: "lit"}}, Targets: []sdk.Predicate{{Name: "t", Arity: arity}},
		},
		Cases: []sdk.Case{{Shape: shape, Labels: []int32{1, 1, 2}}, {Shape: shape, Labels: []int32{1, 0, 0}}},
	}
}

func TestPrograms(t *testing.T) {
	for _, c := range []struct {
		arity      int
		text, want string
	}{
		{1, "t(C) :- sign(b,C). t(N) :- lit(a), findall(S, item(S), L), length(L, N).", `[{[t("+") t(2)] false} {[t(2)] false}]`},
		{1, "t(Z) :- at(a,(_,_,Z)). t(s(N)) :- step(N), N > 1. violated :- \\+ lit(_).", "[{[t(3) t(s(2))] false} {[t(3) t(s(2))] true}]"},
		{1, ":- table t/1.\nt(X) :- t(X). t(X) :- sign(b,X).", `[{[t("+")] false} {[t(2)] false}]`},
		{1, "logic_forward([A,_,B], R) :- integer(B), R is A/B. item(mine).", "[{[] true} {[t((3,2))] false}]"},
		{1, "logic_forward(L, R) :- member(R, L).", "[{[t(3)] false} {[t(3)] false}]"},
		{0, "logic_forward([_,1,_], true). logic_forward(_, false).", "[{[t] false} {[] false}]"},
		{2, "logic_forward([_|Rest], Rest).", `[{[t(1,"+")] false} {[t(0,2)] false}]`},
		{0, "logic_forward(_, 7).", "oneof([true,false,1,0])"},
		{1, "t(X) :- t(X).", `given {sign(a,3) lit(a) sign(b,"+")} at(a,(1,2,3)). step(1..2)., it takes more than 100,000 inferences`},
		{1, "logic_forward([_,Lit,_], R) :- R is 1/Lit.", "given {sign(a,3) sign(b,2)} at"},
		{1, "t(X) :- sign(b,B), X is B+1.", "Arithmetic"},
		{1, "t(_).", "without variables"},
		{1, "t(10000000000).", "the logic cannot hold"},
		{1, "t(X) :- sing(a,X).", "it calls sing/2, which nothing defines"},
		{1, "u(1).", "does not define the target t/1"},
		{1, "t(1).\nt(2) :- .", "rules.pl:2"},
		{1, "t(1) :- open(x, write, _).", "--trust"},
	} {
		t.Run(c.want, func(t *testing.T) {
			t.Parallel()
			response, err := started(t, false).Deduce(t.Context(), request(sdk.Prolog, c.arity, c.text))
			if got := fmt.Sprint(response, err); !strings.Contains(got, c.want) || err != nil && !mistake.Is(err) {
				t.Errorf("%s\ngives %s", c.text, got)
			}
		})
	}
}

func TestClassesAreAtomsInAnyLocale(t *testing.T) {
	t.Setenv("LC_ALL", "C")
	req := request(sdk.Prolog, 1, `t(C) :- sign(b,C), memberchk(C, ['Café "日本"', 'O\'Brien\\']).`)
	req.Knowledge.Concepts[0].Classes = []string{`"O'Brien\\"`, `"not"`, `"Café \"日本\""`}
	response, err := started(t, false).Deduce(t.Context(), req)
	if got := fmt.Sprint(response, err); got != `&{[{[t("Café \"日本\"")] false} {[t("O'Brien\\")] false}]} <nil>` {
		t.Error(got)
	}
}

func TestTrustedProgramRunsInOneProcess(t *testing.T) {
	b, mark := started(t, true), filepath.ToSlash(filepath.Join(t.TempDir(), "loaded"))
	text := ":- open('" + mark + "', append, Out), write(Out, x), close(Out).\nt(1) :- writeln(noise)."
	for range 3 {
		if response, err := b.Deduce(t.Context(), request(sdk.Prolog, 1, text)); fmt.Sprint(response, err) != "&{[{[t(1)] false} {[t(1)] false}]} <nil>" {
			t.Fatal(response, err)
		}
	}
	if loads, err := os.ReadFile(mark); string(loads) != "x" {
		t.Errorf("the program's loads left %q, %v", loads, err)
	}
}

func TestCancellingStopsAProgramThatWaits(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 500*time.Millisecond)
	defer cancel()
	if _, err := started(t, true).Deduce(ctx, request(sdk.Prolog, 1, "t(1) :- sleep(1000).")); !errors.Is(err, context.DeadlineExceeded) {
		t.Error(err)
	}
}

func TestTablesLastOnlyWhileTheyAreTrue(t *testing.T) {
	b, req := started(t, false), request(sdk.ASP, 1, "n(1). twice(2*N) :- n(N). t(N) :- twice(N).")
	for _, c := range []struct{ context, want string }{
		{"", "[t(2)]"}, {"n(3).", "[t(2) t(6)]"}, {"", "[t(2)]"}, {"twice(5).", "[t(2) t(5)]"}, {"other.", "[t(2)]"},
	} {
		req.Cases[0].Shape.Context = c.context
		if response, err := b.Deduce(t.Context(), req); err != nil || fmt.Sprint(response.Conclusions[1].Targets) != c.want {
			t.Errorf("%q gives %v, %v, want %s", c.context, response, err, c.want)
		}
	}
}

func TestWhatNoCaseChangesIsDerivedOnce(t *testing.T) {
	b, req := started(t, false), request(sdk.ASP, 1, "n(1..2000). top(N) :- n(N), N > 1999. t(N) :- top(N), lit(a).")
	for _, b.options.Inferences = range []int{1_000_000, 500} {
		if response, err := b.Deduce(t.Context(), req); fmt.Sprint(response, err) != "&{[{[t(2000)] false} {[] false}]} <nil>" {
			t.Error(response, err)
		}
	}
}

func TestWhatIsNotTranslated(t *testing.T) {
	for text, want := range map[string]string{
		"t(0). t(N+1) :- step(N), not t(N).": "rules.pl:1:26: t/1 recurs through negation",
		"{ t(1) }.":                          "abduction.plugin=clingo",
		"t(X) :- not lit(X).":                "unsafe",
	} {
		if _, _, err := translate(request(sdk.ASP, 1, text).Knowledge); !mistake.Is(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %s", text, err, want)
		}
	}
}
