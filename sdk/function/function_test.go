package function_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"example.com/abl/sdk"
	"example.com/abl/sdk/function"
	"example.com/abl/sdk/logic"
)

func TestValuesBecomeTargets(t *testing.T) {
	shape := &sdk.Shape{Slots: []sdk.Slot{{Name: "a", Concepts: []int{0, 1}}}, Context: "near."}
	for _, c := range []struct {
		arity int
		value any
		err   error
		want  string
	}{
		{0, true, nil, "{[p] false}"},
		{0, false, nil, "{[] false}"},
		{1, nil, nil, "{[] false}"},
		{1, -7, nil, "{[p(-7)] false}"},
		{1, "T-shirt", nil, `{[p("T-shirt")] false}`},
		{1, []logic.Atom{logic.NewAtom("p", logic.Number(2)), logic.NewAtom("p", logic.Number(1))}, nil, "{[p(1) p(2)] false}"},
		{1, 0, function.ErrImpossible, "{[] true}"},
		{1, 0, errors.New("no luck"), `fails on sign(a,"+") lit(a): no luck`},
		{1, 1 << 40, nil, "32 bits"},
		{1, 0.5, nil, "returns a float64"},
		{0, 1, nil, "p(1) is not an atom of the targets"},
	} {
		backend := function.New("test", func(labels []function.Label, context string) (any, error) {
			if got := fmt.Sprint(labels, context); got != "[{a sign +} {a lit true}]near." {
				t.Errorf("the function got %s", got)
			}
			return c.value, c.err
		})
		knowledge := &sdk.Knowledge{
			Concepts: []sdk.Concept{{Name: "sign", Classes: []string{"1", `"+"`}}, {Name: "lit"}},
			Targets:  []sdk.Predicate{{Name: "p", Arity: c.arity}},
		}
		response, err := backend.Deduce(t.Context(), &sdk.DeduceRequest{Knowledge: knowledge, Cases: []sdk.Case{{Shape: shape, Labels: []int32{1, 1}}}})
		if got := fmt.Sprint(response, err); !strings.Contains(got, c.want) {
			t.Errorf("%v gives %s, want %s", c.value, got, c.want)
		}
	}
}
