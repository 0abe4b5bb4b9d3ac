// Package run takes a task to a run folder, and answers new examples from one.
// It is what the command abl does, for use as a library.
package run

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime/debug"
	"time"

	"github.com/hashicorp/go-hclog"

	"example.com/abl/host/check"
	"example.com/abl/host/loop"
	"example.com/abl/host/model"
	"example.com/abl/host/score"
	"example.com/abl/host/shortcut"
	"example.com/abl/host/supervisor"
	"example.com/abl/host/task"
	"example.com/abl/sdk/mistake"
)

// A Host checks, learns and predicts.
type Host struct {
	// Plugins says where the backends are. Its Log, which may be nil, gets the host's lines too.
	Plugins supervisor.Supervisor
	Threads int // for each backend; 0 for all processors
	// Trust lets a task or a run folder name code to run.
	Trust bool
}

// A Request asks to learn a task.
type Request struct {
	Task      string         // its folder, or its YAML file
	Settings  []task.Setting // that a grid gives it
	Overrides []string       // of its settings, as KEY=VALUE
	From      string         // a finished run to carry on from, in place of any that the task names
	Seed      uint64
	// Out is the run folder. If empty, it is a new one under ./runs, or with Resume the task's latest there.
	Out string
	// Resume carries on with the run in Out from its checkpoint. Where there is none, it starts one.
	Resume bool

	Progress func(loop.Event)                                        // may be nil
	Review   func(context.Context, *loop.Proposal) ([]string, error) // may be nil; see loop.Job
	Timing   func(step string)                                       // likewise
	Shelf    loop.Shelf                                              // likewise
}

// Stopped is the error of a run that ended early, and can be resumed.
type Stopped struct {
	Folder string
	Cause  error
}

func (s *Stopped) Error() string { return s.Cause.Error() }
func (s *Stopped) Unwrap() error { return s.Cause }

// Learn checks a task, learns it, scores what was learned and writes the run folder, whose path it
// returns. A mistake that is found before training leaves no folder.
func (h Host) Learn(ctx context.Context, req *Request) (result *Result, out string, err error) {
	spec, err := h.readSpec(req)
	if err != nil {
		return nil, "", err
	}
	claimed, err := claimFor(req, spec)
	if err != nil {
		return nil, "", err
	}
	defer func() { err = errors.Join(err, claimed.release()) }()
	s := &sitting{host: &h, request: req, folder: claimed.folder, seconds: map[string]float64{}, log: h.log()}
	if result, err = s.run(ctx, spec); err != nil {
		err = s.stopped(err)
	}
	return result, string(claimed.folder), err
}

func claimFor(req *Request, spec *task.Spec) (*claim, error) {
	if req.Out != "" {
		return claimFolder(folder(req.Out), req.Resume)
	}
	file, err := filepath.Abs(spec.File)
	if err != nil {
		return nil, err
	}
	return claimDefault(filepath.Base(filepath.Dir(file)), req.Resume)
}

// A sitting is one process's work on a run.
type sitting struct {
	host    *Host
	request *Request
	folder  folder
	begun   bool               // the checks have passed, and the checkpoint was sound
	seconds map[string]float64 // of the steps outside the loop
	log     hclog.Logger

	scratch  string
	task     *task.Task
	earlier  *earlierRun // or nil
	manifest *manifest
	backends *backends
	report   *check.Report
}

func (s *sitting) run(ctx context.Context, spec *task.Spec) (*Result, error) {
	scratch, remove, err := s.host.Plugins.TempDir()
	if err != nil {
		return nil, err
	}
	defer remove()
	s.scratch = scratch
	if err := s.load(ctx, spec); err != nil {
		return nil, err
	}
	if s.folder.has(manifestFile) && s.folder.has(resultFile) {
		return s.recall(ctx)
	}
	file, err := s.openLog()
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if s.backends, err = s.host.startFor(ctx, s.task); err != nil {
		return nil, err
	}
	defer s.backends.plugins.Stop()
	if err := s.begin(ctx); err != nil {
		return nil, err
	}
	state, err := s.learn(ctx)
	if err != nil {
		s.log.Debug("stopped", "error", err)
		return nil, err
	}
	return s.finish(ctx, state)
}

// step shows a step outside the loop, and times it until the returned function is called.
func (s *sitting) step(name string) func() {
	s.show(loop.Event{Step: name})
	s.timing(name)
	started := time.Now()
	return func() {
		s.seconds[name] += time.Since(started).Seconds()
		s.timing("")
	}
}

func (s *sitting) timing(step string) {
	if s.request.Timing != nil {
		s.request.Timing(step)
	}
}

func (s *sitting) show(event loop.Event) {
	if event.Note != "" {
		s.log.Debug(event.Note)
	}
	if s.request.Progress != nil {
		s.request.Progress(event)
	}
}

func (s *sitting) load(ctx context.Context, spec *task.Spec) (err error) {
	if spec, err = s.define(ctx, spec); err != nil {
		return err
	}
	defer s.step("load")()
	if s.task, s.earlier, err = loadTask(ctx, spec, s.scratch, s.request.Seed); err != nil {
		return err
	}
	if s.manifest, err = newManifest(s.task, s.earlier, s.request.Seed); err != nil {
		return err
	}
	if err := s.earlier.remind(s.task); err != nil || !s.folder.has(manifestFile) {
		return err
	}
	return s.folder.refuseChange(s.manifest)
}

// begin checks the task, and only then makes the folder a run.
func (s *sitting) begin(ctx context.Context) (err error) {
	defer s.step("check")()
	if s.report, err = check.Task(ctx, s.task, s.backends.abduction, s.backends.induction); err != nil {
		return err
	}
	if err := s.host.checkGraph(ctx, s.task, s.report); err != nil {
		return err
	}
	for _, warning := range s.report.Warnings {
		s.log.Warn(warning.String())
	}
	if err := s.report.Err(); err != nil {
		return err
	}
	debug.FreeOSMemory() // what reading took, before the backends need it
	if !s.folder.has(manifestFile) {
		s.manifest.Shortcuts = s.report.Shortcuts
		if err = s.keepDefinitionSearch(); err == nil {
			err = s.folder.writeJSON(manifestFile, s.manifest)
		}
	}
	return err
}

func (s *sitting) learn(ctx context.Context) (*loop.State, error) {
	last, err := s.folder.readResumable()
	if err != nil {
		return nil, err
	}
	s.begun = true
	start, err := s.loadNetworks(ctx, last)
	if err != nil {
		return nil, err
	}
	number := last.Number
	s.report.Shortcuts = cmp.Or(last.Shortcuts, s.report.Shortcuts)
	return loop.Learn(ctx, &loop.Job{
		Problem: s.task.Problem, Seed: s.request.Seed,
		Perception: s.backends.perception, Abduction: s.backends.abduction, Novelty: s.backends.novelty,
		Induction: transcriber{s.backends.induction, s.folder},
		Start:     start, Resume: last.State, Review: s.request.Review, Progress: s.show, Scratch: s.scratch, Log: s.log.Named("loop"),
		Timing: s.request.Timing, Shelf: s.request.Shelf,
		Checkpoint: func(ctx context.Context, state *loop.State) error {
			number++
			return s.save(ctx, &checkpoint{Format: Format, Number: number, State: state})
		},
	})
}

// loadNetworks loads those of the last checkpoint, or else those of the earlier run, if there are any.
func (s *sitting) loadNetworks(ctx context.Context, last *checkpoint) (loop.Start, error) {
	switch {
	case last.State != nil:
		s.show(loop.Event{Step: "resume", Note: "carrying on from the checkpoint in " + string(s.folder)})
		return loop.TrainedNetworks, errors.Join(s.folder.removeOtherModels(last), s.folder.loadModels(ctx, last, s.backends.perception))
	case s.earlier != nil:
		return s.earlier.handOver(ctx, s.task.Spec.Descents, s.backends.perception, s.request.Seed)
	}
	return loop.NoNetworks, nil
}

func (s *sitting) save(ctx context.Context, next *checkpoint) error {
	if next.finished() {
		if err := s.conclude(ctx, next); err != nil {
			return err
		}
	}
	return s.folder.writeCheckpoint(ctx, next, s.backends.perception)
}

// conclude adds to the last checkpoint what follows from the final rules.
func (s *sitting) conclude(ctx context.Context, last *checkpoint) (err error) {
	if first := s.report.Shortcuts; first != nil && first.Deferred {
		if last.Shortcuts, err = shortcut.FindUnder(ctx, &last.State.Knowledge, s.task.Problem, s.backends.abduction); err != nil {
			return err
		}
		s.report.Shortcuts = last.Shortcuts
	}
	last.Legacy, err = s.task.Legacy(&last.State.Knowledge)
	return err
}

func (s *sitting) score(ctx context.Context, state *loop.State) (*score.Report, error) {
	defer s.step("score")()
	learned := model.Model{Knowledge: &state.Knowledge, Perception: s.backends.perception, Abduction: s.backends.abduction}
	return score.Model(ctx, learned, s.task)
}

func (s *sitting) finish(ctx context.Context, state *loop.State) (*Result, error) {
	scores, err := s.score(ctx, state)
	if err != nil {
		return nil, err
	}
	remembered, err := s.remember(ctx, &state.Knowledge)
	if err != nil {
		return nil, err
	}
	result, err := s.result(state, scores, remembered)
	if err != nil {
		return nil, err
	}
	if err := s.name(ctx, &state.Knowledge, result); err != nil {
		return nil, err
	}
	if err := errors.Join(s.folder.writeProgram(&state.Knowledge), s.folder.writeJSON(historyFile, historyOf(state))); err != nil {
		return nil, err
	}
	return result, s.folder.writeJSON(resultFile, result)
}

// stopped says that the run can be resumed, unless a backend has found a mistake before any
// training was stored. Mending that changes the task, so the run is withdrawn.
func (s *sitting) stopped(cause error) error {
	switch {
	case !s.folder.has(manifestFile), mistake.Is(cause) && !s.begun:
		return cause
	case mistake.Is(cause) && !s.folder.has(checkpointFile):
		return errors.Join(cause, os.Remove(s.folder.path(manifestFile)))
	}
	return &Stopped{Folder: string(s.folder), Cause: cause}
}
