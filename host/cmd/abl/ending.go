package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/kballard/go-shellquote"

	"example.com/abl/host/run"
	"example.com/abl/sdk/mistake"
	"example.com/abl/sdk/process"
)

// The exit statuses.
const (
	succeeded = 0
	failed    = 1
	mistaken  = 2
)

// errReported ends a command that has already printed the user's mistakes.
var errReported = mistake.Errorf("reported")

// untilSignalled returns a context that ends at the first request to stop. A second ends the
// process at once, and the wardens clean up after it.
func untilSignalled(display io.Writer) context.Context {
	requests := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		requests = append(requests, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), requests...)
	context.AfterFunc(ctx, func() {
		signal.Ignore(syscall.SIGPIPE) // Ctrl-C ends the rest of a pipeline too, while there is still a run to save
		stop()
		time.Sleep(time.Second)
		fmt.Fprintln(display, "Stopping. Press Ctrl-C again to stop at once.")
	})
	return ctx
}

// complain says why a command failed and what to do, and returns the exit status.
func complain(ctx context.Context, err error) (status int) {
	status, message, full := failed, err.Error(), fullDisk.FindString(err.Error())
	switch {
	case ctx.Err() != nil:
		message = "interrupted"
	case errors.Is(err, errReported):
		return mistaken
	case full != "": // without a traceback, or the other writes that failed alike
		message = full + "\nMake room on that disk."
		if strings.Contains(full, process.PrivatePrefix(process.TempRoot())) {
			message += " It holds the temporary folder, which TMPDIR can move."
		}
	case mistake.Is(err):
		status = mistaken
	}
	fmt.Fprintln(os.Stderr, "abl:", message)
	if stopped, ok := errors.AsType[*run.Stopped](err); ok {
		advice := "To carry on"
		if status == mistaken {
			advice = "If you change its task or settings, give another --out. Otherwise, to carry on"
		}
		fmt.Fprintf(os.Stderr, "The run is kept in %s. %s from its last checkpoint:\n  %s\n", stopped.Folder, advice, resumeLine(os.Args, stopped.Folder))
	}
	return status
}

// fullDisk matches a line by the system's words, since those are all that is left of a plugin's error.
var fullDisk = regexp.MustCompile(fmt.Sprintf(`(?im)^.*[:\]] (%v|%v|%v)( \(.*)?$`, syscall.ENOSPC, syscall.EDQUOT, syscall.EFBIG))

// resumeLine is the command line that started a run, changed to resume it.
func resumeLine(args []string, folder string) string {
	given := func(flag string) bool {
		return slices.ContainsFunc(args, func(arg string) bool { return arg == flag || strings.HasPrefix(arg, flag+"=") })
	}
	if !given("--out") {
		args = slices.Concat(args, []string{"--out", folder})
	}
	if !given("--resume") {
		args = slices.Concat(args, []string{"--resume"})
	}
	return shellquote.Join(args...)
}
