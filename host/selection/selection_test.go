package selection

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"example.com/abl/host/internal/exhaustive"
	"example.com/abl/host/model"
	"example.com/abl/sdk"
)

var (
	knowledge = &sdk.Knowledge{
		Dialect:  sdk.ASP,
		Sources:  []sdk.Source{{Name: "rules.lp", Text: "total(N) :- N = #sum{V,S : value(S,V); 1,S,odd : odd(S)}."}},
		Concepts: []sdk.Concept{{Name: "value", Classes: []string{"0", "1", "2"}}, {Name: "odd"}},
		Targets:  []sdk.Predicate{{Name: "total", Arity: 1}},
	}
	shape = &sdk.Shape{Slots: []sdk.Slot{{Name: "a", Concepts: []int{0, 1}}, {Name: "b", Concepts: []int{0}}, {Name: "c", Concepts: []int{0}}}}
)

func selector() Selector { return Selector{Abducer: new(exhaustive.Abducer), Knowledge: knowledge} }

// randomExample has beliefs that span many orders of magnitude. A total of 8 has no explanation.
func randomExample(random *rand.Rand) sdk.Example {
	example := sdk.Example{Shape: shape, Observed: &sdk.Observation{
		Predicates: knowledge.Targets, True: []string{"total(" + strconv.Itoa(random.IntN(9)) + ")"},
	}}
	for _, width := range []int{3, 2, 3, 3} {
		weights, total := make([]float64, width), 0.0
		for class := range weights {
			weights[class] = math.Exp(-25 * random.Float64())
			total += weights[class]
		}
		for _, weight := range weights {
			example.Beliefs = append(example.Beliefs, float32(weight/total))
		}
	}
	return example
}

func randomLooks(random *rand.Rand) []model.Look {
	looks := make([]model.Look, len(shape.Slots))
	for n := range looks {
		looks[n] = model.Look{Kind: n / 2, Embedding: []float32{random.Float32() - 0.3, random.Float32(), random.Float32()}}
	}
	return looks
}

func TestChoicesAgreeWithListingEveryExplanation(t *testing.T) {
	random, s, differed := rand.New(rand.NewPCG(1, 2)), selector(), 0
	for range 60 {
		examples := []sdk.Example{randomExample(random)}
		listed, err := s.Abducer.Abduce(t.Context(), &sdk.AbduceRequest{Knowledge: knowledge, Examples: examples, Best: 1000})
		if err != nil {
			t.Fatal(err)
		}
		var likeliest []int32
		var nearest [][]int32
		fewest := math.MaxInt
		for _, explanation := range slices.Backward(listed.Results[0].Best) {
			likeliest = explanation.Labels
			if _, changes := s.weigh(examples[0], likeliest); changes < fewest {
				fewest, nearest = changes, [][]int32{likeliest}
			} else if changes == fewest {
				nearest = slices.Insert(nearest, 0, likeliest)
			}
		}
		probable, _ := s.mostProbable(t.Context(), examples)
		least, _ := s.FewestChanges(t.Context(), examples)
		lists, _ := s.leastChanged(t.Context(), examples)
		if !slices.Equal(probable[0], likeliest) || (likeliest == nil) != (least[0] == nil) || likeliest != nil && !slices.Equal(least[0], nearest[0]) {
			t.Fatalf("picked %v and %v, want %v and the first of %v", probable, least, likeliest, nearest)
		}
		if !slices.EqualFunc(lists[0], nearest, func(e sdk.Explanation, labels []int32) bool { return slices.Equal(e.Labels, labels) }) {
			t.Fatalf("the candidates are %v, want %v", lists[0], nearest)
		}
		if !slices.Equal(probable[0], least[0]) {
			differed++
		}
	}
	if differed == 0 {
		t.Error("no example told the two choices apart")
	}
}

// directSimilarity is S as the paper defines it, for the first examples of a batch.
func directSimilarity(batch []entry, picks []int) float64 {
	type labelled struct {
		model.Look
		concept int
		class   int32
	}
	var all []labelled
	for n, pick := range picks {
		labels := batch[n].candidates[pick].Labels
		for i, slot := range batch[n].shape.Slots {
			for _, concept := range slot.Concepts {
				all, labels = append(all, labelled{batch[n].looks[i], concept, labels[0]}), labels[1:]
			}
		}
	}
	total := 0.0
	for i, x := range all {
		distances := map[bool][]float64{}
		for j, y := range all {
			if i != j && x.Kind == y.Kind && x.concept == y.concept {
				cosine := dot(x.Embedding, y.Embedding) / math.Sqrt(dot(x.Embedding, x.Embedding)*dot(y.Embedding, y.Embedding))
				distances[x.class == y.class] = append(distances[x.class == y.class], 1-cosine)
			}
		}
		if len(distances) == 2 {
			total += mean(distances[false]) - mean(distances[true])
		}
	}
	return total / float64(len(all))
}

func dot(a, b []float32) (sum float64) {
	for i := range a {
		sum += float64(a[i]) * float64(b[i])
	}
	return sum
}

func mean(values []float64) (mean float64) {
	for _, value := range values {
		mean += value / float64(len(values))
	}
	return mean
}

func zScores(values []float64) []float64 {
	centre, squares, scores := mean(values), make([]float64, len(values)), make([]float64, len(values))
	for i, value := range values {
		squares[i] = (value - centre) * (value - centre)
	}
	for i, value := range values {
		if deviation := math.Sqrt(mean(squares)); deviation > 1e-12*math.Abs(centre) {
			scores[i] = (value - centre) / deviation
		}
	}
	return scores
}

// directBeam scores every joint labelling of the pool from scratch, at every step.
func directBeam(batch []entry, width int) []int {
	beam := [][]int{nil}
	for _, e := range batch {
		var pool [][]int
		var similarities, probabilities []float64
		for _, parent := range beam {
			for pick := range e.candidates {
				picks, probability := append(slices.Clone(parent), pick), 1.0
				for n, pick := range picks {
					probability *= math.Exp(batch[n].candidates[pick].LogProbability)
				}
				pool, similarities, probabilities = append(pool, picks), append(similarities, directSimilarity(batch, picks)), append(probabilities, probability)
			}
		}
		s, p, order := zScores(similarities), zScores(probabilities), make([]int, len(pool))
		for i := range order {
			order[i] = i
		}
		slices.SortFunc(order, func(i, j int) int { return cmp.Compare(0.99*s[j]+0.01*p[j], 0.99*s[i]+0.01*p[i]) })
		beam = nil
		for _, i := range order[:min(width, len(order))] {
			beam = append(beam, pool[i])
		}
	}
	return beam[0]
}

func TestBeamAgreesWithTheFormula(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 100 {
		batch := make([]entry, 1+random.IntN(10))
		for n := range batch {
			batch[n] = entry{shape: shape, looks: randomLooks(random)}
			for agreed := random.Int32N(3); len(batch[n].candidates) == 0 || random.IntN(5) < 3; {
				labels := []int32{random.Int32N(3), random.Int32N(2), agreed, random.Int32N(3)}
				batch[n].candidates = append(batch[n].candidates, sdk.Explanation{Labels: labels, LogProbability: -3 * random.Float64()})
			}
		}
		width := 1 + random.IntN(12)
		if got, want := searchBeam(knowledge.Concepts, batch, width), directBeam(batch, width); !slices.Equal(got, want) {
			t.Fatalf("a beam of %d picked %v, want %v", width, got, want)
		}
	}
}

func TestGuards(t *testing.T) {
	one := &sdk.Shape{Slots: []sdk.Slot{{Name: "a", Concepts: []int{0}}}}
	item := func(x, y float32, classes ...int32) entry {
		e := entry{shape: one, looks: []model.Look{{Embedding: []float32{x, y}}}}
		for n, class := range classes { // the last is the most probable
			e.candidates = append(e.candidates, sdk.Explanation{Labels: []int32{class}, LogProbability: float64(n - 1000)})
		}
		return e
	}
	for name, c := range map[string]struct {
		batch []entry
		want  int
	}{
		"being alone in a class earns nothing": {[]entry{item(1, 0, 0), item(1, 0.1, 0), item(0, 1, 1), item(0.1, 1, 1), item(1, 0.3, 0, 2)}, 0},
		"probability decides without spread":   {[]entry{item(1, 2, 0), item(1, 2, 0), item(1, 2, 1), item(1, 2, 0, 1)}, 1},
		"and among embeddings of length 0":     {[]entry{item(0, 0, 0), item(0, 0, 0), item(0, 0, 1), item(0, 0, 0, 1)}, 1},
		"and in a batch of one":                {[]entry{item(1, 0, 0, 1, 2)}, 2},
	} {
		if picks := searchBeam(knowledge.Concepts, c.batch, beamWidth); picks[len(picks)-1] != c.want {
			t.Errorf("%s: picked %v, want %d last", name, picks, c.want)
		}
	}
}

func TestMostSimilarLabelsALastBatchOfOne(t *testing.T) {
	random, s := rand.New(rand.NewPCG(5, 6)), selector()
	var examples []sdk.Example
	var looks [][]model.Look
	for explained := 0; explained <= batchSize; {
		example := randomExample(random)
		if examples, looks = append(examples, example), append(looks, randomLooks(random)); example.Observed.True[0] != "total(8)" {
			explained++
		}
	}
	picked, err := s.MostSimilar(t.Context(), examples, looks)
	if err != nil {
		t.Fatal(err)
	}
	lists, _ := s.leastChanged(t.Context(), examples)
	for i, labels := range picked {
		if listed := slices.ContainsFunc(lists[i], func(e sdk.Explanation) bool { return slices.Equal(e.Labels, labels) }); listed != (len(lists[i]) > 0) {
			t.Errorf("example %d: picked %v from %v", i, labels, lists[i])
		}
	}
}
