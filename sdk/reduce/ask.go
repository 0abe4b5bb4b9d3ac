package reduce

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"example.com/abl/sdk"
	"example.com/abl/sdk/ilp"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/reduce/internal/abduction"
)

const (
	// attempts is how often a learner without noise handling is asked, each time with half the examples.
	attempts = 3
	// patience is how many positive examples in a row may give no rule that pays.
	patience = 5
	// shortestCall gives a solver time to start, where there is that much.
	shortestCall = 5 * time.Second
)

// errEnded says that the response is settled, by a crash or by the time limit.
var errEnded = errors.New("the inquiry has ended")

// An inquiry is the calls of a learner that answer one request.
type inquiry struct {
	*Learner
	*selection
	response sdk.InduceResponse
	deadline time.Time // zero for none
	calls    int
	seen     map[string]bool // the clauses of earlier answers
}

func (l *Learner) induceFromAtoms(ctx context.Context, req *sdk.InduceRequest, deadline time.Time) (*sdk.InduceResponse, error) {
	q := &inquiry{Learner: l, deadline: deadline, seen: map[string]bool{}}
	o, plains, err := q.prepare(ctx, req)
	switch {
	case errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil:
		return &sdk.InduceResponse{TimedOut: true}, nil
	case err != nil || len(o.examples) == 0:
		return &sdk.InduceResponse{}, err
	}
	q.selection = &selection{network: o.network, maxRules: o.declared.MaxClauses, derivers: map[*atom]int{}}
	for i := 0; i < len(plains) && err == nil; i++ {
		err = q.learn(ctx, plains[i], len(plains)-i)
	}
	if err != nil && !errors.Is(err, errEnded) {
		return nil, err
	}
	return q.conclude(o.task), nil
}

// prepare does all that comes before the first call, within the time limit.
func (q *inquiry) prepare(ctx context.Context, req *sdk.InduceRequest) (*opening, []*plain, error) {
	if !q.deadline.IsZero() {
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadline(ctx, q.deadline)
		defer cancel()
	}
	t, err := newTask(ctx, req)
	if err != nil {
		return nil, nil, err
	}
	if err := q.checkBias(t); err != nil {
		return nil, nil, err
	}
	o, err := open(ctx, t)
	if err != nil {
		return nil, nil, err
	}
	if metarules := t.declared.Metarules; o.varies && len(metarules) > 0 {
		return nil, nil, q.refuse(metarules[0].Rule.Pos, "metarules over atoms that differ between examples")
	}
	plains, err := o.abduce(ctx)
	return o, plains, err
}

// abduce returns the plain tasks whose positive examples could pay for a rule, the likeliest first.
func (o *opening) abduce(ctx context.Context) ([]*plain, error) {
	plains := o.divide()
	unknowns := make([]*abduction.Unknown, len(o.atoms))
	for i, a := range o.atoms {
		unknowns[i] = &a.Unknown
	}
	if err := o.network.Infer(ctx, unknowns); err != nil {
		return nil, err
	}
	for node, nats := range o.guides {
		o.network.Reward(node, -nats)
	}
	for _, p := range plains {
		p.choose()
	}
	plains = slices.DeleteFunc(plains, func(p *plain) bool { return p.evidence() < natsPerLiteral || len(p.bodies) == 0 })
	slices.SortStableFunc(plains, func(a, b *plain) int { return cmp.Compare(b.evidence(), a.evidence()) })
	return plains, nil
}

func (q *inquiry) conclude(t *task) *sdk.InduceResponse {
	r := &q.response
	if r.Err() != nil {
		return r
	}
	rules := q.rules()
	if r.Hypotheses = []sdk.Hypothesis{t.hypothesis(rules)}; len(rules) > 0 || !r.TimedOut {
		r.Outcome = sdk.Feasible
	}
	r.Limits = t.limits
	return r
}

// learn gives a plain task its share of the time, among those that remain.
func (q *inquiry) learn(ctx context.Context, p *plain, remaining int) error {
	all := question{positives: p.positives, negatives: p.negatives}
	if p.recursive { // otherwise the selection keeps to the limit, which not every learner can
		all.maxClauses = p.declared.MaxClauses
	}
	switch {
	case q.can(sdk.Weights):
		all.weighted = !p.exact()
		if _, err := q.ask(ctx, p, all, min(remaining, 2)); err != nil || p.recursive {
			return err
		}
		// A learner may tolerate noise and yet ignore weights, and so pass over a lone, weighty example.
		all.positives = slices.DeleteFunc(slices.Clone(all.positives), func(a *atom) bool { return a.Gain < weighty })
	case p.recursive:
		_, err := q.insist(ctx, p, all)
		return err
	default:
		all.maxClauses = 1
		// A rule for one example tends to fit its accidents. Where no example is wrong, one rule may fit all.
		if p.strict() && len(all.positives) > 1 {
			if _, err := q.ask(ctx, p, all, attempts+1); err != nil {
				return err
			}
		}
	}
	return q.cover(ctx, p, all)
}

// cover asks for one rule at a time, for the most confident positive example that none derives yet.
// A wrong positive example then costs a few calls, and spoils no other rule.
func (q *inquiry) cover(ctx context.Context, p *plain, all question) error {
	failures := 0
	for i, seed := range all.positives {
		if q.derivers[seed] > 0 {
			continue
		}
		gained, err := q.insist(ctx, p, question{positives: all.positives[i : i+1], negatives: all.negatives, maxClauses: all.maxClauses})
		if failures++; gained {
			failures = 0
		}
		if err != nil || failures == patience {
			return err
		}
	}
	return nil
}

// insist asks with ever fewer examples, the most confident ones, until an answer pays.
func (q *inquiry) insist(ctx context.Context, p *plain, some question) (gained bool, err error) {
	for range attempts {
		if gained, err = q.ask(ctx, p, some, attempts+1); gained || err != nil || p.exact() || len(some.negatives) == 0 {
			break
		}
		some.positives, some.negatives = some.positives[:(len(some.positives)+1)/2], some.negatives[:len(some.negatives)/2]
	}
	return gained, err
}

// ask calls the learner with one part in so many of the time left, and reports whether its answer pays.
func (q *inquiry) ask(ctx context.Context, p *plain, some question, parts int) (gained bool, err error) {
	req := p.request(some, q.Dialect)
	if !q.deadline.IsZero() {
		left := time.Until(q.deadline)
		if left <= 0 {
			q.response.TimedOut = true
			return false, errEnded
		}
		req.Timeout = max(left/time.Duration(parts), min(left, shortestCall))
	}
	if q.calls++; p.Transcripts != "" {
		req.Transcripts = filepath.Join(p.Transcripts, fmt.Sprintf("%03d-%s", q.calls, p.head.name))
	}
	answer, err := q.Solve(ctx, req)
	if err != nil {
		return false, err
	}
	if answer.Err() != nil {
		q.response = *answer
		return false, errEnded
	}
	q.response.Solver, q.response.TimedOut = answer.Solver, q.response.TimedOut || answer.TimedOut
	for _, limit := range answer.Limits {
		p.limit("%s", limit)
	}
	for _, hypothesis := range answer.Hypotheses {
		candidates, err := q.candidatesOf(ctx, p, hypothesis)
		if err != nil {
			return false, err
		}
		gained = len(candidates) > 0 && q.consider(candidates) || gained
	}
	return gained, nil
}

// candidatesOf lifts the parts of a hypothesis that are new.
func (q *inquiry) candidatesOf(ctx context.Context, p *plain, hypothesis sdk.Hypothesis) (candidates []*candidate, err error) {
	var clauses []logic.Rule
	for _, text := range hypothesis.Rules {
		if clause, err := ilp.ParseRule(q.Dialect, text); err == nil {
			clauses = append(clauses, clause)
		} else {
			p.limit(outsideBias)
		}
	}
	size := 1
	if p.recursive {
		size = max(len(clauses), 1)
	}
	for part := range slices.Chunk(clauses, size) {
		var key string
		for _, clause := range part {
			key += clause.Canonical()
		}
		if q.seen[key] {
			continue
		}
		q.seen[key] = true
		c, err := p.lift(ctx, part)
		if err != nil {
			return nil, err
		}
		if c != nil {
			candidates = append(candidates, c)
		}
	}
	return candidates, nil
}
