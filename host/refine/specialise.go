package refine

import (
	"slices"

	"example.com/abl/sdk/logic"
)

const (
	// Past these sizes the paper's form is harder to read than one rule that says "not".
	mostTwins         = 2
	mostAddedLiterals = 3
	// mostBranches bounds the work on the way, where the count can double with each learned rule.
	mostBranches = 16
)

// A branch is the literals that one copy of a revised rule gains.
type branch = []logic.Literal

// specialise conjoins a body with the negation of each overlap, as the paper does, and multiplies
// that out. It fails if the result would be inexact or long. No branch means that the rule is dead.
func (l laws) specialise(body []logic.Literal, overlaps []overlap) (branches []branch, ok bool) {
	branches, exact := []branch{nil}, true
	for _, o := range overlaps {
		if exact = exact && o.exact; !o.exact {
			continue
		}
		if branches = l.exclude(body, branches, o.conditions); len(branches) > mostBranches {
			return nil, false
		}
	}
	short := len(branches) <= mostTwins && len(slices.Concat(branches...)) <= mostAddedLiterals
	return branches, len(branches) == 0 || exact && short
}

// exclude splits the branches so that in each of them one of the conditions fails.
func (l laws) exclude(body []logic.Literal, branches []branch, conditions []logic.Literal) []branch {
	var split []branch
	for _, b := range branches {
		if l.contradictory(slices.Concat(body, b, conditions)) {
			split = append(split, b)
			continue
		}
		for _, condition := range conditions {
			if longer := append(slices.Clip(b), negation(condition)); !l.contradictory(slices.Concat(body, longer)) {
				split = append(split, l.shorten(body, longer))
			}
		}
	}
	return dropRedundant(split, func(b branch, others []branch) bool {
		whole := slices.Concat(body, b)
		return slices.ContainsFunc(others, func(wider branch) bool {
			return all(wider, func(literal logic.Literal) bool { return l.implies(whole, literal) })
		})
	})
}

func (l laws) shorten(body []logic.Literal, b branch) branch {
	return dropRedundant(b, func(literal logic.Literal, others []logic.Literal) bool {
		return l.implies(slices.Concat(body, others), literal)
	})
}

// dropRedundant removes, last first, each member that those which remain make redundant.
func dropRedundant[T any](list []T, redundant func(member T, others []T) bool) []T {
	for i := len(list) - 1; i >= 0; i-- {
		if others := slices.Concat(list[:i], list[i+1:]); redundant(list[i], others) {
			list = others
		}
	}
	return list
}
