package loop

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"example.com/abl/host/model"
	"example.com/abl/sdk"
)

const (
	// saveInterval is how much of a long leg a crash may cost. When a checkpoint is made changes no result.
	saveInterval = time.Minute
	// An interrupted run may take so long to finish its stretch, and then to store it.
	stretchGrace = 3 * time.Second
	saveGrace    = 10 * time.Second
)

// checkpoint stores the state, and brings the reasoner to where a run that resumes from it will have it.
func (l *learner) checkpoint(ctx context.Context) error {
	saving, release := linger(ctx, saveGrace)
	defer release()
	l.saved = time.Now()
	if err := cmp.Or(l.Checkpoint(saving, l.state), ctx.Err()); err != nil || l.state.Stage == Finished {
		return err
	}
	return l.survey(ctx)
}

// afterStretch makes a checkpoint within a leg, if the run was interrupted or has not had one for long.
func (l *learner) afterStretch(ctx context.Context) error {
	l.state.Stretches++
	if l.needsSurvey() || ctx.Err() == nil && time.Since(l.saved) < saveInterval {
		return ctx.Err()
	}
	return l.checkpoint(ctx)
}

// linger returns a context that ends a while after its parent.
func linger(ctx context.Context, grace time.Duration) (lingering context.Context, release func()) {
	lingering, cancel := context.WithCancel(context.WithoutCancel(ctx))
	unwatch := context.AfterFunc(ctx, func() { time.AfterFunc(grace, cancel) })
	return lingering, func() { unwatch(); cancel() }
}

// survey shows every example to a reasoner that approximates. Such a reasoner remembers which sizes
// pass its budget, so its answers would otherwise depend on the examples that its process has met.
func (l *learner) survey(ctx context.Context) error {
	if !l.needsSurvey() {
		return nil
	}
	defer l.time("abduce")()
	l.surveyed = l.refinement()
	_, err := model.EstimateChances(ctx, l.Abduction, &l.state.Knowledge, l.data.all, l.data.all)
	return err
}

// needsSurvey passes the given program, for which estimating the chances has done the same.
func (l *learner) needsSurvey() bool {
	hasGrown := func(concept sdk.Concept) bool { return concept.Found > 0 }
	refined := len(l.state.Rules) > 0 || slices.ContainsFunc(l.state.Knowledge.Concepts, hasGrown)
	return l.state.Inexact && refined && l.refinement() != l.surveyed
}

// refinement changes whenever the rules or the classes do.
func (l *learner) refinement() string {
	return fmt.Sprint(l.state.Knowledge.Sources, l.state.Knowledge.Concepts)
}

// IsSound reports whether a stored state is one that the loop could have been in.
func (s *State) IsSound() bool {
	return s.Seconds != nil && len(s.Knowledge.Sources) == 1 && s.Legs >= 0 && s.Legs <= legs && s.Stretches >= 0 &&
		slices.Contains([]Stage{Pretrained, Discovered, Trained, Finished}, s.Stage)
}
