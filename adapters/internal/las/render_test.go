//go:build unix

package las_test

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"example.com/abl/adapters/fastlas"
	"example.com/abl/adapters/ilasp"
	"example.com/abl/adapters/internal/las"
	"example.com/abl/sdk"
	"example.com/abl/sdk/ilp"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/logic/bias"
	"example.com/abl/sdk/mistake"
	"example.com/abl/sdk/process"
)

var systems = map[string]las.System{"fastlas": fastlas.System, "ilasp": ilasp.System}

func render(solver string, req *sdk.InduceRequest) (string, error) {
	task, err := las.NewTask(systems[solver].Tool.Name, req)
	if err != nil {
		return "", err
	}
	command, err := systems[solver].Render(task)
	if err != nil {
		return "", err
	}
	return command.Files["task.las"], nil
}

// scores tries every hypothesis of up to two rules, and returns the best with the score of each.
func scores(t *testing.T, task *ilp.Task) (best []string, all []float64) {
	space := must(task.Bias.Space(nil))
	candidates := slices.Clone(space.Listed)
	clauses, _ := space.Clauses(task.Bias.MaxBody, 1e5)
	for _, clause := range clauses {
		candidates = append(candidates, bias.Listed{Length: 1 + len(clause.Body), Rule: space.Rule(clause)})
	}
	hypotheses := [][]bias.Listed{nil}
	for i := range candidates {
		hypotheses = append(hypotheses, candidates[i:i+1])
		for j := range i {
			hypotheses = append(hypotheses, []bias.Listed{candidates[j], candidates[i]})
		}
	}
	least := math.Inf(1)
	for _, hypothesis := range hypotheses {
		score, rules, texts := 0.0, must(ilp.Rules(&task.Knowledge, task.Bias)), []string{}
		for _, l := range hypothesis {
			score, rules, texts = score+float64(l.Length), append(rules, l.Rule), append(texts, l.Rule.String())
		}
		for _, e := range task.Symbolic.Examples {
			if matches(t, rules, e) == e.Negative {
				score += map[bool]float64{true: math.Inf(1), false: float64(e.Weight)}[e.Hard()]
			}
		}
		if all = append(all, score); score < least {
			least, best = score, texts
		}
	}
	return best, all
}

func matches(t *testing.T, rules []logic.Rule, e sdk.CrispExample) (matched bool) {
	var wanted []sdk.Predicate
	for _, text := range slices.Concat(e.Inclusions, e.Exclusions) {
		wanted = append(wanted, must(logic.ParseAtom(text)).Predicate())
	}
	err := ilp.Worlds(t.Context(), rules, []string{e.Context}, wanted, func(_ int, world ilp.World) {
		holding := map[string]bool{}
		for _, predicate := range wanted {
			for atom := range world.Atoms(predicate) {
				holding[atom.String()] = true
			}
		}
		matched = !world.Violated() && !slices.ContainsFunc(e.Inclusions, func(atom string) bool { return !holding[atom] }) &&
			!slices.ContainsFunc(e.Exclusions, func(atom string) bool { return holding[atom] })
	})
	if err != nil {
		t.Fatal(err)
	}
	return matched
}

// The real ILASP is not to be had, so this is the check on what it would be given.
func TestILASPTaskReadsBackWithTheSameScores(t *testing.T) {
	for _, l := range lessonsFor("ilasp") {
		t.Run(l.name, func(t *testing.T) {
			original := read(t, l.text)
			back := read(t, must(render("ilasp", original.Request())))
			back.Bias.MaxBody = original.Bias.MaxBody // which is on the command line
			_, want := scores(t, original)
			best, got := scores(t, back)
			printed := &process.Result{Ending: process.Exited, Stdout: strings.Join(best, "\n")}
			lifted := must(las.NewTask("ILASP", original.Request())).Respond(printed).Hypotheses[0].Rules
			if !slices.Equal(got, want) || (best == nil) != (l.want == nil) || !slices.Equal(canonical(lifted), canonical(l.want)) {
				t.Errorf("the best is %q, want %q; the scores are %v, want %v", lifted, l.want, got, want)
			}
		})
	}
}

func TestRefusals(t *testing.T) {
	const both = "fastlas ilasp"
	for _, c := range []struct{ solvers, text, words string }{
		{both, "r :- #count{X : q(X)} > 1.", "task.las:2:6: %s cannot express the aggregate #count"},
		{both, "r :- q(X) : q(X).", "the literal"},
		{both, "-r.", "classical negation"},
		{both, "r :- not not q(a).", "double negation"},
		{both, "r :- not q(_).", "_ in a negated literal"},
		{both, "_r.", "the term _r"},
		{both, "q(1&2).", "the operator &"},
		{both, "#max_clauses(2).", "#max_clauses"},
		{both, "#invent(1).", "#invent"},
		{both, "#metarule m: P(A) :- Q(A).", "metarules"},
		{"ilasp", "r(|X|) :- q(X).", "the term |X|"},
		{"ilasp", "#modeb(not r).", "types that are predicates"},
		{"fastlas", "#modeb(var(t) > const(k)). #constant(k, 1..3).", "a comparison of anything but two variables"},
		{"fastlas", "1 ~ p(a).", "a listed rule"},
		{"fastlas", "#modeb(p(var(t))).", "depends on what is learned"},
		{"fastlas", "r(X) :- p(X). r(X) :- r(Y), q(X), q(Y).", "a recursive rule"},
	} {
		for solver := range strings.FieldsSeq(c.solvers) {
			_, err := render(solver, read(t, "q(a). #modeh(p(var(t))). #modeb(q(var(t))). #pos({p(a)}, {}).\n"+c.text).Request())
			words := strings.Replace(c.words, "%s", systems[solver].Tool.Name, 1)
			if !mistake.Is(err) || !errors.Is(err, las.ErrInexpressible) || !strings.Contains(err.Error(), words) {
				t.Errorf("%s gave %v for %s, want a refusal with %q", solver, err, c.text, words)
			}
		}
	}
}

func TestNoCodeOrUnsafeRuleReachesASolver(t *testing.T) {
	const script = "#script (lua)\nprint(1)\n#end."
	for solver := range systems {
		for _, text := range []string{script, `#include "other.lp".`, "q(@f(1)).", "q(X)."} {
			inBackground, inContext := read(t, lessons[0].text).Request(), read(t, lessons[0].text).Request()
			inBackground.Knowledge.Sources[0].Text, inContext.Symbolic.Examples[0].Context = text, text
			for _, req := range []*sdk.InduceRequest{inBackground, inContext} {
				if rendered, err := render(solver, req); !mistake.Is(err) {
					t.Errorf("%s gave %v and\n%s", solver, err, rendered)
				}
			}
		}
	}
}
