package ground

import (
	"maps"
	"math"
	"slices"

	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/logic/analysis"
)

// lookaheadLimit is the most goals for which choose weighs whole orders.
const lookaheadLimit = 16

// choose returns the goal to meet next. Whatever cannot multiply the results goes first. Of the
// other goals, it takes the one after which a greedy order of the rest does the least work.
func (p *planner) choose(goals []*analysis.Goal, bound analysis.Bound) int {
	best, cost := p.cheapest(goals, bound)
	if cost <= 1 || len(goals) == 1 || len(goals) > lookaheadLimit {
		return best
	}
	least := p.estimate(goals, bound, best)
	for i, goal := range goals {
		if i == best || !goal.Ready(bound) || p.isSwitch(goal) {
			continue
		}
		if work := p.estimate(goals, bound, i); work < least {
			best, least = i, work
		}
	}
	return best
}

// estimate adds up the partial results of meeting one goal, and then always the cheapest.
func (p *planner) estimate(goals []*analysis.Goal, bound analysis.Bound, next int) (work float64) {
	const passing = 0.5 // the share of results that a test lets through
	goals, bound = slices.Clone(goals), maps.Clone(bound)
	for results := 1.0; len(goals) > 0; next, _ = p.cheapest(goals, bound) {
		if goal := goals[next]; goal.Kind != analysis.Aggregate && bound.Covers(goal.Terms()...) {
			results *= passing
		} else {
			results *= max(1, p.cost(goal, bound))
			bound.Add(goal.Terms()...)
		}
		work, goals = work+results, slices.Delete(goals, next, next+1)
	}
	return work
}

// cheapest returns the goal that is ready and has the fewest results, with their number.
func (p *planner) cheapest(goals []*analysis.Goal, bound analysis.Bound) (best int, least float64) {
	least = math.Inf(1)
	for i, goal := range goals {
		if !goal.Ready(bound) {
			continue
		}
		if cost := p.cost(goal, bound); cost < least {
			best, least = i, cost
		}
	}
	return best, least
}

// Guesses at the number of results, where it is not known. Tests cost less than 1, and come
// before assignments so that they can guard against overflow.
const (
	testCost       = 0.1
	lookupCost     = 0.2
	assignmentCost = 0.5
	existsCost     = 0.9
	aggregateCost  = 3
	rangeGuess     = 16
	dynamicGuess   = 32
	switchCost     = math.MaxFloat64 // last, so that switches are made only where they matter
)

func (p *planner) cost(goal *analysis.Goal, bound analysis.Bound) float64 {
	switch isTest := bound.Covers(goal.Terms()...); {
	case goal == p.delta:
		return 0
	case p.isSwitch(goal):
		return switchCost
	case goal.Kind == analysis.Exists:
		return existsCost
	case goal.Kind == analysis.Aggregate:
		return aggregateCost
	case isTest && (goal.Kind == analysis.Match || goal.Kind == analysis.Lookup):
		return lookupCost
	case isTest:
		return testCost
	case goal.Kind == analysis.Compare:
		return assignmentCost
	case goal.Kind == analysis.Range:
		return rangeCost(goal.Comparison.Right.(logic.Interval))
	}
	return p.matchCost(goal, bound)
}

func rangeCost(interval logic.Interval) float64 {
	low, isLow := interval.Low.(logic.Number)
	high, isHigh := interval.High.(logic.Number)
	if !isLow || !isHigh {
		return rangeGuess
	}
	return max(1, float64(high)-float64(low)+1)
}

// matchCost measures a relation that is settled, and otherwise takes each column to divide the rows equally.
func (p *planner) matchCost(goal *analysis.Goal, bound analysis.Bound) float64 {
	predicate := p.predicateOf(goal)
	var known []int
	for column, arg := range goal.Atom.Args {
		if bound.Covers(arg) {
			known = append(known, column)
		}
	}
	r := p.relations[predicate]
	if !p.program.dynamic[predicate] && !p.recursion[predicate] {
		return r.fanOut(known)
	}
	isConcept := slices.ContainsFunc(p.program.concepts, func(c concept) bool { return c.predicate == predicate })
	if isConcept && !slices.Contains(known, 0) { // any number of slots may have one class
		known = nil
	}
	return math.Pow(float64(r.rows.Len())+dynamicGuess, 1-float64(len(known))/float64(len(goal.Atom.Args)))
}
