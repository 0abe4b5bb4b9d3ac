package engine

import (
	"example.com/abl/plugins/nn/internal/kernel"
	"example.com/abl/sdk/network"
)

// A wiring is the buffers that a stage uses, from first to last. Where a stage lacks a part,
// the buffers on both sides of that part are the same.
type wiring struct {
	in, raw, active, out *buffer // around the matrix, the normalisation, and global pooling
	carried              *buffer // what a shortcut adds, or nil
}

// plan lays out the buffers, and counts what an item costs before anything is allocated.
func (e *Engine) plan(stages []network.Stage) []wiring {
	wirings := make([]wiring, len(stages))
	in := e.keep(newInput(stages[0]))
	for i, stage := range stages {
		w := e.wire(stage, in, stages[min(i+1, len(stages)-1)])
		if stage.Shortcut {
			if w.carried = wirings[i-1].in; w.carried.isInput || w.carried.shape != stage.Map || stages[i-1].Stride > 1 {
				w.carried = e.keep(newBuffer(stage.Map, 0))
			}
		}
		// A gradient is dead three stages further back, and reusing its memory keeps it in the cache.
		if i >= 3 && stage.Norm && stages[i-3].Norm && wirings[i-3].active.size == w.active.size {
			w.active.lender = wirings[i-3].active
		}
		e.work += stage.Work()
		e.footprint += partialSize(stage, in) / group
		wirings[i], in = w, w.out
	}
	e.hidden, e.last = wirings[len(stages)-1].in, in
	return wirings
}

func (e *Engine) wire(stage network.Stage, in *buffer, next network.Stage) wiring {
	out := e.keep(newBuffer(stage.Out, next.Padding))
	if isTwoWay(next, out) && (stage.Out.Height|stage.Out.Width)%2 == 1 {
		out.size += out.row + out.pixel // for the last tiles to overhang
	}
	w := wiring{in: in, raw: out, active: out, out: out}
	if stage.Global != "" {
		w.active = e.keep(newBuffer(stage.Map, 0))
		w.raw = w.active
	}
	if stage.Norm {
		w.raw = e.keep(newRaw(stage.Map))
	}
	return w
}

func (e *Engine) keep(b *buffer) *buffer {
	e.buffers = append(e.buffers, b)
	e.footprint += 3 * b.size
	return b
}

// partialSize is about how many values a stage keeps of each group's gradient.
func partialSize(s network.Stage, in *buffer) int {
	if isTwoWay(s, in) {
		return tileCells * in.pixel * kernel.Round(s.Out.Channels)
	}
	return s.Kernel * kernel.Round(s.Kernel*in.pixel) * kernel.Round(s.Out.Channels)
}

func (e *Engine) build(set kernel.Set, model *network.Model, stages []network.Stage, wirings []wiring) {
	e.sections = []section{{}}
	for i, stage := range stages {
		w := wirings[i]
		if i+1 < len(stages) && stages[i+1].Shortcut {
			e.add(newShortcut(set, w.in, wirings[i+1].carried, wirings[i+1].active, stage.Stride))
		}
		e.addLearner(newLearner(set, stage, w.in, w.raw), model)
		if stage.Norm {
			n := newNorm(set, stage, w.raw, w.active, w.carried, model.Weights)
			e.norms, e.sections = append(e.norms, n), append(e.sections, nil)
			e.addLearner(n, model)
		}
		switch stage.Global {
		case network.GlobalMax:
			e.add(&globalMax{set: set, in: w.active, out: w.out})
		case network.GlobalMean:
			e.add(&globalMean{set: set, in: w.active, out: w.out})
		}
	}
}

func newLearner(set kernel.Set, stage network.Stage, in, out *buffer) learner {
	if stage.Kind != network.Convolution {
		return newDense(set, stage, in, out)
	}
	const chunk = 24
	switch c := newConvolution(set, stage, in, out); {
	case isTwoWay(stage, in):
		return newTwoWay(c)
	case suitsWinograd(stage, in) && stage.PoolHeight == 2 && stage.PoolWidth == 2:
		return newWinograd(c, stage.Map.Height, stage.Map.Width, chunk)
	case suitsWinograd(stage, in) && goesByTiles(stage):
		return newWinograd(c, stage.Map.Height/2, stage.Map.Width/2, chunk)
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
