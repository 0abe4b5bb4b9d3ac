package nn

import (
	"context"

	"github.com/hashicorp/go-hclog"

	"example.com/abl/plugins/nn/internal/engine"
	"example.com/abl/sdk"
	"example.com/abl/sdk/network"
)

// An Executor does the arithmetic of one model. The backend does all else: options, scaling,
// augmentation, the schedule, growing and the files.
type Executor interface {
	// Model returns a copy of the weights and of Adam's state.
	Model() *network.Model
	// EmbeddingSize is the number of values that the output layer reads.
	EmbeddingSize() int
	// Restart clears Adam's state.
	Restart()
	// Train returns the sum of the losses.
	Train(ctx context.Context, lesson *Lesson) (float64, error)
	Predict(ctx context.Context, prediction *Prediction) error
}

// What an Executor is given.
type (
	Lesson     = engine.Lesson
	Prediction = engine.Prediction
	Feeder     = engine.Feeder
	Input      = engine.Input
)

// ErrDiverged is an Executor's error for a loss that is not finite.
var ErrDiverged = engine.ErrDiverged

// Pace is the share of the learning rate by which a unit with so many inputs steps.
func Pace(inputs int) float32 { return engine.Pace(inputs) }

// NewOn returns the backend with another executor than its own kernels. Each one that execute
// returns replaces the one before.
func NewOn(log hclog.Logger, execute func(*network.Model) (Executor, error)) sdk.Exporter {
	return &perceiver{log: log, execute: execute}
}

func (p *perceiver) onKernels(model *network.Model) (Executor, error) {
	return engine.New(model, p.set, p.threads)
}
