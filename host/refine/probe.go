package refine

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/logic/analysis"
)

// The predicates that probes add.
const (
	goal   = "_found"
	fires  = "_fires"
	rivals = "_rivals"

	clashRule = goal + " :- " + rivals + "(I,J), " + fires + "(I,X), " + fires + "(J,Y), X != Y.\n"
)

var firesPredicate = sdk.Predicate{Name: fires, Arity: 2}

// probe returns the program as it now stands, with rules that ask a question of it.
//
// A constraint that reads a target judges the answer after resolution. It would hide the very
// conflict that it forbids, so it is left out, and so is the one between a target and its
// classical negation.
func (r *resolution) probe(question []logic.Rule) *sdk.Knowledge {
	judged, plain := r.dependents(r.Knowledge.Targets), map[sdk.Predicate]string{}
	for _, target := range r.Knowledge.Targets {
		if name, negated := strings.CutPrefix(target.Name, "-"); negated {
			plain[target] = "_not_" + name
		}
	}
	program := logic.Program{Definitions: r.definitions}
	for _, rule := range slices.Concat(r.current(), question) {
		if rule.Head != nil || !readsAny(rule, judged) {
			program.Rules = append(program.Rules, rename(rule, plain))
		}
	}
	probe := r.Knowledge
	probe.Sources = []sdk.Source{{Name: "the search for conflicts", Text: program.String() + clashRule}}
	probe.Targets = []sdk.Predicate{{Name: goal}, firesPredicate}
	return &probe
}

// current lists the rules as they now stand.
func (r *resolution) current() []logic.Rule {
	var rules []logic.Rule
	for i, rule := range r.rules {
		if v := r.revisions[i]; v != nil {
			rules = append(rules, v.rules...)
		} else {
			rules = append(rules, rule)
		}
	}
	return slices.Concat(rules, r.shadows, r.signals)
}

// distinctShapes leaves out the shapes that differ from an earlier one only by a context that no
// target or constraint can read.
func (p *program) distinctShapes() []*sdk.Shape {
	read := slices.Collect(maps.Keys(p.graph.Reachable(append([]sdk.Predicate{analysis.Violation}, p.Knowledge.Targets...)...)))
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Clone(p.Shapes), func(shape *sdk.Shape) bool {
		if slices.ContainsFunc(read, func(predicate sdk.Predicate) bool {
			return strings.Contains(shape.Context, strings.TrimPrefix(predicate.Name, "-"))
		}) {
			return false
		}
		slots := fmt.Sprint(shape.Slots)
		repeated := seen[slots]
		seen[slots] = true
		return repeated
	})
}
