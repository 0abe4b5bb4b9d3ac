package task

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
)

// FileName is the name of the settings file in a task folder.
const FileName = "task.yaml"

// FromKey is the setting that names an earlier run.
const FromKey = "from"

const specFormat = 1

// A Spec is a task's settings file, with the command line's overrides applied.
type Spec struct {
	File    string
	Trusted bool
	// From is the folder of a run to carry on from, or empty. CarryOn fills in Descents, for each kind.
	From     string
	Descents []Descent
	// Define asks for a definition, or is nil. WithDefinition fills in what was learned.
	Define     *DefineSpec
	Definition *Definition

	Perception []Section // for each of Problem.Kinds
	Novelty    Section
	Abduction  Section
	Induction  Section
	Graph      *GraphSpec // nil if nothing is to be named
	Loop       LoopSettings
	Rules      RuleSettings
	Select     Selection

	root      *node
	inputs    []string
	knowledge []located
	bias      located
	reference located
	concepts  []sdk.Concept
	new       []NewClasses
	targets   []sdk.Predicate
	exclusive bool
	kinds     []KindLayout
	data      dataSpec
	earlier   *Earlier
}

// ReadSpec reads the settings of a task, given its folder or its YAML file. Each override is
// KEY=VALUE, with a dotted key and a YAML value. Only a trusted task may name code to run.
func ReadSpec(path string, overrides []string, trusted bool) (*Spec, error) {
	return ReadSpecUnder(path, nil, overrides, trusted)
}

// ReadSpecUnder is ReadSpec with a grid's settings, which come before the overrides.
func ReadSpecUnder(path string, settings []Setting, overrides []string, trusted bool) (*Spec, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		path = filepath.Join(path, FileName)
	}
	r := &specReader{spec: &Spec{File: path, Trusted: trusted}}
	if root := r.readRoot(); root != nil {
		r.apply(root, settings, overrides)
		r.read(root)
	}
	if err := r.err(); err != nil {
		return nil, err
	}
	return r.spec, nil
}

// Settings returns what the file and the overrides say, as encoding/json would decode it.
// It leaves out where the earlier run is, since that may move.
func (s *Spec) Settings() map[string]any {
	settings, _ := s.root.value().(map[string]any)
	delete(settings, FromKey)
	return settings
}

// Says reports whether a top-level setting was given.
func (s *Spec) Says(key string) bool { return s.root.get(key) != nil }

// Position says where a setting was given, or else the nearest one that would enclose it.
func (s *Spec) Position(keys ...string) string {
	position, n := s.File, s.root
	for _, key := range keys {
		if n = n.child(key); n != nil {
			position = n.position
		}
	}
	return position
}

func (r *specReader) readRoot() *node {
	text, ok := readText(&r.Log, located{text: r.spec.File})
	if !ok {
		return nil
	}
	root := parseYAML(&r.Log, r.spec.File, text, true)
	if root == nil {
		return nil
	}
	if root.form != mappingForm {
		r.Addf(root.position, "a task is a YAML mapping with the keys knowledge, concepts, targets and data")
		return nil
	}
	root.key = "a task"
	if format := root.get("format"); format != nil && format.text != strconv.Itoa(specFormat) {
		r.Addf(format.position, "this version of abl reads tasks of format %d, not %q", specFormat, format.text)
		return nil
	}
	return root
}

func (r *specReader) read(root *node) {
	s := r.spec
	s.root = root
	r.allow(root, taskKeys.names()...)
	r.readKnowledgePaths(root)
	r.readConcepts(r.requireUnlessDefined("concepts", "{colour: {classes: [red, green]}}"))
	r.readTargets(r.requireUnlessDefined("targets", "[match/0]"))
	r.readDefine(root.get(DefineKey))
	s.exclusive = r.boolean(root.get("exclusive"))
	s.bias, s.reference = r.path(root.get("bias")), r.path(root.get("reference"))
	s.From = r.path(root.get(FromKey)).text
	r.readKinds(root)
	r.readData(r.require(root, "data", "{train: {items: images/, table: train.csv}}"))
	r.readIgnored(root)
	s.data.columns = r.renaming(root.get(columnsKey))
	s.Novelty = r.service(root, sdk.Novelty)
	s.Abduction = r.service(root, sdk.Abduction)
	s.Select = r.selection(root.get("abduction"))
	s.Induction = r.service(root, sdk.Induction)
	s.Rules = r.ruleSettings(root.get("induction"))
	s.Graph = r.graph(root)
	s.Loop = r.loopSettings(root.get("loop"))
}

func (r *specReader) readTargets(n *node) {
	if n != nil && len(r.list(n)) == 0 {
		r.Addf(n.position, "targets must list at least one predicate")
	}
	for _, entry := range r.scalars(n) {
		target, ok := ParsePredicate(entry.text)
		switch {
		case !ok:
			r.Addf(entry.position, "the target %q must be a name and a number of arguments, such as match/0", entry.text)
		case slices.Contains(r.spec.targets, target):
			r.Addf(entry.position, "the target %s is listed twice", target)
		default:
			r.spec.targets = append(r.spec.targets, target)
		}
	}
}

// ParsePredicate reads NAME/ARITY.
func ParsePredicate(text string) (sdk.Predicate, bool) {
	name, digits, _ := strings.Cut(strings.ReplaceAll(text, " ", ""), "/")
	arity, err := strconv.ParseUint(digits, 10, 8)
	return sdk.Predicate{Name: name, Arity: int(arity)}, err == nil && logic.IsIdentifier(strings.TrimPrefix(name, "-"))
}
