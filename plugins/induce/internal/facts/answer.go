package facts

import (
	"slices"

	"example.com/abl/sdk/logic"
)

// Settings bound a search.
type Settings struct {
	MaxBody     int
	Work        int // the steps after which a search that has stopped improving gives up
	Threads     int
	PreferExact bool
}

// An Answer is the best hypothesis that a search found.
type Answer struct {
	Rules   []logic.Rule
	Length  int
	Penalty int  // the weight of the examples that it gets wrong, beside those that are lost
	Proved  bool // none is better
	Work    int
}

// Longest is the length up to which a hypothesis without errors is preferred to this one. Past it,
// the errors are more likely noise. Where nothing at all pays for itself, the examples are too few
// to tell, and there is room for a rule or two more.
func (a Answer) Longest() int {
	const perError, spare = 3, 12
	if a.Length == 0 {
		return perError*a.Penalty + spare
	}
	return a.Length + perError*a.Penalty
}

// Strict returns the weights with which every example is hard.
func (t *Task) Strict() []int { return slices.Repeat([]int{t.Hard}, len(t.Weights)) }

// Examples lists that of each goal.
func (t *Task) Examples() []int32 {
	examples := make([]int32, len(t.Goals))
	for i, goal := range t.Goals {
		examples[i] = goal.Example
	}
	return examples
}
