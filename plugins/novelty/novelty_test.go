package novelty

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/go-hclog"

	"example.com/abl/sdk"
	"example.com/abl/sdk/mistake"
	"example.com/abl/sdk/vectors"
)

func normals(random *rand.Rand, n int, mean float64) []float32 {
	scores := make([]float32, n)
	for i := range scores {
		scores[i] = float32(mean + random.NormFloat64())
	}
	return scores
}

func TestShareIsEstimatedFromTheTails(t *testing.T) {
	for seed := range uint64(20) {
		for _, share := range []float64{0.02, 0.1, 0.3} {
			random := rand.New(rand.NewPCG(seed, 0))
			strangers := int(share * 10000)
			pool := slices.Concat(normals(random, strangers, 5), normals(random, 10000-strangers, 0))
			got := estimateShare(pool, normals(random, 2000, 0))
			if math.Abs(got.share-share) > 0.01+share/20 {
				t.Errorf("seed %d: estimated %.3f for a share of %.2f", seed, got.share, share)
			}
			marked := highest(pool, got.sure)
			wrong := len(slices.DeleteFunc(marked, func(i int32) bool { return int(i) < strangers }))
			if wrong*8 > got.sure || got.sure < strangers/2 {
				t.Errorf("seed %d, share %.2f: marked %d, of which %d are known", seed, share, got.sure, wrong)
			}
		}
	}
}

func TestNoShareWithoutStrangers(t *testing.T) {
	if got := estimateShare(make([]float32, 5000), make([]float32, 100)); got.share != 0 {
		t.Errorf("equal scores gave a share of %.3f", got.share)
	}
	for seed := range uint64(50) {
		random := rand.New(rand.NewPCG(seed, 1))
		holdout := slices.Concat(normals(random, 900, 0), normals(random, 100, 1))
		for name, pool := range map[string][]float32{
			"alike":               normals(random, 5000, 0),
			"a class is commoner": slices.Concat(normals(random, 3500, 0), normals(random, 1500, 1)),
		} {
			if got := estimateShare(pool, holdout); got.share > 0.01 || got.sure == 0 {
				t.Errorf("seed %d, %s: %+v", seed, name, got)
			}
		}
	}
}

// blobs draws n embeddings for each class, around the axis of that number. Classes from known on are
// given a high probability of being unlabelled.
func blobs(random *rand.Rand, n, known int, classes ...int) (sample sdk.Sample, truth []int) {
	sample = sdk.Sample{Embeddings: sdk.NewMatrix(n*len(classes), 16), Probabilities: sdk.NewMatrix(n*len(classes), known+1)}
	for i := range n * len(classes) {
		class := classes[i%len(classes)]
		truth, sample.Labels = append(truth, class), append(sample.Labels, int32(class))
		copy(sample.Embeddings.Row(i), normals(random, 16, 0))
		sample.Embeddings.Row(i)[class] += 10
		unlabelled := 0.4 + 0.2*random.Float32()
		if class >= known {
			unlabelled += 0.39
		}
		sample.Probabilities.Row(i)[class%known], sample.Probabilities.Row(i)[known] = 1-unlabelled, unlabelled
	}
	return sample, truth
}

func detect(t *testing.T, detector sdk.Detector, config *sdk.Config, req *sdk.DetectRequest) *sdk.DetectResponse {
	t.Helper()
	if err := detector.Configure(t.Context(), config); err != nil {
		t.Fatal(err)
	}
	response, err := detector.Detect(t.Context(), req)
	if err != nil {
		t.Fatal(err)
	}
	return response
}

func TestDetectorsFindAndSeparateNewClasses(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	req := &sdk.DetectRequest{Classes: 3, MaxGroups: 3, Seed: 1}
	req.Reference, _ = blobs(random, 200, 3, 0, 1, 2)
	req.Holdout, _ = blobs(random, 100, 3, 0, 1, 2)
	var truth []int
	req.Pool, truth = blobs(random, 200, 3, 0, 1, 2, 3, 4)
	for name, create := range map[string]func(hclog.Logger) sdk.Detector{"contrast": NewContrast, "lof": NewLOF} {
		t.Run(name, func(t *testing.T) {
			got := detect(t, create(hclog.NewNullLogger()), &sdk.Config{Threads: 1}, req)
			if math.Abs(got.Share-0.4) > 0.03 || len(got.Marked) < 395 || len(got.Marked) > 408 {
				t.Errorf("share %.3f and %d marked, want 0.4 and about 400", got.Share, len(got.Marked))
			}
			groupOf := map[int]int32{}
			for i, item := range got.Marked {
				if truth[item] < req.Classes {
					continue
				}
				group := got.Groupings[1][i]
				if earlier, seen := groupOf[truth[item]]; seen && earlier != group {
					t.Fatalf("class %d is split between groups", truth[item])
				}
				groupOf[truth[item]] = group
			}
			if len(groupOf) != 2 || groupOf[3] == groupOf[4] {
				t.Errorf("groups by class: %v, want classes 3 and 4 apart", groupOf)
			}
			threaded := detect(t, create(hclog.NewNullLogger()), &sdk.Config{Threads: 3}, req)
			if diff := cmp.Diff(got, threaded); diff != "" {
				t.Errorf("the result depends on the threads:\n%s", diff)
			}
			told := detect(t, create(hclog.NewNullLogger()), &sdk.Config{Options: map[string]any{"share": 0.1}}, req)
			if len(told.Marked) != 100 {
				t.Errorf("told a share of 0.1, marked %d of 1000", len(told.Marked))
			}
		})
	}
}

func TestAClassThatIsRareAmongTheLabelsIsNotNew(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	req := &sdk.DetectRequest{Classes: 3, MaxGroups: 1}
	// Class 5 looks unlabelled, and is read as the known class 2.
	req.Pool, _ = blobs(random, 300, 3, 0, 1, 5, 5, 5)
	req.Holdout, _ = blobs(random, 2, 3, append(slices.Repeat([]int{0, 1}, 50), 5)...)
	for i, class := range req.Holdout.Labels {
		req.Holdout.Labels[i] = class % 3
	}
	if got := detect(t, NewContrast(hclog.NewNullLogger()), &sdk.Config{}, req); got.Share != 0 {
		t.Errorf("share %.2f", got.Share)
	}
}

func TestARareClassIsFoundByItsCompany(t *testing.T) {
	for strangers, want := range map[int]float64{0: 0, 120: 0.01} {
		random := rand.New(rand.NewPCG(1, 2))
		req := &sdk.DetectRequest{Classes: 3, MaxGroups: 1}
		req.Holdout, _ = blobs(random, 600, 3, 0, 1, 2)
		var truth []int
		req.Pool, truth = blobs(random, 1, 3, append(slices.Repeat([]int{0, 1, 2}, 4000), slices.Repeat([]int{5}, strangers)...)...)
		// Each score says little: hundreds of known items outscore the usual stranger.
		for _, sample := range []sdk.Sample{req.Holdout, req.Pool} {
			for i, class := range sample.Labels {
				odds := float32(math.Exp(random.NormFloat64() + 2*float64(class/5)))
				sample.Probabilities.Row(i)[class%3], sample.Probabilities.Row(i)[3] = 1/(1+odds), odds/(1+odds)
			}
		}
		got := detect(t, NewContrast(hclog.NewNullLogger()), &sdk.Config{}, req)
		right := len(slices.DeleteFunc(slices.Clone(got.Marked), func(i int32) bool { return truth[i] != 5 }))
		if math.Abs(got.Share-want) > want/3 || strangers > 0 && right*10 < len(got.Marked)*9 {
			t.Errorf("%d strangers: share %.4f, and %d of %d marks are right", strangers, got.Share, right, len(got.Marked))
		}
	}
}

func TestNearestAgreesWithSorting(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	points := vectors.Units(sdk.Matrix{Columns: 5, Values: normals(random, 5*(2*panelColumns+3), 0)})
	queries := vectors.Units(sdk.Matrix{Columns: 5, Values: normals(random, 5*(blockRows+7), 0)})
	near, err := newSpace(points, 2).nearest(t.Context(), queries, 4)
	if err != nil {
		t.Fatal(err)
	}
	for q, nearest := range near {
		cosines := make([]float32, points.Rows())
		for i, value := range points.Values {
			cosines[i/5] += value * queries.Row(q)[i%5]
		}
		for rank, want := range highest(cosines, 4) {
			if nearest[rank].index != int(want) {
				t.Fatalf("query %d has %v, want %d at place %d", q, nearest, want, rank)
			}
		}
	}
}

// On a circle, cosine distance is 1 - cos of the angle, so the definition can be followed by hand.
func TestOutlierFactorFollowsItsDefinition(t *testing.T) {
	at := func(degrees ...float64) (m sdk.Matrix) {
		m.Columns = 2
		for _, angle := range degrees {
			sin, cos := math.Sincos(angle * math.Pi / 180)
			m.Values = append(m.Values, float32(cos), float32(sin))
		}
		return m
	}
	fitted, err := fitDensity(t.Context(), at(0, 60, 120), 1, 1)
	if err != nil {
		t.Fatal(err)
	}
	// Each reference item has its neighbour at 0.5. Within that, reach is 0.5; at -90 degrees it is 1.
	got, err := fitted.factors(t.Context(), at(10, -90))
	if err != nil || math.Abs(float64(got[0])-1) > 1e-4 || math.Abs(float64(got[1])-2) > 1e-4 {
		t.Errorf("factors %v, %v; want 1 and 2", got, err)
	}
}

func TestBadOptionsAreMistakes(t *testing.T) {
	for _, options := range []map[string]any{{"share": 1.5}, {"neighbours": 0.0}, {"neighbors": 5.0}, {"neighbours": 2.5}} {
		if err := NewLOF(hclog.NewNullLogger()).Configure(t.Context(), &sdk.Config{Options: options}); !mistake.Is(err) {
			t.Errorf("%v gave %v", options, err)
		}
	}
}
