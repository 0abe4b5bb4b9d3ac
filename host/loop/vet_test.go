package loop

import (
	"context"
	"math"
	"slices"
	"testing"

	"github.com/hashicorp/go-hclog"

	"example.com/abl/host/internal/exhaustive"
	"example.com/abl/host/task"
	"example.com/abl/sdk"
)

// careless is a learner that heeds nothing in its request.
type careless struct {
	sdk.Inducer
	response sdk.InduceResponse
}

func (careless) Describe(context.Context) (*sdk.Description, error) { return &sdk.Description{}, nil }

func (c careless) Induce(context.Context, *sdk.InduceRequest) (*sdk.InduceResponse, error) {
	return &c.response, nil
}

func TestHypothesesAreHeldToTheSettings(t *testing.T) {
	const right, changing, unsafe = "good(new1).", "good(b).", "good(X)."
	shape := &sdk.Shape{Slots: []sdk.Slot{{Name: "s", Concepts: []int{0}}}}
	knowledge := sdk.Knowledge{
		Sources:  []sdk.Source{{Name: "rules.lp", Text: "good(a). ok :- kind(s,K), good(K)."}},
		Concepts: []sdk.Concept{{Name: "kind", Classes: []string{"a", "b", "new1"}, Found: 1}}, Targets: []sdk.Predicate{{Name: "ok"}},
	}
	observed := &sdk.Observation{Predicates: knowledge.Targets, True: []string{"ok"}}
	evidence := []sdk.Evidence{{Example: sdk.Example{Shape: shape, Observed: observed, Beliefs: []float32{0.1, 0.4, 0.5}}, Weight: 9, LogChance: math.Log(0.5)}}
	for name, c := range map[string]struct {
		settings task.RuleSettings
		offered  [][]string
		want     []string
		skipped  int
	}{
		"preserved":       {offered: [][]string{{right, changing}, {right}}, want: []string{right}, skipped: 1},
		"free to change":  {task.RuleSettings{ChangeKnown: true}, [][]string{{right, changing}, {right}}, []string{right, changing}, 0},
		"forbidden":       {task.RuleSettings{Forbidden: []string{"good( b )."}}, [][]string{{right, changing}}, []string{right}, 0},
		"pinned":          {task.RuleSettings{Pinned: []string{changing}}, [][]string{{right}}, []string{changing, right}, 0},
		"refused":         {offered: [][]string{{unsafe}, {"good(("}, {right}}, want: []string{right}, skipped: 2},
		"nothing will do": {offered: [][]string{{unsafe}}, skipped: 1},
	} {
		var inducer careless
		for _, rules := range c.offered {
			inducer.response.Hypotheses = append(inducer.response.Hypotheses, sdk.Hypothesis{Rules: rules})
		}
		problem := &task.Problem{Knowledge: knowledge, Bias: &sdk.Source{Text: "#modeh(good(const(kind)))."}, Rules: c.settings}
		job := &Job{Problem: problem, Abduction: new(exhaustive.Abducer), Induction: inducer, Progress: func(Event) {}, Log: hclog.NewNullLogger()}
		l := &learner{Job: job, state: &State{Seconds: map[string]float64{}}, data: &data{shapes: []*sdk.Shape{shape}}}
		theory, _, err := l.induce(t.Context(), Theory{Knowledge: knowledge}, evidence)
		if err != nil || !slices.Equal(theory.Rules, c.want) || len(theory.Induction.Limits) != c.skipped {
			t.Errorf("%s: got %q, %+v, %v", name, theory.Rules, theory.Induction, err)
		}
	}
}
