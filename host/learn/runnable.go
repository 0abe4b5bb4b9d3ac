package learn

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/logic/analysis"
	"example.com/abl/sdk/logic/bias"
)

// runnable orders a hypothesis for Prolog: each predicate's clauses together, base cases first, and
// each call after those that bind its inputs. Where the background is pure, so that order cannot
// change the answers, a recursive call also comes last and a call shares a variable if it can.
func runnable(rules []logic.Rule, modes *bias.Bias, pure bool) []logic.Rule {
	o := orderer{graph: analysis.NewGraph(rules), directions: map[sdk.Predicate][]bias.Direction{}, pure: pure}
	for _, mode := range slices.Concat(modes.Heads, modes.Bodies) {
		if atom, ok := mode.Formula.(logic.Atom); ok && len(mode.Directions) == len(atom.Args) {
			o.directions[atom.Predicate()] = mode.Directions
		}
	}
	ordered, predicates := make([]logic.Rule, len(rules)), modes.Defines()
	for i, rule := range rules {
		ordered[i], predicates = renamed(o.order(rule)), append(predicates, rule.Head.Predicate())
	}
	slices.SortStableFunc(ordered, func(a, b logic.Rule) int {
		place := func(rule logic.Rule) int { return slices.Index(predicates, rule.Head.Predicate()) }
		return cmp.Or(cmp.Compare(place(a), place(b)), cmp.Compare(o.recursiveCalls(a), o.recursiveCalls(b)))
	})
	return ordered
}

type orderer struct {
	graph      *analysis.Graph
	directions map[sdk.Predicate][]bias.Direction
	pure       bool
}

func (o orderer) isRecursive(rule logic.Rule, call logic.Atom) bool {
	return o.graph.Reachable(call.Predicate())[rule.Head.Predicate()]
}

func (o orderer) recursiveCalls(rule logic.Rule) int {
	return len(slices.DeleteFunc(rule.BodyAtoms(), func(call logic.Atom) bool { return !o.isRecursive(rule, call) }))
}

// inputs are all the arguments of an atom without directions.
func (o orderer) inputs(atom logic.Atom) (terms []logic.Term) {
	directions := o.directions[atom.Predicate()]
	for i, arg := range atom.Args {
		if directions == nil || directions[i] == bias.In {
			terms = append(terms, arg)
		}
	}
	return terms
}

func (o orderer) order(rule logic.Rule) logic.Rule {
	bound, rest := analysis.Bound{}, slices.Clone(rule.Body)
	bound.Add(o.inputs(*rule.Head)...)
	rule.Body = nil
	for len(rest) > 0 {
		delays := make([]int, len(rest))
		for i, literal := range rest {
			delays[i] = o.delay(rule, literal, bound)
		}
		next := slices.Index(delays, slices.Min(delays))
		bound.Add(rest[next].Terms()...)
		rule.Body, rest = append(rule.Body, rest[next]), slices.Delete(rest, next, next+1)
	}
	return rule
}

// delay is higher the worse it would be to call a literal now.
func (o orderer) delay(rule logic.Rule, literal logic.Literal, bound analysis.Bound) int {
	const ready, joins, unconnected, recursive, tests, blocked = 0, 1, 2, 3, 4, 5
	atom, isAtom := literal.Formula.(logic.Atom)
	switch {
	case !isAtom || literal.Sign != logic.Positive:
		return tests
	case o.directions[atom.Predicate()] != nil && !bound.Covers(o.inputs(atom)...):
		return blocked
	case !o.pure:
		return ready
	case o.isRecursive(rule, atom):
		return recursive
	case bound.Covers(atom.Args...):
		return ready
	case slices.ContainsFunc(logic.Variables(atom.Args...), func(v logic.Variable) bool { return bound[v] }):
		return joins
	}
	return unconnected
}

// renamed calls the variables A, B, ... as they occur, and one that occurs once _, so that Prolog does not warn.
func renamed(rule logic.Rule) logic.Rule {
	const letters = 26
	names, singletons, count := logic.Substitution{}, analysis.Singletons(rule), 0
	for _, v := range rule.Variables() {
		if slices.Contains(singletons, v) && !slices.Contains(logic.Variables(rule.Head.Args...), v) {
			names[v] = logic.Anonymous
			continue
		}
		name := string(rune('A' + count%letters))
		if count >= letters {
			name += fmt.Sprint(count / letters)
		}
		names[v], count = logic.Variable(name), count+1
	}
	return rule.MapTerms(names.Replace)
}

// recursive lists the predicates that call themselves.
func recursive(rules []logic.Rule) (predicates []sdk.Predicate) {
	o := orderer{graph: analysis.NewGraph(rules)}
	for _, rule := range rules {
		if o.recursiveCalls(rule) > 0 && !slices.Contains(predicates, rule.Head.Predicate()) {
			predicates = append(predicates, rule.Head.Predicate())
		}
	}
	return predicates
}
