package engine

import (
	"context"
	"math"

	"example.com/abl/plugins/internal/kernel"
	"example.com/abl/sdk"
	"example.com/abl/sdk/mistake"
)

// A Lesson is a pass of training over some items.
type Lesson struct {
	Count int
	Done  int // items of the cycle before these
	Batch int // the most items in a step
	Feed  Feeder
	// Judge returns the i-th item's loss, and writes its gradient. Many workers call it at once.
	Judge func(i int, logits, gradients []float32) float64
	// Rate gives the learning rate for the step on the items from first up to end.
	Rate  func(first, end int) float64
	Decay float64 // of weights, for each unit of rate
	// Targets is what Judge compares with, for an executor that cannot call it.
	Targets sdk.Matrix
}

// Span gives the items of one of so many batches of nearly equal size.
func (l *Lesson) Span(step, steps int) (first, end int) {
	return step * l.Count / steps, (step + 1) * l.Count / steps
}

const enough = 64 // items to measure statistics on

// Renewal is the share of the stored statistics that the lesson's replace: all of them, unless it
// is a few items at the end of many, which would say less than what is stored.
func (l *Lesson) Renewal() float32 {
	const recent = 8 // about the last eighth of the work so far was done with weights much like the present ones
	return min(float32(l.Count)/float32(min(l.Count+l.Done/recent, enough)), 1)
}

// Calibration lists the steps whose batches' statistics are averaged for prediction, once the
// lesson is over. A moving average would lag behind the weights, and after a few steps would still
// hold its starting values.
func (l *Lesson) Calibration(steps int) []int {
	const most, oneIn = 1024, 16 // items
	chosen := make([]int, min(ceilDiv(min(max(l.Count/oneIn, enough), most)*steps, l.Count), steps))
	for i := range chosen {
		chosen[i] = steps - 1 - i*steps/len(chosen)
	}
	return chosen
}

// Update is the number-th step of AdamW (Loshchilov and Hutter, 2019), counted from 1, on the
// summed gradient of the items from first up to end.
func (l *Lesson) Update(number, first, end int) kernel.AdamStep {
	const beta1, beta2, epsilon = 0.9, 0.99, 1e-8
	n, steps, rate := float64(end-first), float64(number), l.Rate(first, end)
	root := math.Sqrt(1 - math.Pow(beta2, steps))
	return kernel.AdamStep{
		Beta1: beta1, Gain1: float32((1 - beta1) / n), Beta2: beta2, Gain2: float32((1 - beta2) / (n * n)),
		Keep: float32(1 - rate*l.Decay), Rate: float32(rate * root / (1 - math.Pow(beta1, steps))), Epsilon: float32(epsilon * root),
	}
}

// ErrDiverged says that a loss was not finite. The step that met it was not taken.
var ErrDiverged = mistake.Errorf("training diverged: the loss is not finite")

// Restart clears Adam's state.
func (e *Engine) Restart() {
	e.steps = 0
	for _, p := range e.matrices {
		clear(p.mean)
		clear(p.square)
	}
}

// Train takes steps of nearly equal size, and returns the sum of the losses.
func (e *Engine) Train(ctx context.Context, lesson *Lesson) (float64, error) {
	batch := min(lesson.Batch, lesson.Count, e.MaxBatch())
	if batch == 0 {
		return 0, ctx.Err()
	}
	e.reserve(batch)
	for _, t := range e.tallies {
		t.restart()
	}
	workers, _ := e.share(batch)
	helpers := hire(workers)
	defer helpers.dismiss()
	total, losses, steps := 0.0, make([]float64, batch), ceilDiv(lesson.Count, batch)
	for step := range steps {
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		p := e.newPass(helpers, lesson, step, steps)
		if !p.measure() {
			return 0, ErrDiverged
		}
		p.judge(losses)
		for _, loss := range losses[:p.count] {
			total += loss
		}
		if !finite(total) {
			return 0, ErrDiverged
		}
		p.goBack()
		e.steps++
		e.update(helpers, p.count, lesson.Update(e.steps, p.first, p.first+p.count))
	}
	return total, e.calibrate(ctx, helpers, lesson, steps)
}

func finite(value float64) bool { return !math.IsNaN(value) && !math.IsInf(value, 0) }

// calibrate stores the mean statistics of some of a lesson's batches, measured afresh.
func (e *Engine) calibrate(ctx context.Context, helpers crew, lesson *Lesson, steps int) error {
	if len(e.norms) == 0 {
		return nil
	}
	batches := lesson.Calibration(steps)
	means := make([]statistics, len(e.norms))
	for i, n := range e.norms {
		means[i] = newStatistics(len(n.batch.mean))
		means[i].add(n.stored, 1-lesson.Renewal())
	}
	for _, step := range batches {
		if err := ctx.Err(); err != nil {
			return err
		}
		if !e.newPass(helpers, lesson, step, steps).measure() {
			return ErrDiverged
		}
		for i, n := range e.norms {
			means[i].add(n.batch, lesson.Renewal()/float32(len(batches)))
		}
	}
	for i, n := range e.norms {
		n.stored = means[i]
	}
	return nil
}

// update applies the gradient of count items.
func (e *Engine) update(helpers crew, count int, step kernel.AdamStep) {
	helpers.run(len(e.blocks), func(worker, task int) {
		b := e.blocks[task]
		b.layer.update(b.index, count, step, &e.rooms[worker])
		b.layer.prepare(&e.rooms[worker])
	})
}
