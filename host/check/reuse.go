package check

import (
	"slices"
	"strings"

	"example.com/abl/host/task"
	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
)

// Reuse checks other rules against a run's concepts and some examples. The slots are all that the run and the
// examples have. The expected predicates are those that the run's own rules leave to an example's context.
func Reuse(knowledge sdk.Knowledge, slots []sdk.Slot, examples []task.Example, expected []sdk.Predicate) *Report {
	if knowledge.Opaque() {
		return new(Report)
	}
	knowledge.Targets = nil // a run may lack rules for one of its own
	problem := &task.Problem{Knowledge: knowledge, New: make([]task.NewClasses, len(knowledge.Concepts)), Train: examples}
	c := &checker{
		task:    &task.Task{Spec: &task.Spec{File: "--knowledge"}, Problem: problem, Key: &task.Key{}, Tables: []task.Table{{Slots: slots}}},
		problem: problem, knowledge: &problem.Knowledge,
	}
	if p := c.readProgram(); p != nil {
		c.checkConceptsExist(p, expected)
		c.checkPredicates(p)
		c.checkNames(p)
	}
	return &Report{Errors: c.errors.Findings(), Warnings: c.warnings.Findings()}
}

// checkConceptsExist refuses to take a concept that the run never learned for one that never holds.
func (c *checker) checkConceptsExist(p *program, expected []sdk.Predicate) {
	known := c.knownPredicates(p)
	var concepts []string
	for _, concept := range c.knowledge.Concepts {
		concepts = append(concepts, usage(concept))
	}
	for _, rule := range p.rules {
		for _, literal := range rule.Literals() {
			atom, isAtom := literal.Formula.(logic.Atom)
			predicate, log := atom.Predicate(), &c.errors
			if !isAtom || known[predicate] || slices.Contains(expected, predicate) || c.namesConcept(predicate) {
				continue
			}
			if p.declares(predicate) {
				log = &c.warnings
			}
			log.Addf(literal.Pos.String(), "the run has no concept %s, and no rule or context gives it; the run perceives %s%s",
				predicate, strings.Join(concepts, ", "), nearestPredicate(predicate, known))
		}
	}
}

// namesConcept holds whatever the arguments, which checkNames counts.
func (c *checker) namesConcept(predicate sdk.Predicate) bool {
	return slices.ContainsFunc(c.knowledge.Concepts, func(concept sdk.Concept) bool { return concept.Name == predicate.Name })
}

func (p *program) declares(predicate sdk.Predicate) bool {
	return slices.ContainsFunc(p.written.Directives, func(d logic.Directive) bool {
		return d.Name == "#defined" && d.Predicate != nil && *d.Predicate == predicate
	})
}
