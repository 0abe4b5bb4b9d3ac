package induce

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"example.com/abl/plugins/induce/internal/direct"
	"example.com/abl/plugins/induce/internal/facts"
	"example.com/abl/plugins/induce/internal/meta"
	"example.com/abl/sdk"
	"example.com/abl/sdk/ilp"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/logic/bias"
	"example.com/abl/sdk/logic/prolog"
	"example.com/abl/sdk/mistake"
	"example.com/abl/sdk/swipl"
)

// A symbolic is a request without perception, as it is being answered.
type symbolic struct {
	*inducer
	*sdk.InduceRequest
	modes    *bias.Bias
	settings facts.Settings
	hard     int // the weight of a hard example
}

func (in *inducer) induceSymbolic(ctx context.Context, req *sdk.InduceRequest) (*sdk.InduceResponse, error) {
	modes, err := bias.Parse(req.Bias)
	if err != nil {
		return nil, err
	}
	s := &symbolic{inducer: in, InduceRequest: req, modes: modes, hard: facts.HardWeight(req.Symbolic.Examples), settings: facts.Settings{
		MaxBody: cmp.Or(modes.MaxBody, in.options.MaxBody), Patience: in.options.Work * 1_000_000, Threads: in.threads,
		PreferExact: req.Symbolic.PreferExact, Untabled: req.Knowledge.Dialect == sdk.Prolog, Log: in.log,
	}}
	limited, cancel := withTimeout(ctx, req.Timeout)
	defer cancel()
	answer, err := s.learn(limited)
	switch timedOut := limited.Err() != nil; {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case err != nil && !timedOut:
		return nil, err
	case err != nil && len(answer.Rules) == 0:
		return &sdk.InduceResponse{Outcome: sdk.Unknown, TimedOut: true}, nil
	default:
		return s.respond(answer, timedOut)
	}
}

// learn picks the search that suits the task.
func (s *symbolic) learn(ctx context.Context) (facts.Answer, error) {
	rules, err := ilp.Rules(s.Knowledge, s.modes)
	if errors.Is(err, prolog.ErrNeedsProlog) {
		return s.learnWithProlog(ctx)
	} else if err != nil {
		return facts.Answer{}, err
	}
	task, err := facts.New(ctx, s.InduceRequest, s.modes, rules)
	switch {
	case errors.Is(err, facts.ErrEntangled) || err == nil && len(s.modes.Listed) > 0:
		return s.learnByCircuit(ctx, rules)
	case err != nil:
		return facts.Answer{}, err
	case !s.needsMeta() && !meta.Recursive(task):
		return direct.Learn(ctx, task, s.settings).With(task.Lost), nil
	case meta.Unsupported(task) != nil:
		return s.learnByCircuit(ctx, rules)
	}
	var plain *facts.Answer
	if len(s.modes.Metarules) == 0 {
		plain = new(direct.Learn(ctx, task, s.settings))
	}
	answer, err := meta.Learn(ctx, task, s.settings, nil, plain)
	return answer.With(task.Lost), err
}

func (s *symbolic) needsMeta() bool { return len(s.modes.Metarules) > 0 || s.modes.Invented > 0 }

func (s *symbolic) learnWithProlog(ctx context.Context) (facts.Answer, error) {
	task, err := facts.New(ctx, s.InduceRequest, s.modes, nil)
	if err != nil {
		return facts.Answer{}, err
	}
	if task.Lost > 0 || task.Scenes() > 1 || len(s.modes.Listed) > 0 || meta.Unsupported(task) != nil {
		return facts.Answer{}, mistake.Errorf("with background in full Prolog, each example must be an atom of a head predicate, " +
			"and each mode an atom of variables and constants")
	}
	engine, err := swipl.Start(ctx, s.Knowledge.Sources, s.Symbolic.Trusted)
	if err != nil {
		return facts.Answer{}, err
	}
	defer engine.Close()
	return meta.Learn(ctx, task, s.settings, engine, nil)
}

func (s *symbolic) respond(answer facts.Answer, timedOut bool) (*sdk.InduceResponse, error) {
	s.log.Debug("searched", "work", answer.Work, "length", answer.Length, "penalty", answer.Penalty)
	hypothesis := sdk.Hypothesis{Cost: float64(answer.Length)}
	for _, rule := range answer.Rules {
		text, err := ilp.FormatRule(s.Knowledge.Dialect, rule)
		if err != nil {
			return nil, err
		}
		hypothesis.Rules = append(hypothesis.Rules, text)
	}
	response := &sdk.InduceResponse{Outcome: s.outcome(answer, answer.Proved && !timedOut), Hypotheses: []sdk.Hypothesis{hypothesis}, TimedOut: timedOut}
	if !answer.Proved && !timedOut {
		response.Limits = []string{fmt.Sprintf("the search ended without a proof; --set work=%d may give a better answer", 4*s.options.Work)}
	}
	if answer.Penalty > 0 && s.negatesLearned() {
		response.Limits = append(response.Limits, "builtin tries only stratified hypotheses, which have one answer set at most; "+
			"a task that needs a cycle through negation needs ILASP")
	}
	if answer.Loops && s.settings.Untabled {
		response.Limits = append(response.Limits, "on some examples these rules call a goal within itself, so Prolog needs tabling to run them")
	}
	return response, nil
}

// negatesLearned reports whether the bias lets a rule negate what is learned.
func (s *symbolic) negatesLearned() bool {
	learned := s.modes.Defines()
	isLearned := func(formula logic.Formula) bool {
		atom, ok := formula.(logic.Atom)
		return ok && slices.Contains(learned, atom.Predicate())
	}
	negates := func(l logic.Literal) bool { return l.Sign != logic.Positive && isLearned(l.Formula) }
	return slices.ContainsFunc(s.modes.Bodies, func(mode bias.Mode) bool { return !mode.Positive && isLearned(mode.Formula) }) ||
		slices.ContainsFunc(s.modes.Listed, func(listed bias.Listed) bool { return slices.ContainsFunc(listed.Rule.Body, negates) })
}

func (s *symbolic) outcome(answer facts.Answer, proved bool) sdk.Outcome {
	admissible := answer.Penalty < s.hard && (s.modes.MaxPenalty == 0 || answer.Length+answer.Penalty <= s.modes.MaxPenalty)
	switch {
	case admissible && proved:
		return sdk.Optimal
	case admissible:
		return sdk.Feasible
	case proved:
		return sdk.Infeasible
	}
	return sdk.Unknown
}
