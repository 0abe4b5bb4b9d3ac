package refine_test

import (
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"example.com/abl/host/internal/exhaustive"
	"example.com/abl/host/refine"
	"example.com/abl/host/task"
	"example.com/abl/sdk"
	"example.com/abl/sdk/mistake"
)

var update = flag.Bool("update", false, "rewrite the results in testdata")

func knowledge(program, classes, targets string) sdk.Knowledge {
	k := sdk.Knowledge{
		Dialect:  sdk.ASP,
		Sources:  []sdk.Source{{Name: "rules.lp", Text: program}},
		Concepts: []sdk.Concept{{Name: "digit", Classes: strings.Fields(classes)}},
	}
	for text := range strings.FieldsSeq(targets) {
		target, _ := task.ParsePredicate(text)
		k.Targets = append(k.Targets, target)
	}
	return k
}

func shape(context string, slots ...string) *sdk.Shape {
	s := &sdk.Shape{Context: context}
	for _, name := range slots {
		s.Slots = append(s.Slots, sdk.Slot{Name: name, Concepts: []int{0}})
	}
	return s
}

func cases(k sdk.Knowledge, shapes []*sdk.Shape) (all []sdk.Case) {
	for _, s := range shapes {
		all = append(all, exhaustive.Cases(k.Concepts, s)...)
	}
	return all
}

func deduce(t *testing.T, k *sdk.Knowledge, cases []sdk.Case) ([]sdk.Conclusion, error) {
	response, err := new(exhaustive.Abducer).Deduce(t.Context(), &sdk.DeduceRequest{Knowledge: k, Cases: cases})
	if err != nil {
		return nil, err
	}
	return response.Conclusions, nil
}

func mustDeduce(t *testing.T, k *sdk.Knowledge, cases []sdk.Case) []sdk.Conclusion {
	t.Helper()
	conclusions, err := deduce(t, k, cases)
	if err != nil {
		t.Fatalf("%v\n%s", err, k.Sources[0].Text)
	}
	return conclusions
}

func request(k sdk.Knowledge, rules ...string) *refine.Request {
	return &refine.Request{Knowledge: k, Rules: rules, Exclusive: true, Shapes: seenShapes, Abducer: new(exhaustive.Abducer)}
}

func apply(t *testing.T, req *refine.Request) *refine.Result {
	t.Helper()
	result, err := refine.Apply(t.Context(), req)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// Each archive starts with the targets. Its files are the sources, the learned rules, the refined
// program and the conflicts.
func TestHowRevisionsAreWritten(t *testing.T) {
	paths, err := filepath.Glob("testdata/*.txtar")
	if err != nil || len(paths) == 0 {
		t.Fatal("no archives: ", err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			archive, err := txtar.ParseFile(path)
			if err != nil {
				t.Fatal(err)
			}
			want, last := string(txtar.Format(archive)), len(archive.Files)-1
			k := knowledge("", "0 1 2 3 4 5 6", string(archive.Comment))
			k.Sources = nil
			for _, file := range archive.Files[:last-2] {
				k.Sources = append(k.Sources, sdk.Source{Name: file.Name, Text: string(file.Data)})
			}
			result := apply(t, request(k, strings.Split(strings.TrimSpace(string(archive.Files[last-2].Data)), "\n")...))
			archive.Files[last-1].Data, archive.Files[last].Data = []byte(result.Knowledge.Sources[0].Text), describe(result.Conflicts)
			for _, conclusion := range mustDeduce(t, &result.Knowledge, cases(k, seenShapes)) {
				if len(conclusion.Targets) > 1 {
					t.Errorf("an input has the targets %v", conclusion.Targets)
				}
			}
			if got := txtar.Format(archive); *update {
				err = os.WriteFile(path, got, 0o644)
			} else if diff := cmp.Diff(want, string(got)); diff != "" {
				t.Error(diff)
			}
			if err != nil {
				t.Fatal(err)
			}
		})
	}
}

func describe(conflicts []refine.Conflict) (text []byte) {
	for _, c := range conflicts {
		text = fmt.Appendf(text, "%q, %d rules: %v%s gives %v\n", c.Position, len(c.Revised), c.Witness.Labels, c.Witness.Context, c.Witness.Targets)
	}
	return text
}

const sizes = "small :- digit(a,A), A < 2.\nlarge :- digit(a,A), A >= 2.\n"

func TestTheReasonerIsSparedWhereNoConflictCanArise(t *testing.T) {
	k := knowledge(sizes+"rest :- not small, not large, not odd.", "0 1 2 3", "small/0 large/0 rest/0 odd/0")
	inclusive := request(k, "odd :- digit(a,1).")
	inclusive.Exclusive = false
	for name, req := range map[string]*refine.Request{
		"not exclusive":       inclusive,
		"no rule":             request(k),
		"no target":           request(k, "step(1,2)."),
		"ruled out by itself": request(k, "odd :- digit(a,X), X < 2, X > 2.", "small :- digit(a,0)."),
	} {
		req.Abducer = nil
		if got := apply(t, req); !cmp.Equal(got, &refine.Result{Knowledge: refine.Append(k, req.Rules)}) {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func manyContexts(count int) (shapes []*sdk.Shape) {
	for i := range count {
		shapes = append(shapes, shape(fmt.Sprintf("weight(%d).", i), "a"))
	}
	return shapes
}

func TestContextsThatNoRuleReadsAreSearchedOnce(t *testing.T) {
	req, abducer := request(knowledge(sizes+"tiny(0).", "0 1 2 3", "small/0 large/0 odd/0"), "odd :- digit(a,A), tiny(A), A > 0."), new(exhaustive.Abducer)
	req.Shapes, req.Abducer = manyContexts(5000), abducer
	if result := apply(t, req); len(result.Conflicts) != 0 || abducer.Asked != 1 {
		t.Errorf("found %v by asking about %d shapes", result.Conflicts, abducer.Asked)
	}
}

func TestAConflictInOneContextAmongManyIsFound(t *testing.T) {
	req := request(knowledge(sizes, "0 1 2 3", "small/0 large/0 odd/0"), "odd :- weight(W), digit(a,A), W = 3+A*400.")
	req.Shapes = manyContexts(1000)
	want := `"rules.lp:1", 1 rules: [digit(a,0)]weight(3). gives [odd small]
"rules.lp:2", 1 rules: [digit(a,2)]weight(803). gives [odd large]
`
	if diff := cmp.Diff(want, string(describe(apply(t, req).Conflicts))); diff != "" {
		t.Error(diff)
	}
}

func TestARefinedProgramCanBeRefinedAgain(t *testing.T) {
	const first, second = "twin :- small, digit(a,A), digit(b,A).", "zero :- small, digit(b,0)."
	k := knowledge(sizes, "0 1 2", "small/0 large/0 twin/0 zero/0")
	twice := apply(t, request(apply(t, request(k, first)).Knowledge, second)).Knowledge
	var got []string
	for _, conclusion := range mustDeduce(t, &twice, cases(k, seenShapes[:1])) {
		got = append(got, conclusion.Targets...)
	}
	if diff := cmp.Diff(strings.Fields("twin small small zero twin small large large large"), got); diff != "" {
		t.Errorf("%s\n%s", diff, twice.Sources[0].Text)
	}
}

func TestTheSameRulesChangeNothingTheSecondTime(t *testing.T) {
	k := knowledge(sizes, "0 1 2", "small/0 large/0 twin/0")
	once := apply(t, request(k, "twin :- digit(a,A), digit(b,A).")).Knowledge
	if again := apply(t, request(once, "twin :- digit(b,X), digit(a,X).")); !cmp.Equal(again, &refine.Result{Knowledge: once}) {
		t.Errorf("got %+v", again)
	}
}

type undecided struct{ exhaustive.Abducer }

func (*undecided) Abduce(_ context.Context, req *sdk.AbduceRequest) (*sdk.AbduceResponse, error) {
	return &sdk.AbduceResponse{Results: make([]sdk.Abduced, len(req.Examples))}, nil
}

func TestAConflictThatIsNotRuledOutIsResolved(t *testing.T) {
	req := request(knowledge(sizes, "0 1 2 3", "small/0 large/0 odd/0"), "odd :- digit(a,1).")
	req.Abducer = new(undecided)
	want := []refine.Conflict{{
		Learned: "odd :- digit(a,1).", Old: "small :- digit(a,A), A < 2.", Position: "rules.lp:1",
		Revised: []string{"small :- digit(a,A), A < 2, A != 1."},
	}}
	if diff := cmp.Diff(want, apply(t, req).Conflicts); diff != "" {
		t.Error(diff)
	}
}

func TestMistakes(t *testing.T) {
	for _, c := range []struct{ program, rule, want string }{
		{sizes, "odd :- digit(a,1)", "syntax error"},
		{sizes, "odd :- X > 1.", "unsafe"},
		{"\nsmall :- p(1;1,2).", "odd.", "rules.lp:2:1: p(1;1,2) pools predicates of different arities"},
	} {
		_, err := refine.Apply(t.Context(), request(knowledge(c.program, "0 1 2", "small/0 large/0 odd/0"), c.rule))
		if !mistake.Is(err) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want a mistake with %q", c.rule, err, c.want)
		}
	}
}
