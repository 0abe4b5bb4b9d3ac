package examples

import (
	"math/rand/v2"
	"slices"
)

var median = &recipe{
	name:          "median",
	summary:       "Learn to read digits from the medians of sets of 3 to 9 of them.",
	concept:       "digit",
	classes:       digits,
	targets:       "median/1",
	exclusive:     true,
	defaults:      map[string]string{"examples": "all", "labelled": "0"},
	drawnDefaults: map[string]string{"examples": "3000"},
	invent:        inventMedian,
	imagesEach:    6,
	numbered:      true,
}

func inventMedian(random *rand.Rand, pick func() int) example {
	classes := make([]int, 3+2*random.IntN(4))
	for i := range classes {
		classes[i] = pick()
	}
	return example{classes: classes, target: digits[slices.Sorted(slices.Values(classes))[len(classes)/2]]}
}
