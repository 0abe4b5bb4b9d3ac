package loop

import (
	"slices"
	"testing"

	"example.com/abl/host/internal/exhaustive"
	"example.com/abl/host/model"
	"example.com/abl/host/task"
	"example.com/abl/sdk"
)

func TestARuleThatContradictsAsMuchAsItExplainsIsDropped(t *testing.T) {
	const sound, spurious = "good(a).", "good(b)."
	knowledge := sdk.Knowledge{
		Sources:  []sdk.Source{{Name: "rules.lp", Text: "good(c). ok :- kind(s,K), good(K)."}},
		Concepts: []sdk.Concept{{Name: "kind", Classes: []string{"a", "b"}}}, Targets: []sdk.Predicate{{Name: "ok"}},
	}
	shape := &sdk.Shape{Slots: []sdk.Slot{{Name: "s", Concepts: []int{0}}}}
	yes, no := &sdk.Observation{Predicates: knowledge.Targets, True: []string{"ok"}}, &sdk.Observation{Predicates: knowledge.Targets}
	examples := make([]task.Example, 100)
	for row := range examples {
		examples[row] = task.Example{Shape: shape, Items: []task.Item{{Row: int32(row)}}, Observed: yes, Weight: 1}
		if row%10 == 0 && row < 40 { // four of the ten that are seen as b
			examples[row].Observed = no
		}
	}
	reasoner := new(exhaustive.Abducer)
	chances, err := model.EstimateChances(t.Context(), reasoner, &knowledge, examples, examples)
	if err != nil {
		t.Fatal(err)
	}
	for changeKnown, want := range map[bool][]string{false: {sound}, true: {sound, spurious}} {
		problem := &task.Problem{
			Knowledge: knowledge, New: []task.NewClasses{{Auto: true}}, Kinds: []task.Kind{{Concepts: []int{0}}},
			Rules: task.RuleSettings{ChangeKnown: changeKnown},
		}
		l := &learner{
			Job:   &Job{Problem: problem, Perception: []sdk.Perceiver{everyTenth{}}, Abduction: reasoner, Progress: func(Event) {}},
			state: &State{Seconds: map[string]float64{}},
			data:  &data{searched: examples, shapes: []*sdk.Shape{shape}, meanWeight: 1, chances: chances},
		}
		if l.state.Theory, err = l.withRules(t.Context(), Theory{Knowledge: knowledge}, sdk.Hypothesis{Rules: []string{sound, spurious}}); err == nil {
			err = l.prune(t.Context())
		}
		if err != nil || !slices.Equal(l.state.Rules, want) {
			t.Errorf("with change-known %v: kept %q, %v", changeKnown, l.state.Rules, err)
		}
	}
}
