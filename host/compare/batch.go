package compare

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/kballard/go-shellquote"

	"example.com/abl/host/compare/slurm"
	"example.com/abl/sdk/mistake"
)

// cancelledFile tells a command that waits for Slurm not to submit again what has been cancelled.
const cancelledFile = "cancelled"

// A batch is a script, and beside it a file with a line for each of its jobs.
const batchScript = `#!/bin/sh
sed -n "${SLURM_ARRAY_TASK_ID}p" %s | %s
`

func jobsBeside(script string) string { return strings.TrimSuffix(script, ".sh") + ".jsonl" }

func (s *session) writeBatch(jobs []*job) (script string, err error) {
	var lines bytes.Buffer
	for _, j := range jobs {
		if err := json.NewEncoder(&lines).Encode(j); err != nil {
			return "", err
		}
	}
	script = filepath.Join(slurmFolder, strings.ToLower(rand.Text()[:nameDigits])+".sh")
	worker := shellquote.Join(append([]string{s.Host.Plugins.Executable}, s.Worker...)...)
	text := fmt.Appendf(nil, batchScript, shellquote.Join(s.folder.path(jobsBeside(script))), worker)
	return s.folder.path(script), errors.Join(s.folder.write(jobsBeside(script), lines.Bytes()), s.folder.write(script, text))
}

// queue has the same name by whichever links the folder is reached.
func (f folder) queue() slurm.Queue {
	path, _ := filepath.EvalSymlinks(string(f))
	return slurm.Queue{Name: fmt.Sprintf("abl-%.*s", nameDigits, digestOf(path))}
}

func (f folder) cancelled() bool { return exists(f.path(slurmFolder, cancelledFile)) }

// queued has, by the run's name, the task that is live, or else the latest that Slurm remembers.
func (f folder) queued(ctx context.Context) (map[string]slurm.Task, error) {
	tasks, err := f.queue().List(ctx)
	byName, batches := map[string]slurm.Task{}, map[string][]string{}
	for _, task := range tasks {
		names, read := batches[task.Script]
		if !read {
			names = namesIn(f.path(slurmFolder, filepath.Base(jobsBeside(task.Script))))
			batches[task.Script] = names
		}
		if task.Index < 1 || task.Index > len(names) {
			continue // of a comparison that was once in this place
		}
		if other := byName[names[task.Index-1]]; !task.State.Ended() || other.State.Ended() && task.Array > other.Array {
			byName[names[task.Index-1]] = task
		}
	}
	return byName, err
}

func namesIn(batch string) (names []string) {
	text, _ := os.ReadFile(batch)
	for line := range bytes.Lines(text) {
		var j struct{ Name string }
		_ = json.Unmarshal(line, &j)
		names = append(names, j.Name)
	}
	return names
}

// queuedIfAny does not mind that Slurm is out of reach, as the folder may have left the cluster.
func (f folder) queuedIfAny(ctx context.Context) map[string]slurm.Task {
	if !exists(f.path(slurmFolder)) {
		return nil
	}
	queued, _ := f.queued(ctx)
	return queued
}

func (s *session) refuseQueued(ctx context.Context) error {
	for _, task := range s.folder.queuedIfAny(ctx) {
		if !task.State.Ended() {
			return mistake.Errorf("%s still has runs in Slurm: add --on slurm to wait for them, or stop them with --cancel", s.request.Out)
		}
	}
	return nil
}
