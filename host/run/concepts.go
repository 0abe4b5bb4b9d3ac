package run

import (
	"slices"
	"strings"

	"example.com/abl/host/loop"
	"example.com/abl/host/task"
	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
)

// A NewConcept is a class that was found, or a target that only learned rules derive.
type NewConcept struct {
	Symbol  string `json:"symbol"`
	Kind    string `json:"kind"`              // "class" or "target"
	Concept string `json:"concept,omitempty"` // that a class belongs to
	// Share is of the concept's unlabelled items for a class. For a target it is of the training
	// examples that observe it.
	Share float64  `json:"share"`
	Rules []string `json:"rules"` // those learned that mention the class or derive the target, and those they use

	Names        []sdk.Match `json:"names"`                   // best first
	Description  []string    `json:"description,omitempty"`   // the triples that the graph was asked about
	NamingNote   string      `json:"naming_note,omitempty"`   // why the graph gave no name, or what the first lacks
	NamingMethod string      `json:"naming_method,omitempty"` // how it ranked them
}

func newConcepts(problem *task.Problem, state *loop.State) ([]NewConcept, error) {
	old, err := task.Rules(&problem.Knowledge)
	if err != nil {
		return nil, err
	}
	learned := hypothesis{texts: state.Rules, old: old.Rules}
	for _, text := range state.Rules {
		rule, err := logic.ParseRule(text)
		if err != nil {
			return nil, err
		}
		learned.rules = append(learned.rules, rule)
	}
	concepts := []NewConcept{}
	for _, class := range state.NewClasses {
		rules := learned.about(func(rule logic.Rule) bool { return mentions(rule, class.Symbol) })
		concepts = append(concepts, NewConcept{Symbol: class.Symbol, Kind: "class", Concept: class.Concept, Share: class.Share, Rules: rules, Names: []sdk.Match{}})
	}
	for _, target := range problem.Knowledge.Targets {
		if derives(learned.rules, target) && !derives(old.Rules, target) {
			rules := learned.about(func(rule logic.Rule) bool { return hasHead(rule, target) })
			concepts = append(concepts, NewConcept{Symbol: target.Name, Kind: "target", Share: targetShare(problem.Train, target), Rules: rules, Names: []sdk.Match{}})
		}
	}
	return concepts, nil
}

// A hypothesis is the learned rules, beside the user's.
type hypothesis struct {
	texts      []string
	rules, old []logic.Rule
}

// about lists the rules that are picked, and those of the new predicates that they depend on.
func (h hypothesis) about(picked func(logic.Rule) bool) []string {
	var used []sdk.Predicate
	for {
		texts, before := []string{}, len(used)
		for i, rule := range h.rules {
			if !picked(rule) && (rule.Head == nil || !slices.Contains(used, rule.Head.Predicate())) {
				continue
			}
			texts = append(texts, h.texts[i])
			for _, atom := range rule.BodyAtoms() {
				if predicate := atom.Predicate(); !slices.Contains(used, predicate) && !derives(h.old, predicate) {
					used = append(used, predicate)
				}
			}
		}
		if len(used) == before {
			return texts
		}
	}
}

func mentions(rule logic.Rule, symbol string) bool {
	for term := range logic.Subterms(rule.Terms()...) {
		if term.String() == symbol {
			return true
		}
	}
	return false
}

func targetShare(examples []task.Example, target sdk.Predicate) float64 {
	isTarget := func(atom string) bool { return atom == target.Name || strings.HasPrefix(atom, target.Name+"(") }
	holding, observing := 0, 0
	for _, example := range examples {
		if example.Observed != nil && slices.Contains(example.Observed.Predicates, target) {
			observing++
			if slices.ContainsFunc(example.Observed.True, isTarget) {
				holding++
			}
		}
	}
	return float64(holding) / float64(max(observing, 1))
}
