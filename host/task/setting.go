package task

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"example.com/abl/sdk"
)

// A Setting is a value that a grid gives a task. It is trusted no more than the task's own.
type Setting struct {
	Keys     []string `json:"keys"`
	Value    string   `json:"value"` // as YAML
	Position string   `json:"position"`
	Folder   string   `json:"folder"` // the grid's
}

// Key is the dotted path of the setting.
func (s Setting) Key() string { return strings.Join(s.Keys, ".") }

// apply lays settings and then the command line's overrides over a task's file.
func (r *specReader) apply(root *node, settings []Setting, overrides []string) {
	for _, setting := range settings {
		if value := parseYAML(&r.Log, setting.Position, setting.Value, false); value != nil {
			value.comeFrom(setting.Folder)
			r.assign(root, setting.Keys, value)
		}
	}
	for _, setting := range overrides {
		r.override(root, setting)
	}
}

func (n *node) comeFrom(grid string) {
	n.fromFile, n.grid = true, grid
	for _, child := range n.children {
		child.comeFrom(grid)
	}
}

// besideGridOrTask resolves a path. One that a grid gave may also name a file that each task has.
func besideGridOrTask(grid, task, path string) string {
	if grid != "" {
		if _, err := os.Stat(InFolder(grid, path)); err == nil {
			return InFolder(grid, path)
		}
	}
	return InFolder(task, path)
}

// flow writes a node as one line of YAML.
func (n *node) flow(quote func(string) string) string {
	parts := make([]string, len(n.children))
	for i, child := range n.children {
		if parts[i] = child.flow(quote); n.form == mappingForm {
			parts[i] = quote(child.key) + ": " + parts[i]
		}
	}
	switch _, isText := n.scalar.(string); {
	case n.form == listForm:
		return "[" + strings.Join(parts, ", ") + "]"
	case n.form == mappingForm:
		return "{" + strings.Join(parts, ", ") + "}"
	case n.form == nullForm:
		return "null"
	case isText:
		return quote(n.text)
	}
	return n.text
}

// label is a node as a table shows it.
func (n *node) label() string { return n.flow(func(text string) string { return text }) }

func (n *node) asSetting(keys []string, grid string) Setting {
	return Setting{keys, n.flow(strconv.Quote), n.position, grid}
}

// Inputs lists the files and folders that the task reads, but for those that plugins' options name.
func (s *Spec) Inputs() []string { return slices.Concat([]string{s.File}, s.inputs) }

// Sections lists every choice of a backend: those of perception first.
func (s *Spec) Sections() []Section {
	sections := slices.Concat(s.Perception, []Section{s.Abduction, s.Novelty, s.Induction})
	if s.Graph != nil {
		if sections = append(sections, s.Graph.Section); s.Graph.Encoder != nil {
			sections = append(sections, *s.Graph.Encoder)
		}
	}
	return slices.DeleteFunc(sections, func(section Section) bool { return section.Plugin == "" })
}

// ReadLearnerSpec reads the settings for a symbolic task, which has none of its own. Only Induction,
// Rules.Timeout and Loop.Effort bear on it. The other backends' sections pass, for a grid with both sorts of task.
func ReadLearnerSpec(path string, settings []Setting, overrides []string, trusted bool) (*Spec, error) {
	root := &node{position: path, form: mappingForm}
	s := &Spec{File: filepath.Clean(path), Trusted: trusted, root: root}
	r := &specReader{spec: s}
	r.apply(root, settings, overrides)
	r.allow(root, "induction", "loop", "perception", "novelty", "abduction", "graph")
	s.Induction, s.Rules, s.Loop = r.service(root, sdk.Induction), r.ruleSettings(root.get("induction")), r.loopSettings(root.get("loop"))
	for _, key := range []string{"change-known", "pin", "forbid"} {
		if n := root.get("induction").get(key); n != nil {
			r.Addf(n.position, "induction.%s is for a task with perception, which %s is not", key, path)
		}
	}
	return s, r.err()
}

// NeedsTrust reports whether a mistake is that of naming code to run, without trust.
func (f Finding) NeedsTrust() bool { return strings.HasSuffix(f.Message, trustAdvice) }
