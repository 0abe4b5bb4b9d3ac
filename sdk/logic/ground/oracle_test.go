package ground_test

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/logic/analysis"
	"example.com/abl/sdk/logic/circuit"
	"example.com/abl/sdk/logic/diagram"
	"example.com/abl/sdk/logic/ground"
	"example.com/abl/sdk/logic/logictest"
)

var programs = flag.Int("programs", 100, "how many random programs to compare with clingo")

func needClingo(t *testing.T) {
	t.Helper()
	if _, err := exec.LookPath("clingo"); err != nil {
		if os.Getenv("ABL_REQUIRE_CLINGO") == "1" {
			t.Fatal(err)
		}
		t.Skip(err)
	}
}

// solve returns clingo's answer sets, sorted, and its complaints.
func solve(t *testing.T, program string) (models []string, complaints string) {
	t.Helper()
	var output, messages bytes.Buffer
	command := exec.CommandContext(t.Context(), "clingo", "0", "-V0", "-Wnone")
	command.Stdin, command.Stdout, command.Stderr = strings.NewReader(program), &output, &messages
	if err := command.Run(); !errors.As(err, new(*exec.ExitError)) {
		t.Fatalf("clingo reports its answer by its exit status, but gave %v", err)
	}
	lines := strings.Split(strings.TrimSpace(output.String()), "\n")
	for _, line := range lines[:len(lines)-1] {
		models = append(models, model(strings.Fields(line)))
	}
	slices.Sort(models)
	return models, messages.String()
}

func model(atoms []string) string {
	slices.Sort(atoms)
	return strings.Join(atoms, " ")
}

// The oracle's examples have two items of three classes and one that is on or not.
const choices = `
item(1;a;2). class(d,(0;1;2)).
1 { d(1,C) : class(d,C) } 1. 1 { d(a,C) : class(d,C) } 1. { on(2) }.
`

var concepts = []sdk.Concept{{Name: "d", Classes: []string{"0", "1", "2"}}, {Name: "on"}}

func oracleShape(context string) *sdk.Shape {
	return &sdk.Shape{Context: context, Slots: []sdk.Slot{
		{Name: "1", Concepts: []int{0}}, {Name: "a", Concepts: []int{0}}, {Name: "2", Concepts: []int{1}},
	}}
}

func knowledgeOf(rules string, targets ...sdk.Predicate) *sdk.Knowledge {
	return &sdk.Knowledge{Dialect: sdk.ASP, Sources: []sdk.Source{{Name: "rules.lp", Text: rules}}, Concepts: concepts, Targets: targets}
}

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

// reader returns a function that tells, through a diagram, whether a gate holds under some labels.
func reader(g *ground.Grounding) func(circuit.Gate, []int32) bool {
	manager := diagram.NewManager(g.Circuit.Widths, g.Order(), diagram.DefaultBudget)
	compiler := diagram.NewCompiler(manager, g.Circuit, nil)
	return func(gate circuit.Gate, labels []int32) bool { return manager.Holds(compiler.Compile(gate), labels) }
}

// models lists what holds under each labelling that breaks no constraint.
func models(groundFor func(labels []int32) *ground.Grounding) (models []string) {
	for i := range int32(18) {
		labels := []int32{i % 3, i / 3 % 3, i / 9}
		g := groundFor(labels)
		holds := reader(g)
		var atoms []string
		for _, predicate := range logictest.Predicates() {
			for args, gate := range g.Atoms(predicate) {
				if holds(gate, labels) {
					atoms = append(atoms, g.Atom(predicate, args).String())
				}
			}
		}
		if !holds(g.Violation(), labels) {
			models = append(models, model(atoms))
		}
	}
	slices.Sort(models)
	return models
}

// agree compares every labelling's model with clingo's: with the labels open, with them settled,
// and with the program as we print it.
func agree(t *testing.T, rules, context string) {
	t.Helper()
	want, complaints := solve(t, rules+context+choices)
	if complaints != "" {
		t.Fatalf("%s\n%s", rules, complaints)
	}
	defer func() {
		if t.Failed() {
			t.Logf("rules:\n%s\ncontext: %s", rules, context)
		}
	}()
	program, shape := must(ground.New(t.Context(), knowledgeOf(rules), ground.Options{}))(t), oracleShape(context)
	open := must(program.Ground(t.Context(), shape))(t)
	printed, _ := solve(t, must(logic.Parse("", rules))(t).String()+context+choices)
	for name, got := range map[string][]string{
		"printed": printed,
		"open":    models(func([]int32) *ground.Grounding { return open }),
		"settled": models(func(labels []int32) *ground.Grounding { return must(program.Settle(t.Context(), shape, labels))(t) }),
	} {
		if !slices.Equal(want, got) {
			t.Errorf("%s: %d models, but clingo has %d (-clingo +ours):\n%s", name, len(got), len(want), difference(want, got))
		}
	}
}

func difference(want, got []string) string {
	for i := range min(len(want), len(got)) {
		if diff := cmp.Diff(strings.Fields(want[i]), strings.Fields(got[i])); diff != "" {
			return diff
		}
	}
	return ""
}

func TestRandomProgramsAgreeWithClingo(t *testing.T) {
	needClingo(t)
	for seed := range uint64(*programs) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			rules, context := logictest.Program(seed)
			agree(t, rules, context)
		})
	}
}

func TestSafetyAgreesWithClingo(t *testing.T) {
	needClingo(t)
	unsafe := 0
	for seed := range uint64(*programs) {
		text := logictest.CarelessRule(seed)
		_, complaints := solve(t, text)
		err := analysis.Safe(must(logic.ParseRule(text))(t))
		if strings.Contains(complaints, "unsafe") {
			unsafe++
			if !errors.Is(err, analysis.ErrUnsafe) {
				t.Errorf("%s\nwe say %v, but clingo says %s", text, err, complaints)
			}
		} else if err != nil {
			t.Errorf("%s\nclingo accepts it, but we say %v", text, err)
		}
	}
	if unsafe < *programs/20 {
		t.Errorf("only %d rules were unsafe", unsafe)
	}
}

func TestHardProgramsAgreeWithClingo(t *testing.T) {
	needClingo(t)
	for name, rules := range map[string]string{
		"a cycle that labels close": `edge(X,Y) :- d(1,X), d(a,Y). edge(1,2) :- on(2). edge(2,0). edge(0,1) :- not on(2).
			q(X,Y) :- edge(X,Y). q(X,Z) :- q(X,Y), q(Y,Z). p(X) :- q(X,X).`,
		"a cycle without support": `p(1) :- p(2). p(2) :- p(1). p(2) :- p(3). p(3) :- p(1). p(X) :- d(a,X), on(2). s :- not p(1).`,
		"a long cycle":            `p((X+1)\9) :- p(X), not d(1,X). p(3*X) :- d(a,X). p((X+8)\9) :- p(X), on(2), X != 4.`,
		"negation across steps":   `p(0) :- on(2). p(N+1) :- N = 0..5, not p(N), not d(1,N). u(N) :- p(N).`,
		"a game":                  `edge(X,Y) :- X = 0..4, Y = X+1..X+2, not d(a,X). p(X) :- edge(X,Y), not p(Y).`,
		"pools and bare braces":   `q(1,2;3,4). p(X) :- q(X,2;4,X). s :- 2 { d(I,1) : item(I); on(2) }. r(N) :- N = { d(I,0) }.`,
		"a tuple that two labels offer": `p(S) :- S = #sum { C : d(_,C) }. r(S) :- S = #sum { C,I : d(I,C); -2 : on(_) }.
			s :- #sum { C,I : d(I,C) } > 2. u(N) :- d(1,N), N = #count { I : d(I,2) }.`,
		"arithmetic": `q(-7/2,-7\2). q(7\ -2,2**(-1)). q(0**0,-2**2). q(2**3**2,1-2-3). p(0**(-1);1/0;-(1,2);-"s";|a|;0x1f). p(X+0) :- item(X).`,
		"odd aggregates": `p(N) :- N = #sum { a; "b"; 3,I : item(I); -1 }. r(N) :- N = #min { X : d(1,X), X > 1 }. r(N) :- N = #max { : on(2) }.
			u(N) :- N = #sum+ { -1; X : d(a,X) }. s :- #count { 1/0; X : d(1,X) } = 1.`,
		"directives":   `#const n = m+1. #const m = 1. #const s = 5. #program base. #defined u/1. s. p(n;m(n);s;-n). r(X) :- d(m,X).`,
		"both signs":   `r(X) :- d(1,X). -r(X) :- d(a,X).`,
		"term order":   `base(1;-1;a;-a;b;-b;"a";"ab";f(1);-f(1);g(0);f(0,0);(0,);(0,0);();#inf;#sup). edge(X,Y) :- base(X), base(Y), X < Y.`,
		"a label rule": `d(3,C+1) :- d(1,C). p(S) :- S = #sum { C,I : d(I,C), I = 3 }.`,
	} {
		t.Run(name, func(t *testing.T) { agree(t, rules+"\n", "") })
	}
}
