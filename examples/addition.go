package examples

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
)

var addition = &recipe{
	name:     "addition",
	summary:  "Learn to read digits from the sums of two numbers alone.",
	concept:  "digit",
	classes:  digits,
	defaults: map[string]string{"examples": "all", "labelled": "0"},
	own: []Setting{
		{"digits", "1", "how many digits each number has"},
		{"operation", "add", "add or subtract"},
		{"regroupings", "auto", "how many times the test table uses each image; auto is digits, up to 40"},
	},
	drawnDefaults: map[string]string{"examples": "10000"},
	vary:          varyArithmetic,
}

// An arithmetic is a variant of addition.
type arithmetic struct {
	Digits   int
	Subtract bool
}

func varyArithmetic(r *recipe, chosen *settings) error {
	const longest, mostRegroupings, usualRegroupings = 2000, 200, 40
	length, err := chosen.wholeNumber("digits", 1, longest)
	if err != nil {
		return err
	}
	operation, err := choose("operation", chosen.spelt["operation"], []string{"add", "subtract"})
	if err != nil {
		return err
	}
	groupings := min(length, usualRegroupings)
	if chosen.spelt["regroupings"] != "auto" {
		groupings, err = chosen.wholeNumber("regroupings", 1, mostRegroupings)
	}
	if chosen.given["examples"] == "" {
		chosen.examples.count /= length // as many images at any length
	}
	a := arithmetic{Digits: length, Subtract: operation == 1}
	r.variant, r.invent, r.imagesEach, r.regroupings = a, a.invent, 2*length, groupings-1
	r.targets, r.exclusive = a.predicate()+"/1", true
	if length > 1 {
		r.targets, r.exclusive, r.numbered = a.predicate()+"/2", false, true
	}
	return err
}

func (a arithmetic) predicate() string {
	if a.Subtract {
		return "difference"
	}
	return "sum"
}

func (a arithmetic) invent(_ *rand.Rand, pick func() int) example {
	classes := make([]int, 2*a.Digits)
	for i := range classes {
		classes[i] = pick()
	}
	return example{classes: classes, target: a.target(classes[:a.Digits], classes[a.Digits:])}
}

// target has an atom for each place, from the units up, and one for the last carry or borrow.
func (a arithmetic) target(first, second []int) string {
	sign := 1
	if a.Subtract {
		sign = -1
	}
	if a.Digits == 1 {
		return strconv.Itoa(first[0] + sign*second[0])
	}
	var atoms strings.Builder
	carry := 0
	for place := range a.Digits {
		total := first[a.Digits-1-place] + sign*(second[a.Digits-1-place]+carry)
		digit := (total + 10) % 10
		carry = sign * (total - digit) / 10
		fmt.Fprintf(&atoms, "%s(%d,%d) ", a.predicate(), place, digit)
	}
	return atoms.String() + fmt.Sprintf("%s(%d,%d)", a.predicate(), a.Digits, carry)
}
