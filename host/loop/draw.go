package loop

import (
	"math/rand/v2"
	"slices"
)

func shuffled[T any](random *rand.Rand, values []T) []T {
	values = slices.Clone(values)
	random.Shuffle(len(values), func(i, j int) { values[i], values[j] = values[j], values[i] })
	return values
}

// A deck deals values in random order, and shuffles again once all have been dealt.
type deck[T any] struct {
	values []T
	left   []int
	random *rand.Rand
}

func (d *deck[T]) deal() *T {
	if len(d.left) == 0 {
		d.left = d.random.Perm(len(d.values))
	}
	next := d.left[0]
	d.left = d.left[1:]
	return &d.values[next]
}
