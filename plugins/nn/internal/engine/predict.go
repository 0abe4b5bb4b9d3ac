package engine

import "context"

// A Prediction is a pass over some items without learning.
type Prediction struct {
	Count      int
	Feed       Feeder
	Read       func(i int, logits []float32) // called by many workers at once
	Embeddings []float32                     // if not empty, receives a row for each item
}

// Predict runs the network.
func (e *Engine) Predict(ctx context.Context, p *Prediction) error {
	if p.Count == 0 {
		return ctx.Err()
	}
	workers, size := e.share(p.Count)
	size = min(size, e.MaxBatch()/workers/group*group)
	e.reserve(workers * size)
	for _, n := range e.norms {
		n.fold(n.stored)
	}
	helpers := hire(workers)
	defer helpers.dismiss()
	helpers.run(ceilDiv(p.Count, size), func(worker, task int) {
		if first := task * size; ctx.Err() == nil {
			e.predict(worker, first, span{worker * size, worker*size + min(size, p.Count-first)}, p)
		}
	})
	return ctx.Err()
}

func (e *Engine) predict(worker, first int, s span, p *Prediction) {
	e.load(worker, first, s, p.Feed)
	for _, layers := range e.sections {
		layers.forward(s, &e.rooms[worker])
	}
	for i := range s.count() {
		p.Read(first+i, e.logits(e.last.values, s.from+i))
		if len(p.Embeddings) > 0 {
			row, values := p.Embeddings[(first+i)*len(e.embedding):], e.hidden.values[(s.from+i)*e.hidden.size:]
			for j, place := range e.embedding {
				row[j] = values[place]
			}
		}
	}
}
