// Package process runs other people's programs: it finds an installation, runs it under our own
// limits of time, memory and output, leaves no process or file behind, and keeps a transcript.
package process

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

const (
	// DefaultMemory is the limit of a Runner that sets none, in bytes.
	DefaultMemory = 4 << 30

	usageInterval = 100 * time.Millisecond
	pipeGrace     = time.Second / 4 // for a child that holds the pipes after its parent is gone
	quotedLines   = 10
	quotedWidth   = 300
)

// A Command is one call of a program. It runs in a private folder, which holds Files and is its
// temporary folder too.
type Command struct {
	Name    string            `json:"name"`              // of the system, for messages and transcripts
	Version string            `json:"version,omitempty"` // of the system, if known
	Path    string            `json:"path"`
	Args    []string          `json:"args"`
	Env     []string          `json:"env,omitempty"`    // added to our own environment
	Files   map[string]string `json:"-"`                // by name
	Timeout time.Duration     `json:"timeout_ns"`       // after which it is killed; 0 for none
	CPU     time.Duration     `json:"cpu_ns,omitempty"` // of it and its children, likewise
	// Strays starts the paths of any files that it keeps outside its folder, with %d for its process id.
	Strays string `json:"strays,omitempty"`

	stdin  io.Reader // of a Session
	stdout io.Writer
}

// SoftLimit is the time to offer a program, so that it can answer before a Command's Timeout.
func SoftLimit(timeout time.Duration) time.Duration {
	if timeout == 0 {
		return 1000 * time.Hour
	}
	return timeout - min(timeout/4, 5*time.Second)
}

// Ending says how a program came to end.
type Ending string

// The endings. In the last three, we killed it.
const (
	Exited      Ending = "exited" // by itself, with any status
	Signalled   Ending = "signalled"
	TimedOut    Ending = "timed out"
	OutOfMemory Ending = "out of memory"
	Flooded     Ending = "flooded"
)

// A Result is what a program did. Of a long stream it has the first and the last lines.
type Result struct {
	Ending  Ending        `json:"ending"`
	Status  int           `json:"status"` // -1 unless it exited
	Signal  string        `json:"signal,omitempty"`
	Elapsed time.Duration `json:"elapsed_ns"`
	Stdout  string        `json:"-"`
	Stderr  string        `json:"-"`
	// Transcript is the folder in which the call is kept, if any.
	Transcript string `json:"-"`
}

// Succeeded reports whether the program exited with status 0, which says little of its answer.
func (r *Result) Succeeded() bool { return r.Ending == Exited && r.Status == 0 }

// Fate says how the program ended, in words that follow its name.
func (r *Result) Fate() string {
	switch r.Ending {
	case TimedOut:
		return "was stopped at its time limit"
	case OutOfMemory:
		return "was stopped at its memory limit"
	case Flooded:
		return fmt.Sprintf("was stopped after printing %d MB", floodBytes>>20)
	case Signalled:
		return Crash(r.Signal)
	}
	if r.Status != 0 {
		return fmt.Sprintf("crashed (exit status %d)", r.Status)
	}
	return "printed no answer that we can read"
}

// Crash words the status, as os.ProcessState prints it, of a program that should not have ended.
func Crash(status string) string {
	if status == "signal: killed" {
		return "was killed (" + status + "), by someone or by a system that is out of memory"
	}
	return "crashed (" + status + ")"
}

// Failure is the error for a program that gave no answer. It quotes the last output.
func (r *Result) Failure(name string) error {
	message := name + " " + r.Fate()
	if r.Transcript != "" {
		message += "; the transcript is in " + r.Transcript
	}
	if last := lastLines(r.Stdout) + lastLines(r.Stderr); last != "" {
		message += "; its last output:" + last
	}
	return errors.New(message)
}

func lastLines(text string) string {
	lines := strings.FieldsFunc(text, func(r rune) bool { return r == '\n' || r == '\r' })
	var quoted strings.Builder
	for _, line := range lines[max(0, len(lines)-quotedLines):] {
		fmt.Fprintf(&quoted, "\n  %.*s", quotedWidth, strings.Map(printable, line))
	}
	return quoted.String()
}

// printable keeps a program's output from steering the user's terminal.
func printable(r rune) rune {
	if r < ' ' || r >= 0x7f && r < 0xa0 {
		return ' '
	}
	return r
}

// A Runner runs commands. It is safe for concurrent use.
type Runner struct {
	Memory      uint64 // bytes that a program and its children may hold together; 0 for DefaultMemory
	Transcripts string // the folder in which each call is kept; "" keeps none
}

// Run runs a command to its end. An error means that it could not run, or that ctx ended.
func (r *Runner) Run(ctx context.Context, command *Command) (*Result, error) {
	transcript, err := r.beginTranscript(command)
	if err != nil {
		return nil, fmt.Errorf("keeping the transcript of %s: %w", command.Name, err)
	}
	result, err := r.supervise(ctx, command)
	if err != nil {
		return nil, fmt.Errorf("running %s: %w", command.Name, err)
	}
	result.Transcript = transcript
	if err := endTranscript(command, result); err != nil {
		return nil, fmt.Errorf("keeping the transcript of %s: %w", command.Name, err)
	}
	return result, nil
}

func (r *Runner) supervise(ctx context.Context, command *Command) (*Result, error) {
	folder := PrivateName(TempRoot())
	ward, err := NewWard(folder)
	if err != nil {
		return nil, err
	}
	defer ward.Clear()
	if err := writeFiles(folder, command.Files); err != nil {
		return nil, err
	}
	flood := make(chan struct{}, 1)
	stdout, stderr := &capture{flood: flood}, &capture{flood: flood}
	cmd := exec.Command(command.Path, command.Args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = folder, stdout, stderr, pipeGrace
	if command.stdin != nil {
		cmd.Stdin, cmd.Stdout = command.stdin, command.stdout
	}
	cmd.Env = append(append(cmd.Environ(), "TMPDIR="+folder, "TMP="+folder, "TEMP="+folder), command.Env...)
	began := time.Now()
	if err := ward.Start(cmd); err != nil {
		return nil, err
	}
	if command.Strays != "" {
		ward.adopt(fmt.Sprintf(command.Strays, cmd.Process.Pid))
	}
	ended := make(chan struct{})
	go func() {
		_ = cmd.Wait() // ProcessState has the status
		close(ended)
	}()
	ending := r.watch(ctx, ward, command, ended, flood)
	_ = cmd.Process.Kill() // in case it left the group
	ward.Clear()
	<-ended
	result := &Result{Ending: ending, Status: cmd.ProcessState.ExitCode(), Elapsed: time.Since(began), Stdout: stdout.String(), Stderr: stderr.String()}
	if cmd.ProcessState.Exited() && ending == Exited {
		return result, ctx.Err()
	}
	if result.Status = -1; ending == Exited {
		result.Ending, result.Signal = Signalled, cmd.ProcessState.String()
	}
	return result, ctx.Err()
}

// watch waits until the program or ctx ends, or a limit is passed.
func (r *Runner) watch(ctx context.Context, ward *Ward, command *Command, ended, flood <-chan struct{}) Ending {
	var deadline <-chan time.Time
	if command.Timeout != 0 {
		deadline = time.After(command.Timeout)
	}
	for measure := time.Tick(usageInterval); ; {
		select {
		case <-ended:
			return Exited
		case <-ctx.Done():
			return TimedOut
		case <-deadline:
			return TimedOut
		case <-flood:
			return Flooded
		case <-measure:
			if memory, cpu := ward.group.usage(); memory > cmp.Or(r.Memory, DefaultMemory) {
				return OutOfMemory
			} else if command.CPU != 0 && cpu > command.CPU {
				return TimedOut
			}
		}
	}
}

func writeFiles(folder string, files map[string]string) error {
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o666); err != nil {
			return err
		}
	}
	return nil
}
