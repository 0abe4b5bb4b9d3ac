package induce

import (
	"context"
	"fmt"
	"slices"

	"example.com/abl/plugins/internal/parallel"
	"example.com/abl/sdk"
	"example.com/abl/sdk/logic/diagram"
)

const (
	// spareWords is the memory that past trials may take up in the diagrams of all shapes.
	spareWords = 1 << 24
	// busyWords is what those of one shape may take up while it is being tried, for trials share many nodes.
	busyWords = 1 << 21
)

// A scorer says exactly how well hypotheses fit the evidence. It holds a current hypothesis,
// and the cost of scoring another grows with their difference.
type scorer struct {
	*task
	ctx     context.Context
	groups  []group // by shape
	workers []worker
	current *hypothesis
	work    int
	budget  int  // the work after which hypotheses are screened
	words   int  // of the diagrams of the given rules
	rough   bool // values that no example of a shape is likely to have are left out
	guessed bool // some hypothesis was given up before all shapes had scored it
}

// A group is the examples of one shape, with its state under the current hypothesis.
type group struct {
	state
	batches []*batch
	scopes  []*scope
	fit     float64
	major   bool    // it has so many of the examples that it can screen for all
	screen  *screen // made when first needed
	// When answers are preserved: the labellings of given classes alone, and each output on them.
	familiar diagram.Node
	original []diagram.Node
	maxWords int
	tooLarge bool // some hypothesis could not be scored
	screened bool // some was halted
}

type worker struct {
	wave
	buffer []float64
	// For scenes, whose values are all constants, so that the manager never makes a node.
	settled   state
	constants *diagram.Manager
}

func newScorer(ctx context.Context, t *task, budget, threads int) *scorer {
	s := &scorer{task: t, ctx: ctx, budget: budget, workers: make([]worker, threads), current: new(hypothesis)}
	for i := range s.workers {
		s.workers[i].constants = diagram.NewManager(nil, nil, diagram.DefaultBudget)
	}
	return s
}

// load leaves out the last shapes once the diagrams of the given rules have as many words as
// the budget has steps. Every hypothesis takes time in proportion to those.
func (s *scorer) load(evidence [][]*sdk.Evidence, req *sdk.InduceRequest) error {
	s.groups = make([]group, len(evidence))
	done := 0
	for done < len(evidence) && s.words < s.budget {
		some := s.groups[done:min(done+chunkSize, len(evidence))]
		err := parallel.Try(s.ctx, len(s.workers), len(some), func(worker, i int) error {
			return s.begin(&s.workers[worker], done+i, evidence[done+i], req)
		})
		if err != nil {
			return fmt.Errorf("scoring the given rules: %w", err)
		}
		for i := range some {
			s.words += some[i].manager.Words()
		}
		done += len(some)
	}
	s.groups = s.groups[:done]
	return nil
}

// begin makes the group of a shape.
func (s *scorer) begin(w *worker, shape int, evidence []*sdk.Evidence, req *sdk.InduceRequest) error {
	g := &s.groups[shape]
	g.network, g.shape, g.major = s.networks[shape], int32(shape), heats*len(evidence) >= len(req.Evidence)
	if err := g.divide(evidence, req); err != nil {
		return err
	}
	if s.rough {
		g.narrow()
	}
	s.rebuild(w, g)
	return g.manager.Err()
}

// divide makes a batch for each observation.
func (g *group) divide(evidence []*sdk.Evidence, req *sdk.InduceRequest) error {
	for _, examples := range grouped(evidence, func(e *sdk.Evidence) *sdk.Observation { return e.Observed }) {
		b, err := newBatch(g.network, examples, req)
		if err != nil {
			return err
		}
		g.batches = append(g.batches, b)
	}
	if len(g.batches) > manyBatches {
		g.share()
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
	w.begin(&g.state, nil)
	if s.preserve {
		g.remember()
	}
	for _, b := range g.batches {
		b.forget()
	}
	w.move(new(hypothesis), s.current)
	w.settleFit(g)
	g.maxWords = 2*g.manager.Words() + spareWords/len(s.groups)
}

// remember records the answers that hypotheses must preserve.
func (g *group) remember() {
	g.familiar, g.original = diagram.True, nil
	for _, label := range slices.Backward(g.order) {
		given := g.literal(label, func(value int) bool { return value < g.given[label] })
		g.familiar = g.manager.And(g.familiar, given)
	}
	for _, gate := range g.outputs {
		g.original = append(g.original, g.manager.And(g.familiar, g.values[gate]))
	}
}

func (g *group) preserved() bool {
	for output := range g.original {
		if !g.preserves(output, g.values[g.outputs[output]]) {
			return false
		}
	}
	return true
}

func (g *group) preserves(output int, value diagram.Node) bool {
	return g.original == nil || g.manager.And(g.familiar, value) == g.original[output]
}

// settleFit records a group's fit, once its state is that of the current hypothesis.
func (w *worker) settleFit(g *group) {
	g.fit, g.screen = 0, nil
	g.survey()
	for _, b := range g.batches {
		b.adopt(&w.wave)
		g.fit += b.fit(w, b.current)
	}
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

// adopt makes a hypothesis the current one.
func (s *scorer) adopt(h *hypothesis) {
	t, from := s.trial(h), s.current
	s.current = h
	parallel.For(len(s.workers), len(s.groups), func(worker, i int) {
		if w, g := &s.workers[worker], &s.groups[i]; t.touches(g.shape) {
			w.enter(&g.state)
			w.move(from, h)
			if w.settleFit(g); g.manager.Err() != nil {
				s.rebuild(w, g)
			}
		}
	})
}
