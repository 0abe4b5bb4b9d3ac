package induce

import (
	"cmp"
	"slices"

	"example.com/abl/sdk/logic/bias"
)

// A suspect is a chosen clause that does harm, beside its good.
type suspect struct {
	clause  *candidate
	without *scored
	lost    float64
}

// suspects lists the most harmful first.
func (s *search) suspects() (suspects []suspect) {
	for _, c := range s.best.clauses {
		without := s.evaluate([]*hypothesis{s.changed(c)})[0]
		if without.fit == ruledOut {
			continue
		}
		// What a clause harms is what it mends, less its net gain.
		if lost := s.scorer.measure(harm, false, without.hypothesis)[0] - (s.best.fit - without.fit); lost > c.cost {
			suspects = append(suspects, suspect{c, without, lost})
		}
	}
	slices.SortStableFunc(suspects, func(a, b suspect) int { return cmp.Compare(b.lost, a.lost) })
	return suspects
}

// replace takes out each suspect, and climbs again without it: first with more exact clauses
// alone, for one that is too general, and then with any, for one that led the search astray.
// Adding clauses cannot find these, for they explain nothing new while it is there.
func (s *search) replace() bool {
	start, suspects := s.best, s.suspects()
	limit := s.work() + s.budget/8
	for _, out := range suspects {
		if s.work() > limit {
			break
		}
		s.moveTo(out.without)
		s.specialise(out.clause)
		before := s.scorer.work
		s.climb(s.moreExact(out, start))
		if !s.best.beats(start) && s.scorer.work-before < s.budget/8 {
			s.moveTo(out.without)
			s.climb(slices.DeleteFunc(slices.Clone(s.pool.candidates), func(c *candidate) bool { return c == out.clause }))
		}
		if s.best.beats(start) {
			return true
		}
		s.moveTo(start)
	}
	return false
}

// specialise adds to the pool what might replace a clause that has been dropped: proposals for
// what it explained and, if they are cheap to score, the clause with one more test.
func (s *search) specialise(dropped *candidate) {
	if s.complete || dropped.specialised || dropped.clause == nil {
		return
	}
	dropped.specialised = true
	s.propose(s.budget/4, *dropped.clause)
	clause, space := *dropped.clause, s.pool.space
	tests := slices.DeleteFunc(space.Extensions(clause), func(l bias.Literal) bool { return slices.Contains(l.Variables, len(clause.Types)) })
	if len(clause.Body) < s.options.MaxBody && len(tests)*len(s.scorer.groups)*trialWork < s.budget/64 {
		for _, test := range tests {
			s.pool.addClause(space.Extend(clause, test))
		}
	}
}

// moreExact lists the clauses that do at most half the harm, for what they gain, of one that
// has been dropped from a hypothesis.
func (s *search) moreExact(out suspect, with *scored) (exact []*candidate) {
	rate := out.lost / (with.fit - s.best.fit) / 2
	related := slices.DeleteFunc(slices.Clone(s.pool.candidates), func(c *candidate) bool { return !c.reach.overlaps(out.clause.reach) })
	steps := slices.DeleteFunc(s.steps(related), func(st step) bool { return st.gain <= 0 || with.has(st.clause) })
	var hypotheses []*hypothesis
	for _, st := range steps {
		hypotheses = append(hypotheses, s.changed(st.clause))
	}
	for i, lost := range s.scorer.measure(harm, false, hypotheses...) {
		if st := steps[i]; lost < rate*(st.gain+st.clause.cost) {
			exact = append(exact, st.clause)
		}
	}
	return exact
}
