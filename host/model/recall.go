package model

import (
	"context"
	"iter"
	"slices"

	"example.com/abl/host/task"
	"example.com/abl/sdk"
)

const (
	batchItems   = 8192
	mostRecalled = 16 << 20 // probabilities of one kind
)

// Batches cuts examples into runs of some thousand items, which bounds the memory that their beliefs take.
// No examples make one empty run.
func Batches(examples []task.Example) iter.Seq[[]task.Example] {
	return func(yield func([]task.Example) bool) {
		start, items := 0, 0
		for i, example := range examples {
			if items >= batchItems {
				if !yield(examples[start:i]) {
					return
				}
				start, items = i, 0
			}
			items += max(1, len(example.Items))
		}
		yield(examples[start:])
	}
}

// Recalling returns a model for going through the examples in batches, which does not look again
// at an item that they repeat. The networks must not change meanwhile.
func (m *Model) Recalling(examples []task.Example) *Model {
	recalling, recallers := *m, make([]recaller, len(m.Kinds))
	recalling.Perception = nil
	for k, kind := range m.Kinds {
		recallers[k] = recaller{m.Perception[k], m.Width(k), make([]int32, kind.Items.Count), map[int32][]float32{}}
		recalling.Perception = append(recalling.Perception, &recallers[k])
	}
	for _, example := range examples {
		for _, item := range example.Items {
			recallers[item.Kind].uses[item.Row]++
		}
	}
	return &recalling
}

type recaller struct {
	sdk.Perceiver
	width int
	uses  []int32 // of each row
	held  map[int32][]float32
}

func (r *recaller) Predict(ctx context.Context, req *sdk.PredictRequest) (*sdk.PredictResponse, error) {
	if req.Embed {
		return r.Perceiver.Predict(ctx, req)
	}
	unseen := slices.DeleteFunc(slices.Clone(req.Rows), func(row int32) bool { return r.held[row] != nil })
	var fresh *sdk.PredictResponse
	if len(unseen) > 0 {
		var err error
		if fresh, err = r.Perceiver.Predict(ctx, &sdk.PredictRequest{Items: req.Items, Rows: unseen}); err != nil || fresh.Probabilities.Columns != r.width {
			return fresh, err // Perceive refuses the wrong width
		}
	}
	all, next := sdk.NewMatrix(len(req.Rows), r.width), 0
	for i, row := range req.Rows {
		if next == len(unseen) || unseen[next] != row {
			copy(all.Row(i), r.held[row])
			continue
		}
		copy(all.Row(i), fresh.Probabilities.Row(next))
		if next++; r.uses[row] > 1 && len(r.held)*r.width < mostRecalled {
			r.held[row] = slices.Clone(all.Row(i))
		}
	}
	return &sdk.PredictResponse{Probabilities: all}, nil
}
