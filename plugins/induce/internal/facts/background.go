package facts

import (
	"context"
	"slices"
	"strings"

	"example.com/abl/sdk"
	"example.com/abl/sdk/ilp"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/logic/analysis"
	"example.com/abl/sdk/mistake"
)

// load fills a relation for each needed predicate. Facts that no rule reads, which are the bulk of
// most tasks, go straight in.
func (t *Task) load(ctx context.Context, rules []logic.Rule, contexts []string, needed []sdk.Predicate) error {
	uses, err := newUses(rules, contexts)
	if err != nil {
		return err
	}
	if uses.entangle(t.Learned, needed) {
		return ErrEntangled
	}
	var derived []sdk.Predicate
	for _, predicate := range needed {
		if predicate.Arity >= MaxWidth {
			return mistake.Errorf("%s has too many arguments; the limit is %d", predicate, MaxWidth-1)
		}
		t.relations[predicate] = NewRelation(predicate.Arity, len(contexts) > 1 && uses.varies(predicate))
		if uses.mentioned[predicate] {
			derived = append(derived, predicate)
		}
	}
	t.violated = make([]bool, len(contexts))
	return ilp.Worlds(ctx, t.store(rules, uses.mentioned), contexts, derived, func(scene int, world ilp.World) {
		t.violated[scene] = world.Violated()
		for _, predicate := range derived {
			if r := t.relations[predicate]; r.Varies || scene == 0 {
				for atom := range world.Atoms(predicate) {
					r.Insert(t.Terms.Append([]int32{int32(scene)}, atom.Args))
				}
			}
		}
	})
}

// store takes the facts of the predicates that are not mentioned, and returns the other rules.
func (t *Task) store(rules []logic.Rule, mentioned map[sdk.Predicate]bool) (rest []logic.Rule) {
	row := []int32{0}
	for _, rule := range rules {
		if !isFact(rule) || mentioned[rule.Head.Predicate()] {
			rest = append(rest, rule)
		} else if r := t.relations[rule.Head.Predicate()]; r != nil {
			row = t.Terms.Append(row[:1], rule.Head.Args)
			r.Insert(row)
		}
	}
	return rest
}

func isFact(rule logic.Rule) bool {
	return len(rule.Body) == 0 && rule.Head != nil && !rule.Head.Negative && areValues(rule.Head.Args)
}

// uses says how the predicates of the background and the contexts depend on each other.
type uses struct {
	graph     *analysis.Graph
	rules     []logic.Rule           // all but the facts
	asserted  map[sdk.Predicate]bool // by some context
	mentioned map[sdk.Predicate]bool // by a context or by a rule
}

func newUses(background []logic.Rule, contexts []string) (*uses, error) {
	u := &uses{asserted: map[sdk.Predicate]bool{}, mentioned: map[sdk.Predicate]bool{}}
	u.add(background)
	for _, text := range contexts {
		rules, err := ContextRules(text)
		if err != nil {
			return nil, err
		}
		for _, rule := range rules {
			u.asserted[analysis.HeadOf(rule)], u.mentioned[analysis.HeadOf(rule)] = true, true
		}
		u.add(rules)
	}
	u.graph = analysis.NewGraph(u.rules)
	for _, predicate := range u.graph.Predicates {
		u.mentioned[predicate], u.mentioned[positive(predicate)] = true, true
	}
	return u, nil
}

// ContextRules parses an example's context.
func ContextRules(text string) ([]logic.Rule, error) {
	program, err := logic.Parse("context", text)
	if err != nil {
		return nil, err
	}
	return program.Expand()
}

func (u *uses) add(rules []logic.Rule) {
	for _, rule := range rules {
		if !isFact(rule) {
			u.rules = append(u.rules, rule)
		}
	}
}

func positive(predicate sdk.Predicate) sdk.Predicate {
	return sdk.Predicate{Name: strings.TrimPrefix(predicate.Name, "-"), Arity: predicate.Arity}
}

func (u *uses) varies(predicate sdk.Predicate) bool {
	for reached := range u.graph.Reachable(predicate) {
		if u.asserted[reached] {
			return true
		}
	}
	return false
}

// entangle reports whether a rule that matters reads a learned predicate. So does the constraint
// that an atom and its classical negation never hold together.
func (u *uses) entangle(learned, needed []sdk.Predicate) bool {
	matters := u.graph.Reachable(slices.Concat(needed, u.negatives(), []sdk.Predicate{analysis.Violation})...)
	isLearned := func(atom logic.Atom) bool { return slices.Contains(learned, atom.Predicate()) }
	return slices.ContainsFunc(u.rules, func(rule logic.Rule) bool {
		return matters[analysis.HeadOf(rule)] && slices.ContainsFunc(rule.BodyAtoms(), isLearned)
	}) || slices.ContainsFunc(learned, func(p sdk.Predicate) bool {
		return p != positive(p) || u.mentioned[sdk.Predicate{Name: "-" + p.Name, Arity: p.Arity}]
	})
}

// negatives lists the classically negated predicates, each with its counterpart.
func (u *uses) negatives() (pairs []sdk.Predicate) {
	for _, predicate := range u.graph.Predicates {
		if predicate != positive(predicate) {
			pairs = append(pairs, predicate, positive(predicate))
		}
	}
	return pairs
}
