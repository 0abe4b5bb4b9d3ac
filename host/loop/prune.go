package loop

import (
	"context"
	"slices"

	"example.com/abl/host/task"
	"example.com/abl/sdk"
)

// prune holds the rules to a higher standard where a class was looked for and none found, since they
// then change what the user said of known classes. Among many classes, some rule raises the likelihood
// just by making two that the network confuses behave alike. By the likeliest labels, such a rule
// contradicts as many examples as it explains.
func (l *learner) prune(ctx context.Context) error {
	if l.Problem.Rules.ChangeKnown || anyFound(l.state.Theory) || !slices.ContainsFunc(l.Problem.New, task.NewClasses.Possible) {
		return nil
	}
	evidence, err := l.perceive(ctx, slices.Concat(l.data.searched, l.data.holdout, l.data.spare[:min(len(l.data.spare), mostSearched)]))
	if err != nil {
		return err
	}
	l.harden(evidence)
	with, err := l.abduce(ctx, &l.state.Knowledge, evidence, false)
	if err != nil {
		return err
	}
	for _, rule := range l.state.Rules {
		if slices.Contains(l.Problem.Rules.Pinned, rule) {
			continue
		}
		others := slices.DeleteFunc(slices.Clone(l.state.Rules), func(other string) bool { return other == rule })
		lesser, err := l.withRules(ctx, l.state.Theory, sdk.Hypothesis{Rules: others})
		if err != nil {
			return err
		}
		without, err := l.abduce(ctx, &lesser.Knowledge, evidence, false)
		if err != nil {
			return err
		}
		if e := effectOf(without, with); !clearlyAbove(e.mended, e.mended+e.broken, 0.5) {
			l.note("induce", "dropped a rule that explains %d examples and contradicts %d: %s", e.mended, e.broken, rule)
			l.state.Theory, with = lesser, without
		}
	}
	return nil
}
