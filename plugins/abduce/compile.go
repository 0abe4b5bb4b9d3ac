package abduce

import (
	"fmt"
	"slices"
	"strings"

	"example.com/abl/sdk"
	"example.com/abl/sdk/logic/circuit"
	"example.com/abl/sdk/logic/diagram"
	"example.com/abl/sdk/logic/ground"
)

// A compiler makes the diagrams of one grounding, and shares nodes between them.
type compiler struct {
	grounding *ground.Grounding
	order     []int
	budget    int
	manager   *diagram.Manager
	gates     *diagram.Compiler
	rivals    map[circuit.Gate]int // target atoms with one number, other than 0, exclude each other
	roomy     int                  // the manager's size beyond which most of it is no longer wanted
}

// fewTargets is the number of target atoms up to which it does not pay to look for rivals.
const fewTargets = 8

func newCompiler(grounding *ground.Grounding, budget int) *compiler {
	c := &compiler{grounding: grounding, order: grounding.Order(), budget: budget}
	c.restart()
	if targets := grounding.Targets(); len(targets) > fewTargets {
		if c.rivals = c.gates.Rivals(targets); c.manager.Err() != nil {
			c.rivals = nil
		}
	}
	return c
}

func (c *compiler) restart() {
	c.manager = diagram.NewManager(c.grounding.Circuit.Widths, c.order, c.budget)
	c.gates, c.roomy = diagram.NewCompiler(c.manager, c.grounding.Circuit, nil), 0
}

func (c *compiler) compile(observation *sdk.Observation) (*diagram.Diagram, error) {
	hold, fail, err := c.grounding.Conditions(observation)
	if err != nil {
		return nil, err
	}
	fail = c.withoutRivals(fail, hold)
	if c.roomy > 0 && c.manager.Words() > c.roomy {
		c.restart()
	}
	fresh := c.roomy == 0 && c.rivals == nil && c.manager.Err() == nil
	d, err := c.manager.Extract(c.gates.Conjoin(hold, fail))
	if err != nil && !fresh { // earlier work must not count against this diagram's budget
		c.restart()
		d, err = c.manager.Extract(c.gates.Conjoin(hold, fail))
	}
	if err != nil {
		return nil, fmt.Errorf("explaining %s with %d labels: %w. The rules tie too many labels together at once: "+
			"state them as steps that each read a few labels, or raise abduction.nodes", describe(observation), len(c.order), err)
	}
	if c.roomy == 0 {
		const spareWords = 1 << 20
		c.roomy = 3*c.manager.Words() + spareWords
	}
	return d, nil
}

// withoutRivals drops the gates that are sure to fail when the others hold. Proving that again
// for each observation would take a pass over the diagram for each value of a target.
func (c *compiler) withoutRivals(fail, hold []circuit.Gate) []circuit.Gate {
	winners := map[int]circuit.Gate{}
	for _, gate := range hold {
		if run := c.rivals[gate]; run > 0 {
			winners[run] = gate
		}
	}
	return slices.DeleteFunc(fail, func(gate circuit.Gate) bool {
		winner, ok := winners[c.rivals[gate]]
		return ok && winner != gate
	})
}

func describe(observation *sdk.Observation) string {
	switch {
	case observation == nil:
		return "the constraints"
	case len(observation.True) == 0:
		return fmt.Sprintf("the absence of %v", observation.Predicates)
	}
	return fmt.Sprintf("%.100q", strings.Join(observation.True, " "))
}
