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

// specialise conjoins a rule's body with the negation of each overlap, as the paper does, and
// multiplies that out. It fails if the result would be inexact or long. A dead rule leaves none.
func (l laws) specialise(rule logic.Rule, overlaps []overlap) (twins []logic.Rule, ok bool) {
	branches, exact := []branch{nil}, true
	for _, o := range overlaps {
		if !o.exact {
			exact = false
		} else if branches = l.exclude(rule.Body, branches, o.conditions); len(branches) > mostBranches {
			return nil, false
		}
	}
	for _, b := range branches {
		twins = append(twins, logic.Rule{Head: rule.Head, Body: l.tighten(rule.Body, b)})
	}
	short := len(branches) <= mostTwins && len(slices.Concat(branches...)) <= mostAddedLiterals
	return twins, len(twins) == 0 || exact && short
}

// tighten adds a branch to a body, and drops the inequalities that this makes redundant.
// They bind no variable, so the rule stays safe.
func (l laws) tighten(body []logic.Literal, b branch) []logic.Literal {
	kept := dropRedundant(body, func(literal logic.Literal, others []logic.Literal) bool {
		c, ok := literal.Formula.(logic.Comparison)
		return ok && c.Op != logic.Equal && literal.Sign == logic.Positive && isPlain(literal) &&
			!l.implies(others, literal) && l.implies(slices.Concat(others, b), literal)
	})
	return slices.Concat(kept, b)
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

// shorten drops the literals that follow from the body and the rest.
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
