package compare

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"
	"github.com/moby/sys/atomicwriter"

	"example.com/abl/host/compare/results"
	"example.com/abl/host/internal/links"
	"example.com/abl/host/internal/readable"
	"example.com/abl/host/report"
	"example.com/abl/host/task"
	"example.com/abl/sdk/mistake"
)

// The entries of a comparison's folder, beside the tables.
const (
	runsFolder       = "runs"
	jobsFolder       = "jobs" // for each run, its record and its lock
	tasksFolder      = "tasks"
	pretrainedFolder = "pretrained"
	slurmFolder      = "slurm"
	lockFile         = ".abl-compare-lock"
)

// A folder is the absolute path of a comparison's.
type folder string

func (f folder) path(names ...string) string {
	return filepath.Join(string(f), filepath.Join(names...))
}

// claim locks a folder that is new, empty or a comparison's. If nothing comes of it, release leaves no trace.
func claim(out string) (f folder, release func(), err error) {
	f = folder(task.Absolute(out))
	entries, _ := os.ReadDir(out) // making it says what is wrong
	switch stored, err := results.Read(out); {
	case errors.Is(err, results.ErrNewer):
		return "", nil, err
	case stored == nil && len(entries) > 0 && !exists(f.path(lockFile)): // with the lock, damage is mended by writing it again
		return "", nil, mistake.Errorf("%s is not empty, and holds no comparison: give a new or empty folder as --out", out)
	}
	if err := links.RefuseOutward(out); err != nil {
		return "", nil, err
	}
	existed := exists(out)
	if err := os.MkdirAll(out, 0o777); err != nil {
		return "", nil, mistake.Errorf("cannot make the folder for --out: %w", err)
	}
	lock := flock.New(f.path(lockFile), flock.SetPermissions(0o666))
	if locked, err := lock.TryLock(); err != nil {
		return "", nil, mistake.Errorf("cannot lock %s: %w", out, err)
	} else if !locked {
		return "", nil, mistake.Errorf("%s is in use by another abl compare: wait for it, ask for its --status, or give another --out", out)
	}
	return f, func() {
		_ = lock.Unlock()
		if entries, _ := os.ReadDir(out); len(entries) == 1 && os.Remove(f.path(lockFile)) == nil && !existed {
			_ = os.Remove(out)
		}
	}, nil
}

func (f folder) write(name string, text []byte) error {
	err := os.MkdirAll(filepath.Dir(f.path(name)), 0o777)
	if err == nil {
		err = atomicwriter.WriteFile(f.path(name), text, 0o644)
	}
	if err != nil {
		return fmt.Errorf("writing %s: %w", f.path(name), err)
	}
	return nil
}

func (f folder) writeJSON(name string, value any) error {
	text, err := readable.JSON(value)
	if err != nil {
		return err
	}
	return f.write(name, text)
}

// publish sums the runs up, and writes the tables and the page.
func (f folder) publish(c *results.Comparison) error {
	c.Summarise()
	err := f.writeJSON(results.File, c)
	for name, text := range c.Files() {
		err = errors.Join(err, f.write(name, []byte(text)))
	}
	return errors.Join(err, report.Comparison(string(f), c, f.path(report.File)))
}

// A record is how a run ended. Writing it is the last thing that a run does.
type record struct {
	Format int `json:"format"`
	results.Outcome
	// Budget is nil if the run's process left the record for another to write.
	Budget *task.Budget `json:"budget,omitempty"`
	// Elapsed is the seconds of the last sitting, which is what a budget bounds.
	Elapsed float64 `json:"elapsed"`
}

func recordFile(name string) string { return filepath.Join(jobsFolder, name+".json") }

// peaksFile keeps the memory that a run has used for its next sitting.
func peaksFile(name string) string { return filepath.Join(jobsFolder, name+".peaks") }

func (f folder) writeRecord(name string, r *record) error {
	r.Format = results.Format
	return f.writeJSON(recordFile(name), r)
}

// readRecord returns nil if there is none that can be read, since running again mends that.
func (f folder) readRecord(name string) *record {
	r := &record{}
	text, err := os.ReadFile(f.path(recordFile(name)))
	if err != nil || json.Unmarshal(text, r) != nil || r.Format != results.Format {
		return nil
	}
	return r
}

// standing is the outcome that a job would only repeat, or else Pending. A failure may be the
// machine's, and a refusal one of a solver that has since been installed, so neither stands.
func (f folder) standing(j *job) results.Outcome {
	switch r := f.readRecord(j.Name); {
	case r == nil || r.Budget == nil:
	case r.Status == results.OK && exists(f.path(runsFolder, j.Name, "result.json")):
		return r.within(j.Budget)
	case r.Status == results.NoAnswer,
		r.Status == results.TimedOut && r.Budget.Time == j.Budget.Time,
		r.Status == results.OutOfMemory && r.Budget.Memory == j.Budget.Memory:
		return r.Outcome
	}
	return results.Outcome{Status: results.Pending}
}

// within is the outcome of a finished run under a budget, which may be tighter than the one that it had.
func (r *record) within(budget task.Budget) results.Outcome {
	switch {
	case budget.Time > 0 && budget.Time != r.Budget.Time && r.Elapsed > budget.Time.Seconds():
		return results.Outcome{Status: results.TimedOut, Reason: overTime(budget), Cost: r.Cost}
	case budget.Memory > 0 && budget.Memory != r.Budget.Memory && r.PeakMB > megabytes(budget.Memory):
		return results.Outcome{Status: results.OutOfMemory, Reason: overMemory(budget), Cost: r.Cost}
	}
	return r.Outcome
}

// reset readies a run to be tried again. One that was cut short by accident keeps its checkpoint;
// one that used up its budget may not add a second to it.
func (f folder) reset(name string) error {
	r := f.readRecord(name)
	if r == nil {
		return nil
	}
	if r.Budget != nil && r.Status != results.Failed {
		if err := f.discard(name); err != nil {
			return err
		}
	}
	return os.Remove(f.path(recordFile(name)))
}

// discard moves a run aside first, as what a kill left of a half-removed one could not be resumed.
func (f folder) discard(name string) error {
	aside := f.path(jobsFolder, name+".discarded")
	err := errors.Join(os.RemoveAll(aside), os.RemoveAll(f.path(peaksFile(name))))
	if exists(f.path(runsFolder, name)) {
		err = errors.Join(err, os.Rename(f.path(runsFolder, name), aside), os.RemoveAll(aside))
	}
	return err
}

// Superseded counts the run folders under out that are not the comparison's, as their grid or inputs have changed.
func Superseded(out string, c *results.Comparison) int {
	present := map[string]bool{}
	for _, run := range c.Runs {
		present[strings.TrimPrefix(run.Folder, runsFolder+"/")] = true
	}
	entries, _ := os.ReadDir(filepath.Join(out, runsFolder))
	return len(slices.DeleteFunc(entries, func(entry os.DirEntry) bool { return present[entry.Name()] }))
}
