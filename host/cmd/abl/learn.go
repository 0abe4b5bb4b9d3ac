package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"example.com/abl/host/internal/readable"
	"example.com/abl/host/learn"
)

// mostNamed is how many examples, or notes, the summary of abl learn lists.
const mostNamed = 10

func (a *app) learnCommand() *cobra.Command {
	var request learn.Request
	var asJSON bool
	command := &cobra.Command{
		Use:   "learn PATH",
		Short: "Learn rules alone, from a Popper folder or a .las file",
		Example: `  abl learn family/ > rules.pl
  abl learn task.las --with fastlas --timeout 1m
  abl learn family/ --expect 'aunt(A,B) :- sister(A,C), parent(C,B).'`,
		Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			request.Path, request.Threads, request.Trust = args[0], a.host.Threads, a.host.Trust
			return a.learnRules(command.Context(), &request, asJSON)
		},
	}
	flags := command.Flags()
	flags.StringVar(&request.Plugin, "with", "builtin", "the induction `plugin`")
	flags.DurationVar(&request.Timeout, "timeout", 10*time.Minute, "after which the best so far is the answer; 0 for none")
	flags.StringArrayVar(&request.Settings, "set", nil, "noisy, effort or an option of the plugin, as `KEY=VALUE`; may be repeated")
	flags.StringArrayVar(&request.Expected, "expect", nil, "say why this `rule` was not learned; repeat it for a program of several")
	flags.StringVar(&request.Out, "out", "", "a new `folder` for the rules, result.json, and the solver's input and output")
	flags.BoolVar(&asJSON, "json", false, "print the whole result as JSON in place of the rules")
	a.hostFlags(command)
	return command
}

func (a *app) learnRules(ctx context.Context, request *learn.Request, asJSON bool) error {
	result, err := learn.Learn(ctx, &a.host.Plugins, request)
	if result == nil {
		return err
	}
	var printed error
	if asJSON {
		printed = printJSON(result)
	} else {
		_, printed = fmt.Print(result.Program())
	}
	var p page
	p.learned(result)
	fmt.Fprint(os.Stderr, p.String())
	return cmp.Or(err, printed, result.Err())
}

func (p *page) learned(result *learn.Result) {
	p.some("note: ", result.Notes)
	if !result.Found && result.Failure != "" {
		return
	}
	by := fmt.Sprintf("%s, by %s in %.2f s", result.Status, cmp.Or(result.Solver, result.Plugin), result.Seconds)
	switch {
	case result.Found:
		p.linef("%s: %s", by, tally(result.Rules, result.Account, result.Examples))
	case len(result.Nearest) > 0:
		p.linef("%s. What comes nearest: %s", by, tally(result.Nearest, result.Account, result.Examples))
		p.some("  ", result.Nearest)
	default:
		p.linef("%s", by)
	}
	p.uncovered(result.Missed, result.Wrong)
	if result.Expected != nil {
		p.expectation(result.Expected, result.Examples)
	}
}

func tally(rules []string, account *learn.Account, examples int) string {
	covered := examples - len(account.Missed) - len(account.Wrong)
	text := fmt.Sprintf("%s, length %d, %d of %d examples right", readable.Count(len(rules), "rule"), account.Length, covered, examples)
	if account.Penalty > 0 {
		text += fmt.Sprintf(", penalty %d", account.Penalty)
	}
	return text
}

func (p *page) uncovered(missed, wrong []string) {
	if len(missed) > 0 {
		p.linef("Examples that no rule covers: %d", len(missed))
		p.some("  ", missed)
	}
	if len(wrong) > 0 {
		p.linef("Examples that come out wrong: %d", len(wrong))
		p.some("  ", wrong)
	}
}

var standings = map[string]string{
	"better": "That scores better than the result.",
	"equal":  "That scores as well as the result.",
	"worse":  "That scores worse than the result.",
}

func (p *page) expectation(expected *learn.Expectation, examples int) {
	p.paragraphf("Expected: %s", strings.Join(expected.Rules, " "))
	p.exclusions(expected.Excluded)
	p.linef("%s. %s", tally(expected.Rules, expected.Account, examples), standings[expected.Standing])
	p.uncovered(expected.Missed, expected.Wrong)
}

func (p *page) exclusions(reasons []string) {
	if len(reasons) == 0 {
		p.linef("The bias allows it.")
		return
	}
	p.linef("The bias excludes it:")
	p.some("  ", reasons)
}

// some writes the first few lines of a list.
func (p *page) some(prefix string, lines []string) {
	for _, line := range lines[:min(len(lines), mostNamed)] {
		p.linef("%s%s", prefix, line)
	}
	if len(lines) > mostNamed {
		p.linef("%sand %d more, which --json lists", prefix, len(lines)-mostNamed)
	}
}
