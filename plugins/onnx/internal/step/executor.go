// Package step trains and runs the networks of sdk/network on ONNX Runtime. A step of training,
// gradients and optimiser included, is a graph of ordinary operators.
package step

import (
	"context"
	"maps"
	"slices"

	"example.com/abl/plugins/nn"
	"example.com/abl/plugins/onnx/internal/ort"
	"example.com/abl/sdk/network"
	"example.com/abl/sdk/onnx"
	"example.com/abl/sdk/vectors"
)

const (
	runValues   = 1 << 22 // of items in one run, unless a single batch has more
	batchValues = 1 << 26 // that the stages make of a batch; their gradients and copies take several times that
)

// An Executor holds one model. It is an nn.Executor.
type Executor struct {
	plan
	runtime *ort.Runtime

	frozen     network.Tensors
	state      [3][]float32 // as stateNames
	steps      int          // in Adam's moments
	statistics []float32

	predicting, calibrating, stepping *ort.Session // each made when it is first needed
	buffers                           [][]float32  // one for each worker
}

// New copies a model.
func New(runtime *ort.Runtime, model *network.Model) (*Executor, error) {
	stages, err := model.Stages()
	if err != nil {
		return nil, err
	}
	p := plan{model.Description, stages, learned(stages), measured(stages)}
	return &Executor{
		plan: p, runtime: runtime, buffers: make([][]float32, runtime.Threads), steps: model.Steps, statistics: p.measured.pack(model.Weights),
		frozen: model.Frozen(),
		state:  [3][]float32{p.learned.pack(model.Weights), p.learned.pack(model.Mean), p.learned.pack(model.Square)},
	}, nil
}

// Close frees the sessions.
func (e *Executor) Close() {
	e.predicting.Close()
	e.calibrating.Close()
	e.stepping.Close()
}

// Model implements nn.Executor.
func (e *Executor) Model() *network.Model {
	m := &network.Model{Description: e.Description, Weights: maps.Clone(e.frozen), Steps: e.steps, Mean: network.Tensors{}, Square: network.Tensors{}}
	e.learned.unpack(e.state[0], m.Weights)
	e.measured.unpack(e.statistics, m.Weights)
	if e.steps > 0 {
		e.learned.unpack(e.state[1], m.Mean)
		e.learned.unpack(e.state[2], m.Square)
	}
	return m
}

// EmbeddingSize implements nn.Executor.
func (e *Executor) EmbeddingSize() int { return e.stages[len(e.stages)-1].FanIn() }

// Restart implements nn.Executor.
func (e *Executor) Restart() {
	e.steps = 0
	clear(e.state[1])
	clear(e.state[2])
}

// prepare makes a session, unless it has been made.
func (e *Executor) prepare(session **ort.Session, build func() *onnx.Model) (err error) {
	if *session == nil {
		*session, err = e.runtime.Load(build())
	}
	return err
}

func vector(values []float32) ort.Tensor { return ort.Floats(values, len(values)) }

// room returns a worker's buffer, as a batch of so many items.
func (e *Executor) room(worker, count int) ort.Tensor {
	size := count * e.Fed().Size()
	e.buffers[worker] = slices.Grow(e.buffers[worker][:0], size)[:size]
	return ort.Floats(e.buffers[worker], fed(count, e.Fed())...)
}

func (e *Executor) place(batch ort.Tensor, i int) nn.Input {
	size := e.Fed().Size()
	return nn.Input{Values: batch.Floats[i*size:][:size], Row: e.Fed().Width * e.Fed().Channels, Pixel: e.Fed().Channels}
}

// feed has all the workers prepare a lesson's items, from first up to end.
func (e *Executor) feed(ctx context.Context, lesson *nn.Lesson, first, end int) (ort.Tensor, error) {
	batch := e.room(0, end-first)
	return batch, e.runtime.Share(ctx, end-first, func(worker, i int) error {
		lesson.Feed(worker, first+i, e.place(batch, i))
		return nil
	})
}

// maxBatch is the most items whose activations fit in the memory allowed.
func (e *Executor) maxBatch() int {
	values := e.Fed().Size()
	for _, s := range e.stages {
		values += s.Work() / s.FanIn()
	}
	return max(batchValues/values, 1)
}

// Predict implements nn.Executor.
func (e *Executor) Predict(ctx context.Context, p *nn.Prediction) error {
	if err := e.prepare(&e.predicting, e.prediction); err != nil {
		return err
	}
	weights, size := vector(slices.Concat(e.state[0], e.statistics)), min(e.runtime.BatchSize(e.Fed().Size()), e.maxBatch())
	return e.runtime.Share(ctx, (p.Count+size-1)/size, func(worker, task int) error {
		batch, first := e.room(worker, size), task*size
		count := min(size, p.Count-first)
		for i := range count {
			p.Feed(worker, first+i, e.place(batch, i))
		}
		results, err := e.predicting.Run(ctx, weights, batch)
		if err != nil {
			return err
		}
		for i := range count {
			p.Read(first+i, results[0].Floats[i*e.Classes():][:e.Classes()])
		}
		if len(p.Embeddings) > 0 {
			copy(p.Embeddings[first*e.EmbeddingSize():], results[1].Floats)
		}
		return nil
	})
}

// Train implements nn.Executor.
func (e *Executor) Train(ctx context.Context, lesson *nn.Lesson) (total float64, err error) {
	batch := min(lesson.Batch, lesson.Count, e.maxBatch())
	if batch == 0 {
		return 0, ctx.Err()
	}
	if err := e.prepare(&e.stepping, e.training); err != nil {
		return 0, err
	}
	steps, together := (lesson.Count+batch-1)/batch, max(runValues/(batch*e.Fed().Size()), 1)
	for step := 0; step < steps; step += together {
		losses, err := e.take(ctx, lesson, step, min(step+together, steps), steps)
		if err != nil {
			return 0, err
		}
		for _, loss := range losses {
			total += float64(loss)
		}
	}
	return total, e.calibrate(ctx, lesson, steps)
}

// take makes the steps from one up to another in a single run, and returns their losses.
// If any diverges, none is kept.
func (e *Executor) take(ctx context.Context, lesson *nn.Lesson, from, to, steps int) ([]float32, error) {
	start, _ := lesson.Span(from, steps)
	stop, _ := lesson.Span(to, steps)
	bounds, constants := ort.Tensor{Shape: []int{to - from, 2, 1}}, ort.Floats(nil, to-from, adamConstants)
	for step := from; step < to; step++ {
		first, end := lesson.Span(step, steps)
		bounds.Integers = append(bounds.Integers, int64(first-start), int64(end-start))
		constants.Floats = append(constants.Floats, constantsOf(lesson, e.steps+step-from+1, first, end)...)
	}
	batch, err := e.feed(ctx, lesson, start, stop)
	if err != nil {
		return nil, err
	}
	targets := ort.Floats(lesson.Targets.Values[start*e.Classes():], stop-start, e.Classes())
	results, err := e.stepping.Run(ctx, vector(e.state[0]), vector(e.state[1]), vector(e.state[2]), batch, targets, bounds, constants)
	if err != nil {
		return nil, err
	}
	weights, losses := results[0].Floats, results[3].Floats
	if slices.ContainsFunc(losses, vectors.NotFinite) || slices.ContainsFunc(weights, vectors.NotFinite) {
		return nil, nn.ErrDiverged
	}
	e.state, e.steps = [3][]float32{weights, results[1].Floats, results[2].Floats}, e.steps+to-from
	return losses, nil
}

func (e *Executor) calibrate(ctx context.Context, lesson *nn.Lesson, steps int) error {
	if len(e.measured) == 0 {
		return nil
	}
	if err := e.prepare(&e.calibrating, e.calibration); err != nil {
		return err
	}
	batches, mean := lesson.Calibration(steps), make([]float32, len(e.statistics))
	for i, value := range e.statistics {
		mean[i] = value * (1 - lesson.Renewal())
	}
	for _, step := range batches {
		first, end := lesson.Span(step, steps)
		batch, err := e.feed(ctx, lesson, first, end)
		if err != nil {
			return err
		}
		results, err := e.calibrating.Run(ctx, vector(e.state[0]), batch)
		if err != nil {
			return err
		}
		for i, value := range results[0].Floats {
			mean[i] += value * lesson.Renewal() / float32(len(batches))
		}
	}
	if slices.ContainsFunc(mean, vectors.NotFinite) {
		return nn.ErrDiverged
	}
	e.statistics = mean
	return nil
}
