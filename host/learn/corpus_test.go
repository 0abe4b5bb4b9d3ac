package learn

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"example.com/abl/sdk"
	"example.com/abl/sdk/ilp"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/logic/logictest"
	"example.com/abl/sdk/logic/prolog"
	"example.com/abl/sdk/process"
)

func textOf(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestCorpusOfPopper(t *testing.T) {
	logictest.Corpus(t, "bias.pl", func(t *testing.T, path string) logictest.Verdict {
		folder := filepath.Dir(path)
		task, err := ilp.Read(t.Context(), folder)
		if err == nil {
			_, err = prolog.Parse(filepath.Join(folder, "bk.pl"), task.Knowledge.Sources[0].Text)
		}
		if err != nil {
			return logictest.Refusal(t, err, func() bool { return strings.Contains(askProlog(t, folder, ""), "Syntax error") })
		}
		compareDeclarations(t, task, textOf(t, path))
		if differences := askProlog(t, folder, asWeRead(t, task)); differences != "" {
			t.Errorf("SWI-Prolog differs: %.500s", differences)
		}
		return logictest.Agreed
	})
}

func compareDeclarations(t *testing.T, task *ilp.Task, text string) {
	want, err := logictest.Consequences(t, regexp.MustCompile(`(?ms)^\s*:-.*?\.\s*$`).ReplaceAllString(text, ""),
		[]sdk.Predicate{{Name: "head_pred", Arity: 2}, {Name: "body_pred", Arity: 2}})
	var got []string
	for i, mode := range slices.Concat(task.Bias.Heads, task.Bias.Bodies) {
		p := mode.Formula.(logic.Atom).Predicate()
		if declaration := fmt.Sprintf("_pred(%s,%d)", p.Name, p.Arity); i < len(task.Bias.Heads) {
			got = append(got, "head"+declaration)
		} else if !slices.Contains(got, "head"+declaration) || slices.Contains(want.Targets, "body"+declaration) {
			got = append(got, "body"+declaration)
		}
	}
	if slices.Sort(got); err != nil || !slices.Equal(got, want.Targets) {
		t.Errorf("the declarations differ: clingo has %v, %v, and we have %v", want.Targets, err, got)
	}
}

// asWeRead writes a task as facts for compare.pl.
func asWeRead(t *testing.T, task *ilp.Task) string {
	var facts strings.Builder
	for clause := range prolog.Clauses(task.Knowledge.Sources[0]) {
		if clause.Head != nil {
			fmt.Fprintf(&facts, "clause(%s,%s).\n", prolog.FormatTerm(clause.Head), prolog.FormatTerm(prolog.List(clause.Body...)))
		}
	}
	for _, e := range task.Symbolic.Examples {
		fmt.Fprintf(&facts, "example(%s(%s)).\n", []string{"neg", "pos"}[len(e.Inclusions)], slices.Concat(e.Inclusions, e.Exclusions)[0])
	}
	rules, err := ilp.Rules(&task.Knowledge, task.Bias)
	if err != nil {
		t.Log(err)
		return facts.String()
	}
	derived := map[sdk.Predicate]bool{}
	for _, rule := range rules {
		if len(rule.Body) > 0 {
			derived[rule.Head.Predicate()] = true
		}
	}
	err = ilp.Worlds(t.Context(), rules, []string{""}, nil, func(_ int, world ilp.World) {
		for predicate := range derived {
			fmt.Fprintf(&facts, "derived(%s).\n", predicate)
			for atom := range world.Atoms(predicate) {
				fmt.Fprintf(&facts, "holds(%s).\n", prolog.FormatAtom(atom))
			}
		}
	})
	if err != nil {
		t.Error(err)
	}
	return facts.String()
}

func askProlog(t *testing.T, folder, facts string) string {
	swipl, err := process.SWIProlog.Find("")
	if err != nil {
		t.Fatal(err)
	}
	command := exec.CommandContext(t.Context(), swipl, "testdata/compare.pl", "--", folder)
	command.Stdin = strings.NewReader(facts)
	output, err := command.CombinedOutput()
	if err != nil {
		return fmt.Sprint(string(output), err)
	}
	return string(output)
}

func TestCorpusOfLAS(t *testing.T) {
	logictest.Corpus(t, "*.las", func(t *testing.T, path string) logictest.Verdict {
		task, err := ilp.Read(t.Context(), path)
		j := &judge{Task: task}
		if err == nil {
			err = j.prepare(t.Context())
		}
		if err != nil {
			return logictest.Refusal(t, err, func() bool { return true }) // only ILASP could say otherwise
		}
		text := regexp.MustCompile(`(?s:%\*.*?\*%)|%.*`).ReplaceAllString(textOf(t, path), "")
		if count := strings.Count(text, "#pos") + strings.Count(text, "#neg"); count != len(task.Symbolic.Examples) {
			t.Errorf("the counts of examples differ: %d of %d were read", len(task.Symbolic.Examples), count)
		}
		rules, score, solved := askFastLAS(t, task, path)
		s, err := j.scoreTexts(t.Context(), rules)
		if err != nil {
			t.Fatal(err)
		}
		if solved && (s.broken > 0 || s.length+s.penalty != score || len(j.exclusions(s)) > 0) {
			t.Errorf("the scores differ: FastLAS gives %v %d, and we %d+%d with %d broken, %v", rules, score, s.length, s.penalty, s.broken, j.exclusions(s))
		}
		if compareCoverage(t, j, s); !solved {
			return "agreed with clingo"
		}
		return "agreed with clingo and FastLAS"
	})
}

// askFastLAS returns the best rules for a small task, and their score.
func askFastLAS(t *testing.T, task *ilp.Task, path string) (rules []string, score int, solved bool) {
	if task.Format != "FastLAS" || os.Getenv("ABL_FASTLAS") == "" || len(task.Symbolic.Examples) > 100 {
		return nil, 0, false
	}
	run := func(flags ...string) string {
		ctx, cancel := context.WithTimeout(t.Context(), 5*time.Second)
		defer cancel()
		output, _ := exec.CommandContext(ctx, os.Getenv("ABL_FASTLAS"), append(flags, "--nopl", "--threads", "1", path)...).Output()
		return strings.TrimSpace(string(output))
	}
	score, err := strconv.Atoi(run("--score-only"))
	if err != nil {
		return nil, 0, false
	}
	answer := run()
	if answer == "UNSATISFIABLE" {
		return nil, 0, false
	}
	return strings.FieldsFunc(answer, func(c rune) bool { return c == '\n' }), score, true
}

// compareCoverage asks clingo about the first few examples.
func compareCoverage(t *testing.T, j *judge, s *score) {
	for i, e := range j.Symbolic.Examples[:min(3, len(j.Symbolic.Examples))] {
		program := []string{j.Knowledge.Sources[0].Text, e.Context, strings.Join(s.texts, "\n")}
		for _, atom := range e.Inclusions {
			program = append(program, ":- not "+atom+".")
		}
		for _, atom := range e.Exclusions {
			program = append(program, ":- "+atom+".")
		}
		answer, err := logictest.Consequences(t, strings.Join(program, "\n"), nil)
		if covered := !slices.Contains(s.missed, i) && !slices.Contains(s.wrong, i); err != nil || covered != (answer.Violated == e.Negative) {
			t.Errorf("clingo differs on %s: %v", j.Describe(i), err)
		}
	}
}
