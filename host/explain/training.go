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
func (t Training) Unexplained() []int { return tableOf(t.Problem).at(t.Run.State.Unexplained) }

// Rows explains the examples at some indices.
func (t Training) Rows(ctx context.Context, picked []int) ([]Row, error) {
	return tableOf(t.Problem).explain(ctx, t.Run, picked)
}

func tableOf(problem *task.Problem) *table {
	return &table{"the run's training set", problem.Kinds, problem.Train, &problem.Knowledge}
}
