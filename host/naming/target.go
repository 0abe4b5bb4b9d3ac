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
	if values != "" && len(d.classesOf(atom.Name)) > 0 { // a concept's class says enough without the concept
		clue.Wordings = append(clueOf(d.wordings(atom.Predicate()), []string{values}).Wordings, clue.Wordings...)
	}
	return clue
}

// members says which classes occur in some labelling that makes a target hold, and which in none.
func (d *describer) members(ctx context.Context, target sdk.Predicate) (clues []sdk.Clue, err error) {
	for i, concept := range d.Knowledge.Concepts {
		if !slices.Contains(d.Knowledge.Targets, target) || len(concept.Classes) == 0 || len(concept.Classes) > 2*mostClues {
			continue
		}
		possible, err := d.possibleClasses(ctx, target, i)
		if err != nil {
			return nil, err
		}
		for c, class := range d.classesOf(concept.Name) {
			if name, ok := d.word(class); ok && slices.Contains(possible, true) && slices.Contains(possible, false) {
				clues = append(clues, membership(name, possible[c]))
			}
		}
	}
	return clues, nil
}

func membership(name string, holds bool) sdk.Clue {
	return sdk.Clue{Denied: !holds, Wordings: []sdk.Triple{
		{Subject: name, Relation: "HasProperty", Object: sdk.Wanted},
		{Subject: name, Relation: "IsA", Object: sdk.Wanted},
		{Subject: sdk.Wanted, Relation: "HasA", Object: name},
	}}
}

// possibleClasses asks, for each class of a concept, whether the target can hold with it in some slot.
func (d *describer) possibleClasses(ctx context.Context, target sdk.Predicate, concept int) ([]bool, error) {
	observed := &sdk.Observation{Predicates: []sdk.Predicate{target}, True: []string{target.Name}}
	req, possible := &sdk.AbduceRequest{Knowledge: d.Knowledge}, make([]bool, d.Knowledge.Concepts[concept].Width())
	uniform, starts := d.uniformBeliefs(concept)
	for _, start := range starts {
		for class := range possible {
			beliefs := slices.Clone(uniform)
			clear(beliefs[start:][:len(possible)])
			beliefs[start+class] = 1
			req.Examples = append(req.Examples, sdk.Example{Shape: d.Shape, Observed: observed, Beliefs: beliefs})
		}
	}
	resp, err := d.reasoner.Abduce(ctx, req)
	if err != nil {
		return nil, err
	}
	for i, result := range resp.Results {
		possible[i%len(possible)] = possible[i%len(possible)] || result.Outcome != sdk.Infeasible
	}
	return possible, nil
}

// uniformBeliefs also returns where each label of a concept starts among them.
func (d *describer) uniformBeliefs(concept int) (beliefs []float32, starts []int) {
	for _, slot := range d.Shape.Slots {
		for _, i := range slot.Concepts {
			if i == concept {
				starts = append(starts, len(beliefs))
			}
			width := d.Knowledge.Concepts[i].Width()
			beliefs = append(beliefs, slices.Repeat([]float32{1 / float32(width)}, width)...)
		}
	}
	return beliefs, starts
}
