package learn

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"example.com/abl/sdk"
	"example.com/abl/sdk/ilp"
	"example.com/abl/sdk/process"
)

func prepared(t *testing.T, task *ilp.Task, err error) *judge {
	t.Helper()
	j := &judge{Task: task}
	if err == nil {
		err = j.prepare(t.Context())
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(j.close)
	return j
}

// randomFolder has an acyclic relation e/2, a relation r/2, a property p/1, and every pair as an example.
func randomFolder(t *testing.T, random *rand.Rand) *judge {
	t.Helper()
	const size = 5
	var background, examples strings.Builder
	background.WriteString("p(0). p('A'). r(0,'A').\nlone(X) :- p(X), \\+ r(X,_).\n")
	for x := range size {
		for y := range size {
			if x < y && random.IntN(2) == 0 {
				fmt.Fprintf(&background, "e(%d,%d).\n", x, y)
			}
			if random.IntN(4) == 0 {
				fmt.Fprintf(&background, "r(%d,%d). p(%d).\n", x, y, y)
			}
			fmt.Fprintf(&examples, "%s(f(%d,%d)).\n", []string{"pos", "neg"}[random.IntN(2)], x, y)
		}
	}
	task, err := ilp.ParsePopper(t.Context(), sdk.Source{Name: "bk.pl", Text: background.String()},
		sdk.Source{Text: examples.String()}, sdk.Source{Text: "head_pred(f,2)."})
	return prepared(t, task, err)
}

func TestScoresAgreeWithProlog(t *testing.T) {
	if _, err := process.SWIProlog.Find(""); err != nil {
		t.Skip(err)
	}
	random := rand.New(rand.NewPCG(1, 2))
	j := randomFolder(t, random)
	goals := []string{"e(A,C)", "e(C,B)", "r(A,B)", "r(B,C)", "r(C,A)", "p(A)", "lone(B)", `\+ r(B,A)`, `A \== B`}
	outcomes := map[string]bool{}
	for range 60 {
		var texts []string
		for range 1 + random.IntN(2) {
			random.Shuffle(len(goals), func(a, b int) { goals[a], goals[b] = goals[b], goals[a] })
			texts = append(texts, "f(A,B) :- "+strings.Join(goals[:1+random.IntN(3)], ", ")+".")
		}
		if random.IntN(3) == 0 {
			texts = append(texts, "f(A,B) :- f(C,B), e(A,C).")
		}
		own, err := j.scoreTexts(t.Context(), texts)
		if err != nil {
			t.Fatal(err)
		}
		run := &score{texts: own.texts}
		if err := j.prove(t.Context(), run, nil); err != nil {
			t.Fatal(err)
		}
		if !slices.Equal(own.missed, run.missed) || !slices.Equal(own.wrong, run.wrong) || run.undecided > 0 {
			t.Errorf("%q scores %v, but in Prolog %v", own.texts, own, run)
		}
		outcomes[fmt.Sprint(own.missed, own.wrong)] = true
	}
	if len(outcomes) < 10 {
		t.Errorf("the hypotheses had only %d different scores", len(outcomes))
	}
}

func TestConstraintsAndNegativeExamples(t *testing.T) {
	task, err := ilp.ParseLAS(t.Context(), sdk.Source{Text: `
		#modeh(p). #modeb(q). 5 ~ :- p, r. #max_penalty(9).
		#pos({p}, {}, {q.}).
		#neg(a@3, {}, {}, {q. r.}).
		#pos(b@4, {s}, {p}, {s.}).`})
	j := prepared(t, task, err)
	for rules, want := range map[string]string{
		"p :- q.":          "[] [1] 2 3 true",
		"p :- q.&:- r, p.": "[] [] 7 0 true",
		"p.&:- p, r.":      "[] [2] 6 4 false",
		"p :- not q.":      "[0] [1 2] 2 7 false",
	} {
		s, err := j.scoreTexts(t.Context(), strings.Split(rules, "&"))
		if err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprint(s.missed, s.wrong, s.length, s.penalty, j.solves(s)); got != want {
			t.Errorf("%s gave %s, want %s", rules, got, want)
		}
	}
}
