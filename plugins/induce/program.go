package induce

import (
	"fmt"
	"slices"
	"strings"

	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/logic/analysis"
	"example.com/abl/sdk/logic/bias"
	"example.com/abl/sdk/mistake"
)

// The predicates that the learner adds to the knowledge.
const (
	switchName  = "__switch"
	learnedName = "__learned" // a target atom that a learned rule derives
	answerName  = "__answer"  // a target atom that holds once conflicts are resolved
)

// A program is the knowledge, with all that a request adds to it but the evidence.
type program struct {
	knowledge           *sdk.Knowledge
	bias                sdk.Source
	exclusive, preserve bool

	space     *bias.Space
	costs     costs
	typeAtoms bool // a variable's values are those for which its type holds, as a predicate
	learnable []sdk.Predicate
	given     []logic.Rule // the knowledge's rules and the pinned ones
	pinned    []logic.Rule
	listed    []bias.Listed // those that can be grounded together
	forbidden map[string]bool
	limits    []string
}

// costs are those of rules, in nats.
type costs interface {
	Cost(bias.Clause) float64
	ListedCost(bias.Listed) float64
}

func newProgram(req *sdk.InduceRequest) (*program, error) {
	p := &program{knowledge: req.Knowledge, bias: req.Bias, exclusive: req.Exclusive, preserve: req.Preserve}
	declared, err := bias.Parse(req.Bias)
	if err != nil {
		return nil, err
	}
	if p.space, err = declared.Space(req.Knowledge.Concepts); err != nil {
		return nil, err
	}
	if err := checkHeads(declared, req.Knowledge.Concepts); err != nil {
		return nil, err
	}
	p.learnable, p.costs = declared.Defines(), p.space
	parsed, err := logic.ParseSources(req.Knowledge.Sources...)
	if err != nil {
		return nil, err
	}
	if err := p.readRules(req.Pinned, req.Forbidden); err != nil {
		return nil, err
	}
	parsed.Rules = append(parsed.Rules, p.pinned...)
	if p.given, err = parsed.Expand(); err != nil {
		return nil, err
	}
	return p, p.admitListed(parsed.Definitions)
}

func checkHeads(declared *bias.Bias, concepts []sdk.Concept) error {
	for pos, head := range declared.HeadAtoms() {
		perceived := func(c sdk.Concept) bool { return c.Name == head.Name && len(head.Args) == 1+min(1, len(c.Classes)) }
		if !head.Negative && slices.ContainsFunc(concepts, perceived) {
			return pos.Errorf("%s is a concept, which perception decides; learn a predicate that rules derive", head.Predicate())
		}
	}
	return nil
}

// readRules parses the pinned and the forbidden rules. The search may add neither.
func (p *program) readRules(pinned, forbidden []string) error {
	p.forbidden = map[string]bool{}
	for _, text := range forbidden {
		rule, err := logic.ParseRule(text)
		if err != nil {
			return fmt.Errorf("the forbidden rule %q: %w", text, err)
		}
		p.forbidden[p.space.Key(rule)] = true
	}
	for _, text := range pinned {
		rule, err := logic.ParseRule(text)
		if err == nil {
			err = analysis.Safe(rule)
		}
		if err != nil {
			return fmt.Errorf("the pinned rule %q: %w", text, err)
		}
		if p.forbidden[p.space.Key(rule)] {
			return mistake.Errorf("the rule %q is both pinned and forbidden; remove one", text)
		}
		p.pinned = append(p.pinned, rule)
	}
	for _, rule := range p.pinned {
		p.forbidden[p.space.Key(rule)] = true
	}
	return nil
}

func (p *program) pinnedTexts() (texts []string) {
	for _, rule := range p.pinned {
		texts = append(texts, rule.String())
	}
	return texts
}

// admitListed checks the listed rules, and leaves out any that would be unstratified along with
// those before it, since they are all grounded together.
func (p *program) admitListed(definitions []logic.Definition) error {
	all := &logic.Program{Definitions: definitions}
	for _, listed := range p.space.Listed {
		all.Rules = append(all.Rules, listed.Rule)
	}
	expanded, err := all.Expand()
	if err != nil {
		return err
	}
	for _, rule := range expanded {
		if err := analysis.Safe(rule); err != nil {
			return err
		}
	}
	if stratified(p.given, expanded) || !stratified(p.given, nil) {
		p.listed = p.space.Listed
		return nil
	}
	var kept []logic.Rule
	for _, listed := range p.space.Listed {
		if more := append(kept, listed.Rule); stratified(p.given, more) {
			kept, p.listed = more, append(p.listed, listed)
		} else {
			p.limits = append(p.limits, fmt.Sprintf("%s: the rule was skipped, because with those before it "+
				"a predicate would depend on its own negation", listed.Rule.Pos))
		}
	}
	return nil
}

func stratified(given, more []logic.Rule) bool {
	return analysis.NewGraph(slices.Concat(given, more)).Stratified() == nil
}

// dependent reports for each body pattern whether learned rules can change where it holds.
func (p *program) dependent() []bool {
	rules := slices.Clone(p.given)
	for _, listed := range p.listed {
		rules = append(rules, listed.Rule)
	}
	graph, known := analysis.NewGraph(rules), map[*bias.Mode]bool{}
	dependent := make([]bool, len(p.space.Bodies))
	for i, pattern := range p.space.Bodies {
		atom, isAtom := pattern.Literal.Formula.(logic.Atom)
		if _, ok := known[pattern.Mode]; isAtom && !ok {
			reached := graph.Reachable(atom.Predicate())
			known[pattern.Mode] = slices.ContainsFunc(p.learnable, func(q sdk.Predicate) bool { return reached[q] })
		}
		dependent[i] = known[pattern.Mode]
	}
	return dependent
}

// openAtom holds when a learned clause derives a head pattern for these values. After the
// head patterns come the listed rules, for which it says that the rule is learned.
func openAtom(pattern int, values []logic.Term) logic.Atom {
	return logic.NewAtom(fmt.Sprint("__open", pattern), values...)
}

// viewAtom holds when a body pattern does for these values.
func viewAtom(pattern int, values []logic.Term) logic.Atom {
	return logic.NewAtom(fmt.Sprint("__view", pattern), values...)
}

func typeAtom(name string, value logic.Term) logic.Atom {
	return logic.NewAtom("__type", logic.Constant(name), value)
}

func holds(atom logic.Atom) logic.Literal { return logic.Literal{Formula: atom} }

// opened returns the knowledge with a switch for each atom that a clause could derive, but for
// the closed head patterns, and for each listed rule.
func (p *program) opened(domains *domains, closed []bool) *sdk.Knowledge {
	w := &writer{program: p}
	w.rule(typeAtom("__none", logic.Number(0))) // a predicate with no facts would be left for contexts to define
	for _, name := range domains.names {
		for _, value := range domains.byType[name].values {
			w.rule(typeAtom(name, domains.terms[value]))
		}
	}
	for i, pattern := range p.space.Heads {
		if !closed[i] {
			open := w.open(openAtom(i, pattern.Variables()), typeGuards(pattern))
			w.learned(logic.Rule{Head: new(pattern.Literal.Formula.(logic.Atom)), Body: append(p.typeAtomsOf(pattern), open)})
		}
	}
	offered := &writer{program: p}
	for i, listed := range p.listed {
		open := w.open(openAtom(len(p.space.Heads)+i, nil), nil)
		offered.text.moveTo(listed.Rule.Pos)
		offered.learned(logic.Rule{Head: listed.Rule.Head, Body: append([]logic.Literal{open}, listed.Rule.Body...)})
	}
	for _, rule := range p.pinned {
		w.learned(rule)
	}
	w.views()
	w.answers()
	knowledge := *p.knowledge
	knowledge.Sources = append(slices.Clip(knowledge.Sources),
		sdk.Source{Name: "the rules made from " + p.bias.Name, Text: w.text.String()}, sdk.Source{Name: p.bias.Name, Text: offered.text.String()})
	return &knowledge
}

func typeGuards(pattern bias.Pattern) (guards []logic.Literal) {
	for i, variable := range pattern.Variables() {
		guards = append(guards, holds(typeAtom(pattern.Types[i], variable)))
	}
	return guards
}

func (p *program) typeAtomsOf(pattern bias.Pattern) (atoms []logic.Literal) {
	for i := 0; p.typeAtoms && i < len(pattern.Types); i++ {
		atoms = append(atoms, holds(logic.NewAtom(pattern.Types[i], pattern.Variables()[i])))
	}
	return atoms
}

// A writer prints the rules that open a program.
type writer struct {
	*program
	text page
}

// A page holds rules on the lines that they came from, so that an error points into the user's file.
type page struct {
	strings.Builder
	breaks int
}

func (p *page) moveTo(pos logic.Position) {
	if more := pos.Line - 1 - p.breaks; more > 0 {
		p.WriteString(strings.Repeat("\n", more) + strings.Repeat(" ", max(0, pos.Column-1)))
		p.breaks += more
	}
}

func (w *writer) rule(head logic.Atom, body ...logic.Literal) {
	fmt.Fprint(&w.text, logic.Rule{Head: &head, Body: body}, " ")
}

func (w *writer) open(atom logic.Atom, guards []logic.Literal) logic.Literal {
	w.rule(atom, append(guards, holds(logic.NewAtom(switchName, atom.Term())))...)
	return holds(atom)
}

func (w *writer) learned(rule logic.Rule) {
	fmt.Fprint(&w.text, rule, " ")
	if !w.exclusive || rule.Head == nil {
		return
	}
	for _, args := range append([][]logic.Term{rule.Head.Args}, rule.Head.Pooled...) {
		if head := (logic.Atom{Negative: rule.Head.Negative, Name: rule.Head.Name, Args: args}); slices.Contains(w.knowledge.Targets, head.Predicate()) {
			w.rule(logic.NewAtom(learnedName, head.Term()), rule.Body...)
		}
	}
}

func (w *writer) views() {
	for i, pattern := range w.space.Bodies {
		body := []logic.Literal{pattern.Literal}
		if !pattern.Binds() {
			body = append(typeGuards(pattern), pattern.Literal)
		}
		w.rule(viewAtom(i, pattern.Variables()), append(body, w.typeAtomsOf(pattern)...)...)
	}
}

func (w *writer) answers() {
	for _, target := range w.knowledge.Targets {
		atom := generalAtom(target)
		fmt.Fprintf(&w.text, "%s(%s) :- %s, not %s(_).\n", answerName, atom.Term(), atom, learnedName)
	}
	fmt.Fprintf(&w.text, "%s(T) :- %s(T).\n", answerName, learnedName)
}

func generalAtom(predicate sdk.Predicate) logic.Atom {
	args := make([]logic.Term, predicate.Arity)
	for i := range args {
		args[i] = logic.Variable(fmt.Sprint("V", i))
	}
	return logic.NewAtom(predicate.Name, args...)
}
