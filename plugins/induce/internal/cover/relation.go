package cover

import "slices"

// A Relation holds the tuples of values for which a body pattern is true. Values are small
// numbers. A relation is either the same in every scene, or has tuples of its own in each.
type Relation struct {
	columns [][]int32
	size    int
	varies  bool
	byScene *index
	// byColumn finds tuples by the value in a column, and by the scene too if the relation varies.
	// An index is nil if it would be too sparse.
	byColumn []*index
}

// maxKeys bounds the keys of an index by scene and value.
const maxKeys = 1 << 22

// NewRelation copies tuples that lie end to end. Scenes gives each tuple's scene; when it is nil,
// the tuples hold in every scene.
func NewRelation(arity, size int, tuples, scenes []int32) *Relation {
	r := &Relation{size: size, varies: scenes != nil, columns: make([][]int32, arity), byColumn: make([]*index, arity)}
	if scenes == nil {
		scenes = make([]int32, size)
	}
	r.byScene = newIndex(scenes)
	for c := range r.columns {
		r.columns[c] = make([]int32, size)
		for i := range size {
			r.columns[c][i] = tuples[i*arity+c]
		}
		r.byColumn[c] = newColumnIndex(scenes, r.columns[c])
	}
	return r
}

func newColumnIndex(scenes, values []int32) *index {
	if len(values) == 0 {
		return nil
	}
	stride, last := slices.Max(values)+1, slices.Max(scenes)
	if last > 0 && int(last+1)*int(stride) > maxKeys {
		return nil
	}
	keys := make([]int32, len(values))
	for i, value := range values {
		keys[i] = scenes[i]*stride + value
	}
	x := newIndex(keys)
	x.stride = stride
	return x
}

// Varies reports whether the relation depends on the scene.
func (r *Relation) Varies() bool { return r.varies }

// An index lists the tuples that have each key.
type index struct {
	starts   []int32 // by key, and one more
	tuples   []int32
	distinct int
	stride   int32 // from one scene's keys to the next's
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
	if uint(key) >= uint(len(x.starts)-1) {
		return nil
	}
	return x.tuples[x.starts[key]:x.starts[key+1]]
}
