package ilp

import (
	"context"
	"iter"
	"slices"
	"strings"

	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/logic/circuit"
	"example.com/abl/sdk/logic/ground"
)

// A World is what holds under some rules.
type World struct{ grounding *ground.Grounding }

// Atoms yields those of a predicate that hold.
func (w World) Atoms(predicate sdk.Predicate) iter.Seq[logic.Atom] {
	return func(yield func(logic.Atom) bool) {
		for args, gate := range w.grounding.Atoms(predicate) {
			if gate == circuit.True && !yield(w.grounding.Atom(predicate, args)) {
				return
			}
		}
	}
}

// Violated reports whether a constraint is broken.
func (w World) Violated() bool { return w.grounding.Violation() == circuit.True }

// Worlds evaluates rules in each context in turn. Only the wanted predicates are sure to be complete.
func Worlds(ctx context.Context, rules []logic.Rule, contexts []string, wanted []sdk.Predicate, visit func(context int, world World)) error {
	var program *ground.Program
	shared := ""
	for i, text := range contexts {
		own, facts, err := splitContext(text)
		if err != nil {
			return err
		}
		if key := (&logic.Program{Rules: own}).String(); program == nil || key != shared {
			// Without a rule that reads it, the engine would skip a context's facts of a wanted predicate.
			options := ground.Options{Rules: slices.Concat(rules, own, mentions(wanted))}
			if program, err = ground.New(ctx, &sdk.Knowledge{}, options); err != nil {
				return err
			}
			shared = key
		}
		grounding, err := program.Settle(ctx, &sdk.Shape{Context: facts}, nil)
		if err != nil {
			return err
		}
		visit(i, World{grounding})
	}
	return nil
}

// splitContext parts a context's rules from its facts, which are all that the engine takes.
func splitContext(text string) (rules []logic.Rule, facts string, err error) {
	if !strings.Contains(text, ":-") {
		return nil, text, nil
	}
	program, err := logic.Parse("context", text)
	if err != nil {
		return nil, "", err
	}
	var edits []logic.Edit
	for _, rule := range program.Rules {
		if len(rule.Body) > 0 {
			rules, edits = append(rules, rule), append(edits, logic.Edit{Span: rule.Span})
		}
	}
	rules, err = logic.Constants{}.Expand(rules)
	return rules, logic.ApplyEdits(text, edits), err
}

// mentions returns rules that name the predicates and derive nothing.
func mentions(predicates []sdk.Predicate) (rules []logic.Rule) {
	for _, predicate := range predicates {
		atom := logic.NewAtom(predicate.Name, slices.Repeat([]logic.Term{logic.Number(0)}, predicate.Arity)...)
		rules = append(rules, logic.Rule{Head: &atom, Body: []logic.Literal{{Formula: logic.Boolean(false)}}})
	}
	return rules
}

// Contexts lists the distinct contexts of examples, and for each the examples that have it.
func Contexts(examples []sdk.CrispExample) (contexts []string, members [][]int) {
	numbers := map[string]int{}
	for i := range examples {
		number, known := numbers[examples[i].Context]
		if !known {
			number = len(contexts)
			numbers[examples[i].Context], contexts, members = number, append(contexts, examples[i].Context), append(members, nil)
		}
		members[number] = append(members[number], i)
	}
	return contexts, members
}
