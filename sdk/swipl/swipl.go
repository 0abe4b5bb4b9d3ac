// Package swipl evaluates background that needs full Prolog, in a long-lived SWI-Prolog.
//
// Unless it is trusted, a program is loaded and called under library(sandbox), which guard.pl
// narrows. Every call has a limit on inferences, so that one which loops is undecided whatever the
// machine's speed.
package swipl

import (
	"bufio"
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/logic/prolog"
	"example.com/abl/sdk/mistake"
	"example.com/abl/sdk/process"
)

// The limits of a call.
const (
	solveInferences = 100_000 // for each answer
	mostAnswers     = 1000
	proveInferences = 1_000_000
	loadTime        = time.Minute // which only a directive that loops can take
	stallSeconds    = 4           // of CPU time, for a thousand inferences
)

//go:embed driver.pl
var driver string

//go:embed conclude.pl
var conclude string

//go:embed guard.pl
var guard string

// An Engine holds a program. It takes one call at a time. Close it after use.
type Engine struct {
	session *process.Session
	replies *bufio.Reader
	names   *strings.Replacer // from the paths that Prolog knows to the sources' own names
	files   string
	ctx     context.Context //nolint:containedctx // the process lives as long
}

// Start loads a program, which runs until ctx ends. That SWI-Prolog is missing, or refuses the program, is a mistake.
func Start(ctx context.Context, sources []sdk.Source, trusted bool) (*Engine, error) {
	path, err := process.SWIProlog.Find("")
	if err != nil {
		return nil, err
	}
	files, requests := map[string]string{"driver.pl": driver, "conclude.pl": conclude, "guard.pl": guard}, []string{"confine"}
	if trusted {
		requests = []string{"trust"}
	}
	requests = append(requests, fmt.Sprintf("watch(%d)", stallSeconds))
	var names []string
	for i, source := range sources {
		// A trusted program may load its neighbours.
		absolute, err := filepath.Abs(source.Name)
		if err != nil {
			return nil, err
		}
		file := fmt.Sprintf("source%d.pl", i)
		files[file], names = source.Text, append(names, absolute, source.Name)
		requests = append(requests, fmt.Sprintf("load('%s',%s)", file, prolog.FormatTerm(logic.String(absolute))))
	}
	session, err := new(process.Runner).Start(ctx, process.Command{
		Name: process.SWIProlog.Name, Path: path, Files: files,
		Args: []string{"-q", "-f", "none", "--no-packs", "--no-tty", "-g", "serve", "-t", "halt", "driver.pl"},
	})
	if err != nil {
		return nil, err
	}
	e := &Engine{session: session, replies: bufio.NewReader(session.Stdout), names: strings.NewReplacer(names...), files: sdk.NamesOf(sources), ctx: ctx}
	return e, e.load(requests)
}

func (e *Engine) load(requests []string) (err error) {
	watch := time.AfterFunc(loadTime, e.Close)
	for i := 0; i < len(requests) && err == nil; i++ {
		_, err = e.ask(requests[i])
	}
	if !watch.Stop() {
		err = mistake.Errorf("SWI-Prolog was still loading %s after %v; look for a directive that loops", e.files, loadTime)
	}
	if err != nil {
		e.Close()
	}
	return err
}

// Close ends the process.
func (e *Engine) Close() { _, _ = e.session.Close() }

func (e *Engine) ask(request string) (string, error) {
	if _, err := io.WriteString(e.session.Stdin, request+".\n"); err != nil {
		return "", e.failure()
	}
	line, err := e.replies.ReadString('\n')
	if err != nil {
		return "", e.failure()
	}
	if seconds, stalled := strings.CutPrefix(strings.TrimSpace(line), "!stalled: "); stalled {
		e.Close()
		return "", mistake.Errorf("%s spent over %s CPU seconds on a few steps of %s; look for arithmetic on huge numbers", process.SWIProlog.Name, seconds, e.files)
	}
	if reason, refused := strings.CutPrefix(line, "!"); refused {
		return "", refusal(e.names.Replace(strings.TrimSpace(reason)))
	}
	return strings.TrimSpace(line), nil
}

func (e *Engine) failure() error {
	result, err := e.session.Close()
	if err = cmp.Or(e.ctx.Err(), err); err != nil {
		return err
	}
	if result.Ending == process.OutOfMemory || strings.Contains(result.Stderr, "Could not allocate memory") {
		return mistake.Errorf("%s ran out of memory on %s; look for a goal that builds ever more", process.SWIProlog.Name, e.files)
	}
	return result.Failure(process.SWIProlog.Name)
}

// A CaseError is how a program fails on one case.
type CaseError struct {
	Case   int // counted from 0, through all the scenes
	Reason string
}

func (e *CaseError) Error() string { return fmt.Sprintf("in case %d, %s", e.Case+1, e.Reason) }

func refusal(reason string) error {
	if match := caseNumber.FindStringSubmatch(reason); match != nil {
		number, _ := strconv.Atoi(match[1])
		return mistake.Mark(&CaseError{number, match[2]})
	}
	if strings.Contains(strings.ToLower(reason), "sandbox") {
		reason += "; pass --trust if you trust this task"
	}
	if position := leadingPosition.FindString(reason); position != "" {
		return mistake.Errorf("%s", lastPosition.FindString(position)+"SWI-Prolog refuses the program: "+reason[len(position):])
	}
	return mistake.Errorf("SWI-Prolog refuses the program: %s", reason)
}

// A mistake starts with its position. Prolog may give the clause's line, and then the place within it.
var (
	caseNumber      = regexp.MustCompile(`^case (\d+): (.*)`)
	leadingPosition = regexp.MustCompile(`^(?:[^\s:]+(?::\d+)+: )+`)
	lastPosition    = regexp.MustCompile(`\S+ $`)
)
