package loop

import (
	"context"
	"math/rand/v2"

	"example.com/abl/host/model"
	"example.com/abl/host/selection"
	"example.com/abl/host/task"
	"example.com/abl/sdk"
)

// selectedLessons serves the hard choices of abduction.select. It teaches crisp labels, trusts every
// target, and skips what has no explanation.
func (l *learner) selectedLessons(ctx context.Context, examples []task.Example, fitted fit, _ *rand.Rand) ([]*lesson, error) {
	labellings, err := l.pickLabellings(ctx, examples, fitted.evidence)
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

func (l *learner) pickLabellings(ctx context.Context, examples []task.Example, evidence []sdk.Evidence) ([][]int32, error) {
	defer l.time("abduce")()
	perceived := make([]sdk.Example, len(evidence))
	for i := range evidence {
		perceived[i] = evidence[i].Example
	}
	selector := selection.Selector{Abducer: l.Abduction, Knowledge: &l.state.Knowledge}
	switch l.Problem.Select {
	case task.Hamming:
		return selector.FewestChanges(ctx, perceived)
	case task.Similarity:
		looks, err := l.looks(ctx, examples)
		if err != nil {
			return nil, err
		}
		return selector.MostSimilar(ctx, perceived, looks)
	default:
		return selector.MostProbable(ctx, perceived)
	}
}

// looks embeds the items of each example.
func (l *learner) looks(ctx context.Context, examples []task.Example) ([][]selection.Look, error) {
	defer l.time("perceive")()
	rows, place := model.DistinctRows(examples, len(l.Problem.Kinds))
	embeddings := make([]sdk.Matrix, len(rows))
	for k, kind := range l.Problem.Kinds {
		if len(rows[k]) == 0 {
			continue
		}
		response, err := l.Perception[k].Predict(ctx, &sdk.PredictRequest{Items: kind.Items, Rows: rows[k], Embed: true})
		if err != nil {
			return nil, err
		}
		embeddings[k] = response.Embeddings
	}
	looks := make([][]selection.Look, len(examples))
	for i, example := range examples {
		for _, item := range example.Items {
			looks[i] = append(looks[i], selection.Look{Kind: item.Kind, Embedding: embeddings[item.Kind].Row(place[item])})
		}
	}
	return looks, nil
}
