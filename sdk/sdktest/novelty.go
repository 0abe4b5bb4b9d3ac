package sdktest

import (
	"math"
	"math/rand/v2"
	"slices"

	"example.com/abl/sdk"
	"example.com/abl/sdk/vectors"
)

// Items lie in tight clusters, far apart. Item i of a sample with n clusters is in cluster i % n.
const (
	knownClasses = 3
	allClasses   = 5
	sampleSize   = 600
)

func isNew(item int32) bool { return item%allClasses >= knownClasses }

var noveltyPromises = []promise{
	{"scores", "new items score higher than known ones", nil, func(t *trial) {
		scores := t.detect(t.backend, allClasses).Scores
		threshold, missed := slices.Sorted(slices.Values(scores))[sampleSize*knownClasses/allClasses-1], 0
		for item, score := range scores {
			if isNew(int32(item)) && score <= threshold {
				missed++
			}
		}
		expect(missed <= sampleSize/20, "%d new items score no higher than most known ones", missed)
	}},
	{"marks", "it marks new items, and tells their share", nil, func(t *trial) {
		r := t.detect(t.backend, allClasses)
		known := len(slices.DeleteFunc(slices.Clone(r.Marked), isNew))
		expect(len(r.Marked) > 0 && known <= len(r.Marked)/10, "%d of the %d marked items are known ones", known, len(r.Marked))
		expect(math.Abs(r.Share-0.4) < 0.15, "the share is %.2f, expected 0.40", r.Share)
	}},
	{"groups", "it groups the marked items, and two groups part two new classes", nil, func(t *trial) {
		r := t.detect(t.backend, allClasses)
		expect(len(r.Groupings) > 0, "there is no grouping of the %d marked items", len(r.Marked))
		if len(r.Groupings) == 1 {
			skip("it proposes one group at most")
		}
		matches := 0
		for i, item := range r.Marked {
			if r.Groupings[1][i] == item%allClasses-knownClasses {
				matches++
			}
		}
		matches = max(matches, len(r.Marked)-matches)
		expect(matches >= len(r.Marked)*8/10, "only %d of %d items are grouped by their class", matches, len(r.Marked))
	}},
	{"nothing-new", "the share is about 0 when every item is known", nil, func(t *trial) {
		share := t.detect(t.backend, knownClasses).Share
		expect(share < 0.05, "the share is %.2f", share)
	}},
	{"seeds", "the same seed gives the same answer, with any number of threads", nil, func(t *trial) {
		first, second := t.detect(t.backend, allClasses), t.detect(t.another(), allClasses)
		alike("the second scores", second.Scores, first.Scores)
		expect(slices.Equal(first.Marked, second.Marked) && slices.EqualFunc(first.Groupings, second.Groupings, slices.Equal), "the marks or groups differ")
	}},
}

// detect asks about a pool with so many classes.
func (t *trial) detect(backend sdk.Backend, classes int) *sdk.DetectResponse {
	random := rand.New(rand.NewPCG(1, 2))
	req := &sdk.DetectRequest{
		Reference: t.sample(knownClasses, random), Holdout: t.sample(knownClasses, random), Pool: t.sample(classes, random),
		Classes: knownClasses, MaxGroups: 3, Seed: 1,
	}
	req.Pool.Labels = nil
	return must(backend.(sdk.Detector).Detect(t.ctx, req))
}

func (t *trial) sample(classes int, random *rand.Rand) sdk.Sample {
	s := sdk.Sample{Embeddings: sdk.NewMatrix(sampleSize, 2*allClasses), Probabilities: sdk.Matrix{Columns: knownClasses}}
	if t.description.Can(sdk.Contrasts) {
		s.Probabilities.Columns++
	}
	for item := range sampleSize {
		class, embedding := item%classes, s.Embeddings.Row(item)
		for i := range embedding {
			embedding[i] = random.Float32()
		}
		embedding[class] += 10
		s.Labels = append(s.Labels, int32(class))
		s.Probabilities.Values = append(s.Probabilities.Values, opinion(class, s.Probabilities.Columns, random)...)
	}
	return s
}

// opinion is sure of a known class. Of a new one it is unsure, or with an extra column sure that it is unlabelled.
func opinion(class, columns int, random *rand.Rand) []float32 {
	p := make([]float32, columns)
	for i := range p {
		p[i] = 1 + random.Float32()/2
	}
	if favourite := min(class, knownClasses); favourite < columns {
		p[favourite] += 100
	}
	total := vectors.Sum(p)
	for i := range p {
		p[i] /= total
	}
	return p
}
