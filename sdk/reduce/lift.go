package reduce

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/logic/bias"
	"example.com/abl/sdk/logic/ground"
)

// A candidate is a rule that a learner gave, or all the rules of a recursive answer.
type candidate struct {
	rules  []bias.Admitted
	atoms  []*atom // those that it derives
	chosen bool
}

// lift turns clauses of the plain task into a candidate, if the original task allows them all.
func (p *plain) lift(ctx context.Context, clauses []logic.Rule) (*candidate, error) {
	c := &candidate{}
	for i := range clauses {
		clauses[i] = p.bound(clauses[i])
		rule, ok := p.translate(clauses[i])
		if !ok {
			p.limit(outsideBias)
			return nil, nil
		}
		admitted, ok := p.admit(rule)
		if !ok {
			return nil, nil
		}
		c.rules = append(c.rules, admitted)
	}
	var err error
	c.atoms, err = p.derived(ctx, clauses)
	return c, err
}

// bound makes a clause safe. The table of a negation or a comparison gives its variables values,
// which the literal itself cannot, so each such variable gets the atom that restricts it least.
func (p *plain) bound(clause logic.Rule) logic.Rule {
	if p.factual || p.declared.TypeAtoms {
		return clause
	}
	for _, atom := range clause.BodyAtoms() {
		t := p.table(atom.Name)
		if t == nil || t.binds() || len(atom.Args) != len(t.columns()) {
			continue
		}
		for i, name := range t.columns() {
			isBinder := func(other logic.Atom) bool {
				t := p.table(other.Name)
				return t != nil && t.binds() && slices.Contains(logic.Variables(other.Args...), logic.Variable(atom.Args[i].String()))
			}
			if name != situationType && !slices.ContainsFunc(clause.BodyAtoms(), isBinder) {
				clause.Body = append(slices.Clip(clause.Body), p.binder(clause, name, atom.Args[i])...)
			}
		}
	}
	return clause
}

// binder returns an atom, if there is one, that gives a variable of a clause the most values of its type.
func (p *plain) binder(clause logic.Rule, typeName string, variable logic.Term) []logic.Literal {
	able := slices.DeleteFunc(slices.Clone(p.bodies), func(t *table) bool { return !t.binds() || !slices.Contains(t.types, typeName) })
	if len(able) == 0 || clause.Head == nil || len(clause.Head.Args) == 0 {
		return nil
	}
	t := slices.MinFunc(able, func(a, b *table) int { return cmp.Or(len(a.types)-len(b.types), len(b.facts)-len(a.facts)) })
	args := make([]logic.Term, len(t.columns()))
	for i := range args {
		args[i] = logic.Variable(fmt.Sprintf("Bound%d_%d", len(clause.Body), i))
	}
	if args[slices.Index(t.columns(), typeName)] = variable; t.varies {
		args[0] = clause.Head.Args[0]
	}
	return []logic.Literal{holds(logic.NewAtom(t.name, args...))}
}

// translate fails for a clause that has literals of its own, or speaks of several situations.
func (p *plain) translate(clause logic.Rule) (rule logic.Rule, ok bool) {
	if clause.Head == nil || clause.Head.Name != p.head.name {
		return rule, false
	}
	head, ok := p.literal(*clause.Head, *clause.Head)
	if !ok {
		return rule, false
	}
	rule.Head = new(head.Formula.(logic.Atom))
	values := logic.Substitution{}
	for _, plain := range clause.Body {
		atom, isAtom := plain.Formula.(logic.Atom)
		literal, ok := p.literal(atom, *clause.Head)
		switch {
		case !ok || !isAtom || plain.Sign != logic.Positive:
			return rule, false
		case p.factual:
			equality, _ := literal.Formula.(logic.Comparison)
			if variable, ok := equality.Left.(logic.Variable); ok {
				values[variable] = equality.Right
			}
		case literal.Formula != nil:
			rule.Body = append(rule.Body, literal)
		}
	}
	return rule.MapTerms(values.Replace), true
}

// literal returns what an atom of a clause with the given head stands for.
func (p *plain) literal(atom, head logic.Atom) (logic.Literal, bool) {
	t, args := p.table(atom.Name), atom.Args
	if t != nil && t.varies {
		if len(args) == 0 || !p.isSituation(args[0], head) {
			return logic.Literal{}, false
		}
		args = args[1:]
	}
	if t == nil || len(args) != len(t.types) {
		return logic.Literal{}, false
	}
	values := logic.Substitution{}
	for i, variable := range variables(len(args)) {
		values[variable.(logic.Variable)] = args[i]
		if term, isValue := p.names.terms[args[i].String()]; isValue {
			values[variable.(logic.Variable)] = term
		}
	}
	if t.literal.Formula == nil {
		return t.literal, true
	}
	return t.literal.MapTerms(values.Replace), true
}

func (p *plain) isSituation(term logic.Term, head logic.Atom) bool {
	_, isVariable := term.(logic.Variable)
	return (isVariable || len(p.situations) == 1) && term.String() == head.Args[0].String()
}

func (p *plain) table(name string) *table {
	all := append([]*table{p.head}, p.bodies...)
	if i := slices.IndexFunc(all, func(t *table) bool { return t.name == name }); i >= 0 {
		return all[i]
	}
	return nil
}

// derived lists the abduced atoms that some clauses derive.
func (p *plain) derived(ctx context.Context, clauses []logic.Rule) (atoms []*atom, err error) {
	const asked = "asked"
	var rules []string
	used := map[string]bool{}
	for _, clause := range clauses {
		for _, atom := range clause.BodyAtoms() {
			if !used[atom.Name] {
				used[atom.Name], rules = true, append(rules, p.table(atom.Name).facts...)
			}
		}
		if !p.recursive { // Prolog leaves it to the query to bind the head
			clause.Body = append(slices.Clip(clause.Body), holds(logic.NewAtom(asked, clause.Head.Args...)))
		}
		rules = append(rules, clause.String())
	}
	byText := map[string]*atom{}
	for _, a := range p.members {
		byText[p.text(p.head.name, a)], rules = a, append(rules, p.text(asked, a)+".")
	}
	program, err := ground.New(ctx, &sdk.Knowledge{Sources: []sdk.Source{source("a learned rule", rules)}}, ground.Options{})
	if err != nil {
		return nil, ctx.Err() // a rule that cannot be evaluated gains nothing, and so is not chosen
	}
	static, head := program.Static(), clauses[0].Head.Predicate()
	for args := range static.Atoms(head) {
		if a := byText[static.Atom(head, args).String()]; a != nil {
			atoms = append(atoms, a)
		}
	}
	return atoms, nil
}
