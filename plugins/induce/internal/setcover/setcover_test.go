package setcover

import (
	"math/rand/v2"
	"slices"
	"testing"
)

const hard = 1 << 20

func randomCover(random *rand.Rand) *Cover {
	p := Problem{Wanted: 8, Hard: hard, MaxSets: random.IntN(2) * 3, MinCost: 2}
	for range 12 {
		if len(p.Weights) == 0 || random.IntN(5) > 0 {
			p.Weights = append(p.Weights, []int{1, 2, 3, 6, 20, hard}[random.IntN(6)])
		}
		p.Examples = append(p.Examples, int32(len(p.Weights)-1))
	}
	c := New(p)
	for range 9 {
		set := &Set{Cost: 2 + random.IntN(4)}
		for item := range int32(len(p.Examples)) {
			if random.IntN(3) == 0 {
				set.Items = append(set.Items, item)
			}
		}
		if p.Usable(set) {
			c.Sets = append(c.Sets, set)
		}
	}
	return c
}

func costOf(p *Problem, sets []*Set) (cost int) {
	wrong := map[int32]bool{}
	for item, example := range p.Examples {
		covered := slices.ContainsFunc(sets, func(set *Set) bool { return slices.Contains(set.Items, int32(item)) })
		if covered != (item < p.Wanted) && !wrong[example] {
			wrong[example], cost = true, cost+p.Weights[example]
		}
	}
	for _, set := range sets {
		cost += set.Cost
	}
	return cost
}

func leastCost(p *Problem, chosen, rest []*Set) int {
	least := costOf(p, chosen)
	for i := 0; i < len(rest) && (p.MaxSets == 0 || len(chosen) < p.MaxSets); i++ {
		least = min(least, leastCost(p, append(chosen, rest[i]), rest[i+1:]))
	}
	return least
}

// Sound prices must lead to the optimum both from the empty choice and from a good one, even
// without the sets whose profit is below the floor.
func TestSoundPricesKeepTheOptimum(t *testing.T) {
	for seed := range uint64(2000) {
		c := randomCover(rand.New(rand.NewPCG(seed, 0)))
		want := leastCost(&c.Problem, nil, c.Sets)
		if seed%2 == 0 {
			c.Improve(1)
		}
		prices := c.Prices(true)
		c.Sets = slices.DeleteFunc(c.Sets, func(set *Set) bool { return prices.Profit(set) <= prices.Floor })
		if finished := c.Exhaust(prices, 1<<30); !finished || c.Cost != want || costOf(&c.Problem, c.Chosen) != want {
			t.Fatalf("seed %d: got %d, which is really %d, want %d", seed, c.Cost, costOf(&c.Problem, c.Chosen), want)
		}
	}
}
