package loop

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats/scalar"

	"example.com/abl/sdk"
	"example.com/abl/sdk/vectors"
)

func TestALongExampleWeighsNoMoreThanAShortOne(t *testing.T) {
	for _, items := range []int{1, 10, 1000} {
		// No item is positive, and the first is the likeliest to have been.
		posteriors, opposed := slices.Repeat([]float32{1, 0}, items), slices.Repeat([]float32{0.999, 0.001}, items)
		opposed[0], opposed[1] = 0.1, 0.9
		stakes := make([]float32, 2*items)
		stake(stakes, posteriors, opposed, 1)
		if !scalar.EqualWithinAbs(float64(vectors.Sum(stakes)), 1, 1e-3) || stakes[0] < 0.85 {
			t.Errorf("%d items weigh %v, and their pivot %v", items, vectors.Sum(stakes), stakes[0])
		}
	}
}

func TestResamplingFollowsTheWeights(t *testing.T) {
	weighted := newLesson([]int{2}, 4)
	for row, target := range [][]float32{{0, 6}, {0, 0}, {1, 1}, {0, 0}} {
		copy(weighted.add(int32(row)), target)
	}
	drawn := weighted.resample(4, rand.New(rand.NewPCG(1, 0)))
	if !slices.Equal(drawn.rows, []int32{0, 0, 0, 2}) || !slices.Equal(drawn.targets.Values, []float32{0, 1, 0, 1, 0, 1, 0.5, 0.5}) {
		t.Errorf("drew the rows %v with the targets %v", drawn.rows, drawn.targets.Values)
	}
}

func TestTheShiftFallsBetweenTheMarginsOfTheTwoTargets(t *testing.T) {
	sides := &lopsided{usual: &sdk.Observation{}, rare: &sdk.Observation{}}
	var evidence []sdk.Evidence
	for _, observed := range []*sdk.Observation{sides.rare, sides.rare, sides.usual, sides.usual} {
		evidence = append(evidence, sdk.Evidence{Example: sdk.Example{Observed: observed}, Weight: 1})
	}
	if shift := sides.fitShift(evidence, []float64{1, 2, 4, 5}); !scalar.EqualWithinAbs(shift, 3, 0.05) {
		t.Errorf("the shift is %v, not 3", shift)
	}
}

func TestAShiftMovesEachHeadAwayFromTheUsualTarget(t *testing.T) {
	got := sway{1, -1}.shifted([]float32{0.5, 0.5, 0.5, 0.5}, math.Log(3), 1)
	if want := []float32{0.75, 0.25, 0.25, 0.75}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
