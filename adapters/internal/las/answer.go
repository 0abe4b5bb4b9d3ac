package las

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"example.com/abl/sdk"
	"example.com/abl/sdk/ilp"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/process"
)

// TypePrefix starts the names of the predicates that stand for types, which are no part of a learned rule.
const TypePrefix = "abl_type_"

// chatter is a comment, FastLAS's count of its iterations, or a timing of an older ILASP.
var chatter = regexp.MustCompile(`^(%.*|e\d+:\d+|[A-Z][\w -]*: *[\d.]+s|)$`)

// Respond reads what a solver did. Neither system prints anything useful before it ends.
func (t *Task) Respond(result *process.Result) *sdk.InduceResponse {
	response := &sdk.InduceResponse{Solver: t.System, Limits: slices.Clone(t.Limits)}
	if result.Ending == process.TimedOut {
		response.TimedOut = true
		return response
	}
	rules, satisfiable, err := parse(result.Stdout)
	switch {
	case err != nil || !result.Succeeded():
		response.Outcome, response.Failure = sdk.Crashed, result.Failure(t.System).Error()
	case satisfiable:
		response.Outcome = sdk.Optimal
		if err := t.lift(rules, response); err != nil {
			response.Outcome, response.Failure = sdk.Crashed, errors.Join(result.Failure(t.System), err).Error()
		} else if len(response.Limits) > 0 {
			response.Outcome = sdk.Feasible
		}
	case len(response.Limits) == 0:
		response.Outcome = sdk.Infeasible
	}
	return response
}

func parse(output string) (rules []logic.Rule, satisfiable bool, err error) {
	satisfiable = true
	for line := range strings.Lines(output) {
		switch line = strings.TrimSpace(line); {
		case line == "UNSATISFIABLE":
			satisfiable = false
		case !chatter.MatchString(line):
			rule, err := logic.ParseRule(line)
			if err != nil {
				return nil, false, err
			}
			rules = append(rules, rule)
		}
	}
	return rules, satisfiable, nil
}

// lift gives the response the rules that the bias allows, in the request's dialect.
func (t *Task) lift(rules []logic.Rule, response *sdk.InduceResponse) error {
	var hypothesis sdk.Hypothesis
	for _, rule := range rules {
		rule.Body = slices.DeleteFunc(rule.Body, func(literal logic.Literal) bool {
			atom, _ := literal.Formula.(logic.Atom)
			return strings.HasPrefix(atom.Name, TypePrefix)
		})
		admitted, allowed := t.space.Admit(rule)
		if !allowed {
			response.Limits = append(response.Limits, "the bias does not allow this rule of "+t.System+"'s, so it was left out: "+rule.MapTerms(t.decode).String())
			continue
		}
		text, err := ilp.FormatRule(t.dialect, admitted.Rule.MapTerms(t.decode))
		if err != nil {
			return err
		}
		hypothesis.Rules, hypothesis.Cost = append(hypothesis.Rules, text), hypothesis.Cost+float64(admitted.Length)
	}
	slices.Sort(hypothesis.Rules)
	response.Hypotheses = []sdk.Hypothesis{hypothesis}
	return nil
}
