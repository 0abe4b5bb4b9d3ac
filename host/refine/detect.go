package refine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/abl/host/witness"
	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
)

// A pair is a learned rule, and a rule that must give way to it if they conflict.
type pair struct{ winner, loser int }

func (a pair) compare(b pair) int {
	return cmp.Or(cmp.Compare(a.loser, b.loser), cmp.Compare(a.winner, b.winner))
}

// pairs lists the conflicts in which the suspects might lose, less those that the rules' text rules out.
func (r *resolution) pairs(suspects []int) []pair {
	var pairs []pair
	for _, loser := range suspects {
		winners := r.superiors(loser)
		if r.isLearned(loser) {
			winners = append(winners, loser)
		}
		for _, winner := range winners {
			if !r.laws.overlap(r.shielded[loser], r.shielded[winner]).harmless {
				pairs = append(pairs, pair{winner, loser})
			}
		}
	}
	return pairs
}

// A clash is a pair of rules that conflict.
type clash struct {
	pair
	shape   *sdk.Shape // of the witness, if there is one
	witness Witness
}

// detect finds which of the pairs conflict. It passes over the shapes once, asking for a labelling
// in which any pair that is still open does.
func (r *resolution) detect(ctx context.Context, open []pair) ([]clash, error) {
	if len(open) == 0 {
		return nil, nil
	}
	var clashes []clash
	for shapes := r.distinctShapes(); len(open) > 0; {
		probe := r.probe(r.clashRules(open))
		found, err := witness.Find(ctx, r.Abducer, probe, goal, shapes)
		if errors.Is(err, witness.ErrUndecided) {
			return append(clashes, presumed(open)...), nil
		}
		if err != nil || found == nil {
			return clashes, err
		}
		shown, err := r.shown(ctx, probe, found, open)
		if err != nil {
			return nil, err
		}
		for _, c := range shown {
			open = slices.DeleteFunc(open, func(p pair) bool { return p == c.pair })
		}
		clashes, shapes = append(clashes, shown...), shapes[slices.Index(shapes, found.Shape):]
	}
	return clashes, nil
}

// presumed takes undecided pairs for conflicts, since giving way needlessly changes no answer.
func presumed(open []pair) []clash {
	clashes := make([]clash, len(open))
	for i, p := range open {
		clashes[i].pair = p
	}
	return clashes
}

// clashRules derive the goal where a pair conflicts, and fires(Rule, Target) for each of its rules.
func (r *resolution) clashRules(open []pair) []logic.Rule {
	var rules []logic.Rule
	listed := map[int]bool{}
	for _, p := range open {
		rules = append(rules, logic.Rule{Head: new(logic.NewAtom(rivals, logic.Number(p.winner), logic.Number(p.loser)))})
		for _, i := range []int{p.winner, p.loser} {
			if !listed[i] {
				listed[i], rules = true, append(rules, firing(i, r.shielded[i]))
			}
		}
	}
	return rules
}

// firing restates a rule to tell what it derives. The predicate is quoted, out of reach of #const.
func firing(index int, rule logic.Rule) logic.Rule {
	var lists [][]logic.Term
	for _, args := range append([][]logic.Term{rule.Head.Args}, rule.Head.Pooled...) {
		target := logic.Function{Args: append([]logic.Term{logic.String(head(rule).Name)}, args...)}
		lists = append(lists, []logic.Term{logic.Number(index), target})
	}
	return logic.Rule{Head: &logic.Atom{Name: fires, Args: lists[0], Pooled: lists[1:]}, Body: rule.Body}
}

// shown lists the open pairs that conflict in a case.
func (r *resolution) shown(ctx context.Context, probe *sdk.Knowledge, found *sdk.Case, open []pair) ([]clash, error) {
	response, err := r.Abducer.Deduce(ctx, &sdk.DeduceRequest{Knowledge: probe, Cases: []sdk.Case{*found}})
	if err != nil {
		return nil, err
	}
	derived, labels := derivedByRule(response.Conclusions[0].Targets), found.Atoms(r.Knowledge.Concepts)
	var clashes []clash
	for _, p := range open {
		if targets := differing(derived[p.winner], derived[p.loser]); targets != nil {
			clashes = append(clashes, clash{p, found.Shape, Witness{Labels: labels, Context: found.Shape.Context, Targets: targets}})
		}
	}
	if len(clashes) == 0 {
		return nil, fmt.Errorf("the reasoner abduced a conflict at %s, but does not deduce it there", strings.Join(labels, " "))
	}
	return clashes, nil
}

// derivedByRule reads back the atoms of the rules that firing makes.
func derivedByRule(atoms []string) map[int][]string {
	derived := map[int][]string{}
	for _, text := range atoms {
		atom, err := logic.ParseAtom(text)
		if err != nil || atom.Predicate() != firesPredicate {
			continue
		}
		rule, isNumber := atom.Args[0].(logic.Number)
		if target, ok := atom.Args[1].(logic.Function); ok && isNumber && len(target.Args) > 0 {
			derived[int(rule)] = append(derived[int(rule)], logic.NewAtom(logic.NameOfTerm(target.Args[0]), target.Args[1:]...).String())
		}
	}
	return derived
}

// differing returns a member of each list such that the two differ, or nil.
func differing(these, those []string) []string {
	for _, this := range these {
		if i := slices.IndexFunc(those, func(that string) bool { return that != this }); i >= 0 {
			return []string{this, those[i]}
		}
	}
	return nil
}

// idleSpecialisations lists the rules whose paper's form has a copy that never fires in the shape of
// their witness. It would puzzle a reader, yet other inputs may need it, so they take the other form.
func (r *resolution) idleSpecialisations(ctx context.Context, clashes []clash) ([]int, error) {
	var idle []int
	checked := map[int]bool{}
	for _, c := range clashes {
		if checked[c.loser] || c.shape == nil || !r.revisions[c.loser].specialised {
			continue
		}
		checked[c.loser] = true
		for _, rule := range r.revisions[c.loser].rules {
			rule.Head = &logic.Atom{Name: goal}
			found, err := witness.Find(ctx, r.Abducer, r.probe([]logic.Rule{rule}), goal, []*sdk.Shape{c.shape})
			if err != nil && !errors.Is(err, witness.ErrUndecided) {
				return nil, err
			}
			if found == nil {
				idle = append(idle, c.loser)
				break
			}
		}
	}
	return idle, nil
}
