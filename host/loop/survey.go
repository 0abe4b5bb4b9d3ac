package loop

import (
	"context"

	"example.com/abl/host/model"
)

// checkpoint stores the state, and brings the reasoner to where a run that resumes from it will have it.
func (l *learner) checkpoint(ctx context.Context) error {
	if err := l.Checkpoint(ctx, l.state); err != nil || l.state.Stage == Finished {
		return err
	}
	return l.survey(ctx)
}

// survey shows every example to a reasoner that approximates. Such a reasoner remembers which sizes
// pass its budget, so its answers would otherwise depend on the examples that its process has met.
// Estimating the chances has done the same for the given program.
func (l *learner) survey(ctx context.Context) error {
	knowledge := &l.state.Knowledge
	if !l.state.Inexact || len(l.state.Rules) == 0 || knowledge.Sources[0].Text == l.surveyed {
		return nil
	}
	defer l.time("abduce")()
	l.surveyed = knowledge.Sources[0].Text
	_, err := model.EstimateChances(ctx, l.Abduction, knowledge, l.data.all, l.data.all)
	return err
}
