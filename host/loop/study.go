package loop

import (
	"context"
	"math/rand/v2"
	"slices"

	"example.com/abl/host/task"
	"example.com/abl/sdk"
)

const (
	// noiseMemory is about how many examples the running estimate of the noise remembers.
	noiseMemory = 2000
	// fullSharpness is the power to which posteriors are raised, once the network is worth believing.
	fullSharpness = 2
	// smoothing of the labels helps accuracy. More would blur the evidence for rare rules.
	smoothing = 0.02
)

// study is abductive learning proper: it perceives a stretch, revises the beliefs until they
// explain the targets, and trains on the result. It returns the fit before the training.
func (l *learner) study(ctx context.Context, c *course, s *stretch, sharpness float64) (fit, error) {
	examples := make([]task.Example, len(s.examples))
	for i, example := range s.examples {
		examples[i] = *example
		if _, aside := slices.BinarySearch(l.state.SetAside, example.Origin); aside {
			examples[i].Observed = nil
		}
	}
	fitted, err := l.revise(ctx, examples)
	if err != nil {
		return fit{}, err
	}
	random := rand.New(rand.NewPCG(s.seed, 0))
	lessons, err := l.style.lessons(ctx, examples, fitted, random)
	if err != nil {
		return fit{}, err
	}
	pace := float64(len(examples)) / float64(len(examples)+noiseMemory)
	l.state.Noise += pace * (fitted.distrust(l.state.Noise) - l.state.Noise)

	for k, taught := range lessons {
		l.matchFrequencies(k, taught)
		l.style.kinds[k].firm(taught, sharpness, float64(s.start)/float64(c.items))
		l.weighFound(k, taught, float32(1+c.replay[k]))
		for _, item := range s.replayed[k] {
			taught.addLabelled(item)
		}
		if len(taught.rows) == 0 {
			continue
		}
		taught.smooth(smoothing)
		taught.shuffle(random)
		if _, err := l.teach(ctx, k, taught, sdk.Cycle{Done: s.done[k], Total: c.totals[k]}, random.Uint64()); err != nil {
			return fit{}, err
		}
	}
	return fitted, nil
}

// revisedLessons gives each item its posterior, as far as its example's target is trusted, and
// otherwise its belief.
func (l *learner) revisedLessons(_ context.Context, examples []task.Example, fitted fit, _ *rand.Rand) ([]*lesson, error) {
	lessons := l.blankLessons(examples)
	for i, example := range examples {
		beliefs, posteriors := fitted.evidence[i].Beliefs, fitted.results[i].Posteriors
		weight, trust := float32(fitted.evidence[i].Weight), float32(fitted.trust(i, l.state.Noise))
		if posteriors == nil {
			posteriors = beliefs
		}
		for _, item := range example.Items {
			row := lessons[item.Kind].add(item.Row)
			for c := range row {
				row[c] = weight * (trust*posteriors[c] + (1-trust)*beliefs[c])
			}
			beliefs, posteriors = beliefs[len(row):], posteriors[len(row):]
		}
	}
	return lessons, nil
}

// blankLessons has room for the examples' items of each kind, and as many replayed ones.
func (l *learner) blankLessons(examples []task.Example) []*lesson {
	lessons := make([]*lesson, len(l.Problem.Kinds))
	for k, count := range itemsByKind(examples, len(lessons)) {
		lessons[k] = newLesson(l.model().Heads(k), 2*count)
	}
	return lessons
}

// weighFound makes up for the replayed items, none of which is of a found class.
// Without it, the network would take found classes to be rarer than they are, and they would shrink.
func (l *learner) weighFound(kind int, taught *lesson, weight float32) {
	concepts := l.Problem.Kinds[kind].Concepts
	for i := range taught.rows {
		for head, target := range taught.byHead(taught.targets.Row(i)) {
			for c := len(target) - l.state.Knowledge.Concepts[concepts[head]].Found; c < len(target); c++ {
				target[c] *= weight
			}
		}
	}
}
