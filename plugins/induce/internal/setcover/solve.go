package setcover

import (
	"cmp"
	"slices"
)

// Tolerance is the difference between prices that is put down to rounding.
const Tolerance = 1e-4

// Improve looks for a better choice near the best: it forces a set out or in, and then adds and
// drops sets greedily.
func (c *Cover) Improve(work int) {
	limit, ch := c.Work+work, c.newChoice(c.stakes)
	ch.descend()
	for before := -1; before != c.Cost && c.Work < limit; {
		before = c.Cost
		ch.reset()
		for _, set := range slices.Concat(ch.chosen, c.byProfit(c.Prices(false))) {
			if c.Work < limit {
				ch.kick(set)
			}
		}
	}
}

func (ch *choice) kick(set int32) {
	ch.reset()
	if slices.Contains(ch.chosen, set) {
		ch.drop(set)
	} else {
		ch.add(set)
		ch.shed(set)
	}
	ch.bans[set]++
	ch.descend()
	ch.bans[set]--
}

func (ch *choice) descend() {
	for ch.shed(-1); !ch.full(); ch.shed(-1) {
		best, most := int32(-1), Tolerance
		for set := range int32(len(ch.Sets)) {
			if profit := ch.profit(set); ch.bans[set] == 0 && profit > most {
				best, most = set, profit+Tolerance
			}
		}
		if ch.Work += len(ch.Sets) / additionsPerStep; best < 0 {
			return
		}
		ch.add(best)
		ch.record()
	}
}

// shed drops the sets that do not pay for themselves, or are too many, the worst first.
func (ch *choice) shed(spared int32) {
	for {
		ch.record()
		worst, least := int32(-1), 0.0
		for _, set := range ch.chosen {
			if use := ch.use(set); set != spared && (worst < 0 || use < least) {
				worst, least = set, use
			}
		}
		if tooMany := ch.MaxSets > 0 && len(ch.chosen) > ch.MaxSets; worst < 0 || least > -Tolerance && !tooMany {
			return
		}
		ch.drop(worst)
	}
}

// use is what a chosen set seems to save.
func (ch *choice) use(set int32) float64 {
	use := -float64(ch.Sets[set].Cost)
	for _, item := range ch.Sets[set].Items {
		if ch.covers[item] == 1 {
			use += ch.worth[item]
		}
	}
	ch.Work += len(ch.Sets[set].Items) / additionsPerStep
	return use
}

// byProfit orders the sets, with the most profitable first.
func (c *Cover) byProfit(prices *Prices) []int32 {
	order, profits := make([]int32, len(c.Sets)), make([]float64, len(c.Sets))
	for i, set := range c.Sets {
		order[i], profits[i] = int32(i), prices.Profit(set)
	}
	slices.SortStableFunc(order, func(a, b int32) int { return cmp.Compare(profits[b], profits[a]) })
	return order
}

// Trim keeps the chosen sets, and so many of the most profitable.
func (c *Cover) Trim(size int) {
	if len(c.Sets) <= size {
		return
	}
	var kept []*Set
	for rank, i := range c.byProfit(c.Prices(false)) {
		if rank < size || slices.Contains(c.Chosen, c.Sets[i]) {
			kept = append(kept, c.Sets[i])
		}
	}
	c.Sets = kept
}

// Exhaust is branch and bound. It reports whether it finished within the work; if the prices are
// sound too, the pool then has no better choice.
func (c *Cover) Exhaust(prices *Prices, work int) bool {
	b := &branching{choice: c.newChoice(prices.feasible), limits: prices.limits, stop: c.Work + work}
	for item := range int32(c.Wanted) {
		b.order = append(b.order, item)
	}
	slices.SortStableFunc(b.order, func(x, y int32) int { return len(b.holders(x)) - len(b.holders(y)) })
	b.branch(b.order, total(prices.feasible, b.order))
	return c.Work <= b.stop
}

type branching struct {
	*choice
	order  []int32 // the wanted items, the rarest first
	limits []float64
	stop   int
}

// branch decides the first uncovered item: one of its sets is chosen, or none ever is. No choice
// from here on costs less than the bound.
func (b *branching) branch(open []int32, bound float64) {
	b.record()
	for len(open) > 0 && b.covers[open[0]] > 0 {
		open = open[1:]
	}
	if len(open) == 0 || b.full() || b.hopeless(bound) {
		return
	}
	item := open[0]
	sets := slices.DeleteFunc(slices.Clone(b.holders(item)), func(set int32) bool { return b.bans[set] > 0 || b.hopeless(bound-b.profit(set)) })
	slices.SortStableFunc(sets, func(x, y int32) int { return cmp.Compare(b.profit(y), b.profit(x)) })
	b.Work += 1 + len(b.holders(item))/2 + 2*len(sets)
	for _, set := range sets {
		if next := bound - b.profit(set); !b.hopeless(next) {
			b.add(set)
			b.branch(open[1:], next)
			b.drop(set)
		}
		b.bans[set]++
	}
	b.branch(open[1:], bound+b.limits[item]-b.worth[item])
	for _, set := range sets {
		b.bans[set]--
	}
}

func (b *branching) hopeless(bound float64) bool {
	return bound > float64(b.Cost-1)+0.1 || b.Work > b.stop
}
