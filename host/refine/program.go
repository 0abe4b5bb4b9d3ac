package refine

import (
	"fmt"
	"slices"

	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/logic/analysis"
)

// A program is the user's rules and the learned ones before any revision.
// Rules are known by their indices.
type program struct {
	*Request
	text        string
	rules       []logic.Rule // with their spans in text
	given       []logic.Rule // the first of those, with their positions in the user's files
	definitions []logic.Definition

	contenders []int // the rules that derive targets
	learned    []int // the learned ones among them, in order of priority
	graph      *analysis.Graph
	laws       laws
}

func readProgram(req *Request, appended sdk.Source, learned []logic.Rule) (*program, error) {
	given, err := logic.ParseSources(req.Knowledge.Sources...)
	if err != nil {
		return nil, err
	}
	whole, err := logic.ParseSources(appended)
	if err != nil {
		return nil, err
	}
	p := &program{
		Request: req, text: appended.Text, rules: whole.Rules, given: given.Rules, definitions: whole.Definitions,
		graph: analysis.NewGraph(whole.Rules), laws: lawsOf(whole, req.Knowledge.Concepts),
	}
	for i, rule := range p.rules {
		if err := p.index(i, rule); err != nil {
			return nil, err
		}
	}
	// A learned rule that the program had already wins like any other, as the learner scored it.
	for _, rule := range learned {
		same := sameAs(rule)
		for _, i := range p.contenders {
			if same(p.rules[i]) && !p.isLearned(i) {
				p.learned = append(p.learned, i)
			}
		}
	}
	return p, nil
}

func (p *program) index(i int, rule logic.Rule) error {
	if derivesTarget(&p.Knowledge, rule) {
		p.contenders = append(p.contenders, i)
	} else if len(rule.Body) == 0 {
		return nil
	}
	atoms := rule.BodyAtoms()
	if rule.Head != nil {
		atoms = append(atoms, *rule.Head)
	}
	if mixed := slices.IndexFunc(atoms, mixesArities); mixed >= 0 {
		if i < len(p.given) {
			rule = p.given[i]
		}
		return rule.Pos.Errorf("%s pools predicates of different arities, so its conflicts cannot be resolved; write a rule for each", atoms[mixed])
	}
	return nil
}

func mixesArities(atom logic.Atom) bool {
	return slices.ContainsFunc(atom.Pooled, func(args []logic.Term) bool { return len(args) != len(atom.Args) })
}

func (p *program) isLearned(rule int) bool { return slices.Contains(p.learned, rule) }

// superiors lists the learned rules to which a rule gives way.
func (p *program) superiors(rule int) []int {
	if rank := slices.Index(p.learned, rule); rank >= 0 {
		return p.learned[:rank:rank]
	}
	return p.learned
}

// origin gives the place of an old rule in the user's files.
func (p *program) origin(rule int) string {
	if p.isLearned(rule) {
		return ""
	}
	return fmt.Sprintf("%s:%d", p.given[rule].Pos.File, p.given[rule].Pos.Line)
}

// dependents returns the given predicates, and all that rest on them.
func (p *program) dependents(starts []sdk.Predicate) map[sdk.Predicate]bool {
	found := map[sdk.Predicate]bool{}
	for _, predicate := range p.graph.Predicates {
		support := p.graph.Reachable(predicate)
		found[predicate] = slices.ContainsFunc(starts, func(start sdk.Predicate) bool { return support[start] })
	}
	return found
}

func bodyPredicates(rules ...logic.Rule) []sdk.Predicate {
	var predicates []sdk.Predicate
	for _, rule := range rules {
		for _, atom := range rule.BodyAtoms() {
			predicates = append(predicates, atom.Predicate())
		}
	}
	return predicates
}

func readsAny(rule logic.Rule, predicates map[sdk.Predicate]bool) bool {
	return slices.ContainsFunc(bodyPredicates(rule), func(p sdk.Predicate) bool { return predicates[p] })
}
