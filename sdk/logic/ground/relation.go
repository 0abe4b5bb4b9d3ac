package ground

import (
	"slices"

	"example.com/abl/sdk/logic/circuit"
	"example.com/abl/sdk/logic/internal/intern"
)

// A relation holds the atoms of one predicate that may be true, in order of discovery.
type relation struct {
	rows    intern.Table   // the arguments
	gates   []circuit.Gate // by row: when the atom holds
	indexes []index
	// In a round of recursion, rows below old were known before the last round, and those from
	// known on were found in this one.
	old, known int32
}

// An index chains the rows that agree on some columns, newest first.
type index struct {
	columns []int
	keys    intern.Table
	newest  []int32 // by key
	older   []int32 // by row; -1 ends a chain
}

// layer returns a relation that starts with the rows of r, which must not change afterwards.
func (r *relation) layer() relation {
	layered := relation{rows: r.rows.Layer(), gates: slices.Clone(r.gates), indexes: make([]index, len(r.indexes))}
	for i := range r.indexes {
		layered.indexes[i].columns = r.indexes[i].columns
	}
	return layered
}

// indexOn returns the number of the index on the columns, which it adds if need be.
func (r *relation) indexOn(columns []int) int {
	i := slices.IndexFunc(r.indexes, func(x index) bool { return slices.Equal(x.columns, columns) })
	if i >= 0 {
		return i
	}
	r.indexes = append(r.indexes, index{columns: columns})
	return len(r.indexes) - 1
}

// fanOut is the mean number of rows that agree on some columns. The relation must be complete.
func (r *relation) fanOut(columns []int) float64 {
	keys := int32(1)
	if len(columns) > 0 {
		x := &r.indexes[r.indexOn(columns)]
		x.update(&r.rows)
		keys = max(1, x.keys.Len())
	}
	return max(1, float64(r.rows.Len())/float64(keys))
}

// gateOf returns when the atom with these arguments holds.
func (r *relation) gateOf(args []Term) circuit.Gate {
	if row := r.rows.Find(args); row >= 0 {
		return r.gates[row]
	}
	return circuit.False
}

// rowOf returns the row with these arguments, which it adds, as false, if need be.
func (r *relation) rowOf(args []Term) int32 {
	row, added := r.rows.Add(args)
	if added {
		r.gates = append(r.gates, circuit.False)
	}
	return row
}

// update indexes the rows that are new. Without any, it writes nothing.
func (x *index) update(rows *intern.Table) {
	var buffer [8]Term
	for row := int32(len(x.older)); row < rows.Len(); row++ {
		args, key := rows.At(row), buffer[:0]
		for _, column := range x.columns {
			key = append(key, args[column])
		}
		id, added := x.keys.Add(key)
		if added {
			x.newest = append(x.newest, -1)
		}
		x.older = append(x.older, x.newest[id])
		x.newest[id] = row
	}
}

// first returns the newest row with the key, or -1.
func (x *index) first(key []Term) int32 {
	if id := x.keys.Find(key); id >= 0 {
		return x.newest[id]
	}
	return -1
}
