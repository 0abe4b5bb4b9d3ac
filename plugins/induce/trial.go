package induce

import (
	"math"
	"slices"

	"example.com/abl/plugins/internal/parallel"
)

const (
	// chunkSize is the number of shapes whose scores are added up together. It is fixed, so that
	// rounding does not depend on the number of threads.
	chunkSize = 64
	// heats is the number of stages in which the chunks are taken, each evenly spaced over them.
	heats = 8
	// trialWork is the work of trying a hypothesis on a shape, beside that of its gates and counts.
	trialWork = 100
	// nodeWork is that of making a node. It counts in place of trialWork where it is more.
	nodeWork = 10
	// With more than manyTrials at once the budget is sure to run out, so screening starts sooner.
	manyTrials = 1200
	// A hypothesis is hopeless once it has lost so many nats, and so many times what it has gained.
	hopelessLoss, hopelessOdds = 40, 3
)

var ruledOut = math.Inf(-1)

// A measure compares a group's state with that under the current hypothesis.
type measure func(*worker, *group) float64

func gain(w *worker, g *group) float64 {
	total := 0.0
	for _, b := range g.batches {
		total += b.fit(w, b.roots(&w.wave))
	}
	return total - g.fit
}

// harm is the fit that is lost with the labellings which explain the observations less well than before.
func harm(w *worker, g *group) float64 {
	total := 0.0
	for _, b := range g.batches {
		m, before, after := w.manager, b.current, b.roots(&w.wave)
		explained := m.And(before.explained, after.explained)
		possible := m.And(m.Or(before.explained, before.silent), m.Or(after.explained, after.silent))
		total += b.fit(w, roots{explained, m.And(possible, m.Not(explained))})
	}
	return g.fit - total
}

// A trial is a hypothesis to score, with the clauses in which it differs from the current one.
type trial struct {
	to      *hypothesis
	changed []*candidate
	tally
	racing   bool // it may be given up
	patience int  // the scorer's work after which it is screened
	stopped  bool
}

// A tally adds up the amounts of a measure.
type tally struct{ total, positive float64 }

func (t *tally) add(amount float64) {
	t.total += amount
	t.positive += max(amount, 0)
}

func (t *tally) hopeless() bool {
	return t.total < -hopelessLoss && t.positive-t.total > hopelessOdds*t.positive
}

func (s *scorer) trial(h *hypothesis) trial {
	t := trial{to: h, changed: h.differences(s.current)}
	if h.unstratified {
		t.total = ruledOut
	}
	return t
}

func (t *trial) touches(shape int32) bool {
	return slices.ContainsFunc(t.changed, func(c *candidate) bool { return len(c.reach.inputs.at(shape)) > 0 })
}

// measure totals a measure over the shapes for each hypothesis, or gives ruledOut. In a race, a
// hypothesis that adds a clause and is hopeless on the shapes so far gets an estimate from those.
// One that a screen halts is ruled out.
func (s *scorer) measure(of measure, race bool, hypotheses ...*hypothesis) []float64 {
	trials := make([]trial, len(hypotheses))
	for i, h := range hypotheses {
		trials[i] = s.trial(h)
		trials[i].racing = race && slices.ContainsFunc(trials[i].changed, h.has)
		trials[i].patience = s.budget / (1 + len(trials)/manyTrials)
	}
	chunks := slices.Collect(slices.Chunk(s.groups, chunkSize))
	for heat := range min(heats, len(chunks)) {
		s.add(trials, of, spaced(chunks, heat, heats))
		for i := 0; len(chunks) > 2*heats && heat < heats/2 && i < len(trials); i++ {
			if t := &trials[i]; t.racing && !t.stopped && t.total != ruledOut && t.hopeless() {
				t.total *= heats / float64(heat+1)
				t.stopped, s.guessed = true, true
			}
		}
	}
	totals := make([]float64, len(trials))
	for i, t := range trials {
		if totals[i] = t.total; s.ctx.Err() != nil {
			totals[i] = ruledOut
		}
	}
	return totals
}

func spaced[T any](list []T, first, step int) (some []T) {
	for i := first; i < len(list); i += step {
		some = append(some, list[i])
	}
	return some
}

func (s *scorer) add(trials []trial, of measure, chunks [][]group) {
	tallies, work := make([][]tally, len(chunks)), make([]int, len(chunks))
	parallel.For(len(s.workers), len(chunks), func(worker, c int) {
		w := &s.workers[worker]
		w.work, tallies[c] = 0, make([]tally, len(trials))
		for g := range chunks[c] {
			s.addGroup(w, &chunks[c][g], trials, of, tallies[c])
		}
		work[c] = w.work
	})
	for c := range chunks {
		for i, part := range tallies[c] {
			trials[i].total += part.total
			trials[i].positive += part.positive
		}
		s.work += work[c]
	}
}

func (s *scorer) addGroup(w *worker, g *group, trials []trial, of measure, tallies []tally) {
	for i := range trials {
		if t := &trials[i]; !t.stopped && t.total+tallies[i].total != ruledOut && t.touches(g.shape) && s.ctx.Err() == nil {
			tallies[i].add(s.try(w, g, t, of))
		}
	}
	if g.manager.Words() > g.maxWords {
		s.rebuild(w, g)
	}
}

func (s *scorer) try(w *worker, g *group, t *trial, of measure) float64 {
	w.enter(&g.state)
	if t.racing && g.major && len(t.to.strata) == 0 && s.work+w.work > t.patience {
		w.screenWith(g)
	}
	spent, amount := g.manager.Spent(), ruledOut
	w.move(s.current, t.to)
	if g.screened = g.screened || w.halted; !w.halted && g.preserved() {
		g.survey()
		amount = of(w, g)
	}
	w.work += max(trialWork, nodeWork*(g.manager.Spent()-spent))
	w.undo()
	failed := g.manager.Err() != nil
	if failed || g.manager.Words() > max(g.maxWords, busyWords) {
		s.rebuild(w, g)
	}
	if failed {
		g.tooLarge = true
		return ruledOut
	}
	return amount
}
