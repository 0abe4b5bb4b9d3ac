package main

import (
	"flag"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/hashicorp/go-hclog"

	"example.com/abl/host/internal/exhaustive"
	"example.com/abl/sdk"
	"example.com/abl/sdk/function"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/logic/logictest"
	"example.com/abl/sdk/search"
)

var programs = flag.Int("programs", 12, "on how many random programs to compare the reasoners")

// serveAdder is the rules of the task "total", as a function.
func serveAdder() {
	function.Serve("adder", func(labels []function.Label, _ string) (any, error) {
		return labels[0].Int() + labels[1].Int(), nil
	})
}

func TestReasonersAgreeWithTheDefault(t *testing.T) {
	compiled := bundled["compiled"](hclog.NewNullLogger()).(sdk.Abducer)
	for name, program := range map[string]string{"clingo": "clingo", "prolog": "swipl"} {
		t.Run(name, func(t *testing.T) {
			if _, err := exec.LookPath(program); err != nil && os.Getenv("ABL_REQUIRE_CLINGO") != "1" {
				t.Skip(err)
			}
			t.Parallel()
			backend := bundled[name](hclog.NewNullLogger()).(sdk.Deducer)
			if closer, ok := backend.(io.Closer); ok {
				defer closer.Close()
			}
			for seed := range uint64(*programs) {
				t.Run(strconv.FormatUint(seed, 10), func(t *testing.T) { compareReasoners(t, compiled, search.New(backend), seed) })
			}
		})
	}
}

// compareReasoners deduces from every labelling of three shapes, and abduces some of the conclusions.
func compareReasoners(t *testing.T, ours, theirs sdk.Abducer, seed uint64) {
	rules, context := logictest.Program(seed)
	knowledge := &sdk.Knowledge{
		Dialect: sdk.ASP, Sources: []sdk.Source{{Name: "rules.lp", Text: rules}},
		Concepts: []sdk.Concept{{Name: "d", Classes: []string{"0", "1", "2"}}, {Name: "on"}},
		Targets:  logictest.Predicates()[7:],
	}
	slots := []sdk.Slot{{Name: "1", Concepts: []int{0}}, {Name: "a", Concepts: []int{0}}, {Name: "2", Concepts: []int{1}}}
	deduce := &sdk.DeduceRequest{Knowledge: knowledge}
	for _, shape := range []*sdk.Shape{{Slots: slots, Context: context}, {Slots: slots, Context: "given(1)."}, {Slots: slots[1:]}} {
		deduce.Cases = append(deduce.Cases, exhaustive.Cases(knowledge.Concepts, shape)...)
	}
	same := func(want, got any, errs ...error) {
		t.Helper()
		violated := cmp.FilterValues(func(a, b sdk.Conclusion) bool { return a.Violated && b.Violated }, cmp.Ignore())
		if diff := cmp.Diff(want, got, violated, cmpopts.EquateEmpty(), cmpopts.EquateApprox(0, 1e-5)); diff != "" || errs[0] != nil || errs[1] != nil {
			t.Fatalf("%v\n%s\ncontext: %s\n(-default +other)\n%s", errs, rules, context, diff)
		}
	}
	want, ourErr := ours.Deduce(t.Context(), deduce)
	got, theirErr := theirs.Deduce(t.Context(), deduce)
	same(want, got, ourErr, theirErr)

	random, abduce := rand.New(rand.NewPCG(seed, 0)), &sdk.AbduceRequest{Knowledge: knowledge, Posteriors: true, Best: 3}
	for _, c := range deduce.Cases {
		observed := &sdk.Observation{Predicates: knowledge.Targets[random.IntN(len(knowledge.Targets)):]}
		observed.True = slices.DeleteFunc(slices.Clone(want.Conclusions[random.IntN(len(deduce.Cases))].Targets), func(text string) bool {
			atom, _ := logic.ParseAtom(text)
			return !slices.Contains(observed.Predicates, atom.Predicate())
		})
		example := sdk.Example{Shape: c.Shape, Observed: observed}
		for _, slot := range c.Shape.Slots {
			a, b := random.Float32(), random.Float32()
			example.Beliefs = append(example.Beliefs, [][]float32{{a * b, a * (1 - b), 1 - a}, {a, 1 - a}}[slot.Concepts[0]]...)
		}
		abduce.Examples = append(abduce.Examples, example)
	}
	wanted, ourErr := ours.Abduce(t.Context(), abduce)
	abduced, theirErr := theirs.Abduce(t.Context(), abduce)
	same(wanted, abduced, ourErr, theirErr)
}
