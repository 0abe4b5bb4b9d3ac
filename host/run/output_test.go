package run

import (
	"slices"
	"strings"
	"testing"

	"example.com/abl/host/internal/readable"
	"example.com/abl/host/loop"
	"example.com/abl/host/task"
	"example.com/abl/sdk"
)

func TestCellsStayText(t *testing.T) {
	for _, name := range []string{"7", "-3", "-1.5", "+1", "+", "-", "=", "<=", "-ve", "a=b", "Big One"} {
		if cell := readable.Cell(name); cell != name {
			t.Errorf("%q became %q", name, cell)
		}
	}
	for _, name := range []string{"=1+1", "=A1", "@home", "+SUM(A1)", "-2+3", "-cmd|x", "\t=A1"} {
		if cell := readable.Cell(name); cell != "'"+name {
			t.Errorf("%q became %q", name, cell)
		}
	}
	for atom, want := range map[string]string{"-p(1)": "-p(1)", `p("=x")`: `p("=x")`, `-link("x")`: ` -link("x")`} {
		if cell := targetCell([]string{atom}); cell != want {
			t.Errorf("%q became %q", atom, cell)
		}
	}
}

func TestAStandaloneProgramNeedsNothingMore(t *testing.T) {
	const rules = "% Mine.\nabsent(C) :- class(hue,C), not hue(a,C), -dark.\n"
	knowledge := &sdk.Knowledge{Sources: []sdk.Source{{Text: rules}}, Concepts: []sdk.Concept{{Name: "hue", Classes: []string{"red", "new1"}}}}
	once, err := standalone(knowledge)
	must(t, err)
	for _, part := range []string{rules, "class(hue,red). class(hue,new1).", "#defined hue/2.", "#defined -dark/0."} {
		if !strings.Contains(once, part) {
			t.Errorf("%q is missing from\n%s", part, once)
		}
	}
	knowledge.Sources[0].Text = once
	if twice, err := standalone(knowledge); err != nil || twice != once {
		t.Errorf("a second time gave %v and\n%s", err, twice)
	}
}

func TestEachNewConceptGetsItsOwnRules(t *testing.T) {
	fresh := sdk.Predicate{Name: "fresh"}
	problem := &task.Problem{Knowledge: sdk.Knowledge{Sources: []sdk.Source{{Text: "old :- link(1,2). link(1,2)."}}, Targets: []sdk.Predicate{{Name: "old"}, fresh}}}
	for _, atom := range []string{"fresh", "freshly", "old", "old"} {
		problem.Train = append(problem.Train, task.Example{Observed: &sdk.Observation{Predicates: []sdk.Predicate{fresh}, True: []string{atom}}})
	}
	state := &loop.State{NewClasses: []loop.NewClass{{Symbol: "new1"}}}
	state.Rules = []string{"link(1,new1).", "link(2,new10).", "aid :- link(2,3).", "fresh :- aid.", "old :- link(3,4)."}
	concepts, err := newConcepts(problem, state)
	must(t, err)
	if len(concepts) != 2 || !slices.Equal(concepts[0].Rules, state.Rules[:1]) || !slices.Equal(concepts[1].Rules, state.Rules[2:4]) || concepts[1].Share != 0.25 {
		t.Errorf("got %+v", concepts)
	}
}
