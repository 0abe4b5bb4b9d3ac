package check

import (
	"slices"
	"strings"

	"example.com/abl/host/task"
	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/logic/analysis"
	"example.com/abl/sdk/mistake"
)

// A domain is all that some places can hold: slots, or the classes of a concept.
type domain struct {
	noun    string // such as "a class of colour"
	values  []string
	isSlots bool
	mayGrow bool // by found classes
}

func (d *domain) lacks(term logic.Term) bool {
	return logic.IsValue(term) && !slices.Contains(d.values, term.String()) && (!d.mayGrow || !task.IsFoundClass(term.String()))
}

// advice names the nearest value, or else the first few.
func (d *domain) advice(term logic.Term) string {
	const shown = 12
	if nearest := nearMiss(term, d.values); nearest != "" {
		return nearest
	}
	if len(d.values) > shown {
		return "; those are " + strings.Join(d.values[:shown], ", ") + ", ..."
	}
	return "; those are " + strings.Join(d.values, ", ")
}

// nearMiss suggests what a word is a slip for. Numbers and short names are all near each other.
func nearMiss(term logic.Term, values []string) string {
	if _, isNumber := term.(logic.Number); isNumber || len(logic.NameOfTerm(term)) < 3 {
		return ""
	}
	return mistake.Suggest(term.String(), values)
}

type domains map[place]*domain

// ofVariable returns a domain that a variable of a body is confined to, or nil.
func (ds domains) ofVariable(body []logic.Literal, term logic.Term) *domain {
	if variable, ok := term.(logic.Variable); ok {
		for at := range bindings(body, variable) {
			if ds[at] != nil {
				return ds[at]
			}
		}
	}
	return nil
}

// slotsWith lists the slots of all tables that have a concept, or all of them for a negative one.
func (c *checker) slotsWith(concept int) (slots []string) {
	for _, table := range c.task.Tables {
		for _, slot := range table.Slots {
			if (concept < 0 || slices.Contains(slot.Concepts, concept)) && !slices.Contains(slots, slot.Name) {
				slots = append(slots, slot.Name)
			}
		}
	}
	return slots
}

// inferDomains starts from the given predicates, and follows the rules that pass their arguments on.
func (c *checker) inferDomains(p *program) domains {
	ds := domains{}
	slots := &domain{noun: "a slot of the tables", values: c.slotsWith(-1), isSlots: true}
	if p.derived[task.ItemPredicate] == nil {
		ds[place{task.ItemPredicate, 0}] = slots
	}
	concepts := &domain{noun: "a concept"}
	if p.derived[task.ClassPredicate] == nil {
		ds[place{task.ClassPredicate, 0}] = concepts
	}
	for i, concept := range c.knowledge.Concepts {
		predicate := task.ConceptPredicate(concept)
		concepts.values = append(concepts.values, concept.Name)
		ds[place{predicate, 0}] = slots
		if own := c.slotsWith(i); len(own) < len(slots.values) {
			ds[place{predicate, 0}] = &domain{noun: "a slot with the concept " + concept.Name, values: own, isSlots: true}
		}
		ds[place{predicate, 1}] = &domain{noun: "a class of " + concept.Name, values: concept.Classes, mayGrow: c.problem.New[i].Possible()}
	}
	untilSettled(func() (changed bool) {
		for predicate, rules := range p.derived {
			if p.contexts[predicate] == nil && !p.learnable(predicate) {
				changed = ds.inherit(predicate, rules) || changed
			}
		}
		return changed
	})
	return ds
}

// inherit gives a predicate's places the domains on which all its rules agree.
func (ds domains) inherit(predicate sdk.Predicate, rules []logic.Rule) (changed bool) {
	for i := range predicate.Arity {
		first := ds.ofVariable(rules[0].Body, rules[0].Head.Args[i])
		differs := func(rule logic.Rule) bool { return ds.ofVariable(rule.Body, rule.Head.Args[i]) != first }
		if at := (place{predicate, i}); ds[at] == nil && first != nil && !slices.ContainsFunc(rules, differs) {
			ds[at], changed = first, true
		}
	}
	return changed
}

// checkNames finds slots and classes that the rules name but that do not exist, and variables used once.
func (c *checker) checkNames(p *program) {
	ds := c.inferDomains(p)
	for _, rule := range p.rules {
		for _, literal := range rule.Literals() {
			switch formula := literal.Formula.(type) {
			case logic.Atom:
				c.checkArguments(formula, where(rule, literal.Pos), ds)
			case logic.Comparison:
				c.checkEquality(rule, formula, where(rule, literal.Pos), ds)
			}
		}
	}
	c.checkMisspeltHeads(p, ds)
	for _, rule := range p.written.Rules {
		c.checkSingletons(rule, ds)
	}
}

func (c *checker) checkArguments(atom logic.Atom, position string, ds domains) {
	for at, term := range places(atom) {
		if d := ds[at]; d != nil && d.lacks(term) {
			c.errors.Addf(position, "in %s, %s is not %s%s", atom, term, d.noun, d.advice(term))
		}
	}
}

func (c *checker) checkEquality(rule logic.Rule, comparison logic.Comparison, position string, ds domains) {
	if comparison.Op != logic.Equal && comparison.Op != logic.NotEqual {
		return
	}
	for _, sides := range [][2]logic.Term{{comparison.Left, comparison.Right}, {comparison.Right, comparison.Left}} {
		if d := ds.ofVariable(rule.Body, sides[0]); d != nil && d.lacks(sides[1]) {
			c.warnings.Addf(position, "in %s, %s is not %s%s", comparison, sides[1], d.noun, d.advice(sides[1]))
		}
	}
}

// checkMisspeltHeads looks at the predicates in which rules look classes up. These may well hold more
// than the classes, so it only warns of a word that is close to a class which the predicate lacks.
func (c *checker) checkMisspeltHeads(p *program, ds domains) {
	seen := map[place]bool{}
	for _, rule := range p.rules {
		for _, variable := range rule.Variables() {
			d := ds.ofVariable(rule.Body, variable)
			for at := range bindings(rule.Body, variable) {
				if d != nil && !d.isSlots && !seen[at] {
					seen[at] = true
					c.checkLookup(p.derived[at.predicate], at.argument, d)
				}
			}
		}
	}
}

func (c *checker) checkLookup(rules []logic.Rule, argument int, d *domain) {
	absent := slices.Clone(d.values)
	for _, rule := range rules {
		name := rule.Head.Args[argument].String()
		absent = slices.DeleteFunc(absent, func(class string) bool { return class == name })
	}
	for _, rule := range rules {
		if term := rule.Head.Args[argument]; d.lacks(term) {
			if nearest := nearMiss(term, absent); nearest != "" {
				c.warnings.Addf(where(rule, rule.Pos), "in %s, %s is not %s%s", rule.Head, term, d.noun, nearest)
			}
		}
	}
}

func (c *checker) checkSingletons(rule logic.Rule, ds domains) {
	for _, variable := range analysis.Singletons(rule) {
		// One that no positive atom binds is unsafe, and is reported as that.
		if inPositiveAtom(rule.Literals(), variable) {
			c.warnOfSingleton(rule, variable, ds.ofVariable(rule.Literals(), variable))
		}
	}
}

func inPositiveAtom(literals []logic.Literal, variable logic.Variable) bool {
	return slices.ContainsFunc(literals, func(literal logic.Literal) bool {
		atom, ok := literal.Formula.(logic.Atom)
		return ok && literal.Sign == logic.Positive && slices.Contains(logic.Variables(atom.Terms()...), variable)
	})
}

func (c *checker) warnOfSingleton(rule logic.Rule, variable logic.Variable, d *domain) {
	meant := -1
	if d != nil {
		meant = slices.IndexFunc(d.values, func(value string) bool { return strings.EqualFold(task.ClassName(value), string(variable)) })
	}
	switch {
	case meant >= 0:
		c.warnings.Addf(rule.Pos.String(), "the variable %s is used once, so it matches anything; did you mean %s, which is %s?",
			variable, d.values[meant], d.noun)
	case d == nil || !d.isSlots: // a lone variable for a slot is the usual way to say "some item"
		c.warnings.Addf(rule.Pos.String(), "the variable %s is used once, so it matches anything; write _ if that is meant", variable)
	}
}
