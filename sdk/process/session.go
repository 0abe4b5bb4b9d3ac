package process

import (
	"context"
	"io"
	"os"
)

// A Session is a running program that answers questions. Once it has ended, for whatever reason,
// writing fails and reading reaches the end.
type Session struct {
	Stdin  io.Writer
	Stdout io.Reader

	stop   func()
	ended  chan struct{}
	result *Result
	err    error
}

// Start is Run in the background, with standard input and output left to the caller, who must
// Close the session.
func (r *Runner) Start(ctx context.Context, command Command) (*Session, error) {
	theirStdin, stdin, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	stdout, theirStdout := io.Pipe()
	command.stdin, command.stdout = theirStdin, theirStdout
	ctx, cancel := context.WithCancel(ctx)
	context.AfterFunc(ctx, func() { _ = theirStdout.Close() }) // so that unread output holds nothing up
	s := &Session{Stdin: stdin, Stdout: stdout, stop: cancel, ended: make(chan struct{})}
	go func() {
		defer cancel()
		s.result, s.err = r.Run(ctx, &command)
		_, _ = theirStdin.Close(), stdin.Close()
		close(s.ended)
	}()
	return s, nil
}

// Close kills the program if it is still running, and then returns context.Canceled.
// Otherwise it says how the program ended, as Run does.
func (s *Session) Close() (*Result, error) {
	s.stop()
	<-s.ended
	return s.result, s.err
}
