package search_test

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"testing"

	"example.com/abl/sdk"
	"example.com/abl/sdk/function"
	"example.com/abl/sdk/mistake"
	"example.com/abl/sdk/search"
)

var knowledge = &sdk.Knowledge{
	Concepts: []sdk.Concept{{Name: "value", Classes: []string{"0", "1", "2", "3"}}},
	Targets:  []sdk.Predicate{{Name: "total", Arity: 1}},
}

// adder counts its calls. Its first two values may not both be 3.
func adder(t *testing.T, calls *int, options map[string]any) sdk.Abducer {
	t.Helper()
	abducer := search.New(function.New("adder", func(labels []function.Label, _ string) (any, error) {
		*calls++
		total := 0
		for _, label := range labels {
			total += label.Int()
		}
		if labels[0].Int()+labels[1].Int() == 6 {
			return nil, function.ErrImpossible
		}
		return total, nil
	}))
	if err := abducer.Configure(t.Context(), &sdk.Config{Options: options}); err != nil {
		t.Fatal(err)
	}
	return abducer
}

func example(slots, total int, beliefs []float32) sdk.Example {
	shape := new(sdk.Shape)
	for n := range slots {
		shape.Slots = append(shape.Slots, sdk.Slot{Name: strconv.Itoa(n), Concepts: []int{0}})
	}
	return sdk.Example{Shape: shape, Beliefs: beliefs, Observed: &sdk.Observation{Predicates: knowledge.Targets, True: []string{"total(" + strconv.Itoa(total) + ")"}}}
}

func randomExamples(count, slots int) (examples []sdk.Example) {
	random := rand.New(rand.NewPCG(1, 2))
	for range count {
		var beliefs []float32
		for range slots {
			a, b, c := random.Float32(), random.Float32(), float32(random.IntN(4))/3
			beliefs = append(beliefs, a*b, a*(1-b), (1-a)*c, (1-a)*(1-c))
		}
		examples = append(examples, example(slots, random.IntN(3*slots+1), beliefs))
	}
	return examples
}

func abduce(t *testing.T, abducer sdk.Abducer, best int, examples ...sdk.Example) []sdk.Abduced {
	t.Helper()
	response, err := abducer.Abduce(t.Context(), &sdk.AbduceRequest{Knowledge: knowledge, Examples: examples, Posteriors: true, Best: best})
	if err != nil {
		t.Fatal(err)
	}
	return response.Results
}

func TestWalksFindTheBestAndNeverOverstate(t *testing.T) {
	examples, calls, outcomes := randomExamples(200, 5), 0, map[sdk.Outcome]int{}
	examples = append(examples, example(5, 6, slices.Repeat([]float32{0.5, 0.5, 0, 0}, 5)))
	exact := abduce(t, adder(t, &calls, nil), 3, examples...)
	if calls != 1024 {
		t.Errorf("the function was called %d times for 1024 labellings", calls)
	}
	for i, got := range abduce(t, adder(t, &calls, map[string]any{"exact": 1, "budget": 300}), 3, examples...) {
		outcomes[got.Outcome]++
		want := exact[i]
		sameBest := slices.EqualFunc(got.Best, want.Best[:min(len(got.Best), len(want.Best))], func(a, b sdk.Explanation) bool { return a.LogProbability == b.LogProbability })
		complete := got.Outcome == sdk.Optimal || got.Outcome == sdk.Infeasible
		if !sameBest || got.LogLikelihood > want.LogLikelihood+1e-9 || complete && (got.Outcome != want.Outcome || got.LogLikelihood < want.LogLikelihood-1e-9) {
			t.Fatalf("example %d: %+v, but exactly %+v", i, got, want)
		}
		for n, p := range got.Posteriors { // can be wrong by at most the share that was missed
			if missed := 1 - math.Exp(got.LogLikelihood-want.LogLikelihood); math.Abs(float64(p-want.Posteriors[n])) > missed+1e-6 {
				t.Fatalf("example %d: posteriors %v, but exactly %v", i, got.Posteriors, want.Posteriors)
			}
		}
	}
	if len(outcomes) != 4 {
		t.Errorf("the examples do not reach every outcome: %v", outcomes)
	}
}

func TestResultsDoNotDependOnTheCache(t *testing.T) {
	examples, calls := randomExamples(30, 9), 0
	warm := adder(t, &calls, nil)
	together := abduce(t, warm, 2, examples...)
	before := calls
	if again := abduce(t, warm, 2, randomExamples(30, 9)...); calls != before || !reflect.DeepEqual(again, together) {
		t.Errorf("equal examples took %d more calls, or gave other results", calls-before)
	}
	for i := range examples {
		if alone := abduce(t, adder(t, &calls, nil), 2, examples[i]); !reflect.DeepEqual(alone[0], together[i]) {
			t.Fatalf("example %d: %+v alone, but %+v in a batch", i, alone[0], together[i])
		}
	}
}

func TestLongExamples(t *testing.T) {
	const slots = 2000
	calls := 0
	abducer := adder(t, &calls, map[string]any{"budget": 20})
	doubtful := slices.Repeat([]float32{0.25, 0.5, 0.25, 0}, slots)
	results := abduce(t, abducer, 1, example(slots, slots, doubtful), example(slots, 0, doubtful))
	if want := slots * math.Log(0.5); results[0].Outcome != sdk.Feasible || math.Abs(results[0].LogLikelihood-want) > 1e-6 {
		t.Errorf("%s with %v, want feasible with %v", results[0].Outcome, results[0].LogLikelihood, want)
	}
	if results[1].Outcome != sdk.Unknown || calls > 20 {
		t.Errorf("%q after %d calls, want no claim within the budget", results[1].Outcome, calls)
	}
}

func TestUniformBeliefsAreSampled(t *testing.T) {
	calls := 0
	sampled := abduce(t, adder(t, &calls, map[string]any{"exact": 1}), 1, example(7, 10, nil))[0]
	exact := abduce(t, adder(t, &calls, nil), 1, example(7, 10, nil))[0]
	if sampled.Outcome != sdk.Feasible || exact.Outcome != sdk.Optimal || math.Abs(sampled.LogLikelihood-exact.LogLikelihood) > 0.2 {
		t.Errorf("sampled %+v, exactly %+v", sampled, exact)
	}
}

func TestRowsWithContextsOfTheirOwnCostLittle(t *testing.T) {
	const rows = 50
	for _, beliefs := range [][]float32{nil, slices.Repeat([]float32{0.001, 0.001, 0.997, 0.001}, 5)} {
		calls, req := 0, &sdk.AbduceRequest{Knowledge: knowledge}
		for row := range rows {
			e := example(5, 10, beliefs)
			e.Shape.Context = "row(" + strconv.Itoa(row) + ")."
			req.Examples = append(req.Examples, e)
		}
		response, err := adder(t, &calls, nil).Abduce(t.Context(), req)
		if err != nil || response.Results[0].Outcome != sdk.Feasible || calls > 40*rows {
			t.Errorf("%d rows took %d calls, and gave %+v, %v", rows, calls, response, err)
		}
	}
}

func TestBadOptions(t *testing.T) {
	for _, options := range []map[string]any{{"budget": 0}, {"exact": 1e9}, {"budget": "many"}, {"depth": 1}} {
		if err := search.New(function.New("none", nil)).Configure(t.Context(), &sdk.Config{Options: options}); !mistake.Is(err) {
			t.Errorf("%v gives %v", options, err)
		}
	}
}
