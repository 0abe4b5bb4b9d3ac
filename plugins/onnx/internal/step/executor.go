// Package step trains and runs the networks of sdk/network on ONNX Runtime. A step of training,
// gradients and optimiser included, is a graph of ordinary operators.
package step

import (
	"context"
	"maps"
	"slices"
	"sync"

	"example.com/abl/plugins/internal/mapped"
	"example.com/abl/plugins/nn"
	"example.com/abl/plugins/onnx/internal/ort"
	"example.com/abl/sdk/network"
	"example.com/abl/sdk/onnx"
)

const (
	runValues   = 1 << 22 // of items in one run, unless a single batch has more
	batchValues = 1 << 26 // that the stages make of a batch; their gradients and copies take several times that
)

// An Executor holds one model. It is an nn.Executor.
type Executor struct {
	plan
	runtime *ort.Runtime
	threads int

	scaling    network.Tensors
	state      [3][]float32 // as stateNames
	steps      int          // in Adam's moments
	statistics []float32

	predicting, calibrating, stepping *ort.Session // each made when it is first needed
	batch                             []float32
}

// New copies a model.
func New(runtime *ort.Runtime, model *network.Model, threads int) (*Executor, error) {
	stages, err := model.Stages()
	if err != nil {
		return nil, err
	}
	p := plan{model.Description, stages, learned(stages), measured(stages)}
	return &Executor{
		plan: p, runtime: runtime, threads: threads, steps: model.Steps, statistics: p.measured.pack(model.Weights),
		scaling: network.Tensors{network.InputMean: model.Weights[network.InputMean], network.InputScale: model.Weights[network.InputScale]},
		state:   [3][]float32{p.learned.pack(model.Weights), p.learned.pack(model.Mean), p.learned.pack(model.Square)},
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
	m := &network.Model{Description: e.Description, Weights: maps.Clone(e.scaling), Steps: e.steps, Mean: network.Tensors{}, Square: network.Tensors{}}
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

func (e *Executor) run(ctx context.Context, session **ort.Session, build func() *onnx.Model, inputs ...ort.Tensor) (_ []ort.Tensor, err error) {
	if *session == nil {
		if *session, err = e.runtime.Load(build()); err != nil {
			return nil, err
		}
	}
	return (*session).Run(ctx, inputs...)
}

func vector(values []float32) ort.Tensor { return ort.Floats(values, len(values)) }

// feed returns a batch of so many items, of which those from first up to end come first.
func (e *Executor) feed(feeder nn.Feeder, first, end, count int) ort.Tensor {
	size := e.Input.Size()
	e.batch = slices.Grow(e.batch[:0], count*size)[:count*size]
	clear(e.batch[(end-first)*size:])
	var workers sync.WaitGroup
	for worker := range min(e.threads, end-first) {
		workers.Go(func() {
			for i := first + worker; i < end; i += e.threads {
				feeder(worker, i, nn.Input{Values: e.batch[(i-first)*size:][:size], Row: e.Input.Width * e.Input.Channels, Pixel: e.Input.Channels})
			}
		})
	}
	workers.Wait()
	return ort.Floats(e.batch, fed(count, e.Input)...)
}

// maxBatch is the most items whose activations fit in the memory allowed.
func (e *Executor) maxBatch() int {
	values := e.Input.Size()
	for _, s := range e.stages {
		values += s.Work() / s.FanIn()
	}
	return max(batchValues/values, 1)
}

// Predict implements nn.Executor.
func (e *Executor) Predict(ctx context.Context, p *nn.Prediction) error {
	weights, batch := vector(slices.Concat(e.state[0], e.statistics)), min(e.runtime.BatchSize(e.Input.Size()), e.maxBatch())
	for first := 0; first < p.Count; first += batch {
		end := min(first+batch, p.Count)
		results, err := e.run(ctx, &e.predicting, e.prediction, weights, e.feed(p.Feed, first, end, batch))
		if err != nil {
			return err
		}
		for i := range end - first {
			p.Read(first+i, results[0].Floats[i*e.Classes():][:e.Classes()])
		}
		if len(p.Embeddings) > 0 {
			copy(p.Embeddings[first*e.EmbeddingSize():], results[1].Floats)
		}
	}
	return ctx.Err()
}

// Train implements nn.Executor.
func (e *Executor) Train(ctx context.Context, lesson *nn.Lesson) (total float64, err error) {
	batch := min(lesson.Batch, lesson.Count, e.maxBatch())
	if batch == 0 {
		return 0, ctx.Err()
	}
	steps, together := (lesson.Count+batch-1)/batch, max(runValues/(batch*e.Input.Size()), 1)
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
	results, err := e.run(ctx, &e.stepping, e.training, vector(e.state[0]), vector(e.state[1]), vector(e.state[2]),
		e.feed(lesson.Feed, start, stop, stop-start), ort.Floats(lesson.Targets.Values[start*e.Classes():], stop-start, e.Classes()), bounds, constants)
	if err != nil {
		return nil, err
	}
	weights, losses := results[0].Floats, results[3].Floats
	if slices.ContainsFunc(losses, mapped.NotFinite) || slices.ContainsFunc(weights, mapped.NotFinite) {
		return nil, nn.ErrDiverged
	}
	e.state, e.steps = [3][]float32{weights, results[1].Floats, results[2].Floats}, e.steps+to-from
	return losses, nil
}

func (e *Executor) calibrate(ctx context.Context, lesson *nn.Lesson, steps int) error {
	if len(e.measured) == 0 {
		return nil
	}
	batches, mean := lesson.Calibration(steps), make([]float32, len(e.statistics))
	for _, step := range batches {
		first, end := lesson.Span(step, steps)
		results, err := e.run(ctx, &e.calibrating, e.calibration, vector(e.state[0]), e.feed(lesson.Feed, first, end, end-first))
		if err != nil {
			return err
		}
		for i, value := range results[0].Floats {
			mean[i] += value / float32(len(batches))
		}
	}
	if slices.ContainsFunc(mean, mapped.NotFinite) {
		return nn.ErrDiverged
	}
	e.statistics = mean
	return nil
}
