package nn

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"example.com/abl/plugins/nn/internal/engine"
	"example.com/abl/sdk"
	"example.com/abl/sdk/items"
	"example.com/abl/sdk/mistake"
	"example.com/abl/sdk/vectors"
)

func (p *perceiver) Train(ctx context.Context, req *sdk.TrainRequest) (*sdk.TrainResponse, error) {
	if p.executor == nil {
		return nil, errNoModel
	}
	if err := checkLesson(req, p.description.Classes()); err != nil {
		return nil, err
	}
	file, err := p.open(req.Items, req.Rows)
	if err != nil {
		return nil, err
	}
	if req.Cycle.Done == 0 {
		p.executor.Restart()
	}
	loss, err := p.executor.Train(ctx, p.lesson(req, file))
	if errors.Is(err, engine.ErrDiverged) {
		return nil, fmt.Errorf("%w; lower perception.rate (now %v), or look for extreme values in the items", err, p.options.Rate)
	} else if err != nil {
		return nil, err
	}
	return &sdk.TrainResponse{Loss: loss / float64(max(len(req.Rows), 1))}, nil
}

func checkLesson(req *sdk.TrainRequest, classes int) error {
	rows, targets, cycle := len(req.Rows), req.Targets, req.Cycle
	switch {
	case len(targets.Values) != rows*classes || rows > 0 && targets.Columns != classes:
		return fmt.Errorf("expected targets for %d rows of %d classes, but got %d rows of %d", rows, classes, targets.Rows(), targets.Columns)
	case slices.ContainsFunc(targets.Values, func(target float32) bool { return target < 0 || vectors.NotFinite(target) }):
		return errors.New("a target is negative or not finite")
	case cycle.Done < 0 || cycle.Total < cycle.Done:
		return fmt.Errorf("cannot be %d items into a cycle of %d", cycle.Done, cycle.Total)
	}
	return nil
}

func (p *perceiver) lesson(req *sdk.TrainRequest, file *items.File) *engine.Lesson {
	total := float64(max(req.Cycle.Total, req.Cycle.Done+len(req.Rows)))
	progress := func(i int) float64 { return float64(req.Cycle.Done+i) / total }
	changes := make([]variation, len(req.Rows))
	for i := range changes {
		// Each item has its own generator, so it does not matter how a cycle is cut into requests.
		changes[i] = p.vary(progress(i), rand.NewPCG(req.Seed, uint64(req.Cycle.Done+i)))
	}
	targets := p.spareColourHeads(req, file, changes)
	return &engine.Lesson{
		Count: len(req.Rows), Done: req.Cycle.Done, Batch: p.options.batch(req.Cycle), Decay: p.options.Decay, Targets: targets,
		Rate: func(first, end int) float64 { return p.options.rate((progress(first) + progress(end)) / 2) },
		Feed: func(worker, i int, into engine.Input) {
			file.Ahead(req.Rows, i)
			p.feeder.feed(worker, file, int(req.Rows[i]), changes[i], into)
		},
		Judge: func(i int, logits, gradients []float32) (loss float64) {
			for from, to := range p.heads {
				loss += crossEntropy(gradients[from:to], logits[from:to], targets.Row(i)[from:to])
			}
			return loss
		},
	}
}

// heads yields where each head starts and ends in a row.
func (p *perceiver) heads(yield func(from, to int) bool) {
	from := 0
	for _, classes := range p.description.Heads {
		if !yield(from, from+classes) {
			return
		}
		from += classes
	}
}

func (p *perceiver) Predict(ctx context.Context, req *sdk.PredictRequest) (*sdk.PredictResponse, error) {
	if p.executor == nil {
		return nil, errNoModel
	}
	file, err := p.open(req.Items, req.Rows)
	if err != nil {
		return nil, err
	}
	res := &sdk.PredictResponse{Probabilities: sdk.NewMatrix(len(req.Rows), p.description.Classes())}
	if req.Embed {
		res.Embeddings = sdk.NewMatrix(len(req.Rows), p.executor.EmbeddingSize())
	}
	err = p.executor.Predict(ctx, &engine.Prediction{
		Count: len(req.Rows), Embeddings: res.Embeddings.Values,
		Feed: func(worker, i int, into engine.Input) {
			file.Ahead(req.Rows, i)
			p.feeder.feed(worker, file, int(req.Rows[i]), variation{}, into)
		},
		Read: func(i int, logits []float32) {
			for from, to := range p.heads {
				softmax(res.Probabilities.Row(i)[from:to], logits[from:to])
			}
		},
	})
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(res.Probabilities.Values, vectors.NotFinite); i >= 0 {
		return nil, mistake.Errorf("the network overflows on item %d; look for extreme values in it", req.Rows[i/res.Probabilities.Columns])
	}
	return res, nil
}
