package kernel

import "slices"

// A Patch is the part of an image under a filter: some runs of values, an image row apart.
// A filter holds the runs end to end.
type Patch struct {
	vectors []int32 // where each vector of Lanes values starts
	doubles []int32 // the same for vectors twice as long, if runs divide into them
}

// NewPatch returns a patch whose runs are whole vectors long.
func NewPatch(runs, length, stride int) *Patch {
	starts := func(lanes int) (offsets []int32) {
		for run := range runs {
			for i := 0; i < length; i += lanes {
				offsets = append(offsets, int32(run*stride+i))
			}
		}
		return offsets
	}
	patch := &Patch{vectors: starts(Lanes)}
	if length%(2*Lanes) == 0 {
		patch.doubles = starts(2 * Lanes)
	}
	return patch
}

// Size is the length of a filter.
func (p *Patch) Size() int { return len(p.vectors) * Lanes }

// Lists is a sparse matrix: for each filter, the patches where its output has a gradient.
type Lists struct {
	entries []entry
	room    int     // for each list in entries
	ends    []int32 // of each list in entries
}

type entry struct {
	offset int32 // of a patch
	value  float32
}

// reset makes room for lists of up to n entries.
func (l *Lists) reset(lists, n int) {
	l.room = n | 1 // lists a power of two apart would evict each other from the cache
	l.entries = slices.Grow(l.entries[:0], lists*l.room)[:lists*l.room]
	l.ends = slices.Grow(l.ends[:0], lists)[:lists]
}

// A Collection is the way back through a Pooling. Each column becomes a list of its
// non-zero gradients that have a winner, with the winner's label for an offset.
type Collection struct {
	Gradients []float32
	Winners   []int32
	Places    []int32   // where each window's row starts in both
	Sums      []float32 // one for each column; the list's values are added to it
}
