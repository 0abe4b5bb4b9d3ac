package compare

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"time"

	"golang.org/x/sync/errgroup"

	"example.com/abl/host/compare/results"
	"example.com/abl/sdk/process"
)

// frozenAfter is how far past its budget a run may be, before it is taken to be unable to stop itself.
// It leaves time to generate an example, which the budget does not cover.
const frozenAfter = 10 * time.Minute

func (s *session) runHere(ctx context.Context, jobs []*job) error {
	lanes, threads := s.lanes(s.request)
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(lanes)
	if err := os.MkdirAll(s.folder.path(jobsFolder), 0o777); err != nil {
		return err
	}
	for _, j := range jobs {
		j.Threads = threads
		group.Go(func() error { return s.runOne(running, j) })
	}
	return group.Wait()
}

// runOne returns an error only if no run could go on.
func (s *session) runOne(ctx context.Context, j *job) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	log, began := s.folder.path(jobsFolder, j.Name+".log"), time.Now()
	ending, err := s.spawn(ctx, j, log)
	if r := s.folder.readRecord(j.Name); r != nil {
		s.conclude(j, r.Outcome)
		return os.RemoveAll(log) // the run's own has it all
	}
	if err = cmp.Or(ctx.Err(), err); err != nil {
		return err
	}
	return s.lose(j, results.Outcome{
		Status: results.Failed, Reason: fmt.Sprintf("its process ended without a result (%v); see %s", ending, log),
		Cost: results.Cost{Seconds: time.Since(began).Seconds()},
	})
}

// spawn runs a job in a process that does not outlive this one.
func (s *session) spawn(ctx context.Context, j *job, log string) (*os.ProcessState, error) {
	text, err := json.Marshal(j)
	if err != nil {
		return nil, err
	}
	output, err := os.Create(log)
	if err != nil {
		return nil, err
	}
	defer output.Close()
	ward, err := process.NewWard()
	if err != nil {
		return nil, err
	}
	defer ward.Clear()
	cmd := exec.CommandContext(ctx, s.Host.Plugins.Executable, s.Worker...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(text), output, output
	if err := ward.Start(cmd); err != nil {
		return nil, err
	}
	if j.Budget.Time > 0 {
		defer time.AfterFunc(j.Budget.Time+frozenAfter, ward.Clear).Stop()
	}
	_ = cmd.Wait() // the record says how it went
	return cmd.ProcessState, nil
}
