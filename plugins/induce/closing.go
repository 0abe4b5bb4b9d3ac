package induce

import (
	"slices"

	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/logic/bias"
	"example.com/abl/sdk/logic/circuit"
	"example.com/abl/sdk/logic/diagram"
)

// uselessHeads finds the head patterns whose clauses would be ruled out for changing given
// answers, as most are when a bias offers every class a rule. They are those with variables whose
// atoms mention no found class, and often change such an answer.
// That is evidence and not proof, and it says nothing when a body could test the labels.
func (t *task) uselessHeads(d *domains) []bool {
	useless := make([]bool, len(t.space.Heads))
	testsLabels := func(v view) bool {
		return slices.ContainsFunc(v.gates, func(gate int32) bool { return gate > circuit.True })
	}
	if !t.preserve || slices.ContainsFunc(t.views, testsLabels) {
		return useless
	}
	const rare = 8 // so many harmless changes to each harmful one leave a clause a chance
	harmful, harmless := t.countChanges()
	for i, pattern := range t.space.Heads {
		useless[i] = len(pattern.Types) > 0 && rare*harmful[i] > harmless[i] && !t.mayMentionFound(pattern, d)
	}
	return useless
}

// countChanges counts, by head pattern, the inputs that change a given answer, and those that change only others.
func (t *task) countChanges() (harmful, harmless []int) {
	harmful, harmless = make([]int, len(t.sites)), make([]int, len(t.sites))
	var w wave
	for _, n := range t.networks {
		g := group{state: state{network: n, manager: diagram.NewManager(n.widths, n.order, diagram.DefaultBudget)}}
		w.begin(&g.state, nil)
		g.remember()
		for _, in := range n.inputs {
			switch pattern := t.heads[in.head].pattern; {
			case !w.flipChanges(in.gate) || g.manager.Err() != nil:
			case g.preserved():
				harmless[pattern]++
			default:
				harmful[pattern]++
			}
			w.undo()
		}
	}
	return harmful, harmless
}

func (p *program) mayMentionFound(pattern bias.Pattern, d *domains) bool {
	terms := pattern.Literal.Terms()
	for _, name := range pattern.Types {
		for _, value := range d.byType[name].values {
			terms = append(terms, d.terms[value])
		}
	}
	for term := range logic.Subterms(terms...) {
		for _, c := range p.knowledge.Concepts {
			if slices.Contains(c.Classes[len(c.Classes)-c.Found:], term.String()) {
				return true
			}
		}
	}
	return false
}

// flipChanges turns an input on, and reports whether that changes an output.
func (w *wave) flipChanges(gate int32) bool {
	w.set(gate, diagram.True)
	w.settle()
	return slices.ContainsFunc(w.log, func(c change) bool { return slices.Contains(w.outputs, c.gate) })
}
