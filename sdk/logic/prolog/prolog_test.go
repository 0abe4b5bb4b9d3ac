package prolog

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/mistake"
)

var spellings = map[string]string{
	`a:-b,c;\+d`:                 `':-'(a,';'(','(b,c),'\\+'(d)))`,
	`1-2-3*4^5^6`:                `'-'('-'(1,2),'*'(3,'^'(4,'^'(5,6))))`,
	`f(-1, - 1, -(1), -a, 1 -1)`: `f(-1,'-'(1),'-'(1),'-'(a),'-'(1,1))`,
	`1 + 2 xor 3 : a - b`:        `':'('+'(1,xor(2,3)),'-'(a,b))`,
	`f(-, +, [-], dynamic)`:      `f('-','+',['-'],dynamic)`,
	`[a, b | T]`:                 `[a,b|T]`,
	`f([], '[]', {a}, (1,2))`:    `f([],'[]','{}'(a),','(1,2))`,
	`f('ann', 'it''s', 'a\nb')`:  `f(ann,'it\'s','a\xa\b')`,
	`f("ann", "A b", 'A b')`:     `f("ann","A b",'A b')`,
	`f(0'a, 0x1F, 007, 0' )`:     `f(97,31,7,32)`,
	`f(1.50, 1e3, -2.5e-7)`:      `f(1.5,1000.0,-2.5e-07)`,
	`f(4294967296, -2147483648)`: `f(4294967296,-2147483648)`,
	`f(not, émile, Émile)`:       `f(not,'émile',Émile)`,
	"f(/* a */ b % c\n, `d`)":    `f(b,[100])`,
}

func TestTerms(t *testing.T) {
	for text, want := range spellings {
		term, err := ParseTerm(text)
		if got := FormatTerm(term); got != want || err != nil {
			t.Errorf("%s gave %s, %v; want %s", text, got, err, want)
		}
	}
}

func TestValuesOfClingoSurvive(t *testing.T) {
	const text = `-p(a,"a","A",_b,c',(1,(2,3)),(1,2,3),(1,),(),-4,f(""))`
	atom, err := logic.ParseAtom(text)
	if err != nil {
		t.Fatal(err)
	}
	if back, err := ParseAtom(FormatAtom(atom)); back.String() != text || err != nil {
		t.Errorf("%s came back as %s, %v", FormatAtom(atom), back, err)
	}
}

func TestSyntaxErrors(t *testing.T) {
	for text, want := range map[string]string{
		"p(a).\np(b)\np(c).":             "bk.pl:3:1: syntax error: expected an operator or a full stop",
		"p(a).\n\n  p(b,).":              "bk.pl:3:7: syntax error: expected a term",
		"p('a).":                         "bk.pl:1:3: syntax error: this ' is never closed",
		"p(a). /* b":                     "bk.pl:1:7: syntax error: this comment is never closed",
		"p(a)":                           "bk.pl:1:1: syntax error: this clause does not end with a full stop",
		"p (a).":                         "expected an operator",
		"a = b = c.":                     "expected an operator",
		`p('\q').`:                       "unknown escape",
		"3 :- p.":                        "a clause starts with a predicate",
		"q :- !.\np(.":                   "bk.pl:2:3: syntax error",
		":- op(200, xf, !).":             "not supported",
		strings.Repeat("p(", 1e6) + "a.": "nested more than 2000 deep",
		"p(" + strings.Repeat("["+strings.Repeat("a,", 50_000), 5): "at most 200000 terms",
		"p(‘a’).": "write straight quotes",
	} {
		_, err := Rules(sdk.Source{Name: "bk.pl", Text: text})
		if !mistake.Is(err) || errors.Is(err, ErrNeedsProlog) || !strings.Contains(err.Error(), want) {
			t.Errorf("%.30q gave %v, want %q", text, err, want)
		}
	}
}

func TestDeclaredOperators(t *testing.T) {
	clauses, err := Parse("", ":- op(700, xfx, likes), use_module(library(clpfd)).\na likes B :- B #= 1..2.")
	if err != nil || FormatTerm(clauses[1].Head) != "likes(a,B)" || FormatTerm(clauses[1].Body[0]) != "'#='(B,'..'(1,2))" {
		t.Errorf("got %v, %v", clauses, err)
	}
	if _, err := Parse("", "a likes b."); err == nil {
		t.Error("an operator outlived its file")
	}
}

func TestPurePrograms(t *testing.T) {
	for text, want := range map[string]string{
		":- dynamic p/1, q/2.\np('Ann', [1]).":     `p("Ann",_cons(1,_nil)).`,
		`p(X) :- q(X,_), \+ r(X,Y), not(s(X)).`:    "p(X) :- q(X,_), not r(X,_), not s(X).",
		`p(X,Z) :- q(X,Y), X \= Y, Z is X+Y*2.`:    "p(X,Z) :- q(X,Y), X != Y, Z = X+Y*2.",
		`p(Y) :- q(f(X)), X =< 3, Y = X, true.`:    "p(Y) :- q(f(X)), X <= 3, Y = X, #true.",
		`q(a,f(1)). p(X) :- q(_,f(X)), X > 0.`:     "q(a,f(1)). p(X) :- q(_,f(X)), X > 0.",
		"member(a,b).\np(X) :- member(X,_).":       "member(a,b). p(X) :- member(X,_).",
		"\ufeffp(X,Y) :- p(X,Z), e(Z,Y).\r\n% end": "p(X,Y) :- p(X,Z), e(Z,Y).",
	} {
		rules, err := Rules(sdk.Source{Text: text})
		if got := strings.Trim(fmt.Sprint(rules), "[]"); got != want || err != nil {
			t.Errorf("%s gave %s, %v; want %s", text, got, err, want)
		}
	}
}

func TestWhatNeedsProlog(t *testing.T) {
	for text, want := range map[string]string{
		"p(X) :- q(X), !.":                           "the cut",
		"p(X) :- q(X) ; r(X).":                       "disjunction",
		"head([X|_], X).":                            "list or term with variables in the head of head/2",
		"same(X, X).":                                "variable X the body does not bind",
		`p(X) :- \+ q(X), r(X).`:                     "variable X no earlier goal binds",
		"p(X) :- X > 1, q(X).":                       "variable X no earlier goal binds",
		"p(X) :- q(Y), X == Y.":                      "variable X no earlier goal binds",
		"p(X) :- q(Y), X is Y mod 2.":                "the arithmetic mod(Y,2)",
		"p(X) :- q(Y), succ(Y, X).":                  "the built-in succ/2",
		"p(X) :- q(X), X @< b.":                      "the built-in @</2",
		"p(X) :- p(Y), X is Y+1.":                    "recursion that makes new values",
		"p(X) :- q(X), X > 1. q(1.5).":               "arithmetic on X",
		"p(X) :- r(X), X > 1. r(X) :- q(X). q(red).": "arithmetic on X",
		"p(Y) :- r(f(X)), Y is X. r(f(pi)).":         "arithmetic on X",
		":- initialization(main).":                   "the directive initialization(main)",
		"s --> [a].":                                 "a clause for -->/2",
	} {
		_, err := Rules(sdk.Source{Name: "bk.pl", Text: "q(1).\n" + text})
		if !errors.Is(err, ErrNeedsProlog) || !strings.HasPrefix(err.Error(), "bk.pl:2:1: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want %q", text, err, want)
		}
	}
}

func TestFormatRule(t *testing.T) {
	for text, want := range map[string]string{
		"p(X) :- not q(X,_), X != Y, r(X), s(Y).": `p(X) :- r(X), \+ q(X,_), s(Y), X \== Y.`,
		"p(Y) :- X+1 = Y, q(X), |X| < Y/2.":       "p(Y) :- q(X), Y is (X + 1), abs(X) < (Y // 2).",
		`p("A b") :- -q(1), X = 1..3, X < 2.`:     "p('A b') :- '-q'(1), between(1,3,X), X @< 2.",
		":- p.":                                   "",
		"p(X+1) :- q(X).":                         "",
		"p :- #count{X : q(X)} > 1.":              "",
	} {
		rule, err := logic.ParseRule(text)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := FormatRule(rule); (err != nil) != (want == "") || err == nil && got != want {
			t.Errorf("%s gave %s, %v; want %s", text, got, err, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	for text := range spellings {
		f.Add(text)
	}
	f.Add("p(a,10,b_2)")
	f.Add(`p(X,Z) :- q(X,_y), \+ r(_y), Z is X+1.`)
	f.Fuzz(func(t *testing.T, text string) {
		if rules, err := Rules(sdk.Source{Text: text}); err != nil && !mistake.Is(err) {
			t.Errorf("%v is no mistake", err)
		} else if len(rules) > 0 {
			_, _ = FormatRule(rules[0])
		}
		term, err := ParseTerm(text)
		if name, args, plain := SplitPlain(text, nil); plain {
			atom, _ := AtomOf(term)
			if err != nil || atom.String() != text || FormatAtom(atom) != text || name != atom.Name || len(args) != len(atom.Args) {
				t.Errorf("%q is not plain", text)
			}
		}
		if err != nil {
			return
		}
		if back, err := ParseTerm(FormatTerm(term)); err != nil || logic.Compare(term, back) != 0 {
			t.Errorf("%q printed as %s, which reads as %v, %v", text, FormatTerm(term), back, err)
		}
	})
}

func BenchmarkFacts(b *testing.B) {
	var text strings.Builder
	for i := range 30_000 {
		fmt.Fprintf(&text, "has_part(thing%d, part_%d).\n", i/4, i)
	}
	b.SetBytes(int64(text.Len()))
	for b.Loop() {
		if _, err := Rules(sdk.Source{Text: text.String()}); err != nil {
			b.Fatal(err)
		}
	}
}
