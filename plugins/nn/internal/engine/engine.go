// Package engine runs and trains a network on the processor.
//
// A step has two phases. First the workers take items, and carry each forward and back. Then they
// take blocks of weights, and update them. Sums over items are always formed in the same order,
// so the number of workers does not change a single bit.
package engine

import (
	"maps"

	"example.com/abl/plugins/nn/internal/kernel"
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
	matrix() *parameters
	// reserve makes room for so many items, a multiple of group.
	reserve(capacity int)
	// prepare derives whatever the layer keeps of its weights in another form.
	// It follows each update, so a layer that needs it has one block.
	prepare(room *scratch)
	forward(s span, room *scratch)
	backward(s span, room *scratch)
	// blocks is the number of parts that update may be called on at once.
	blocks() int
	// update applies the gradient of the first count items.
	update(block, count int, step kernel.AdamStep, room *scratch)
}

// A block is one task of the second phase.
type block struct {
	layer layer
	index int
}

// An Engine holds a model in the form that its kernels need.
type Engine struct {
	network.Description
	scaling   network.Tensors
	steps     int
	layers    []layer
	buffers   []*buffer // around the layers
	blocks    []block
	rooms     []scratch // one for each worker
	embedding []int32   // the order of the output layer's input
	work      int       // multiplications in an item's forward pass
	footprint int       // values stored for an item
	capacity  int
}

// New loads a model, and keeps none of its weights' slices but those that scale the input.
func New(model *network.Model, set kernel.Set, threads int) (*Engine, error) {
	stages, err := model.Stages()
	if err != nil {
		return nil, err
	}
	e := &Engine{Description: model.Description, steps: model.Steps, rooms: make([]scratch, threads)}
	e.scaling = network.Tensors{network.InputMean: model.Weights[network.InputMean], network.InputScale: model.Weights[network.InputScale]}
	e.plan(stages)
	if e.MaxBatch() == 0 {
		return nil, mistake.Errorf("the network needs %d MB for each item; use smaller images or fewer channels", e.footprint>>18)
	}
	for i, stage := range stages {
		e.add(newLayer(set, stage, e.buffers[i], e.buffers[i+1]), model)
	}
	e.embedding = e.buffers[len(stages)-1].order()
	return e, nil
}

func newLayer(set kernel.Set, stage network.Stage, in, out *buffer) layer {
	switch {
	case stage.Kind != network.Convolution:
		return newDense(set, stage, in, out)
	case suitsWinograd(stage, in):
		return newWinograd(newConvolution(set, stage, in, out))
	default:
		return newConvolution(set, stage, in, out)
	}
}

// plan lays out the buffers, and counts what an item costs before anything is allocated.
func (e *Engine) plan(stages []network.Stage) {
	for i, stage := range stages {
		in := newBuffer(stage.In, stage, i == 0)
		e.buffers = append(e.buffers, in)
		e.work += stage.Work()
		e.footprint += 3 * in.size
		if stage.Kind == network.Convolution {
			e.footprint += stage.Kernel * kernel.Round(stage.Kernel*in.pixel) * kernel.Round(stage.Out.Channels) / group
		}
	}
	output := stages[len(stages)-1]
	e.buffers = append(e.buffers, newBuffer(output.Out, output, false))
}

func (e *Engine) add(l layer, model *network.Model) {
	p := l.matrix()
	p.read(model.Weights, p.weights)
	if model.Steps > 0 {
		p.read(model.Mean, p.mean)
		p.read(model.Square, p.square)
	}
	l.prepare(&e.rooms[0])
	e.layers = append(e.layers, l)
	for index := range l.blocks() {
		e.blocks = append(e.blocks, block{l, index})
	}
}

// Model returns a copy of the weights and of Adam's state.
func (e *Engine) Model() *network.Model {
	m := &network.Model{
		Description: e.Description, Weights: maps.Clone(e.scaling),
		Steps: e.steps, Mean: network.Tensors{}, Square: network.Tensors{},
	}
	for _, l := range e.layers {
		p := l.matrix()
		p.write(m.Weights, p.weights)
		if e.steps > 0 {
			p.write(m.Mean, p.mean)
			p.write(m.Square, p.square)
		}
	}
	return m
}

// Scaling returns what standardises each input channel. The engine leaves that to its feeder.
func (e *Engine) Scaling() (mean, scale []float32) {
	return e.scaling[network.InputMean], e.scaling[network.InputScale]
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
	for _, l := range e.layers {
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

// A Feeder writes the i-th item, standardised. Each worker, numbered from zero, makes one call at a time.
type Feeder func(worker, i int, into Input)

// forward carries the items from first on through the slots of a span.
func (e *Engine) forward(worker, first int, s span, feed Feeder) {
	in := e.buffers[0]
	for i := range s.count() {
		item := in.values[(s.from+i)*in.size:][:in.size]
		feed(worker, first+i, Input{item[in.place(0, 0):], in.row, in.pixel})
	}
	for _, l := range e.layers {
		l.forward(s, &e.rooms[worker])
	}
}

// logits returns a slot's part of the last buffer's values or gradients.
func (e *Engine) logits(all []float32, slot int) []float32 {
	last := e.buffers[len(e.layers)]
	return all[slot*last.size:][:last.shape.Channels]
}
