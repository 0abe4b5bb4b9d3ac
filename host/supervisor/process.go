package supervisor

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"runtime"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	child "example.com/abl/sdk/process"
)

// processName is the name under which go-plugin logs a process's standard error.
const processName = "process"

// A process runs a plugin for go-plugin, whose own runner would lose the exit status, leave the
// plugin's children running, and wait for as long as one of them held a pipe.
type process struct {
	cmd              *exec.Cmd
	ward             *child.Ward
	scratch, sockets string

	output         tail
	firstLine      atomic.Pointer[string] // of standard output
	stdout, stderr io.ReadCloser          // for go-plugin

	// killed is cancelled to end the process. It may come before the start.
	killed context.Context
	cancel context.CancelFunc
	reason atomic.Pointer[error] // why we ended it, if we did
	ended  chan struct{}
}

func newProcess(cmd *exec.Cmd) (*process, error) {
	p := &process{cmd: cmd, scratch: child.PrivateName(child.TempRoot()), sockets: child.PrivateName(socketRoot()), ended: make(chan struct{})}
	var err error
	if p.ward, err = child.NewWard(p.scratch, p.sockets); err != nil {
		return nil, err
	}
	cmd.Env = append(cmd.Env, "TMPDIR="+p.scratch)
	p.killed, p.cancel = context.WithCancel(context.Background())
	return p, nil
}

// socketRoot leaves room in a socket's path, of 103 bytes at most on macOS, for the 55 that we
// and go-plugin add. On Windows go-plugin uses a port instead.
func socketRoot() string {
	if root := child.TempRoot(); len(root) <= 103-55 || runtime.GOOS == "windows" {
		return root
	}
	return "/tmp"
}

func (p *process) Start(context.Context) error {
	stdout, stdoutWriter := io.Pipe()
	stderr, stderrWriter := io.Pipe()
	p.cmd.Stdout, p.cmd.Stderr = stdoutWriter, io.MultiWriter(&p.output, stderrWriter)
	p.cmd.WaitDelay = time.Second / 4 // for a child that holds the pipes after the plugin is gone
	if err := p.ward.Start(p.cmd); err != nil {
		p.blame(fmt.Errorf("cannot be run: %w", err))
		close(p.ended)
		return err
	}
	handshake, handshakeWriter := io.Pipe()
	p.stdout, p.stderr = handshake, stderr
	var reading sync.WaitGroup
	reading.Go(func() { p.readStdout(stdout, handshakeWriter) })
	context.AfterFunc(p.killed, func() { _ = p.cmd.Process.Kill() })
	go func() {
		_ = p.cmd.Wait() // fate reads the status
		_, _ = stdoutWriter.Close(), stderrWriter.Close()
		reading.Wait()
		p.ward.Clear()
		close(p.ended)
	}()
	return nil
}

// readStdout gives go-plugin the first line only, as it stops reading at a long one.
func (p *process) readStdout(stdout io.Reader, handshake io.WriteCloser) {
	reader := bufio.NewReader(stdout)
	first, _ := reader.ReadSlice('\n')
	p.firstLine.Store(new(string(first)))
	_, _ = handshake.Write(first)
	_ = handshake.Close()
	_, _ = reader.WriteTo(&p.output)
}

// greeting is the first line of standard output, with its newline, or "" if there was none.
func (p *process) greeting() string {
	if line := p.firstLine.Load(); line != nil {
		return *line
	}
	return ""
}

// blame records why the process is about to end. The first reason stands.
func (p *process) blame(reason error) { p.reason.CompareAndSwap(nil, &reason) }

func (p *process) kill(reason error) {
	p.blame(reason)
	p.cancel()
}

// killAfter kills the process unless the timer is stopped first.
func (p *process) killAfter(limit time.Duration, failure string) *time.Timer {
	return time.AfterFunc(limit, func() { p.kill(fmt.Errorf("%s within %v", failure, limit)) })
}

// fate says how an ended process came to end, in words that follow its name.
func (p *process) fate() error {
	if reason := p.reason.Load(); reason != nil {
		return *reason
	}
	if p.output.matches(noMemory) {
		return errors.New("ran out of memory; allow it more (see ulimit -v), or give it less to do, such as a smaller network or fewer threads")
	}
	if p.greeting() == "" {
		return fmt.Errorf("ended before its handshake (%v)", p.cmd.ProcessState)
	}
	return errors.New(child.Crash(p.cmd.ProcessState.String()))
}

// The rest of runner.Runner.

func (p *process) Wait(context.Context) error {
	<-p.ended
	return nil
}

// Kill is go-plugin giving up. A process that printed nothing is left to end by itself or by a
// deadline, so that its own exit status is the one reported.
func (p *process) Kill(context.Context) error {
	if p.greeting() != "" {
		p.cancel()
	}
	return nil
}

func (p *process) ID() string {
	if p.cmd.Process == nil {
		return ""
	}
	return strconv.Itoa(p.cmd.Process.Pid)
}

func (p *process) Name() string                    { return processName }
func (p *process) Stdout() io.ReadCloser           { return p.stdout }
func (p *process) Stderr() io.ReadCloser           { return p.stderr }
func (p *process) Diagnose(context.Context) string { return "" }

func (p *process) PluginToHost(network, address string) (string, string, error) {
	return network, address, nil
}

func (p *process) HostToPlugin(network, address string) (string, string, error) {
	return network, address, nil
}
