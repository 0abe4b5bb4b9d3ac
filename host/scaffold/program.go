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
	used    []sdk.Predicate          // in a body
	given   map[sdk.Predicate]bool   // by anything but perception
	links   map[place][]place        // that share a variable in some rule
	facts   map[string]sdk.Predicate // by the header of the column that gives them
}

// A place is an argument of a predicate.
type place struct {
	predicate sdk.Predicate
	argument  int
}

// readProgram also names the reasoner that the rules need, if the default cannot read them.
func readProgram(paths []string, biasPath string, train *task.Sheet) (p *program, reasoner string, err error) {
	p = &program{given: map[sdk.Predicate]bool{task.ItemPredicate: true, task.ClassPredicate: true}, links: map[place][]place{}, facts: map[string]sdk.Predicate{}}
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
	for _, column := range train.Columns {
		p.addFacts(column, train.ByName)
	}
	return p, "", err
}

func (p *program) add(written *logic.Program) (err error) {
	p.rules, err = written.Expand()
	for _, rule := range p.rules {
		p.used = append(p.used, each(rule.BodyAtoms(), logic.Atom.Predicate)...)
		p.link(rule)
		if rule.Head == nil {
			continue
		}
		if p.given[rule.Head.Predicate()] = true; len(rule.Body) > 0 {
			p.derived = append(p.derived, rule.Head.Predicate())
		}
	}
	p.used, p.derived = distinct(p.used), distinct(p.derived)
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

// reads reports whether the rules use a predicate of some arity that has a column's name and that they do not define.
func (p *program) reads(column *task.Column, arity int) (sdk.Predicate, bool) {
	name, _, _ := strings.Cut(strings.TrimPrefix(strings.ToLower(column.Header), "context."), "(") // a unit may follow
	for _, used := range p.used {
		if used.Arity == arity && alike(used.Name, name) && !p.given[used] {
			return used, true
		}
	}
	return sdk.Predicate{}, false
}

// addFacts notes what a column gives the rules.
func (p *program) addFacts(column *task.Column, byName bool) {
	if predicate, is := p.reads(column, 1); is && (!byName || !column.NamesItems) {
		p.given[predicate], p.facts[column.Header] = true, predicate
	}
	if !isContext(column) {
		return
	}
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

// perceived lists the predicates that have the form of a concept, and that nothing else gives.
func (p *program) perceived() []sdk.Predicate {
	return where(p.used, func(used sdk.Predicate) bool {
		return !p.given[used] && isConceptName(used.Name) && (used.Arity == 1 || used.Arity == 2)
	})
}

// conclusions lists the predicates that the rules show, or else those that they derive and do not use.
func (p *program) conclusions() []sdk.Predicate {
	if shown := where(p.shown, func(one sdk.Predicate) bool { return slices.Contains(p.derived, one) }); len(shown) > 0 {
		return shown
	}
	return without(p.derived, p.used...)
}

func atomsOf(rule logic.Rule) []logic.Atom {
	if rule.Head == nil {
		return rule.BodyAtoms()
	}
	return append(rule.BodyAtoms(), *rule.Head)
}

func (p *program) link(rule logic.Rule) {
	first := map[logic.Variable]place{}
	for _, atom := range atomsOf(rule) {
		for i, term := range atom.Args {
			variable, is := term.(logic.Variable)
			if !is || variable == logic.Anonymous {
				continue
			}
			at := place{atom.Predicate(), i}
			if other, met := first[variable]; met {
				p.links[at], p.links[other] = append(p.links[at], other), append(p.links[other], at)
			} else {
				first[variable] = at
			}
		}
	}
}

// linked adds to some places all those that share a variable with them, directly or not.
func (p *program) linked(queue ...place) map[place]bool {
	reached := map[place]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		if at := queue[0]; !reached[at] {
			reached[at], queue = true, append(queue, p.links[at]...)
		}
	}
	return reached
}

// namesAt lists the constants that the rules have in some places, in order, as a table would write them.
func (p *program) namesAt(places map[place]bool) (names []string) {
	for _, rule := range p.rules {
		for _, atom := range atomsOf(rule) {
			for i, term := range atom.Args {
				if places[place{atom.Predicate(), i}] {
					names = append(names, namesIn(term)...)
				}
			}
		}
	}
	return distinct(names)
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

// readsAnySlot reports whether a rule has a variable for a slot, and so may read those that none names.
func (p *program) readsAnySlot() bool {
	concepts := p.perceived()
	return slices.ContainsFunc(p.rules, func(rule logic.Rule) bool {
		return slices.ContainsFunc(rule.BodyAtoms(), func(atom logic.Atom) bool {
			return slices.Contains(concepts, atom.Predicate()) && !logic.IsValue(atom.Args[0])
		})
	})
}
