package scaffold

import (
	"errors"
	"slices"
	"strings"

	"example.com/abl/host/task"
	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/logic/bias"
)

// mostInRange bounds the integers that a range such as 0..9 is taken to name.
const mostInRange = 1000

// A program is what the user's rules tell of their task. It is empty if they gave none.
type program struct {
	rules   []logic.Rule
	derived []sdk.Predicate // by a rule with a body, or by the bias
	shown   []sdk.Predicate
	given   map[sdk.Predicate]bool // by anything but perception
}

// A place is an argument of a predicate.
type place struct {
	predicate sdk.Predicate
	argument  int
}

// readProgram also names the reasoner that the rules need, if the default cannot read them.
func readProgram(paths []string, biasPath string, train *task.Sheet) (p *program, reasoner string, err error) {
	p = &program{given: map[sdk.Predicate]bool{task.ItemPredicate: true, task.ClassPredicate: true}}
	sources, dialect, err := task.ReadKnowledge(paths, "prolog") // which takes any text
	if err != nil || dialect == sdk.Prolog {
		return p, "prolog", err
	}
	written, err := logic.ParseSources(sources...)
	if errors.Is(err, logic.ErrNeedsSolver) {
		return p, "clingo", nil
	}
	if err == nil {
		err = p.add(written)
	}
	if err == nil && biasPath != "" {
		err = p.addBias(biasPath)
	}
	for _, column := range where(train.Columns, isContext) {
		p.addContexts(column)
	}
	return p, "", err
}

func (p *program) add(written *logic.Program) (err error) {
	p.rules, err = written.Expand()
	for _, rule := range p.rules {
		if rule.Head == nil {
			continue
		}
		head := rule.Head.Predicate()
		if p.given[head] = true; len(rule.Body) > 0 && !slices.Contains(p.derived, head) {
			p.derived = append(p.derived, head)
		}
	}
	for _, directive := range written.Directives {
		if directive.Predicate != nil && directive.Name == "#show" {
			p.shown = append(p.shown, *directive.Predicate)
		} else if directive.Predicate != nil {
			p.given[*directive.Predicate] = true
		}
	}
	return err
}

func (p *program) addBias(path string) error {
	sources, _, err := task.ReadKnowledge([]string{path}, "prolog")
	if err != nil {
		return err
	}
	modes, err := bias.Parse(sources[0])
	if err != nil {
		return err
	}
	for _, head := range modes.Defines() {
		if !p.given[head] {
			p.given[head], p.derived = true, append(p.derived, head)
		}
	}
	return nil
}

func (p *program) addContexts(column *task.Column) {
	for _, cell := range column.Values {
		for _, fact := range factsIn(cell) {
			p.given[fact.Predicate()] = true
		}
	}
}

func factsIn(cell string) (facts []logic.Atom) {
	written, err := logic.Parse("", strings.TrimSuffix(cell, ".")+".")
	if err != nil {
		return nil
	}
	for _, rule := range written.Rules {
		if rule.Head != nil {
			facts = append(facts, *rule.Head)
		}
	}
	return facts
}

func isContext(column *task.Column) bool {
	return strings.EqualFold(column.Header, "context") && slices.ContainsFunc(column.Values, func(cell string) bool { return factsIn(cell) != nil })
}

func (p *program) used() (predicates []sdk.Predicate) {
	for _, rule := range p.rules {
		for _, atom := range rule.BodyAtoms() {
			if !slices.Contains(predicates, atom.Predicate()) {
				predicates = append(predicates, atom.Predicate())
			}
		}
	}
	return predicates
}

// perceived lists the predicates that have the form of a concept, and that nothing else gives.
func (p *program) perceived() []sdk.Predicate {
	return where(p.used(), func(used sdk.Predicate) bool {
		return !p.given[used] && isConceptName(used.Name) && (used.Arity == 1 || used.Arity == 2)
	})
}

// conclusions lists the predicates that the rules show, or else those that they derive and do not use.
func (p *program) conclusions() []sdk.Predicate {
	if shown := where(p.shown, func(one sdk.Predicate) bool { return slices.Contains(p.derived, one) }); len(shown) > 0 {
		return shown
	}
	return without(p.derived, p.used()...)
}

func atomsOf(rule logic.Rule) []logic.Atom {
	if rule.Head == nil {
		return rule.BodyAtoms()
	}
	return append(rule.BodyAtoms(), *rule.Head)
}

// linked adds to some places all those that share a variable with them, directly or not.
func (p *program) linked(start ...place) map[place]bool {
	var groups [][]place
	for _, rule := range p.rules {
		byVariable := map[logic.Variable][]place{}
		for _, atom := range atomsOf(rule) {
			for i, term := range atom.Args {
				if variable, is := term.(logic.Variable); is && variable != logic.Anonymous {
					byVariable[variable] = append(byVariable[variable], place{atom.Predicate(), i})
				}
			}
		}
		for _, group := range byVariable {
			groups = append(groups, group)
		}
	}
	reached := map[place]bool{}
	for len(start) > 0 {
		at := start[0]
		if start = start[1:]; !reached[at] {
			reached[at] = true
			start = append(start, slices.Concat(where(groups, func(group []place) bool { return slices.Contains(group, at) })...)...)
		}
	}
	return reached
}

// namesAt lists the constants that the rules have in some places, in order, as a table would write them.
func (p *program) namesAt(places map[place]bool) (names []string) {
	listed := map[string]bool{}
	for _, rule := range p.rules {
		for _, atom := range atomsOf(rule) {
			for i, term := range atom.Args {
				if !places[place{atom.Predicate(), i}] {
					continue
				}
				for _, name := range namesIn(term) {
					if !listed[name] {
						listed[name], names = true, append(names, name)
					}
				}
			}
		}
	}
	return names
}

func namesIn(term logic.Term) (names []string) {
	if span, is := term.(logic.Interval); is {
		low, isLow := span.Low.(logic.Number)
		high, isHigh := span.High.(logic.Number)
		for n := int(low); isLow && isHigh && n <= int(high) && int(high)-int(low) < mostInRange; n++ {
			names = append(names, logic.Number(n).String())
		}
	} else if name := logic.NameOfTerm(term); logic.TermOfName(name).String() == term.String() && !task.IsFoundClass(name) {
		names = []string{name}
	}
	return names
}

func (p *program) classPlaces(concept string) map[place]bool {
	return p.linked(place{sdk.Predicate{Name: concept, Arity: 2}, 1})
}

// slots lists the slots that the rules name.
func (p *program) slots() []string {
	return where(p.namesAt(p.linked(each(p.perceived(), func(concept sdk.Predicate) place { return place{concept, 0} })...)),
		func(name string) bool { return isInteger(name) || logic.IsIdentifier(name) })
}
