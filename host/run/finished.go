package run

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"reflect"
	"slices"

	"example.com/abl/host/loop"
	"example.com/abl/host/model"
	"example.com/abl/host/shortcut"
	"example.com/abl/host/task"
	"example.com/abl/sdk"
	"example.com/abl/sdk/mistake"
)

// A Finished is a finished run, opened to be asked about. Close it after use.
type Finished struct {
	State      *loop.State
	Definition *task.Definition  // or nil
	Shortcuts  *shortcut.Finding // or nil

	host     *Host
	folder   folder
	manifest *manifest
	last     *checkpoint
	scratch  string
	remove   func()
	backends *backends
}

// Open reads a finished run. It starts no backend yet.
func (h Host) Open(path string) (*Finished, error) {
	f := &Finished{host: &h, folder: folder(path)}
	var err error
	if f.manifest, f.last, err = f.folder.readFinished(); err != nil {
		return nil, err
	}
	if f.scratch, f.remove, err = h.Plugins.TempDir(); err != nil {
		return nil, err
	}
	f.State, f.Definition, f.Shortcuts = f.last.State, f.manifest.Definition, cmp.Or(f.last.Shortcuts, f.manifest.Shortcuts)
	return f, nil
}

func (f folder) readFinished() (*manifest, *checkpoint, error) {
	m, err := f.readManifest()
	if err != nil {
		return nil, nil, err
	}
	last, err := f.readCheckpoint()
	if err == nil && !last.finished() {
		err = f.unfinished()
	}
	return m, last, err
}

func (f folder) unfinished() error {
	return mistake.Errorf("%s has not finished: run its task again with --resume", f)
}

// Close stops the backends, and removes the items that were read.
func (f *Finished) Close() {
	if f.backends != nil {
		f.backends.plugins.Stop()
	}
	f.remove()
}

// Read reads new examples, with their targets if they have any.
func (f *Finished) Read(ctx context.Context, items []string, table string) (*task.Input, error) {
	input, err := f.manifest.Layout.Read(ctx, &task.InputRequest{
		Knowledge: &f.State.Knowledge, Items: items, Table: table, Targets: true, Scratch: f.scratch,
	})
	if err == nil {
		f.warnOf(input)
	}
	return input, err
}

func (f *Finished) warnOf(input *task.Input) {
	for _, warning := range input.Warnings {
		f.host.log().Warn(warning.String())
	}
}

// Problem loads again what the run learned from. It is a mistake if the task has moved or changed.
func (f *Finished) Problem(ctx context.Context) (*task.Problem, error) {
	origin := f.manifest.Task
	t, err := f.reload(ctx)
	if mistake.Is(err) {
		return nil, mistake.Errorf("the run's task can no longer be read at %s", origin.Path)
	}
	if err != nil {
		return nil, err
	}
	digest, err := t.Digest()
	if err != nil {
		return nil, err
	}
	if digest != origin.Digest {
		return nil, mistake.Errorf("the task at %s has changed since the run", origin.Path)
	}
	for _, renaming := range f.last.Renamings {
		if err := renameProblem(renaming, t.Problem); err != nil {
			return nil, err
		}
	}
	return t.Problem, nil
}

// reload overrides the task's file wherever the run's settings differ from it. It can trust the
// task, since no backend is started from what that says.
func (f *Finished) reload(ctx context.Context) (*task.Task, error) {
	path, used := f.manifest.Task.Path, f.manifest.Settings
	var written map[string]any
	if spec, err := task.ReadSpec(path, nil, true); err == nil {
		written = spec.Settings()
	}
	var overrides []string
	for _, key := range slices.Sorted(maps.Keys(used)) {
		value, err := json.Marshal(used[key])
		if err != nil {
			return nil, err
		}
		if !reflect.DeepEqual(used[key], written[key]) {
			overrides = append(overrides, key+"="+string(value))
		}
	}
	spec, err := task.ReadSpec(path, overrides, true)
	if err == nil && spec.Define != nil {
		spec, err = spec.WithDefinition(f.manifest.Definition)
	}
	if err != nil {
		return nil, err
	}
	if from := f.manifest.From; from != nil {
		if err := spec.CarryOn(&from.Earlier); err != nil {
			return nil, err
		}
	}
	return spec.Load(ctx, f.scratch, f.manifest.Seed)
}

// Model returns the run's model, for examples whose items are those of the kinds.
func (f *Finished) Model(ctx context.Context, kinds []task.Kind) (*model.Model, error) {
	if f.backends == nil {
		started, err := f.host.startStored(ctx, f.folder, f.manifest)
		if err != nil {
			return nil, err
		}
		f.backends = started
	}
	learned := &model.Model{Knowledge: &f.State.Knowledge, Kinds: kinds, Perception: f.backends.perception, Abduction: f.backends.abduction}
	return learned, f.folder.loadModels(ctx, f.last, learned.Perception)
}

// startStored starts the backends that a run was made with.
func (h *Host) startStored(ctx context.Context, f folder, m *manifest) (*backends, error) {
	d := demand{needs: map[sdk.Service][]sdk.Capability{sdk.Perception: nil, sdk.Abduction: nil}, effort: m.Effort}
	for i, stored := range append(slices.Clip(m.Perception), m.Abduction) {
		service := sdk.Perception
		if i == len(m.Perception) {
			service = sdk.Abduction
		}
		section, err := stored.section(service, f.path(manifestFile), h.Trust)
		if err != nil {
			return nil, err
		}
		d.sections = append(d.sections, section)
	}
	return h.start(ctx, d)
}
