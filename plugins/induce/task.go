package induce

import (
	"context"
	"fmt"
	"slices"

	"example.com/abl/plugins/induce/internal/cover"
	"example.com/abl/sdk"
	"example.com/abl/sdk/logic/bias"
	"example.com/abl/sdk/logic/ground"
	"example.com/abl/sdk/mistake"
)

const (
	// sampleShapes is how many shapes are grounded first, to learn cheaply what the rest need.
	sampleShapes = 128
	// maxGroundings bounds how often the program is grounded again for values that have turned up.
	maxGroundings = 8
	// maxTaskWords bounds the memory of a task, in words of four bytes.
	maxTaskWords = 1 << 29
)

// A task is a program grounded for some shapes. It holds nothing that depends on beliefs or
// observations, so later requests can use it again.
type task struct {
	*program
	networks []*network // by shape

	heads      []head
	firstHeads []int32  // by head pattern, then by listed rule, and one more
	sites      [][]site // likewise, each in order of shape
	closed     []bool   // by head pattern: it has no ground heads, for it could only change given answers

	views     []view // by body pattern, as are the next two
	relations []*cover.Relation
	dependent []bool

	reaches map[string]*reach // by the key of a clause
	words   int
	cuts    []string // limits that were met
}

// A head is a ground atom that a clause could derive.
type head struct {
	pattern int
	values  []int32
}

// A view lists the tuples for which a body pattern may hold.
type view struct {
	varies bool // between shapes, labellings or hypotheses; only then are there shapes and gates
	size   int
	tuples []int32
	shapes []int32
	gates  []int32
}

// newTask grounds a program. Which atoms to open depends on the values that body atoms take, so
// it starts with none, and starts again when more have turned up.
func newTask(ctx context.Context, p *program, shapes []*sdk.Shape, threads int) (*task, error) {
	domains, closed := newDomains(p.space), make([]bool, len(p.space.Heads))
	for attempt := 1; ; attempt++ {
		if err := domains.check(p.space); err != nil {
			return nil, err
		}
		grounded, err := ground.New(ctx, p.opened(domains, closed), ground.Options{Switch: switchName, Shapes: shapes})
		if err != nil {
			return nil, err
		}
		t := &task{program: p, closed: closed, dependent: p.dependent(), reaches: map[string]*reach{}, cuts: p.limits}
		size := domains.size
		b := newBuilder(t, grounded, domains, threads)
		stale := func() bool { return domains.size > size && attempt < maxGroundings }
		sample := shapes[:min(sampleShapes, len(shapes))]
		if !stale() {
			err = b.add(ctx, sample)
		}
		if err == nil && !stale() && len(shapes) > len(sample) {
			if attempt < maxGroundings && t.closeHeads() {
				continue
			}
			err = b.add(ctx, shapes[len(sample):])
		}
		if err != nil {
			return nil, err
		}
		if !stale() {
			t.finish(domains.size > size)
			return t, nil
		}
	}
}

func (t *task) finish(unbounded bool) {
	if unbounded {
		t.cuts = append(slices.Clip(t.cuts), "learned rules could derive ever new values; only the first were considered")
	}
	for i, v := range t.views {
		if v.varies && v.shapes == nil {
			v.shapes = []int32{}
		}
		t.relations = append(t.relations, cover.NewRelation(len(t.space.Bodies[i].Types), v.size, v.tuples, v.shapes))
	}
}

func (t *task) grow(words int) error {
	if t.words += words; t.words > maxTaskWords {
		return mistake.Errorf("%s: the examples and this bias need more than %d GB; use fewer modes, or types with fewer values",
			t.bias.Name, maxTaskWords>>28)
	}
	return nil
}

// reachFor is reachOf, remembered.
func (t *task) reachFor(c bias.Clause) *reach {
	key := fmt.Sprint(c.Head, c.Body)
	r, ok := t.reaches[key]
	if !ok {
		if r = t.reachOf(c); r != nil && t.words < maxCachedWords {
			t.reaches[key] = r
			t.words += len(r.inputs.starts) + len(r.inputs.items) + len(r.premises)
		}
	}
	return r
}
