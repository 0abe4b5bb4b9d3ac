// Package shortcut finds the classes that a task's supervision cannot tell apart.
//
// An item's state is its class for each of its concepts. A relabelling maps states to states, as a
// network that has learned the wrong meanings would. It is a reasoning shortcut (Marconato et al., 2023)
// if every example keeps its target, every labelled item its labels, and every class its known frequency.
//
// The reasoner is asked for tables of outcomes, from cheap to complete, and a constraint search counts
// the relabellings that keep them all. A table can only rule relabellings out, so silence is proved.
// Where examples are too long for complete tables, what is left is also tried on sampled labellings.
package shortcut

import (
	"context"
	"math/rand/v2"
	"slices"

	"example.com/abl/host/task"
	"example.com/abl/sdk"
	"example.com/abl/sdk/mistake"
)

// A search is the work on one task.
type search struct {
	problem *task.Problem
	abducer sdk.Abducer
	random  *rand.Rand
	*supervision

	space     *space
	tables    []*table
	tabled    map[*sdk.Shape]bool // the shapes whose tables are complete
	witnesses []labelling         // nil until they are needed
}

// Find returns nil if the targets, the labelled items and the known frequencies identify every class.
// It judges the rules and classes as given, whatever a run may add to them.
func Find(ctx context.Context, problem *task.Problem, abducer sdk.Abducer) (*Finding, error) {
	if labelsSuffice(problem) {
		return nil, nil
	}
	s := &search{
		problem: problem, abducer: abducer, supervision: supervisionOf(problem), tabled: map[*sdk.Shape]bool{},
		random: rand.New(rand.NewPCG(1, 1)), // the finding belongs to the task, so no run's seed bears on it
	}
	finding, err := s.run(ctx)
	if mistake.Is(err) { // a limit of the reasoner, which learning may never meet
		return &Finding{Unidentified: []Unidentified{}, CutShort: true, Message: nothingFound + ": " + err.Error()}, nil
	}
	return finding, err
}

func (s *search) run(ctx context.Context) (*Finding, error) {
	if err := s.chooseStates(ctx); err != nil {
		return nil, err
	}
	var found *census
	for _, stage := range stages {
		before := len(s.tables)
		if err := s.tabulate(ctx, stage); err != nil {
			return nil, err
		}
		if found == nil || len(s.tables) > before {
			found = s.count()
		}
		if found.complete && len(found.specimens) == 0 && s.space.whole {
			return nil, nil
		}
	}
	if err := s.confirm(ctx, found); err != nil {
		return nil, err
	}
	return s.conclude(found), nil
}

// exhaustive reports whether the tables hold every labelling of every training example.
func (s *search) exhaustive() bool { return s.space.whole && len(s.tabled) == len(s.shapes) }

// count adds up the relabellings of each way to wire the concepts of known frequency.
func (s *search) count() *census {
	wirings, all := s.wirings()
	total, allowed := &census{complete: all}, s.allowed()
	for _, w := range wirings {
		found := s.solverFor(w, allowed, mostSteps/len(wirings)).census()
		total.count += found.count
		total.specimens = slices.Concat(total.specimens, found.specimens)
		total.complete = total.complete && found.complete
	}
	return total
}

// confirm tries the specimens on sampled labellings, unless the tables have settled the matter.
// If one fails there or the search gave up, the count falls to those that are known.
func (s *search) confirm(ctx context.Context, found *census) error {
	var probes []labelling
	if !s.exhaustive() {
		var err error
		if probes, err = s.probes(ctx); err != nil {
			return err
		}
	}
	kept, err := s.survivors(ctx, found.specimens, probes)
	if err != nil || found.complete && len(kept) == len(found.specimens) {
		return err
	}
	if len(probes) > 0 {
		found.count = 0
	}
	simple, err := s.survivors(ctx, s.solverFor(straight, s.allowed(), mostSteps).swapsAndMerges(), probes)
	found.specimens, found.complete = distinct(slices.Concat(simple, kept)), false
	found.count = max(found.count, float64(1+len(found.specimens)))
	return err
}
