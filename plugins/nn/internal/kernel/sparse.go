package kernel

import "math"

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
	ends    []int32 // of each list in entries
}

type entry struct {
	offset int32 // of a patch
	value  float32
}

// Collect makes a list of each column's non-zero values, with their offsets.
// In both matrices, the rows start at the given places.
func (l *Lists) Collect(values []float32, offsets, places []int32, columns int) {
	if most := len(places) * columns; len(l.entries) < most {
		l.entries = make([]entry, most)
	}
	l.ends = l.ends[:0]
	count := 0
	for column := range columns {
		count += collect(l.entries[count:], values[column:], offsets[column:], places)
		l.ends = append(l.ends, int32(count))
	}
}

// collect does not branch on the values, which would be mispredicted half the time.
func collect(entries []entry, values []float32, offsets, places []int32) int {
	offsets = offsets[:len(values)]
	count := 0
	for _, place := range places {
		value := values[place]
		entries[count] = entry{offsets[place], value}
		count += int((math.Float32bits(value)&math.MaxInt32 + math.MaxInt32) >> 31)
	}
	return count
}
