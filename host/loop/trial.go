package loop

import (
	"context"
	"slices"

	"example.com/abl/host/model"
	"example.com/abl/host/task"
	"example.com/abl/sdk"
	"example.com/abl/sdk/vectors"
)

// ungrouped is the group of a marked item that is taken to be of a known class after all.
const ungrouped = -1

// A trial is a short run of the loop with some number of new classes.
type trial struct {
	*snapshot
	count  int
	fit    fit       // of the searched examples, then the held-out ones
	groups []int32   // the new class in which the trial's network puts each marked item
	fates  []float64 // the share of the marked items that it puts in each class
}

// retained is the share of the marked items that stayed in new classes.
func (t *trial) retained() float64 { return vectors.Sum(t.fates[len(t.fates)-t.count:]) }

// against compares two trials under the noise of the one that needs less.
func (t *trial) against(other *trial) difference {
	return t.fit.minus(other.fit, min(t.theory.Noise, other.theory.Noise))
}

// try seeds new classes from the groups, then alternates induction with abductive training.
func (d *discovery) try(ctx context.Context, groups []int32, count int) (*trial, error) {
	if err := d.begin(ctx, groups, count); err != nil {
		return nil, err
	}
	for round := 0; ; round++ {
		evidence, err := d.perceive(ctx, slices.Concat(d.data.searched, d.data.holdout))
		if err != nil {
			return nil, err
		}
		theory, fitted, err := d.induce(ctx, d.state.Theory, evidence[:len(d.data.searched)])
		if err != nil {
			return nil, err
		}
		// Mere suspects take longer to become a class than their rules do to settle.
		steady := round >= max(1, d.rounds) && (d.share > 0 || count == 0) && slices.Equal(theory.Rules, d.state.Rules)
		d.state.Theory = theory
		d.record("discover", Figure{"classes", float64(count)}, fitted.agreement(), Figure{"wrong targets", theory.Noise})
		if steady || round == d.plan.trialRounds {
			d.rounds = round
			tried := &trial{count: count}
			if tried.fit, err = d.completeFit(ctx, fitted, evidence); err != nil {
				return nil, err
			}
			return tried, d.conclude(ctx, tried)
		}
		if err := d.practise(ctx, count, round); err != nil {
			return nil, err
		}
	}
}

// completeFit extends the fit that induce gave for the first of the evidence to all of it.
func (d *discovery) completeFit(ctx context.Context, first fit, evidence []sdk.Evidence) (fit, error) {
	if d.data.abstains {
		first = fit{} // it gives credit for abstaining
	}
	rest, err := d.abduce(ctx, &d.state.Knowledge, evidence[len(first.results):], false)
	return fit{evidence: evidence, results: append(first.results, rest.results...)}, err
}

func (d *discovery) begin(ctx context.Context, groups []int32, count int) error {
	if count == 0 {
		return d.restore(ctx, d.unaware)
	}
	if err := d.restore(ctx, d.start); err != nil {
		return err
	}
	return d.seedClasses(ctx, groups, count)
}

// practise is a short cycle of abductive training.
func (d *discovery) practise(ctx context.Context, count, round int) error {
	c := d.newCourse("trial", d.concept, round)
	c.extend(&deck[task.Example]{values: d.data.kept, random: c.random}, d.plan.trial.forSize(countItems(d.data.searched)))
	for i := range c.stretches {
		fitted, err := d.study(ctx, c, &c.stretches[i], fullSharpness)
		if err != nil {
			return err
		}
		d.report("discover", round*c.items+c.stretches[i].start, d.plan.trialRounds*c.items, Figure{"classes on trial", float64(count)}, fitted.agreement())
	}
	return nil
}

// conclude keeps the trial's networks, and notes what became of the marked items.
func (d *discovery) conclude(ctx context.Context, tried *trial) error {
	seen, err := d.sample(ctx, d.site, d.model().Heads(d.kind), d.marked, false)
	if err != nil {
		return err
	}
	tried.fates = make([]float64, d.known+tried.count)
	for i := range d.marked {
		class := model.Likeliest(seen.Probabilities.Row(i))
		tried.groups = append(tried.groups, int32(max(ungrouped, class-d.known)))
		tried.fates[class] += 1 / float64(len(d.marked))
	}
	tried.snapshot, err = d.save(ctx)
	return err
}
