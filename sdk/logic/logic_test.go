package logic_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
)

func ExampleApplyEdits() {
	const source = "% Birds fly.\nflies(X) :- bird(X). % mostly\n"
	program, _ := logic.Parse("rules.lp", source)
	rule := program.Rules[0]
	rule.Body = append(rule.Body, logic.Literal{Sign: logic.Not, Formula: logic.NewAtom("penguin", logic.Variable("X"))})
	fmt.Print(logic.ApplyEdits(source, []logic.Edit{{Span: rule.Span, Text: rule.String()}}))
	// Output:
	// % Birds fly.
	// flies(X) :- bird(X), not penguin(X). % mostly
}

func ExampleSubstitution() {
	rule, _ := logic.ParseRule("p(X,Y) :- q(X), #count { Z : q(Z), Z < Y } > 1.")
	swap := logic.Substitution{"X": logic.Variable("Y"), "Y": logic.Number(3)}
	fmt.Println(rule.Variables(), rule.GlobalVariables())
	fmt.Println(rule.MapTerms(swap.Replace).RenamePredicate(sdk.Predicate{Name: "q", Arity: 1}, "-r"))
	// Output:
	// [X Y Z] [X Y]
	// p(Y,3) :- -r(Y), #count { Z : -r(Z), Z < 3 } > 1.
}

func FuzzNamesStayText(f *testing.F) {
	for _, name := range []string{"7", "-7", "007", "+1", "cat", "not", "Cat", "_", "T-shirt/top", "a). b(", `"\`, "a\nb", "", "4294967296"} {
		f.Add(name)
	}
	f.Fuzz(func(t *testing.T, name string) {
		term, err := logic.ParseTerm(logic.TermOfName(name).String())
		if err != nil || !logic.IsValue(term) || logic.NameOfTerm(term) != name {
			t.Fatalf("%q came back as %v, %v", name, term, err)
		}
	})
}

func TestCompare(t *testing.T) {
	want := parse(t, `p(#inf,-1,2,10,(),a,b,-a,"a","b",(1,),f(2),f(a),g(1),(1,1),f(1,1),-f(1),#sup).`).Rules[0].Head.Args
	for i, a := range want {
		for j, b := range want {
			if order := logic.Compare(a, b); (order < 0) != (i < j) || (order > 0) != (i > j) {
				t.Errorf("Compare(%s, %s) = %d", a, b, order)
			}
		}
	}
}

func TestCanonical(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	seen := map[string]bool{}
	for _, rule := range parse(t, `
		p(A) :- e(A,B), e(B,C), e(C,D), not q(D).
		p(A) :- e(A,B), e(B,C), e(C,D), not q(C).
		p :- e(A,B), e(B,C), e(C,A), A < B.
		p :- e(A,B), e(B,C), e(C,A), A > B.
		:- e(A,B), e(C,D), e(D,_), A != D.`).Rules {
		want := rule.Canonical()
		if seen[want] {
			t.Errorf("%s has the form of a different rule", rule)
		}
		seen[want] = true
		for range 20 {
			names, variables := logic.Substitution{}, rule.Variables()
			for i, j := range random.Perm(len(variables)) {
				names[variables[i]] = logic.Variable(fmt.Sprint("V", j))
			}
			variant := rule.MapTerms(names.Replace)
			random.Shuffle(len(variant.Body), func(a, b int) { variant.Body[a], variant.Body[b] = variant.Body[b], variant.Body[a] })
			if got := variant.Canonical(); got != want {
				t.Errorf("%s gave %s, but %s gave %s", variant, got, rule, want)
			}
		}
	}
	if forms := parse(t, `p :- q(X,Y), X < Y. p :- q(X,Y), Y > X.`).Rules; forms[0].Canonical() != forms[1].Canonical() {
		t.Error("the direction of a comparison matters")
	}
}

func TestExpandRefusesWhatWouldNotEnd(t *testing.T) {
	var doubling []string
	for i := range 40 {
		doubling = append(doubling, fmt.Sprintf("#const c%d = (c%d,c%[2]d).", i, i+1))
	}
	for text, want := range map[string]string{
		"#const a = f(b). #const b = a.":                                                  "circular",
		"#const a = f(a).":                                                                "circular",
		"p(" + strings.Repeat("X,", 20_000) + "X).":                                       "more than 10000 terms",
		"p(" + strings.Repeat("(1;2),", 16) + strings.Repeat("a,", 5000) + "a).":          "pools",
		"#const a = (" + strings.Repeat("1,", 5000) + ")." + strings.Repeat("p(a).", 300): "pools and #const add",
		"#const a = 1. #const a = 2.":                                                     "twice",
		strings.Join(doubling, " "):                                                       "parts",
		"p(" + strings.Join(slices.Repeat([]string{"(1;2)"}, 40), ",") + ").":             "pools",
	} {
		if _, err := parse(t, text).Expand(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40s gave %v, want %s", text, err, want)
		}
	}
}
