package loop

import (
	"context"
	"maps"
	"slices"

	"example.com/abl/host/model"
	"example.com/abl/host/task"
	"example.com/abl/sdk"
)

// Without labelled items, training can stall where a target says little about any one item, or
// settle on a wrong labelling that explains a part of the targets, such as classes shifted along.
// Both show after the first leg, in the share of the targets' information that is explained.
const (
	stalledStart = 0.3
	doubtfulEnd  = 0.6
	mostRestarts = 4
	startSample  = 8000 // items
)

// A coldStart is the search for a sound start of the networks that have no labelled items.
type coldStart struct {
	*learner
	kinds    []int
	sample   []task.Example
	firstLeg func() error

	best *snapshot
	fit  fit // of the sample, by the best
}

// mendStart follows the first leg. While the start is not sound, it labels clusters of items, teaches
// fresh networks those labels, and runs the leg again. It leaves the best start in place.
func (l *learner) mendStart(ctx context.Context, firstLeg func() error) (err error) {
	s := &coldStart{learner: l, kinds: l.coldKinds(), firstLeg: firstLeg}
	if len(s.kinds) == 0 {
		return nil
	}
	defer l.time("restart")()
	s.sample = l.sampleOfObserved(startSample)
	if s.fit, err = s.measure(ctx, s.sample); err != nil || s.fit.explained() >= l.plan.soundStart {
		return err
	}
	if s.best, err = l.save(ctx); err != nil {
		return err
	}
	for attempt, hopeful := 0, true; hopeful && attempt < mostRestarts && s.fit.explained() < l.plan.soundStart; attempt++ {
		if hopeful, err = s.restart(ctx, attempt); err != nil {
			return err
		}
	}
	return l.restore(ctx, s.best)
}

// warnOfStall covers long examples, which a wrong labelling can explain far better than chance does.
func (l *learner) warnOfStall(ctx context.Context) error {
	if len(l.coldKinds()) == 0 {
		return nil
	}
	fitted, err := l.measure(ctx, l.sampleOfObserved(startSample))
	if err == nil && fitted.explained() < doubtfulEnd {
		l.warn("the networks explain only %.0f%% of what the targets say, so their labels may be wrong; a few labelled items would anchor them",
			100*max(0, fitted.explained()))
	}
	return err
}

// coldKinds lists the kinds whose networks began with no labels at all.
func (l *learner) coldKinds() (cold []int) {
	if l.style.trustsStarts {
		return nil
	}
	for k, count := range itemsByKind(l.data.all, len(l.Problem.Kinds)) {
		if l.Start == NoNetworks && count > 0 && len(l.Problem.Kinds[k].Labelled) == 0 {
			cold = append(cold, k)
		}
	}
	return cold
}

func (l *learner) sampleOfObserved(items int) []task.Example {
	observed := slices.DeleteFunc(shuffled(l.random("start"), l.data.kept), func(e task.Example) bool { return e.Observed == nil })
	for i, example := range observed {
		if items -= len(example.Items); items <= 0 {
			return observed[:i+1]
		}
	}
	return observed
}

func (l *learner) measure(ctx context.Context, examples []task.Example) (fit, error) {
	evidence, err := l.glance(ctx, examples)
	if err != nil {
		return fit{}, err
	}
	return l.abduce(ctx, &l.state.Knowledge, evidence, false)
}

// restart makes one attempt, and reports whether another could do better.
func (s *coldStart) restart(ctx context.Context, attempt int) (hopeful bool, err error) {
	guess, err := s.labelClusters(ctx, attempt)
	if err != nil || sameLabelling(&s.state.Knowledge, guess.evidence, s.fit.evidence) {
		return false, err
	}
	s.state.Noise = firstNoise
	if err := s.reteach(ctx, guess, attempt); err != nil {
		return false, err
	}
	if err := s.firstLeg(); err != nil {
		return false, err
	}
	next, err := s.measure(ctx, s.sample)
	if err != nil {
		return false, err
	}
	s.record("restart", Figure{"explained before", s.fit.explained()}, Figure{"explained", next.explained()})
	if !next.minus(s.fit, firstNoise).better() {
		// A stalled network may have lost the looks of the items, which an untrained one still has.
		return s.fit.explained() < stalledStart, s.createAll(ctx, "look", attempt)
	}
	s.note("train", "restarted: the first labelling explained %.0f%% of what the targets say, and this one explains %.0f%%",
		100*max(0, s.fit.explained()), 100*max(0, next.explained()))
	s.fit = next
	s.best, err = s.save(ctx)
	return true, err
}

func (s *coldStart) createAll(ctx context.Context, purpose string, attempt int) error {
	for _, kind := range s.kinds {
		if err := s.Perception[kind].Create(ctx, s.createRequest(kind, s.seed(purpose, attempt, kind))); err != nil {
			return err
		}
	}
	return nil
}

// reteach trains fresh networks on the labels that the guess finds likeliest.
func (s *coldStart) reteach(ctx context.Context, guess fit, attempt int) error {
	labelled := make([][]task.Labelled, len(s.Problem.Kinds))
	for i, example := range s.sample {
		labels := model.LikeliestLabels(&s.state.Knowledge, example.Shape, guess.revised(i))
		for _, item := range example.Items {
			heads := len(s.Problem.Kinds[item.Kind].Concepts)
			labelled[item.Kind] = append(labelled[item.Kind], task.Labelled{Row: item.Row, Classes: labels[:heads]})
			labels = labels[heads:]
		}
	}
	if err := s.createAll(ctx, "restart", attempt); err != nil {
		return err
	}
	for _, kind := range s.kinds {
		lesson := drill{labelled[kind], s.plan.seed.forSize(len(labelled[kind]))}
		if _, err := s.supervise(ctx, "restart", kind, s.model().Heads(kind), lesson); err != nil {
			return err
		}
	}
	return nil
}

// sameLabelling reports whether, for each class, the second beliefs agree on most of the items that the first put in it.
func sameLabelling(knowledge *sdk.Knowledge, first, second []sdk.Evidence) bool {
	type class struct{ concept, index int }
	lead := map[class]int{}
	for i, example := range first {
		others := model.LikeliestLabels(knowledge, example.Shape, second[i].Beliefs)
		for concept, belief := range model.Distributions(knowledge, example.Shape, example.Beliefs) {
			if label := model.Likeliest(belief); label == int(others[0]) {
				lead[class{concept, label}]++
			} else {
				lead[class{concept, label}]--
			}
			others = others[1:]
		}
	}
	return !slices.ContainsFunc(slices.Collect(maps.Values(lead)), func(votes int) bool { return votes < 0 })
}
