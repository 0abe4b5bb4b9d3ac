package bias

import (
	"slices"
	"strings"

	"example.com/abl/sdk/logic"
)

// A Literal is a pattern with its variables chosen.
type Literal struct {
	Pattern   int // an index into Space.Heads for a head, and otherwise into Space.Bodies
	Negated   bool
	Variables []int
}

// A Clause is a rule of a Space, or the start of one. Its variables are numbered from 0 as they
// first occur, and a negation or a comparison has only variables that occur before it,
// unless type atoms bind them.
type Clause struct {
	Head  Literal
	Body  []Literal
	Types []string // of the variables
}

// Roots lists the clauses with no body, each pattern's most general first. Every other clause extends one of them.
func (s *Space) Roots() (roots []Clause) {
	for i := range s.Heads {
		pattern := &s.Heads[i]
		for _, variables := range slices.Backward(s.choose(pattern, nil, true)) {
			roots = append(roots, Clause{Head: Literal{Pattern: i, Variables: variables}, Types: typed(nil, pattern, variables)})
		}
	}
	return roots
}

// Extensions lists the literals that may be added to a clause.
func (s *Space) Extensions(c Clause) (literals []Literal) {
	if s.bias.MaxBody > 0 && len(c.Body) >= s.bias.MaxBody {
		return nil
	}
	used := map[*Mode]int{}
	for _, literal := range c.Body {
		used[s.Bodies[literal.Pattern].Mode]++
	}
	for i := range s.Bodies {
		pattern := &s.Bodies[i]
		if recall := pattern.Mode.Recall; recall > 0 && used[pattern.Mode] >= recall {
			continue
		}
		for _, variables := range s.choose(pattern, c.Types, pattern.Binds() || s.bias.TypeAtoms) {
			if s.has(c, pattern, variables) {
				continue
			}
			if !pattern.Mode.Negative {
				literals = append(literals, Literal{Pattern: i, Variables: variables})
			}
			if pattern.Mode.negatable() && (s.bias.TypeAtoms || !slices.Contains(variables, len(c.Types))) {
				literals = append(literals, Literal{Pattern: i, Negated: true, Variables: variables})
			}
		}
	}
	return literals
}

// has reports whether a clause has a literal already, with either sign and from any mode.
func (s *Space) has(c Clause, pattern *Pattern, variables []int) bool {
	return slices.ContainsFunc(c.Body, func(l Literal) bool {
		return slices.Equal(l.Variables, variables) && s.Bodies[l.Pattern].outline == pattern.outline
	})
}

// choose lists the ways to give a pattern variables: those that have the types, or new ones.
func (s *Space) choose(pattern *Pattern, types []string, mayAdd bool) (choices [][]int) {
	var extend func(chosen []int, types []string)
	extend = func(chosen []int, types []string) {
		if len(chosen) == len(pattern.Types) {
			if pattern.accepts(chosen) {
				choices = append(choices, slices.Clone(chosen))
			}
			return
		}
		wanted := pattern.Types[len(chosen)]
		second := slices.Contains(s.bias.Single, wanted) && slices.Contains(types, wanted)
		for v, name := range types {
			if name == wanted || wanted == AnyType {
				extend(append(chosen, v), types)
			} else if name == AnyType && !second {
				extend(append(chosen, v), slices.Concat(types[:v], []string{wanted}, types[v+1:]))
			}
		}
		if mayAdd && !second && len(types) < s.MaxVariables {
			extend(append(chosen, len(types)), append(slices.Clip(types), wanted))
		}
	}
	extend(make([]int, 0, len(pattern.Types)), types)
	return choices
}

func (p *Pattern) accepts(variables []int) bool {
	if len(variables) != 2 {
		return true
	}
	if variables[0] == variables[1] {
		return !p.Mode.AntiReflexive && p.Binds()
	}
	return !p.Mode.Symmetric || p.Types[0] != p.Types[1] || variables[0] < variables[1]
}

// typed adds the types of the variables that are new, or had none yet.
func typed(types []string, pattern *Pattern, variables []int) []string {
	types = slices.Clip(types)
	for i, v := range variables {
		if v == len(types) {
			types = append(types, pattern.Types[i])
		} else if types[v] == AnyType && pattern.Types[i] != AnyType {
			types = slices.Clone(types)
			types[v] = pattern.Types[i]
		}
	}
	return types
}

// Extend returns a clause with one of its Extensions added.
func (s *Space) Extend(c Clause, literal Literal) Clause {
	return Clause{
		Head:  c.Head,
		Body:  append(slices.Clip(c.Body), literal),
		Types: typed(c.Types, &s.Bodies[literal.Pattern], literal.Variables),
	}
}

// Unbound counts the places in the head whose variable no positive atom of the body binds.
// A clause with none is safe. A type of #single that the clause lacks counts too.
func (s *Space) Unbound(c Clause) (count int) {
	for _, name := range s.bias.Single {
		if !slices.Contains(c.Types, name) {
			count++
		}
	}
	if s.bias.TypeAtoms || s.bias.OpenHeads {
		return count
	}
	for _, v := range c.Head.Variables {
		binds := func(l Literal) bool {
			return !l.Negated && s.Bodies[l.Pattern].Binds() && slices.Contains(l.Variables, v)
		}
		if !slices.ContainsFunc(c.Body, binds) {
			count++
		}
	}
	return count
}

// Rule spells a clause out, with the variables A, B, ... and with the positive atoms first.
func (s *Space) Rule(c Clause) logic.Rule {
	head := s.Heads[c.Head.Pattern].spell(c.Head)
	rule := logic.Rule{Pos: head.Pos, Head: new(head.Formula.(logic.Atom))}
	var tests []logic.Literal
	for _, literal := range c.Body {
		if pattern := &s.Bodies[literal.Pattern]; pattern.Binds() && !literal.Negated {
			rule.Body = append(rule.Body, pattern.spell(literal))
		} else {
			tests = append(tests, pattern.spell(literal))
		}
	}
	for v := 0; v < len(c.Types) && s.bias.TypeAtoms; v++ {
		rule.Body = append(rule.Body, logic.Literal{Pos: head.Pos, Formula: logic.NewAtom(c.Types[v], logic.Variable(rune('A'+v)))})
	}
	rule.Body = append(rule.Body, tests...)
	return rule
}

func (p *Pattern) spell(literal Literal) logic.Literal {
	names := logic.Substitution{}
	for i, v := range literal.Variables {
		names[variable(i)] = logic.Variable(rune('A' + v))
	}
	spelt := p.Literal.MapTerms(names.Replace)
	if literal.Negated {
		spelt.Sign = logic.Not
	}
	return spelt
}

// Clauses lists the safe clauses with at most maxBody body literals, each once and the shortest
// first. It lists every clause of a length or none, and stops before it has looked at more than
// limit, safe or not; complete says that it did not have to.
func (s *Space) Clauses(maxBody, limit int) (clauses []Clause, complete bool) {
	level := s.Roots()
	for length := 0; len(level) > 0; length++ {
		if limit -= len(level); limit < 0 {
			return clauses, false
		}
		level = distinct(level, s.signature)
		safe := slices.DeleteFunc(slices.Clone(level), func(c Clause) bool { return s.Unbound(c) > 0 })
		clauses = append(clauses, distinct(safe, func(c Clause) string { return s.Key(s.Rule(c)) })...)
		if length == maxBody {
			break
		}
		level = s.children(level, limit)
	}
	return clauses, true
}

// children extends each clause in every way, and gives up once there are more than limit.
func (s *Space) children(parents []Clause, limit int) (children []Clause) {
	for _, parent := range parents {
		for _, literal := range s.Extensions(parent) {
			if children = append(children, s.Extend(parent, literal)); len(children) > limit {
				return children
			}
		}
	}
	return children
}

// signature tells apart clauses that read alike but use other modes, and so can grow differently.
func (s *Space) signature(c Clause) string {
	modes := []string{s.Heads[c.Head.Pattern].Mode.Pos.String()}
	for _, literal := range c.Body {
		modes = append(modes, s.Bodies[literal.Pattern].Mode.Pos.String())
	}
	slices.Sort(modes)
	return s.Key(s.Rule(c)) + strings.Join(modes, " ")
}

// distinct keeps the first clause with each key.
func distinct(clauses []Clause, key func(Clause) string) []Clause {
	seen := map[string]bool{}
	return slices.DeleteFunc(clauses, func(c Clause) bool {
		text := key(c)
		known := seen[text]
		seen[text] = true
		return known
	})
}
