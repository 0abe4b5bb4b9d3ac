package abduce

import (
	"math"
	"math/rand/v2"
	"slices"

	"example.com/abl/sdk"
	"example.com/abl/sdk/logic/circuit"
	"example.com/abl/sdk/logic/diagram"
	"example.com/abl/sdk/logic/ground"
	"example.com/abl/sdk/logic/search"
)

// A compiler makes the diagrams of one grounding, and shares nodes between them.
type compiler struct {
	grounding *ground.Grounding
	order     []int
	budget    int
	manager   *diagram.Manager
	gates     *diagram.Compiler
	rivals    []int32 // by gate: target atoms with one number, other than 0, exclude each other
	roomy     int     // the manager's size beyond which most of it is no longer wanted
	used      bool    // the manager holds earlier work
	unshared  bool    // the targets' own diagrams pass the budget, so each observation starts afresh
}

const (
	// fewTargets is the number of target atoms up to which it does not pay to look for rivals.
	fewTargets = 8
	// Each attempt that may well fail, to try an order or to do without sharing, gets this part of the budget.
	attemptPart = 8
)

func newCompiler(grounding *ground.Grounding, budget int) *compiler {
	c := &compiler{grounding: grounding, budget: budget}
	if c.order = grounding.Order(); !c.isPlain() {
		c.order = c.race(grounding.Circuit.Contenders(c.order))
		c.unshared = !c.compileTargets(budget)
	}
	c.used = true
	return c
}

// isPlain compiles a single target, if its diagram is so small that no other order is worth a look.
func (c *compiler) isPlain() bool {
	const fewNodes = 200
	return len(c.grounding.Targets()) <= 1 && c.grounding.Violation() == circuit.False && c.compileTargets(min(fewNodes, c.budget))
}

// race tries orders under a growing budget, and returns the first if none fits. The choice
// depends on the shape alone, since another order would round sums differently.
func (c *compiler) race(orders [][]int) []int {
	const leastNodes, nodesPerGate, growth = 4000, 8, 4
	for budget := leastNodes + nodesPerGate*c.grounding.Circuit.Len(); len(orders) > 1; budget *= growth {
		var costs []int
		for _, order := range orders {
			costs = append(costs, c.tryOrder(order, min(budget, c.budget)))
		}
		if best := slices.Index(costs, slices.Min(costs)); costs[best] < overBudget || growth*budget > c.budget/attemptPart {
			return orders[best]
		}
	}
	return orders[0]
}

const overBudget = math.MaxInt

// tryOrder compiles the targets, and returns what one observation costs beyond that: the one
// that a random labelling gives.
func (c *compiler) tryOrder(order []int, budget int) int {
	if c.order = order; !c.compileTargets(budget) {
		return overBudget
	}
	random, labels := rand.New(new(rand.PCG)), make([]int32, len(order))
	for label, width := range c.grounding.Circuit.Widths {
		labels[label] = random.Int32N(int32(width))
	}
	hold, fail := []circuit.Gate{}, []circuit.Gate{c.grounding.Violation()}
	for _, gate := range c.grounding.Targets() {
		if c.manager.Holds(c.gates.Compile(gate), labels) {
			hold = append(hold, gate)
		} else {
			fail = append(fail, gate)
		}
	}
	before := c.manager.Spent()
	if c.gates.Conjoin(hold, c.withoutRivals(fail, hold)); c.manager.Err() != nil {
		return overBudget
	}
	return c.manager.Spent() - before
}

// compileTargets starts afresh, and reports whether the diagrams of the target atoms and of the constraints fit.
func (c *compiler) compileTargets(budget int) bool {
	c.restart(budget)
	targets := c.grounding.Targets()
	for _, gate := range append(targets, c.grounding.Violation()) {
		c.gates.Compile(gate)
	}
	if c.rivals = nil; len(targets) > fewTargets && c.manager.Err() == nil {
		c.rivals = c.gates.Rivals(targets)
	}
	return c.manager.Err() == nil
}

func (c *compiler) restart(budget int) {
	c.manager = diagram.NewManager(c.grounding.Circuit.Widths, c.order, budget)
	c.gates, c.roomy, c.used = diagram.NewCompiler(c.manager, c.grounding.Circuit, nil), 0, false
}

// compile fails with diagram.ErrTooLarge past the budget.
func (c *compiler) compile(observation *sdk.Observation) (*diagram.Diagram, error) {
	hold, fail, err := c.grounding.Conditions(observation)
	if err != nil {
		return nil, err
	}
	if !c.unshared {
		if d, err := c.compileShared(hold, c.withoutRivals(fail, hold)); err == nil {
			return d, nil
		}
	}
	c.restart(c.budget) // which frees the memory
	residue, root := search.New(c.grounding.Circuit, c.order, hold, fail).Residue()
	manager := diagram.NewManager(residue.Widths, c.order, c.budget/attemptPart)
	return manager.Extract(diagram.NewCompiler(manager, residue, nil).Compile(root))
}

// compileShared conjoins the targets' own diagrams, which every observation shares.
func (c *compiler) compileShared(hold, fail []circuit.Gate) (*diagram.Diagram, error) {
	const spareWords = 1 << 20
	if c.roomy > 0 && c.manager.Words() > c.roomy {
		c.restart(c.budget)
	}
	d, err := c.manager.Extract(c.gates.Conjoin(hold, fail))
	if err != nil && c.used { // earlier work must not count against this diagram's budget
		c.restart(c.budget)
		d, err = c.manager.Extract(c.gates.Conjoin(hold, fail))
	}
	if c.used = true; c.roomy == 0 {
		c.roomy = 3*c.manager.Words() + spareWords
	}
	return d, err
}

// withoutRivals drops the gates that are sure to fail when the others hold. Proving that again
// for each observation would take a pass over the diagram for each value of a target.
func (c *compiler) withoutRivals(fail, hold []circuit.Gate) (needed []circuit.Gate) {
	if c.rivals == nil {
		return fail
	}
	winners := make([]circuit.Gate, 1+len(c.grounding.Targets())) // by run
	for _, gate := range hold {
		winners[c.rivals[gate]] = gate
	}
	for _, gate := range fail {
		if run := c.rivals[gate]; run == 0 || winners[run] == circuit.False || winners[run] == gate {
			needed = append(needed, gate)
		}
	}
	return needed
}
