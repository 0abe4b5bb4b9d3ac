package popper

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"example.com/abl/adapters/internal/horn"
	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/logic/prolog"
	"example.com/abl/sdk/process"
)

var (
	stamp       = regexp.MustCompile(`(?m)^(\d+\.\ds|\d\d:\d\d:\d\d) |\r`) // of a log line, in Popper 5 or 4
	block       = regexp.MustCompile(`(?m)^(\*{10} SOLUTION \*{10}|New best hypothesis:)\n.*(?i:fn):(\d+) .*\n((?:[a-z].*\.\n)*)\*{20,}$`)
	noSolution  = regexp.MustCompile(`(?m)^NO SOLUTION$`)
	timeout     = regexp.MustCompile(`(?m)^TIMEOUT OF \d+ SECONDS EXCEEDED$`)
	missingPart = regexp.MustCompile(`(?m)^(ModuleNotFound|Import)Error: .{1,300}`)
	// SWI-Prolog skips a clause that it cannot load, and Popper learns on without it.
	skipped = regexp.MustCompile(`(?m)^ERROR: .*(bk|exs)\.pl:\d+.*`)
)

// Parse returns the progress blocks as well as the final one: they are all that a kill leaves, and
// Popper 5 may end by swapping a perfect program for a shorter, wrong one.
func (*system) Parse(task *horn.Task, result *process.Result) (*horn.Answer, error) {
	output := stamp.ReplaceAllString(result.Stderr+"\n"+result.Stdout, "")
	if complaint := missingPart.FindString(output); complaint != "" && result.Status > 0 {
		return nil, fmt.Errorf("%w (%q); %s", horn.ErrMissingPart, complaint, python.Advice)
	}
	if skipped.MatchString(output) {
		return nil, errors.New("it could not load all of the task")
	}
	answer := &horn.Answer{Outcome: sdk.Crashed, TimedOut: timeout.MatchString(output)}
	if noSolution.MatchString(output) {
		answer.Outcome = verdict(task, false)
	}
	for _, match := range slices.Backward(block.FindAllStringSubmatch(output, -1)) {
		program, err := parseProgram(match[3])
		if err != nil {
			return nil, err
		}
		answer.Programs = append(answer.Programs, program)
		if strings.Contains(match[1], "SOLUTION") {
			answer.Outcome = verdict(task, match[2] == "0")
		}
	}
	if answer.Outcome == sdk.Optimal && len(answer.Programs) == 0 {
		answer.Programs = [][]logic.Rule{nil} // no rule pays for itself
	}
	if answer.Outcome == sdk.Optimal && slices.ContainsFunc(task.Bodies, func(r horn.Relation) bool { return r.Repeats }) {
		answer.Outcome, answer.Limits = sdk.Feasible, []string{"Popper tries no literal that has one variable twice"}
	}
	return answer, nil
}

// verdict is what a finished search shows. Popper calls a program that misses positives a solution too.
func verdict(task *horn.Task, complete bool) sdk.Outcome {
	if complete || task.Noisy {
		return sdk.Optimal
	}
	return sdk.Infeasible
}

func parseProgram(text string) (program []logic.Rule, err error) {
	for line := range strings.Lines(text) {
		clause, err := prolog.ParseRule(line)
		if err != nil {
			return nil, err
		}
		program = append(program, clause)
	}
	return program, nil
}
