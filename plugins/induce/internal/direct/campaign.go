package direct

import (
	"maps"
	"slices"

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
	proved  bool
}

func (s *search) newCampaign(weights []int) *campaign {
	return &campaign{search: s, rules: map[string]*rule{}, bySet: map[*setcover.Set]*rule{}, Cover: setcover.New(setcover.Problem{
		Wanted: s.Wanted, Examples: s.Task.Examples(), Weights: weights, Hard: s.Hard, MaxSets: s.Bias.MaxClauses, MinCost: s.minCost(),
	})}
}

// pursue runs rounds of one width for as long as they help.
func (c *campaign) pursue(width int) {
	for idle := 0; !c.proved && !c.spent(); {
		start, before := c.work, c.Cost
		c.update()
		r := c.newRound(width)
		r.run()
		effort := max(leastChoosing, (c.work-start)/4)
		c.choose(func() {
			c.Improve(effort)
			c.Exhaust(c.Prices(false), effort)
		})
		c.Log.Trace("round", "width", width, "whole", r.whole, "sound", r.prices.Sound, "floor", r.prices.Floor,
			"pool", len(c.Sets), "length", c.Length(), "cost", c.Cost, "work", c.work)
		switch {
		case c.Cost < before:
			idle, c.proving, c.improved = 0, false, c.work
			c.trim()
		case !r.whole:
			c.trim()
			return
		case r.profitable && (idle < idleRounds || c.proving):
			idle++
		case r.profitable || !r.prices.Sound:
			c.proving = true
		default:
			c.conclude(r.prices)
		}
	}
}

// conclude searches a pool that holds an optimal hypothesis, with all the work that is left.
func (c *campaign) conclude(prices *setcover.Prices) {
	finished := false
	c.choose(func() { finished = c.Exhaust(prices, c.limit()-c.work) })
	c.proved = finished && !c.skipped && c.ctx.Err() == nil
	if c.skipped {
		c.work = max(c.work, c.limit()+1)
	}
}

// choose solves the pool until the choice has only rules that were checked on every goal.
func (c *campaign) choose(solve func()) {
	for chosen, cost := c.Chosen, c.Cost; ; {
		solve()
		c.work, c.Cover.Work = c.work+c.Cover.Work, 0
		if c.confirm() {
			return
		}
		c.Restore(chosen, cost)
		if c.update(); c.ctx.Err() != nil || c.work > 2*c.limit() {
			c.skipped = true
			return
		}
	}
}

// confirm checks the chosen rules, and reports whether they cover only what they were known to.
func (c *campaign) confirm() bool {
	confirmed := true
	for _, set := range c.Chosen {
		if r, known := c.bySet[set], len(set.Items); !r.checked && !c.check(r) {
			c.Sets, confirmed = slices.DeleteFunc(c.Sets, func(s *setcover.Set) bool { return s == set }), false
		} else if len(set.Items) > known {
			confirmed = false
		}
	}
	return confirmed
}

// update brings the pool's rules up to the active goals.
func (c *campaign) update() {
	c.Sets = slices.DeleteFunc(c.Sets, func(set *setcover.Set) bool { return !c.refresh(c.bySet[set]) || !c.Usable(set) })
	c.index()
}

func (c *campaign) trim() {
	c.Trim(poolSize)
	c.index()
}

// index forgets the rules that have left the pool.
func (c *campaign) index() {
	bySet := map[*setcover.Set]*rule{}
	for _, set := range c.Sets {
		bySet[set] = c.bySet[set]
	}
	maps.DeleteFunc(c.rules, func(_ string, r *rule) bool { return bySet[&r.Set] == nil })
	c.bySet = bySet
}

// add puts a rule in the pool, unless it is there or of no use.
func (c *campaign) add(r *rule) bool {
	key := c.key(r.clause)
	if c.rules[key] != nil || !c.Usable(&r.Set) {
		return false
	}
	c.rules[key], c.bySet[&r.Set], c.Sets = r, r, append(c.Sets, &r.Set)
	return true
}

// borrow takes rules from another campaign's pool, and chooses again.
func (c *campaign) borrow(from *campaign, sets []*setcover.Set) {
	for _, set := range sets {
		c.add(from.bySet[set])
	}
	c.update()
	c.choose(func() { c.Improve(leastChoosing) })
}

func (c *campaign) answer() facts.Answer {
	a := facts.Answer{Length: c.Length(), Penalty: c.Cost - c.Length(), Proved: c.proved, Work: c.work}
	for _, set := range c.Chosen {
		a.Rules = append(a.Rules, c.Space.Rule(c.bySet[set].clause))
	}
	return a
}
