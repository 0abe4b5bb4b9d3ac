package ground_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/abl/sdk"
	"example.com/abl/sdk/logic/circuit"
	"example.com/abl/sdk/logic/diagram"
	"example.com/abl/sdk/logic/ground"
	"example.com/abl/sdk/mistake"
)

var goal = sdk.Predicate{Name: "goal"}

func Example() {
	ctx := context.Background()
	knowledge := &sdk.Knowledge{
		Sources:  []sdk.Source{{Name: "rules.lp", Text: "same :- side(a,S), side(b,S)."}},
		Concepts: []sdk.Concept{{Name: "side", Classes: []string{"heads", "tails"}}},
		Targets:  []sdk.Predicate{{Name: "same"}},
	}
	program, _ := ground.New(ctx, knowledge, ground.Options{})
	g, _ := program.Ground(ctx, &sdk.Shape{Slots: []sdk.Slot{{Name: "a", Concepts: []int{0}}, {Name: "b", Concepts: []int{0}}}})
	hold, fail, _ := g.Conditions(&sdk.Observation{Predicates: knowledge.Targets, True: []string{"same"}})

	manager := diagram.NewManager(g.Circuit.Widths, g.Order(), diagram.DefaultBudget)
	d, _ := manager.Extract(diagram.NewCompiler(manager, g.Circuit, nil).Conjoin(hold, fail))

	var counter diagram.Counter
	_ = counter.Load(g.Circuit.Widths, []float32{0.9, 0.1, 0.4, 0.6})
	posteriors := make([]float32, counter.Values())
	counter.Posteriors(d, posteriors)
	fmt.Printf("%.2f\n", posteriors)
	// Output: [0.86 0.14 0.86 0.14]
}

func groundText(ctx context.Context, rules, facts string) (*ground.Grounding, error) {
	program, err := ground.New(ctx, knowledgeOf(rules, goal), ground.Options{})
	if err != nil {
		return nil, err
	}
	return program.Ground(ctx, oracleShape(facts))
}

func TestMistakes(t *testing.T) {
	for _, test := range []struct{ rules, context, want string }{
		{"a.\np(X*X) :- X = 65536.", "", "rules.lp:2:1: integer overflow"},
		{"p(X+2147483647) :- d(1,X).", "", "rules.lp:1:1: integer overflow"},
		{"p(2**31).", "", "rules.lp:1:1: integer overflow"},
		{"p(S) :- S = #sum { 2000000000,I : item(I) }.", "", "rules.lp:1:1: integer overflow"},
		{"p(a). p((X,X)) :- p(X).", "", "rules.lp:1:7: this rule builds a term of more than"},
		{"p(0).\np(X+1) :- p(X).", "", "rules.lp:2:1: grounding passes its limit"},
		{"p(1..1000000000" + strings.Repeat(",a", 5000) + ").", "", "rules.lp:1:1: grounding passes its limit"},
		{"p(X) :- p(X)" + strings.Repeat(", p(X)", 100) + ".", "", "rules.lp:1:1: this body has more than 100 recursive atoms"},
		{"p(X) :- d(1,X), not p(1-X).", "", "depends on its own negation"},
		{"p(X) :- not q(X).", "", "rules.lp:1:1: variable X is unsafe"},
		{"", "a :- b.", "context:1:1: a context holds only facts"},
		{"", "#show a/0.", "context:1:1: a context holds only facts"},
		{"", "a. p(X).", "context:1:4: variable X is unsafe"},
		{"", "d(1,2).", "d/2 is a concept"},
		{"", "on(1;2).", "on/1 is a concept"},
		{"", "goal.", "goal/0 is a target"},
	} {
		if _, err := groundText(t.Context(), test.rules, test.context); !mistake.Is(err) || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s %s gave %v, want %s", test.rules, test.context, err, test.want)
		}
	}
}

func TestCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := groundText(ctx, `:- X = 1..2000000000, X\2 = 3.`, ""); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestExclusiveValuesLeaveNoAtom(t *testing.T) {
	g := must(groundText(t.Context(), "p(X,Y) :- d(1,X), d(a,Y). goal :- p(X,_), d(1,Z), X != Z.", ""))(t)
	if gates := g.Targets(); len(gates) > 0 {
		t.Errorf("the goal has gates %v", gates)
	}
}

func TestAContextMayContradictTheRules(t *testing.T) {
	if g := must(groundText(t.Context(), "p(1).", "-p(1)."))(t); g.Violation() != circuit.True {
		t.Error("p(1) and -p(1) both hold")
	}
}

func TestAContextMayAddToAnyPredicate(t *testing.T) {
	foreseen := []*sdk.Shape{oracleShape("p(2).")}
	program := must(ground.New(t.Context(), knowledgeOf("p(0). q(1). goal :- p(X), q(X).", goal), ground.Options{Shapes: foreseen}))(t)
	if program.IsStatic(sdk.Predicate{Name: "p", Arity: 1}) || !program.IsStatic(sdk.Predicate{Name: "q", Arity: 1}) {
		t.Error("only q/1 should be static")
	}
	for facts, want := range map[string]int{"": 0, "p(2).": 0, "p(1).": 1, "q(0).": 1, "q(2).": 0, "p(2). q(2).": 1} {
		if got := must(program.Settle(t.Context(), oracleShape(facts), []int32{0, 0, 0}))(t).Conclude(); len(got.Targets) != want {
			t.Errorf("%q gives %v", facts, got.Targets)
		}
	}
}

func TestSwitches(t *testing.T) {
	const rules = `link(X,Y) :- X = 0..2, Y = 0..2, X < Y, use((X,Y)). link(X,Z) :- link(X,Y), link(Y,Z).
		goal :- d(1,X), d(a,Y), link(X,Y), wanted(X).`
	program := must(ground.New(t.Context(), knowledgeOf(rules, goal), ground.Options{Switch: "use"}))(t)
	if !program.IsStatic(sdk.Predicate{Name: "link", Arity: 2}) || program.IsStatic(goal) {
		t.Fatal("only link/2 should be static")
	}
	g := must(program.Ground(t.Context(), oracleShape("wanted(1).")))(t)
	switches := slices.DeleteFunc(g.Circuit.Cone(g.Targets()...), func(gate circuit.Gate) bool { return g.Circuit.Op(gate) != circuit.Switch })
	if len(switches) != 1 || program.Static().Term(g.Circuit.Switch(switches[0])).String() != "(1,2)" {
		t.Errorf("the goal depends on the switches %v", switches)
	}
	g = must(program.Ground(t.Context(), oracleShape("wanted(0).")))(t)
	gate := g.Targets()[0]
	manager := diagram.NewManager(g.Circuit.Widths, g.Order(), diagram.DefaultBudget)
	for on, want := range map[string]int{"": 0, "(1,2)": 0, "(0,1)": 2, "(0,1) (1,2)": 4} {
		isOn := func(name int32) bool { return slices.Contains(strings.Fields(on), g.Term(name).String()) }
		d := must(manager.Extract(diagram.NewCompiler(manager, g.Circuit, isOn).Compile(gate)))(t)
		var counter diagram.Counter
		if err := counter.Load(g.Circuit.Widths, nil); err != nil || len(counter.Best(d, 100)) != want {
			t.Errorf("with %q on: %v, %v; want %d labellings", on, counter.Best(d, 100), err, want)
		}
	}
}

func FuzzGround(f *testing.F) {
	f.Add("p(1..3;a). goal :- d(1,X), not p(X+1), 2 < #sum { Y,I : d(I,Y) }; on(Z) : p(Z).", "p(7). q(1;2).")
	f.Add("#const n = 2. e(X,n*X) :- X = 0..n. e(X,Z) :- e(X,Y), e(Y,Z), on(_). -goal :- not e(_,1).", "e(|-1|,\"a\").")
	f.Fuzz(func(t *testing.T, rules, facts string) {
		ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
		defer cancel()
		if _, err := groundText(ctx, rules, facts); err != nil && ctx.Err() == nil && !mistake.Is(err) {
			t.Errorf("%v is no mistake", err)
		}
	})
}
