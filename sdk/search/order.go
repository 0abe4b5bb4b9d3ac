package search

import (
	"cmp"
	"container/heap"
	"math"
	"slices"
)

// An order lists the labellings of positive probability, the most probable first.
//
// A labelling is a chain of revisions to the best one, of labels that are ever harder to revise.
// Each has at most three successors, none more probable than itself, and only one predecessor:
// its last revision goes a class further, is followed by the next label's, or gives way to that.
type order struct {
	best     []int32
	doubts   []doubt     // the labels with several classes, easiest to revise first
	frontier []*revision // a heap
}

type doubt struct {
	label   int
	classes []int32   // most probable first
	regrets []float64 // of each, against the first
}

type revision struct {
	before      *revision // nil for the best labelling, which revises nothing
	doubt, rank int
	regret      float64 // of the whole chain
}

func newOrder(widths []int, logs []float64) *order {
	o := new(order)
	for label, width := range widths {
		d := newDoubt(label, logs[:width])
		if len(d.classes) == 0 {
			return o
		}
		if o.best, logs = append(o.best, d.classes[0]), logs[width:]; len(d.classes) > 1 {
			o.doubts = append(o.doubts, d)
		}
	}
	slices.SortStableFunc(o.doubts, func(a, b doubt) int { return cmp.Compare(a.regrets[1], b.regrets[1]) })
	o.frontier = []*revision{{doubt: -1}}
	return o
}

func newDoubt(label int, logs []float64) doubt {
	d := doubt{label: label, classes: make([]int32, 0, len(logs)), regrets: make([]float64, 0, len(logs))}
	for class, log := range logs {
		if !math.IsInf(log, -1) {
			d.classes = append(d.classes, int32(class))
		}
	}
	slices.SortStableFunc(d.classes, func(a, b int32) int { return cmp.Compare(logs[b], logs[a]) })
	for _, class := range d.classes {
		d.regrets = append(d.regrets, logs[d.classes[0]]-logs[class])
	}
	return d
}

// next takes a labelling from an order whose Len is not 0.
func (o *order) next() []int32 {
	last := heap.Pop(o).(*revision)
	o.offer(last, last.doubt+1, 1)
	if last.before != nil {
		o.offer(last.before, last.doubt, last.rank+1)
	}
	if last.rank == 1 {
		o.offer(last.before, last.doubt+1, 1)
	}
	labels := slices.Clone(o.best)
	for r := last; r.before != nil; r = r.before {
		labels[o.doubts[r.doubt].label] = o.doubts[r.doubt].classes[r.rank]
	}
	return labels
}

func (o *order) offer(before *revision, doubt, rank int) {
	if doubt < len(o.doubts) && rank < len(o.doubts[doubt].classes) {
		heap.Push(o, &revision{before, doubt, rank, before.regret + o.doubts[doubt].regrets[rank]})
	}
}

func (o *order) Len() int           { return len(o.frontier) }
func (o *order) Less(i, j int) bool { return o.frontier[i].regret < o.frontier[j].regret }
func (o *order) Swap(i, j int)      { o.frontier[i], o.frontier[j] = o.frontier[j], o.frontier[i] }
func (o *order) Push(r any)         { o.frontier = append(o.frontier, r.(*revision)) }

func (o *order) Pop() any {
	last := o.frontier[len(o.frontier)-1]
	o.frontier = o.frontier[:len(o.frontier)-1]
	return last
}
