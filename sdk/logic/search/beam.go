package search

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
)

// A particle is the labellings within some domains.
type particle struct {
	state
	masses []float64 // by label: the weight of its domain
	// logWeight is the log probability of the domains, raised to make up for the particles that were dropped.
	logWeight float64
}

// A branch is a particle's labellings that give the next label one value.
type branch struct {
	parent *particle
	value  int
	weight float64 // relative to the heaviest particle
}

// A beam is sequential Monte Carlo over the labels. It branches on every value of the next one,
// and thins the branches as Fearnhead and Clifford do (JRSS B, 2003): the heavy ones all stay,
// and a sample stands for the light ones, so that estimates have no bias. Propagation looks
// ahead, since a particle at once loses the weight of the values that it rules out.
type beam struct {
	*tally
	width  int
	random *rand.Rand

	thinned     bool // some branch was dropped
	alive, next []*particle
	spare       []*particle
	branches    []branch
}

func (b *beam) run(p *Problem) {
	first := &particle{masses: slices.Repeat([]float64{1}, len(p.widths))}
	first.copyFrom(p.root)
	for label, weights := range b.weights {
		first.restrict(label, p.setOf(label, func(value int) bool { return weights[value] > 0 }), 0)
		first.narrowed = append(first.narrowed, label)
	}
	b.settle(first)
	for _, label := range p.order {
		if b.alive, b.next = b.next, b.alive[:0]; len(b.alive) == 0 {
			return
		}
		b.decide(label)
	}
}

func (b *beam) decide(label int) {
	scale := slices.MaxFunc(b.alive, func(x, y *particle) int { return cmp.Compare(x.logWeight, y.logWeight) }).logWeight
	b.branches = b.branches[:0]
	for _, parent := range b.alive {
		factor := math.Exp(parent.logWeight-scale) / parent.masses[label]
		for value := range members(parent.domain(label)) {
			const least = 1e-300 // so that none is lost to rounding
			b.branches = append(b.branches, branch{parent, value, max(least, factor*b.weights[label][value])})
		}
	}
	rest := b.thin(b.branches)
	for _, parent := range b.alive {
		if len(rest) == 0 || rest[0].parent != parent {
			b.spare = append(b.spare, parent)
		}
		for ; len(rest) > 0 && rest[0].parent == parent; rest = rest[1:] {
			child := parent // the last branch takes over its parent's memory
			if len(rest) > 1 && rest[1].parent == parent {
				child = b.clone(parent)
			}
			child.logWeight = scale + math.Log(rest[0].weight)
			child.masses[label] = b.weights[label][rest[0].value]
			child.restrict(label, child.setOf(label, func(value int) bool { return value == rest[0].value }), 0)
			b.settle(child)
		}
	}
}

// thin keeps at most the beam's width of the branches, in their order.
func (b *beam) thin(branches []branch) []branch {
	if len(branches) <= b.width {
		return branches
	}
	b.thinned = true
	level, kept := threshold(branches, b.width), branches[:0]
	credit := b.random.Float64()
	for _, br := range branches {
		if br.weight < level {
			if credit += br.weight / level; credit < 1 {
				continue
			}
			credit, br.weight = credit-1, level
		}
		kept = append(kept, br)
	}
	return kept
}

// threshold is the weight such that, if lighter branches stay in proportion to theirs, so many stay in all.
func threshold(branches []branch, count int) float64 {
	for level := math.Inf(1); ; {
		heavy, light := 0, 0.0
		for _, br := range branches {
			if br.weight > level {
				heavy++
			} else {
				light += br.weight
			}
		}
		lower := light / float64(count-heavy)
		if heavy >= count || lower >= level {
			return level
		}
		level = lower
	}
}

func (b *beam) clone(parent *particle) *particle {
	if len(b.spare) == 0 {
		b.spare = append(b.spare, new(particle))
	}
	child := b.spare[len(b.spare)-1]
	b.spare = b.spare[:len(b.spare)-1]
	child.copyFrom(&parent.state)
	child.masses = append(child.masses[:0], parent.masses...)
	return child
}

// settle propagates a particle's decision. It goes on unless it explains nothing or everything.
func (b *beam) settle(p *particle) {
	if p.propagate() {
		b.reweigh(p)
		if p.debts > 0 {
			b.next = append(b.next, p)
			return
		}
		b.add(p)
	}
	b.spare = append(b.spare, p)
}

func (b *beam) reweigh(p *particle) {
	const small = 1e-200 // times a float32, it does not underflow
	share := 1.0
	for _, label := range p.narrowed {
		mass := 0.0
		for value := range members(p.domain(label)) {
			mass += b.weights[label][value]
		}
		if share, p.masses[label] = share*mass/p.masses[label], mass; share < small {
			p.logWeight, share = p.logWeight+math.Log(share), 1
		}
	}
	p.logWeight, p.narrowed = p.logWeight+math.Log(share), p.narrowed[:0]
}
