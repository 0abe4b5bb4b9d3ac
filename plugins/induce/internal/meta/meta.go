// Package meta learns hypotheses whose rules call each other: recursive ones, and those with
// invented predicates.
//
// It is meta-interpretive learning (Muggleton, Lin and Tamaddoni-Nezhad, 2015). A proof of an
// example is attempted, and a clause is added only for a goal that the proof has reached. Our
// departures: clauses come from metarules or from modes, the search deepens by length and not by
// clauses, goals are tabled, and an example may be given up at its weight.
package meta

import (
	"context"
	"slices"

	"example.com/abl/plugins/induce/internal/facts"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/logic/bias"
)

// maxStages bounds how often a search that is out of work keeps its best rules and adds to them.
const maxStages = 4

// Recursive reports whether a body mode has a learned predicate.
func Recursive(task *facts.Task) bool {
	return slices.ContainsFunc(task.Space.Bodies, func(p bias.Pattern) bool { return task.Learns(&p) })
}

// Unsupported returns a mode that Learn cannot keep to, if there is one. A learned predicate can
// be negated only in another's rule, and those are never tried.
func Unsupported(task *facts.Task) *bias.Mode {
	for _, pattern := range slices.Concat(task.Space.Heads, task.Space.Bodies) {
		if task.Learns(&pattern) && (task.Bias.TypeAtoms || !isFlat(pattern.Literal.Formula.(logic.Atom))) {
			return pattern.Mode
		}
	}
	for _, pattern := range task.Space.Bodies {
		if task.Learns(&pattern) && !pattern.Mode.Positive && len(task.Learned) > 1 && len(task.Bias.Metarules) == 0 {
			return pattern.Mode
		}
	}
	return nil
}

type run struct {
	*language
	facts.Settings
	plain *facts.Answer
}

// Learn returns the best hypothesis that it finds. The oracle, if there is one, stands in for the
// task's relations. Plain, if there is one, is the best that has no learned predicate in a body.
func Learn(ctx context.Context, task *facts.Task, settings facts.Settings, oracle Oracle, plain *facts.Answer) (facts.Answer, error) {
	l, err := newLanguage(ctx, task, oracle)
	if err != nil {
		return facts.Answer{}, err
	}
	r := &run{language: l, Settings: settings, plain: plain}
	answer := r.shortest()
	if answer.Loops && settings.Untabled {
		answer = r.terminating(answer)
	}
	return answer, l.err
}

func (r *run) shortest() facts.Answer {
	task, plain := r.task, r.plain
	if !r.PreferExact {
		return r.best(task.Weights, plain)
	}
	var exactPlain *facts.Answer
	if plain != nil && plain.Penalty == 0 {
		exactPlain = plain
	}
	exact, rival := r.best(task.Strict(), exactPlain), plain
	if exact.Penalty == 0 && (plain == nil || exact.Length < plain.Length+plain.Penalty) {
		rival = &exact
	}
	weighted := r.best(task.Weights, rival)
	if exact.Penalty == 0 && exact.Length <= task.Longest(weighted) {
		return exact
	}
	weighted.Proved = weighted.Proved && exact.Proved
	return weighted
}

// terminating seeks a hypothesis that is as accurate as one that loops, and little longer.
func (r *run) terminating(looping facts.Answer) facts.Answer {
	const slack = 2
	weights, bound := r.task.Weights, looping
	if looping.Penalty == 0 {
		weights = r.task.Strict()
	}
	bound.Length += slack + 1
	if r.plain != nil && r.plain.Penalty <= bound.Penalty && r.plain.Length < bound.Length {
		bound = *r.plain
	}
	r.untabled = true
	other := r.best(weights, &bound)
	if other.Loops || other.Penalty > looping.Penalty {
		return looping
	}
	other.Proved = looping.Proved && (other.Proved || other.Length == looping.Length)
	return other
}

// best seeks a hypothesis that beats a rival, which may be nil.
func (r *run) best(weights []int, rival *facts.Answer) facts.Answer {
	s, work := r.newSearch(weights), r.Patience
	if rival != nil && rival.Length+rival.Penalty <= s.cost {
		s.cost = rival.Length + rival.Penalty
	} else {
		rival, work = nil, 4*work
	}
	if r.oracle != nil && len(r.task.Bias.Metarules) == 0 && rival == nil {
		s.balanced = true
		s.deepen(work)
		s.balanced, work = false, r.Patience
	}
	proved := s.deepen(work)
	for stage := 1; stage < maxStages && s.stopped() && len(s.best) > len(s.clauses) && s.answer(false).Penalty > 0; stage++ {
		for _, c := range s.best[len(s.clauses):] {
			s.push(c)
		}
		s.deepen(r.Patience)
	}
	answer := s.answer(proved && (r.plain == nil || r.plain.Proved))
	answer.Loops, s.clauses = !r.untabled && s.loops(), nil
	if rival != nil && s.best == nil {
		answer.Rules, answer.Length, answer.Penalty, answer.Loops = rival.Rules, rival.Length, rival.Penalty, rival.Loops
	}
	return answer
}

func (r *run) newSearch(weights []int) *search {
	s := &search{
		language: r.language, maxBody: r.MaxBody, weights: weights, blamed: make([]int, len(weights)), counts: 1,
		minCost:   r.leastCost(),
		plainDone: r.plain != nil && !slices.ContainsFunc(r.predicates, func(p predicate) bool { return p.given != nil }),
	}
	if len(r.task.Bias.Metarules) > 0 {
		s.maxBody = len(r.starts) - 1
	}
	for i, g := range r.task.Goals {
		if s.goals = append(s.goals, r.goal(g.Predicate, g.Row)); i < r.task.Wanted {
			s.cost += s.blame(i)
		} else {
			s.unwanted = append(s.unwanted, i)
		}
	}
	return s
}

// leastCost is that of any rule.
func (l *language) leastCost() int {
	if len(l.starts) > 0 && slices.ContainsFunc(l.starts[0], l.allows) {
		return l.task.RuleCost(0)
	}
	return l.task.RuleCost(1)
}
