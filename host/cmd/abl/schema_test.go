package main

import (
	"encoding/json"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/goccy/go-yaml"
	"github.com/google/jsonschema-go/jsonschema"
	"github.com/hashicorp/go-hclog"

	"example.com/abl/examples"
	"example.com/abl/host/task"
)

// validator reads a schema from its text, as an editor would, and returns what it says of some YAML.
func validator(t *testing.T, text []byte, err error) func(string) error {
	var schema jsonschema.Schema
	must(t, err)
	must(t, json.Unmarshal(text, &schema))
	resolved, err := schema.Resolve(&jsonschema.ResolveOptions{ValidateDefaults: true})
	must(t, err)
	return func(document string) error {
		var value any
		text, err := yaml.YAMLToJSON([]byte(document))
		must(t, err)
		must(t, json.Unmarshal(text, &value))
		return resolved.Validate(value)
	}
}

func taskValidator(t *testing.T) func(string) error {
	text, err := bundledSchema(t.Context())
	return validator(t, text, err)
}

func validateFiles(t *testing.T, validate func(string) error, pattern string) {
	paths, _ := filepath.Glob(pattern)
	if len(paths) == 0 {
		t.Fatal("no file matches", pattern)
	}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		must(t, err)
		if err := validate(string(text)); err != nil {
			t.Errorf("%s: %v", path, err)
		}
	}
}

func TestSchemaTakesTheExamples(t *testing.T) {
	folder := t.TempDir()
	for _, example := range examples.List() {
		request := examples.Request{Example: example.Name, Dir: filepath.Join(folder, example.Name), Settings: map[string]string{}}
		for name, least := range map[string]string{"examples": "10", "labelled": "10"} {
			if offers(example.Name, name) {
				request.Settings[name] = least
			}
		}
		if _, err := examples.Write(t.Context(), request); err != nil && !strings.Contains(err.Error(), "--data") {
			t.Errorf("%s: %v", example.Name, err)
		}
	}
	validate := taskValidator(t)
	validateFiles(t, validate, filepath.Join(folder, "*", task.FileName))
	validateFiles(t, validate, "testdata/tasks/*/task.yaml")
}

func TestSchemaTakesTheGrids(t *testing.T) {
	text, err := json.Marshal(task.GridSchema())
	validate := validator(t, text, err)
	validateFiles(t, validate, "../../../examples/grids/*.yaml")
	for _, wrong := range []string{"{tasks: a, seed: 1}", "{tasks: [{path: a, data: b}]}", "{tasks: a, budget: {tmie: 1m}}"} {
		if validate(wrong) == nil {
			t.Errorf("%s is taken", wrong)
		}
	}
}

const (
	someData = "\ndata: {train: {items: a, table: b}}"
	someTask = "knowledge: r.lp\nconcepts: {c: {classes: [x, y]}}\ntargets: [t/0]" + someData
)

// laidOver completes a fragment with the keys that it lacks, and with data.train.
func laidOver(t *testing.T, base, fragment string) string {
	var whole, own map[string]any
	must(t, errors.Join(yaml.Unmarshal([]byte(base), &whole), yaml.Unmarshal([]byte(fragment), &own)))
	if data, has := own["data"].(map[string]any); has && data["train"] == nil {
		data["train"] = map[string]any{"items": "a", "table": "b"}
	}
	maps.Copy(whole, own)
	text, err := json.Marshal(whole)
	must(t, err)
	return string(text)
}

func TestSchemaTakesTheManual(t *testing.T) {
	validate := taskValidator(t)
	gridSchema, err := json.Marshal(task.GridSchema())
	validateGrid := validator(t, gridSchema, err)
	for _, block := range manualBlocks(t, "yaml") {
		err := validate(laidOver(t, someData, block.text))
		if err != nil && validateGrid(laidOver(t, "tasks: a", block.text)) != nil {
			t.Errorf("%s: %v", block.position, err)
		}
	}
}

// The schema and the reader agree on each form, and on each slip in one.
func TestSchemaAgreesWithTheReader(t *testing.T) {
	validate := taskValidator(t)
	for _, form := range []string{
		"concepts: {c: {clas|ses: [0, x, Sky Blue], ne|w: au|to}, star: {}, moon: }",
		"exclu|sive: true", "refer|ence: answer.lp", "ign|ore: notes", "colu|mns: {target: [Total, 7]}",
		"data: {train: {items: {pa|th: f, hea|der: false, feat|ures: '2:', gro|up: 1, tar|get: 0}}, spl|it: {fol|ds: 10, fold: 0}}",
		"data: {train: {items: a, table: b, tru|th: c}, split: {te|st: 0.1}, si|ze: [32, 48], label|led: [a, {items: a, conc|ept: c}]}",
		"kinds: {glyph: {slo|ts: [x, 1], concepts: [c], perception: {ra|te: 0.1, netw|orks: sepa|rate}}}",
		"kinds: {glyph: {concepts: c}}\ndata: {train: {items: {glyph: {path: a, hea|der: true}}, table: b}}",
		`define: {examples: e.las, head: "arch(a,b,c)", al|so: ["rectangle(a)"]}`,
		"graph: {path: c.csv.gz, start: [number], dep|th: 2}", "glos|ses: {succ/2: [next, after]}", "frequ|encies: {c: {x: 25%, y: 0.75}}",
		"loop: {eff|ort: fa|st, method: cnn|-new, max-|new: 2}", "abduction: {sel|ect: ham|ming, be|am: 3}",
		"induction: {time|out: 90, max-|body: 3}", "induction: {plugin: aleph, no|des: 3}", "perception: {net|work: [dense 3]}",
	} {
		if err := judge(t, validate, strings.ReplaceAll(form, "|", "")); err != nil {
			t.Errorf("%s: %v", form, err)
		}
		parts := strings.Split(form, "|")
		for slip := 1; slip < len(parts); slip++ {
			if wrong := strings.Join(parts[:slip], "") + "q" + strings.Join(parts[slip:], ""); judge(t, validate, wrong) == nil {
				t.Errorf("%s is taken", wrong)
			}
		}
	}
	must(t, validate("induction: {plugin: mine, anything: 1}"+someData))
}

// judge completes a task and validates it, and fails if the reader's verdict is the opposite.
func judge(t *testing.T, validate func(string) error, text string) error {
	text = laidOver(t, someTask, text)
	path := filepath.Join(t.TempDir(), task.FileName)
	must(t, os.WriteFile(path, []byte(text), 0o600))
	spec, refusal := task.ReadSpec(path, nil, false)
	if refusal == nil {
		for _, section := range spec.Sections() {
			plugin, err := bundled[section.Plugin](hclog.NewNullLogger()).Describe(t.Context())
			must(t, err)
			refusal = errors.Join(refusal, section.Check(plugin))
		}
	}
	err := validate(text)
	if (err == nil) != (refusal == nil) {
		t.Errorf("%s\nthe schema says %v\nthe reader says %v", text, err, refusal)
	}
	return err
}
