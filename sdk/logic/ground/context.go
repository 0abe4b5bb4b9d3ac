package ground

import (
	"slices"

	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
)

// context reads a shape's facts.
func (s *source) context(shape *sdk.Shape) ([]logic.Rule, error) {
	facts, err := logic.ReadFacts(&s.facts, shape.Context, s.readFacts)
	if slices.ContainsFunc(facts, needsWork) { // it may yet be refused, by its place in the whole
		return s.readFacts(shape.Context)
	}
	return facts, err
}

func needsWork(fact logic.Rule) bool { return !fact.IsPlainFact() }

func (s *source) readFacts(text string) ([]logic.Rule, error) {
	var program logic.Program
	parser := logic.NewParser("context", text)
	for !parser.Done() {
		start := parser.Peek()
		if start.Kind == logic.DirectiveToken {
			parser.Failf(start.Pos, "a context holds only facts, but this is %s", start.Text)
		}
		program.Rules = append(program.Rules, parser.Rule())
	}
	if err := parser.Err(); err != nil {
		return nil, err
	}
	facts := program.Rules
	if len(s.constants) > 0 || slices.ContainsFunc(facts, needsWork) {
		var err error
		if facts, err = s.constants.Expand(facts); err != nil {
			return nil, err
		}
	}
	for _, fact := range facts {
		if err := s.checkFact(fact); err != nil {
			return nil, err
		}
	}
	return facts, nil
}

func (s *source) checkFact(fact logic.Rule) error {
	if fact.Head == nil || len(fact.Body) > 0 {
		return fact.Pos.Errorf("a context holds only facts; move this rule to the knowledge: %s", fact)
	}
	predicate := fact.Head.Predicate()
	if slices.Contains(s.knowledge.Targets, predicate) {
		return fact.Pos.Errorf("the context asserts %s, but %s is a target, which only rules may derive", fact.Head, predicate)
	}
	if slices.ContainsFunc(s.knowledge.Concepts, func(c sdk.Concept) bool { return predicateOf(c) == predicate }) {
		return fact.Pos.Errorf("the context asserts %s, but %s is a concept, which perception decides", fact.Head, predicate)
	}
	return nil
}
