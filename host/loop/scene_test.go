package loop

import (
	"slices"
	"testing"

	"example.com/abl/host/task"
)

func TestOnlyConfidentLabelsAreKept(t *testing.T) {
	for progress, want := range map[float64][]float32{
		0:   {0, 2, 0, 0, 0, 0, 0, 1, 1},
		0.5: {0, 2, 0, 0, 0, 0, 0, 1, 1},
		1:   {0, 2, 2, 0, 0, 0, 0, 1, 1},
	} {
		taught := newLesson([]int{2, 2, 3, 2}, 1)
		copy(taught.add(0), []float32{0.02, 1.98, 1.5, 0.5, 1, 0.5, 0.5, 1, 1}) // an example of weight 2
		if taught.keepConfident([]bool{true, true, true, false}, progress); !slices.Equal(taught.targets.Values, want) {
			t.Errorf("at %v of the cycle: got %v, want %v", progress, taught.targets.Values, want)
		}
	}
}

func TestAHeadIsShownOnlyWithTwoOfEachClass(t *testing.T) {
	var labelled []task.Labelled
	for _, classes := range [][]int32{{0, 0, 0}, {0, 0, 0}, {1, 0, 1}, {1, 1, task.Unlabelled}} {
		labelled = append(labelled, task.Labelled{Classes: classes})
	}
	if got, want := shownHeads([]int{2, 2, 2}, labelled), []bool{true, false, false}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
