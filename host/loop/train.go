package loop

import (
	"context"
	"slices"

	"example.com/abl/host/task"
)

// legs divide the main cycle. A checkpoint follows each.
const legs = 8

// train runs the main cycle, and learns the rules again as perception improves.
func (l *learner) train(ctx context.Context) error {
	if l.Problem.Bias == nil {
		return l.mainCycle(ctx, nil)
	}
	return l.mainCycle(ctx, l.plan.inductions)
}

func (l *learner) mainCycle(ctx context.Context, inductions []int) error {
	defer l.time("train")()
	if len(l.data.all) == 0 {
		return nil
	}
	lastInduction := slices.Max(append([]int{0}, inductions...))
	c, firsts := l.mainCourse(lastInduction)
	for leg := l.state.Legs; leg < legs; leg++ {
		if slices.Contains(inductions, leg) && l.state.Stretches == 0 {
			if err := l.reconsider(ctx, leg == lastInduction); err != nil {
				return err
			}
		}
		stretches := c.stretches[firsts[leg]:firsts[leg+1]]
		if err := l.runLeg(ctx, c, stretches[min(l.state.Stretches, len(stretches)):], l.afterStretch); err != nil {
			return err
		}
		if leg == 0 {
			if err := l.mendStart(ctx, func() error { return l.runLeg(ctx, c, stretches, context.Context.Err) }); err != nil {
				return err
			}
		}
		l.state.Legs, l.state.Stretches = leg+1, 0
		if err := l.checkpoint(ctx); err != nil {
			return err
		}
	}
	return l.style.conclude(ctx)
}

// mainCourse deals the main cycle, and gives each leg's first stretch. The held-out examples join
// from the given leg on, when they have nothing left to decide.
func (l *learner) mainCourse(joining int) (c *course, firsts []int) {
	c = l.newCourse("main")
	c.fewest = l.style.fewest
	size := countItems(l.data.all)
	items := max(size, l.style.leastItems, int(float64(l.style.main.forSize(size))/(1+slices.Max(c.replay))))
	if epochs := l.Problem.Loop.Epochs; epochs > 0 {
		items = int(epochs * float64(size))
	}
	examples := &deck[task.Example]{values: l.data.kept, random: c.random}
	for leg := range legs {
		if leg == joining {
			examples = &deck[task.Example]{values: l.data.all, random: c.random}
		}
		firsts = append(firsts, len(c.stretches))
		c.extend(examples, items*(leg+1)/legs)
	}
	return c, append(firsts, len(c.stretches))
}

// runLeg finishes a stretch even if ctx ends, so that between can store it.
func (l *learner) runLeg(ctx context.Context, c *course, stretches []stretch, between func(context.Context) error) error {
	studying, release := linger(ctx, stretchGrace)
	defer release()
	var figures []Figure
	for i := range stretches {
		// Sharpening an untrained network's beliefs would only entrench its first guesses.
		warmth := min(1, float64(stretches[i].start)*legs/float64(c.items))
		fitted, err := l.study(studying, c, &stretches[i], 1+warmth*(fullSharpness-1))
		if err != nil {
			return err
		}
		figures = []Figure{fitted.agreement(), {"wrong targets", l.state.Noise}}
		l.report("train", stretches[i].start, c.items, figures...)
		if i+1 < len(stretches) {
			if err := between(ctx); err != nil {
				return err
			}
		}
	}
	l.record("train", figures...)
	return nil
}
