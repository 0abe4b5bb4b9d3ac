package compare

import (
	"context"
	"path"
	"path/filepath"
	"strings"

	"example.com/abl/host/compare/results"
	"example.com/abl/host/task"
)

// Status is the comparison in a folder, with the runs that have ended since its tables were written.
// It changes nothing, so it may be asked while another command works there.
func Status(ctx context.Context, out string) (*results.Comparison, error) {
	c, err := results.Read(out)
	if err != nil {
		return nil, err
	}
	f := folder(task.Absolute(out))
	queued := f.queuedIfAny(ctx)
	for i := range c.Runs {
		run, name := &c.Runs[i], path.Base(c.Runs[i].Folder)
		if run.Status != results.Pending {
			continue
		}
		if run.Reason = ""; queued[name].State != "" {
			run.Reason = strings.ToLower(string(queued[name].State)) + " in Slurm"
		}
		if r := f.readRecord(name); r != nil {
			run.Outcome = r.Outcome
		}
	}
	c.Summarise()
	return c, nil
}

// Collect writes the tables of the Status.
func Collect(ctx context.Context, out string) (*results.Comparison, error) {
	if _, err := results.Read(out); err != nil {
		return nil, err
	}
	f, release, err := claim(out)
	if err != nil {
		return nil, err
	}
	defer release()
	c, err := Status(ctx, out)
	if err != nil {
		return nil, err
	}
	return c, f.publish(c)
}

// Cancel takes a comparison's runs out of Slurm. They keep their checkpoints.
func Cancel(ctx context.Context, out string) error {
	if _, err := results.Read(out); err != nil {
		return err
	}
	f := folder(task.Absolute(out))
	if err := f.write(filepath.Join(slurmFolder, cancelledFile), nil); err != nil {
		return err
	}
	return f.queue().Cancel(ctx)
}
