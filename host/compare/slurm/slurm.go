// Package slurm submits, lists and cancels job arrays, by Slurm's own commands.
package slurm

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"

	"example.com/abl/sdk/mistake"
)

// MostTasks is the largest array that Slurm's default MaxArraySize allows.
const MostTasks = 1000

// A Queue is the jobs of one name. Slurm is its only memory, so no job is lost to a kill of the submitter.
type Queue struct{ Name string }

// An Array is a script to be run for the indices from 1 to Size.
type Array struct {
	Script  string // its absolute path
	Size    int
	AtOnce  int // 0 for no limit
	Options []string
}

// A Task is one index of an array.
type Task struct {
	Array, Index int
	State        State
	Reason       string // why it waits
	Script       string
}

// NoReason is the Reason of a task that is not held back.
const NoReason = "None"

// State is as squeue prints it. The empty one is that of a task which Slurm has forgotten.
type State string

// The states that callers tell apart.
const (
	Completed   State = "COMPLETED"
	Preempted   State = "PREEMPTED"
	Timeout     State = "TIMEOUT"
	OutOfMemory State = "OUT_OF_MEMORY"
)

// Ended reports whether a task neither runs nor will.
func (s State) Ended() bool {
	return slices.Contains([]State{"", Completed, Preempted, Timeout, OutOfMemory, "BOOT_FAIL", "CANCELLED", "DEADLINE", "FAILED", "NODE_FAIL"}, s)
}

// Log is the file that gets the output of one index of a script.
func Log(script, index string) string {
	return strings.TrimSuffix(script, ".sh") + "-" + index + ".log"
}

// Submit returns the array's id.
func (q Queue) Submit(ctx context.Context, a Array) (int, error) {
	indices := fmt.Sprintf("--array=1-%d", a.Size)
	if a.AtOnce > 0 {
		indices += fmt.Sprintf("%%%d", a.AtOnce)
	}
	log := "--output=" + Log(strings.ReplaceAll(a.Script, "%", "%%"), "%a")
	ours := []string{"--parsable", "--job-name=" + q.Name, indices, a.Script} // last, so that they hold
	output, err := call(ctx, "sbatch", slices.Concat([]string{"--requeue", "--open-mode=append", log}, a.Options, ours)...)
	if err != nil {
		return 0, mistake.Mark(err) // it is the options that sbatch refuses
	}
	digits, _, _ := strings.Cut(strings.TrimSpace(output), ";")
	id, err := strconv.Atoi(digits)
	if err != nil {
		return 0, fmt.Errorf("sbatch printed %q in place of a job's id", output)
	}
	return id, nil
}

// List has the tasks that wait or run, and those that ended in the last few minutes.
func (q Queue) List(ctx context.Context) ([]Task, error) {
	output, err := call(ctx, "squeue", "--noheader", "--all", "--array", "--states=all", "--name="+q.Name, "--format=%F|%K|%T|%r|%o")
	if err != nil {
		return nil, err
	}
	return parseTasks(output)
}

func parseTasks(output string) (tasks []Task, err error) {
	for line := range strings.Lines(output) {
		fields := strings.SplitN(strings.TrimSpace(line), "|", 5)
		if len(fields) < 5 {
			return nil, fmt.Errorf("squeue printed %q in place of a job", line)
		}
		array, _ := strconv.Atoi(fields[0])
		if index, err := strconv.Atoi(fields[1]); err == nil { // the rest of a cancelled array has none
			tasks = append(tasks, Task{array, index, State(fields[2]), fields[3], fields[4]})
		}
	}
	return tasks, nil
}

// Cancel cancels every task.
func (q Queue) Cancel(ctx context.Context) error {
	_, err := call(ctx, "scancel", "--name="+q.Name)
	return err
}

func call(ctx context.Context, program string, args ...string) (string, error) {
	var complaints bytes.Buffer
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Stderr = &complaints
	// A user's defaults for looking at the queue would hide some of our jobs.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return strings.HasPrefix(entry, "SQUEUE_") || strings.HasPrefix(entry, "SCANCEL_")
	})
	output, err := cmd.Output()
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return "", mistake.Errorf("%s is not on PATH: give this command on a machine that submits to Slurm", program)
	case err != nil:
		return "", fmt.Errorf("%s failed (%w): %s", program, err, strings.TrimSpace(complaints.String()))
	}
	return string(output), nil
}
