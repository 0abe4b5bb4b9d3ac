package naming

import (
	"context"
	"slices"
	"strings"

	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
)

// describeTarget describes a target by the conditions in its rules, and by the classes that it covers.
func (d *describer) describeTarget(ctx context.Context, name string, learned []logic.Rule) (sdk.Query, error) {
	var clues []sdk.Clue
	for _, rule := range learned {
		for _, literal := range rule.Body {
			atom, isAtom := literal.Formula.(logic.Atom)
			invents := func(other logic.Rule) bool { return other.Head != nil && other.Head.Predicate() == atom.Predicate() }
			if isAtom && !slices.ContainsFunc(learned, invents) {
				clue := d.condition(atom)
				clue.Denied = literal.Sign != logic.Positive
				clues = append(clues, clue)
			}
		}
	}
	members, err := d.members(ctx, sdk.Predicate{Name: name})
	return sdk.Query{Clues: append(clues, members...)}, err
}

// condition allows that the graph's name for the whole may just be the condition.
func (d *describer) condition(atom logic.Atom) sdk.Clue {
	args := atom.Args
	if len(args) > 0 && slices.ContainsFunc(d.Shape.Slots, func(slot sdk.Slot) bool { return slot.Name == args[0].String() }) {
		args = args[1:]
	}
	values, ok := d.words(args)
	if !ok {
		return sdk.Clue{}
	}
	var phrases []string
	for _, wording := range d.wordings(atom.Predicate()) {
		phrases = append(phrases, strings.TrimSpace(wording+" "+values))
	}
	clue := clueOf(append(slices.Clip(qualities), "Called"), phrases)
	if values != "" {
		clue.Wordings = append(clueOf(d.wordings(atom.Predicate()), []string{values}).Wordings, clue.Wordings...)
	}
	return clue
}

// members says which classes occur in some labelling that makes a target hold, and which in none.
func (d *describer) members(ctx context.Context, target sdk.Predicate) (clues []sdk.Clue, err error) {
	if !slices.Contains(d.Knowledge.Targets, target) {
		return nil, nil
	}
	observed := &sdk.Observation{Predicates: []sdk.Predicate{target}, True: []string{target.Name}}
	resp, err := d.reasoner.Abduce(ctx, &sdk.AbduceRequest{
		Knowledge: d.Knowledge, Examples: []sdk.Example{{Shape: d.Shape, Observed: observed}}, Posteriors: true,
	})
	if err != nil || resp.Results[0].Outcome != sdk.Optimal {
		return nil, err
	}
	for i, possible := range d.possibleClasses(resp.Results[0].Posteriors) {
		if !slices.Contains(possible, false) || !slices.Contains(possible, true) || len(possible) > 2*mostClues {
			continue
		}
		for c, class := range d.classesOf(d.Knowledge.Concepts[i].Name) {
			if name, ok := d.word(class); ok {
				clues = append(clues, sdk.Clue{Denied: !possible[c], Wordings: []sdk.Triple{
					{Subject: name, Relation: "HasProperty", Object: sdk.Wanted},
					{Subject: name, Relation: "IsA", Object: sdk.Wanted},
					{Subject: sdk.Wanted, Relation: "HasA", Object: name},
				}})
			}
		}
	}
	return clues, nil
}

// possibleClasses has, for each concept, whether each class has a chance in any slot.
func (d *describer) possibleClasses(posteriors []float32) [][]bool {
	possible := make([][]bool, len(d.Knowledge.Concepts))
	for i, concept := range d.Knowledge.Concepts {
		possible[i] = make([]bool, concept.Width())
	}
	for _, slot := range d.Shape.Slots {
		for _, i := range slot.Concepts {
			for c := range possible[i] {
				possible[i][c], posteriors = possible[i][c] || posteriors[0] > 0, posteriors[1:]
			}
		}
	}
	return possible
}
