package ilp_test

import (
	"slices"
	"strings"
	"testing"

	"example.com/abl/sdk"
	"example.com/abl/sdk/ilp"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/mistake"
)

func TestCoverTriesEachRuleAlone(t *testing.T) {
	task, err := ilp.NewPlain(ilp.Probe())
	if err != nil {
		t.Fatal(err)
	}
	rules, _ := logic.ParseRules(sdk.Source{Text: "p(A,B) :- q(A,C), r(C,B). p(a,B) :- r(_,B). p(A,A)."})
	got, err := task.Cover(t.Context(), rules)
	want := []ilp.Coverage{{Positives: []int{0, 1, 2}}, {Positives: []int{0}, Negatives: []int{0}}, {}}
	same := func(a, b ilp.Coverage) bool {
		return slices.Equal(slices.Sorted(slices.Values(a.Positives)), b.Positives) && slices.Equal(a.Negatives, b.Negatives)
	}
	if err != nil || !slices.EqualFunc(got, want, same) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestPlainRefusals(t *testing.T) {
	for want, spoil := range map[string]func(*sdk.InduceRequest){
		"defines or uses":   func(r *sdk.InduceRequest) { r.Knowledge.Sources[0].Text += " s(A) :- p(A,A)." },
		"without a context": func(r *sdk.InduceRequest) { r.Symbolic.Examples[0].Context = "q(z,z)." },
		"no head for s(a)":  func(r *sdk.InduceRequest) { r.Symbolic.Examples[0].Inclusions[0] = "s(a)" },
	} {
		req := ilp.Probe()
		spoil(req)
		if _, err := ilp.NewPlain(req); !mistake.Is(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
