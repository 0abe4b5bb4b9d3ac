package induce

import (
	"slices"

	"example.com/abl/plugins/induce/internal/cover"
	"example.com/abl/sdk/logic/bias"
	"example.com/abl/sdk/logic/circuit"
)

// A reach is a clause's ground instances. Each drives an input when its premises hold.
type reach struct {
	inputs lists // by shape
	// Each instance has width premises: a gate's number, doubled, plus one if it is negated.
	premises []int32
	width    int
}

// A site is an input of some shape.
type site struct {
	input
	shape int32
}

func (t *task) newReach(sites []site) *reach {
	r := &reach{inputs: lists{starts: make([]int32, len(t.networks)+1), items: make([]int32, len(sites))}}
	for i, s := range sites {
		r.inputs.items[i] = s.gate
		r.inputs.starts[s.shape+1]++
	}
	for shape := range t.networks {
		r.inputs.starts[shape+1] += r.inputs.starts[shape]
	}
	return r
}

// reachOf grounds a clause. It returns nil if there are too many instances.
func (t *task) reachOf(c bias.Clause) *reach {
	if slices.ContainsFunc(c.Body, func(l bias.Literal) bool { return t.relations[l.Pattern].Varies() }) {
		return t.varyingReach(c)
	}
	table := new(cover.Table)
	for head := t.firstHeads[c.Head.Pattern]; head < t.firstHeads[c.Head.Pattern+1]; head++ {
		table.Add(c.Head, head, 0, t.heads[head].values)
	}
	if table = t.join(table, c.Body); table == nil {
		return nil
	}
	derived := make([]bool, len(t.heads))
	for _, head := range table.Queries {
		derived[head] = true
	}
	var sites []site
	for _, s := range t.sites[c.Head.Pattern] {
		if derived[s.head] {
			sites = append(sites, s)
		}
	}
	return t.newReach(sites)
}

// varyingReach grounds a clause in each shape, over the atoms that may hold there.
func (t *task) varyingReach(c bias.Clause) *reach {
	table, all := new(cover.Table), t.sites[c.Head.Pattern]
	for i, s := range all {
		table.Add(c.Head, int32(i), s.shape, t.heads[s.head].values)
	}
	varies := func(l bias.Literal) bool { return t.relations[l.Pattern].Varies() }
	if table = t.join(table, slices.DeleteFunc(slices.Clone(c.Body), func(l bias.Literal) bool { return l.Negated && varies(l) })); table == nil {
		return nil
	}
	sites := make([]site, len(table.Queries))
	for row, i := range table.Queries {
		sites[row] = all[i]
	}
	r := t.newReach(sites)
	varying := slices.DeleteFunc(slices.Clone(c.Body), func(l bias.Literal) bool { return !varies(l) })
	r.width, r.premises = len(varying), make([]int32, len(sites)*len(varying))
	for column, literal := range varying {
		t.fillPremises(r, column, table, literal)
	}
	return r
}

func (t *task) fillPremises(r *reach, column int, table *cover.Table, literal bias.Literal) {
	var sign int32
	if literal.Negated {
		sign, literal.Negated = 1, false
	}
	for row := range table.Queries {
		r.premises[row*r.width+column] = circuit.False<<1 | sign
	}
	var m cover.Matches
	table.Match(t.relations[literal.Pattern], literal, &m)
	for i, row := range m.Rows {
		r.premises[int(row)*r.width+column] = t.views[literal.Pattern].gates[m.Tuples[i]]<<1 | sign
	}
}

func (t *task) join(table *cover.Table, body []bias.Literal) *cover.Table {
	var m cover.Matches
	for _, literal := range body {
		if !table.Match(t.relations[literal.Pattern], literal, &m) {
			return nil
		}
		table = table.Extend(t.relations[literal.Pattern], literal, &m)
	}
	return table
}

// overlaps reports whether two clauses drive the same input somewhere.
func (r *reach) overlaps(other *reach) bool {
	for shape := range int32(len(r.inputs.starts) - 1) {
		mine := r.inputs.at(shape)
		if slices.ContainsFunc(other.inputs.at(shape), func(gate int32) bool { return slices.Contains(mine, gate) }) {
			return true
		}
	}
	return false
}
