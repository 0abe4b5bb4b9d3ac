package refine

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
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
	reads      graph // from each head to the predicates of its bodies
	readBy     graph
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
		reads: graph{}, readBy: graph{}, laws: lawsOf(whole, req.Knowledge.Concepts),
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
	atoms := rule.BodyAtoms()
	for _, atom := range atoms {
		p.reads.link(head(rule), atom.Predicate())
		p.readBy.link(atom.Predicate(), head(rule))
	}
	if derivesTarget(&p.Knowledge, rule) {
		p.contenders = append(p.contenders, i)
	} else if len(rule.Body) == 0 {
		return nil
	}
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

// A pair is a learned rule, and a rule that must give way to it if they conflict.
type pair struct{ winner, loser int }

func (a pair) compare(b pair) int {
	return cmp.Or(cmp.Compare(a.loser, b.loser), cmp.Compare(a.winner, b.winner))
}

// pairs lists the conflicts in which the suspects might lose, less those that the rules' text rules out.
func (p *program) pairs(suspects []int) []pair {
	var pairs []pair
	for _, loser := range suspects {
		winners := p.superiors(loser)
		if p.isLearned(loser) {
			winners = append(winners, loser)
		}
		for _, winner := range winners {
			if !p.laws.overlap(p.rules[loser], p.rules[winner]).harmless {
				pairs = append(pairs, pair{winner, loser})
			}
		}
	}
	return pairs
}

// A graph leads from predicates to predicates.
type graph map[sdk.Predicate][]sdk.Predicate

func (g graph) link(from, to sdk.Predicate) {
	if !slices.Contains(g[from], to) {
		g[from] = append(g[from], to)
	}
}

// reach returns the starts, and all that they lead to.
func (g graph) reach(starts []sdk.Predicate) map[sdk.Predicate]bool {
	reached := map[sdk.Predicate]bool{}
	for pending := slices.Clone(starts); len(pending) > 0; pending = pending[1:] {
		if next := pending[0]; !reached[next] {
			reached[next] = true
			pending = append(pending, g[next]...)
		}
	}
	return reached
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
