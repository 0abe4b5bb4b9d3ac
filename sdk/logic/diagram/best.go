package diagram

import (
	"cmp"
	"container/heap"
	"math"
	"slices"

	"example.com/abl/sdk"
)

// Best returns the k most probable labellings that satisfy the diagram, or all that have a
// positive probability if they are fewer. Ties fall in a fixed order.
//
// It is Lawler's method (1972): each labelling found splits those that remain by the first
// level at which they depart from it, and the best of each part is known exactly.
func (c *Counter) Best(d *Diagram, k int) (best []sdk.Explanation) {
	if c.impossible || k <= 0 {
		return nil
	}
	c.measureLosses(d)
	if math.IsInf(c.losses[d.root], 1) {
		return nil
	}
	parts := departures{{level: -1, node: d.root}}
	for len(parts) > 0 && len(best) < k {
		part := heap.Pop(&parts).(departure)
		labels := c.complete(d, part)
		best = append(best, sdk.Explanation{Labels: labels, LogProbability: c.logProbability(labels)})
		if len(best) < k {
			c.split(d, part, labels, &parts)
		}
	}
	// Rounding may have put near ties out of order.
	slices.SortStableFunc(best, func(a, b sdk.Explanation) int { return cmp.Compare(b.LogProbability, a.LogProbability) })
	return best
}

func (c *Counter) measureLosses(d *Diagram) {
	c.regrets, c.losses = zeroed(c.regrets, len(c.weights)), zeroed(c.losses, len(d.nodes))
	for label := range len(c.starts) - 1 {
		weights, regrets := c.of(c.weights, label), c.of(c.regrets, label)
		greatest := slices.Max(weights)
		for value, weight := range weights {
			regrets[value] = math.Log(greatest / weight)
		}
	}
	c.losses[False] = math.Inf(1)
	for node := 2; node < len(d.nodes); node++ {
		_, c.losses[node] = c.choose(d, int32(node), int(d.nodes[node].label))
	}
}

// choose returns the best edge for a label at or above a node, and the loss from there on.
func (c *Counter) choose(d *Diagram, node int32, label int) (best edge, least float64) {
	regrets, least := c.of(c.regrets, label), math.Inf(1)
	for e := range d.branches(node, label, len(regrets)) {
		if loss := regrets[e.value] + c.losses[e.child]; loss < least {
			best, least = e, loss
		}
	}
	return best, least
}

// complete returns the best labelling of a part.
func (c *Counter) complete(d *Diagram, part departure) []int32 {
	labels := make([]int32, len(d.order))
	if part.from != nil {
		copy(labels, part.from)
		labels[d.order[part.level]] = part.value
	}
	node := part.node
	for _, label := range d.order[part.level+1:] {
		e, _ := c.choose(d, node, label)
		labels[label], node = e.value, e.child
	}
	return labels
}

// split adds the parts into which a part falls without its best labelling.
func (c *Counter) split(d *Diagram, part departure, labels []int32, parts *departures) {
	node := part.node
	for level := part.level + 1; level < len(d.order); level++ {
		label := d.order[level]
		regrets, least := c.of(c.regrets, label), c.losses[node]
		for e := range d.branches(node, label, len(regrets)) {
			if extra := regrets[e.value] + c.losses[e.child] - least; e.value == labels[label] {
				node = e.child
			} else if !math.IsInf(extra, 1) {
				heap.Push(parts, departure{part.loss + extra, labels, level, e.value, e.child})
			}
		}
	}
}

func (c *Counter) logProbability(labels []int32) (total float64) {
	for label, value := range labels {
		total += math.Log(c.of(c.weights, label)[value])
	}
	return total
}

// A departure is the labellings that agree with one above a level, and there take another value.
type departure struct {
	loss  float64 // of the best of them, against the best of all
	from  []int32
	level int
	value int32
	node  int32 // where that value leads
}

type departures []departure

func (h *departures) Len() int           { return len(*h) }
func (h *departures) Less(i, j int) bool { return (*h)[i].loss < (*h)[j].loss }
func (h *departures) Swap(i, j int)      { (*h)[i], (*h)[j] = (*h)[j], (*h)[i] }
func (h *departures) Push(part any)      { *h = append(*h, part.(departure)) }

func (h *departures) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}
