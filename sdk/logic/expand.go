package logic

import (
	"math"
	"slices"

	"example.com/abl/sdk/logic/internal/scc"
)

// The limits of expansion.
const (
	maxParts     = 10_000    // terms, at any depth, in one rule or #const
	maxVariables = 1000      // in one rule
	maxCopies    = 100_000   // rules that one rule's pools stand for
	maxGrowth    = 1_000_000 // terms that pools and #const add to a program
)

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
func (c Constants) Expand(rules []Rule) ([]Rule, error) {
	expanded, room := make([]Rule, 0, len(rules)), maxGrowth
	for _, rule := range rules {
		room += parts(math.MaxInt, rule.Terms()...)
		copies, err := rule.Unpool()
		if err != nil {
			return nil, err
		}
		for _, one := range copies {
			if len(c) > 0 {
				one = one.MapTerms(c.Replace)
			}
			size := parts(maxParts, one.Terms()...)
			if room -= size; size > maxParts || size > maxVariables && len(one.Variables()) > maxVariables {
				return nil, rule.Pos.Errorf("this rule has more than %d terms or %d variables; split it up", maxParts, maxVariables)
			} else if room < 0 {
				return nil, rule.Pos.Errorf("up to this rule, pools and #const add more than %d terms; use facts and variables", maxGrowth)
			}
			expanded = append(expanded, one)
		}
	}
	return expanded, nil
}

// parts counts terms and all inside them, up to just beyond most.
func parts(most int, terms ...Term) (count int) {
	for range Subterms(terms...) {
		if count++; count > most {
			break
		}
	}
	return count
}

// Replace returns the value of a defined constant, and any other term as it is.
func (c Constants) Replace(term Term) Term {
	if f, ok := term.(Function); ok && len(f.Args) == 0 && c[f.Name] != nil {
		return c[f.Name]
	}
	return term
}

// Constants resolves the program's definitions, which may refer to each other.
func (p *Program) Constants() (resolved Constants, err error) {
	numbers := map[string]int32{}
	for i, d := range p.Definitions {
		if _, defined := numbers[d.Name]; defined {
			return nil, d.Pos.Errorf("#const %s is defined twice", d.Name)
		}
		numbers[d.Name] = int32(i)
	}
	uses := func(number int32, list []int32) []int32 {
		for term := range Subterms(p.Definitions[number].Value) {
			f, _ := term.(Function)
			if used, defined := numbers[f.Name]; defined && len(f.Args) == 0 {
				list = append(list, used)
			}
		}
		return list
	}
	resolved, total := Constants{}, 0
	scc.Each(len(numbers), uses, func(cycle []int32) {
		if err != nil {
			return
		}
		d := p.Definitions[cycle[0]]
		resolved[d.Name] = MapTerm(d.Value, resolved.Replace)
		size := parts(maxParts, resolved[d.Name])
		if total += size; len(cycle) > 1 || slices.Contains(uses(cycle[0], nil), cycle[0]) {
			err = d.Pos.Errorf("#const %s rests on a circular definition", d.Name)
		} else if size > maxParts || total > maxGrowth {
			err = d.Pos.Errorf("#const %s has more than %d parts, or all together more than %d", d.Name, maxParts, maxGrowth)
		}
	})
	return resolved, err
}

// Unpool returns rules without pools that together mean the same. Pools in the consequent of a
// conditional literal remain, since no set of rules can stand for them.
func (r Rule) Unpool() ([]Rule, error) {
	if r.IsPlainFact() {
		return []Rule{r}, nil
	}
	var u unpooler
	heads := []*Atom{nil}
	if r.Head != nil {
		heads = convert(u.atom(*r.Head), func(head Atom) *Atom { return &head })
	}
	var rules []Rule
	for _, body := range u.body(r.Body) {
		for _, head := range heads {
			if u.tooLarge = u.tooLarge || len(rules) == maxCopies; u.tooLarge {
				break
			}
			rules = append(rules, Rule{Pos: r.Pos, Span: r.Span, Head: head, Body: body})
		}
	}
	if u.tooLarge {
		return nil, r.Pos.Errorf("the pools of this rule stand for more than %d rules or %d terms; use facts and variables", maxCopies, maxGrowth)
	}
	return rules, nil
}

type unpooler struct {
	made     int // members of the lists that alternatives have added
	tooLarge bool
}

func convert[T, U any](list []T, change func(T) U) []U {
	changed := make([]U, len(list))
	for i, member := range list {
		changed[i] = change(member)
	}
	return changed
}

// product lists the ways to take one alternative for each member of a list.
func product[T, U any](u *unpooler, list []T, alternatives func(T) []U) [][]U {
	options, count := make([][]U, len(list)), 1
	for i := 0; i < len(list) && !u.tooLarge; i++ {
		options[i] = alternatives(list[i])
		count = min(count*len(options[i]), maxCopies+1)
	}
	if u.made += max(count-1, 0) * len(list); u.tooLarge || count > maxCopies || u.made > maxGrowth {
		u.tooLarge = true
		return nil
	}
	ways := make([][]U, count)
	for n := range ways {
		ways[n] = slices.Grow(ways[n], len(list))[:len(list)]
		for i, rest := len(list)-1, n; i >= 0; i-- {
			ways[n][i], rest = options[i][rest%len(options[i])], rest/len(options[i])
		}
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
	if u.made += len(tuples)*len(conditions) - 1; u.made > maxGrowth {
		u.tooLarge = true
		return nil
	}
	for _, tuple := range tuples {
		for _, condition := range conditions {
			elements = append(elements, Element{tuple, condition})
		}
	}
	return elements
}
