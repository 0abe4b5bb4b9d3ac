// Package induce is the built-in learner: it searches a bias for the rules that make the observed
// targets most likely, given uncertain labels.
//
// The program is grounded once, with an input for each ground atom that a learned clause could
// derive (program.go, task.go). A clause is then the set of inputs that it drives, and under which
// conditions (reach.go), so that a hypothesis is scored exactly by carrying a few changes through
// each shape's gates (state.go, trial.go). A local search over sets of clauses (search.go) draws
// on a pool, which holds the whole space if it is small, and otherwise what package cover proposes
// for the examples that are still unexplained (scenes.go).
//
// A symbolic task goes to package direct or meta where its form allows (symbolic.go), and is
// otherwise put as evidence for this search (crisp.go).
package induce

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/hashicorp/go-hclog"

	"example.com/abl/sdk"
	"example.com/abl/sdk/mistake"
)

const longestBody = 12

type options struct {
	MaxBody int `option:"max-body" help:"the most literals in a learned rule's body"`
	Beam    int `option:"beam" help:"how many unfinished rules are specialised at each step"`
	Work    int `option:"work" help:"the budget of each stage of the search, in millions of steps"`
}

// budget is the work of one stage.
func (o options) budget() int { return o.Work * 1_000_000 }

func defaults(effort sdk.Effort) options {
	switch effort {
	case sdk.Fast:
		return options{MaxBody: 6, Beam: 6, Work: 25}
	case sdk.Thorough:
		return options{MaxBody: 6, Beam: 32, Work: 400}
	default:
		return options{MaxBody: 6, Beam: 12, Work: 50}
	}
}

type inducer struct {
	log     hclog.Logger
	options options
	threads int
	tasks   cache
}

// New returns the built-in learner.
func New(log hclog.Logger) sdk.Inducer {
	return &inducer{log: log, options: defaults(sdk.Default), threads: 1}
}

func (*inducer) Describe(context.Context) (*sdk.Description, error) {
	return &sdk.Description{
		Name:    "builtin",
		Version: sdk.Version,
		Service: sdk.Induction,
		Summary: "searches the bias for the rules under which the targets are most likely",
		Options: sdk.OptionsOf(defaults(sdk.Default)),
		Capabilities: []sdk.Capability{
			sdk.Negation, sdk.Recursion, sdk.Weights, sdk.Contexts, sdk.SoftLabels, sdk.Unobserved, sdk.Preserves,
			sdk.Symbolic, sdk.FullProlog, sdk.Metarules, sdk.Invention,
		},
	}, nil
}

func (in *inducer) Configure(_ context.Context, config *sdk.Config) error {
	chosen := defaults(config.Effort)
	if err := config.Decode(&chosen); err != nil {
		return err
	}
	const most = 1_000_000
	switch {
	case chosen.MaxBody < 0 || chosen.MaxBody > longestBody:
		return mistake.Errorf("max-body is %d, but must be from 0 to %d", chosen.MaxBody, longestBody)
	case chosen.Beam < 1 || chosen.Beam > most:
		return mistake.Errorf("beam is %d, but must be from 1 to %d", chosen.Beam, most)
	case chosen.Work < 1 || chosen.Work > most:
		return mistake.Errorf("work is %d, but must be from 1 to %d", chosen.Work, most)
	}
	in.options, in.threads = chosen, max(config.Threads, 1)
	return nil
}

var errTimeout = errors.New("the time limit has passed")

// withTimeout takes 0 for no limit.
func withTimeout(ctx context.Context, timeout time.Duration) (context.Context, context.CancelFunc) {
	if timeout <= 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeoutCause(ctx, timeout, errTimeout)
}

func (in *inducer) Induce(ctx context.Context, req *sdk.InduceRequest) (*sdk.InduceResponse, error) {
	if req.Symbolic != nil {
		return in.induceSymbolic(ctx, req)
	}
	if len(req.Evidence) > 0 && !(req.Noise > 0 && req.Noise < 1) {
		return nil, fmt.Errorf("the noise is %v, but must lie between 0 and 1", req.Noise)
	}
	p, err := newProgram(req)
	if err != nil {
		return nil, err
	}
	if directive := p.space.SymbolicOnly(); directive != "" {
		return nil, mistake.Errorf("%s: builtin honours %s only in abl learn; remove it, or set another induction.plugin", req.Bias.Name, directive)
	}
	ctx, cancel := withTimeout(ctx, req.Timeout)
	defer cancel()
	response, err := in.answer(ctx, p, req)
	switch {
	case ctx.Err() == nil:
		return response, err
	case !errors.Is(context.Cause(ctx), errTimeout):
		return nil, ctx.Err()
	case err != nil:
		response = &sdk.InduceResponse{Hypotheses: []sdk.Hypothesis{{Rules: p.pinnedTexts()}}}
	}
	response.TimedOut = true
	return response, nil
}

func (in *inducer) answer(ctx context.Context, p *program, req *sdk.InduceRequest) (*sdk.InduceResponse, error) {
	evidence, shapes := byShape(req.Evidence)
	t, err := in.tasks.get(ctx, p, shapes, in.threads)
	if err != nil {
		return nil, err
	}
	if len(req.Evidence) == 0 {
		return &sdk.InduceResponse{Limits: t.cuts}, nil
	}
	exact := newScorer(ctx, t, in.options.budget(), in.threads)
	if err := exact.load(evidence, req); err != nil {
		return nil, err
	}
	search := func(scores *scorer) *search {
		s := newSearch(ctx, scores, p.forbidden, in.options, in.log)
		s.run(req.Hints)
		return s
	}
	if exact.dear() {
		rough := newScorer(ctx, t, in.options.budget(), in.threads)
		rough.rough = true
		if err := rough.load(evidence, req); err != nil {
			return nil, err
		}
		if s := search(rough); exact.admits(s.leaders()) {
			return s.response(), nil
		}
	}
	return search(exact).response(), nil
}

func byShape(evidence []sdk.Evidence) (groups [][]*sdk.Evidence, shapes []*sdk.Shape) {
	var all []*sdk.Evidence
	for i := range evidence {
		all = append(all, &evidence[i])
	}
	groups = grouped(all, func(e *sdk.Evidence) *sdk.Shape { return e.Shape })
	for _, examples := range groups {
		shapes = append(shapes, examples[0].Shape)
	}
	return groups, shapes
}
