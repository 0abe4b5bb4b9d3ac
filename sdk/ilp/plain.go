package ilp

import (
	"context"
	"slices"

	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/logic/bias"
	"example.com/abl/sdk/mistake"
)

// A Plain task is the textbook's: a background, a bias, and positive and negative atoms of the
// predicates to be learned, which neither the background nor a body uses.
type Plain struct {
	Bias                 *bias.Bias
	Space                *bias.Space
	Background           []logic.Rule
	Positives, Negatives []logic.Atom
}

// NewPlain reads a symbolic request, or refuses one that is not plain. It leaves out the weights.
func NewPlain(req *sdk.InduceRequest) (p *Plain, err error) {
	p = &Plain{}
	if p.Bias, err = bias.Parse(req.Bias); err != nil {
		return nil, err
	}
	if p.Space, err = p.Bias.Space(nil); err != nil {
		return nil, err
	}
	if p.Background, err = Rules(req.Knowledge, p.Bias); err != nil {
		return nil, err
	}
	for _, rule := range p.Background {
		if rule.Head != nil && p.learns(*rule.Head) || slices.ContainsFunc(rule.BodyAtoms(), p.learns) {
			return nil, rule.Pos.Errorf("this learner cannot learn a predicate that the background defines or uses")
		}
	}
	for i, example := range req.Symbolic.Examples {
		if err := p.add(req.Knowledge.Dialect, example); err != nil {
			return nil, mistake.Errorf("example %d: %w", i+1, err)
		}
	}
	return p, nil
}

func (p *Plain) learns(atom logic.Atom) bool {
	return slices.Contains(p.Bias.Defines(), atom.Predicate())
}

func (p *Plain) add(dialect sdk.Dialect, e sdk.CrispExample) error {
	texts := slices.Concat(e.Inclusions, e.Exclusions)
	if len(texts) != 1 || e.Negative || e.Context != "" {
		return mistake.Errorf("this learner takes examples of one atom, without a context")
	}
	atom, err := ParseAtom(dialect, texts[0])
	switch {
	case err != nil:
		return err
	case !p.learns(atom):
		return mistake.Errorf("the bias has no head for %s", texts[0])
	case len(e.Inclusions) == 1:
		p.Positives = append(p.Positives, atom)
	default:
		p.Negatives = append(p.Negatives, atom)
	}
	return nil
}

// A Coverage lists the examples that a rule derives, by index.
type Coverage struct{ Positives, Negatives []int }

// Cover tries each rule by itself, all in one grounding.
func (p *Plain) Cover(ctx context.Context, rules []logic.Rule) ([]Coverage, error) {
	const example, derives = "abl_example_", "abl_derives"
	numbered := func(number logic.Term, atom logic.Atom) logic.Atom {
		return logic.NewAtom(example+atom.Predicate().Name, append([]logic.Term{number}, atom.Args...)...)
	}
	program, number := slices.Clone(p.Background), logic.Variable("AblExample")
	for i, atom := range slices.Concat(p.Positives, p.Negatives) {
		program = append(program, logic.Rule{Head: new(numbered(logic.Number(i), atom))})
	}
	for i, rule := range rules {
		body := append([]logic.Literal{{Formula: numbered(number, *rule.Head)}}, rule.Body...)
		program = append(program, logic.Rule{Head: new(logic.NewAtom(derives, logic.Number(i), number)), Body: body})
	}
	coverages, wanted := make([]Coverage, len(rules)), sdk.Predicate{Name: derives, Arity: 2}
	return coverages, Worlds(ctx, program, []string{""}, []sdk.Predicate{wanted}, func(_ int, world World) {
		for atom := range world.Atoms(wanted) {
			c, i := &coverages[atom.Args[0].(logic.Number)], int(atom.Args[1].(logic.Number))
			if i < len(p.Positives) {
				c.Positives = append(c.Positives, i)
			} else {
				c.Negatives = append(c.Negatives, i-len(p.Positives))
			}
		}
	})
}
