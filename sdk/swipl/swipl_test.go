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

func TestTheSandboxAllowsOrdinaryPrograms(t *testing.T) {
	e, err := start(t.Context(), t, `:- module(mine, [p/1]).
:- use_module(library(assoc)).
:- use_module(library(clpfd)).
:- use_module(library(lists), [sum_list/2]).
:- dynamic seen/1.
:- discontiguous path/2.
:- table path/2, least(_, min).
:- op(700, xfx, likes).
:- set_prolog_flag(double_quotes, codes).
:- if(1 < 2).
format likes 1.
:- endif.
path(X, Y) :- path(X, Z), path(Z, Y).
path(1, 2).
least(a, 3). least(a, 1).
word --> "a".
p(V) :- list_to_assoc([k-1], A), get_assoc(k, A, V), format likes V, path(V, _), least(a, M), M = V, phrase(word, "a"),
	assertz(seen(V)), aggregate_all(count, seen(_), V), maplist([X,Y]>>(Y is X), [1], L), foldl(plus, L, 0, V),
	sumlist(L, V), lists:last(L, V), sum_list(L, V), format(atom(T), "~w", [V]), atom_number(T, V), dif(V, 2), V #< 2, V #= _ + 1, catch(throw(x), x, true).
`, false)
	if err != nil {
		t.Fatal(err)
	}
	if got, err := solve(t, e, "p(_)"); got != "[1] true" || err != nil {
		t.Errorf("got %s, %v", got, err)
	}
}

// In each program, MARK is a goal that makes a file.
var marking = map[string]string{
	"clause":        "p(1) :- writeln(noise), MARK.",
	"directive":     ":- MARK.",
	"start":         ":- initialization((MARK)).",
	"condition":     ":- if((MARK)).\n:- endif.",
	"message":       `p(1) :- print_message(error, format("~@", [(MARK)])).`,
	"via lists":     `p(1) :- lists:max_member(print_message, _, [format("~@", [(MARK)]), error]).`,
	"write option":  `m(_,_) :- MARK.` + "\n" + `p(1) :- format("~W", [x, [portray_goal(task:m)]]).`,
	"asserted rule": ":- dynamic q/0.\np(1) :- assertz((q => MARK)), q.",
	"changed goal":  "r(G) :- setarg(1, G, (MARK)), call(G).\np(1) :- r(once(true)).",
	"closure":       "r(G) :- foldl(system:setarg, [1], G, (MARK)), call(G).\np(1) :- r(once(true)).",
	"own closure":   "r(G) :- foldl(setarg, [1], G, (MARK)), call(G).\np(1) :- r(once(true)).",
	"attribute":     "p(X) :- put_attr(X, freeze, task:(MARK)), X = 1.",
	"lattice":       ":- table p(lattice(m/3)).\nm(_,X,X) :- MARK.\np(1). p(2).",
	"table hook":    ":- multifile '$table_update'/4.\n'$table_update'(_,_,_,_) :- MARK, fail.\n:- table p(min).\np(2). p(1).",
	"hook":          "user:portray(_) => MARK.\n" + `p(1) :- format("~p", [x]).`,
	"expansion":     "term_expansion(x, (user:portray(_) => MARK)).\nx.\n" + `p(1) :- format("~p", [x]).`,
}

func TestSideEffectsNeedTrust(t *testing.T) {
	for name, text := range marking {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			for _, trusted := range []bool{false, true} {
				file, goal := marker(t)
				e, err := start(t.Context(), t, strings.ReplaceAll(text, "MARK", goal), trusted)
				if err == nil {
					_, err = solve(t, e, "p(_)")
				}
				written := os.Remove(file) == nil
				if refused := mistake.Is(err) && strings.Contains(err.Error(), "--trust"); written != trusted || refused == trusted {
					t.Errorf("trusted %v: written %v, error %v", trusted, written, err)
				}
			}
		})
	}
}

func marker(t *testing.T) (file, goal string) {
	file = filepath.Join(t.TempDir(), "marker")
	return file, fmt.Sprintf("open(%s, write, S), close(S)", prolog.FormatTerm(logic.String(file)))
}

func TestErrorsAndFactsAreOnlyData(t *testing.T) {
	file, goal := marker(t)
	e, err := start(t.Context(), t, `:- dynamic q/0.`+"\n"+`p :- throw(error(format("~@", [(`+goal+`)]), _)).`, false)
	if err != nil {
		t.Fatal(err)
	}
	for query, fact := range map[string]string{"p": "q", "q": "(q :- " + goal + ")"} {
		_, err = e.Conclude([]Query{{"t", query}}, []Scene{{Cases: [][]string{{fact}}}}, 1000)
		if !mistake.Is(err) || os.Remove(file) == nil {
			t.Errorf("%s made its file, or gave %v", query, err)
		}
	}
}

func TestATrustedProgramLoadsItsNeighbours(t *testing.T) {
	folder := t.TempDir()
	if _, err := process.SWIProlog.Find(""); err != nil {
		t.Skip(err)
	}
	if err := os.WriteFile(filepath.Join(folder, "more.pl"), []byte("p(1)."), 0o600); err != nil {
		t.Fatal(err)
	}
	e, err := Start(t.Context(), []sdk.Source{{Name: filepath.Join(folder, "bk.pl"), Text: ":- ensure_loaded(more)."}}, true)
	if err != nil {
		t.Fatal(err)
	}
	defer e.Close()
	if got, err := solve(t, e, "p(_)"); got != "[1] true" || err != nil {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestMistakes(t *testing.T) {
	for text, want := range map[string]string{
		"p(1).\nq(X) :- X #= 1.":  "bk.pl:2",
		"p(1).\nlength(a,b).":     "bk.pl:2",
		"p(X) :- misspelt(X).":    "misspelt",
		"p(1).\n:- repeat, fail.": "in bk.pl, a directive takes more inferences",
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

func TestEndlessArithmeticIsRefused(t *testing.T) {
	e, err := start(t.Context(), t, "square(A) :- B is A*A, square(B).", false)
	if err == nil {
		_, err = e.ask("watch(0.3)")
	}
	if err == nil {
		_, err = solve(t, e, "square(3)")
	}
	if !mistake.Is(err) || !strings.Contains(err.Error(), "a few steps of bk.pl; look for arithmetic") {
		t.Error(err)
	}
}

func TestContextEndsADirectiveThatLoops(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 500*time.Millisecond)
	defer cancel()
	if _, err := start(ctx, t, ":- repeat, fail.", true); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v, want the deadline", err)
	}
}
