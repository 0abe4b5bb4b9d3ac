package engine

import (
	"example.com/abl/plugins/internal/kernel"
	"example.com/abl/plugins/internal/kernel/basis"
	"example.com/abl/sdk/network"
)

// A wiring is the buffers that a stage uses, from first to last. Where a stage lacks a part,
// the buffers on both sides of that part are the same.
type wiring struct {
	in, convolved, raw, active, out *buffer // around the matrix, pooling, normalisation, and global pooling
	carried                         *buffer // what a shortcut adds, or nil
}

// plan lays out the buffers, and counts what an item costs before anything is allocated.
func (e *Engine) plan(stages []network.Stage) []wiring {
	wirings := make([]wiring, len(stages))
	in := e.keep(newInput(stages[0]))
	for i, stage := range stages {
		wirings[i] = e.wire(stage, in, stages[min(i+1, len(stages)-1)])
		if stage.Shortcut {
			e.wireBlock(stages[:i+1], wirings[:i+1])
		}
		e.work += stage.Work()
		e.footprint += stage.Kernel * kernel.Round(stage.Kernel*in.pixel) * kernel.Round(stage.Out.Channels) / group
		in = wirings[i].out
	}
	e.hidden, e.last = wirings[len(stages)-1].in, in
	return wirings
}

func (e *Engine) wire(stage network.Stage, in *buffer, next network.Stage) wiring {
	out := newBuffer(stage.Out, next.Padding)
	if isTwoWay(next, out) {
		shape := unpooled(next).Map
		out.extend(tiled(shape).Height-shape.Height, tiled(shape).Width-shape.Width)
	}
	w := wiring{in: in, active: out, out: e.keep(out)}
	if stage.Global != "" {
		w.active = e.keep(newBuffer(stage.Map, 0))
	}
	w.convolved, w.raw = w.active, w.active
	switch shape := unpooled(stage).Map; {
	case isTwoWay(stage, in):
		w.convolved = e.keep(newRaw(shape, tiled(shape)))
		if w.raw = w.convolved; shape != stage.Map {
			w.raw = e.keep(newRaw(stage.Map, stage.Map))
		}
	case stage.Norm:
		w.raw = e.keep(newRaw(stage.Map, stage.Map))
		w.convolved = w.raw
	}
	return w
}

// wireBlock adds the shortcut round the last two stages. It has their gradients share memory
// with earlier ones where it can, which keeps them in the cache.
func (e *Engine) wireBlock(stages []network.Stage, wirings []wiring) {
	first := len(stages) - 2
	in, middle, end := wirings[first].in, wirings[first].out, &wirings[first+1]
	end.carried = in
	switch out := end.active; {
	case in.isInput || in.shape != out.shape:
		end.carried = e.keep(newBuffer(out.shape, 0))
	case in.border == out.border && in.row == out.row && in.size == out.size:
		in.inherits, out.lender = true, in
	}
	if first > 0 && stages[first-1].Shortcut && wirings[first-1].in.size == middle.size {
		middle.lender = wirings[first-1].in
	}
}

func (e *Engine) keep(b *buffer) *buffer {
	e.buffers = append(e.buffers, b)
	e.footprint += 3 * b.size
	return b
}

func (e *Engine) build(set kernel.Set, model *network.Model, stages []network.Stage, wirings []wiring) {
	e.sections = []section{{}}
	for i, stage := range stages {
		w := wirings[i]
		if i+1 < len(stages) && stages[i+1].Shortcut && !w.in.inherits {
			e.add(newShortcut(set, w.in, wirings[i+1].carried, wirings[i+1].active, stage.Stride))
		}
		e.addLearner(e.newLearner(set, stage, w.in, w.convolved), model)
		if w.convolved != w.raw {
			e.add(newMaxPool(set, w.convolved, w.raw, kernel.NoFloor))
		}
		if stage.Norm {
			n := newNorm(set, stage, w.raw, w.active, w.carried, model.Weights)
			e.norms, e.sections = append(e.norms, n), append(e.sections, nil)
			e.addLearner(n, model)
		}
		switch stage.Global {
		case network.GlobalMax:
			e.add(newMaxPool(set, w.active, w.out, 0))
		case network.GlobalMean:
			e.add(&globalMean{set: set, in: w.active, out: w.out})
		}
	}
}

func (e *Engine) newLearner(set kernel.Set, stage network.Stage, in, out *buffer) learner {
	if stage.Kind != network.Convolution {
		return newDense(set, stage, in, out)
	}
	if isTwoWay(stage, in) {
		stage = unpooled(stage)
	}
	const chunk = 24
	c := newConvolution(set, stage, in, out)
	e.tallies = append(e.tallies, &c.tally)
	switch {
	case isTwoWay(stage, in):
		return newTwoWay(c)
	case stage.Norm && c.cells == 1:
		return newDirect(c)
	case suitsWinograd(stage, in) && stage.PoolHeight == 2 && stage.PoolWidth == 2:
		return newWinograd(c, basis.Two, stage.Map.Height, stage.Map.Width, chunk)
	case suitsWinograd(stage, in) && goesByTiles(stage):
		return newWinograd(c, basis.Two, stage.Map.Height/2, stage.Map.Width/2, chunk)
	default:
		return c
	}
}

func (e *Engine) add(l layer) {
	last := &e.sections[len(e.sections)-1]
	*last = append(*last, l)
}

func (e *Engine) addLearner(l learner, model *network.Model) {
	p := l.matrix()
	p.read(model.Weights, p.weights)
	if model.Steps > 0 {
		p.read(model.Mean, p.mean)
		p.read(model.Square, p.square)
	}
	l.prepare(&e.rooms[0])
	e.add(l)
	e.matrices = append(e.matrices, p)
	for index := range l.blocks() {
		e.blocks = append(e.blocks, block{l, index})
	}
}
