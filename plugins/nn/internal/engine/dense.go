package engine

import (
	"example.com/abl/plugins/internal/kernel"
	"example.com/abl/sdk/network"
)

// dense is a fully connected layer. All three of its passes are matrix products.
type dense struct {
	parameters
	set     kernel.Set
	in, out *buffer
	zeros   []float32
	// Tables of offsets.
	counting   []int32 // along a row of either matrix
	weightRows []int32
	itemRows   []int32
}

func newDense(set kernel.Set, stage network.Stage, in, out *buffer) *dense {
	return &dense{
		parameters: newParameters(stage, in.size, in.order()), set: set, in: in, out: out,
		zeros:      make([]float32, max(out.size, maxTask)),
		counting:   kernel.Strides(max(in.size, out.size), 1),
		weightRows: kernel.Strides(in.size, out.size),
	}
}

func (d *dense) reserve(capacity int) { d.itemRows = kernel.Strides(capacity, d.in.size) }

func (d *dense) prepare(*scratch) {}

func (d *dense) forward(s span, _ *scratch) {
	out := s.of(d.out.values, d.columns)
	d.set.Multiply(kernel.Product{
		Dst: out, Bias: d.bias(), B: d.weights, Columns: d.columns,
		A: d.in.values, Rows: d.itemRows[s.from:s.to], Depth: d.counting[:d.rows],
	})
	if d.stage.Kind == network.Hidden {
		d.set.Gate(out, out)
	}
}

// backward puts the items in the vector lanes, because turning a few of them costs less than turning the weights.
func (d *dense) backward(s span, room *scratch) {
	gradients := s.of(d.out.gradients, d.columns)
	if d.stage.Kind == network.Hidden {
		d.set.Gate(gradients, s.of(d.out.values, d.columns))
	}
	if d.in.isInput {
		return
	}
	lanes := kernel.Round(s.count())
	half := lanes * len(d.counting)
	both := room.borrow(2 * half)
	ping, pong := both[:half], both[half:]
	clear(ping[copy(ping, gradients) : lanes*d.columns])
	d.set.Transpose(pong, ping, lanes, d.columns)
	d.set.Multiply(kernel.Product{
		Dst: ping, Bias: d.zeros[:lanes], B: pong, Columns: lanes,
		A: d.weights, Rows: d.weightRows, Depth: d.counting[:d.stage.Out.Channels],
	})
	d.set.Transpose(pong, ping, d.rows, lanes)
	copy(s.of(d.in.gradients, d.rows), pong)
}

// blockRows is how many rows have their gradient made and used while it is still in the cache.
func (d *dense) blockRows() int { return 24 * max(128/d.columns, 1) }

func (d *dense) blocks() int { return ceilDiv(d.rows, d.blockRows()) }

func (d *dense) update(block, count int, step kernel.AdamStep, room *scratch) {
	from := block * d.blockRows()
	rows := d.counting[from:min(from+d.blockRows(), d.rows)]
	gradients := room.borrow(len(rows) * d.columns)
	d.set.Multiply(kernel.Product{
		Dst: gradients, Bias: d.zeros[:d.columns], B: d.out.gradients, Columns: d.columns,
		A: d.in.values, Rows: rows, Depth: d.itemRows[:count],
	})
	d.adam(d.set, from, gradients, step)
	if block == 0 {
		gradients = gradients[:d.columns]
		clear(gradients)
		kernel.AddRows(d.set, gradients, d.out.gradients[:count*d.columns])
		d.adam(d.set, d.rows, gradients, step)
	}
}
