package engine

import (
	"context"
	"math"

	"example.com/abl/plugins/nn/internal/kernel"
	"example.com/abl/sdk/mistake"
)

// A Lesson is a pass of training over some items.
type Lesson struct {
	Count int
	Batch int // the most items in a step
	Feed  Feeder
	// Judge returns the i-th item's loss, and writes its gradient. Many workers call it at once.
	Judge func(i int, logits, gradients []float32) float64
	// Rate gives the learning rate for the step on the items from first up to end.
	Rate  func(first, end int) float64
	Decay float64 // of weights, for each unit of rate
}

// ErrDiverged says that a loss was not finite. The step that met it was not taken.
var ErrDiverged = mistake.Errorf("training diverged: the loss is not finite")

// Restart clears Adam's state.
func (e *Engine) Restart() {
	e.steps = 0
	for _, l := range e.layers {
		clear(l.matrix().mean)
		clear(l.matrix().square)
	}
}

// Train takes steps of nearly equal size, and returns the sum of the losses.
func (e *Engine) Train(ctx context.Context, lesson *Lesson) (float64, error) {
	batch := min(lesson.Batch, lesson.Count, e.MaxBatch())
	if batch == 0 {
		return 0, ctx.Err()
	}
	e.reserve(batch)
	workers, _ := e.share(batch)
	helpers := hire(workers)
	defer helpers.dismiss()
	total, losses, steps := 0.0, make([]float64, batch), ceilDiv(lesson.Count, batch)
	for step := range steps {
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		first, end := step*lesson.Count/steps, (step+1)*lesson.Count/steps
		e.differentiate(helpers, lesson, first, losses[:end-first])
		for _, loss := range losses[:end-first] {
			total += loss
		}
		if math.IsNaN(total) || math.IsInf(total, 0) {
			return 0, ErrDiverged
		}
		e.update(helpers, end-first, lesson.Rate(first, end), lesson.Decay)
	}
	return total, nil
}

// differentiate carries one item for each loss forward and back.
func (e *Engine) differentiate(helpers crew, lesson *Lesson, first int, losses []float64) {
	_, size := e.share(len(losses))
	last := e.buffers[len(e.layers)]
	helpers.run(ceilDiv(len(losses), size), func(worker, task int) {
		s := span{task * size, min((task+1)*size, len(losses))}
		e.forward(worker, first+s.from, s, lesson.Feed)
		for slot := s.from; slot < s.to; slot++ {
			losses[slot] = lesson.Judge(first+slot, e.logits(last.values, slot), e.logits(last.gradients, slot))
		}
		for i := range e.layers {
			e.layers[len(e.layers)-1-i].backward(s, &e.rooms[worker])
		}
	})
}

// update is a step of AdamW (Loshchilov and Hutter, 2019) on the mean gradient of count items.
func (e *Engine) update(helpers crew, count int, rate, decay float64) {
	const beta1, beta2, epsilon = 0.9, 0.99, 1e-8
	e.steps++
	n, steps := float64(count), float64(e.steps)
	root := math.Sqrt(1 - math.Pow(beta2, steps))
	step := kernel.AdamStep{
		Beta1: beta1, Gain1: float32((1 - beta1) / n), Beta2: beta2, Gain2: float32((1 - beta2) / (n * n)),
		Keep: float32(1 - rate*decay), Rate: float32(rate * root / (1 - math.Pow(beta1, steps))), Epsilon: float32(epsilon * root),
	}
	helpers.run(len(e.blocks), func(worker, task int) {
		b := e.blocks[task]
		b.layer.update(b.index, count, step, &e.rooms[worker])
		b.layer.prepare(&e.rooms[worker])
	})
}
