// Package define is the first stage of abductive subconcept learning (Han et al., 2023): it learns a
// definition from symbolic examples, and makes its body literals the concepts to perceive.
// The paper uses Metagol and one clause; here any inducer will do, and so will several clauses.
package define

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"example.com/abl/host/learn"
	"example.com/abl/host/supervisor"
	"example.com/abl/host/task"
	"example.com/abl/sdk"
	"example.com/abl/sdk/ilp"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/mistake"
)

// mostShown caps the examples that a message names.
const mostShown = 3

// Learn learns what the settings' Define asks for. It keeps the search's files in out, a new folder.
func Learn(ctx context.Context, plugins *supervisor.Supervisor, spec *task.Spec, threads int, out string) (*task.Definition, error) {
	result, err := learn.Learn(ctx, plugins, &learn.Request{
		Path: spec.Define.Examples, Plugin: spec.Induction.Plugin, Accept: spec.Induction.Check, Chooser: "induction.plugin:",
		Timeout: spec.Rules.Timeout, Options: spec.Induction.ValuesFor, Settings: []string{"effort=" + string(spec.Loop.Effort)},
		Out: out, Threads: threads, Trust: spec.Trusted,
	})
	if err != nil {
		return nil, err
	}
	if err := refuseFailure(result, spec.Define); err != nil {
		return nil, err
	}
	rules, err := parse(result)
	if err != nil {
		return nil, err
	}
	definition := &task.Definition{
		Head: spec.Define.Head.String(), Rules: result.Rules,
		Plugin: result.Plugin, Solver: result.Solver, Status: result.Status, Examples: result.Examples, Notes: notes(result),
	}
	if definition.Subconcepts, definition.Program, err = restate(rules, spec.Define); err != nil {
		return nil, mistake.Errorf("the learned definition is %s\n  but %w", strings.Join(result.Rules, " "), err)
	}
	return definition, nil
}

func refuseFailure(result *learn.Result, spec *task.DefineSpec) error {
	switch {
	case result.Status == (&sdk.InduceResponse{Outcome: sdk.Crashed}).Status():
		return fmt.Errorf("learning the definition: %w", result.Err())
	case result.Failure != "":
		return mistake.Errorf("no definition of %s was learned: %w", spec.Head, result.Err())
	case !result.Found:
		return mistake.Errorf("no definition of %s was learned (%s); mend the examples or widen the bias, and try them with: abl learn %s",
			spec.Head, strings.Join(append([]string{result.Status}, notes(result)...), "; "), spec.Examples)
	}
	return nil
}

func notes(result *learn.Result) []string {
	if result.Account == nil || len(result.Missed)+len(result.Wrong) == 0 {
		return result.Notes
	}
	uncovered := slices.Concat(result.Missed, result.Wrong)
	return append(result.Notes, fmt.Sprintf("the best rules get %d of the %d examples wrong, such as %s",
		len(uncovered), result.Examples, strings.Join(uncovered[:min(len(uncovered), mostShown)], " and ")))
}

func parse(result *learn.Result) ([]logic.Rule, error) {
	rules := make([]logic.Rule, len(result.Rules))
	var failure error
	for i, text := range result.Rules {
		var err error
		rules[i], err = ilp.ParseRule(result.Dialect, text)
		failure = cmp.Or(failure, err)
	}
	return rules, failure
}
