package logic_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/mistake"
)

// printed maps programs to how they print, where that differs.
var printed = map[string]string{
	`p(1,-2,"a\"b\\\n",f(x),(1,),(),#inf).`:               "",
	`-p(X) :- q(X), not -r(X), not not s, X != 1.`:        "",
	`p((1+2)*3,1-(2-3),(2**3)**4,2**3**4,-(X+1),|X|).`:    "",
	`p(1,2;3) :- q((a;b),1..X+1).`:                        "",
	`s :- p(X) : q(X), r(X); N = #sum { X,Y : q(X); 1 }.`: "",
	`:- 1 < #count { X : p(X) } <= 3.`:                    "",
	`#const n = 3.`:                                       "",
	`#show p/1.`:                                          "",
	`p(0x10, - 3, ((a))) :- X==1, X<>2.`:                  `p(16,-3,a) :- X = 1, X != 2.`,
	"a. % b.\n%* c. %* d. *% *% e.":                       "a.\ne.",
	"\ufeffa :- 2 { p(X) : q(X) }.":                       `a :- #count { p(X) : p(X), q(X) } >= 2.`,
	"#!/usr/bin/env clingo\r\n- a.":                       "-a.",
	`#false :- a.`:                                        `:- a.`,
}

func parse(t *testing.T, text string) *logic.Program {
	t.Helper()
	program, err := logic.Parse("rules.lp", text)
	if err != nil {
		t.Fatal(err)
	}
	return program
}

func TestPrinting(t *testing.T) {
	for text, want := range printed {
		if want == "" {
			want = text
		}
		if got := parse(t, text).String(); got != want+"\n" {
			t.Errorf("%s printed as %s, want %s", text, got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for text := range printed {
		f.Add(text)
	}
	for text := range refused {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		program, err := logic.Parse("rules.lp", text)
		if err != nil {
			if !mistake.Is(err) || !strings.HasPrefix(err.Error(), "rules.lp:") {
				t.Fatalf("the error %q is not a mistake with a position", err)
			}
			return
		}
		again := parse(t, program.String())
		if diff := cmp.Diff(program, again, cmpopts.IgnoreTypes(logic.Position{}, logic.Span{}), cmpopts.EquateEmpty()); diff != "" {
			t.Fatalf("%q printed as %q, which is another program:\n%s", text, program, diff)
		}
	})
}

var refused = map[string]string{
	"a.\n{b}.":                "2:1: a choice rule needs a full ASP solver",
	"1 <= {a;b} 1.":           "1:1: a choice rule needs",
	"a ; b.":                  "1:1: a disjunction in a rule's head needs",
	":~ a. [1]":               "1:1: a weak constraint needs",
	"#script (python) $$":     "1:1: #script needs",
	`#include "x.lp".`:        "1:1: #include is not supported; list the file under knowledge",
	"#external a.":            "1:1: #external needs",
	"#program step(t).":       "1:1: a #program other than base is not supported",
	"a :- &sum{1} > 0.":       "1:6: a theory atom is not supported",
	"p(@f(1)).":               "1:3: a call of an external @function needs",
	"a :- b\nc.":              `2:1: syntax error: expected ".", but found "c"`,
	"Less :- a.":              "1:1: syntax error: expected an atom, which starts with a lower-case letter",
	"p(2147483648).":          "1:3: \"2147483648\" is not an integer of 32 bits",
	"p(0.5).":                 "1:3: numbers must be integers",
	"p(é).":                   "1:3: unexpected character 'é'",
	`p("a).`:                  "1:3: a string must end on its line",
	"a. %* b.":                "1:4: this comment is never closed",
	"a :- 1 < X < 3.":         "1:6: write a chain of comparisons as separate ones",
	"#const n = X.":           "1:1: the value of #const n must be one term",
	"#true :- a.":             "1:1: #true as a rule's head needs",
	"X < 2 :- p(X).":          "1:1: a comparison in a rule's head needs",
	"a : b.":                  "1:1: a condition in a rule's head needs",
	"#const n = 1. [default]": "1:15: [default] and [override] are not supported",
	"1 $<= $x.":               "1:3: constraint variables ($) are not supported",
	"a.\nb :- a % c\n\n":      `2:7: syntax error: expected ".", but found the end of the text`,
	"% note\ra.\r":            "1:1: this comment would swallow the next lines",
	"#modeh(a).":              `1:1: unknown directive "#modeh"`,
}

func TestRefusals(t *testing.T) {
	for text, want := range refused {
		_, err := logic.Parse("rules.lp", text)
		if err == nil || !strings.HasPrefix(err.Error(), "rules.lp:"+want) ||
			strings.Contains(want, " needs") != errors.Is(err, logic.ErrNeedsSolver) {
			t.Errorf("%s gave %v, want %s", text, err, want)
		}
	}
}

func TestHabitsGetAdvice(t *testing.T) {
	for text, want := range map[string]string{
		`a :- \+ b.`: `written "not"`, `a :- Not b.`: `written "not"`, `a :- p(X), X =< 2.`: `write "<="`,
		`a :- p(X), X => 2.`: `write ">="`, `a :- p(X), X \= 2.`: `write "!="`, `a :- p(X), X =\= 2.`: `write "!="`,
		`a :- p(X), X \== 2.`: `write "!="`, `a :- p(X), X ≠ 2.`: `write "!="`, `a :- p(X), X =:= 2.`: `write "="`,
		`p(Y) :- q(X), Y is X+1.`: `write "="`, `a :- p(X), X mod 2 = 0.`: "remainder", `p(X//2) :- q(X).`: "division",
		`a <- b.`: "head :- body", `a : - b.`: "head :- body", `a :- b and c.`: "a comma", `a :- b && c.`: "a comma",
		`a :- b or c.`: "one rule for each case", `a :- (p(1) ; p(2)).`: "one rule for each case", `a :- not(b).`: "no brackets",
		`--a.`: "one sign", `/* a */`: `"%"`, `# a note`: `"%"`, `a :- b, !.`: "no cut", `p([1,2]).`: "no lists",
		`p('A b').`: "straight double quotes", `p(“a”).`: "straight double quotes", `p(–1).`: `a plain "-"`,
		`:- dynamic p/1.`: "declarations", "a\u00a0:- b.": "invisible", "a\x00.\x00": "UTF-8", "p(caf\xe9).": "UTF-8",
		"a :- b\nc.": "line 1 may lack a full stop",
	} {
		if _, err := logic.Parse("rules.lp", text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want %s", text, err, want)
		}
	}
}

func TestNestingIsLimited(t *testing.T) {
	for _, part := range []string{"f(", "(", "-", "1+", "2**", "|"} {
		if _, err := logic.ParseTerm(strings.Repeat(part, 1_000_000)); err == nil || !strings.Contains(err.Error(), "nested") {
			t.Errorf("a million of %q gave %v", part, err)
		}
	}
}

func TestParseLiterals(t *testing.T) {
	for text, want := range map[string]string{
		"sum(7) carry": "sum(7)|carry|", "a, b.": "a|b|", "not less": "not less|", "a -b": "a|-b|", "": "",
	} {
		literals, err := logic.ParseLiterals(text)
		got := ""
		for _, literal := range literals {
			got += literal.String() + "|"
		}
		if err != nil || got != want {
			t.Errorf("%q gave %q, %v; want %q", text, got, err, want)
		}
	}
}
