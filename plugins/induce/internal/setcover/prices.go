package setcover

import "slices"

// fittings bounds the passes that adjust prices.
const fittings = 24

// Prices say what covering each item is worth, as the dual of the covering problem does.
type Prices struct {
	Worth []float64 // by item; negative for an unwanted one
	// Floor is the profit above which a set is of interest.
	Floor float64
	// Sound prices promise more. Once the pool has every set with a profit above the floor, or one
	// that is as good, and no set has a profit above the Tolerance, the pool holds an optimal choice.
	Sound bool

	limits   []float64 // what leaving a wanted item uncovered costs
	feasible []float64 // prices at which no set in the pool makes a profit
}

// Profit is the worth of a set's items, less its cost.
func (p *Prices) Profit(set *Set) float64 { return total(p.Worth, set.Items) - float64(set.Cost) }

// Prices spreads the cost of each chosen set over the items that it alone covers. Then it moves
// the cost, by proportional fitting, away from the items that other sets cover more cheaply. Even
// prices ask much of any new set, where those from a linear program would sit on a few items.
//
// Sets that share unwanted items pay for them once, so sound prices must charge each very little.
// Other prices charge in full, and look only for sets that make a profit.
func (c *Cover) Prices(sound bool) *Prices {
	covers := make([]int32, len(c.Examples))
	for _, set := range c.Chosen {
		for _, item := range set.Items {
			covers[item]++
		}
	}
	f := fitting{Cover: c, Prices: c.firstPrices(covers, sound), covers: covers}
	settled := f.fit()
	if sound {
		f.Worth = f.feasible
		bound := 0.0
		for _, price := range f.Worth[:c.Wanted] {
			bound += price
		}
		f.Floor = min(Tolerance, bound-float64(c.Cost-1)-0.1)
	}
	f.Sound = sound || settled && c.allHard()
	return f.Prices
}

// allHard reports whether only single wanted items may be got wrong.
func (c *Cover) allHard() bool {
	for item, example := range c.Examples {
		if c.Weights[example] < c.Hard && (item >= c.Wanted || c.shares[item] != float64(c.Weights[example])) {
			return false
		}
	}
	return c.Cost < c.Hard
}

func (c *Cover) firstPrices(covers []int32, sound bool) *Prices {
	p := &Prices{Floor: Tolerance, limits: c.stakes}
	if sound {
		p.limits = c.shares
	}
	p.Worth = slices.Clone(p.limits)
	most := float64(c.mostSets())
	for item, count := range covers {
		switch {
		case item < c.Wanted && count > 1:
			p.Worth[item] = 0
		case item < c.Wanted && count == 1:
			p.Worth[item] = min(p.Worth[item], 1)
		case item >= c.Wanted && sound:
			p.Worth[item] /= most
		case item >= c.Wanted:
			p.Worth[item] /= float64(count + 1)
		}
	}
	return p
}

type fitting struct {
	*Cover
	*Prices
	covers []int32 // by item: how many chosen sets have it
}

// fit reports whether it found prices that pay for the chosen sets, and at which none makes a profit.
func (f fitting) fit() (settled bool) {
	for range fittings {
		paid := f.raise()
		f.feasible = slices.Clone(f.Worth)
		if !f.lower() {
			return paid
		}
		copy(f.Worth, f.feasible)
	}
	f.raise()
	return false
}

// raise makes each chosen set just pay for itself, and reports whether the limits let them all.
func (f fitting) raise() (paid bool) {
	paid = true
	for _, set := range f.Chosen {
		own := 0.0
		for _, item := range set.Items {
			if int(item) < f.Wanted {
				own += f.Worth[item]
			}
		}
		factor := 1 - f.Profit(set)/max(own, Tolerance)
		for _, item := range set.Items {
			if int(item) < f.Wanted {
				f.Worth[item] = min(f.Worth[item]*factor, f.limits[item])
			}
		}
		paid = paid && f.Profit(set) > -Tolerance
	}
	for item, count := range f.covers[:f.Wanted] {
		if count == 0 {
			paid = paid && f.Worth[item] == f.limits[item]
			f.Worth[item] = min(2*f.Worth[item], f.limits[item])
		}
	}
	return paid
}

// lower takes each set's profit away from the feasible prices, and reports whether any had one.
func (f fitting) lower() (changed bool) {
	for _, set := range f.Sets {
		f.Work += len(set.Items) / additionsPerStep
		profit := total(f.feasible, set.Items) - float64(set.Cost)
		if profit <= Tolerance/2 {
			continue
		}
		earned, spent := 0.0, float64(set.Cost)
		for _, item := range set.Items {
			earned, spent = earned+max(f.feasible[item], 0), spent-min(f.feasible[item], 0)
		}
		for _, item := range set.Items {
			if int(item) < f.Wanted {
				f.feasible[item] *= spent / earned
			}
		}
		changed = true
	}
	return changed
}
