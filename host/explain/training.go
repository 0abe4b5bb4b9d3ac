package explain

import (
	"context"

	"example.com/abl/host/run"
	"example.com/abl/host/task"
)

// A Training is a run's own examples, for a caller that has loaded them already.
type Training struct {
	Run     *run.Finished
	Problem *task.Problem
}

// Unexplained gives the indices of the examples that the run does not explain.
func (t Training) Unexplained() []int { return t.table().unexplained() }

// Rows explains the examples at some indices.
func (t Training) Rows(ctx context.Context, picked []int) ([]Row, error) {
	return t.table().explain(ctx, t.Run, picked)
}

func (t Training) table() *table {
	resisted := map[int]bool{} // by line alone, since a path depends on where its command was run
	for _, origin := range t.Run.State.Unexplained {
		resisted[line(origin)] = true
	}
	return &table{"the run's training set", t.Problem.Kinds, t.Problem.Train, &t.Problem.Knowledge, resisted}
}
