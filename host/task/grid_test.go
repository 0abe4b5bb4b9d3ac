package task_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"example.com/abl/host/task"
)

func readGrid(t *testing.T, text string) (*task.Grid, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "grid.yaml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return task.ReadGrid(path, false)
}

const wholeGrid = `tasks: [first/, {path: second.las, name: other, set: {loop.effort: fast}}, {example: e, options: {n: [1, 2]}}]
seeds: [3, 1]
vary:
  loop.method: [full, abl]
  perception.network: [[{dense: 8}], small]
variants:
  mine: {induction: {beam: 010, forbid: ["p :- q, \"r\"."], plugin: mine}}
  plain:
exclude: {task: first/, perception.network: [{dense: 8}], seed: [1, 7]}
baseline: abl
budget: {time: 90, memory: 1.5GB}
slurm: {time: "1-00:00", memory: 500, gpus: "a100:1"}
`

func TestGrid(t *testing.T) {
	grid, err := readGrid(t, wholeGrid)
	if err != nil {
		t.Fatal(err)
	}
	var settings []string
	for _, setting := range grid.Variants[0].Settings {
		settings = append(settings, setting.Key()+"="+setting.Value)
	}
	same(t, settings, []string{`induction.plugin="mine"`, "induction.beam=010", `induction.forbid=["p :- q, \"r\"."]`})
	same(t, []string{grid.Tasks[0].Name, grid.Tasks[1].Name, grid.Tasks[2].Name}, []string{"first", "other", "e"})
	same(t, grid.Exclude, []map[string][]string{{"task": {"first"}, "perception.network": {"[{dense: 8}]"}, "seed": {"1", "7"}}})
	same(t, grid.Baseline, map[string]string{"loop.method": "abl"})
	same(t, grid.Budget, task.Budget{Time: 90 * time.Second, Memory: 3 << 29})
	same(t, grid.Slurm.Options, []string{"--time=1-00:00", "--mem=500", "--gpus=a100:1"})
}

func TestGridMistakes(t *testing.T) {
	for text, want := range map[string]string{
		"seed: [1]":                                    `:2: unknown key "seed"; did you mean "seeds"`,
		"seeds: [1, 1]":                                "listed twice",
		"seeds: []":                                    "must not be empty",
		"seeds: [-1]":                                  "whole number",
		"vary: {loop: {method: [a, b]}}":               "a dotted key and a list",
		"vary: {a.b: [x, x]}":                          "has the value x twice",
		"vary: {a.b: [x], a: [y]}":                     "a varies, but",
		"vary: {a..b: [x]}":                            "not the key of a setting",
		"vary: {a: [x], b: [x]}\nbaseline: x":          "say which",
		"variants: {mine: {}}\nbaseline: min":          `did you mean "mine"`,
		"variants: {m: {a: {b: x}}}\nvary: {a.b: [y]}": "a.b varies, but",
		"exclude: [{task: secnd}]":                     `no task "secnd"; did you mean "second"`,
		"exclude: [{}]":                                "says which runs",
		"pool: [a]":                                    "no varied setting",
		"budget: {memory: 4000}":                       "with its unit",
		"seeds: 1-5":                                   "each written out",
		"variants: [mine, other]":                      "a name and its settings",
		`variants: {"": {}}`:                           "needs a name",
		"format: 2":                                    "grids of format 1",
	} {
		if _, err := readGrid(t, "tasks: [first, second]\n"+text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}

func TestTaskIsNoGrid(t *testing.T) {
	if _, err := readGrid(t, "knowledge: [rules.lp]\nconcepts: {}"); err == nil || !strings.Contains(err.Error(), "a task, not a grid") {
		t.Errorf("got %v", err)
	}
}

func FuzzGrid(f *testing.F) {
	f.Add(wholeGrid)
	f.Fuzz(func(t *testing.T, text string) {
		if grid, err := readGrid(t, text); err == nil && (len(grid.Tasks) == 0 || len(grid.Seeds) == 0 || len(grid.Variants) == 0) {
			t.Errorf("a grid without runs passed: %+v", grid)
		}
	})
}
