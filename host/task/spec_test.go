package task_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"example.com/abl/host/task"
	"example.com/abl/sdk"
	"example.com/abl/sdk/mistake"
)

func readSpec(t *testing.T, more string, overrides ...string) (*task.Spec, error) {
	t.Helper()
	enter(t, files{"task.yaml": basket["task.yaml"] + more})
	return task.ReadSpec("task.yaml", overrides, false)
}

func TestDefaults(t *testing.T) {
	spec, err := readSpec(t, "format: 1\n")
	must(t, err)
	same(t, []string{spec.Perception[0].Plugin, spec.Novelty.Plugin, spec.Abduction.Plugin, spec.Induction.Plugin},
		[]string{"nn", "contrast", "compiled", "builtin"})
	same(t, spec.Loop, task.LoopSettings{Effort: sdk.Default, Method: task.Full, MaxNew: 5, Memory: 500})
	same(t, spec.Rules, task.RuleSettings{Timeout: 10 * time.Minute})
}

func TestHostSettings(t *testing.T) {
	spec, err := readSpec(t, "induction: {timeout: 1.5, change-known: true, pin: ['p( 1, 2 )'], forbid: 'q :- r.', beam: 8}\n",
		"loop={effort: fast, epochs: 0.5}", "loop.method=cnn-new")
	must(t, err)
	same(t, spec.Rules, task.RuleSettings{Timeout: 1500 * time.Millisecond, ChangeKnown: true, Pinned: []string{"p(1,2)."}, Forbidden: []string{"q :- r."}})
	same(t, spec.Loop, task.LoopSettings{Effort: sdk.Fast, Method: task.CNNNew, Epochs: 0.5, MaxNew: 5, Memory: 500})
	same(t, spec.Induction.Options, map[string]task.Option{"beam": {Value: 8.0, Position: "task.yaml:7", FromFile: true}})
}

func TestConceptsKeepTheirOrderAndSpelling(t *testing.T) {
	loaded := load(t, nil, `concepts={zest: {}, fruit: {classes: [010, -2, "3", no, not, 'a "b"', 0.50], new: 2}, bruised: }`)
	same(t, loaded.Problem.Knowledge.Concepts, []sdk.Concept{
		{Name: "zest"}, {Name: "fruit", Classes: []string{`"010"`, "-2", "3", "no", `"not"`, `"a \"b\""`, `"0.50"`}}, {Name: "bruised"},
	})
	same(t, loaded.Problem.New, []task.NewClasses{{}, {Count: 2}, {}})
	same(t, task.ClassName(`"a \"b\""`), `a "b"`)
}

func TestAnotherPluginDropsTheFilesOptions(t *testing.T) {
	const section = "induction: {beam: 8, timeout: 5s}\n"
	for overrides, want := range map[string]map[string]any{
		"induction.plugin=builtin":                  {"beam": 8.0},
		"induction.plugin=other":                    {},
		"induction.depth=2 induction.plugin=other":  {"depth": 2.0},
		`induction={"depth":[1,a],"plugin":other}`:  {"depth": []any{1.0, "a"}},
		"induction.beam=null induction.limit.all=3": {"limit": map[string]any{"all": 3.0}},
	} {
		spec, err := readSpec(t, section, strings.Fields(overrides)...)
		must(t, err)
		same(t, spec.Induction.Values(), want)
		same(t, spec.Rules.Timeout, 5*time.Second)
	}
}

func TestKindsInheritPerception(t *testing.T) {
	spec, err := readSpec(t, `perception: &shared {rate: 1, batch: 2}
kinds:
  one: {slots: [a], concepts: [fruit], perception: {rate: 3}}
  two: {slots: [b], concepts: [fruit], perception: {plugin: other}}
  rest: {concepts: [fruit], perception: {plugin: other, <<: *shared, batch: 4}}
`)
	must(t, err)
	same(t, spec.Perception[0].Values(), map[string]any{"rate": 3.0, "batch": 2.0})
	same(t, spec.Perception[1].Values(), map[string]any{})
	same(t, spec.Perception[2].Values(), map[string]any{"rate": 1.0, "batch": 4.0})
}

func TestOnlyTheUserOrATrustedTaskRunsCode(t *testing.T) {
	_, err := readSpec(t, "novelty: {plugin: ./mine}\n")
	wantMistakes(t, err, "task.yaml:7: ...--trust")
	folder, err := os.Getwd()
	must(t, err)
	t.Chdir(t.TempDir())
	spec, err := task.ReadSpec(folder, nil, true)
	must(t, err)
	same(t, spec.Novelty.Plugin, filepath.Join(folder, "mine"))

	plugin := &sdk.Description{Name: "x", Options: []sdk.Option{{Name: "command", RunsCode: true}}}
	spec, err = readSpec(t, "novelty: {plugin: ./mine}\nabduction: {command: [a]}\ninduction: {comand: b}\n", "novelty.plugin=./own", "novelty.command=c")
	must(t, err)
	must(t, spec.Novelty.Check(plugin))
	wantMistakes(t, spec.Abduction.Check(plugin), "task.yaml:8: ...--trust")
	wantMistakes(t, spec.Induction.Check(plugin), `task.yaml:9: unknown key "comand"...did you mean "command"`)
	spec, err = task.ReadSpec(".", nil, true)
	must(t, err)
	must(t, spec.Abduction.Check(plugin))

	_, err = tryLoad(t, files{"rules.lp": "same.\n#script (python)\n#end.\n"})
	wantMistakes(t, err, "rules.lp:2:...#script")
}

func TestMistakesInSettings(t *testing.T) {
	for more, want := range map[string]string{
		"exclusiv: true":                                `task.yaml:7: unknown key "exclusiv"; did you mean "exclusive"?`,
		"loop:\n  efort: fast":                          `task.yaml:8: unknown key "efort"; did you mean "effort"?`,
		"loop: {effort: quick}":                         "task.yaml:7: effort must be one of",
		"loop: fast":                                    "task.yaml:7: loop must be a mapping",
		"format: 2":                                     "task.yaml:7: ...format 1",
		"graph: {path: task.yaml}":                      `task.yaml:7: graph needs the key "start"`,
		"define: {head: h}":                             `task.yaml:7: define needs the key "examples"`,
		"targets: [other/0]":                            "task.yaml:7: is not valid YAML...already defined",
		"bias: [":                                       "task.yaml:7: is not valid YAML",
		"bias: *missing":                                "task.yaml:7: no anchor",
		"induction: {timeout: soon}":                    "task.yaml:7: timeout must be",
		"induction: {pin: ['p(X).']}":                   "task.yaml:7: ...unsafe",
		"induction: {forbid: ['p. q.']}":                "task.yaml:7: ...not one rule",
		"  split: {test: 0.1, folds: 2}":                "task.yaml:7: split is either",
		"  split: {folds: 3, fold: 3}":                  "task.yaml:7: fold must be a whole number from 0 to 2",
		"  test: {items: {path: f, grup: 1}, table: t}": `task.yaml:7: unknown key "grup"; did you mean "group"?`,
		"  test: {items: f}":                            `task.yaml:7: test needs the key "table"`,
		"bias: " + strings.Repeat("[", 5000):            "task.yaml:7: values nest more than",
	} {
		_, err := readSpec(t, more+"\n")
		wantMistakes(t, err, want)
	}
}

func TestAllMistakesInSettingsComeAtOnce(t *testing.T) {
	_, err := readSpec(t, "kinds: {k: {concepts: [fruit, frut]}}\n", "oops", "targets=[same]", "concepts.fruit.classes=[a, a]")
	wantMistakes(t, err, "--set oops: write KEY=VALUE", "--set concepts.fruit...listed twice", "--set targets=[same]: ...such as",
		`task.yaml:7: there is no concept "frut"; did you mean "fruit"?`)
}

func TestAliasesCannotExplode(t *testing.T) {
	more := "perception:\n  a: &a [1,1,1,1,1,1,1,1,1]\n"
	for name := 'b'; name < 'm'; name++ {
		more += "  " + string(name) + ": &" + string(name) + " [" + strings.Repeat("*"+string(name-1)+" , ", 9) + "1]\n"
	}
	_, err := readSpec(t, more)
	wantMistakes(t, err, "task.yaml: has over")
}

func FuzzSettings(f *testing.F) {
	f.Add(basket["task.yaml"], "loop.effort=fast")
	f.Add("kinds: {k: &a {slots: [a], perception: {<<: *a}}}\ndata: {labelled: [{items: {k: x}}], size: [1,2]}", "kinds.k.perception={plugin: x}")
	path := filepath.Join(f.TempDir(), "task.yaml")
	f.Fuzz(func(t *testing.T, text, override string) {
		must(t, os.WriteFile(path, []byte(text), 0o600))
		if _, err := task.ReadSpec(path, []string{override}, false); err != nil && !mistake.Is(err) {
			t.Fatal(err)
		}
	})
}
