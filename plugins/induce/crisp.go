package induce

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"example.com/abl/plugins/induce/internal/facts"
	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/logic/analysis"
	"example.com/abl/sdk/logic/bias"
	"example.com/abl/sdk/mistake"
)

// natsPerLength converts lengths and weights. It is about what a literal costs in the loop, for
// which the search's estimates are made.
const natsPerLength = 6

// learnByCircuit takes a symbolic task in which the examples depend on the learned atoms in any
// way. It puts them as evidence without labels, whose score falls by their weight when they are wrong.
func (s *symbolic) learnByCircuit(ctx context.Context, rules []logic.Rule) (facts.Answer, error) {
	if s.needsMeta() || s.modes.MaxClauses > 0 {
		return facts.Answer{}, mistake.Errorf("%s: metarules, invention and a limit on clauses need examples that are atoms of the "+
			"head predicates, no listed rules, and no background rule or negated mode that reads a head predicate", s.Bias.Name)
	}
	e, err := s.encode(rules)
	if err != nil {
		return facts.Answer{}, err
	}
	p, err := newProgram(&e.InduceRequest)
	if err != nil {
		return facts.Answer{}, err
	}
	p.costs, p.typeAtoms = lengths{s.modes}, s.modes.TypeAtoms
	evidence, shapes := byShape(e.Evidence)
	t, err := newTask(ctx, p, shapes, s.threads)
	if err != nil {
		return facts.Answer{}, err
	}
	scores := newScorer(ctx, t, math.MaxInt, s.threads) // a screen would spoil the proofs
	if err := scores.load(evidence, &e.InduceRequest); err != nil {
		return facts.Answer{}, err
	}
	chosen := s.options
	chosen.MaxBody = s.settings.MaxBody
	search := newSearch(ctx, scores, nil, chosen, s.log)
	search.run(nil)
	return s.decode(search, e), nil
}

// lengths costs rules as a symbolic task does.
type lengths struct{ *bias.Bias }

func (l lengths) Cost(c bias.Clause) float64 {
	return natsPerLength * float64(l.HeadCost+l.BodyCost*len(c.Body))
}

func (lengths) ListedCost(listed bias.Listed) float64 { return natsPerLength * float64(listed.Length) }

func (s *symbolic) decode(search *search, e *encoding) facts.Answer {
	answer := facts.Answer{Work: search.work(), Penalty: int(math.Round((search.scorer.ceiling() - search.best.fit) / natsPerLength))}
	// The scorer takes a clash of an atom with its classical negation to fail a negative example too.
	clashes := s.hasNegatives() && slices.ContainsFunc(slices.Concat(analysis.NewGraph(search.pool.given).Predicates, search.pool.learnable),
		func(p sdk.Predicate) bool { return logic.NewAtom(p.Name).Negative })
	answer.Proved = search.response().Outcome == sdk.Optimal && !s.modes.TypeAtoms && !clashes && (answer.Penalty == 0 || !s.settings.PreferExact)
	if answer.Penalty >= e.hard {
		answer.Penalty += s.hard
	}
	for _, c := range search.best.clauses {
		rule := c.rule
		if rule.Head.Predicate() == brokenTarget {
			rule.Head = nil
		}
		for v := 0; s.modes.TypeAtoms && c.clause != nil && v < len(c.clause.Types); v++ {
			typed := holds(logic.NewAtom(c.clause.Types[v], logic.Variable(rune('A'+v))))
			rule.Body = append(slices.DeleteFunc(slices.Clone(rule.Body), func(l logic.Literal) bool { return l.String() == typed.String() }), typed)
		}
		answer.Rules, answer.Length = append(answer.Rules, rule), answer.Length+s.modes.Length(rule)
	}
	return answer
}

func (s *symbolic) hasNegatives() bool {
	return slices.ContainsFunc(s.Symbolic.Examples, func(example sdk.CrispExample) bool { return example.Negative })
}

// An encoding is a symbolic task as the loop would have put it. A context asks about an example's
// atoms, and the targets say which of those hold.
type encoding struct {
	sdk.InduceRequest
	rules    page
	asked    []sdk.Predicate
	contexts map[string]string // the facts that stand for each
	hard     int               // the weight of a hard example: low enough for sums to stay exact
}

var (
	holdsTarget   = sdk.Predicate{Name: "__holds", Arity: 1}
	brokenTarget  = sdk.Predicate{Name: "__broken"}
	matchesTarget = sdk.Predicate{Name: "__matches"}
)

// matchRules are needed only by negative examples.
const matchRules = `
__missed :- __asked(A), __included(A), not __holds(A).
__missed :- __holds(A), __excluded(A).
__matches :- not __missed, not __broken.
`

func (s *symbolic) encode(rules []logic.Rule) (*encoding, error) {
	const longest = 1000
	e := &encoding{contexts: map[string]string{}, hard: longest}
	modes := withTypeModes(*s.modes)
	modes.Listed = slices.Clone(modes.Listed)
	for i, listed := range modes.Listed {
		modes.Listed[i].Rule = headed(listed.Rule)
	}
	e.Bias, e.Noise = modes.Source(s.Bias.Name), 0.5
	file := "the background"
	for _, rule := range rules {
		e.rules.moveTo(rule.Pos)
		fmt.Fprint(&e.rules, headed(rule), " ")
		file = cmp.Or(rule.Pos.File, file)
	}
	e.rules.WriteString("\n")
	scale := 1
	if s.settings.PreferExact {
		scale = facts.PerError
	}
	for _, example := range s.Symbolic.Examples {
		e.hard += scale * example.Weight
	}
	for _, example := range s.Symbolic.Examples {
		example.Weight *= scale
		if err := e.addExample(s.Knowledge.Dialect, example); err != nil {
			return nil, err
		}
	}
	if s.hasNegatives() {
		e.rules.WriteString(matchRules)
	}
	e.Knowledge = &sdk.Knowledge{
		Sources: []sdk.Source{{Name: file, Text: e.rules.String()}},
		Targets: []sdk.Predicate{holdsTarget, brokenTarget, matchesTarget},
	}
	return e, nil
}

// withTypeModes turns type atoms, which the search does not know, into modes that give variables their values.
func withTypeModes(modes bias.Bias) bias.Bias {
	if !modes.TypeAtoms {
		return modes
	}
	plain, seen := modes, map[string]bool{}
	plain.TypeAtoms, plain.OpenHeads = false, true
	for _, mode := range slices.Concat(modes.Heads, modes.Bodies) {
		for _, name := range mode.Types() {
			if !seen[name] {
				atom := logic.NewAtom(name, logic.Function{Name: "var", Args: []logic.Term{logic.Constant(name)}})
				seen[name], plain.Bodies = true, append(slices.Clip(plain.Bodies), bias.Mode{Pos: mode.Pos, Formula: atom, Positive: true})
			}
		}
	}
	return plain
}

// headed turns a constraint into a rule, since a negative example may need it to be broken.
func headed(rule logic.Rule) logic.Rule {
	if rule.Head == nil {
		rule.Head = new(logic.NewAtom(brokenTarget.Name))
	}
	return rule
}

func (e *encoding) addRule(rule logic.Rule) { fmt.Fprintln(&e.rules, headed(rule)) }

// context moves a context's rules to the knowledge, where they wait for a fact.
func (e *encoding) context(text string) (string, error) {
	if known, ok := e.contexts[text]; ok {
		return known, nil
	}
	rules, err := facts.ContextRules(text)
	guard := logic.NewAtom("__context", logic.Number(len(e.contexts)))
	stated := &logic.Program{Rules: []logic.Rule{{Head: &guard}}}
	for _, rule := range rules {
		if len(rule.Body) == 0 && rule.Head != nil {
			stated.Rules = append(stated.Rules, rule)
		} else {
			rule.Body = append([]logic.Literal{holds(guard)}, rule.Body...)
			e.addRule(rule)
		}
	}
	e.contexts[text] = stated.String()
	return e.contexts[text], err
}

// addExample splits a hard example, so that a rule which gets a part of it right is seen to help.
func (e *encoding) addExample(dialect sdk.Dialect, example sdk.CrispExample) error {
	atoms, err := facts.Atoms(dialect, &example)
	if err != nil {
		return err
	}
	context, err := e.context(example.Context)
	if !example.Hard() || example.Negative || len(atoms) < 2 {
		e.addEvidence(example, context, atoms, len(example.Inclusions))
		return err
	}
	for i := range atoms {
		e.addEvidence(example, context, atoms[i:i+1], len(example.Inclusions)-i)
	}
	return err
}

// addEvidence takes atoms of which the first so many are inclusions.
func (e *encoding) addEvidence(example sdk.CrispExample, context string, atoms []logic.Atom, included int) {
	var text strings.Builder
	observed := &sdk.Observation{Predicates: []sdk.Predicate{holdsTarget, brokenTarget}}
	for i, atom := range atoms {
		e.ask(atom.Predicate())
		if i < included {
			fmt.Fprintf(&text, "__asked(%s). __included(%[1]s).\n", atom)
			observed.True = append(observed.True, logic.NewAtom(holdsTarget.Name, atom.Term()).String())
		} else {
			fmt.Fprintf(&text, "__asked(%s). __excluded(%[1]s).\n", atom)
		}
	}
	if example.Negative {
		observed = &sdk.Observation{Predicates: []sdk.Predicate{matchesTarget}}
	}
	if example.Hard() {
		example.Weight = e.hard
	}
	// With even odds of noise, and a chance of one, an example is half as likely when it is wrong.
	e.Evidence = append(e.Evidence, sdk.Evidence{
		Example: sdk.Example{Shape: &sdk.Shape{Context: context + text.String()}, Observed: observed},
		Weight:  natsPerLength * float64(example.Weight) / math.Ln2,
	})
}

func (e *encoding) ask(predicate sdk.Predicate) {
	if !slices.Contains(e.asked, predicate) {
		e.asked = append(e.asked, predicate)
		atom := generalAtom(predicate)
		fmt.Fprintf(&e.rules, "%s(%s) :- __asked(%[2]s), %[2]s.\n", holdsTarget.Name, atom)
	}
}
