package setcover

import "slices"

// A choice is a selection from the pool that can be changed a set at a time.
type choice struct {
	*Cover
	worth  []float64 // by item
	starts []int32   // by item, and one more: where its sets are in owners
	owners []int32

	chosen []int32
	covers []int32   // by item: how many chosen sets have it
	wrong  []int32   // by example: how many of its items are as they should not be
	gains  []float64 // by set: the worth of its uncovered items
	bans   []int32   // by set: how many reasons there are not to add it
	cost   int
}

func (c *Cover) newChoice(worth []float64) *choice {
	ch := &choice{
		Cover: c, worth: worth, covers: make([]int32, len(c.Examples)), wrong: make([]int32, len(c.Weights)),
		gains: make([]float64, len(c.Sets)), bans: make([]int32, len(c.Sets)),
	}
	for _, example := range c.Examples[:c.Wanted] {
		ch.blame(example, 1)
	}
	ch.invert()
	for i, set := range c.Sets {
		ch.gains[i] = total(worth, set.Items)
	}
	return ch
}

func total(worth []float64, items []int32) (sum float64) {
	for _, item := range items {
		sum += worth[item]
	}
	return sum
}

func (ch *choice) invert() {
	ch.starts = make([]int32, len(ch.Examples)+2)
	for _, set := range ch.Sets {
		for _, item := range set.Items {
			ch.starts[item+2]++
		}
	}
	for i := 1; i < len(ch.starts); i++ {
		ch.starts[i] += ch.starts[i-1]
	}
	ch.owners = make([]int32, ch.starts[len(ch.starts)-1])
	for i, set := range ch.Sets {
		for _, item := range set.Items {
			ch.owners[ch.starts[item+1]] = int32(i)
			ch.starts[item+1]++
		}
	}
	ch.Work += len(ch.owners)
}

// holders lists the sets that have an item.
func (ch *choice) holders(item int32) []int32 { return ch.owners[ch.starts[item]:ch.starts[item+1]] }

func (ch *choice) blame(example, change int32) {
	before := ch.wrong[example]
	if ch.wrong[example] += change; before == 0 || before == -change {
		ch.cost += int(change) * ch.Weights[example]
	}
}

func (ch *choice) add(set int32) {
	ch.chosen = append(ch.chosen, set)
	ch.change(set, 1)
}

func (ch *choice) drop(set int32) {
	at := slices.Index(ch.chosen, set)
	ch.chosen = slices.Delete(ch.chosen, at, at+1)
	ch.change(set, -1)
}

// additionsPerStep is how many additions take as long as the caller's unit of work.
const additionsPerStep = 8

func (ch *choice) change(set, by int32) {
	items := ch.Sets[set].Items
	ch.cost, ch.bans[set] = ch.cost+int(by)*ch.Sets[set].Cost, ch.bans[set]+by
	additions := len(items)
	for _, item := range items {
		before := ch.covers[item]
		if ch.covers[item] += by; before != 0 && before != -by {
			continue
		}
		if int(item) < ch.Wanted {
			ch.blame(ch.Examples[item], -by)
		} else {
			ch.blame(ch.Examples[item], by)
		}
		amount, holders := float64(by)*ch.worth[item], ch.holders(item)
		for _, other := range holders {
			ch.gains[other] -= amount
		}
		additions += len(holders)
	}
	ch.Work += 1 + additions/additionsPerStep
}

func (ch *choice) full() bool { return ch.MaxSets > 0 && len(ch.chosen) >= ch.MaxSets }

// profit is what adding a set seems to save.
func (ch *choice) profit(set int32) float64 { return ch.gains[set] - float64(ch.Sets[set].Cost) }

// record keeps the choice if it is the best so far.
func (ch *choice) record() {
	if ch.cost >= ch.Cost || ch.MaxSets > 0 && len(ch.chosen) > ch.MaxSets {
		return
	}
	ch.Cost, ch.Chosen = ch.cost, nil
	for _, set := range ch.chosen {
		ch.Chosen = append(ch.Chosen, ch.Sets[set])
	}
}

// reset returns to the best choice.
func (ch *choice) reset() {
	for _, set := range slices.Clone(ch.chosen) {
		if !slices.Contains(ch.Chosen, ch.Sets[set]) {
			ch.drop(set)
		}
	}
	for _, set := range ch.Chosen {
		if at := int32(slices.Index(ch.Sets, set)); !slices.Contains(ch.chosen, at) {
			ch.add(at)
		}
	}
}
