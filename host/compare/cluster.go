package compare

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"
	"time"

	"example.com/abl/host/compare/results"
	"example.com/abl/host/compare/slurm"
)

const (
	// mostLosses is how often a run may end without an outcome, other than by pre-emption.
	mostLosses = 3
	// The queue is asked often at first, and then seldom enough to be no burden to a large cluster.
	firstPoll      = 100 * time.Millisecond
	slowestPoll    = 30 * time.Second
	pollShare      = 20 // a pause is one part in this many of the time so far
	longestSilence = 10 * time.Minute
)

// A watch follows the runs that are with Slurm.
type watch struct {
	*session
	pending []*job
	arrays  map[*job]int // the one that each was last given to
	losses  map[*job]int
	waiting string // the last word on why nothing runs
}

func (s *session) runOnSlurm(ctx context.Context, jobs []*job) error {
	queued, err := s.folder.queued(ctx)
	if err = cmp.Or(err, os.RemoveAll(s.folder.path(slurmFolder, cancelledFile))); err != nil {
		return err
	}
	w := &watch{session: s, arrays: map[*job]int{}, pending: jobs, losses: map[*job]int{}}
	var fresh []*job
	for _, j := range jobs {
		j.Threads = cmp.Or(s.Host.Threads, s.grid.Slurm.CPUs, 1)
		if task := queued[j.Name]; task.State.Ended() {
			fresh = append(fresh, j)
		} else {
			w.arrays[j] = task.Array
		}
	}
	if err := w.submit(ctx, fresh); err != nil || s.request.Detach {
		return err
	}
	if err = w.follow(ctx); ctx.Err() != nil {
		fmt.Fprintln(s.Progress, "The runs go on in Slurm. The same command waits for them again, and --cancel stops them.")
	}
	return err
}

func (w *watch) submit(ctx context.Context, jobs []*job) error {
	for batch := range slices.Chunk(jobs, slurm.MostTasks) {
		script, err := w.writeBatch(batch)
		if err != nil {
			return err
		}
		id, err := w.folder.queue().Submit(ctx, slurm.Array{Script: script, Size: len(batch), AtOnce: w.request.Jobs, Options: w.options(batch[0])})
		if err != nil {
			return err
		}
		for _, j := range batch {
			w.arrays[j] = id
		}
		fmt.Fprintf(w.Progress, "submitted %d as Slurm's job array %d\n", len(batch), id)
	}
	return nil
}

func (w *watch) options(j *job) []string {
	asked := w.grid.Slurm
	options := []string{"--ntasks=1", "--cpus-per-task=" + strconv.Itoa(cmp.Or(asked.CPUs, j.Threads))}
	if asked.Limits.Time > 0 {
		options = append(options, fmt.Sprintf("--time=%.0f", math.Ceil(asked.Limits.Time.Minutes())))
	}
	if asked.Limits.Memory > 0 {
		options = append(options, fmt.Sprintf("--mem=%.0fM", math.Ceil(megabytes(asked.Limits.Memory))))
	}
	return slices.Concat(options, asked.Options, w.request.Sbatch)
}

// follow waits until every run has an outcome. It outlasts a controller that is briefly away.
func (w *watch) follow(ctx context.Context) error {
	began := time.Now()
	for heard := began; len(w.pending) > 0; {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(min(max(time.Since(began)/pollShare, firstPoll), slowestPoll)):
		}
		queued, err := w.folder.queued(ctx)
		if err == nil {
			heard, err = time.Now(), w.review(ctx, queued)
		} else if time.Since(heard) < longestSilence {
			w.say(err.Error())
			continue
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (w *watch) say(waiting string) {
	if waiting != w.waiting {
		w.waiting = waiting
		fmt.Fprintln(w.Progress, "waiting:", waiting)
	}
}

// review concludes the runs that have ended, and submits again those that were cut short.
func (w *watch) review(ctx context.Context, queued map[string]slurm.Task) error {
	var again []*job
	var reasons []string
	for _, j := range w.pending {
		task := queued[j.Name]
		if !task.State.Ended() {
			reasons = append(reasons, task.Reason)
			continue
		}
		if task.Array < w.arrays[j] {
			task = slurm.Task{} // it is of an earlier try
		}
		if err := w.settle(j, task); err != nil {
			return err
		}
		if j.run.Status == results.Pending {
			again = append(again, j)
		}
	}
	w.pending = slices.DeleteFunc(w.pending, func(j *job) bool { return j.run.Status != results.Pending })
	if len(reasons) > 0 && !slices.Contains(reasons, slurm.NoReason) {
		w.say(reasons[0])
	}
	return w.resubmit(ctx, again)
}

func (w *watch) resubmit(ctx context.Context, again []*job) error {
	if len(again) > 0 && w.folder.cancelled() {
		return errors.New("the runs were cancelled; the same command finishes them")
	}
	for _, j := range again {
		fmt.Fprintf(w.Progress, "%s: cut short in Slurm; submitting it again\n", w.Title(j.run))
	}
	return w.submit(ctx, again)
}

// settle concludes a run whose task has ended, unless it deserves another try.
func (w *watch) settle(j *job, task slurm.Task) error {
	// When Slurm ends a task, the run may see its plugins die first, and take that for a failure.
	if r := w.folder.readRecord(j.Name); r != nil && (r.Status != results.Failed || task.State == slurm.Completed || task.State == "") {
		w.conclude(j, r.Outcome)
		return nil
	}
	switch task.State {
	case slurm.Timeout:
		return w.lose(j, results.Outcome{Status: results.TimedOut, Reason: "Slurm stopped it at its time limit"})
	case slurm.OutOfMemory:
		return w.lose(j, results.Outcome{Status: results.OutOfMemory, Reason: "Slurm stopped it at its memory limit"})
	case slurm.Preempted:
		return nil
	}
	if w.losses[j]++; w.losses[j] < mostLosses || w.folder.cancelled() {
		return nil
	}
	log := w.folder.path(slurmFolder)
	if task.Script != "" {
		log = slurm.Log(task.Script, strconv.Itoa(task.Index))
	}
	reason := fmt.Sprintf("it ended %d times without a result, last as %s; see %s", mostLosses, cmp.Or(task.State, "unknown"), log)
	return w.lose(j, results.Outcome{Status: results.Failed, Reason: reason})
}
