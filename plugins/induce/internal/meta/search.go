package meta

import (
	"math"
	"slices"

	"example.com/abl/plugins/induce/internal/facts"
)

// A search seeks the best hypothesis for one weighting of the examples.
type search struct {
	*language
	maxBody int
	minCost int
	weights []int
	goals   []*goal // by the task's goal
	// plainDone says that hypotheses with no learned predicate in a body need not be tried.
	plainDone bool
	// balanced tries only tidy rules, each of about half the length allowed or less. Those are few, and the most likely.
	balanced bool

	length   int
	longest  int   // the length that this iteration allows
	cramped  bool  // it ruled something out
	named    []int // the invented predicates in use, by their numbers
	forgone  []int // wanted goals that the hypothesis is not to cover
	unwanted []int // goals, with the last to have ruled a hypothesis out first

	blamed []int // by example: the last count that has it
	counts int

	best []*clause
	cost int // of the best, or else the bound to beat
}

// deepen tries ever longer additions to the current hypothesis, and reports whether none is left to try.
func (s *search) deepen(work int) bool {
	s.stop, s.cramped = s.work+work, true
	for s.longest = s.length; s.longest < s.cost && s.cramped && !s.stopped(); s.longest++ {
		s.cramped, s.work = false, s.work+clauseWork
		s.forget()
		s.cover(0)
	}
	return !s.stopped()
}

// cover takes the wanted goals in turn. Either the hypothesis grows to derive one, or it never does.
func (s *search) cover(from int) {
	var banned []*clause
	forgone := len(s.forgone)
	for i := from; i < s.task.Wanted && !s.stopped(); i++ {
		if s.derives(s.goals[i]) {
			continue
		}
		banned = append(banned, ban(s.prove(i), 1)...)
		if s.forgone = append(s.forgone, i); s.weight(i) >= s.task.Hard || s.length+s.minCost+s.penalty(false) >= s.cost {
			break
		}
	}
	s.forgone = s.forgone[:forgone]
	ban(banned, -1)
}

func ban(clauses []*clause, by int) []*clause {
	for _, c := range clauses {
		c.bans += by
	}
	return clauses
}

// prove tries each clause that a proof of a goal could use next. It returns those that complete a proof.
func (s *search) prove(wanted int) (completing []*clause) {
	var tried []*clause
	for c := range s.options(s.goals[wanted]) {
		named := len(s.named)
		if s.push(c) && s.try(wanted) {
			completing = append(completing, c)
		}
		s.pop(named)
		c.bans, tried = c.bans+1, append(tried, c) // all hypotheses with it have been seen
	}
	ban(tried, -1)
	return completing
}

// options yields the clauses for the goals that a failed proof reaches, the shortest first.
func (s *search) options(wanted *goal) func(func(*clause) bool) {
	s.forget()
	s.derives(wanted)
	reached := slices.DeleteFunc(slices.Clone(s.reached), func(g *goal) bool { return g.ground && g.count > 0 })
	if s.diverges || s.full() {
		reached = nil
	}
	return func(yield func(*clause) bool) {
		for length := 0; len(reached) > 0 && length <= s.maxBody && s.fits(s.task.RuleCost(length)+s.reserve()); length++ {
			if s.balanced && 2*s.task.RuleCost(length) > s.longest+3 {
				s.cramped = true
				return
			}
			for _, g := range reached {
				for _, c := range s.level(g, length) {
					if s.work++; s.stopped() || c.bans == 0 && (c.tidy || !s.balanced) && s.allows(c) && !yield(c) {
						return
					}
				}
			}
		}
	}
}

// reserve is the length that the next clause must leave for others.
func (s *search) reserve() int {
	if s.plainDone && len(s.clauses) == 0 {
		return s.minCost
	}
	return max(0, s.undefined()-1) * s.minCost
}

func (s *search) undefined() (count int) {
	for _, p := range s.named {
		if !slices.ContainsFunc(s.clauses, func(c *clause) bool { return c.head.predicate == p }) {
			count++
		}
	}
	return count
}

func (s *search) full() bool {
	return s.task.Bias.MaxClauses > 0 && len(s.clauses) >= s.task.Bias.MaxClauses
}

func (s *search) fits(more int) bool {
	s.cramped = s.cramped || s.length+more > s.longest
	return s.length+more <= min(s.longest, s.cost-1)
}

// push adds a clause, and reports whether it takes up invented names in order, each at one arity.
func (s *search) push(c *clause) bool {
	s.clauses, s.length = append(s.clauses, c), s.length+c.cost
	s.forget()
	for _, p := range c.invented {
		if number := s.predicates[p].number; number == len(s.named)+1 {
			s.named = append(s.named, p)
		} else if number > len(s.named) || s.named[number-1] != p {
			return false
		}
	}
	return true
}

func (s *search) pop(named int) {
	last := len(s.clauses) - 1
	s.length, s.clauses, s.named = s.length-s.clauses[last].cost, s.clauses[:last], s.named[:named]
	s.forget()
}

// try goes on from a clause that was just added, and reports whether the goal is known to follow.
func (s *search) try(wanted int) bool {
	open := !s.full() && s.fits(max(1, s.undefined())*s.minCost)
	plain := s.plainDone && !slices.ContainsFunc(s.clauses, func(c *clause) bool { return c.calls })
	if !open && (plain || s.undefined() > 0) {
		return false
	}
	derived := s.derives(s.goals[wanted])
	switch {
	case !derived && !open || s.length+s.penalty(false) >= s.cost:
	case !derived:
		s.prove(wanted)
	default:
		if s.record(); open {
			s.cover(wanted + 1)
		}
	}
	return derived
}

func (s *search) record() {
	if cost := s.length + s.penalty(true); cost < s.cost && s.undefined() == 0 && !s.halted() {
		s.best, s.cost = slices.Clone(s.clauses), cost
	}
}

const ruledOut = math.MaxInt / 2

// penalty sums the weights of the examples that the hypothesis gets wrong: in all, or whatever is
// added to it. It stops once the hypothesis cannot be the best.
func (s *search) penalty(all bool) (sum int) {
	s.counts++
	if !all {
		for _, i := range s.forgone {
			sum += s.blame(i)
		}
	}
	for at, i := range s.unwanted {
		if s.derives(s.goals[i]) {
			sum += s.blame(i)
			if s.weight(i) >= s.task.Hard || s.length+sum >= s.cost {
				s.unwanted[0], s.unwanted[at] = i, s.unwanted[0]
				return ruledOut
			}
		}
		if s.halted() {
			return ruledOut
		}
	}
	for i := 0; all && i < s.task.Wanted && s.length+sum < s.cost; i++ {
		if !s.derives(s.goals[i]) {
			sum += s.blame(i)
		}
	}
	if s.halted() {
		return ruledOut
	}
	return sum
}

func (s *search) weight(i int) int { return s.weights[s.task.Goals[i].Example] }

// blame returns the weight of a goal's example, the first time in a count.
func (s *search) blame(i int) int {
	example := s.task.Goals[i].Example
	if s.blamed[example] == s.counts {
		return 0
	}
	s.blamed[example] = s.counts
	return s.weights[example]
}

// loops runs the best hypothesis on the examples as Prolog would, with its base cases first.
func (s *search) loops() bool {
	var bases, others []*clause
	for _, c := range s.best {
		if c.calls {
			others = append(others, c)
		} else {
			bases = append(bases, c)
		}
	}
	s.clauses, s.stop, s.untabled = append(bases, others...), math.MaxInt, true
	s.forget()
	for i := 0; len(others) > 0 && i < len(s.goals) && !s.halted(); i++ {
		s.derives(s.goals[i])
	}
	s.untabled = false
	return s.diverges
}

func (s *search) answer(proved bool) facts.Answer {
	a := facts.Answer{Proved: proved && !s.inexact && !s.partial, Work: s.work}
	for _, c := range s.best {
		a.Rules, a.Length = append(a.Rules, s.space.Rule(c.Clause)), a.Length+c.cost
	}
	a.Penalty = s.cost - a.Length
	return a
}
