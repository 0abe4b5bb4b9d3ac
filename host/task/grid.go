package task

import (
	"cmp"
	"math"
	"path/filepath"
	"slices"
	"strings"
)

const gridFormat = 1

// A Grid is the file of abl compare: tasks, settings and seeds, to be run in every combination.
type Grid struct {
	File     string
	Tasks    []GridTask
	Seeds    []uint64
	Set      []Setting // for every run
	Variants []Choice  // at least one, whose label is empty if the grid names none
	Vary     []Axis
	Pool     []string // keys of Vary
	// Exclude has, for each exclusion, the labels that it matches, by TaskKey, SeedKey, VariantKey and keys of Vary.
	Exclude  []map[string][]string
	Baseline map[string]string // a label, by VariantKey and keys of Vary
	Show     []string
	Budget   Budget
	Slurm    SlurmSettings
}

// What stands for a run's other coordinates, beside the keys of varied settings.
const (
	TaskKey    = "task"
	SeedKey    = "seed"
	VariantKey = "variant"
)

// A GridTask is a path, or else a bundled example that is generated for each seed.
type GridTask struct {
	Name     string
	Position string
	Path     string // as written, like Data
	Example  string
	Data     string
	Options  map[string][]string // of the example; the seeds take several values in turn
	Set      []Setting
}

// An Axis is a setting that varies.
type Axis struct {
	Key     string
	Choices []Choice
}

// A Choice is a variant, or one value of an axis.
type Choice struct {
	Label    string
	Settings []Setting
}

type gridReader struct {
	specReader
	grid   *Grid
	folder string
}

// ReadGrid reads a grid. Only a trusted one may pass options of its own choosing to Slurm.
func ReadGrid(path string, trusted bool) (*Grid, error) {
	folder, err := filepath.Abs(filepath.Dir(path))
	if err != nil {
		return nil, err
	}
	r := &gridReader{specReader{spec: &Spec{File: path, Trusted: trusted}}, &Grid{File: path}, folder}
	if text, ok := readText(&r.Log, located{text: path}); ok {
		if root := parseYAML(&r.Log, path, text, true); root != nil {
			r.read(root)
		}
	}
	return r.grid, r.err()
}

func (r *gridReader) read(root *node) {
	g := r.grid
	if root.key = "a grid"; root.form != mappingForm {
		r.Addf(root.position, "a grid is a YAML mapping with keys such as tasks, seeds, vary and variants")
		return
	}
	if root.get("tasks") == nil && root.get("concepts") != nil {
		r.Addf(root.position, "this is a task, not a grid; write a file that lists it, as in tasks: [%s]", g.File)
		return
	}
	if format := r.integer(root.get("format"), 1, math.MaxInt32, gridFormat); format != gridFormat {
		r.Addf(root.get("format").position, "this version of abl reads grids of format %d, not %d", gridFormat, format)
		return
	}
	r.allow(root, gridKeys.names()...)
	r.readTasks(r.requireSome(root, "tasks", "[first/, second/]"))
	r.readSeeds(root.get("seeds"))
	g.Set = r.settings(root.get("set"))
	r.readVariants(root.get("variants"))
	r.readAxes(root.get("vary"))
	r.readPool(root.get("pool"))
	r.readExclusions(root.get("exclude"))
	r.readBaseline(root.get("baseline"))
	g.Show = r.words(root.get("show"))
	r.readBudget(root.get("budget"))
	r.readSlurm(root.get("slurm"))
}

func (r *gridReader) words(n *node) (words []string) {
	for _, entry := range r.scalars(n) {
		words = append(words, entry.text)
	}
	return words
}

func (r *gridReader) readTasks(n *node) {
	for _, entry := range r.list(n) {
		t := r.task(entry)
		if slices.ContainsFunc(r.grid.Tasks, func(other GridTask) bool { return other.Name == t.Name }) {
			r.Addf(entry.position, "two tasks are called %q; name one, as in {name: other, path: ...}", t.Name)
		}
		r.grid.Tasks = append(r.grid.Tasks, t)
	}
}

func (r *gridReader) task(n *node) GridTask {
	t := GridTask{Position: n.position, Options: map[string][]string{}}
	switch {
	case n.form != mappingForm:
		t.Path = r.text(n)
	case n.get("example") == nil:
		r.allow(n, append(gridPathKeys.names(), gridExampleKey.name)...)
		t.Path = r.text(r.require(n, "path", "first/"))
	default:
		r.allow(n, gridExampleKeys.names()...)
		t.Example, t.Data = r.text(n.get("example")), r.text(n.get("data"))
		for _, option := range r.entries(n.get("options")) {
			t.Options[option.key] = r.words(r.requireSome(n.get("options"), option.key, "VALUE"))
		}
	}
	t.Name = cmp.Or(r.text(n.get("name")), t.Example, filepath.ToSlash(InFolder("", t.Path)))
	t.Set = r.settings(n.get("set"))
	return t
}

func (r *gridReader) readSeeds(n *node) {
	if n != nil && n.form != listForm && strings.ContainsAny(n.text, "-.,: ") {
		r.Addf(n.position, "seeds is a list of whole numbers, each written out, as in seeds: [1, 2, 3]")
		return
	}
	listed := map[int]bool{}
	for _, entry := range r.list(n) {
		seed := r.seed(entry)
		if listed[seed] && seed >= 0 {
			r.Addf(entry.position, "the seed %d is listed twice", seed)
		}
		listed[seed], r.grid.Seeds = true, append(r.grid.Seeds, uint64(seed))
	}
	if n == nil {
		r.grid.Seeds = []uint64{1}
	} else if len(listed) == 0 {
		r.Addf(n.position, "seeds must not be empty")
	}
}

func (r *gridReader) seed(n *node) int { return r.integer(n, 0, math.MaxInt, -1) }

// settings reads a mapping that is to be merged into a task's, at any depth. Its own keys may be dotted.
func (r *gridReader) settings(n *node) (settings []Setting) {
	for _, child := range r.entries(n) {
		settings = append(settings, r.leaves(r.keys(child), child)...)
	}
	return PluginsFirst(settings)
}

func (r *gridReader) keys(n *node) []string {
	keys := strings.Split(n.key, ".")
	if slices.Contains(keys, "") {
		r.Addf(n.position, "%q is not the key of a setting, such as loop.effort", n.key)
	}
	return keys
}

func (r *gridReader) leaves(keys []string, n *node) (settings []Setting) {
	if n.form != mappingForm || len(n.children) == 0 && len(keys) > 1 {
		return []Setting{n.asSetting(keys, r.folder)}
	}
	for _, child := range n.children {
		settings = append(settings, r.leaves(slices.Concat(keys, []string{child.key}), child)...)
	}
	return settings
}

// PluginsFirst orders settings that go together, since choosing a plugin drops the options before it.
func PluginsFirst(settings []Setting) []Setting {
	var plugins, others []Setting
	for _, setting := range settings {
		if setting.Keys[len(setting.Keys)-1] == "plugin" {
			plugins = append(plugins, setting)
		} else {
			others = append(others, setting)
		}
	}
	return append(plugins, others...)
}

func (r *gridReader) readVariants(n *node) {
	if n != nil && n.form == listForm {
		r.Addf(n.position, "variants gives each a name and its settings, as in variants: {mine: {induction: {plugin: mine}}}")
		n = nil
	}
	for _, variant := range r.entries(n) {
		if strings.TrimSpace(variant.key) == "" {
			r.Addf(variant.position, "a variant needs a name")
		}
		r.grid.Variants = append(r.grid.Variants, Choice{variant.key, r.settings(variant)})
	}
	if len(r.grid.Variants) == 0 {
		r.grid.Variants = []Choice{{}}
	}
}

func (r *gridReader) readAxes(n *node) {
	for _, varied := range r.entries(n) {
		axis, keys := Axis{Key: varied.key}, r.keys(varied)
		if varied.form != listForm || len(varied.children) == 0 {
			r.Addf(varied.position, "vary takes a dotted key and a list of values, as in loop.method: [full, abl]")
			continue
		}
		for _, value := range varied.children {
			choice := Choice{value.label(), []Setting{value.asSetting(keys, r.folder)}}
			if _, isSection := serviceAt(keys); isSection {
				choice.Settings = r.leaves(keys, value)
			}
			if slices.Contains(labels(axis.Choices), choice.Label) {
				r.Addf(value.position, "%s has the value %s twice", axis.Key, choice.Label)
			}
			axis.Choices = append(axis.Choices, choice)
		}
		r.refuseOverlap(axis.Choices)
		r.grid.Vary = append(r.grid.Vary, axis)
	}
}

// refuseOverlap keeps a run from having other settings than its row says.
func (r *gridReader) refuseOverlap(choices []Choice) {
	for _, choice := range choices {
		for _, setting := range choice.Settings {
			if other := r.grid.Chooses(setting.Key()); other != nil {
				r.Addf(setting.Position, "%s varies, but %s sets %s too; keep one", setting.Key(), other.Position, other.Key())
			}
		}
	}
}

// Chooses returns a setting of a variant or an axis that is, holds or is part of the one with a dotted key, or nil.
func (g *Grid) Chooses(key string) *Setting {
	for _, axis := range append([]Axis{{Choices: g.Variants}}, g.Vary...) {
		for _, choice := range axis.Choices {
			for _, setting := range choice.Settings {
				if a, b := key+".", setting.Key()+"."; strings.HasPrefix(a, b) || strings.HasPrefix(b, a) {
					return &setting
				}
			}
		}
	}
	return nil
}
