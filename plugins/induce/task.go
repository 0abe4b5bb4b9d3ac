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

// newTask grounds a program, for a sample of the shapes first if there are many.
func newTask(ctx context.Context, p *program, shapes []*sdk.Shape, threads int) (*task, error) {
	o := &opening{program: p, domains: newDomains(p.space), closed: make([]bool, len(p.space.Heads)), threads: threads}
	if len(shapes) > sampleShapes {
		sample, err := o.ground(ctx, shapes[:sampleShapes])
		if err != nil {
			return nil, err
		}
		o.closed = sample.uselessHeads(o.domains)
	}
	return o.ground(ctx, shapes)
}

// An opening is what is known so far of the atoms that clauses could derive.
type opening struct {
	*program
	domains *domains
	closed  []bool
	threads int
}

// ground starts again whenever body atoms have taken new values, for then there are more atoms to open.
func (o *opening) ground(ctx context.Context, shapes []*sdk.Shape) (*task, error) {
	for attempt := 1; ; attempt++ {
		if err := o.domains.check(o.space); err != nil {
			return nil, err
		}
		grounded, err := ground.New(ctx, o.opened(o.domains, o.closed), ground.Options{Switch: switchName, Shapes: shapes, Feedback: true})
		if err != nil {
			return nil, o.explain(err)
		}
		t := &task{program: o.program, closed: o.closed, dependent: o.dependent(), reaches: map[string]*reach{}, cuts: o.limits}
		size := o.domains.size
		if err := newBuilder(t, grounded, o.domains, o.threads).add(ctx, shapes); err != nil {
			return nil, err
		}
		if grew := o.domains.size > size; !grew || attempt == maxGroundings {
			t.finish(grew)
			return t, nil
		}
	}
}

func (p *program) explain(err error) error {
	return fmt.Errorf("%w\n(The learner takes it that every atom that %s can define may hold at once.)", err, p.bias.Name)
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
