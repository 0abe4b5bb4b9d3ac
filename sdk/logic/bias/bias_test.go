package bias_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/logic/analysis"
	"example.com/abl/sdk/logic/bias"
	"example.com/abl/sdk/mistake"
)

var concepts = []sdk.Concept{{Name: "colour", Classes: []string{"red", "new1"}, Found: 1}}

func spaceOf(text string) (*bias.Space, error) {
	declared, err := bias.Parse(sdk.Source{Name: "bias.las", Text: text})
	if err != nil {
		return nil, err
	}
	return declared.Space(concepts)
}

func mustSpace(t *testing.T, text string) *bias.Space {
	t.Helper()
	space, err := spaceOf(text)
	if err != nil {
		t.Fatal(err)
	}
	return space
}

func keys(t *testing.T, space *bias.Space, text string) (keys []string) {
	t.Helper()
	program, err := logic.Parse("", text)
	if err != nil {
		t.Fatal(err)
	}
	for _, rule := range program.Rules {
		keys = append(keys, space.Key(rule))
	}
	slices.Sort(keys)
	return keys
}

func listing(space *bias.Space, clauses []bias.Clause) string {
	var text strings.Builder
	for _, c := range clauses {
		fmt.Fprintln(&text, space.Rule(c))
	}
	return text.String()
}

func ExampleSpace_Clauses() {
	space, _ := spaceOf("#modeh(warm(var(thing))). #modeb(1, painted(var(thing), const(colour)), (positive)).")
	clauses, _ := space.Clauses(3, 100)
	fmt.Print(listing(space, clauses))
	// Output:
	// warm(A) :- painted(A,red).
	// warm(A) :- painted(A,new1).
}

func TestClauses(t *testing.T) {
	tests := []struct{ name, bias, want string }{
		{"constants", "#modeh(p(const(colour), f(const(n)), x)). #constant(n, 1..2). #constant(n, (2;a)). #constant(colour, red).",
			"p(red,f(1),x). p(red,f(2),x). p(red,f(a),x). p(new1,f(1),x). p(new1,f(2),x). p(new1,f(a),x)."},
		{"negation", "#modeh(p(var(t))). #modeb(q(var(t))). #modeb(r(var(t))). #maxv(1).",
			"p(X) :- q(X). p(X) :- r(X). p(X) :- q(X), r(X). p(X) :- q(X), not r(X). p(X) :- r(X), not q(X)."},
		{"types", "#modeh(p(var(t))). #modeb(1, q(var(t), var(u)), (positive)).", "p(X) :- q(X,Y)."},
		{"repeated variables", "#modeh(p(var(t), var(t))). #modeb(1, q(var(t), var(t)), (positive)). #maxv(2).",
			"p(X,Y) :- q(X,Y). p(X,Y) :- q(Y,X). p(X,X) :- q(X,X). p(X,X) :- q(X,Y). p(X,X) :- q(Y,X)."},
		{"anti-reflexive", "#modeh(p(var(t))). #modeb(1, q(var(t), var(t)), (anti_reflexive, positive)).", "p(X) :- q(X,Y). p(X) :- q(Y,X)."},
		{"symmetric", "#modeh(p). #modeb(q(var(t), var(t)), (symmetric, anti_reflexive, positive)).", "p. p :- q(X,Y). p :- q(X,Y), q(Y,Z)."},
		{"comparison", "#modeh(p). #modeb(1, q(var(t), var(t)), (positive, anti_reflexive)). #modeb(var(t) != var(t)). #modeb(1 < var(t)).",
			"p. p :- q(X,Y). p :- q(X,Y), X != Y. p :- q(X,Y), 1 < X. p :- q(X,Y), 1 < Y."},
		{"a mode twice", "#modeh(p). #modeh(p). #modeb(q, (positive)). #modeb(q).", "p. p :- q. p :- not q."},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			space := mustSpace(t, test.bias)
			clauses, complete := space.Clauses(2, 1000)
			if diff := cmp.Diff(keys(t, space, test.want), keys(t, space, listing(space, clauses))); diff != "" || !complete {
				t.Errorf("complete: %v\n%s", complete, diff)
			}
		})
	}
}

const rich = `% A comment.
	#modeh(p(var(t), (var(t), const(colour)))).
	#modeb(2, q(var(t), var(t)), (symmetric)).
	#modeb(r(var(t), f(var(u)))).
	#modeb(1, var(t) < var(t)).
	3 ~ s(X) :- q(X,X).
	5 ~ :- s(1).`

// checkSpace tests what holds of any space.
func checkSpace(t *testing.T, space *bias.Space, maxBody, limit int) {
	t.Helper()
	clauses, _ := space.Clauses(maxBody, limit)
	seen, total := map[string]bool{}, 0.0
	for _, c := range clauses {
		rule, err := logic.ParseRule(space.Rule(c).String())
		if err != nil || analysis.Safe(rule) != nil || seen[space.Key(rule)] {
			t.Fatalf("%s is malformed, unsafe or repeated: %v", space.Rule(c), err)
		}
		seen[space.Key(rule)] = true
		total += math.Exp(-space.Cost(c))
	}
	for _, listed := range space.Listed {
		total += math.Exp(-space.ListedCost(listed))
	}
	if total > 1 {
		t.Errorf("the probabilities of the rules sum to %v", total)
	}
}

func TestClausesAreSafeDistinctAndCostEnough(t *testing.T) {
	checkSpace(t, mustSpace(t, rich), 3, 20_000)
}

func TestFindsRulesWhateverTheirOrder(t *testing.T) {
	space := mustSpace(t, rich)
	clauses, _ := space.Clauses(2, 5000)
	for _, c := range clauses {
		rule := space.Rule(c)
		slices.Reverse(rule.Body)
		if found, ok := space.Find(rule); !ok || space.Key(space.Rule(found)) != space.Key(rule) {
			t.Fatalf("%s was not found", rule)
		}
	}
	for _, text := range []string{"p(X,(X,blue)) :- q(X,X).", "p(X,(Y,red)) :- q(X,X).", "p(X,(X,red)) :- r(X,f(X)).", ":- q(X,X)."} {
		rule, _ := logic.ParseRule(text)
		if _, ok := space.Find(rule); ok {
			t.Errorf("%s was found", text)
		}
	}
}

func TestClausesStopsAtAWholeLength(t *testing.T) {
	space := mustSpace(t, rich)
	some, complete := space.Clauses(3, 200)
	if all, _ := space.Clauses(1, 5000); complete || listing(space, some) != listing(space, all) {
		t.Errorf("complete: %v\n%s", complete, listing(space, some))
	}
}

func TestDefines(t *testing.T) {
	declared, err := bias.Parse(sdk.Source{Text: rich + "#modeh(-s(new1)). 1 ~ s(2)."})
	if got := fmt.Sprint(declared.Defines(), err); got != "[p/2 -s/1 s/1] <nil>" {
		t.Error(got)
	}
}

var mistakes = map[string]string{
	"#modeh(p).\n#modeha(q(var(t))).": "bias.las:2:1: #modeha is not supported",
	"#mode(p).":                       `did you mean "#modeh"?`,
	"p(1).":                           "belongs in the knowledge",
	"#modeh(not p).":                  "cannot be negated",
	"#modeb(p(X)).":                   "write var(type)",
	"#modeb(p(1..3)).":                "write const(type)",
	"#modeb(p(1;2)).":                 "cannot hold a pool",
	"#modeb(p(var(t)+1)).":            "cannot hold arithmetic",
	"#modeb(p(var(1))).":              "a type is a lower-case name",
	"#modeb(p, (reflexive)).":         `option "reflexive" is not supported`,
	"#modeb(p(var(t)), (symmetric)).": "need a mode with two var",
	"#modeb(0, p).":                   "a recall must be a number from 1",
	"#modeh(var(t) < 2).":             "#modeh needs an atom",
	"#modeh(p)":                       `expected "."`,
	"#maxv(99).":                      "#maxv must be a number from 0 to 16",
	"#constant(t, X).":                "X is not a constant",
	"#constant(t, 1..2000000000).":    "more than 100000 constants",
	"#modeh(p(const(color))).":        `did you mean "colour"?`,
	"2 ~ { p }.":                      "bias.las:1:5: ",
	"#constant(t,1..999). #modeh(p(const(t),const(t))).": "bias.las:1:29: the modes up to here stand for too many literals",
}

func TestMistakes(t *testing.T) {
	for text, want := range mistakes {
		if _, err := spaceOf(text); !mistake.Is(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want a mistake with %q", text, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(rich)
	for text := range mistakes {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		space, err := spaceOf(text)
		if err == nil {
			checkSpace(t, space, 2, 200)
		} else if !mistake.Is(err) || !strings.HasPrefix(err.Error(), "bias.las:") {
			t.Errorf("the error %q is not a mistake with a position", err)
		}
	})
}
