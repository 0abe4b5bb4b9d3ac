package check

import (
	"maps"
	"slices"

	"example.com/abl/host/task"
	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/logic/analysis"
	"example.com/abl/sdk/mistake"
)

// checkPredicates finds the predicates that are used but can never hold, and rules that are unsafe or override perception.
func (c *checker) checkPredicates(p *program) {
	known := c.knownPredicates(p)
	for _, target := range c.knowledge.Targets {
		if !known[target] {
			c.errors.Addf(c.task.Spec.Position("targets"), "no rule derives the target %s, and no bias lets one be learned%s",
				target, nearestPredicate(target, known))
		}
	}
	for _, directive := range p.written.Directives {
		if directive.Name == "#defined" && directive.Predicate != nil {
			known[*directive.Predicate] = true
		}
	}
	for _, rule := range p.rules {
		if err := analysis.Safe(rule); err != nil {
			c.fail(err, where(rule, rule.Pos))
		}
		if rule.Head != nil && c.conceptOf(rule.Head.Predicate()) >= 0 {
			c.errors.Addf(where(rule, rule.Pos), "%s is a concept, which perception decides, so no rule may derive it", rule.Head.Predicate())
		}
		for _, literal := range rule.Literals() {
			c.checkDefined(literal.Formula, where(rule, literal.Pos), known)
		}
	}
	for _, mode := range p.bias.Bodies {
		c.checkDefined(mode.Formula, mode.Pos.String(), known)
	}
}

func (c *checker) knownPredicates(p *program) map[sdk.Predicate]bool {
	known := map[sdk.Predicate]bool{task.ItemPredicate: true, task.ClassPredicate: true}
	for _, concept := range c.knowledge.Concepts {
		known[task.ConceptPredicate(concept)] = true
	}
	for _, predicate := range slices.Concat(slices.Collect(maps.Keys(p.derived)), slices.Collect(maps.Keys(p.contexts)), p.bias.Defines()) {
		known[predicate] = true
	}
	return known
}

func (c *checker) checkDefined(formula logic.Formula, position string, known map[sdk.Predicate]bool) {
	atom, ok := formula.(logic.Atom)
	if !ok || known[atom.Predicate()] {
		return
	}
	predicate := atom.Predicate()
	for _, concept := range c.knowledge.Concepts {
		if concept.Name == predicate.Name {
			c.errors.Addf(position, "%s has the wrong number of arguments: the concept is written %s", atom, usage(concept))
			return
		}
	}
	c.warnings.Addf(position, "no rule, context or concept gives %s, so it never holds%s", predicate, nearestPredicate(predicate, known))
}

func usage(concept sdk.Concept) string {
	if len(concept.Classes) == 0 {
		return concept.Name + "(Slot)"
	}
	return concept.Name + "(Slot,Class)"
}

// conceptOf returns the index of the concept that has a predicate, or -1.
func (c *checker) conceptOf(predicate sdk.Predicate) int {
	return slices.IndexFunc(c.knowledge.Concepts, func(concept sdk.Concept) bool { return task.ConceptPredicate(concept) == predicate })
}

func nearestPredicate(to sdk.Predicate, known map[sdk.Predicate]bool) string {
	var names []string
	for predicate := range known {
		names = append(names, predicate.String())
	}
	slices.Sort(names)
	return mistake.Suggest(to.String(), names)
}
