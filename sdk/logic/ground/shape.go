package ground

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/logic/circuit"
)

// Ground grounds a shape with its labels open.
func (p *Program) Ground(ctx context.Context, shape *sdk.Shape) (*Grounding, error) {
	widths, err := p.Widths(shape)
	if err != nil {
		return nil, err
	}
	return p.ground(ctx, shape, widths, (*circuit.Circuit).Is)
}

// Narrow is Ground for the labellings whose values all have a positive weight.
// The gates mean nothing for any other labelling.
func (p *Program) Narrow(ctx context.Context, shape *sdk.Shape, weights [][]float64) (*Grounding, error) {
	widths, err := p.Widths(shape)
	if err != nil {
		return nil, err
	}
	isPositive := func(weight float64) bool { return weight > 0 }
	return p.ground(ctx, shape, widths, func(c *circuit.Circuit, label, value int) circuit.Gate {
		switch all := weights[label]; {
		case !isPositive(all[value]):
			return circuit.False
		case slices.ContainsFunc(all[:value], isPositive) || slices.ContainsFunc(all[value+1:], isPositive):
			return c.Is(label, value)
		}
		return circuit.True
	})
}

// Settle grounds a shape whose labels are known. Without switches, every gate is then True or False.
func (p *Program) Settle(ctx context.Context, shape *sdk.Shape, labels []int32) (*Grounding, error) {
	widths, err := p.Widths(shape)
	if err != nil {
		return nil, err
	}
	if !slices.EqualFunc(labels, widths, func(value int32, width int) bool { return 0 <= value && int(value) < width }) {
		return nil, fmt.Errorf("the labels %v do not fit a shape whose labels have %v values", labels, widths)
	}
	return p.ground(ctx, shape, nil, func(_ *circuit.Circuit, label, value int) circuit.Gate {
		if int(labels[label]) == value {
			return circuit.True
		}
		return circuit.False
	})
}

// Widths returns the number of values of each label of a shape.
func (p *Program) Widths(shape *sdk.Shape) ([]int, error) {
	widths := make([]int, 0, len(shape.Slots))
	for _, slot := range shape.Slots {
		for _, c := range slot.Concepts {
			if c < 0 || c >= len(p.concepts) {
				return nil, fmt.Errorf("slot %s has concept %d, but the knowledge has %d", slot.Name, c, len(p.concepts))
			}
			widths = append(widths, p.knowledge.Concepts[c].Width())
		}
	}
	return widths, nil
}

// A labeller returns the gate that holds when a label has a value.
type labeller func(c *circuit.Circuit, label, value int) circuit.Gate

func (p *Program) ground(ctx context.Context, shape *sdk.Shape, widths []int, is labeller) (*Grounding, error) {
	facts, err := p.context(shape)
	if err != nil {
		return nil, err
	}
	if p, err = p.variantFor(ctx, facts); err != nil {
		return nil, err
	}
	j := p.newJoiner(ctx, p.static.extend(widths))
	defer p.spare.Put(j)
	if err := j.addLabels(shape, is); err != nil {
		return nil, err
	}
	for _, fact := range facts {
		j.addFact(fact)
	}
	for _, s := range p.strata {
		j.evaluate(s)
	}
	if j.err != nil {
		return nil, j.err
	}
	return j.Grounding, nil
}

// maxVariants bounds the static parts that a program keeps beside its own.
const maxVariants = 16

// variantFor returns a program that leaves open every predicate of the facts that matters.
func (p *Program) variantFor(ctx context.Context, facts []logic.Rule) (*Program, error) {
	asserted := slices.DeleteFunc(addHeads(nil, facts), func(predicate sdk.Predicate) bool {
		if n, known := p.numbers[predicate]; known {
			return p.dynamic[n]
		}
		return !logic.NewAtom(predicate.Name).Negative // -p needs its constraint, even if no rule reads it
	})
	if len(asserted) == 0 {
		return p, nil
	}
	slices.SortFunc(asserted, func(a, b sdk.Predicate) int { return strings.Compare(a.String(), b.String()) })
	key := fmt.Sprint(asserted)
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.variants[key] == nil {
		variant, err := p.build(ctx, slices.Concat(p.asserted, asserted))
		if err != nil {
			return nil, err
		}
		if len(p.variants) == maxVariants {
			clear(p.variants)
		}
		p.variants[key] = variant
	}
	return p.variants[key], nil
}

func (g *Grounding) addLabels(shape *sdk.Shape, is labeller) error {
	p, label := g.program, 0
	for _, slot := range shape.Slots {
		value, err := p.slots.Phrase(slot.Name, p.value)
		if err != nil {
			return fmt.Errorf("the name of a slot: %w", err)
		}
		name := g.terms.encode(value)
		g.assert(p.numbers[itemPredicate], circuit.True, name)
		for _, c := range slot.Concepts {
			concept := p.concepts[c]
			if len(concept.classes) == 0 {
				g.assert(concept.predicate, is(g.Circuit, label, 1), name)
			}
			for i, class := range concept.classes {
				g.assert(concept.predicate, is(g.Circuit, label, i), name, class)
			}
			label++
		}
	}
	return nil
}

// addFact adds a fact of the context. One with an interval or arithmetic runs as a rule.
func (j *joiner) addFact(fact logic.Rule) {
	predicate, known := j.program.numbers[fact.Head.Predicate()]
	if fact.IsPlainFact() {
		if known {
			j.assert(predicate, circuit.True, j.terms.encodeAll(j.stack[:0], fact.Head.Args)...)
		}
		return
	}
	clause, err := j.program.clause(fact)
	if j.err == nil {
		j.err = err
	}
	if j.err == nil && known {
		j.apply(j.plan(clause, nil))
	}
}
