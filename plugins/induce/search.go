package induce

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/hashicorp/go-hclog"

	"example.com/abl/plugins/induce/internal/cover"
	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/logic/bias"
)

const (
	// maxRounds bounds how often clauses are proposed in one search.
	maxRounds = 64
	// proposals is how many clauses a round adds to the pool.
	proposals = 24
	// runnersUp is how many hypotheses follow the best, if they come within margin nats of it.
	runnersUp, margin = 2, 10
	// tolerance is the difference of scores, in nats, that is put down to rounding.
	tolerance = 1e-6
)

// A search looks for the hypothesis with the best score, which is its fit less its cost.
type search struct {
	ctx     context.Context
	log     hclog.Logger
	options options
	budget  int // the work of one stage
	scorer  *scorer
	pool    pool

	scored   map[string]*scored // by the key of the hypothesis
	seen     []*scored          // the same, in order
	best     *scored            // the scorer's current hypothesis, between the stages
	complete bool               // the pool has all that the bias allows
	proved   bool
	limits   []string
}

type scored struct {
	*hypothesis
	fit float64
}

func (s *scored) score() float64 { return s.fit - s.cost }

func newSearch(ctx context.Context, scores *scorer, forbidden map[string]bool, chosen options, log hclog.Logger) *search {
	s := &search{
		ctx: ctx, log: log, options: chosen, budget: chosen.Work * 1_000_000, scorer: scores,
		pool:   pool{task: scores.task, forbidden: forbidden, keys: map[string]bool{}},
		scored: map[string]*scored{},
		limits: slices.Clone(scores.cuts),
	}
	s.best = s.record(scores.current, scores.fit())
	return s
}

func (s *search) run(hints []string) {
	s.fillPool(hints)
	s.climb()
	if !s.complete {
		s.grow()
	}
	for s.ctx.Err() == nil && (s.swap() || s.addPair()) {
		s.climb()
		if !s.complete {
			s.grow()
		}
	}
	if s.complete {
		s.proved = s.exhaust()
	}
	s.log.Debug("searched", "pool", len(s.pool.candidates), "hypotheses", len(s.seen), "work", s.scorer.work, "score", s.best.score())
}

// fillPool takes the listed rules, as many of the shortest clauses as can be scored, and the hints.
func (s *search) fillPool(hints []string) {
	const most = 1024
	s.pool.addListed()
	clauses, complete := s.pool.space.Clauses(s.options.MaxBody, min(most, s.budget/(trialWork*len(s.scorer.groups))))
	for _, clause := range clauses {
		if s.ctx.Err() == nil {
			s.pool.addClause(clause)
		}
	}
	s.complete = complete
	for _, hint := range hints {
		if rule, err := logic.ParseRule(hint); err == nil {
			s.pool.addRule(rule, s.options.MaxBody)
		}
	}
}

// grow has clauses proposed for what is left to explain, for as long as they help.
func (s *search) grow() {
	for range maxRounds {
		before := s.best
		cut := s.propose(s.budget)
		if s.climb(); s.best == before {
			s.revise()
		}
		if s.best == before {
			if cut {
				s.limit(fmt.Sprintf("a promising rule was still too general with %d body literals; raise max-body", s.options.MaxBody))
			}
			return
		}
	}
	s.limit(fmt.Sprintf("the search was still adding rules after %d rounds", maxRounds))
}

// propose adds to the pool what suits the scorer's current hypothesis. It reports whether the
// limit on bodies stood in the way.
func (s *search) propose(work int) bool {
	problem := s.scorer.problem(work)
	if s.ctx.Err() != nil {
		return false
	}
	result := cover.Search(s.ctx, problem, cover.Settings{
		MaxBody: s.options.MaxBody, Beam: s.options.Beam, Work: work, Proposals: proposals, Threads: len(s.scorer.workers),
		Allows: func(c bias.Clause) bool { return s.pool.allows(s.pool.space.Key(s.pool.space.Rule(c))) },
	})
	for _, clause := range result.Clauses {
		s.pool.addClause(clause)
	}
	s.log.Trace("proposed", "queries", len(problem.Queries), "clauses", len(result.Clauses), "work", result.Work)
	return result.BodyCut
}

// revise adds to the pool each chosen clause less one literal, and looks for a better swap.
func (s *search) revise() {
	for _, c := range s.best.clauses {
		for i := 0; c.clause != nil && i < len(c.rule.Body); i++ {
			s.pool.addRule(logic.Rule{Head: c.rule.Head, Body: slices.Delete(slices.Clone(c.rule.Body), i, i+1)}, s.options.MaxBody)
		}
	}
	s.climb()
}

func (s *search) limit(text string) {
	if !slices.Contains(s.limits, text) {
		s.limits = append(s.limits, text)
	}
}

func (s *search) record(h *hypothesis, fit float64) *scored {
	result := &scored{h, fit}
	s.scored[h.key()], s.seen = result, append(s.seen, result)
	return result
}

// evaluate scores hypotheses, each at most once in a search.
func (s *search) evaluate(hypotheses []*hypothesis) []*scored {
	fresh := slices.DeleteFunc(slices.Clone(hypotheses), func(h *hypothesis) bool { return s.scored[h.key()] != nil })
	if len(fresh) > 0 {
		for i, gain := range s.scorer.gains(fresh) {
			s.record(fresh[i], s.best.fit+gain)
		}
	}
	results := make([]*scored, len(hypotheses))
	for i, h := range hypotheses {
		results[i] = s.scored[h.key()]
	}
	return results
}

// adoptBest moves to the best of some hypotheses, or the first among equals, if it is an improvement.
func (s *search) adoptBest(results ...*scored) bool {
	before := s.best
	for _, result := range results {
		if result.beats(s.best) {
			s.best = result
		}
	}
	if s.best == before {
		return false
	}
	s.scorer.adopt(s.best.hypothesis)
	return true
}

func (s *scored) beats(other *scored) bool { return s.score() > other.score()+tolerance }

func (s *search) response() *sdk.InduceResponse {
	if s.pool.oversized || slices.ContainsFunc(s.scorer.groups, func(g group) bool { return g.tooLarge }) {
		s.limit("some rules were skipped, for their ground instances or decision diagrams are too large")
	}
	response := &sdk.InduceResponse{Outcome: sdk.Feasible, Limits: s.limits}
	if s.proved && len(s.limits) == 0 && s.ctx.Err() == nil && !slices.Contains(s.pool.closed, true) {
		response.Outcome = sdk.Optimal
	}
	for _, result := range s.leaders() {
		h := sdk.Hypothesis{Rules: s.pool.pinnedTexts(), Cost: result.cost}
		for _, c := range result.clauses {
			h.Rules = append(h.Rules, c.rule.String())
		}
		response.Hypotheses = append(response.Hypotheses, h)
	}
	return response
}

// leaders lists the best hypothesis, and those close behind that do not fit just as one before does.
func (s *search) leaders() []*scored {
	near := slices.DeleteFunc(slices.Clone(s.seen), func(r *scored) bool { return r.score() < s.best.score()-margin })
	slices.SortStableFunc(near, func(a, b *scored) int { return cmp.Compare(b.score(), a.score()) })
	leaders := []*scored{s.best}
	for _, r := range near {
		alike := func(leader *scored) bool { return max(r.fit-leader.fit, leader.fit-r.fit) < tolerance }
		if len(leaders) <= runnersUp && !slices.ContainsFunc(leaders, alike) {
			leaders = append(leaders, r)
		}
	}
	return leaders
}
