package vectors

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/blas/blas32"

	"example.com/abl/sdk"
)

const (
	clusterStarts = 6
	clusterSteps  = 25
	clusterSample = 2000 // more points than this no longer move the centres
)

// Cluster divides embeddings into k groups by spherical k-means, as seen from their own mean.
func Cluster(embeddings sdk.Matrix, k int, seed uint64) []int32 {
	points := directions(embeddings)
	groups := make([]int32, len(points))
	if k == 1 {
		return groups
	}
	random := rand.New(rand.NewPCG(seed, uint64(k)))
	sample := slices.Clone(points)
	random.Shuffle(len(sample), func(i, j int) { sample[i], sample[j] = sample[j], sample[i] })
	sample = sample[:min(len(sample), clusterSample)]

	var best [][]float32
	bestCohesion := math.Inf(-1)
	for range clusterStarts {
		centres := spreadCentres(sample, k, random)
		if cohesion := settle(sample, centres); cohesion > bestCohesion {
			best, bestCohesion = centres, cohesion
		}
	}
	for i, point := range points {
		group, _ := closest(best, point)
		groups[i] = int32(group)
	}
	return groups
}

// spreadCentres is the seeding of k-means++ (Arthur and Vassilvitskii, 2007).
func spreadCentres(points [][]float32, k int, random *rand.Rand) [][]float32 {
	centres := [][]float32{slices.Clone(points[random.IntN(len(points))])}
	cumulative, nearest := make([]float64, len(points)), slices.Repeat([]float32{-1}, len(points))
	for len(centres) < k {
		total := 0.0
		for i, point := range points {
			nearest[i] = max(nearest[i], Dot(centres[len(centres)-1], point))
			total += max(0, 1-float64(nearest[i]))
			cumulative[i] = total
		}
		drawn, _ := slices.BinarySearch(cumulative, random.Float64()*total)
		centres = append(centres, slices.Clone(points[drawn]))
	}
	return centres
}

// settle moves the centres to their groups' means until nothing is gained, and returns the summed cosines.
func settle(points, centres [][]float32) float64 {
	cohesion := math.Inf(-1)
	for range clusterSteps {
		sums := make([][]float32, len(centres))
		for c := range sums {
			sums[c] = make([]float32, len(centres[c]))
		}
		total := 0.0
		for _, point := range points {
			group, cosine := closest(centres, point)
			total += float64(cosine)
			blas32.Axpy(1, vector(point), vector(sums[group]))
		}
		if total <= cohesion {
			break
		}
		cohesion = total
		for c, sum := range sums {
			normalise(sum)
			centres[c] = sum
		}
	}
	return cohesion
}

func closest(centres [][]float32, point []float32) (group int, cosine float32) {
	cosine = float32(math.Inf(-1))
	for c, centre := range centres {
		if dot := Dot(centre, point); dot > cosine {
			group, cosine = c, dot
		}
	}
	return group, cosine
}
