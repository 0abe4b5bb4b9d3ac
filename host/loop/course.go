package loop

import (
	"math"
	"math/rand/v2"

	"example.com/abl/host/task"
)

// Stretches start short, while the network changes fastest, and lengthen to spare the calls.
const (
	shortestStretch = 256 // items
	longestStretch  = 4096
	stretchGrowth   = 8 // a stretch is at most one part in this many of the work before it
	mostReplay      = 1.0
)

// A course is one training cycle, dealt out in advance so that it can be taken up at any stretch.
type course struct {
	stretches []stretch
	totals    []int     // items of each kind, replayed ones included
	replay    []float64 // for each kind, the labelled items that go with one abduced item
	dealt     []int     // abduced items of each kind
	items     int       // abduced items of all kinds
	fewest    int       // examples in a stretch
	labelled  []deck[task.Labelled]
	random    *rand.Rand
}

// A stretch is the examples that are abduced in one go, and the labelled items replayed beside them.
type stretch struct {
	examples []*task.Example
	replayed [][]*task.Labelled // by kind
	done     []int              // items of each kind before this stretch
	start    int                // abduced items before this stretch
	seed     uint64
}

func (l *learner) newCourse(purpose ...any) *course {
	kinds := len(l.Problem.Kinds)
	c := &course{totals: make([]int, kinds), dealt: make([]int, kinds), random: l.random(purpose...)}
	for k, count := range itemsByKind(l.data.all, kinds) {
		labelled := l.Problem.Kinds[k].Labelled
		c.labelled = append(c.labelled, deck[task.Labelled]{values: labelled, random: c.random})
		// The root lets a few labelled items anchor the classes without being learned by heart.
		replay := math.Sqrt(float64(len(labelled)) / float64(max(1, count)))
		c.replay = append(c.replay, min(mostReplay, replay*l.style.kinds[k].Replay))
	}
	return c
}

func itemsByKind(examples []task.Example, kinds int) []int {
	counts := make([]int, kinds)
	for _, example := range examples {
		for _, item := range example.Items {
			counts[item.Kind]++
		}
	}
	return counts
}

func countItems(examples []task.Example) int {
	count := 0
	for _, example := range examples {
		count += len(example.Items)
	}
	return count
}

// extend deals from the examples until the course has the given number of abduced items.
func (c *course) extend(examples *deck[task.Example], items int) {
	for c.items < items {
		next := stretch{done: append([]int(nil), c.totals...), start: c.items, seed: c.random.Uint64()}
		end := min(items, c.items+min(max(c.items/stretchGrowth, shortestStretch), longestStretch))
		for c.items < end || len(next.examples) < c.fewest {
			example := examples.deal()
			next.examples = append(next.examples, example)
			c.items += max(1, len(example.Items))
			for _, item := range example.Items {
				c.dealt[item.Kind]++
				c.totals[item.Kind]++
			}
		}
		next.replayed = make([][]*task.Labelled, len(c.totals))
		for k := range c.totals {
			for ; c.totals[k] < int(float64(c.dealt[k])*(1+c.replay[k])); c.totals[k]++ {
				next.replayed[k] = append(next.replayed[k], c.labelled[k].deal())
			}
		}
		c.stretches = append(c.stretches, next)
	}
}
