package induce

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/hashicorp/go-hclog"

	"example.com/abl/plugins/induce/internal/cover"
	"example.com/abl/sdk"
	"example.com/abl/sdk/logic/bias"
)

const (
	// maxRounds bounds how often clauses are proposed in one search.
	maxRounds = 64
	// proposals is how many clauses a round adds to the pool.
	proposals = 24
	// runnersUp is how many hypotheses follow the best, if they come within margin nats of it.
	runnersUp, margin = 2, 10
	// smallPool is the size up to which hypotheses are always scored in full, to allow a proof.
	smallPool = 12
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

	scored    map[string]*scored // by the key of the hypothesis
	seen      []*scored          // the same, in order
	best      *scored            // the scorer's current hypothesis; only within a stage may a better one be known
	complete  bool               // the pool has all that the bias allows
	proved    bool
	bodyCut   bool // the last proposals were held back by max-body
	proposing int  // the work of proposals
	rounds    int  // of proposals
	limits    []string
}

type scored struct {
	*hypothesis
	fit float64
}

func (s *scored) score() float64 { return s.fit - s.cost }

func newSearch(ctx context.Context, scores *scorer, forbidden map[string]bool, chosen options, log hclog.Logger) *search {
	s := &search{
		ctx: ctx, log: log, options: chosen, budget: chosen.budget(), scorer: scores,
		pool:   pool{task: scores.task, forbidden: forbidden, keys: map[string]bool{}},
		scored: map[string]*scored{},
		limits: slices.Clone(scores.cuts),
	}
	s.best = s.record(scores.current, scores.fit())
	return s
}

func (s *search) run(hints []string) {
	s.fillPool(hints)
	for improved := true; improved && s.ctx.Err() == nil; improved = s.swap() || s.addPair() || s.replace() {
		s.climb(s.pool.candidates)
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
	clauses, complete := s.pool.space.Clauses(s.options.MaxBody, min(most+len(s.pool.space.Heads), s.budget/(trialWork*len(s.scorer.groups))))
	for _, clause := range clauses {
		if s.ctx.Err() == nil {
			s.pool.addClause(clause)
		}
	}
	s.complete = complete
	for _, hint := range hints {
		s.pool.addHint(hint, s.options.MaxBody)
	}
}

// grow has clauses proposed for what is left to explain, for as long as they help.
func (s *search) grow() {
	for range maxRounds {
		before := s.best
		result := s.propose(s.budget)
		if s.climb(s.pool.candidates); s.best == before {
			s.bodyCut = result.BodyCut
			return
		}
	}
	s.limit(fmt.Sprintf("the search was still adding rules after %d rounds", maxRounds))
}

// propose adds to the pool what suits the scorer's current hypothesis.
func (s *search) propose(work int, seeds ...bias.Clause) cover.Result {
	problem := s.scorer.problem(s.budget, s.rounds)
	if s.rounds++; s.ctx.Err() != nil {
		return cover.Result{}
	}
	result := cover.Search(s.ctx, problem, cover.Settings{
		MaxBody: s.options.MaxBody, Beam: s.options.Beam, Work: work, Seeds: seeds, Proposals: proposals, Threads: len(s.scorer.workers),
		Allows: func(c bias.Clause) bool { return s.pool.allows(s.pool.space.Key(s.pool.space.Rule(c))) },
	})
	for _, clause := range result.Clauses {
		s.pool.addClause(clause)
	}
	s.proposing += result.Work
	s.log.Trace("proposed", "queries", len(problem.Queries), "clauses", len(result.Clauses), "work", result.Work)
	return result
}

func (s *search) work() int { return s.scorer.work + s.proposing }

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
		for i, change := range s.scorer.measure(gain, len(s.pool.candidates) > smallPool, fresh...) {
			s.record(fresh[i], s.best.fit+change)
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
	before, best := s.best, s.best
	for _, result := range results {
		if result.beats(best) {
			best = result
		}
	}
	s.moveTo(best)
	return best != before
}

func (s *search) moveTo(result *scored) {
	if result != s.best {
		s.best = result
		s.scorer.adopt(result.hypothesis)
		result.fit = s.scorer.fit() // it may have been an estimate
	}
}

func (s *scored) beats(other *scored) bool { return s.score() > other.score()+tolerance }

func (s *search) response() *sdk.InduceResponse {
	if s.pool.oversized || slices.ContainsFunc(s.scorer.groups, func(g group) bool { return g.tooLarge }) {
		s.limit("some rules were skipped, for their ground instances or decision diagrams are too large")
	}
	if used, all := len(s.scorer.groups), len(s.scorer.networks); used < all {
		s.limit(fmt.Sprintf("the search used the examples of only %d of %d contexts, for their decision diagrams are large; a higher work uses more", used, all))
	}
	whole := len(s.limits) == 0 // max-body only says what the space is
	if s.bodyCut || slices.ContainsFunc(s.best.clauses, s.atBodyLimit) {
		s.limit(fmt.Sprintf("a rule reached the limit of %d body literals; a higher max-body may give a better one", s.options.MaxBody))
	}
	response := &sdk.InduceResponse{Outcome: sdk.Feasible, Limits: s.limits}
	guessed := s.scorer.rough || s.scorer.guessed || slices.ContainsFunc(s.scorer.groups, func(g group) bool { return g.screened })
	if s.proved && whole && !guessed && s.ctx.Err() == nil && !slices.Contains(s.pool.closed, true) {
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

func (s *search) atBodyLimit(c *candidate) bool {
	return c.clause != nil && len(c.clause.Body) == s.options.MaxBody && len(s.pool.space.Extensions(*c.clause)) > 0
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
