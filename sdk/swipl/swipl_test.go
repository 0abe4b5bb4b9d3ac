package swipl

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/logic/prolog"
	"example.com/abl/sdk/mistake"
	"example.com/abl/sdk/process"
)

const program = `
tail([_|T], T).
first([X|_], X) :- !.
even(N) :- 0 is N mod 2.
loop(X) :- loop(X).
from(N, N).
from(N, M) :- K is N+1, from(K, M).
same(X, X).
odd_terms('Ab c', "text", 1.5, 10000000000, a-b).
`

func start(ctx context.Context, t *testing.T, text string, trusted bool) (*Engine, error) {
	t.Helper()
	if _, err := process.SWIProlog.Find(""); err != nil {
		t.Skip(err)
	}
	e, err := Start(ctx, []sdk.Source{{Name: "bk.pl", Text: text}}, trusted)
	if err == nil {
		t.Cleanup(e.Close)
	}
	return e, err
}

func solve(t *testing.T, e *Engine, goal string) (string, error) {
	t.Helper()
	atom, err := prolog.ParseAtom(goal)
	if err != nil {
		t.Fatal(err)
	}
	for i, arg := range atom.Args {
		if !logic.IsValue(arg) {
			atom.Args[i] = nil
		}
	}
	tuples, complete, err := e.Solve(atom.Predicate(), atom.Args)
	if len(tuples) == 1 {
		return fmt.Sprint(prolog.FormatTerm(prolog.List(tuples[0]...)), " ", complete), err
	}
	return fmt.Sprint(len(tuples), " ", complete), err
}

func TestSolve(t *testing.T) {
	e, err := start(t.Context(), t, program, false)
	if err != nil {
		t.Fatal(err)
	}
	for goal, want := range map[string]string{
		"tail([1,2],_)":        "[[1,2],[2]] true",
		"member(_,[a,b,a])":    "2 true",
		"even(3)":              "0 true",
		"even([1,2])":          "0 true",
		"missing(_)":           "0 true",
		"loop(1)":              "0 false",
		"from(0,_)":            "1000 false",
		"same(_,_)":            "0 false",
		"odd_terms(_,_,_,_,_)": `['Ab c',"text",1.5,10000000000,'-'(a,b)] true`,
	} {
		if got, err := solve(t, e, goal); got != want || err != nil {
			t.Errorf("%s gave %s, %v; want %s", goal, got, err, want)
		}
	}
}

func TestProveForgetsItsClauses(t *testing.T) {
	e, err := start(t.Context(), t, program, false)
	if err != nil {
		t.Fatal(err)
	}
	learned, goals := []sdk.Predicate{{Name: "f", Arity: 1}}, []string{"f([2])", "f([1])", "f(x)"}
	for _, c := range []struct {
		clauses []string
		want    string
	}{{[]string{"f(A) :- first(A,B), even(B).", "f(x) :- loop(x)."}, "tfu"}, {nil, "fff"}} {
		if got, err := e.Prove(learned, c.clauses, goals); string(got) != c.want || err != nil {
			t.Errorf("%q gave %s, %v; want %s", c.clauses, got, err, c.want)
		}
	}
}

func TestTheSandboxAllowsCommonLibraries(t *testing.T) {
	e, err := start(t.Context(), t, ":- use_module(library(assoc)).\np(V) :- list_to_assoc([k-1], A), get_assoc(k, A, V).", false)
	if err != nil {
		t.Fatal(err)
	}
	if got, err := solve(t, e, "p(_)"); got != "[1] true" || err != nil {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestSideEffectsNeedTrust(t *testing.T) {
	file := filepath.Join(t.TempDir(), "written")
	writes := fmt.Sprintf("open(%s, write, S), close(S)", prolog.FormatTerm(logic.String(file)))
	for _, text := range []string{"p(1).\n:- " + writes + ".", "p(1) :- writeln(noise), " + writes + "."} {
		for _, trusted := range []bool{false, true} {
			e, err := start(t.Context(), t, text, trusted)
			if err == nil {
				_, err = solve(t, e, "p(_)")
			}
			written := os.Remove(file) == nil
			if refused := mistake.Is(err) && strings.Contains(err.Error(), "--trust"); written != trusted || refused == trusted {
				t.Errorf("%s, trusted %v: written %v, error %v", text, trusted, written, err)
			}
		}
	}
}

func TestMistakes(t *testing.T) {
	for text, want := range map[string]string{
		"p(1).\nq(X) :- X #= 1.": "bk.pl:2",
		"p(1).\nlength(a,b).":    "bk.pl:2",
		"p(X) :- misspelt(X).":   "misspelt",
	} {
		e, err := start(t.Context(), t, text, false)
		if err == nil {
			_, err = solve(t, e, "p(_)")
		}
		if !mistake.Is(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want a mistake with %q", text, err, want)
		}
	}
}

func TestContextEndsADirectiveThatLoops(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 500*time.Millisecond)
	defer cancel()
	if _, err := start(ctx, t, ":- repeat, fail.", true); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v, want the deadline", err)
	}
}
