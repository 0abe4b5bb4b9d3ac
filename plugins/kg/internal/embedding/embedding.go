// Package embedding trains knowledge-graph embeddings, and keeps the one that best predicts held-out edges.
package embedding

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"example.com/abl/plugins/internal/parallel"
)

const (
	dimensions  = 32
	epochs      = 15
	leastSteps  = 10_000 // so that a small graph is learned too
	negatives   = 4      // for each edge
	rate        = 0.15
	decay       = 0.01
	mostHeldOut = 200
)

type vector [dimensions]float32

// A Triple numbers its entities, and its relation, from 0.
type Triple struct{ Head, Relation, Tail int32 }

// An Embedding scores triples, those that its graph lacks included.
type Embedding struct {
	Model string
	// MRR is the mean reciprocal rank of either end of the held-out edges, among the entities
	// that do not make another true edge.
	MRR     float64
	HeldOut int

	model               model
	entities, relations []parameter
}

// A parameter is a vector with Adagrad's running total for it.
type parameter struct {
	vector
	squares float32
}

// Score is higher for a more plausible triple.
func (e *Embedding) Score(t Triple) float32 {
	return e.model.score(&e.entities[t.Head].vector, &e.relations[t.Relation].vector, &e.entities[t.Tail].vector)
}

// Choose trains the named models on all but a tenth of the edges, and returns the one with the
// highest filtered MRR on that tenth. It returns nil if there are too few edges to hold any out.
func Choose(edges []Triple, names []string, seed uint64, threads int) *Embedding {
	d := split(edges, rand.New(rand.NewPCG(seed, 0)))
	if len(d.heldOut) == 0 || len(names) == 0 {
		return nil
	}
	trained := make([]*Embedding, len(names))
	parallel.For(threads, len(names), func(_, i int) {
		trained[i] = d.train(names[i], rand.New(rand.NewPCG(seed, 1)))
		trained[i].MRR, trained[i].HeldOut = d.filteredMRR(trained[i]), len(d.heldOut)
	})
	return slices.MaxFunc(trained, func(a, b *Embedding) int { return cmp.Compare(a.MRR, b.MRR) })
}

type dataset struct {
	training, heldOut   []Triple
	known               map[Triple]bool
	entities, relations int32
}

// split holds out only edges whose ends keep another, since nothing could be learned of the rest.
func split(edges []Triple, random *rand.Rand) *dataset {
	d, degrees := &dataset{known: map[Triple]bool{}}, map[int32]int{}
	edges = slices.DeleteFunc(slices.Clone(edges), func(t Triple) bool {
		repeated := d.known[t]
		d.known[t] = true
		return repeated
	})
	for _, t := range edges {
		d.entities, d.relations = max(d.entities, t.Head+1, t.Tail+1), max(d.relations, t.Relation+1)
		degrees[t.Head]++
		degrees[t.Tail]++
	}
	for _, i := range random.Perm(len(edges)) {
		t := edges[i]
		if len(d.heldOut) == min(mostHeldOut, len(edges)/10) || degrees[t.Head] < 2 || degrees[t.Tail] < 2 {
			d.training = append(d.training, t)
			continue
		}
		d.heldOut = append(d.heldOut, t)
		degrees[t.Head]--
		degrees[t.Tail]--
	}
	return d
}

// train minimises the logistic loss of the edges against copies with one end replaced.
func (d *dataset) train(name string, random *rand.Rand) *Embedding {
	e := &Embedding{Model: name, model: models[name], entities: scatter(d.entities, random), relations: scatter(d.relations, random)}
	var slopes [3]vector
	for step := range max(epochs*len(d.training), leastSteps) {
		edge := d.training[step%len(d.training)]
		e.learn(edge, 1, &slopes)
		for i := range negatives {
			e.learn(edge.withEnd(i%2, random.Int32N(d.entities)), 0, &slopes)
		}
	}
	return e
}

func (t Triple) withEnd(end int, entity int32) Triple {
	if end == 0 {
		t.Head = entity
	} else {
		t.Tail = entity
	}
	return t
}

func scatter(count int32, random *rand.Rand) []parameter {
	parameters := make([]parameter, count)
	for i := range parameters {
		for j := range dimensions {
			parameters[i].vector[j] = (random.Float32() - 0.5) / 2
		}
	}
	return parameters
}

func (e *Embedding) learn(edge Triple, truth float32, slopes *[3]vector) {
	const negligible = 0.02
	miss := truth - float32(1/(1+math.Exp(-float64(e.Score(edge)))))
	if miss*miss < negligible*negligible {
		return
	}
	h, r, t := &e.entities[edge.Head], &e.relations[edge.Relation], &e.entities[edge.Tail]
	e.model.slopes(&h.vector, &r.vector, &t.vector, &slopes[0], &slopes[1], &slopes[2])
	h.climb(&slopes[0], miss)
	r.climb(&slopes[1], miss)
	t.climb(&slopes[2], miss)
}

func (p *parameter) climb(slope *vector, scale float32) {
	var squares float32
	for i := range slope {
		slope[i] = scale*slope[i] - decay*p.vector[i]
		squares += slope[i] * slope[i]
	}
	p.squares += squares / dimensions
	step := rate / float32(math.Sqrt(float64(p.squares))+1e-6)
	for i := range slope {
		p.vector[i] += step * slope[i]
	}
}

// filteredMRR lets a tie count against the true edge.
func (d *dataset) filteredMRR(e *Embedding) (mean float64) {
	for _, edge := range d.heldOut {
		score := e.Score(edge)
		for end := range 2 {
			rank := 1
			for entity := range d.entities {
				if rival := edge.withEnd(end, entity); e.Score(rival) >= score && !d.known[rival] {
					rank++
				}
			}
			mean += 1 / float64(rank) / float64(2*len(d.heldOut))
		}
	}
	return mean
}
