package explain

import (
	"testing"

	"example.com/abl/host/loop"
	"example.com/abl/host/run"
	"example.com/abl/host/task"
)

func TestARowThatStayedUnexplainedIsNotCalledAMisreading(t *testing.T) {
	finished := &run.Finished{State: &loop.State{Unexplained: []string{"elsewhere/train.csv:3"}}}
	own := Training{finished, &task.Problem{}}.table()
	for origin, want := range map[string]Verdict{"train.csv:2": Revised, "train.csv:3": Resisted} {
		row := Row{Origin: origin, Review: &Review{Verdict: Revised}}
		if own.reconsider(row); row.Review.Verdict != want {
			t.Errorf("%s is %s, want %s", origin, row.Review.Verdict, want)
		}
	}
}
