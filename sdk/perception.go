package sdk

import (
	"context"

	"example.com/abl/sdk/items"
)

// A Perceiver holds one model at a time, which maps an item to a distribution for each of its
// heads. A head is one concept's choice among classes; a yes/no concept has two, no then yes.
// Rows of targets and probabilities hold the heads side by side.
type Perceiver interface {
	Backend
	// Create replaces the model with an untrained one.
	Create(ctx context.Context, req *CreateRequest) error
	// Grow changes the classes of one head, and keeps the rest of the model.
	Grow(ctx context.Context, req *GrowRequest) error
	// Train makes one pass over the given rows, in order.
	Train(ctx context.Context, req *TrainRequest) (*TrainResponse, error)
	Predict(ctx context.Context, req *PredictRequest) (*PredictResponse, error)
	// Save writes into an existing folder all that Load needs to carry on exactly, even in mid-cycle.
	Save(ctx context.Context, folder string) error
	// Load replaces the model with a saved one. The folder may have moved, and may come from a stranger.
	Load(ctx context.Context, folder string) error
}

// An Exporter is a Perceiver that declares Exports.
type Exporter interface {
	Perceiver
	// Export writes the model as one ONNX file. Its one input is a batch of unscaled items, as
	// floats, [n, channels, height, width] or [n, features]. Its one output is the probabilities
	// that Predict would give.
	Export(ctx context.Context, file string) error
}

// A CreateRequest asks for a model that suits some items.
type CreateRequest struct {
	Items items.Set
	Rows  []int32 // the training items; statistics for scaling inputs may come from these alone
	Heads []int   // classes in each head
	Seed  uint64
	// Labels counts the labelled items and the examples with a target that will teach the model, which
	// may be far fewer than the rows. It is a hint for sizing the model, and 0 if unknown.
	Labels int
}

// A GrowRequest gives a head new classes. It may also drop, copy or reorder old ones.
type GrowRequest struct {
	Head int
	// From has an entry for each class of the head to be: the present class whose weights it takes, or Fresh.
	From []int
	Seed uint64
}

// Fresh, in GrowRequest.From, starts a class from nothing.
const Fresh = -1

// A TrainRequest is one stretch of a training cycle. The host shuffles, repeats and relabels
// items between stretches; the backend owns the batch size, optimiser and augmentation.
type TrainRequest struct {
	Items items.Set
	Rows  []int32
	// Targets has a row for each of Rows. A head's values are a distribution times the weight
	// of its cross-entropy, so zeros leave that head out.
	Targets Matrix
	Cycle   Cycle
	Seed    uint64 // for augmentation
}

// A Cycle places a stretch in one rise and fall of the learning rate, counted in items.
type Cycle struct {
	Done  int // trained on before this stretch; 0 starts a fresh optimiser
	Total int
}

// A TrainResponse reports on a stretch.
type TrainResponse struct {
	Loss float64 // mean for an item
}

// A PredictRequest asks what the model sees in some items.
type PredictRequest struct {
	Items items.Set
	Rows  []int32
	Embed bool
}

// A PredictResponse has a row for each row asked for.
type PredictResponse struct {
	Probabilities Matrix
	Embeddings    Matrix // what the heads read; empty unless asked for
}
