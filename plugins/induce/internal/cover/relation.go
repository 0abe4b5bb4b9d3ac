package cover

import "slices"

// A Relation holds the tuples of values for which a body pattern is true. Values are small
// numbers. A relation is either the same in every scene, or has tuples of its own in each.
type Relation struct {
	columns  [][]int32
	size     int
	byScene  *index // nil when every scene has all tuples
	byColumn []*index
}

// NewRelation copies tuples that lie end to end. Scenes gives each tuple's scene; when it is nil,
// the tuples hold in every scene.
func NewRelation(arity, size int, tuples, scenes []int32) *Relation {
	r := &Relation{size: size, columns: make([][]int32, arity)}
	for c := range r.columns {
		r.columns[c] = make([]int32, size)
		for i := range size {
			r.columns[c][i] = tuples[i*arity+c]
		}
		if scenes == nil {
			r.byColumn = append(r.byColumn, newIndex(r.columns[c]))
		}
	}
	if scenes != nil {
		r.byScene = newIndex(scenes)
	}
	return r
}

// Varies reports whether the relation depends on the scene.
func (r *Relation) Varies() bool { return r.byScene != nil }

// An index lists the tuples that have each key.
type index struct {
	starts   []int32 // by key, and one more
	tuples   []int32
	distinct int
}

func newIndex(keys []int32) *index {
	x := &index{starts: []int32{0}, tuples: make([]int32, len(keys))}
	if len(keys) == 0 {
		return x
	}
	x.starts = make([]int32, slices.Max(keys)+2)
	for _, key := range keys {
		x.starts[key+1]++
	}
	for key := 1; key < len(x.starts); key++ {
		x.distinct += int(min(x.starts[key], 1))
		x.starts[key] += x.starts[key-1]
	}
	next := slices.Clone(x.starts)
	for tuple, key := range keys {
		x.tuples[next[key]] = int32(tuple)
		next[key]++
	}
	return x
}

func (x *index) lookup(key int32) []int32 {
	if int(key)+1 >= len(x.starts) {
		return nil
	}
	return x.tuples[x.starts[key]:x.starts[key+1]]
}
