package ground

import (
	"slices"

	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/logic/analysis"
)

// setApart turns each part of a body that shares no variable with the head or the rest into a
// question of existence. So "p :- q(X), r(Y)." takes the sum of the sizes of q and r, not their product.
func (p *planner) setApart(clause *analysis.Clause) (body []analysis.Goal) {
	options := p.program.options
	if options.Proofs || options.Switch != "" { // their users need each instance of a rule
		return clause.Body
	}
	var head []logic.Term
	if clause.Head != nil {
		head = clause.Head.Args
	}
	parts := slices.DeleteFunc(connectedParts(clause.Body), func(part bodyPart) bool {
		stays := len(part.bound) == 0 || part.touches(head) || slices.ContainsFunc(part.goals, p.staysInBody)
		if stays {
			body = append(body, part.goals...)
		}
		return stays
	})
	if len(parts) == 0 || len(parts[0].goals) == len(clause.Body) {
		return clause.Body
	}
	for _, part := range parts {
		body = append(body, analysis.Goal{Kind: analysis.Exists, Elements: []analysis.Element{{Goals: part.goals}}})
	}
	return body
}

// staysInBody holds for the goals that an element cannot have.
func (p *planner) staysInBody(goal analysis.Goal) bool {
	isAtom := goal.Kind == analysis.Match || goal.Kind == analysis.Lookup
	return len(goal.Elements) > 0 || isAtom && p.recursion[p.predicateOf(&goal)]
}

// A bodyPart is goals that variables connect.
type bodyPart struct {
	goals []analysis.Goal
	bound analysis.Bound
}

func (b *bodyPart) touches(terms []logic.Term) bool {
	return slices.ContainsFunc(logic.Variables(terms...), func(v logic.Variable) bool { return b.bound[v] })
}

func connectedParts(goals []analysis.Goal) (parts []bodyPart) {
	for rest := slices.Clone(goals); len(rest) > 0; {
		part := bodyPart{bound: analysis.Bound{}}
		for next := 0; next >= 0; next = slices.IndexFunc(rest, func(goal analysis.Goal) bool { return part.touches(goal.Terms()) }) {
			part.bound.Add(rest[next].Terms()...)
			part.goals, rest = append(part.goals, rest[next]), slices.Delete(rest, next, next+1)
		}
		parts = append(parts, part)
	}
	return parts
}
