package compare

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"time"

	"example.com/abl/host/compare/results"
	"example.com/abl/host/internal/readable"
	"example.com/abl/host/learn"
	"example.com/abl/host/report"
	"example.com/abl/host/run"
	"example.com/abl/host/task"
)

// stopGrace is how long a run that is over its budget has to tidy up.
const stopGrace = 2 * time.Second

// A job is all that one run's process is told.
type job struct {
	Folder    folder         `json:"folder"` // the comparison's
	Name      string         `json:"name"`
	Task      string         `json:"task,omitempty"`
	Symbolic  bool           `json:"symbolic,omitempty"`
	Example   *Example       `json:"example,omitempty"` // in place of Task
	Seed      uint64         `json:"seed"`
	Settings  []task.Setting `json:"settings"`
	Overrides []string       `json:"overrides"`
	Trust     bool           `json:"trust"`
	Threads   int            `json:"threads"`
	Budget    task.Budget    `json:"budget"`
	Identity  *identity      `json:"identity"`

	run *results.Run
}

// Work does the job that it reads, and records how it ended. The process must then exit, since a
// run that passed its budget may not have stopped. If ctx ends, nothing is recorded.
func (c *Comparer) Work(ctx context.Context, from io.Reader) error {
	j := &job{}
	if err := json.NewDecoder(from).Decode(j); err != nil || j.Identity == nil {
		return fmt.Errorf("abl compare starts this command itself, and gives it a job (%w)", cmp.Or(err, io.ErrUnexpectedEOF))
	}
	runtime.GOMAXPROCS(j.Threads) // which bounds the reading of items
	release, err := await(ctx, j.Folder.path(jobsFolder, j.Name+".lock"))
	if err != nil {
		return err
	}
	defer release()
	if r := j.Folder.readRecord(j.Name); r != nil && r.Status != results.Failed {
		return nil // Slurm has started it twice
	}
	r := c.attempt(ctx, j)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if err := j.Identity.refuseChange(j.Folder); err != nil {
		r.Outcome = outcomeOf(err)
		if err := j.Folder.discard(j.Name); err != nil {
			return err
		}
	}
	if r.Status == results.OK && !j.Symbolic {
		folder := j.Folder.path(runsFolder, j.Name)
		_ = report.Brief(folder, filepath.Join(folder, report.File)) // the run counts without it, and abl report says what is wrong
	}
	r.Budget, r.Build = &j.Budget, j.Identity.Build
	return j.Folder.writeRecord(j.Name, r)
}

func (c *Comparer) attempt(ctx context.Context, j *job) *record {
	err := j.Identity.refuseChange(j.Folder)
	if err == nil && j.Example != nil {
		j.Task, err = c.generate(ctx, j.Folder, j.Example, j.Identity.Ingredients)
		debug.FreeOSMemory() // which is not the run's
	}
	if err != nil {
		return &record{Outcome: outcomeOf(err)}
	}
	began, m := time.Now(), newMeter(j.Folder.path(peaksFile(j.Name)))
	r := &record{Outcome: c.learnWithin(ctx, j, m)}
	r.Elapsed = time.Since(began).Seconds()
	r.Seconds = cmp.Or(r.Seconds, readable.Seconds(r.Elapsed))
	m.report(&r.Outcome)
	return r
}

// learnWithin measures the run's memory until it ends or passes its budget.
func (c *Comparer) learnWithin(ctx context.Context, j *job, m *meter) results.Outcome {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	ended := make(chan results.Outcome, 1)
	go func() { ended <- c.learn(ctx, j, m.enter) }()
	halt := func(status results.Status, reason string) results.Outcome {
		if step := m.present(); step != "" {
			reason += ", in the step " + step
		}
		stop()
		select {
		case <-ended:
		case <-time.After(stopGrace):
		}
		return results.Outcome{Status: status, Reason: reason}
	}
	var deadline <-chan time.Time
	if j.Budget.Time > 0 {
		deadline = time.After(j.Budget.Time)
	}
	for {
		select {
		case outcome := <-ended:
			return outcome
		case <-deadline:
			return halt(results.TimedOut, overTime(j.Budget))
		case <-time.After(m.pause()):
			if held := m.sample(); j.Budget.Memory > 0 && held > j.Budget.Memory {
				return halt(results.OutOfMemory, overMemory(j.Budget))
			}
		}
	}
}

func overTime(budget task.Budget) string { return fmt.Sprintf("it needs over %v", budget.Time) }

func overMemory(budget task.Budget) string {
	return fmt.Sprintf("it needs over %.0f MB", megabytes(budget.Memory))
}

func (c *Comparer) hostFor(j *job) *run.Host {
	return &run.Host{Plugins: c.Host.Plugins, Threads: j.Threads, Trust: j.Trust}
}

func (j *job) runRequest() *run.Request {
	return &run.Request{Task: j.Task, Settings: j.Settings, Overrides: j.Overrides, Seed: j.Seed}
}

func (c *Comparer) learn(ctx context.Context, j *job, enter func(step string)) results.Outcome {
	if j.Symbolic {
		enter(symbolicStep)
		return c.learnRules(ctx, j)
	}
	req := j.runRequest()
	req.Out, req.Resume, req.Timing = j.Folder.path(runsFolder, j.Name), true, enter
	req.Shelf = func(ctx context.Context, key string, fill func(folder string) error) (string, error) {
		return obtain(ctx, j.Folder.path(pretrainedFolder, digestOf(key, j.Identity.Perception)), fill)
	}
	result, _, err := c.hostFor(j).Learn(ctx, req)
	if err != nil {
		return outcomeOf(err)
	}
	return outcomeOfRun(result)
}

func (c *Comparer) learnRules(ctx context.Context, j *job) results.Outcome {
	req, err := j.learnRequest()
	if err = cmp.Or(err, j.Folder.discard(j.Name)); err != nil { // a search cannot be resumed
		return outcomeOf(err)
	}
	req.Out = j.Folder.path(runsFolder, j.Name)
	result, err := learn.Learn(ctx, &c.Host.Plugins, req)
	if err != nil {
		return outcomeOf(err)
	}
	return outcomeOfSearch(result)
}

func (j *job) learnRequest() (*learn.Request, error) {
	spec, err := task.ReadLearnerSpec(j.Task, j.Settings, j.Overrides, j.Trust)
	if err != nil {
		return nil, err
	}
	section, settings := spec.Induction, []string{"effort=" + string(spec.Loop.Effort)}
	if noisy, set := section.Options["noisy"]; set { // which is abl learn's own, not the plugin's
		settings = append(settings, fmt.Sprint("noisy=", noisy.Value))
		delete(section.Options, "noisy")
	}
	return &learn.Request{
		Path: j.Task, Plugin: section.Plugin, Accept: section.Check, Options: section.ValuesFor, Chooser: "induction.plugin:",
		Timeout: spec.Rules.Timeout, Settings: settings, Threads: j.Threads, Trust: j.Trust,
	}, nil
}
