package loop

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/abl/host/task"
	"example.com/abl/sdk"
)

// The loop as a whole is tested with real backends, through the command.

func TestCourseCountsEveryItemOnce(t *testing.T) {
	for seed := range uint64(30) {
		random := rand.New(rand.NewPCG(seed, 0))
		problem := &task.Problem{Kinds: []task.Kind{{Labelled: make([]task.Labelled, 1+random.IntN(500))}, {}}}
		for range 1 + random.IntN(300) {
			var example task.Example
			for range 1 + random.IntN(6) {
				example.Items = append(example.Items, task.Item{Kind: random.IntN(2)})
			}
			problem.Train = append(problem.Train, example)
		}
		c := (&learner{Job: &Job{Problem: problem, Seed: seed}, data: &data{all: problem.Train}, style: &style{kinds: slices.Repeat([]manner{{Replay: 1}}, len(problem.Kinds))}}).newCourse("test")
		c.extend(&deck[task.Example]{values: problem.Train, random: c.random}, 5000)

		done, uses := make([]int, 2), map[*task.Example]int{}
		for _, s := range c.stretches {
			if !slices.Equal(s.done, done) {
				t.Fatalf("seed %d: a stretch starts at %v, after %v items", seed, s.done, done)
			}
			for _, example := range s.examples {
				uses[example]++
				for _, item := range example.Items {
					done[item.Kind]++
				}
			}
			done[0] += len(s.replayed[0])
			if len(s.replayed[1]) > 0 {
				t.Fatalf("seed %d: replayed a kind without labelled items", seed)
			}
		}
		if !slices.Equal(c.totals, done) {
			t.Errorf("seed %d: totals %v, but dealt %v", seed, c.totals, done)
		}
		for i := range problem.Train {
			if gap := uses[&problem.Train[i]] - uses[&problem.Train[0]]; gap < -1 || gap > 1 {
				t.Fatalf("seed %d: one example is used %d times more than another", seed, gap)
			}
		}
	}
}

// fitOf repeats each likelihood the given number of times, for targets that are even odds.
func fitOf(countsAndLikelihoods ...float64) fit {
	var f fit
	for pair := range slices.Chunk(countsAndLikelihoods, 2) {
		for range int(pair[0]) {
			f.evidence = append(f.evidence, sdk.Evidence{Example: sdk.Example{Observed: &sdk.Observation{}}, Weight: 1, LogChance: math.Log(0.5)})
			f.results = append(f.results, sdk.Abduced{Outcome: sdk.Optimal, LogLikelihood: math.Log(pair[1])})
			if pair[1] == 0 {
				f.results[len(f.results)-1].Outcome = sdk.Infeasible
			}
		}
	}
	return f
}

func TestNoiseIsTheShareOfRandomTargets(t *testing.T) {
	// Half of all random targets are right by luck, so 5% of misses mean 10% of noise.
	if got := fitOf(950, 1, 50, 0).noise(); math.Abs(got-0.1) > 1e-3 {
		t.Errorf("noise %.4f, want 0.1", got)
	}
	if got := fitOf(1000, 0.99).noise(); got != leastNoise {
		t.Errorf("noise %.4f for clean targets", got)
	}
}

func TestOnlyAClearLossIsWorse(t *testing.T) {
	before := fitOf(1000, 0.99)
	if fitOf(999, 0.99, 1, 0.001).minus(before, 0.01).worse() {
		t.Error("one example decided")
	}
	if fitOf(1000, 0.989).minus(before, 0.01).worse() {
		t.Error("a trifle decided, because every example shares it")
	}
	if !fitOf(980, 0.99, 20, 0.001).minus(before, 0.01).worse() {
		t.Error("twenty lost examples went unnoticed")
	}
}

func TestRulesFitOnlyIfTheyRarelyErr(t *testing.T) {
	const right, wrong, underivable = 0.99, 0.001, 0
	for name, c := range map[string]struct {
		before, after fit
		want          bool
	}{
		"right, under noise":     {fitOf(90, wrong, 10, right), fitOf(90, right, 10, wrong), true},
		"too general":            {fitOf(60, wrong, 40, right), fitOf(60, right, 40, wrong), false},
		"defines a target":       {fitOf(100, underivable), fitOf(90, right, 10, wrong), true},
		"defines a part of it":   {fitOf(100, underivable), fitOf(40, right, 60, wrong), false},
		"beside impossible rows": {fitOf(100, wrong, 10, underivable), fitOf(100, right, 10, underivable), true},
	} {
		if got := effectOf(c.before, c.after).fits(); got != c.want {
			t.Errorf("%s: fits = %v", name, got)
		}
	}
}

func TestRegroupClosesTheGap(t *testing.T) {
	groups := []int32{0, 1, 2, ungrouped}
	for _, c := range []struct {
		needless needless
		want     []int32
	}{
		{needless{group: 0, heir: 2}, []int32{1, 0, 1, ungrouped}},
		{needless{group: 2, heir: 0}, []int32{0, 1, 0, ungrouped}},
		{needless{group: 1, heir: ungrouped}, []int32{0, ungrouped, 1, ungrouped}},
	} {
		if got := c.needless.regroup(groups); !slices.Equal(got, c.want) {
			t.Errorf("%+v gave %v, want %v", c.needless, got, c.want)
		}
	}
}
