package search_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"example.com/abl/sdk"
	"example.com/abl/sdk/logic/circuit"
	"example.com/abl/sdk/logic/diagram"
	"example.com/abl/sdk/logic/search"
)

// A question is a random circuit with an observation and beliefs.
type question struct {
	*circuit.Circuit
	hold, fail []circuit.Gate
	weights    [][]float64
}

func randomQuestion(seed uint64, widths ...int) *question {
	random, q := rand.New(rand.NewPCG(seed, 0)), &question{Circuit: circuit.New(widths)}
	var gates []circuit.Gate
	for label, width := range widths {
		weights := make([]float64, width)
		for value := range weights {
			weights[value] = float64(random.IntN(8))
		}
		weights[0]++
		floats.Scale(1/floats.Sum(weights), weights)
		q.weights = append(q.weights, weights)
		gates = append(gates, q.Is(label, random.IntN(width)), q.Or(q.Is(label, random.IntN(width)), q.Is(label, width-1)))
	}
	pick := func() circuit.Gate { return gates[random.IntN(len(gates))] }
	for range 12 {
		gates = append(gates, q.And(pick(), q.Not(pick())), q.Or(pick(), pick(), pick()), q.Not(q.And(pick(), pick(), pick())))
	}
	q.hold, q.fail = []circuit.Gate{pick(), gates[len(gates)-2]}, []circuit.Gate{gates[len(gates)-3]}
	return q
}

func holds(c *circuit.Circuit, gate circuit.Gate, labels []int32) bool {
	operand := func(g circuit.Gate) bool { return holds(c, g, labels) }
	switch c.Op(gate) {
	case circuit.Label:
		return c.Allows(gate, int(labels[c.Label(gate)]))
	case circuit.Not:
		return !operand(c.Operands(gate)[0])
	case circuit.And:
		return !slices.ContainsFunc(c.Operands(gate), func(g circuit.Gate) bool { return !operand(g) })
	case circuit.Or:
		return slices.ContainsFunc(c.Operands(gate), operand)
	default:
		return gate == circuit.True
	}
}

func (q *question) explains(labels []int32) bool {
	return holds(q.Circuit, q.And(q.And(q.hold...), q.Not(q.Or(q.fail...))), labels)
}

// enumerate returns the weight of the explanations in all, by label and value, and of the best.
func (q *question) enumerate() (total float64, shares [][]float64, best float64) {
	for _, width := range q.Widths {
		shares = append(shares, make([]float64, width))
	}
	var extend func(labels []int32, weight float64)
	extend = func(labels []int32, weight float64) {
		if len(labels) < len(q.Widths) {
			for value, w := range q.weights[len(labels)] {
				extend(append(labels, int32(value)), weight*w)
			}
		} else if q.explains(labels) {
			total, best = total+weight, max(best, weight)
			for label, value := range labels {
				shares[label][value] += weight
			}
		}
	}
	extend(nil, 1)
	return total, shares, best
}

func (q *question) problem() *search.Problem {
	return search.New(q.Circuit, q.Order(q.hold...), q.hold, q.fail)
}

func TestAWideBeamIsExact(t *testing.T) {
	infeasible := 0
	for seed := range uint64(200) {
		q := randomQuestion(seed, 2, 3, []int{4, 4, 4, 70}[seed%4], 3)
		total, shares, best := q.enumerate()
		got := q.problem().Estimate(&search.Request{Weights: q.weights, Posteriors: true, Best: 1, Width: 2000})
		if total == 0 && got.Outcome == sdk.Infeasible {
			infeasible++
			continue
		}
		if got.Outcome != sdk.Optimal || math.Abs(math.Exp(got.LogLikelihood)-total) > 1e-9 || math.Abs(math.Exp(got.Best[0].LogProbability)-best) > 1e-9 {
			t.Fatalf("seed %d: got %v, want the likelihood %v and the best %v", seed, got, total, best)
		}
		for i, share := range slices.Concat(shares...) {
			if math.Abs(float64(got.Posteriors[i])-share/total) > 1e-5 {
				t.Fatalf("seed %d: posterior %d is %v, want %v", seed, i, got.Posteriors[i], share/total)
			}
		}
	}
	if infeasible < 5 || infeasible > 150 {
		t.Errorf("%d questions were infeasible", infeasible)
	}
}

func TestANarrowBeamIsRightOnAverage(t *testing.T) {
	const repeats = 400
	approximate := 0
	for seed := range uint64(30) {
		q := randomQuestion(seed, 3, 3, 4, 3, 3, 2)
		problem, mean := q.problem(), 0.0
		for repeat := range uint64(repeats) {
			got := problem.Estimate(&search.Request{Weights: q.weights, Best: 1, Width: 4, Seed: repeat})
			if mean += math.Exp(got.LogLikelihood) / repeats; len(got.Best) > 0 && !q.explains(got.Best[0].Labels) {
				t.Fatalf("seed %d: %v explains nothing", seed, got.Best[0])
			}
			if got.Outcome == sdk.Feasible {
				approximate++
			}
		}
		if total, _, _ := q.enumerate(); math.Abs(mean-total) > 0.1*total {
			t.Errorf("seed %d: the mean likelihood is %v, want %v", seed, mean, total)
		}
	}
	if approximate < 5*repeats {
		t.Errorf("only %d answers were approximate", approximate)
	}
}

func TestTheResidueHasTheSameExplanations(t *testing.T) {
	for seed := range uint64(500) {
		q := randomQuestion(seed, 2, 3, 4, 3, 5)
		manager := diagram.NewManager(q.Widths, q.Order(), diagram.DefaultBudget)
		residue, root := q.problem().Residue()
		if diagram.NewCompiler(manager, residue, nil).Compile(root) != diagram.NewCompiler(manager, q.Circuit, nil).Conjoin(q.hold, q.fail) {
			t.Fatalf("seed %d: they differ", seed)
		}
	}
}
