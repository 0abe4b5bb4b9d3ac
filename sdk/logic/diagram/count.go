package diagram

import (
	"fmt"
	"math"
	"slices"

	"example.com/abl/sdk/vectors"
)

// A Counter weighs diagrams with one example's beliefs at a time. The zero value is ready for
// Load. It reuses its memory, so it serves one goroutine.
type Counter struct {
	starts     []int     // where each label's values start, and where the last ends
	weights    []float64 // each label's sum to 1
	impossible bool      // some label has no value of positive probability
	counts     []scaled  // by node: the probability that it holds
	flows      []float64 // by node: the posterior probability of passing through it
	shares     []float64 // laid out as weights: that of passing along a branch for the value
	regrets    []float64 // laid out as weights: how far the value's log weight is below its label's best
	losses     []float64 // by node: the least total regret on a path to True
}

// A scaled number is mantissa × unit^scale. Scales are so coarse that the terms of a sum
// nearly always share one, and so fine that a mantissa times a float32 cannot underflow.
type scaled struct {
	mantissa float64 // 0, or at least unit
	scale    int
}

const unit = 0x1p-256

// rescale returns the mantissa as it would be at another scale.
func (s scaled) rescale(scale int) float64 {
	if s.scale != scale {
		return math.Ldexp(s.mantissa, -256*(s.scale-scale))
	}
	return s.mantissa
}

func (s scaled) log() float64 { return math.Log(s.mantissa) - 256*math.Ln2*float64(s.scale) }

func zeroed[T any](buffer []T, length int) []T {
	buffer = slices.Grow(buffer[:0], length)[:length]
	clear(buffer)
	return buffer
}

// Load takes the number of values of each label, and their distributions end to end, which it
// normalises. Nil beliefs are uniform.
func (c *Counter) Load(widths []int, beliefs []float32) error {
	c.starts = append(c.starts[:0], 0)
	for label, width := range widths {
		c.starts = append(c.starts, c.starts[label]+width)
	}
	total := c.starts[len(widths)]
	if beliefs != nil && len(beliefs) != total {
		return fmt.Errorf("%d beliefs were given for labels with %d values", len(beliefs), total)
	}
	c.weights, c.impossible = zeroed(c.weights, total), false
	for i := range c.weights {
		weight := 1.0
		if beliefs != nil {
			weight = float64(beliefs[i])
		}
		if !(weight >= 0 && weight <= math.MaxFloat32) {
			return fmt.Errorf("the belief %v is not a probability", weight)
		}
		c.weights[i] = weight
	}
	for label := range widths {
		c.normalise(c.of(c.weights, label))
	}
	return nil
}

// Values is the number of values of all the labels together.
func (c *Counter) Values() int { return len(c.weights) }

// Weights returns each label's distribution, which lasts until the next Load.
func (c *Counter) Weights() [][]float64 {
	weights := make([][]float64, len(c.starts)-1)
	for label := range weights {
		weights[label] = c.of(c.weights, label)
	}
	return weights
}

// of returns a label's part of a slice that is laid out as the weights.
func (c *Counter) of(values []float64, label int) []float64 {
	return values[c.starts[label]:c.starts[label+1]]
}

func (c *Counter) normalise(weights []float64) {
	total := vectors.Sum(weights)
	c.impossible = c.impossible || total == 0
	for i, factor := 0, 1/total; i < len(weights) && total > 0; i++ {
		weights[i] *= factor
	}
}

// LogLikelihood returns the log probability that the diagram holds, which may be -Inf.
func (c *Counter) LogLikelihood(d *Diagram) float64 {
	if c.impossible {
		return math.Inf(-1)
	}
	c.counts = zeroed(c.counts, len(d.nodes))
	c.counts[True].mantissa = 1
	for i := 2; i < len(d.nodes); i++ {
		node := d.nodes[i]
		c.counts[i] = weigh(c.of(c.weights, int(node.label)), d.edges[node.first:node.end], c.counts)
	}
	return c.counts[d.root].log()
}

func weigh(weights []float64, edges []edge, counts []scaled) (total scaled) {
	for _, e := range edges {
		term := counts[e.child]
		term.mantissa *= weights[e.value]
		switch {
		case term.scale == total.scale:
			total.mantissa += term.mantissa
		case term.mantissa == 0:
		case total.mantissa == 0:
			total = term
		default:
			scale := min(term.scale, total.scale)
			total = scaled{total.rescale(scale) + term.rescale(scale), scale}
		}
	}
	for total.mantissa < unit && total.mantissa > 0 {
		total = scaled{total.mantissa / unit, total.scale + 1}
	}
	return total
}

// Posteriors is LogLikelihood that also writes, laid out as the beliefs, each label's
// distribution given that the diagram holds. If it cannot hold, nothing is written.
func (c *Counter) Posteriors(d *Diagram, into []float32) float64 {
	logLikelihood := c.LogLikelihood(d)
	if math.IsInf(logLikelihood, -1) {
		return logLikelihood
	}
	c.flows, c.shares = zeroed(c.flows, len(d.nodes)), zeroed(c.shares, len(c.weights))
	c.flows[d.root] = 1
	for i := len(d.nodes) - 1; i >= 2; i-- {
		if c.flows[i] > 0 {
			c.spread(d, i)
		}
	}
	for label := range len(c.starts) - 1 {
		// On a path that does not test the label, it keeps its prior.
		const rounding = 1e-12
		untested := 1 - vectors.Sum(c.of(c.shares, label))
		if untested < rounding {
			untested = 0
		}
		for i := c.starts[label]; i < c.starts[label+1]; i++ {
			into[i] = float32(c.shares[i] + untested*c.weights[i])
		}
	}
	return logLikelihood
}

// spread divides a node's flow among its branches.
func (c *Counter) spread(d *Diagram, index int) {
	node, count := d.nodes[index], c.counts[index]
	weights, shares := c.of(c.weights, int(node.label)), c.of(c.shares, int(node.label))
	factor := c.flows[index] / count.mantissa
	for _, e := range d.edges[node.first:node.end] {
		term := c.counts[e.child]
		term.mantissa *= weights[e.value]
		flow := factor * term.rescale(count.scale)
		shares[e.value] += flow
		c.flows[e.child] += flow
	}
}
