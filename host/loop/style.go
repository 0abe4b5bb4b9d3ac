package loop

import (
	"context"
	"math/rand/v2"

	"example.com/abl/host/task"
	"example.com/abl/sdk"
)

// A style is how a task is taught. It is chosen once, so that the steps need not ask what sort of task they have.
type style struct {
	main         budget
	fewest       int  // examples in a stretch of the main cycle
	leastItems   int  // in the main cycle
	trustsStarts bool // the likelihood cannot tell a sound start from another
	kinds        []manner

	lessons  func(ctx context.Context, examples []task.Example, fitted fit, random *rand.Rand) ([]*lesson, error)
	conclude func(ctx context.Context) error // follows the main cycle
	judge    func(evidence []sdk.Evidence)   // readies beliefs for the question whether an example is explained
}

// A manner is how one kind of item is taught.
type manner struct {
	Replay      float64 // times the usual share of labelled items
	WarmUp      int     // the fewest items of pretraining
	SecondCycle bool    // pretraining that ends underfit goes on

	// firm makes a stretch's targets more decided. Progress is the share of the cycle that is done.
	firm func(taught *lesson, sharpness, progress float64)
}

func (l *learner) chooseStyle(ctx context.Context) (*style, error) {
	s := &style{
		main:     l.plan.main,
		lessons:  l.revisedLessons,
		conclude: func(context.Context) error { return nil },
		judge:    func([]sdk.Evidence) {},
	}
	if l.Problem.Select.Hard() {
		s.lessons = l.selectedLessons
	}
	for range l.Problem.Kinds {
		s.kinds = append(s.kinds, manner{
			Replay: 1, SecondCycle: true,
			firm: func(taught *lesson, sharpness, _ float64) { taught.sharpen(sharpness) },
		})
	}
	l.suitScenes(s)
	return s, l.suitPivots(ctx, s)
}
