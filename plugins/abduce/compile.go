package abduce

import (
	"fmt"
	"strings"

	"example.com/abl/sdk"
	"example.com/abl/sdk/logic/diagram"
	"example.com/abl/sdk/logic/ground"
)

// A compiler makes the diagrams of one grounding, and shares nodes between them.
type compiler struct {
	grounding *ground.Grounding
	order     []int
	budget    int
	manager   *diagram.Manager // nil before the first diagram
	gates     *diagram.Compiler
	roomy     int // the manager's size beyond which most of it is no longer wanted
}

func newCompiler(grounding *ground.Grounding, budget int) *compiler {
	return &compiler{grounding: grounding, order: grounding.Order(), budget: budget}
}

func (c *compiler) compile(observation *sdk.Observation) (*diagram.Diagram, error) {
	hold, fail, err := c.grounding.Conditions(observation)
	if err != nil {
		return nil, err
	}
	if c.manager != nil && c.manager.Words() < c.roomy {
		// Should earlier diagrams have used up the budget, this one gets a fresh manager below.
		if d, err := c.manager.Extract(c.gates.Conjoin(hold, fail)); err == nil {
			return d, nil
		}
	}
	c.manager = diagram.NewManager(c.grounding.Circuit.Widths, c.order, c.budget)
	c.gates = diagram.NewCompiler(c.manager, c.grounding.Circuit, nil)
	d, err := c.manager.Extract(c.gates.Conjoin(hold, fail))
	if err != nil {
		return nil, fmt.Errorf("explaining %s with %d labels: %w. The rules tie too many labels together at once: "+
			"state them as steps that each read a few labels, or raise abduction.nodes", describe(observation), len(c.order), err)
	}
	const spareWords = 1 << 20
	c.roomy = 3*c.manager.Words() + spareWords
	return d, nil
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
