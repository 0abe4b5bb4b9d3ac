package ground

import (
	"fmt"
	"slices"
	"strings"

	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/logic/analysis"
	"example.com/abl/sdk/logic/circuit"
)

// A reason is an instance of a rule.
type reason struct {
	rule  *rule
	frame *[]Term // only with Options.Proofs
}

func (j *joiner) reason() reason {
	if j.program.options.Proofs {
		return reason{j.rule, new(slices.Clone(j.frame))}
	}
	return reason{rule: j.rule}
}

// justify keeps the first derivation whose body is true. Its premises were true before it, so
// proofs are well-founded.
func (j *joiner) justify(d *derivation, body circuit.Gate) {
	if d.frame == nil || body != circuit.True || j.reasons[d.head].rule != nil {
		return
	}
	if j.reasons == nil {
		j.reasons = map[atom]reason{}
	}
	j.reasons[d.head] = d.reason
}

type printedAtom struct {
	atom
	text string
}

func (g *Grounding) trueTargets() (targets []printedAtom) {
	for _, predicate := range g.program.knowledge.Targets {
		n := g.program.numbers[predicate]
		for row, gate := range g.relations[n].gates {
			if a := (atom{int32(n), int32(row)}); gate == circuit.True {
				targets = append(targets, printedAtom{a, g.atomOf(a).String()})
			}
		}
	}
	slices.SortFunc(targets, func(a, b printedAtom) int { return strings.Compare(a.text, b.text) })
	return slices.Compact(targets)
}

// repeatLimit is the size of proof beyond which an atom that was proved before is given without
// its premises, since a tree can be exponentially larger than the derivation.
const repeatLimit = 10_000

// Prove returns a proof of each target that Conclude lists. It needs Options.Proofs.
func (g *Grounding) Prove() (proofs []sdk.Proof) {
	scratch := *g
	scratch.terms = g.terms.layer()
	p := prover{joiner: joiner{Grounding: &scratch}, proved: map[atom]bool{}}
	for _, target := range g.trueTargets() {
		proofs = append(proofs, p.prove(target.atom))
	}
	return proofs
}

type prover struct {
	joiner
	proved map[atom]bool
	steps  int
}

func (p *prover) prove(a atom) sdk.Proof {
	proof := sdk.Proof{Literal: p.atomOf(a).String()}
	why, ok := p.reasons[a]
	if !ok {
		if why, ok = p.program.static.reasons[a]; !ok {
			return proof
		}
	}
	clause := why.rule.clause
	proof.Position = fmt.Sprintf("%s:%d", clause.Rule.Pos.File, clause.Rule.Pos.Line)
	if len(clause.Rule.Body) > 0 {
		proof.Rule = clause.Rule.String()
	}
	if p.steps++; p.proved[a] && p.steps > repeatLimit {
		return proof
	}
	p.proved[a] = true
	for i := range clause.Body {
		if goal := &clause.Body[i]; goal.Source != nil {
			proof.Premises = append(proof.Premises, p.premise(goal, why))
		}
	}
	return proof
}

func (p *prover) premise(goal *analysis.Goal, why reason) sdk.Proof {
	switch goal.Kind {
	case analysis.Match:
		n := p.program.numbers[goal.Atom.Predicate()]
		return p.prove(atom{int32(n), p.relations[n].rows.Find(p.instantiate(why, goal.Atom.Args))})
	case analysis.Lookup:
		a := p.Atom(goal.Atom.Predicate(), p.instantiate(why, goal.Atom.Args))
		return sdk.Proof{Literal: logic.Literal{Sign: goal.Sign, Formula: a}.String()}
	}
	values := logic.Substitution{}
	for _, v := range why.rule.clause.Rule.GlobalVariables() {
		values[v] = p.Term((*why.frame)[why.rule.slots[v]])
	}
	return sdk.Proof{Literal: goal.Source.MapTerms(values.Replace).String()}
}

// instantiate evaluates terms as they were in an instance of a rule.
func (p *prover) instantiate(why reason, terms []logic.Term) []Term {
	again := planner{Grounding: p.Grounding, rule: &rule{slots: why.rule.slots, frame: slices.Clone(*why.frame)}}
	expressions := again.expressions(terms...)
	p.rule, p.frame = why.rule, again.frame
	values, _ := p.values(expressions)
	return values
}
