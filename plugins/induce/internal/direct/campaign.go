package direct

import (
	"maps"

	"example.com/abl/plugins/induce/internal/facts"
	"example.com/abl/plugins/induce/internal/setcover"
)

const (
	// poolSize is how many rules a pool keeps between rounds, unless a proof needs them.
	poolSize = 256
	// idleRounds is how many rounds in a row may only move the prices, before a proof is tried.
	idleRounds = 2
	// leastChoosing is the work that a choice among the pool's rules may always take.
	leastChoosing = 100_000
)

// A campaign seeks the best hypothesis for one weighting of the examples.
type campaign struct {
	*search
	*setcover.Cover
	rules   map[string]*rule // the pool, by the key of the clause
	bySet   map[*setcover.Set]*rule
	proving bool // its rounds use sound prices
	over    bool // more rounds would not help
	proved  bool
}

func (s *search) newCampaign(weights []int) *campaign {
	return &campaign{search: s, rules: map[string]*rule{}, bySet: map[*setcover.Set]*rule{}, Cover: setcover.New(setcover.Problem{
		Wanted: s.Wanted, Examples: s.Examples(), Weights: weights, Hard: s.Hard, MaxSets: s.Bias.MaxClauses, MinCost: s.minCost(),
	})}
}

// pursue runs rounds of one width for as long as they help much.
func (c *campaign) pursue(width int) {
	for idle := 0; !c.over && !c.spent(); idle++ {
		start, before := c.work, c.Cost
		r := c.newRound(width)
		r.run()
		c.choose(max(leastChoosing, (c.work-start)/4))
		c.Log.Trace("round", "width", width, "whole", r.whole, "proving", c.proving, "pool", len(c.Sets), "length", c.Length(), "cost", c.Cost, "work", c.work)
		switch {
		case c.Cost < before:
			idle, c.proving, c.improved = -1, false, c.work
			if c.trim(); 8*(before-c.Cost) < before || c.Cost == c.Length() {
				return
			}
		case !r.whole && (!r.misled || idle >= idleRounds || r.flooded):
			c.over = r.flooded
			c.trim()
			return
		case (r.profitable || r.misled) && (idle < idleRounds || c.proving):
		case !c.proving && (r.profitable || r.misled || r.partial || !r.prices.Sound):
			c.proving = true
		default:
			// The pool holds an optimal hypothesis, unless something was left out.
			c.over, c.proved = true, c.Exhaust(r.prices, c.limit()-c.work) && !r.partial && c.ctx.Err() == nil
		}
	}
}

func (c *campaign) choose(work int) {
	c.Improve(work)
	c.Exhaust(c.Prices(false), work)
	c.work, c.Work = c.work+c.Work, 0
}

func (c *campaign) trim() {
	c.Trim(poolSize)
	bySet := map[*setcover.Set]*rule{}
	for _, set := range c.Sets {
		bySet[set] = c.bySet[set]
	}
	maps.DeleteFunc(c.rules, func(_ string, r *rule) bool { return bySet[&r.Set] == nil })
	c.bySet = bySet
}

// add puts a rule in the pool, unless it is there or of no use.
func (c *campaign) add(r *rule) {
	if key := c.key(r.clause); c.rules[key] == nil && c.Usable(&r.Set) {
		c.rules[key], c.bySet[&r.Set], c.Sets = r, r, append(c.Sets, &r.Set)
	}
}

// borrow takes rules from another campaign's pool, and chooses again.
func (c *campaign) borrow(from *campaign, sets []*setcover.Set) {
	size := len(c.Sets)
	for _, set := range sets {
		c.add(from.bySet[set])
	}
	if len(c.Sets) > size {
		c.choose(leastChoosing)
	}
}

func (c *campaign) answer() facts.Answer {
	a := facts.Answer{Length: c.Length(), Penalty: c.Cost - c.Length(), Proved: c.proved, Work: c.work}
	for _, set := range c.Chosen {
		a.Rules = append(a.Rules, c.Space.Rule(c.bySet[set].clause))
	}
	return a
}
