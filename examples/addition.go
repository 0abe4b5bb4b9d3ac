package examples

import (
	"cmp"
	"errors"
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
		{"rule", "given", "given, or learned too; learned is for adding single digits"},
		{"regroupings", "auto", "how many times the test table uses each image; auto is digits, up to 40"},
	},
	drawnDefaults: map[string]string{"examples": "10000"},
	vary:          varyArithmetic,
}

// An arithmetic is a variant of addition.
type arithmetic struct {
	Digits            int
	Subtract, Learned bool
}

func varyArithmetic(r *recipe, chosen *settings) error {
	const mostRegroupings, usualRegroupings = 200, 40
	a, err := arithmeticOf(chosen)
	if err != nil {
		return err
	}
	groupings := min(a.Digits, usualRegroupings)
	if chosen.spelt["regroupings"] != "auto" {
		groupings, err = chosen.wholeNumber("regroupings", 1, mostRegroupings)
	}
	if chosen.given["examples"] == "" {
		chosen.examples.count /= a.Digits // as many images at any length
	}
	r.variant, r.invent, r.imagesEach, r.regroupings = a, a.invent, 2*a.Digits, groupings-1
	r.targets, r.exclusive, r.withoutBias = a.predicate()+"/1", true, !a.Learned
	if a.Digits > 1 {
		r.targets, r.exclusive, r.numbered = a.predicate()+"/2", false, true
	}
	return err
}

func arithmeticOf(chosen *settings) (arithmetic, error) {
	const longest = 2000
	length, lengthErr := chosen.wholeNumber("digits", 1, longest)
	operation, operationErr := choose("operation", chosen.spelt["operation"], []string{"add", "subtract"})
	rule, ruleErr := choose("rule", chosen.spelt["rule"], []string{"given", "learned"})
	a := arithmetic{Digits: length, Subtract: operation == 1, Learned: rule == 1}
	if a.Learned && (a.Digits > 1 || a.Subtract) {
		return a, errors.New("rule=learned is for adding single digits: leave out digits and operation")
	}
	return a, cmp.Or(lengthErr, operationErr, ruleErr)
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
