package facts

import (
	"slices"

	"github.com/hashicorp/go-hclog"

	"example.com/abl/sdk/logic"
)

// Settings bound a search.
type Settings struct {
	MaxBody     int
	Patience    int // the steps after which a search that has stopped improving gives up
	Threads     int
	PreferExact bool
	Untabled    bool // the answer will be run by plain Prolog
	Log         hclog.Logger
}

// An Answer is the best hypothesis that a search found.
type Answer struct {
	Rules   []logic.Rule
	Length  int
	Penalty int  // the weight of the examples that it gets wrong
	Proved  bool // none is better
	Loops   bool // on some example, it calls a goal within itself
	Work    int
}

// PerError is the length that it is worth to mend an error, when that leaves none.
const PerError = 3

// Longest is the length up to which a hypothesis without errors is preferred to an answer. Past it,
// the errors are more likely noise. Where the examples are few, or nothing at all pays for itself,
// a rare rule cannot be told from noise, and there is room for a rule or two more.
func (t *Task) Longest(a Answer) int {
	const mostSpare, examplesPerLiteral = 12, 10
	spare := mostSpare
	if a.Length > 0 {
		spare = max(0, mostSpare-len(t.Weights)/examplesPerLiteral)
	}
	return a.Length + PerError*a.Penalty + spare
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

// Scenes is the number of distinct contexts.
func (t *Task) Scenes() int { return len(t.violated) }

// With adds to the penalty.
func (a Answer) With(lost int) Answer {
	a.Penalty += lost
	return a
}
