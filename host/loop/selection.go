package loop

import (
	"context"
	"math/rand/v2"

	"example.com/abl/host/selection"
	"example.com/abl/host/task"
	"example.com/abl/sdk"
)

// revise perceives and abduces the examples, with all that abduction.select needs of either.
func (l *learner) revise(ctx context.Context, examples []task.Example) (fit, error) {
	evidence, looks, err := l.see(ctx, examples, l.Problem.Select == task.Similarity)
	if err != nil {
		return fit{}, err
	}
	request := &sdk.AbduceRequest{Knowledge: &l.state.Knowledge, Posteriors: !l.Problem.Select.Hard()}
	if l.Problem.Select == task.Confidence {
		request.Best = 1
	}
	fitted, err := l.ask(ctx, request, evidence)
	fitted.looks = looks
	return fitted, err
}

// selectedLessons serves the hard choices of abduction.select. It teaches crisp labels, trusts every
// target, and skips what has no explanation.
func (l *learner) selectedLessons(ctx context.Context, examples []task.Example, fitted fit, _ *rand.Rand) ([]*lesson, error) {
	labellings, err := l.pickLabellings(ctx, fitted)
	if err != nil {
		return nil, err
	}
	lessons := l.blankLessons(examples)
	for i, labels := range labellings {
		if labels == nil {
			continue
		}
		for _, item := range examples[i].Items {
			taught := lessons[item.Kind]
			for head, target := range taught.byHead(taught.add(item.Row)) {
				target[labels[head]] = float32(fitted.evidence[i].Weight)
			}
			labels = labels[len(taught.heads):]
		}
	}
	return lessons, nil
}

func (l *learner) pickLabellings(ctx context.Context, fitted fit) ([][]int32, error) {
	defer l.time("abduce")()
	selector := selection.Selector{Abducer: l.Abduction, Knowledge: &l.state.Knowledge}
	switch l.Problem.Select {
	case task.Hamming:
		return selector.FewestChanges(ctx, examplesOf(fitted.evidence))
	case task.Similarity:
		return selector.MostSimilar(ctx, examplesOf(fitted.evidence), fitted.looks)
	default:
		return selection.Firsts(fitted.results), nil
	}
}
