package task

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/logic/ground"
)

// The predicates that every program is given.
var (
	ItemPredicate  = sdk.Predicate{Name: "item", Arity: 1}
	ClassPredicate = sdk.Predicate{Name: "class", Arity: 2}
)

// ConceptPredicate returns the predicate by which perception tells the logic of a concept.
func ConceptPredicate(concept sdk.Concept) sdk.Predicate {
	if len(concept.Classes) == 0 {
		return sdk.Predicate{Name: concept.Name, Arity: 1}
	}
	return sdk.Predicate{Name: concept.Name, Arity: 2}
}

// parseContext returns a cell's facts in a fixed order and spelling, so that equal contexts have equal text.
func (l *loader) parseContext(cell string) (string, error) {
	facts, err := logic.ReadFacts(&l.facts, withFullStop(straighten(cell)), l.spellFacts)
	slices.Sort(facts)
	return strings.Join(slices.Compact(facts), " "), err
}

func (l *loader) spellFacts(text string) ([]string, error) {
	program, err := logic.Parse("", text)
	if err != nil {
		return nil, errors.New(reason(err))
	}
	if len(program.Definitions)+len(program.Directives) > 0 {
		return nil, errors.New("a directive is not a fact; move it to the rules")
	}
	rules, err := program.Expand()
	if err != nil {
		return nil, errors.New(reason(err))
	}
	facts := make([]string, len(rules))
	for i, rule := range rules {
		if err := checkFact(rule, l.knowledge); err != nil {
			return nil, err
		}
		facts[i] = rule.String()
	}
	return facts, nil
}

func checkFact(rule logic.Rule, knowledge *sdk.Knowledge) error {
	if rule.Head == nil || len(rule.Body) > 0 {
		return fmt.Errorf("%q is not a fact; move it to the rules", rule)
	}
	for term := range logic.Subterms(rule.Head.Args...) {
		if variable, ok := term.(logic.Variable); ok {
			return fmt.Errorf("%s has the variable %s; write a constant in lower case, or in double quotes", rule.Head, variable)
		}
	}
	switch predicate := rule.Head.Predicate(); {
	case instances(*rule.Head) > ground.MaxSize:
		return fmt.Errorf("%.80s stands for more than %d facts; shorten its intervals", rule.Head, ground.MaxSize)
	case slices.Contains(knowledge.Targets, predicate):
		return fmt.Errorf("%s asserts the target %s, which gives the answer away; move it to the column target", rule.Head, predicate)
	case slices.ContainsFunc(knowledge.Concepts, func(c sdk.Concept) bool { return ConceptPredicate(c) == predicate }):
		return fmt.Errorf("%s asserts the concept %s, which perception decides; give known classes under data.labelled", rule.Head, predicate.Name)
	case predicate == ItemPredicate || predicate == ClassPredicate:
		return fmt.Errorf("%s asserts %s, which is given to every example; remove it", rule.Head, predicate)
	}
	return nil
}

// instances multiplies out the intervals between plain numbers. Grounding would find too many later, but cannot name the row.
func instances(fact logic.Atom) float64 {
	count := 1.0
	for term := range logic.Subterms(fact.Args...) {
		interval, _ := term.(logic.Interval)
		low, isLow := interval.Low.(logic.Number)
		if high, isHigh := interval.High.(logic.Number); isLow && isHigh {
			count *= max(0, float64(high)-float64(low)+1)
		}
	}
	return count
}
