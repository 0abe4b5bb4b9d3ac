package diagram_test

import (
	"cmp"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/abl/sdk"
	"example.com/abl/sdk/logic/circuit"
	"example.com/abl/sdk/logic/diagram"
	"example.com/abl/sdk/mistake"
)

// A formula is a gate, with its meaning worked out apart from the circuit.
type formula struct {
	gate  circuit.Gate
	holds func(labels []int32) bool
}

func isOn(name int32) bool { return name == 1 }

func randomFormula(random *rand.Rand, c *circuit.Circuit, depth int) formula {
	kind := random.IntN(8)
	switch {
	case depth == 0 && kind == 0:
		name := random.Int32N(2)
		return formula{c.NewSwitch(name), func([]int32) bool { return isOn(name) }}
	case depth == 0:
		label := random.IntN(len(c.Widths))
		value := random.IntN(c.Widths[label])
		return formula{c.Is(label, value), func(labels []int32) bool { return int(labels[label]) == value }}
	case kind < 2:
		inner := randomFormula(random, c, depth-1)
		return formula{c.Not(inner.gate), func(labels []int32) bool { return !inner.holds(labels) }}
	}
	var parts []formula
	var gates []circuit.Gate
	for range 2 + random.IntN(3) {
		parts = append(parts, randomFormula(random, c, random.IntN(depth)))
		gates = append(gates, parts[len(parts)-1].gate)
	}
	some := func(labels []int32, truth bool) bool {
		return slices.ContainsFunc(parts, func(part formula) bool { return part.holds(labels) == truth })
	}
	if kind < 4 {
		return formula{c.And(gates...), func(labels []int32) bool { return !some(labels, false) }}
	}
	return formula{c.Or(gates...), func(labels []int32) bool { return some(labels, true) }}
}

func randomBeliefs(random *rand.Rand, widths []int) (beliefs [][]float32) {
	for _, width := range widths {
		row := make([]float32, width)
		for range 64 { // exact in float32, and with zeros and ties
			row[random.IntN(1+random.IntN(width))] += 1.0 / 64
		}
		beliefs = append(beliefs, row)
	}
	return beliefs
}

// enumerate lists the labellings of positive probability that satisfy a formula, best first.
func enumerate(f formula, beliefs [][]float32) []sdk.Explanation {
	all := []sdk.Explanation{{}}
	for _, row := range beliefs {
		var longer []sdk.Explanation
		for _, e := range all {
			for value, p := range row {
				if p > 0 {
					labels := append(slices.Clone(e.Labels), int32(value))
					longer = append(longer, sdk.Explanation{Labels: labels, LogProbability: e.LogProbability + math.Log(float64(p))})
				}
			}
		}
		all = longer
	}
	all = slices.DeleteFunc(all, func(e sdk.Explanation) bool { return !f.holds(e.Labels) })
	slices.SortFunc(all, func(a, b sdk.Explanation) int { return cmp.Compare(b.LogProbability, a.LogProbability) })
	return all
}

func compile(t *testing.T, c *circuit.Circuit, gate circuit.Gate, order []int) *diagram.Diagram {
	t.Helper()
	manager := diagram.NewManager(c.Widths, order, diagram.DefaultBudget)
	d, err := manager.Extract(diagram.NewCompiler(manager, c, isOn).Compile(gate))
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func load(t *testing.T, widths []int, beliefs []float32) *diagram.Counter {
	t.Helper()
	counter := new(diagram.Counter)
	if err := counter.Load(widths, beliefs); err != nil {
		t.Fatal(err)
	}
	return counter
}

func TestCountingAgreesWithBruteForce(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for trial := range 300 {
		c := circuit.New([]int{2, 3, 1, 4, 2, []int{3, 35}[trial%2]})
		f, beliefs := randomFormula(random, c, 5), randomBeliefs(random, c.Widths)
		order := c.Order(f.gate)
		if trial%3 == 0 {
			order = random.Perm(len(c.Widths))
		}
		d, counter := compile(t, c, f.gate, order), load(t, c.Widths, slices.Concat(beliefs...))
		all := enumerate(f, beliefs)
		checkPosteriors(t, counter, d, c.Widths, all)
		checkBest(t, counter.Best(d, 40), all[:min(40, len(all))], all)
	}
}

func checkPosteriors(t *testing.T, counter *diagram.Counter, d *diagram.Diagram, widths []int, all []sdk.Explanation) {
	t.Helper()
	total, want, got := 0.0, make([]float64, counter.Values()), make([]float32, counter.Values())
	for _, e := range all {
		total += math.Exp(e.LogProbability)
		start := 0
		for label, value := range e.Labels {
			want[start+int(value)] += math.Exp(e.LogProbability)
			start += widths[label]
		}
	}
	if likelihood := math.Exp(counter.Posteriors(d, got)); !(math.Abs(likelihood-total) <= 1e-12*total) {
		t.Fatalf("the likelihood is %v, want %v", likelihood, total)
	}
	for i := 0; i < len(want) && total > 0; i++ {
		if !(math.Abs(float64(got[i])-want[i]/total) <= 1e-6*want[i]/total) {
			t.Fatalf("posterior %d is %v, want %v", i, got[i], want[i]/total)
		}
	}
}

func checkBest(t *testing.T, got, want, all []sdk.Explanation) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("got %d explanations, want %d", len(got), len(want))
	}
	for i, e := range got {
		same := func(other sdk.Explanation) bool { return slices.Equal(other.Labels, e.Labels) }
		at := slices.IndexFunc(all, same)
		if at < 0 || slices.IndexFunc(got, same) != i ||
			math.Abs(e.LogProbability-all[at].LogProbability)+math.Abs(e.LogProbability-want[i].LogProbability) > 1e-9 {
			t.Fatalf("explanation %d is %v, want one like %v", i, e, want[i])
		}
	}
}

// Either all the labels are 0 or all are 1. The likelier way is by far the less likely in the
// lower half of the diagram, so one scale for a whole level would lose it.
func TestCountingCannotUnderflow(t *testing.T) {
	const labels, tiny = 601, 1e-40
	c := circuit.New(slices.Repeat([]int{2}, labels))
	var zeros, ones []circuit.Gate
	var beliefs []float32
	for label := range labels {
		zeros, ones = append(zeros, c.Is(label, 0)), append(ones, c.Is(label, 1))
		if label < labels/2 {
			beliefs = append(beliefs, 1, tiny)
		} else {
			beliefs = append(beliefs, tiny, 1)
		}
	}
	either := c.Or(c.And(zeros...), c.And(ones...))
	order := c.Order(either)
	for range 2 {
		slices.Reverse(order)
		counter, posteriors := load(t, c.Widths, beliefs), make([]float32, len(beliefs))
		d := compile(t, c, either, slices.Clone(order))
		want := labels / 2 * math.Log(float64(float32(tiny)))
		if got := counter.Posteriors(d, posteriors); !(math.Abs(got-want) < 1e-6) {
			t.Errorf("the log likelihood is %v, want %v", got, want)
		}
		if best := counter.Best(d, 3); len(best) != 2 || best[0].Labels[0] != 1 || posteriors[1] != 1 || posteriors[len(beliefs)-1] != 1 {
			t.Errorf("got %d explanations and the posteriors %v", len(best), posteriors[:4])
		}
	}
}

func TestOrderKeepsPairsTogetherAndTheBudgetHolds(t *testing.T) {
	const pairs = 30
	c := circuit.New(slices.Repeat([]int{2}, 2*pairs))
	var gates []circuit.Gate
	for i := range pairs {
		gates = append(gates, c.And(c.Is(i, 1), c.Is(pairs+i, 1)))
	}
	root := c.Or(gates...)
	if d := compile(t, c, root, c.Order(root)); d.Len() != 2*pairs {
		t.Errorf("the diagram has %d nodes, want %d", d.Len(), 2*pairs)
	}
	manager := diagram.NewManager(c.Widths, slices.Sorted(slices.Values(c.Order())), 10_000)
	_, err := manager.Extract(diagram.NewCompiler(manager, c, nil).Compile(root))
	if !errors.Is(err, diagram.ErrTooLarge) || !mistake.Is(err) {
		t.Errorf("the worst order gave %v", err)
	}
}

func TestAnExplodingDiagramIsGivenUpEarly(t *testing.T) {
	const pairs, budget = 300, 100_000
	c := circuit.New(slices.Repeat([]int{2}, 2*pairs))
	var gates []circuit.Gate
	for i := range pairs {
		gates = append(gates, c.And(c.Is(i, 1), c.Is(pairs+i, 1)))
	}
	manager := diagram.NewManager(c.Widths, slices.Sorted(slices.Values(c.Order())), budget)
	if diagram.NewCompiler(manager, c, nil).Conjoin(nil, gates); !errors.Is(manager.Err(), diagram.ErrTooLarge) || manager.Spent() > budget/4 {
		t.Errorf("it spent %d nodes, and gave %v", manager.Spent(), manager.Err())
	}
}

func TestLoadRefusesBadBeliefs(t *testing.T) {
	for _, beliefs := range [][]float32{{1}, {1, -1}, {1, float32(math.NaN())}, {1, float32(math.Inf(1))}} {
		if err := new(diagram.Counter).Load([]int{2}, beliefs); err == nil {
			t.Errorf("%v was accepted", beliefs)
		}
	}
}
