package loop

import (
	"context"

	"example.com/abl/host/refine"
	"example.com/abl/host/task"
)

// discoverAsBaseline retrains on the detector's marks, unjudged, as the baselines of Huang et al.
// (2023) do. Where no class may be new, cnn-new adds learned rules without resolving their conflicts.
func (l *learner) discoverAsBaseline(ctx context.Context) error {
	method := l.Problem.Loop.Method
	if method == task.CNN {
		return nil
	}
	sites := 0
	err := l.eachSite(func(at site) error {
		sites++
		return l.trustMarks(ctx, at)
	})
	if err != nil || sites > 0 || method != task.CNNNew {
		return err
	}
	evidence, err := l.perceive(ctx, l.data.searched)
	if err != nil {
		return err
	}
	if l.state.Theory, _, err = l.induce(ctx, l.state.Theory, evidence); err != nil {
		return err
	}
	l.state.Knowledge, l.state.Conflicts = refine.Append(l.given(l.state.Theory), l.state.Rules), nil
	return nil
}

func (l *learner) trustMarks(ctx context.Context, at site) error {
	defer l.time("discover")()
	pool := l.pool(at)
	if len(pool) == 0 {
		return nil
	}
	marks, err := l.detect(ctx, at, pool, max(1, l.Problem.New[at.concept].Count))
	if err != nil || len(marks.groupings) == 0 {
		return err
	}
	d := &discovery{learner: l, site: at, suspicion: marks}
	return d.seedClasses(ctx, marks.groupings[len(marks.groupings)-1], len(marks.groupings))
}

// trainAsBaseline abduces with the user's rules alone, if the method abduces at all.
func (l *learner) trainAsBaseline(ctx context.Context) error {
	if l.Problem.Loop.Method != task.ABL {
		return nil
	}
	return l.mainCycle(ctx, nil)
}
