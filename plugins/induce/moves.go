package induce

import (
	"cmp"
	"math"
	"slices"
)

// maxMoves bounds the hypotheses that one stage lists.
const maxMoves = 4096

// changed returns the best hypothesis with the given clauses added, or dropped if it has them.
func (s *search) changed(clauses ...*candidate) *hypothesis {
	return s.pool.hypothesis(s.best.toggled(clauses...).clauses)
}

// A step adds or drops one clause.
type step struct {
	clause *candidate
	gain   float64 // in the score
}

// steps scores adding or dropping each of the clauses, and returns the best first.
func (s *search) steps(clauses []*candidate) []step {
	clauses = slices.DeleteFunc(slices.Clone(clauses), func(c *candidate) bool { return c.barred })
	hypotheses, steps := make([]*hypothesis, len(clauses)), make([]step, len(clauses))
	for i, c := range clauses {
		hypotheses[i] = s.changed(c)
	}
	for i, result := range s.evaluate(hypotheses) {
		steps[i] = step{clauses[i], result.score() - s.best.score()}
		clauses[i].barred = result.fit == ruledOut && len(result.clauses) == 1 && result.has(clauses[i])
	}
	slices.SortStableFunc(steps, compareSteps)
	return steps
}

// compareSteps rounds the gains, so that equal ones fall in the order of the pool.
func compareSteps(a, b step) int {
	return cmp.Or(cmp.Compare(math.Round(b.gain/tolerance), math.Round(a.gain/tolerance)), a.clause.number-b.clause.number)
}

// climb adds and drops single clauses while that helps. One clause seldom makes another worth
// more, so between full sweeps it scores again only the step that was best (Minoux, 1978).
func (s *search) climb(clauses []*candidate) {
	for before := (*scored)(nil); s.best != before && s.ctx.Err() == nil; {
		before = s.best
		queue := s.steps(clauses)
		for len(queue) > 0 && queue[0].gain > tolerance {
			next := s.steps([]*candidate{queue[0].clause})[0]
			if queue = queue[1:]; len(queue) > 0 && compareSteps(next, queue[0]) > 0 {
				at, _ := slices.BinarySearchFunc(queue, next, compareSteps)
				queue = slices.Insert(queue, at, next)
			} else {
				s.adoptBest(s.evaluate([]*hypothesis{s.changed(next.clause)})...)
			}
		}
	}
}

// A pair is two steps, ranked by what they would gain if they did not affect each other.
type pair struct {
	clauses [2]*candidate
	gain    float64
}

// swap tries a clause of the pool in place of a chosen one. Those that derive the same atoms come first.
func (s *search) swap() bool {
	var overlapping, others []pair
	steps := s.steps(s.pool.candidates)
	for _, out := range steps {
		if !s.best.has(out.clause) {
			continue
		}
		for _, in := range steps {
			p := pair{[2]*candidate{out.clause, in.clause}, out.gain + in.gain}
			switch {
			case s.best.has(in.clause):
			case out.clause.reach.overlaps(in.clause.reach):
				overlapping = append(overlapping, p)
			default:
				others = append(others, p)
			}
		}
	}
	return s.tryPairs(append(ranked(overlapping), ranked(others)...))
}

// addPair tries two more clauses at once, for some gain nothing alone.
func (s *search) addPair() bool {
	const most = 256
	steps := slices.DeleteFunc(s.steps(s.pool.candidates), func(st step) bool { return s.best.has(st.clause) || st.gain == ruledOut })
	steps = steps[:min(most, len(steps))]
	var pairs []pair
	for i, second := range steps {
		for _, first := range steps[:i] {
			pairs = append(pairs, pair{[2]*candidate{first.clause, second.clause}, first.gain + second.gain})
		}
	}
	return s.tryPairs(ranked(pairs))
}

func ranked(pairs []pair) []pair {
	slices.SortStableFunc(pairs, func(a, b pair) int { return cmp.Compare(b.gain, a.gain) })
	return pairs
}

func (s *search) tryPairs(pairs []pair) bool {
	var hypotheses []*hypothesis
	for _, p := range pairs[:min(maxMoves, len(pairs))] {
		hypotheses = append(hypotheses, s.changed(p.clauses[:]...))
	}
	return s.adoptBest(s.evaluateWithin(hypotheses, s.budget/16)...)
}

// evaluateWithin scores hypotheses in order, until the work is spent.
func (s *search) evaluateWithin(hypotheses []*hypothesis, work int) (results []*scored) {
	limit := s.scorer.work + work
	each := max(trialWork*len(s.scorer.groups), s.scorer.work/len(s.seen))
	for some := range slices.Chunk(hypotheses, min(max(work/(4*each), 4), 64)) {
		if s.scorer.work > limit || s.ctx.Err() != nil {
			break
		}
		results = append(results, s.evaluate(some)...)
	}
	return results
}

// exhaust scores every subset of the pool that could beat the best if it fitted perfectly. It
// reports whether it could, which proves that the best is then optimal.
func (s *search) exhaust() bool {
	affordable := s.scorer.ceiling() - s.best.score()
	subsets := []*hypothesis{{}}
	for _, c := range s.pool.candidates {
		for _, h := range subsets {
			if h.cost+c.cost < affordable {
				subsets = append(subsets, &hypothesis{clauses: append(slices.Clip(h.clauses), c), cost: h.cost + c.cost})
			}
		}
		if len(subsets) > maxMoves {
			return false
		}
	}
	for i, h := range subsets {
		subsets[i] = s.pool.hypothesis(h.clauses)
	}
	results := s.evaluateWithin(subsets, s.budget)
	s.adoptBest(results...)
	return len(results) == len(subsets)
}
