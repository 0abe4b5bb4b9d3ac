package embedding

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestSlopesAreThoseOfTheScore(t *testing.T) {
	for _, name := range Names {
		m, parts := models[name], scatter(3, rand.New(rand.NewPCG(1, 1)))
		score := func() float32 { return m.score(&parts[0].vector, &parts[1].vector, &parts[2].vector) }
		var slopes [3]vector
		m.slopes(&parts[0].vector, &parts[1].vector, &parts[2].vector, &slopes[0], &slopes[1], &slopes[2])
		for i := range 3 * dimensions {
			const step = 0.01
			value := &parts[i/dimensions].vector[i%dimensions]
			*value += step
			above := score()
			*value -= 2 * step
			measured := (above - score()) / (2 * step)
			*value += step
			if slope := slopes[i/dimensions][i%dimensions]; math.Abs(float64(measured-slope)) > 1e-3 {
				t.Fatalf("%s: slope %d is %v, but the score changes by %v", name, i, slope, measured)
			}
		}
	}
}

// groups has entities in eight groups, each linked to all of the next group round a ring.
func groups() (edges []Triple) {
	const count, size = 8, 6
	for a := range int32(count * size) {
		for b := range int32(size) {
			edges = append(edges, Triple{a, 0, (a/size+1)%count*size + b})
		}
	}
	return edges
}

func TestChoosesTheModelThatPredictsHeldOutEdges(t *testing.T) {
	chosen := Choose(groups(), Names, 1, 2)
	if chosen.MRR < 0.8 || chosen.HeldOut != len(groups())/10 {
		t.Errorf("%s has an MRR of %v on %d edges", chosen.Model, chosen.MRR, chosen.HeldOut)
	}
	if symmetric := Choose(groups(), []string{"distmult"}, 1, 1); symmetric.MRR >= chosen.MRR {
		t.Errorf("distmult, which cannot tell the next group from the last, has %v against %v", symmetric.MRR, chosen.MRR)
	}
}

func TestRandomEdgesCannotBePredicted(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	var edges []Triple
	for range 600 {
		edges = append(edges, Triple{random.Int32N(150), random.Int32N(3), random.Int32N(150)})
	}
	if chosen := Choose(edges, Names, 1, 2); chosen.MRR > 0.15 {
		t.Errorf("an MRR of %v: held-out edges have leaked", chosen.MRR)
	}
	if Choose(edges[:9], Names, 1, 1) != nil {
		t.Error("nine edges were enough to hold a tenth out")
	}
}
