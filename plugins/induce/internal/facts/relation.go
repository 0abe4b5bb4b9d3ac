package facts

import (
	"math/bits"
	"sync"
)

// A Relation holds distinct tuples of values. Once it is filled, goroutines may share it.
type Relation struct {
	*Keys
	// Varies says that the relation depends on the context. Its first column is then the scene.
	Varies bool

	mutex   sync.Mutex
	indexes map[uint64]*Index
}

// NewRelation returns an empty relation for atoms of an arity.
func NewRelation(arity int, varies bool) *Relation {
	if varies {
		arity++
	}
	return &Relation{Keys: NewKeys(arity), Varies: varies, indexes: map[uint64]*Index{}}
}

// Insert adds a row, which is a scene and then the arguments.
func (r *Relation) Insert(row []int32) { r.Add(row, r.places(len(row))) }

// Has reports whether the relation holds for a scene and arguments.
func (r *Relation) Has(row []int32) bool { return r.Find(row, r.places(len(row))) >= 0 }

func (r *Relation) places(size int) []int { return Whole(size)[size-r.width:] }

// An Index finds the tuples that have given values in some columns.
type Index struct {
	// Functional says that no two tuples agree in those columns.
	Functional bool

	keys   *Keys
	starts []int32
	tuples []int32
}

// Index returns the index on the columns whose bits are set.
func (r *Relation) Index(columns uint64) *Index {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.indexes[columns] == nil {
		r.indexes[columns] = r.newIndex(Ones(columns))
	}
	return r.indexes[columns]
}

// Ones lists the bits that are set.
func Ones(mask uint64) (places []int) {
	for ; mask != 0; mask &= mask - 1 {
		places = append(places, bits.TrailingZeros64(mask))
	}
	return places
}

func (r *Relation) newIndex(columns []int) *Index {
	x := &Index{keys: NewKeys(len(columns)), tuples: make([]int32, len(r.tuples))}
	keyOf := make([]int32, r.count)
	for n := range r.count {
		keyOf[n] = x.keys.Add(r.Tuple(n), columns)
	}
	x.Functional, x.starts = x.keys.count == r.count, make([]int32, x.keys.count+2)
	for _, key := range keyOf {
		x.starts[key+2] += int32(r.width)
	}
	for i := 1; i < len(x.starts); i++ {
		x.starts[i] += x.starts[i-1]
	}
	for n, key := range keyOf {
		x.starts[key+1] += int32(copy(x.tuples[x.starts[key+1]:], r.Tuple(int32(n))))
	}
	return x
}

// Lookup returns, end to end, the tuples whose indexed columns have the values at those places of the row.
func (x *Index) Lookup(row []int32, places []int) []int32 {
	key := x.keys.Find(row, places)
	if key < 0 {
		return nil
	}
	return x.tuples[x.starts[key]:x.starts[key+1]]
}
