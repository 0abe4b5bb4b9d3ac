package meta

import (
	"maps"
	"slices"

	"example.com/abl/plugins/induce/internal/facts"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/logic/bias"
)

// maxInstances bounds the clauses that the metarules stand for.
const maxInstances = 200_000

// An instantiation gives each atom of a metarule a pattern.
type instantiation struct {
	*language
	rule      logic.Rule
	variables []logic.Variable
	count     *int
}

func (l *language) instantiate() error {
	count := 0
	for _, metarule := range l.task.Bias.Metarules {
		in := instantiation{language: l, rule: metarule.Rule, variables: firstOrder(metarule.Rule), count: &count}
		if len(in.variables) > facts.MaxVariables {
			return in.rule.Pos.Errorf("a metarule may have at most %d variables", facts.MaxVariables)
		}
		for i := range l.space.Heads {
			chosen := map[string]string{}
			if head, ok := in.fit(*in.rule.Head, l.space.Heads, i, chosen); ok {
				in.complete(bias.Clause{Head: head, Types: typesWith(make([]string, len(in.variables)), head, l.space.Heads)}, chosen)
			}
		}
		if count > maxInstances {
			return in.rule.Pos.Errorf("the metarules up to here stand for more than %d rules; use fewer modes or shorter metarules", maxInstances)
		}
	}
	return nil
}

// firstOrder lists the variables that stay variables in an instance.
func firstOrder(rule logic.Rule) (variables []logic.Variable) {
	for _, term := range rule.Terms() {
		if v, ok := term.(logic.Variable); ok && !slices.Contains(variables, v) {
			variables = append(variables, v)
		}
	}
	return variables
}

func typesWith(types []string, literal bias.Literal, patterns []bias.Pattern) []string {
	types = slices.Clone(types)
	for i, v := range literal.Variables {
		if types[v] == "" || types[v] == bias.AnyType {
			types[v] = patterns[literal.Pattern].Types[i]
		}
	}
	return types
}

func (in instantiation) complete(c bias.Clause, chosen map[string]string) {
	if len(c.Body) == len(in.rule.Body) {
		*in.count++
		if key := in.keyer.Key(c.Head, c.Body); !in.seen[string(key)] {
			in.seen[string(key)] = true
			in.addStart(c)
		}
		return
	}
	outline := in.rule.Body[len(c.Body)]
	for i := 0; i < len(in.space.Bodies) && *in.count <= maxInstances; i++ {
		more := maps.Clone(chosen)
		literal, ok := in.fit(outline.Formula.(logic.Atom), in.space.Bodies, i, more)
		if literal.Negated = outline.Sign == logic.Not; ok && (!literal.Negated || in.sources[i] != nil) {
			in.complete(bias.Clause{Head: c.Head, Body: append(slices.Clip(c.Body), literal), Types: typesWith(c.Types, literal, in.space.Bodies)}, more)
		}
	}
}

// fit matches an atom of the metarule with a pattern, and adds what it chooses for names and constants.
func (in instantiation) fit(outline logic.Atom, patterns []bias.Pattern, i int, chosen map[string]string) (bias.Literal, bool) {
	choose := func(name, value string) bool {
		if chosen[name] == "" {
			chosen[name] = value
		}
		return chosen[name] == value
	}
	literal := bias.Literal{Pattern: i}
	atom, ok := patterns[i].Literal.Formula.(logic.Atom)
	name := atom.Predicate().Name
	ok = ok && (name == outline.Name || bias.IsOpen(outline.Name) && choose(outline.Name, name))
	ok = ok && slices.EqualFunc(outline.Args, atom.Args, func(place, arg logic.Term) bool {
		if v, isVariable := place.(logic.Variable); isVariable {
			_, takesVariable := arg.(logic.Variable)
			literal.Variables = append(literal.Variables, slices.Index(in.variables, v))
			return takesVariable
		}
		_, isOpen := bias.OpenConstant(place)
		return logic.IsValue(arg) && (isOpen && choose(place.String(), arg.String()) || logic.Compare(place, arg) == 0)
	})
	return literal, ok
}
