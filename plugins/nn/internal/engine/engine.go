// Package engine runs and trains a network on the processor.
//
// A step has two phases. First the workers take items, and carry each forward and back. Then they
// take blocks of weights, and update them. Sums over items are always formed in the same order,
// so the number of workers does not change a single bit. Batch normalisation cuts the first phase
// into sections, at the end of which the workers wait for each other.
package engine

import (
	"maps"
	"slices"

	"example.com/abl/plugins/internal/kernel"
	"example.com/abl/sdk/mistake"
	"example.com/abl/sdk/network"
)

const (
	group      = 4       // items whose convolution gradients are summed together
	maxTask    = 32      // items that a worker takes at once
	maxFloats  = 1 << 28 // in the buffers of a batch
	workerWork = 1 << 20 // multiplications in a forward pass that are worth another worker
)

type layer interface {
	// reserve makes room for so many items, a multiple of group.
	reserve(capacity int)
	forward(s span, room *scratch)
	backward(s span, room *scratch)
}

// A learner is a layer with weights.
type learner interface {
	layer
	matrix() *parameters
	// prepare derives whatever the layer keeps of its weights in another form.
	// It follows each update, so a layer that needs it has one block.
	prepare(room *scratch)
	// blocks is the number of parts that update may be called on at once.
	blocks() int
	// update applies the gradient of the first count items.
	update(block, count int, step kernel.AdamStep, room *scratch)
}

// A section is layers that an item can pass without the rest of its batch.
type section []layer

func (layers section) forward(s span, room *scratch) {
	for _, l := range layers {
		l.forward(s, room)
	}
}

func (layers section) backward(s span, room *scratch) {
	for _, l := range slices.Backward(layers) {
		l.backward(s, room)
	}
}

// A block is one task of the second phase.
type block struct {
	layer learner
	index int
}

// An Engine holds a model in the form that its kernels need.
type Engine struct {
	network.Description
	frozen       network.Tensors
	steps        int
	sections     []section
	norms        []*norm // the first layer of each section but the first
	matrices     []*parameters
	tallies      []*tally
	buffers      []*buffer // the input first
	hidden, last *buffer   // around the output layer
	blocks       []block
	rooms        []scratch // one for each worker
	embedding    []int32   // the order of the output layer's input
	work         int       // multiplications in an item's forward pass
	footprint    int       // values stored for an item
	capacity     int
}

// New loads a model, and keeps none of its weights' slices but the frozen ones.
func New(model *network.Model, set kernel.Set, threads int) (*Engine, error) {
	stages, err := model.Stages()
	if err != nil {
		return nil, err
	}
	e := &Engine{Description: model.Description, steps: model.Steps, rooms: make([]scratch, threads)}
	e.frozen = model.Frozen()
	wirings := e.plan(stages)
	if e.MaxBatch() == 0 {
		return nil, mistake.Errorf("the network needs %d MB for each item; use smaller images or fewer channels", e.footprint>>18)
	}
	e.build(set, model, stages, wirings)
	e.embedding = e.hidden.order()
	return e, nil
}

// Model returns a copy of the weights and of Adam's state.
func (e *Engine) Model() *network.Model {
	m := &network.Model{
		Description: e.Description, Weights: maps.Clone(e.frozen),
		Steps: e.steps, Mean: network.Tensors{}, Square: network.Tensors{},
	}
	for _, n := range e.norms {
		m.Weights[n.stage.MeanName()], m.Weights[n.stage.VarianceName()] = slices.Clone(n.stored.mean), slices.Clone(n.stored.variance)
	}
	for _, p := range e.matrices {
		p.write(m.Weights, p.weights)
		if e.steps > 0 {
			p.write(m.Mean, p.mean)
			p.write(m.Square, p.square)
		}
	}
	return m
}

// EmbeddingSize is the number of values that the output layer reads.
func (e *Engine) EmbeddingSize() int { return len(e.embedding) }

// MaxBatch is the largest batch that fits in the memory allowed.
func (e *Engine) MaxBatch() int { return maxFloats / e.footprint / group * group }

func (e *Engine) reserve(items int) {
	if items <= e.capacity {
		return
	}
	e.capacity = ceilTo(items, group)
	for _, b := range e.buffers {
		b.reserve(e.capacity)
	}
	for _, l := range slices.Concat(e.sections...) {
		l.reserve(e.capacity)
	}
}

func ceilDiv(n, d int) int   { return (n + d - 1) / d }
func ceilTo(n, unit int) int { return ceilDiv(n, unit) * unit }

// share decides how many workers take on some items, and how many items go in a task.
func (e *Engine) share(items int) (workers, task int) {
	workers = max(min(len(e.rooms), ceilDiv(items, group), items*e.work/workerWork, e.MaxBatch()/group), 1)
	// Few items at a time keep large ones in the cache.
	most := min(max(1<<21/e.footprint/group*group, group), maxTask)
	return workers, min(ceilTo(ceilDiv(items, workers), group), most)
}

// An Input is where an item goes. The value for a channel at (x, y) belongs in
// Values[y*Row + x*Pixel + channel].
type Input struct {
	Values     []float32
	Row, Pixel int
}

// A Feeder writes the i-th item as the first stage reads it. Each worker, numbered from zero, makes one call at a time.
type Feeder func(worker, i int, into Input)

// load puts the items from first on into the slots of a span.
func (e *Engine) load(worker, first int, s span, feed Feeder) {
	in := e.buffers[0]
	for i := range s.count() {
		item := in.values[(s.from+i)*in.size:][:in.size]
		feed(worker, first+i, Input{item[in.place(0, 0):], in.row, in.pixel})
	}
}

// logits returns a slot's part of the last buffer's values or gradients.
func (e *Engine) logits(all []float32, slot int) []float32 {
	return all[slot*e.last.size:][:e.last.shape.Channels]
}
