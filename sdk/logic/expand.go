package logic

import "slices"

// maxExpansion bounds what one rule's pools, or one #const, may expand to.
const maxExpansion = 100_000

// Expand returns the program's rules with each #const replaced by its value, and without pools.
func (p *Program) Expand() ([]Rule, error) {
	constants, err := p.Constants()
	if err != nil {
		return nil, err
	}
	return constants.Expand(p.Rules)
}

// Constants maps the names that #const defines to their values.
type Constants map[string]Term

// Expand is Program.Expand for rules from elsewhere.
func (c Constants) Expand(rules []Rule) (expanded []Rule, err error) {
	for _, rule := range rules {
		if len(c) > 0 {
			rule = rule.MapTerms(c.Replace)
		}
		unpooled, err := rule.Unpool()
		if err != nil {
			return nil, err
		}
		expanded = append(expanded, unpooled...)
	}
	return expanded, nil
}

// Replace returns the value of a defined constant, and any other term as it is.
func (c Constants) Replace(term Term) Term {
	if f, ok := term.(Function); ok && len(f.Args) == 0 && c[f.Name] != nil {
		return c[f.Name]
	}
	return term
}

// Constants resolves the program's definitions, which may refer to each other.
func (p *Program) Constants() (Constants, error) {
	open := Constants{}
	for _, d := range p.Definitions {
		if open[d.Name] != nil {
			return nil, d.Pos.Errorf("#const %s is defined twice", d.Name)
		}
		open[d.Name] = d.Value
	}
	resolved := Constants{}
	isOpen := func(term Term) bool { f, ok := term.(Function); return ok && len(f.Args) == 0 && open[f.Name] != nil }
	for pending := slices.Clone(p.Definitions); len(pending) > 0; {
		i := slices.IndexFunc(pending, func(d Definition) bool {
			return !slices.ContainsFunc(slices.Collect(Subterms(d.Value)), isOpen)
		})
		if i < 0 {
			return nil, pending[0].Pos.Errorf("#const %s rests on a circular definition", pending[0].Name)
		}
		d := pending[i]
		resolved[d.Name] = MapTerm(d.Value, resolved.Replace)
		if len(slices.Collect(Subterms(resolved[d.Name]))) > maxExpansion {
			return nil, d.Pos.Errorf("#const %s has more than %d parts", d.Name, maxExpansion)
		}
		delete(open, d.Name)
		pending = slices.Delete(pending, i, i+1)
	}
	return resolved, nil
}

// Unpool returns rules without pools that together mean the same. Pools in the consequent of a
// conditional literal remain, since no set of rules can stand for them.
func (r Rule) Unpool() ([]Rule, error) {
	var u unpooler
	heads := []*Atom{nil}
	if r.Head != nil {
		heads = convert(u.atom(*r.Head), func(head Atom) *Atom { return &head })
	}
	var rules []Rule
	for _, body := range u.body(r.Body) {
		for _, head := range heads {
			if u.tooLarge = u.tooLarge || len(rules) == maxExpansion; u.tooLarge {
				break
			}
			rules = append(rules, Rule{Pos: r.Pos, Span: r.Span, Head: head, Body: body})
		}
	}
	if u.tooLarge {
		return nil, r.Pos.Errorf("the pools of this rule stand for more than %d rules; use facts and variables", maxExpansion)
	}
	return rules, nil
}

type unpooler struct{ tooLarge bool }

func convert[T, U any](list []T, change func(T) U) []U {
	changed := make([]U, len(list))
	for i, member := range list {
		changed[i] = change(member)
	}
	return changed
}

// product lists the ways to take one alternative for each member of a list.
func product[T, U any](u *unpooler, list []T, alternatives func(T) []U) [][]U {
	ways := [][]U{nil}
	for _, member := range list {
		options := alternatives(member)
		if u.tooLarge = u.tooLarge || len(ways)*len(options) > maxExpansion; u.tooLarge {
			return nil
		}
		var longer [][]U
		for _, way := range ways {
			for _, option := range options {
				longer = append(longer, append(slices.Clip(way), option))
			}
		}
		ways = longer
	}
	return ways
}

func (u *unpooler) terms(terms ...Term) [][]Term { return product(u, terms, u.term) }

func (u *unpooler) term(term Term) []Term {
	if pool, ok := term.(Pool); ok {
		return slices.Concat(convert(pool.Alternatives, u.term)...)
	}
	if IsValue(term) {
		return []Term{term}
	}
	return convert(u.terms(children(term)...), func(parts []Term) Term {
		switch t := term.(type) {
		case Function:
			return Function{t.Name, parts}
		case Unary:
			return Unary{t.Op, parts[0]}
		case Binary:
			return Binary{t.Op, parts[0], parts[1]}
		case Interval:
			return Interval{parts[0], parts[1]}
		}
		return term
	})
}

func (u *unpooler) atom(atom Atom) (atoms []Atom) {
	for _, pooled := range append([][]Term{atom.Args}, atom.Pooled...) {
		for _, args := range u.terms(pooled...) {
			atoms = append(atoms, Atom{Negative: atom.Negative, Name: atom.Name, Args: args})
		}
	}
	return atoms
}

// body splits conditions first, since their alternatives must all hold, side by side.
func (u *unpooler) body(body []Literal) [][]Literal {
	var split []Literal
	for _, literal := range body {
		conditional, ok := literal.Formula.(Conditional)
		if !ok {
			split = append(split, literal)
			continue
		}
		for _, condition := range product(u, conditional.Condition, u.literal) {
			split = append(split, Literal{Pos: literal.Pos, Formula: Conditional{conditional.Consequent, condition}})
		}
	}
	return product(u, split, u.literal)
}

func (u *unpooler) literal(literal Literal) []Literal {
	with := func(f Formula) Literal { return Literal{literal.Pos, literal.Sign, f} }
	switch f := literal.Formula.(type) {
	case Atom:
		return convert(u.atom(f), func(atom Atom) Literal { return with(atom) })
	case Comparison:
		return convert(u.terms(f.Left, f.Right), func(sides []Term) Literal {
			return with(Comparison{sides[0], f.Op, sides[1]})
		})
	case Aggregate:
		elements := slices.Concat(convert(f.Elements, u.element)...)
		return convert(product(u, f.Guards, u.guard), func(guards []Guard) Literal {
			return with(Aggregate{f.Op, elements, guards})
		})
	}
	return []Literal{literal}
}

func (u *unpooler) guard(guard Guard) []Guard {
	return convert(u.term(guard.Bound), func(bound Term) Guard { return Guard{guard.Op, bound} })
}

func (u *unpooler) element(element Element) (elements []Element) {
	tuples, conditions := u.terms(element.Tuple...), product(u, element.Condition, u.literal)
	if u.tooLarge = u.tooLarge || len(tuples)*len(conditions) > maxExpansion; u.tooLarge {
		return nil
	}
	for _, tuple := range tuples {
		for _, condition := range conditions {
			elements = append(elements, Element{tuple, condition})
		}
	}
	return elements
}
