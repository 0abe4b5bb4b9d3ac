package induce

import (
	"slices"

	"example.com/abl/sdk/logic/diagram"
)

// move takes the state from one hypothesis to another.
func (w *wave) move(from, to *hypothesis) {
	if len(to.strata) > 0 || slices.ContainsFunc(from.clauses, func(c *candidate) bool { return w.applies(c) && !to.has(c) }) {
		w.rederive(from, to)
		return
	}
	for _, c := range to.clauses {
		if w.applies(c) && !from.has(c) {
			w.apply(c)
		}
	}
	w.settle()
}

func (s *state) applies(c *candidate) bool { return len(c.reach.inputs.at(s.shape)) > 0 }

// apply adds what a clause derives to the inputs.
func (w *wave) apply(c *candidate) {
	inputs := c.reach.inputs.at(w.shape)
	w.want(inputs)
	w.gather(c)
	for _, gate := range inputs {
		w.set(gate, w.manager.Or(w.values[gate], w.updated[gate]))
	}
}

// want starts to collect the values of inputs.
func (w *wave) want(inputs []int32) {
	for _, gate := range inputs {
		w.updated[gate] = diagram.False
	}
}

// rederive works out afresh every input that either hypothesis drives.
func (w *wave) rederive(from, to *hypothesis) {
	both := [...][]*candidate{from.clauses, to.clauses}
	for _, clauses := range both {
		for _, c := range clauses {
			w.want(c.reach.inputs.at(w.shape))
		}
	}
	for _, c := range to.clauses {
		if !c.dependent {
			w.gather(c)
		}
	}
	for _, clauses := range both {
		for _, c := range clauses {
			for _, gate := range c.reach.inputs.at(w.shape) {
				w.set(gate, w.updated[gate])
			}
		}
	}
	w.settle()
	for _, stratum := range to.strata {
		w.saturate(stratum)
	}
}

// saturate applies clauses whose bodies depend on what is learned, until they derive no more.
func (w *wave) saturate(stratum []*candidate) {
	w.repeat(func() {
		for _, c := range stratum {
			w.apply(c)
			w.settle()
		}
	})
}

// gather adds the bodies of a clause's ground instances in this shape to the values that are wanted.
func (w *wave) gather(c *candidate) {
	r := c.reach
	premises := r.premises[int(r.inputs.starts[w.shape])*r.width:]
	for _, gate := range r.inputs.at(w.shape) {
		body := diagram.True
		for _, premise := range premises[:r.width] {
			body = w.manager.And(body, w.values[premise>>1]^premise&1)
		}
		premises = premises[r.width:]
		w.work += 1 + r.width
		w.updated[gate] = w.manager.Or(w.updated[gate], body)
	}
}
