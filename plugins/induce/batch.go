package induce

import (
	"fmt"
	"math"
	"slices"

	"example.com/abl/sdk"
	"example.com/abl/sdk/logic/diagram"
)

const (
	// leastFit is the floor of an example's probability, under which a product could underflow.
	leastFit = 1e-150
	// maxRemembered bounds the probabilities that a batch keeps.
	maxRemembered = 1 << 21
	// With a label of manyValues, a batch counts only how a hypothesis differs from the current one.
	// That subtracts, so its examples must keep a probability of safeFit even when unexplained.
	manyValues, safeFit = 16, 1e-8
)

// A batch is the examples of one shape that have the same observation. They share a diagram, so
// it is counted for all at once, and each node's counts are kept for later hypotheses.
type batch struct {
	expected []expectation // by output
	silence  []expectation // for no atom of the observed predicates; nil unless that is a misreading
	scope    *scope        // nil unless it shares one
	sole     int           // in a scope: the output that must hold, or -1
	size     int
	starts   []int     // by label: the row of its first value
	beliefs  []float32 // a row of size numbers for each value of each label
	weights  []float64
	chances  []float64 // of the observation, when the target is wrong
	noise    float64

	current    roots     // under the current hypothesis
	base       []float64 // the counts of current.explained; nil unless differences are counted
	counts     map[diagram.Node][]float64
	fits       map[roots]float64
	remembered int
}

// roots are the labellings that give an observation, and the misreadings that give it its chance.
type roots struct{ explained, silent diagram.Node }

// An expectation is what an observation asks of an output.
type expectation uint8

const (
	unobserved expectation = iota
	mustHold
	mustFail
	impossible // of the violation's output, when an observed atom cannot be derived at all
)

func newBatch(n *network, examples []*sdk.Evidence, req *sdk.InduceRequest) (*batch, error) {
	observed := examples[0].Observed
	b := &batch{expected: expect(n, observed), size: len(examples), starts: []int{0}, noise: req.Noise}
	if req.Abstains && observed != nil && len(observed.True) > 0 {
		b.silence = expect(n, &sdk.Observation{Predicates: observed.Predicates})
	}
	for label, width := range n.widths {
		b.starts = append(b.starts, b.starts[label]+width)
	}
	b.beliefs = make([]float32, b.size*b.starts[len(n.widths)])
	for i, e := range examples {
		if !(e.Weight >= 0 && e.Weight <= math.MaxFloat64 && e.LogChance <= 0) {
			return nil, fmt.Errorf("an example has the weight %v and the log chance %v", e.Weight, e.LogChance)
		}
		b.weights, b.chances = append(b.weights, e.Weight), append(b.chances, max(math.Exp(e.LogChance), leastFit/b.noise))
		if err := b.load(i, e.Beliefs); err != nil {
			return nil, err
		}
	}
	if slices.ContainsFunc(n.widths, func(width int) bool { return width >= manyValues }) && b.noise*slices.Min(b.chances) >= safeFit {
		b.base = make([]float64, b.size)
	}
	return b, nil
}

func expect(n *network, observed *sdk.Observation) []expectation {
	expected := make([]expectation, len(n.outputs))
	expected[len(n.answers)] = mustFail
	if observed == nil {
		return expected
	}
	for i, a := range n.answers {
		if slices.Contains(observed.Predicates, a.predicate) {
			expected[i] = mustFail
		}
	}
	for _, atom := range observed.True {
		if i := slices.IndexFunc(n.answers, func(a answer) bool { return a.atom == atom }); i >= 0 {
			expected[i] = mustHold
		} else {
			expected[len(n.answers)] = impossible
		}
	}
	return expected
}

// load normalises one example's beliefs.
func (b *batch) load(example int, beliefs []float32) error {
	rows := b.starts[len(b.starts)-1]
	if beliefs == nil {
		beliefs = slices.Repeat([]float32{1}, rows)
	}
	if len(beliefs) != rows {
		return fmt.Errorf("%d beliefs were given for labels with %d values", len(beliefs), rows)
	}
	for label, end := range b.starts[1:] {
		var total float32
		for _, belief := range beliefs[b.starts[label]:end] {
			if total += belief; !(belief >= 0 && total <= math.MaxFloat32) {
				return fmt.Errorf("the belief %v is not a probability", belief)
			}
		}
		for row := b.starts[label]; row < end && total > 0; row++ {
			b.beliefs[row*b.size+example] = beliefs[row] / total
		}
	}
	return nil
}

func (b *batch) row(label, value int) []float32 {
	return b.beliefs[(b.starts[label]+value)*b.size:][:b.size]
}

// forget drops what is known of nodes.
func (b *batch) forget() {
	b.counts, b.fits, b.remembered = map[diagram.Node][]float64{}, map[roots]float64{}, 0
}

// roots reads the wave's state.
func (b *batch) roots(w *wave) roots {
	switch {
	case b.scope != nil:
		return b.scope.roots(w, b)
	case b.silence == nil:
		return roots{explained: w.meeting(b.expected)}
	}
	return roots{w.meeting(b.expected), w.meeting(b.silence)}
}

// meeting returns the labellings whose outputs are as expected.
func (w *wave) meeting(expectations []expectation) diagram.Node {
	w.scratch = w.scratch[:0]
	for i, expected := range expectations {
		value := w.values[w.outputs[i]]
		switch expected {
		case unobserved:
			continue
		case impossible:
			return diagram.False
		case mustFail:
			value = w.manager.Not(value)
		}
		if value != diagram.True {
			w.scratch = append(w.scratch, value)
		}
	}
	if len(w.scratch) == 1 {
		return w.scratch[0]
	}
	return w.manager.AndAll(w.scratch)
}

// fit is the weighted sum of Evidence.LogFit.
func (b *batch) fit(w *worker, r roots) float64 {
	fit, ok := b.fits[r]
	if !ok {
		if b.remembered > maxRemembered {
			b.forget()
		}
		fit = b.logFit(b.likelihoods(w, r))
		b.fits[r] = fit
	}
	return fit
}

// likelihoods returns each example's, in the worker's memory.
func (b *batch) likelihoods(w *worker, r roots) []float64 {
	w.buffer = grown(w.buffer, 2*b.size)
	likelihoods := b.countExplained(&w.wave, r.explained, w.buffer)
	if r.silent != diagram.False {
		for i, silent := range b.count(&w.wave, r.silent, w.buffer[b.size:]) {
			likelihoods[i] += silent * b.chances[i]
		}
	}
	return likelihoods
}

// adopt makes the wave's state the current one.
func (b *batch) adopt(w *wave) {
	if b.current = b.roots(w); b.base != nil {
		b.count(w, b.current.explained, b.base)
	}
}

// countExplained is count, with room for twice the examples.
func (b *batch) countExplained(w *wave, node diagram.Node, room []float64) []float64 {
	if b.base == nil {
		return b.count(w, node, room)
	}
	m, current := w.manager, b.current.explained
	counts, lost := b.count(w, m.And(node, m.Not(current)), room), b.count(w, m.And(current, m.Not(node)), room[b.size:])
	for i, base := range b.base {
		counts[i] += max(base-lost[i], 0)
	}
	return counts
}

// probability is that of an example's observation, given its likelihood under the program.
func (b *batch) probability(example int, likelihood float64) float64 {
	return (1-b.noise)*likelihood + b.noise*b.chances[example]
}

// logFit multiplies runs of examples that have one weight, since logarithms would take most of the time.
func (b *batch) logFit(likelihoods []float64) (total float64) {
	product, weight := 1.0, b.weights[0]
	for i, likelihood := range likelihoods {
		if product < leastFit || b.weights[i] != weight {
			total += weight * math.Log(product)
			product, weight = 1, b.weights[i]
		}
		product *= b.probability(i, likelihood)
	}
	return total + weight*math.Log(product)
}

// count writes each example's probability that a node holds.
func (b *batch) count(w *wave, node diagram.Node, into []float64) []float64 {
	into = into[:b.size]
	if node <= diagram.True {
		for i := range into {
			into[i] = float64(node)
		}
		return into
	}
	clear(into)
	label := w.manager.Label(node)
	var counts []float64
	for value, last := 0, diagram.False; value < w.widths[label]; value++ {
		child := w.manager.Child(node, value)
		if child == diagram.False {
			continue
		}
		if child != last {
			counts, last = b.counted(w, child), child
		}
		addProducts(into, b.row(label, value), counts)
		w.work += 1 + b.size/vectorDiscount
	}
	return into
}

// vectorDiscount is how many multiplications take as long as a step through the gates.
const vectorDiscount = 8

func (b *batch) counted(w *wave, node diagram.Node) []float64 {
	counts, ok := b.counts[node]
	if !ok {
		counts = b.count(w, node, make([]float64, b.size))
		b.counts[node], b.remembered = counts, b.remembered+b.size
	}
	return counts
}

func addProducts(sums []float64, beliefs []float32, counts []float64) {
	beliefs, counts = beliefs[:len(sums)], counts[:len(sums)]
	for i := range sums {
		sums[i] += float64(beliefs[i]) * counts[i]
	}
}
