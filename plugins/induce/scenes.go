package induce

import (
	"encoding/binary"
	"slices"

	"example.com/abl/plugins/induce/internal/cover"
	"example.com/abl/plugins/internal/parallel"
	"example.com/abl/sdk/logic/diagram"
)

const (
	// mostConfidence caps the belief in settled labels when a loss is estimated, so that a good
	// clause is proposed even though some of them are wrong.
	mostConfidence = 0.9
	// forbiddenLoss is the loss, for each unit of weight, by which a search is steered away from
	// changing an answer that must be preserved.
	forbiddenLoss = 20
	// twinSpacing is how many scenes there are for each that gets a twin with given classes alone.
	twinSpacing = 4
	// handSize is how many scenes are played between looks at the budget.
	handSize = 64
)

// A scene is a shape with one labelling, which is the most probable one for some examples.
type scene struct {
	group  *group
	labels []int32
	weight float64 // of its examples

	batches []*batch // those of its examples
	cases   []cover.Case
	work    int
	flips   []flip
	visible [][]int32 // by body pattern: the tuples of its view that hold
}

// A flip is what deriving a ground head would do to a scene's cases.
type flip struct {
	head    int32
	effects []cover.Effect
}

// problem describes what the current hypothesis leaves to be explained, within the given work.
func (s *scorer) problem(work, round int) *cover.Problem {
	byShape := make([][]*scene, len(s.groups))
	parallel.For(len(s.workers), len(s.groups), func(worker, i int) {
		byShape[i] = s.groups[i].scenes(&s.workers[worker])
	})
	scenes, varies := slices.Concat(byShape...), slices.ContainsFunc(s.views, func(v view) bool { return v.varies })
	if varies && s.preserve {
		scenes = append(scenes, familiarTwins(spaced(scenes, 0, twinSpacing))...)
	}
	scenes = s.playWithin(scenes, work)
	if varies {
		scenes = sampled(scenes, round)
	}
	p := &cover.Problem{Space: s.space, Relations: slices.Clone(s.relations)}
	for pattern, v := range s.views {
		if v.varies {
			p.Relations[pattern] = v.in(scenes, pattern, len(s.space.Bodies[pattern].Types))
		}
	}
	s.addQueries(p, scenes, varies)
	return p
}

// familiarTwins copies the scenes that have found classes, with given ones in their place. Few
// examples may lack a found class, and then only these show that a clause must test for one.
func familiarTwins(scenes []*scene) (twins []*scene) {
	for i, sc := range scenes {
		if sc.familiar() {
			continue
		}
		twin := &scene{group: sc.group, labels: slices.Clone(sc.labels), weight: sc.weight, batches: sc.batches, cases: slices.Clone(sc.cases)}
		for label, given := range sc.group.given {
			if int(twin.labels[label]) >= given {
				twin.labels[label] = int32(i % max(given, 1))
			}
		}
		if twin.familiar() {
			twins = append(twins, twin)
		}
	}
	return twins
}

func (sc *scene) familiar() bool {
	return slices.EqualFunc(sc.labels, sc.group.given, func(value int32, given int) bool { return int(value) < given })
}

// playWithin plays scenes until the work is spent, and returns those that it played. It takes
// them in evenly spaced hands, so that they are a fair sample.
func (s *scorer) playWithin(scenes []*scene, work int) (played []*scene) {
	hands := 1 + len(scenes)/handSize
	for first := 0; first < hands && work > 0 && s.ctx.Err() == nil; first++ {
		start := len(played)
		played = append(played, spaced(scenes, first, hands)...)
		parallel.For(len(s.workers), len(played)-start, func(worker, i int) { s.play(&s.workers[worker], played[start+i]) })
		for _, sc := range played[start:] {
			work -= sc.work
		}
	}
	return played
}

// sampled keeps the scenes that have something to gain. Of the others, which are often most, it
// keeps about as many queries, and raises their losses to make up. Each round keeps other ones.
func sampled(scenes []*scene, round int) (kept []*scene) {
	const enough = 16_384
	hopeful := func(sc *scene) bool {
		return slices.ContainsFunc(sc.cases, func(c cover.Case) bool { return c.Gain > 0 })
	}
	queries := map[bool]int{}
	for _, sc := range scenes {
		queries[hopeful(sc)] += len(sc.flips)
	}
	stride, turn := max(1, queries[false]/max(queries[true], enough)), round
	for _, sc := range scenes {
		if hopeful(sc) {
			kept = append(kept, sc)
		} else if turn++; turn%stride == 0 {
			for i := range sc.cases {
				sc.cases[i].Loss *= float64(stride)
			}
			kept = append(kept, sc)
		}
	}
	return kept
}

// scenes divides a group's examples by their most probable labels. Each scene gets a case for
// each of its batches, with what there is to gain if its answer is wrong and to lose if it is right.
func (g *group) scenes(w *worker) (scenes []*scene) {
	w.enter(&g.state)
	known := map[string]*scene{}
	var key []byte
	labels := make([]int32, len(g.widths))
	for _, b := range g.batches {
		for example, likelihood := range b.likelihoods(w, b.current) {
			confidence := b.settle(example, labels)
			key, _ = binary.Append(key[:0], binary.LittleEndian, labels)
			sc := known[string(key)]
			if sc == nil {
				sc = &scene{group: g, labels: slices.Clone(labels)}
				known[string(key)], scenes = sc, append(scenes, sc)
			}
			if !slices.Contains(sc.batches, b) {
				sc.batches, sc.cases = append(sc.batches, b), append(sc.cases, cover.Case{})
			}
			gain, loss := b.stake(example, likelihood, confidence)
			last := &sc.cases[len(sc.cases)-1]
			sc.weight, last.Gain, last.Loss = sc.weight+b.weights[example], last.Gain+gain, last.Loss+loss
		}
	}
	return scenes
}

// settle writes an example's most probable labels, and returns their mean probability.
func (b *batch) settle(example int, labels []int32) float64 {
	if len(labels) == 0 {
		return 1
	}
	var total float64
	for label := range labels {
		most := float32(-1)
		for value := range b.starts[label+1] - b.starts[label] {
			if belief := b.row(label, value)[example]; belief > most {
				most, labels[label] = belief, int32(value)
			}
		}
		total += float64(most)
	}
	return total / float64(len(labels))
}

// play works out a scene under the current hypothesis, and then with each input turned on.
func (s *scorer) play(w *worker, sc *scene) {
	g := sc.group
	w.work = len(g.ops)
	defer func() { sc.work = w.work }()
	w.settled = state{network: g.network, shape: g.shape, manager: w.constants, values: w.settled.values}
	w.begin(&w.settled, sc.labels)
	w.move(new(hypothesis), s.current)
	w.enter(&w.settled)
	sc.visible = make([][]int32, len(s.views))
	for pattern := range s.views {
		sc.visible[pattern] = s.views[pattern].holding(&w.settled)
	}
	errors := make([]int, len(sc.batches))
	for i, b := range sc.batches {
		if errors[i] = w.errors(b.expected); errors[i] == 0 {
			sc.cases[i].Gain = 0
		} else if b.silence == nil || w.errors(b.silence) > 0 {
			sc.cases[i].Loss = 0
		}
	}
	preserved := s.preserve && sc.familiar()
	if preserved {
		sc.cases = []cover.Case{{Loss: forbiddenLoss * sc.weight, Forbidden: true}}
	}
	for _, in := range g.inputs {
		if s.heads[in.head].pattern < len(s.space.Heads) && s.ctx.Err() == nil && w.flipChanges(in.gate) {
			if preserved {
				sc.flips = append(sc.flips, flip{in.head, []cover.Effect{{}}})
			} else if effects := sc.effects(&w.settled, errors); len(effects) > 0 {
				sc.flips = append(sc.flips, flip{in.head, effects})
			}
		}
		w.undo()
	}
}

// effects compares each case's errors in a state with those that it had before.
func (sc *scene) effects(s *state, before []int) (effects []cover.Effect) {
	for i, b := range sc.batches {
		if sc.cases[i].Gain+sc.cases[i].Loss == 0 {
			continue
		}
		if mended := before[i] - s.errors(b.expected); mended > 0 {
			effects = append(effects, cover.Effect{Case: int32(i), Share: float32(mended) / float32(before[i])})
		} else if mended < 0 {
			effects = append(effects, cover.Effect{Case: int32(i)})
		}
	}
	return effects
}

// errors counts the outputs that are not as expected, in a state whose labels are fixed.
func (s *state) errors(expectations []expectation) (count int) {
	for i, expected := range expectations {
		holds := s.values[s.outputs[i]] == diagram.True
		if expected == impossible || expected == mustHold && !holds || expected == mustFail && holds {
			count++
		}
	}
	return count
}

// holding lists the view's tuples that hold in a state whose labels are fixed.
func (v *view) holding(s *state) (tuples []int32) {
	first, _ := slices.BinarySearch(v.shapes, s.shape)
	for i := first; i < len(v.shapes) && v.shapes[i] == s.shape; i++ {
		if s.values[v.gates[i]] == diagram.True {
			tuples = append(tuples, int32(i))
		}
	}
	return tuples
}

// in makes the relation of a view that varies, over scenes that have been played.
func (v *view) in(scenes []*scene, pattern, arity int) *cover.Relation {
	var tuples []int32
	owners := []int32{}
	for i, sc := range scenes {
		for _, tuple := range sc.visible[pattern] {
			tuples, owners = append(tuples, v.tuples[int(tuple)*arity:][:arity]...), append(owners, int32(i))
		}
	}
	return cover.NewRelation(arity, len(owners), tuples, owners)
}

// addQueries numbers the cases and the flips. If no body varies between scenes, a clause derives
// a head in all of them or in none, so one query serves them all.
func (s *scorer) addQueries(p *cover.Problem, scenes []*scene, varies bool) {
	shared := make([]int32, len(s.heads)) // the query, plus one
	for i, sc := range scenes {
		for _, f := range sc.flips {
			for e := range f.effects {
				f.effects[e].Case += int32(len(p.Cases))
			}
			if query := shared[f.head] - 1; !varies && query >= 0 {
				p.Queries[query].Effects = append(p.Queries[query].Effects, f.effects...)
				continue
			}
			h := s.heads[f.head]
			p.Queries = append(p.Queries, cover.Query{Pattern: h.pattern, Scene: int32(i), Values: h.values, Effects: f.effects})
			shared[f.head] = int32(len(p.Queries))
		}
		p.Cases = append(p.Cases, sc.cases...)
	}
}
