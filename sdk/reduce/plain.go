package reduce

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/logic/bias"
)

const (
	// defaultMaxBody is ILASP's limit, for a bias that sets none.
	defaultMaxBody = 3
	// likely is the probability from which an atom is a positive example. It is low, for an
	// example with a few explanations shares its evidence among them.
	likely = 0.3
	// certain is the probability from which a learner need not doubt a positive example.
	certain = 0.99
	// weighty is the evidence, in nats, with which one atom may be worth a rule.
	weighty = 2 * natsPerLiteral
	// slightShare is the part of the evidence that the least confident positive examples may take with them.
	slightShare = 0.02
	// A learner gets this many negative examples from the loop, or four for each positive one.
	fewestNegatives = 512
	// situationType is that of the argument which names a situation. No user's type has a space.
	situationType = "an example"
)

// A plain task is the part of a task that one head can learn.
type plain struct {
	*opening
	head      *table
	bodies    []*table
	recursive bool
	// factual says that the rules are ground facts of one predicate. Their arguments are the head's
	// variables, and each body literal gives one of them a value.
	factual bool
	members []*atom

	positives, negatives []*atom // the most confident first
}

// divide returns a plain task for each head pattern, but one for all ground facts of a predicate.
func (o *opening) divide() (plains []*plain) {
	byPattern, byPredicate := map[int]int{}, map[sdk.Predicate]int{}
	for i, pattern := range o.space.Heads {
		head := pattern.Literal.Formula.(logic.Atom)
		if o.varies || len(pattern.Types) > 0 || len(head.Args) == 0 {
			byPattern[i], plains = len(plains), append(plains, o.forRules(pattern))
			continue
		}
		if _, begun := byPredicate[head.Predicate()]; !begun {
			byPredicate[head.Predicate()], plains = len(plains), append(plains, o.forFacts(head.Predicate()))
		}
		byPattern[i] = byPredicate[head.Predicate()]
	}
	for _, a := range o.atoms {
		a.Family = byPattern[a.pattern]
		plains[a.Family].members = append(plains[a.Family].members, a)
	}
	return plains
}

func (o *opening) forRules(pattern bias.Pattern) *plain {
	p := &plain{opening: o, head: &table{
		name: o.names.fresh("h", pattern.Literal.String()), literal: pattern.Literal, types: pattern.Types,
		varies: o.varies || len(pattern.Types) == 0,
	}}
	p.bodies = slices.DeleteFunc(slices.Clone(o.tables), func(t *table) bool { return len(t.facts) == 0 })
	p.recursive = slices.ContainsFunc(o.space.Bodies, func(body bias.Pattern) bool { return readsAs(body, pattern) })
	if p.head.varies {
		all := &table{name: "is_example", varies: true}
		for i := range len(o.situations) {
			all.facts = append(all.facts, fmt.Sprintf("%s(%s).", all.name, situationName(i)))
		}
		p.bodies = append(p.bodies, all)
	}
	return p
}

func readsAs(a, b bias.Pattern) bool { return a.Literal.String() == b.Literal.String() }

func (o *opening) forFacts(predicate sdk.Predicate) *plain {
	general := logic.NewAtom(predicate.Name, variables(predicate.Arity)...)
	p := &plain{opening: o, factual: true, head: &table{name: o.names.fresh("h", predicate.Name), literal: holds(general)}}
	for i := range predicate.Arity {
		p.head.types = append(p.head.types, fmt.Sprint("argument", i+1))
	}
	return p
}

// addValues offers a body literal for each argument of a positive example.
func (p *plain) addValues() {
	for _, a := range p.positives {
		for i, value := range p.arguments(a) {
			name := p.names.of(fmt.Sprint("is", i+1), value.String())
			if !slices.ContainsFunc(p.bodies, func(t *table) bool { return t.name == name }) {
				t := &table{name: name, types: p.head.types[i : i+1]}
				t.literal.Formula = logic.Comparison{Left: variables(1)[0], Op: logic.Equal, Right: value}
				p.addRows(t, p.names.values([]logic.Term{value}))
				p.bodies = append(p.bodies, t)
			}
		}
	}
}

func (p *plain) arguments(a *atom) []logic.Term {
	if p.factual {
		return p.space.Heads[a.pattern].Literal.Formula.(logic.Atom).Args
	}
	return a.values
}

// text is an atom as the plain task has it.
func (p *plain) text(name string, a *atom) string {
	args := p.names.values(p.arguments(a))
	if p.head.varies {
		args = slices.Insert(args, 0, a.situation.name)
	}
	return name + "(" + strings.Join(args, ",") + ")"
}

// choose picks the examples among the abduced atoms. A fact cannot generalise, so every fact that
// is not wanted is a negative example.
func (p *plain) choose() {
	for _, a := range p.members {
		switch {
		case a.Probability >= likely && a.Gain > 0 || a.Needed > weighty:
			p.positives = append(p.positives, a)
		case a.Gain < -1 || p.factual:
			p.negatives = append(p.negatives, a)
		}
	}
	slices.SortStableFunc(p.positives, func(a, b *atom) int {
		return cmp.Or(cmp.Compare(b.Probability, a.Probability), cmp.Compare(b.Gain, a.Gain))
	})
	slices.SortStableFunc(p.negatives, func(a, b *atom) int { return cmp.Compare(a.Gain, b.Gain) })
	switch {
	case p.factual:
		p.addValues()
	case p.Symbolic == nil:
		p.thin()
	}
}

// thin drops the least confident examples: there are thousands, and a solver's time can grow
// exponentially with the positive ones that are wrong.
func (p *plain) thin() {
	slack := slightShare * p.evidence()
	for len(p.positives) > 0 {
		last := len(p.positives) - 1
		gain := p.positives[last].Gain
		if slack -= gain; slack < 0 || gain > weighty {
			break
		}
		p.positives = p.positives[:last]
	}
	p.negatives = p.negatives[:min(len(p.negatives), max(fewestNegatives, 4*len(p.positives)))]
}

// evidence is what the positive examples could gain, in nats.
func (p *plain) evidence() (total float64) {
	for _, a := range p.positives {
		total += max(a.Gain, a.Needed)
	}
	return total
}

// exact reports whether no example is in doubt.
func (p *plain) exact() bool {
	return p.factual || p.strict() && !slices.ContainsFunc(p.positives, func(a *atom) bool { return a.Probability < certain })
}

// strict reports whether every example of the original task must be covered.
func (p *plain) strict() bool {
	return !slices.ContainsFunc(p.examples, func(e example) bool { return e.nats < hard })
}

// A question is some of a plain task's examples.
type question struct {
	positives, negatives []*atom
	weighted             bool
	maxClauses           int
}

func (p *plain) request(q question, dialect sdk.Dialect) *sdk.InduceRequest {
	var facts []string
	for _, t := range p.bodies {
		facts = append(facts, t.facts...)
	}
	symbolic := &sdk.SymbolicTask{PreferExact: !q.weighted}
	for i, a := range slices.Concat(q.positives, q.negatives) {
		e := sdk.CrispExample{Inclusions: []string{p.text(p.head.name, a)}}
		if i >= len(q.positives) {
			e.Inclusions, e.Exclusions = nil, e.Inclusions
		}
		if q.weighted {
			e.Weight = weightOf(math.Abs(a.Gain))
		}
		symbolic.Examples = append(symbolic.Examples, e)
	}
	return &sdk.InduceRequest{
		Knowledge: &sdk.Knowledge{Dialect: dialect, Sources: []sdk.Source{source("the tables made from "+p.Bias.Name, facts)}},
		Bias:      sdk.Source{Name: "the modes made from " + p.Bias.Name, Text: p.modes(q.maxClauses).String()},
		Symbolic:  symbolic,
	}
}

func (p *plain) modes(maxClauses int) *bias.Bias {
	b := bias.New()
	b.Heads, b.Metarules = []bias.Mode{p.mode(p.head)}, p.declared.Metarules
	for _, t := range p.bodies {
		b.Bodies = append(b.Bodies, p.mode(t))
	}
	if p.recursive {
		b.Bodies = append(b.Bodies, p.mode(p.head))
	}
	if p.head.varies {
		b.Single = []string{p.names.of("t", situationType)}
	}
	b.MaxVariables, b.MaxBody, b.MaxClauses = p.declared.MaxVariables, cmp.Or(p.declared.MaxBody, defaultMaxBody), maxClauses
	switch {
	case p.factual:
		b.MaxVariables, b.MaxBody, b.Metarules = len(p.head.types), len(p.head.types), nil
	case slices.Equal(b.Types(), b.Single):
		b.MaxVariables = 1
	case p.head.varies:
		b.MaxVariables++
	}
	return b
}

func (p *plain) mode(t *table) bias.Mode {
	var args []logic.Term
	for _, name := range t.columns() {
		args = append(args, logic.Function{Name: "var", Args: []logic.Term{logic.Constant(p.names.of("t", name))}})
	}
	return bias.Mode{
		Formula: logic.NewAtom(t.name, args...), Recall: t.mode.Recall, Positive: true,
		AntiReflexive: t.mode.AntiReflexive && !t.varies, Symmetric: t.mode.Symmetric && !t.varies,
	}
}
