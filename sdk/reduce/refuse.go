package reduce

import (
	"slices"

	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/logic/bias"
	"example.com/abl/sdk/mistake"
)

// checkBias refuses what a plain task cannot express.
func (l *Learner) checkBias(t *task) error {
	b := t.declared
	if b.Invented > 0 {
		return mistake.Errorf("%s: %s cannot take #invent in this task; remove that, or choose another learner", t.Bias.Name, l.Name)
	}
	if len(b.Listed) > 0 {
		return l.refuse(b.Listed[0].Rule.Pos, "a listed rule (N ~ rule)")
	}
	for _, metarule := range b.Metarules {
		if !l.can(sdk.Metarules) || !isGeneral(metarule.Rule) {
			return l.refuse(metarule.Rule.Pos, "the metarule "+metarule.Name)
		}
	}
	for _, mode := range slices.Concat(b.Heads, b.Bodies) {
		if slices.Contains(mode.Types(), bias.AnyType) {
			return l.refuse(mode.Pos, "a mode without types")
		}
	}
	for _, body := range t.space.Bodies {
		switch {
		case !t.isDependent(body):
		case !slices.ContainsFunc(t.space.Heads, func(head bias.Pattern) bool { return readsAs(body, head) }):
			return l.refuse(body.Mode.Pos, "a body mode that depends on what is learned")
		case !l.can(sdk.Recursion):
			return l.refuse(body.Mode.Pos, "a recursive mode")
		case len(t.space.Heads) > 1:
			t.limit("%s learns each head apart, so no rule uses the atoms of another", l.Name)
		}
	}
	return nil
}

func (l *Learner) refuse(pos logic.Position, what string) error {
	return pos.Errorf("%s cannot take %s in this task; remove that, or choose another learner", l.Name, what)
}

// isGeneral reports whether a metarule names no predicate or constant, and negates nothing.
func isGeneral(outline logic.Rule) bool {
	named := func(atom logic.Atom) bool { return !bias.IsOpen(atom.Name) }
	return !slices.ContainsFunc(append(outline.BodyAtoms(), *outline.Head), named) &&
		!slices.ContainsFunc(outline.Body, func(l logic.Literal) bool { return l.Sign != logic.Positive }) &&
		!slices.ContainsFunc(outline.Terms(), func(term logic.Term) bool { _, ok := term.(logic.Variable); return !ok })
}
