package check

import (
	"maps"
	"slices"

	"example.com/abl/host/task"
	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
)

// A valueSet is some values, by their text, or all values.
type valueSet struct {
	all    bool
	values map[string]bool
}

var anything = valueSet{all: true}

// valuesOf returns what a term without variables may stand for.
func valuesOf(term logic.Term) valueSet {
	if !logic.IsValue(term) {
		return anything
	}
	return valueSet{values: map[string]bool{term.String(): true}}
}

func (s valueSet) has(value string) bool { return s.all || s.values[value] }

func (s *valueSet) add(more valueSet) (grew bool) {
	if s.all || more.all {
		grew, *s = !s.all, anything
		return grew
	}
	before := len(s.values)
	if s.values == nil {
		s.values = map[string]bool{}
	}
	maps.Copy(s.values, more.values)
	return len(s.values) > before
}

func (s valueSet) within(other valueSet) valueSet {
	if s.all {
		return other
	}
	common := maps.Clone(s.values)
	maps.DeleteFunc(common, func(value string, _ bool) bool { return !other.has(value) })
	return valueSet{values: common}
}

// demand says, of each predicate that bears on a target or a constraint, which values of its arguments can.
// It errs towards more.
type demand struct {
	wanted map[sdk.Predicate][]valueSet
	facts  map[place]valueSet // what the heads of rules and the contexts can put there
}

func (c *checker) checkSlotsAreRead(p *program) {
	if known := c.knownPredicates(p); !slices.ContainsFunc(c.knowledge.Targets, func(target sdk.Predicate) bool { return known[target] }) {
		return // the rules are yet to be written, which is an error already
	}
	d := c.findDemand(p)
	var reported []string
	for _, table := range c.task.Tables {
		for _, slot := range table.Slots {
			reads := func(concept int) bool {
				wanted := d.wanted[task.ConceptPredicate(c.knowledge.Concepts[concept])]
				return wanted != nil && wanted[0].has(slot.Name)
			}
			if !slices.ContainsFunc(slot.Concepts, reads) && !slices.Contains(reported, slot.Name) {
				reported = append(reported, slot.Name)
				c.warnings.Addf(table.Origin, "no rule that leads to a target can read the slot %s; if that column holds no items, list it in ignore", slot.Name)
			}
		}
	}
}

func (c *checker) findDemand(p *program) *demand {
	d := &demand{wanted: map[sdk.Predicate][]valueSet{}, facts: factValues(p)}
	roots := slices.Clone(c.knowledge.Targets)
	for _, atom := range modeAtoms(p.bias.Bodies) {
		roots = append(roots, atom.Predicate())
	}
	for _, root := range roots {
		d.wanted[root] = slices.Repeat([]valueSet{anything}, root.Arity)
	}
	untilSettled(func() (changed bool) {
		for _, rule := range p.rules {
			changed = d.follow(rule) || changed
		}
		return changed
	})
	return d
}

func factValues(p *program) map[place]valueSet {
	facts := map[place]valueSet{}
	add := func(atom logic.Atom, isFact bool) {
		for at, term := range places(atom) {
			set := facts[at]
			if set.add(valuesOf(term)); !isFact {
				set = anything
			}
			facts[at] = set
		}
	}
	for _, rule := range p.rules {
		if rule.Head != nil && rule.Head.Predicate() != task.ItemPredicate && rule.Head.Predicate() != task.ClassPredicate {
			add(*rule.Head, true)
		}
	}
	for _, atoms := range p.contexts {
		for _, atom := range atoms {
			add(atom, true)
		}
	}
	for _, atom := range modeAtoms(p.bias.Heads) {
		add(atom, false)
	}
	return facts
}

// follow passes the demand for a rule's head on to its body.
func (d *demand) follow(rule logic.Rule) (changed bool) {
	if rule.Head != nil {
		if _, wanted := d.wanted[rule.Head.Predicate()]; !wanted {
			return false
		}
	}
	for _, atom := range rule.BodyAtoms() {
		sets, known := d.wanted[atom.Predicate()]
		if !known {
			sets, changed = make([]valueSet, len(atom.Args)), true
			d.wanted[atom.Predicate()] = sets
		}
		for i, term := range atom.Args {
			changed = sets[i].add(d.valuesIn(rule, term)) || changed
		}
	}
	return changed
}

func (d *demand) valuesIn(rule logic.Rule, term logic.Term) valueSet {
	variable, ok := term.(logic.Variable)
	if !ok {
		return valuesOf(term)
	}
	values := anything
	if rule.Head != nil {
		for at, argument := range places(*rule.Head) {
			if isVariable(argument, variable) {
				values = values.within(d.wanted[at.predicate][at.argument])
			}
		}
	}
	for at := range bindings(rule.Body, variable) {
		if facts, known := d.facts[at]; known {
			values = values.within(facts)
		}
	}
	return values
}
