// Package direct learns rules that derive the examples' atoms directly from the background, with
// no recursion. A hypothesis then covers what its rules cover one by one, so the search is column
// generation: package setcover chooses among the rules found so far and prices the goals, and a
// beam search looks for rules that are worth more than their length at those prices.
//
// The prices prune most clauses at once. The beam widens until it loses nothing, which proves the
// answer best, or until the work is spent.
package direct

import (
	"context"
	"slices"

	"example.com/abl/plugins/induce/internal/facts"
	"example.com/abl/sdk/logic/bias"
)

const (
	firstWidth, widening = 16, 4
	maxWidth             = 1 << 16
	// The work in all is at most so many times the patience of the settings.
	mostPatience = 4
)

type search struct {
	*language
	facts.Settings
	ctx   context.Context
	roots []*root

	witnesses []bool  // by goal: every sample has it
	worths    []tally // by goal, for the current round

	expanders []expander
	tester    joiner
	keyer     facts.Keyer

	work     int
	improved int  // the work done when an answer last got better
	settled  bool // the answer so far makes no errors
}

// Learn returns the best hypothesis that it finds. It has no learned predicate in a body.
func Learn(ctx context.Context, task *facts.Task, settings facts.Settings) facts.Answer {
	s := newSearch(ctx, task, settings)
	weighted := s.newCampaign(task.Weights)
	if settings.PreferExact {
		return s.preferExact(weighted, s.newCampaign(task.Strict()))
	}
	for width := firstWidth; width <= maxWidth && !weighted.over && !s.spent(); width *= widening {
		weighted.pursue(width)
		s.settled = weighted.Cost == weighted.Length()
	}
	return weighted.answer()
}

func newSearch(ctx context.Context, task *facts.Task, settings facts.Settings) *search {
	s := &search{
		language: newLanguage(task), Settings: settings, ctx: ctx, expanders: make([]expander, settings.Threads),
		witnesses: make([]bool, len(task.Goals)), worths: make([]tally, len(task.Goals)),
	}
	for _, clause := range task.Space.Roots() {
		if r := s.newRoot(clause); len(r.queries) > 0 && int(r.queries[0].goal) < task.Wanted {
			s.roots = append(s.roots, r)
		}
	}
	return s
}

// preferExact seeks a compact hypothesis without errors, beside the best one that may make some.
func (s *search) preferExact(weighted, exact *campaign) facts.Answer {
	compact := func() bool { return exact.Cost <= s.Longest(weighted.answer()) }
	for width := firstWidth; width <= maxWidth && !s.spent(); width *= widening {
		if weighted.Cost > weighted.Length() {
			weighted.pursue(width)
			exact.borrow(weighted, weighted.Sets)
		}
		if s.hopeful(weighted, exact) || width == firstWidth {
			improved := s.improved
			exact.pursue(width)
			if weighted.borrow(exact, exact.Chosen); !compact() {
				s.improved = improved
			}
		}
		if s.settled = compact(); exact.over && (s.settled || weighted.over) {
			break
		}
	}
	if compact() {
		return exact.answer()
	}
	answer := weighted.answer()
	answer.Proved = answer.Proved && exact.proved
	return answer
}

// hopeful reports whether the examples may well be free of noise.
func (s *search) hopeful(weighted, exact *campaign) bool {
	best, strict := weighted.answer(), exact.answer()
	nearly := facts.Answer{Length: strict.Length, Penalty: strict.Penalty / s.Hard}
	return weighted.over || best.Penalty <= max(8, s.Wanted/32) || 2*s.Longest(nearly) <= 3*s.Longest(best)
}

// limit is the work at which to stop. An answer with errors, or one that came late, earns more.
func (s *search) limit() int {
	const usualGoals = 100_000
	unit := s.Patience * (1 + len(s.Goals)/usualGoals)
	patience := 2 * unit
	if s.settled {
		patience = unit / 2
	}
	return min(s.improved+max(patience, s.improved/2), mostPatience*unit)
}

func (s *search) spent() bool { return s.work > s.limit() || s.ctx.Err() != nil }

func (s *search) minCost() int {
	if slices.ContainsFunc(s.roots, func(r *root) bool { return r.needs == 0 }) {
		return s.RuleCost(0)
	}
	return s.RuleCost(1)
}

func (s *search) key(c bias.Clause) string { return string(s.keyer.Key(c.Head, c.Body)) }
