// Package compare runs every combination of a grid, each in a process of its own, here or on Slurm.
//
// A run's folder is named by a digest of all that decides its result. So there is no list of what
// has been done that could fall out of date: a run is missing just if its name has no outcome.
package compare

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"sync"

	"example.com/abl/host/compare/results"
	"example.com/abl/host/run"
	"example.com/abl/host/task"
)

// A Comparer runs grids. Its Host's Threads are for each run.
type Comparer struct {
	Host run.Host
	// Worker are the arguments with which the host's executable calls Work on its standard input.
	Worker []string
	// Generate writes a bundled example into an empty folder.
	Generate func(ctx context.Context, example Example, folder string) error
	Progress io.Writer
}

// An Example asks for a bundled example.
type Example struct {
	Name    string            `json:"name"`
	Data    string            `json:"data"`
	Seed    uint64            `json:"seed"`
	Options map[string]string `json:"options"`
}

// A Request is the command line of abl compare.
type Request struct {
	Grid string
	Out  string
	// Data is the folder in which the paths under "tasks" are found; the grid's if empty.
	Data      string
	Overrides []string    // of every run's settings, as KEY=VALUE
	Seeds     []uint64    // in place of the grid's
	Budget    task.Budget // likewise, where not zero
	Jobs      int         // runs at a time; 0 for as many as the processors or the cluster allow

	OnSlurm bool
	Detach  bool     // return once the runs are submitted
	Sbatch  []string // options, after the grid's
}

// A session is one command's work on a comparison.
type session struct {
	*Comparer
	*plan
	request *Request
	folder  folder

	mutex sync.Mutex // guards the outcomes of the plan's runs
	ended int
}

// Compare runs what is missing of a grid, and writes the tables. Once runs have begun, it returns
// the comparison as it stands, even with an error.
func (c *Comparer) Compare(ctx context.Context, req *Request) (*results.Comparison, error) {
	grid, err := c.readGrid(req)
	if err != nil {
		return nil, err
	}
	f, release, err := claim(req.Out)
	if err != nil {
		return nil, err
	}
	defer release()
	p, err := c.plan(ctx, grid, req, f)
	if err != nil {
		return nil, err
	}
	s := &session{Comparer: c, plan: p, request: req, folder: f}
	missing := p.recall(f)
	if s.ended = len(p.Runs) - len(missing); len(missing) > 0 {
		err = s.runMissing(ctx, missing)
	}
	return p.Comparison, errors.Join(err, f.publish(p.Comparison))
}

func (s *session) runMissing(ctx context.Context, missing []*job) error {
	fmt.Fprintf(s.Progress, "%d of %d runs to do\n", len(missing), len(s.Runs))
	if !s.request.OnSlurm {
		if err := s.refuseQueued(ctx); err != nil {
			return err
		}
	}
	for _, j := range missing {
		if err := s.folder.reset(j.Name); err != nil {
			return err
		}
	}
	if err := s.folder.publish(s.Comparison); err != nil {
		return err
	}
	if s.request.OnSlurm {
		return s.runOnSlurm(ctx, missing)
	}
	err := s.runHere(ctx, missing)
	if ctx.Err() != nil {
		fmt.Fprintln(s.Progress, "The same command finishes what is missing.")
	}
	return err
}

// conclude enters a run's outcome.
func (s *session) conclude(j *job, outcome results.Outcome) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.ended++
	j.run.Outcome = outcome
	fmt.Fprintf(s.Progress, "[%d/%d] %s: %s after %.1f s\n", s.ended, len(s.Runs), s.Title(j.run), outcome.Status, outcome.Seconds)
}

// lose enters the outcome of a run whose process ended without giving one.
func (s *session) lose(j *job, outcome results.Outcome) error {
	s.conclude(j, outcome)
	return s.folder.writeRecord(j.Name, &record{Outcome: outcome})
}

// lanes is how many runs go side by side on this machine, and the threads of each.
func (c *Comparer) lanes(req *Request) (jobs, threads int) {
	cores := runtime.GOMAXPROCS(0)
	jobs = cmp.Or(req.Jobs, max(1, cores/max(1, c.Host.Threads)))
	return jobs, cmp.Or(c.Host.Threads, max(1, cores/jobs))
}
