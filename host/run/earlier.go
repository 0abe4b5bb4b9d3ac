package run

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"example.com/abl/host/loop"
	"example.com/abl/host/task"
	"example.com/abl/sdk"
	"example.com/abl/sdk/mistake"
)

// An earlierRun is the one that a task carries on from. It is only read.
type earlierRun struct {
	folder  folder
	last    *checkpoint
	memory  *memory // nil if it keeps none
	lineage *lineage
}

// A lineage is all that a run needs of the earlier one to read its task again.
type lineage struct {
	Origin
	task.Earlier
}

// readSpec reads the settings that a request gives.
func (h *Host) readSpec(req *Request) (*task.Spec, error) {
	overrides := req.Overrides
	if req.From != "" {
		path, err := filepath.Abs(req.From)
		if err != nil {
			return nil, err
		}
		overrides = append(slices.Clip(overrides), fmt.Sprintf("%s=%q", task.FromKey, path))
	}
	return task.ReadSpecUnder(req.Task, req.Settings, overrides, h.Trust)
}

// loadTask loads a task with the classes and rules of the earlier run, which is nil if it has none.
func loadTask(ctx context.Context, spec *task.Spec, scratch string, seed uint64) (t *task.Task, earlier *earlierRun, err error) {
	if spec.From == "" {
		t, err = spec.Load(ctx, scratch, seed)
		return t, nil, err
	}
	if earlier, err = readEarlier(folder(spec.From)); err != nil {
		return nil, nil, err
	}
	if err := spec.CarryOn(&earlier.lineage.Earlier); err != nil {
		return nil, nil, err
	}
	if t, err = spec.Load(ctx, scratch, seed); err != nil {
		return nil, nil, err
	}
	return t, earlier, earlier.refuseOldNames(t)
}

// refuseOldNames keeps a name that the run has given up from being taken for something new.
func (e *earlierRun) refuseOldNames(t *task.Task) error {
	for _, r := range e.last.Renamings {
		if r.Touches(t.Problem.Knowledge) && !r.Touches(e.last.State.Knowledge) {
			return mistake.Errorf("%s: the task still has %s, which %s has renamed to %s; use the new name", t.Spec.File, r.Old, e.folder, r.New)
		}
	}
	return nil
}

func readEarlier(f folder) (*earlierRun, error) {
	m, last, err := f.readFinished()
	if err == nil {
		err = f.refuseIncomplete(last)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot carry on: %w", err)
	}
	e := &earlierRun{folder: f, last: last, lineage: &lineage{}}
	e.lineage.Earlier = task.Earlier{Concepts: last.State.Knowledge.Concepts, Layout: m.Layout, Legacy: last.Legacy, Unidentified: cmp.Or(last.Shortcuts, m.Shortcuts).Found()}
	for kind, chosen := range m.Perception {
		if chosen.Networks > 0 {
			e.lineage.Separate = append(e.lineage.Separate, kind)
		}
		e.lineage.Plugins = append(e.lineage.Plugins, chosen.Plugin)
	}
	if f.has(memoryFile) {
		e.memory = &memory{}
		if err := f.readJSON(memoryFile, e.memory); err != nil {
			return nil, err
		}
	}
	digest := sha256.New()
	if err := json.NewEncoder(digest).Encode([]any{m.Task.Digest, m.Seed, last, e.memory}); err != nil {
		return nil, err
	}
	e.lineage.Digest = hex.EncodeToString(digest.Sum(nil))
	e.lineage.Path, err = filepath.Abs(string(f))
	return e, err
}

// refuseIncomplete passes a finished run that has written all its files too.
func (f folder) refuseIncomplete(last *checkpoint) error {
	switch {
	case !f.has(resultFile):
		return mistake.Errorf("%s has no %s: run its task again with --resume", f, resultFile)
	case f.has(journalFile):
		return mistake.Errorf("a renaming in %s was cut short: repeat it", f)
	case last.Legacy == nil:
		return f.damaged(checkpointFile, errors.New("it does not say what the run learned"))
	}
	return nil
}

func (e *earlierRun) remembers() bool { return e != nil && e.memory != nil }

// remind adds the earlier run's memory, if there is one, to the task's labelled items.
func (e *earlierRun) remind(t *task.Task) error {
	if !e.remembers() {
		return nil
	}
	return t.Recall(e.folder.path(memoryFile), e.memory.Kinds)
}

// handOver loads the earlier networks, and gives their heads the present classes.
func (e *earlierRun) handOver(ctx context.Context, descents []task.Descent, networks []sdk.Perceiver, seed uint64) (loop.Start, error) {
	inOrder := make([]sdk.Perceiver, len(networks))
	for kind, descent := range descents {
		inOrder[descent.Kind] = networks[kind]
	}
	if err := e.folder.loadModels(ctx, e.last, inOrder); err != nil {
		return 0, err
	}
	start := loop.TrainedNetworks
	for kind, descent := range descents {
		for _, head := range descent.Grows {
			if err := networks[kind].Grow(ctx, &sdk.GrowRequest{Head: head, From: descent.Heads[head], Seed: seed}); err != nil {
				return 0, err
			}
			if slices.Contains(descent.Heads[head], sdk.Fresh) {
				start = loop.GrownNetworks
			}
		}
	}
	return start, nil
}
