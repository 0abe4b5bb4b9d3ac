package induce

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"example.com/abl/plugins/induce/internal/parallel"
	"example.com/abl/sdk"
	"example.com/abl/sdk/logic/diagram"
)

const (
	// chunkSize is the number of shapes whose scores are added up together. It is fixed, so that
	// rounding does not depend on the number of threads.
	chunkSize = 64
	// spareWords is the memory that past trials may take up in the diagrams of all shapes.
	spareWords = 1 << 24
	// trialWork is the work of trying a hypothesis on a shape, beside that of its gates and counts.
	trialWork = 100
)

var ruledOut = math.Inf(-1)

// A scorer says exactly how well hypotheses fit the evidence. It holds a current hypothesis,
// and the cost of scoring another grows with their difference.
type scorer struct {
	*task
	ctx     context.Context
	groups  []group // by shape
	workers []worker
	current *hypothesis
	work    int
}

// A group is the examples of one shape, with its state under the current hypothesis.
type group struct {
	state
	batches []*batch
	fit     float64
	// When answers are preserved: the labellings of given classes alone, and each output on them.
	familiar diagram.Node
	original []diagram.Node
	maxWords int
	tooLarge bool // some hypothesis could not be scored
}

type worker struct {
	wave
	buffer []float64
	// For scenes, whose values are all constants, so that the manager never makes a node.
	settled   state
	constants *diagram.Manager
}

func (w *worker) scratchFor(b *batch) []float64 {
	w.buffer = grown(w.buffer, b.size)
	return w.buffer
}

func newScorer(ctx context.Context, t *task, evidence [][]*sdk.Evidence, noise float64, threads int) (*scorer, error) {
	s := &scorer{task: t, ctx: ctx, groups: make([]group, len(evidence)), workers: make([]worker, threads), current: new(hypothesis)}
	for i := range s.workers {
		s.workers[i].constants = diagram.NewManager(nil, nil, diagram.DefaultBudget)
	}
	failures := make([]error, len(evidence))
	parallel.For(threads, len(evidence), func(worker, i int) {
		g := &s.groups[i]
		g.network, g.shape = t.networks[i], int32(i)
		if failures[i] = cmp.Or(ctx.Err(), g.divide(evidence[i], noise)); failures[i] == nil {
			s.rebuild(&s.workers[worker], g)
			failures[i] = g.manager.Err()
		}
	})
	if err := cmp.Or(failures...); err != nil {
		return nil, fmt.Errorf("scoring the given rules: %w", err)
	}
	return s, nil
}

// divide makes a batch for each observation.
func (g *group) divide(evidence []*sdk.Evidence, noise float64) error {
	for _, examples := range grouped(evidence, func(e *sdk.Evidence) *sdk.Observation { return e.Observed }) {
		b, err := newBatch(g.network, examples, noise)
		if err != nil {
			return err
		}
		g.batches = append(g.batches, b)
	}
	return nil
}

// grouped divides a list by a key, in order of first occurrence.
func grouped[T any, K comparable](list []T, key func(T) K) (groups [][]T) {
	numbers := map[K]int{}
	for _, member := range list {
		k := key(member)
		n, ok := numbers[k]
		if !ok {
			n = len(groups)
			numbers[k], groups = n, append(groups, nil)
		}
		groups[n] = append(groups[n], member)
	}
	return groups
}

// rebuild starts a group's diagrams afresh, for the current hypothesis.
func (s *scorer) rebuild(w *worker, g *group) {
	g.manager = diagram.NewManager(g.widths, g.order, diagram.DefaultBudget)
	g.reset(nil)
	if s.preserve {
		g.remember()
	}
	for _, b := range g.batches {
		b.forget()
	}
	w.enter(&g.state)
	w.move(new(hypothesis), s.current)
	g.fit = w.fit(g)
	g.maxWords = 2*g.manager.Words() + spareWords/len(s.groups)
}

// remember records the answers that hypotheses must preserve.
func (g *group) remember() {
	g.familiar, g.original = diagram.True, nil
	for _, label := range slices.Backward(g.order) {
		given := g.manager.Literal(label, func(value int) bool { return value < g.given[label] })
		g.familiar = g.manager.And(g.familiar, given)
	}
	for _, gate := range g.outputs {
		g.original = append(g.original, g.manager.And(g.familiar, g.values[gate]))
	}
}

func (g *group) preserved() bool {
	for i, original := range g.original {
		if g.manager.And(g.familiar, g.values[g.outputs[i]]) != original {
			return false
		}
	}
	return true
}

func (w *worker) fit(g *group) (total float64) {
	for _, b := range g.batches {
		total += b.fit(&w.wave, w.scratchFor(b))
	}
	return total
}

// fit is that of the current hypothesis.
func (s *scorer) fit() (total float64) {
	for i := range s.groups {
		total += s.groups[i].fit
	}
	return total
}

// ceiling is the fit if every example were explained for certain.
func (s *scorer) ceiling() (total float64) {
	for i := range s.groups {
		for _, b := range s.groups[i].batches {
			total += b.logFit(slices.Repeat([]float64{1}, b.size))
		}
	}
	return total
}

// A trial is a hypothesis to score, with the clauses in which it differs from the current one.
type trial struct {
	to      *hypothesis
	changed []*candidate
}

func (t *trial) touches(shape int32) bool {
	return slices.ContainsFunc(t.changed, func(c *candidate) bool { return len(c.reach.inputs.at(shape)) > 0 })
}

// gains returns how much better than the current hypothesis each one fits, or ruledOut.
func (s *scorer) gains(hypotheses []*hypothesis) []float64 {
	trials, gains := make([]trial, len(hypotheses)), make([]float64, len(hypotheses))
	for i, h := range hypotheses {
		if trials[i] = (trial{h, h.differences(s.current)}); h.unstratified {
			gains[i] = ruledOut
		}
	}
	// Most of what will be ruled out is ruled out by the first chunk, and is then spared the rest.
	chunks := slices.Collect(slices.Chunk(s.groups, chunkSize))
	s.addGains(gains, trials, chunks[:1])
	s.addGains(gains, trials, chunks[1:])
	if s.ctx.Err() != nil {
		return slices.Repeat([]float64{ruledOut}, len(gains))
	}
	return gains
}

func (s *scorer) addGains(gains []float64, trials []trial, chunks [][]group) {
	parts, work := make([][]float64, len(chunks)), make([]int, len(chunks))
	parallel.For(len(s.workers), len(chunks), func(worker, c int) {
		w, part := &s.workers[worker], make([]float64, len(trials))
		w.work = 0
		for g := range chunks[c] {
			for i := range trials {
				if g := &chunks[c][g]; gains[i]+part[i] != ruledOut && trials[i].touches(g.shape) && s.ctx.Err() == nil {
					part[i] += s.gain(w, g, trials[i].to)
				}
			}
		}
		parts[c], work[c] = part, w.work
	})
	for c, part := range parts {
		for i, gain := range part {
			gains[i] += gain
		}
		s.work += work[c]
	}
}

func (s *scorer) gain(w *worker, g *group, to *hypothesis) float64 {
	w.enter(&g.state)
	w.move(s.current, to)
	w.work += trialWork
	gain := ruledOut
	if g.preserved() {
		gain = w.fit(g) - g.fit
	}
	w.undo()
	failed := g.manager.Err() != nil
	if failed || g.manager.Words() > g.maxWords {
		s.rebuild(w, g)
	}
	if failed {
		g.tooLarge = true
		return ruledOut
	}
	return gain
}

// adopt makes a hypothesis the current one.
func (s *scorer) adopt(h *hypothesis) {
	t, from := trial{h, h.differences(s.current)}, s.current
	s.current = h
	parallel.For(len(s.workers), len(s.groups), func(worker, i int) {
		if w, g := &s.workers[worker], &s.groups[i]; t.touches(g.shape) {
			w.enter(&g.state)
			w.move(from, h)
			if g.fit = w.fit(g); g.manager.Err() != nil {
				s.rebuild(w, g)
			}
		}
	})
}
