package run

import (
	"errors"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"example.com/abl/host/shortcut"
	"example.com/abl/host/supervisor"
	"example.com/abl/host/task"
	"example.com/abl/sdk"
	"example.com/abl/sdk/mistake"
)

// A manifest says what a run was started with. It never changes.
type manifest struct {
	Format     int               `json:"format"`
	Task       Origin            `json:"task"`
	Seed       uint64            `json:"seed"`
	Settings   map[string]any    `json:"settings"` // as given, without defaults
	From       *lineage          `json:"from,omitempty"`
	Definition *task.Definition  `json:"definition,omitempty"`
	Shortcuts  *shortcut.Finding `json:"shortcuts,omitempty"`

	// The rest is what predicting needs, so that it can do without the task.
	Layout     *task.Layout `json:"layout"`
	Effort     sdk.Effort   `json:"effort"`
	Perception []choice     `json:"perception"` // for each kind
	Abduction  choice       `json:"abduction"`
}

// An Origin says which task a run learned, or which run it carried on from.
type Origin struct {
	Path   string `json:"path"`   // of the YAML file or the run folder, at the time
	Digest string `json:"digest"` // of the content
}

// A choice is a plugin, and the options that the user gave it.
type choice struct {
	Plugin   string         `json:"plugin"`
	Options  map[string]any `json:"options"`
	Networks int            `json:"networks,omitempty"` // as task.Section has it
}

func choiceOf(section task.Section) choice {
	return choice{section.Plugin, section.Values(), section.Networks}
}

func newManifest(t *task.Task, earlier *earlierRun, seed uint64) (*manifest, error) {
	m := &manifest{
		Format: Format, Seed: seed, Settings: t.Spec.Settings(), Definition: t.Spec.Definition, Layout: t.Layout, Effort: t.Spec.Loop.Effort,
		Abduction: choiceOf(t.Spec.Abduction),
	}
	for _, section := range t.Spec.Perception {
		m.Perception = append(m.Perception, choiceOf(section))
	}
	if earlier != nil {
		m.From = earlier.lineage
	}
	var err error
	if m.Task.Path, err = filepath.Abs(t.Spec.File); err != nil {
		return nil, err
	}
	m.Task.Digest, err = t.Digest()
	return m, err
}

func (f folder) readManifest() (*manifest, error) {
	if !f.has(manifestFile) {
		return nil, mistake.Errorf("%s is not a run folder: it has no %s", f, manifestFile)
	}
	m := &manifest{}
	if err := f.readJSON(manifestFile, m); err != nil {
		return nil, err
	}
	fits := func(kind task.KindLayout, c choice) bool {
		return c.Networks == 0 || c.Networks == len(kind.Concepts) && c.Networks <= task.MostNetworks
	}
	if m.Layout == nil || !slices.EqualFunc(m.Layout.Kinds, m.Perception, fits) || m.Abduction.Networks != 0 {
		return nil, f.damaged(manifestFile, errors.New("its kinds of item and its networks do not match"))
	}
	if from := m.From; from != nil && (from.Layout == nil || from.Legacy == nil || len(from.Layout.Kinds) != len(from.Plugins)) {
		return nil, f.damaged(manifestFile, errors.New("its account of the earlier run is incomplete"))
	}
	return m, nil
}

// refuseChange makes sure that the run in the folder was started as the present one is.
func (f folder) refuseChange(present *manifest) error {
	const advice = "resume it as it was started, or give another --out"
	first, err := f.readManifest()
	switch {
	case err != nil:
		return err
	case first.Seed != present.Seed:
		return mistake.Errorf("%s was started with --seed %d, not %d: %s", f, first.Seed, present.Seed, advice)
	case first.From == nil && present.From != nil:
		return mistake.Errorf("%s was started without an earlier run: %s", f, advice)
	case first.From != nil && (present.From == nil || present.From.Digest != first.From.Digest):
		return mistake.Errorf("%s was started from the run that was then in %s: %s", f, first.From.Path, advice)
	case !reflect.DeepEqual(first.Settings, present.Settings):
		changed := strings.Join(changedKeys("", first.Settings, present.Settings), ", ")
		return mistake.Errorf("%s was started with other settings (%s): %s", f, changed, advice)
	case first.Task.Digest != present.Task.Digest:
		return mistake.Errorf("the task's rules, tables or items have changed since %s was started from %s: %s", f, first.Task.Path, advice)
	}
	return nil
}

// changedKeys lists the dotted paths at which two JSON values differ.
func changedKeys(path string, before, after any) (changed []string) {
	if reflect.DeepEqual(before, after) {
		return nil
	}
	old, _ := before.(map[string]any)
	present, _ := after.(map[string]any)
	keys := slices.Concat(slices.Collect(maps.Keys(old)), slices.Collect(maps.Keys(present)))
	if len(keys) == 0 {
		return []string{strings.TrimPrefix(path, ".")}
	}
	slices.Sort(keys)
	for _, key := range slices.Compact(keys) {
		changed = append(changed, changedKeys(path+"."+key, old[key], present[key])...)
	}
	return changed
}

// section treats a stored choice as that of a task file, since a run folder may come from a stranger too.
func (c choice) section(service sdk.Service, file string, trusted bool) (task.Section, error) {
	section := task.Section{Service: service, Plugin: c.Plugin, Networks: c.Networks, Position: file, Options: map[string]task.Option{}, Stored: true}
	if supervisor.IsPath(c.Plugin) && !trusted {
		return section, mistake.Errorf("%s: the plugin %s is a path, so the run would run its own code; pass --trust if you trust this run", file, c.Plugin)
	}
	for name, value := range c.Options {
		section.Options[name] = task.Option{Value: value, Position: file, FromFile: !trusted}
	}
	return section, nil
}
