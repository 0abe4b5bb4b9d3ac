package check

import "example.com/abl/sdk"

// checkOpaque stands in for the checks of the rules, when only the reasoner can read them.
func (c *checker) checkOpaque() {
	spec, why := c.task.Spec, "the reasoner alone can read this program"
	if c.knowledge.Dialect == sdk.NoProgram {
		why = "this reasoner reads no program"
	}
	if c.problem.Bias != nil || len(c.problem.Rules.Pinned) > 0 {
		c.errors.Addf(spec.Position("bias"), "rules cannot be learned, since %s; drop the bias, or keep to the rules that the default reasoner takes", why)
	}
	if len(spec.Inherited().Added) > 0 {
		c.errors.Addf(spec.Position("knowledge"), "the earlier run's rules cannot be added, since %s", why)
	}
	if c.task.Key.Reference != nil {
		c.warnings.Addf(spec.Position("reference"), "the reference will not be compared, since %s", why)
	}
	if c.knowledge.Dialect == sdk.NoProgram && spec.Says("knowledge") {
		c.warnings.Addf(spec.Position("knowledge"), "the rules are not used, since %s", why)
	}
}
