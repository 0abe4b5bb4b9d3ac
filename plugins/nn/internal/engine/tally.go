package engine

import (
	"sync/atomic"

	"example.com/abl/plugins/internal/kernel"
)

// A tally adds up the gradients of a batch's groups, always in their order. A group that comes in
// its turn is added at once, while it is in the cache; the others wait for total.
type tally struct {
	set     kernel.Set
	size    int
	waiting []float32 // the sum, and then room for each later group
	added   atomic.Int64
}

func (t *tally) reserve(capacity int) { t.waiting = kernel.Floats(capacity / group * t.size) }

// restart forgets a batch that was not finished.
func (t *tally) restart() { t.added.Store(0) }

// add may be called for different groups at once.
func (t *tally) add(g span, gradient []float32) {
	turn := g.from / group
	inTurn := t.added.Load() == int64(turn)
	if inTurn && turn > 0 {
		kernel.AddRows(t.set, t.waiting[:t.size], gradient)
	} else {
		copy(t.waiting[turn*t.size:], gradient)
	}
	if inTurn {
		t.added.Add(1)
	}
}

// total returns the sum for the first count items, and starts afresh.
func (t *tally) total(count int) []float32 {
	for turn := int(t.added.Swap(0)); turn < ceilDiv(count, group); turn++ {
		kernel.AddRows(t.set, t.waiting[:t.size], t.waiting[turn*t.size:][:t.size])
	}
	return t.waiting[:t.size]
}
