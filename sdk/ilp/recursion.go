package ilp

import (
	"slices"

	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/logic/bias"
)

// metarulesRecur reports whether a metarule calls its own head, which asks for recursion.
func (t *Task) metarulesRecur() bool {
	return slices.ContainsFunc(t.Bias.Metarules, func(m bias.Metarule) bool {
		return slices.ContainsFunc(m.Rule.BodyAtoms(), func(call logic.Atom) bool { return call.Predicate() == m.Rule.Head.Predicate() })
	})
}

// allowRecursion gives each head a body mode, unless it has one.
func (t *Task) allowRecursion() {
	for _, head := range t.Bias.Heads {
		isHead := func(mode bias.Mode) bool { return mode.Formula.String() == head.Formula.String() }
		if head.Positive = true; !slices.ContainsFunc(t.Bias.Bodies, isHead) {
			t.Bias.Bodies = append(t.Bias.Bodies, head)
		}
	}
}
