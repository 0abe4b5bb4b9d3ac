package loop

import (
	"context"
	"fmt"
	"math"

	"example.com/abl/host/refine"
	"example.com/abl/sdk"
	"example.com/abl/sdk/mistake"
)

// leastSearchNoise keeps a few misperceived items from buying a rule, however clean the targets.
const leastSearchNoise = 0.01

// induce learns rules afresh from the user's program, so that an early wrong one does not stick.
// It returns the theory that the host itself scores best, and its fit.
func (l *learner) induce(ctx context.Context, theory Theory, evidence []sdk.Evidence) (Theory, fit, error) {
	if l.Problem.Bias == nil || len(evidence) == 0 {
		fitted, err := l.abduce(ctx, &theory.Knowledge, evidence, false)
		return theory, fitted, err
	}
	noise := max(theory.Noise, leastSearchNoise)
	hypotheses, search, err := l.search(ctx, theory, evidence, noise)
	if err != nil {
		return Theory{}, fit{}, err
	}
	space, err := l.spaceOf(theory)
	if err != nil {
		return Theory{}, fit{}, err
	}
	theory.Induction = search
	var best Theory
	var bestFit fit
	bestScore := math.Inf(-1)
	for _, hypothesis := range hypotheses {
		refined, fitted, err := l.vet(ctx, space, theory, hypothesis, evidence)
		if mistake.Is(err) {
			search.Limits = append(search.Limits, fmt.Sprint("an answer of the learner was skipped: ", err))
		} else if err != nil {
			return Theory{}, fit{}, err
		} else if score := fitted.total(noise) - hypothesis.Cost; score > bestScore {
			best, bestFit, bestScore = refined, fitted, score
		}
	}
	if math.IsInf(bestScore, -1) {
		if best, bestFit, err = l.vet(ctx, space, theory, sdk.Hypothesis{}, evidence); err != nil {
			return Theory{}, fit{}, err
		}
	}
	best.Noise = bestFit.noise()
	return best, bestFit, nil
}

// search asks the learner for hypotheses. A solver that failed is an error, never "no rules".
func (l *learner) search(ctx context.Context, theory Theory, evidence []sdk.Evidence, noise float64) ([]sdk.Hypothesis, *Induction, error) {
	defer l.time("induce")()
	l.report("induce", 0, 0)
	given, settings := l.given(theory), l.Problem.Rules
	response, err := l.Induction.Induce(ctx, &sdk.InduceRequest{
		Knowledge: &given,
		Bias:      *l.Problem.Bias,
		Evidence:  evidence,
		Noise:     noise,
		Exclusive: l.Problem.Exclusive,
		Abstains:  l.data.abstains,
		Preserve:  l.preserves(theory),
		Pinned:    settings.Pinned,
		Forbidden: settings.Forbidden,
		Hints:     theory.Rules,
		Timeout:   settings.Timeout,
	})
	if err != nil {
		return nil, nil, err
	}
	if err := response.Err(); err != nil {
		return nil, nil, err
	}
	return response.Hypotheses, &Induction{Outcome: response.Outcome, Examples: len(evidence), TimedOut: response.TimedOut, Limits: response.Limits}, nil
}

// given is the user's program, over the theory's classes.
func (l *learner) given(theory Theory) sdk.Knowledge {
	given := l.Problem.Knowledge
	given.Concepts = theory.Knowledge.Concepts
	return given
}

// withRules replaces the theory's learned rules, and resolves their conflicts.
func (l *learner) withRules(ctx context.Context, theory Theory, hypothesis sdk.Hypothesis) (Theory, error) {
	defer l.time("resolve")()
	refined, err := refine.Apply(ctx, &refine.Request{
		Knowledge: l.given(theory),
		Rules:     hypothesis.Rules,
		Exclusive: l.Problem.Exclusive,
		Shapes:    l.data.shapes,
		Abducer:   l.Abduction,
	})
	if err != nil {
		return Theory{}, fmt.Errorf("adding the rules %q: %w", hypothesis.Rules, err)
	}
	theory.Knowledge, theory.Conflicts = refined.Knowledge, refined.Conflicts
	theory.Rules, theory.Cost = hypothesis.Rules, hypothesis.Cost
	return theory, nil
}
