package loop

import (
	"math"

	"example.com/abl/sdk"
)

// A plan says how much work each step gets.
type plan struct {
	pretrain, contrast, seed, trial, main budget
	trialRounds                           int     // the most rounds of abduction for each count of classes tried
	inductions                            []int   // the legs of the main cycle before which rules are learned again
	soundStart                            float64 // the share of the targets' information that a cold start must explain after its first leg
}

var plans = map[sdk.Effort]plan{
	sdk.Fast: {
		pretrain: 30e3, contrast: 25e3, seed: 8e3, trial: 10e3, main: 50e3,
		trialRounds: 1, inductions: []int{5}, soundStart: 0.8,
	},
	sdk.Default: {
		pretrain: 30e3, contrast: 35e3, seed: 10e3, trial: 10e3, main: 400e3,
		trialRounds: 2, inductions: []int{2, 4, 6}, soundStart: 0.9,
	},
	sdk.Thorough: {
		pretrain: 100e3, contrast: 60e3, seed: 20e3, trial: 20e3, main: 1000e3,
		trialRounds: 3, inductions: []int{1, 2, 4, 6}, soundStart: 0.97,
	},
}

func planFor(effort sdk.Effort) plan {
	if chosen, ok := plans[effort]; ok {
		return chosen
	}
	return plans[sdk.Default]
}

// A budget is the number of items to train on when there are 20,000 different ones.
type budget float64

// forSize scales the budget with the root of the data's size: a small set needs many passes to
// give the optimiser enough steps, and a large one few.
func (b budget) forSize(items int) int {
	return int(float64(b) * math.Sqrt(float64(items)/20e3))
}
