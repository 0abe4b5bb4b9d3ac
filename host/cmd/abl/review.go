package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/kballard/go-shellquote"
	"golang.org/x/term"

	"example.com/abl/host/loop"
	"example.com/abl/host/progress"
	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/logic/analysis"
	"example.com/abl/sdk/mistake"
)

// reviewAtTerminal returns a loop.Job's Review that asks the user.
func (a *app) reviewAtTerminal() (func(context.Context, *loop.Proposal) ([]string, error), error) {
	if !term.IsTerminal(int(os.Stdin.Fd())) || !term.IsTerminal(int(os.Stderr.Fd())) {
		return nil, mistake.Errorf("--review needs a terminal; without one, list the rules to keep in induction.pin and those to reject in induction.forbid")
	}
	r := &reviewer{answers: bufio.NewScanner(os.Stdin), out: os.Stderr, edit: a.edit}
	return func(ctx context.Context, proposal *loop.Proposal) ([]string, error) {
		a.display.Clear()
		return r.review(ctx, proposal)
	}, nil
}

type reviewer struct {
	answers *bufio.Scanner
	out     io.Writer
	edit    func(ctx context.Context, text string) (string, error)
}

const (
	draftFile    = "learned.lp"
	draftHeading = "% The rules to learn. Change, add or delete any; conflicts are resolved afterwards.\n"
)

func (r *reviewer) review(ctx context.Context, proposal *loop.Proposal) ([]string, error) {
	fmt.Fprint(r.out, describe(proposal))
	draft := draftHeading + strings.Join(proposal.Rules, "\n") + "\n"
	for {
		answer, err := r.ask(ctx, "\n[a]ccept, [r]eject or [e]dit the proposal? ")
		if err != nil {
			return nil, err
		}
		switch answer {
		case "a", "accept":
			return proposal.Rules, nil
		case "r", "reject":
			return nil, nil
		case "e", "edit":
			rules, err := r.revise(ctx, &draft, proposal)
			if err == nil {
				return rules, nil
			}
			fmt.Fprintln(r.out, err)
		}
	}
}

func describe(proposal *loop.Proposal) string {
	var p page
	p.linef("")
	if diff := udiff.Unified("your program", "proposed", proposal.Before, proposal.After); diff != "" {
		p.WriteString(diff)
	} else {
		p.linef("No change to the program is proposed.")
	}
	p.conflicts(proposal.Conflicts)
	p.paragraphf("Evidence")
	for _, figure := range proposal.Evidence {
		p.linef("  %-28s %s", figure.Name, progress.Number(figure.Value))
	}
	return p.String()
}

// ask reads in the background, so that Ctrl-C ends the wait.
func (r *reviewer) ask(ctx context.Context, question string) (string, error) {
	fmt.Fprint(r.out, question)
	answered := make(chan bool, 1)
	go func() { answered <- r.answers.Scan() }()
	select {
	case <-ctx.Done():
		return "", ctx.Err()
	case ok := <-answered:
		if !ok {
			return "", errors.New("the review got no answer")
		}
		return strings.ToLower(strings.TrimSpace(r.answers.Text())), nil
	}
}

// revise lets the user edit the draft, which keeps their text even if it is wrong, and returns its rules.
func (r *reviewer) revise(ctx context.Context, draft *string, proposal *loop.Proposal) (rules []string, err error) {
	text, err := r.edit(ctx, *draft)
	if err != nil {
		return nil, err
	}
	*draft = text
	edited, err := logic.Parse(draftFile, text)
	if err != nil {
		return nil, err
	}
	if len(edited.Definitions)+len(edited.Directives) > 0 {
		return nil, errors.New("only rules can be learned: remove the statements that start with #")
	}
	for _, rule := range edited.Rules {
		rules = append(rules, rule.String())
	}
	if err := vet(sdk.Source{Name: "your program", Text: proposal.Before}, sdk.Source{Name: draftFile, Text: text}); err != nil {
		return nil, err
	}
	return rules, proposal.Try(ctx, rules)
}

// vet finds the common faults at their lines in the draft, which the reasoner never sees.
func vet(sources ...sdk.Source) error {
	rules, err := logic.ParseRules(sources...)
	if err != nil {
		return err
	}
	for _, rule := range rules {
		if err := analysis.Safe(rule); err != nil {
			return err
		}
	}
	return analysis.NewGraph(rules).Stratified()
}

// edit runs the user's editor on a text.
func (a *app) edit(ctx context.Context, text string) (string, error) {
	folder, remove, err := a.host.Plugins.TempDir()
	if err != nil {
		return "", err
	}
	defer remove()
	path := filepath.Join(folder, draftFile)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		return "", err
	}
	usual := "vi"
	if runtime.GOOS == "windows" {
		usual = "notepad"
	}
	editor := cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR"), usual)
	words, err := shellquote.Split(editor)
	if err != nil || len(words) == 0 {
		return "", fmt.Errorf("the editor %q is not a command", editor)
	}
	command := exec.CommandContext(ctx, words[0], append(words[1:], path)...)
	command.Stdin, command.Stdout, command.Stderr = os.Stdin, os.Stderr, os.Stderr // standard output is for the result
	if err := command.Run(); err != nil {
		return "", fmt.Errorf("running the editor %s: %w", editor, err)
	}
	edited, err := os.ReadFile(path)
	return string(edited), err
}
