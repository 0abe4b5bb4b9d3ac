package induce

import (
	"cmp"
	"context"
	"slices"

	"example.com/abl/plugins/internal/parallel"
	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/logic/circuit"
	"example.com/abl/sdk/logic/ground"
)

// A builder fills a task from one grounding of its program.
type builder struct {
	*task
	grounded       *ground.Program
	domains        *domains
	copiers        []copier
	viewPredicates []sdk.Predicate
	varying        []int // the body patterns whose views vary
}

// A sighting is an atom of a view that may hold in a shape.
type sighting struct {
	pattern int
	args    []logic.Term
	gate    int32
}

func newBuilder(t *task, grounded *ground.Program, d *domains, threads int) *builder {
	b := &builder{task: t, grounded: grounded, domains: d, copiers: make([]copier, threads)}
	b.readFixedViews()
	heads := b.readHeads()
	for i := range b.copiers {
		b.copiers[i].heads = heads
	}
	return b
}

// numberer returns a function that appends the values of terms of the static part.
func (b *builder) numberer() func(values []int32, terms []ground.Term) []int32 {
	known := map[ground.Term]int32{}
	return func(values []int32, terms []ground.Term) []int32 {
		for _, term := range terms {
			value, ok := known[term]
			if !ok {
				value = b.domains.number(b.grounded.Static().Term(term))
				known[term] = value
			}
			values = append(values, value)
		}
		return values
	}
}

func (b *builder) readFixedViews() {
	b.views = make([]view, len(b.space.Bodies))
	number := b.numberer()
	for i := range b.views {
		v, pattern := &b.views[i], &b.space.Bodies[i]
		predicate := viewAtom(i, pattern.Variables()).Predicate()
		b.viewPredicates = append(b.viewPredicates, predicate)
		if v.varies = b.dependent[i] || !b.grounded.IsStatic(predicate); v.varies {
			b.varying = append(b.varying, i)
			continue
		}
		for args, gate := range b.grounded.Static().Atoms(predicate) {
			if gate == circuit.True {
				v.tuples, v.size = number(v.tuples, args), v.size+1
			}
		}
		b.domains.collect(pattern, v.tuples, true)
	}
}

// readHeads numbers the open atoms, and returns the number for each switch's gate.
func (b *builder) readHeads() []int32 {
	static, number := b.grounded.Static(), b.numberer()
	byGate := make([]int32, static.Circuit.Len())
	b.sites = make([][]site, len(b.space.Heads)+len(b.listed))
	for i := range b.sites {
		predicate := openAtom(i, nil).Predicate()
		if i < len(b.space.Heads) {
			predicate.Arity = len(b.space.Heads[i].Types)
		}
		b.firstHeads = append(b.firstHeads, int32(len(b.heads)))
		for args, gate := range static.Atoms(predicate) {
			byGate[gate], b.heads = int32(len(b.heads)), append(b.heads, head{i, number(nil, args)})
		}
	}
	b.firstHeads = append(b.firstHeads, int32(len(b.heads)))
	return byGate
}

// add grounds more shapes.
func (b *builder) add(ctx context.Context, all []*sdk.Shape) error {
	for shapes := range slices.Chunk(all, 8*chunkSize) {
		networks, sightings, failures := make([]*network, len(shapes)), make([][]sighting, len(shapes)), make([]error, len(shapes))
		parallel.For(len(b.copiers), len(shapes), func(worker, i int) {
			networks[i], sightings[i], failures[i] = b.extract(ctx, &b.copiers[worker], shapes[i])
		})
		if err := cmp.Or(failures...); err != nil {
			return b.explain(err)
		}
		for i, n := range networks {
			if err := b.admit(n, sightings[i]); err != nil {
				return err
			}
		}
	}
	return nil
}

func (b *builder) extract(ctx context.Context, c *copier, shape *sdk.Shape) (*network, []sighting, error) {
	g, err := b.grounded.Ground(ctx, shape)
	if err != nil {
		return nil, nil, err
	}
	c.start(g)
	n := &network{order: g.Order()}
	for _, slot := range shape.Slots {
		for _, i := range slot.Concepts {
			n.given = append(n.given, b.knowledge.Concepts[i].Width()-b.knowledge.Concepts[i].Found)
		}
	}
	for args, gate := range g.Atoms(sdk.Predicate{Name: answerName, Arity: 1}) {
		atom, _ := logic.AtomOf(g.Term(args[0]))
		n.answers, n.outputs = append(n.answers, answer{atom.String(), atom.Predicate()}), append(n.outputs, c.copy(gate))
	}
	n.outputs = append(n.outputs, c.copy(g.Violation()))
	var sightings []sighting
	for _, pattern := range b.varying {
		for args, gate := range g.Atoms(b.viewPredicates[pattern]) {
			sightings = append(sightings, sighting{pattern, g.Atom(b.viewPredicates[pattern], args).Args, c.copy(gate)})
		}
	}
	c.finish(n)
	return n, sightings, nil
}

// An offer is a value that a shape's body atoms can give a variable of a type.
type offer struct {
	domain *domain
	value  int32
}

// admit adds a network to the task, without the inputs that no safe clause can drive there.
func (b *builder) admit(n *network, sightings []sighting) error {
	shape, offered := int32(len(b.networks)), map[offer]bool{}
	for _, s := range sightings {
		v, pattern := &b.views[s.pattern], &b.space.Bodies[s.pattern]
		for _, arg := range s.args {
			v.tuples = append(v.tuples, b.domains.number(arg))
		}
		v.size, v.shapes, v.gates = v.size+1, append(v.shapes, shape), append(v.gates, s.gate)
		tuple := v.tuples[len(v.tuples)-len(s.args):]
		b.domains.collect(pattern, tuple, false)
		b.domains.offers(pattern, tuple, func(of *domain, value int32) { offered[offer{of, value}] = true })
	}
	n.inputs = slices.DeleteFunc(n.inputs, func(in input) bool { return !b.possible(b.heads[in.head], offered) })
	for _, in := range n.inputs {
		pattern := b.heads[in.head].pattern
		b.sites[pattern] = append(b.sites[pattern], site{in, shape})
	}
	b.networks = append(b.networks, n)
	return b.grow(n.words() + 8*len(sightings))
}

func (b *builder) possible(h head, offered map[offer]bool) bool {
	if len(b.varying) == 0 {
		return true
	}
	for i, value := range h.values {
		if of := b.domains.byType[b.space.Heads[h.pattern].Types[i]]; !of.fixed[value] && !offered[offer{of, value}] {
			return false
		}
	}
	return true
}
