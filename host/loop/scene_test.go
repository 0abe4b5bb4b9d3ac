package loop

import (
	"slices"
	"testing"
)

func TestOnlyConfidentLabelsAreKept(t *testing.T) {
	for progress, want := range map[float64][]float32{
		0:   {0, 2, 0, 0, 0, 0, 0},
		0.5: {0, 2, 0, 0, 0, 0, 0},
		1:   {0, 2, 2, 0, 0, 0, 0},
	} {
		taught := newLesson([]int{2, 2, 3}, 1)
		copy(taught.add(0), []float32{0.02, 1.98, 1.5, 0.5, 1, 0.5, 0.5}) // an example of weight 2
		if taught.keepConfident(progress); !slices.Equal(taught.targets.Values, want) {
			t.Errorf("at %v of the cycle: got %v, want %v", progress, taught.targets.Values, want)
		}
	}
}
