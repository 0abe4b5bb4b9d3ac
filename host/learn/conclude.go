package learn

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/abl/sdk"
	"example.com/abl/sdk/ilp"
	"example.com/abl/sdk/logic"
)

// What a second search, for the nearest thing to a solution, is given.
const (
	softWeight  = 100 // for each hard example
	nearestTime = 10 * time.Second
)

// newResult has no answer yet.
func (s *session) newResult(response *sdk.InduceResponse) *Result {
	return &Result{
		Format: Format, Task: s.task.Format, Dialect: s.task.Knowledge.Dialect,
		Plugin: s.plugin.Name, Solver: response.Solver, Status: response.Status(), Rules: []string{},
		Examples: len(s.task.Symbolic.Examples), Notes: append(append([]string{}, s.task.Notes...), response.Limits...),
	}
}

// conclude makes the result from the host's own scores.
func (s *session) conclude(ctx context.Context, j *judge, response *sdk.InduceResponse, expected []logic.Rule) (*Result, error) {
	result := s.newResult(response)
	result.Notes = append(result.Notes, j.undefined()...)
	scores, err := j.scoreAll(ctx, response, result)
	if err != nil {
		return nil, err
	}
	best := slices.MinFunc(append(slices.Clip(scores), j.empty), j.compare)
	rival := best
	if len(expected) > 0 {
		if rival, err = j.expect(ctx, expected, best, result); err != nil {
			return nil, err
		}
	}
	found := j.solves(best) && (len(best.rules) > 0 || best.uncovered() == 0 || len(scores) > 0 && !j.Symbolic.PreferExact)
	j.verify(response, scores, rival, found, result)
	if !found && len(best.rules) == 0 && (best.broken > 0 || j.Symbolic.PreferExact) && response.Err() == nil && !response.TimedOut {
		best = s.nearest(ctx, j, best)
	}
	result.Status, result.Failure = response.Status(), response.Failure
	if result.Found, result.Account = found, j.account(best); found {
		result.Rules = best.texts
		result.Notes = append(result.Notes, j.cautions(best)...)
	} else {
		result.Nearest = best.texts
	}
	return result, nil
}

// scoreAll leaves out a hypothesis that cannot be read or run. If that leaves none, the solver has failed.
func (j *judge) scoreAll(ctx context.Context, response *sdk.InduceResponse, result *Result) (scores []*score, err error) {
	seen := map[string]bool{}
	for i, hypothesis := range response.Hypotheses {
		key := strings.Join(hypothesis.Rules, " ")
		if seen[key] {
			continue
		}
		seen[key] = true
		s, err := j.scoreTexts(ctx, hypothesis.Rules)
		switch {
		case err == nil:
			scores = append(scores, s)
		case ctx.Err() != nil:
			return nil, fmt.Errorf("scoring %.200s: %w", key, ctx.Err())
		default:
			result.Notes = append(result.Notes, fmt.Sprintf("%.200s cannot be scored: %v", key, err))
			if i == 0 && response.Outcome == sdk.Optimal {
				response.Outcome = sdk.Feasible
			}
		}
	}
	if len(scores) == 0 && len(seen) > 0 && response.Err() == nil {
		response.Outcome, response.Failure = sdk.Crashed, result.Plugin+" returned no hypothesis that can be scored"
	}
	return scores, nil
}

func (j *judge) scoreTexts(ctx context.Context, texts []string) (*score, error) {
	rules := make([]logic.Rule, len(texts))
	for i, text := range texts {
		var err error
		if rules[i], err = ilp.ParseRule(j.Knowledge.Dialect, text); err != nil {
			return nil, err
		}
	}
	return j.score(ctx, rules)
}

// verify weakens what the learner claims to what the scores bear out. The rival is the best hypothesis known.
func (j *judge) verify(response *sdk.InduceResponse, scores []*score, rival *score, found bool, result *Result) {
	claimed := response.Outcome
	contradicted := claimed == sdk.Optimal && (len(scores) == 0 || !j.solves(scores[0]) || j.compare(rival, scores[0]) < 0) ||
		claimed == sdk.Infeasible && j.solves(rival) && (!j.Symbolic.PreferExact || rival.uncovered() == 0)
	if contradicted {
		result.Notes = append(result.Notes, fmt.Sprintf("%s said %q, which scoring on the task contradicts",
			cmp.Or(response.Solver, result.Plugin), response.Status()))
	}
	if claimed == sdk.Feasible && !found && len(scores) > 0 && len(scores[0].rules) > 0 && scores[0].broken > 0 {
		result.Notes = append(result.Notes, fmt.Sprintf("%s answered %.200q, which gets %d of the hard examples wrong",
			cmp.Or(response.Solver, result.Plugin), strings.Join(scores[0].texts, " "), scores[0].broken))
	}
	switch {
	case response.Err() != nil:
	case found && (contradicted || claimed != sdk.Optimal):
		response.Outcome = sdk.Feasible
	case !found && (contradicted || claimed == sdk.Feasible):
		response.Outcome = sdk.Unknown
	case !found && claimed == sdk.Optimal:
		response.Outcome = sdk.Infeasible
	}
}

// nearest searches again with the hard examples softened, or a Popper folder's made dear, to find which of them are in the way.
func (s *session) nearest(ctx context.Context, j *judge, otherwise *score) *score {
	if !s.plugin.Description.Can(sdk.Weights) {
		return otherwise
	}
	soft, modes := *s.task, *s.task.Bias
	modes.MaxPenalty, soft.Bias, soft.Symbolic.Examples = 0, &modes, slices.Clone(soft.Symbolic.Examples)
	for i := range soft.Symbolic.Examples {
		if example := &soft.Symbolic.Examples[i]; example.Hard() || soft.Symbolic.PreferExact {
			example.Weight = softWeight
		}
	}
	soft.Symbolic.PreferExact = false
	response, err := s.induce(ctx, soft.Request(), min(cmp.Or(s.timeout, nearestTime), nearestTime), "nearest")
	if err != nil {
		return otherwise // the answer stands without this help
	}
	scores, _ := j.scoreAll(ctx, response, new(Result))
	return slices.MinFunc(append(scores, otherwise), j.compare)
}
