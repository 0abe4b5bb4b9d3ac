package loop

import (
	"context"
	"slices"

	"example.com/abl/sdk"
)

// reconsider learns the rules again, and keeps a change unless held-out examples speak against it.
// The final time, it also asks whether the rules fit at all, and lets the user review them.
func (l *learner) reconsider(ctx context.Context, final bool) error {
	evidence, err := l.perceive(ctx, l.data.searched)
	if err == nil && final {
		evidence, err = l.enrich(ctx, evidence)
	}
	if err != nil {
		return err
	}
	proposed, fitted, err := l.induce(ctx, l.state.Theory, evidence)
	if err != nil {
		return err
	}
	l.state.Induction = proposed.Induction
	if !slices.Equal(proposed.Rules, l.state.Rules) {
		if err := l.adoptUnlessWorse(ctx, proposed); err != nil {
			return err
		}
	}
	l.record("induce", fitted.agreement())
	if !final {
		return nil
	}
	if err := l.settle(ctx, evidence); err != nil {
		return err
	}
	return l.setAsideUnexplained(ctx)
}

func (l *learner) adoptUnlessWorse(ctx context.Context, proposed Theory) error {
	evidence, err := l.perceive(ctx, l.data.holdout)
	if err != nil {
		return err
	}
	before, err := l.score(ctx, &l.state.Knowledge, evidence)
	if err != nil {
		return err
	}
	after, err := l.score(ctx, &proposed.Knowledge, evidence)
	if err != nil {
		return err
	}
	if change := after.minus(before, max(proposed.Noise, leastSearchNoise)); change.worse() {
		l.note("induce", "rolled back a change of rules that cost %.1f nats on %d held-out examples", -change.gain, len(evidence))
		return nil
	}
	l.state.Theory = proposed
	return nil
}

// settle makes the rules final.
func (l *learner) settle(ctx context.Context, evidence []sdk.Evidence) error {
	unchanged, err := l.withRules(ctx, l.state.Theory, sdk.Hypothesis{Rules: l.Problem.Rules.Pinned})
	if err != nil || slices.Equal(unchanged.Rules, l.state.Rules) {
		return err
	}
	effect, err := l.effectOfRules(ctx, unchanged, evidence)
	if err != nil {
		return err
	}
	// The networks have been taught to agree with the rules, except on the held-out examples.
	unseen, err := l.perceive(ctx, l.data.holdout)
	if err != nil {
		return err
	}
	heldOut, err := l.effectOfRules(ctx, unchanged, unseen)
	if err != nil {
		return err
	}
	if !heldOut.fits() {
		effect = heldOut
	}
	if !effect.fits() {
		l.warn("no rule in the bias fits: the best explain %d more examples, but contradict %d and leave %d unexplained, so the program is unchanged",
			effect.mended, effect.broken, effect.left)
		l.state.Theory = unchanged
		return nil
	}
	if err := l.prune(ctx); err != nil || l.Review == nil || slices.Equal(unchanged.Rules, l.state.Rules) {
		return err
	}
	return l.review(ctx, unchanged, evidence, effect)
}

func (l *learner) review(ctx context.Context, unchanged Theory, evidence []sdk.Evidence, effect effect) error {
	defer l.time("review")()
	kept, err := l.Review(ctx, &Proposal{
		Before:    unchanged.Knowledge.Sources[0].Text,
		After:     l.state.Knowledge.Sources[0].Text,
		Rules:     l.state.Rules,
		Conflicts: l.state.Conflicts,
		Evidence: []Figure{
			{"examples newly explained", float64(effect.mended)},
			{"examples contradicted", float64(effect.broken)},
			{"examples still unexplained", float64(effect.left)},
			{"gain in log likelihood", effect.gain},
		},
		Try: func(ctx context.Context, rules []string) error {
			edited, err := l.withRules(ctx, l.state.Theory, sdk.Hypothesis{Rules: rules})
			if err == nil {
				_, err = l.abduce(ctx, &edited.Knowledge, evidence, false)
			}
			return err
		},
	})
	if err != nil {
		return err
	}
	l.state.Theory, err = l.withRules(ctx, l.state.Theory, sdk.Hypothesis{Rules: kept})
	return err
}

// An effect counts the examples by whether they are explained without some rules, and with them.
type effect struct {
	mended, broken, left int
	// underivable examples had a target that no labelling gave; some are still unexplained.
	underivable, underivableLeft int
	gain                         float64 // in log likelihood
}

func (l *learner) effectOfRules(ctx context.Context, unchanged Theory, evidence []sdk.Evidence) (effect, error) {
	before, err := l.abduce(ctx, &unchanged.Knowledge, evidence, false)
	if err != nil {
		return effect{}, err
	}
	after, err := l.abduce(ctx, &l.state.Knowledge, evidence, false)
	if err != nil {
		return effect{}, err
	}
	e := effectOf(before, after)
	e.gain = after.minus(before, l.state.Noise).gain
	return e, nil
}

func effectOf(before, after fit) effect {
	var e effect
	for i := range before.results {
		was, is := before.explains(i), after.explains(i)
		switch {
		case is && !was:
			e.mended++
		case was && !is:
			e.broken++
		case !is:
			e.left++
		}
		if before.results[i].Outcome == sdk.Infeasible {
			e.underivable++
			if !is {
				e.underivableLeft++
			}
		}
	}
	return e
}

// fits tells a right rule from the best of a bias that lacks it, which also raises the likelihood.
// A right rule errs only where a target is wrong or an item misread.
func (e effect) fits() bool {
	contradicts := clearlyAbove(e.broken, e.broken+e.mended, mostNoise)
	definesTarget := 2*(e.underivable-e.underivableLeft) > e.mended
	fallsShort := definesTarget && clearlyAbove(e.underivableLeft, e.underivable, mostNoise)
	return !contradicts && !fallsShort
}
