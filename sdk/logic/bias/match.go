package bias

import (
	"slices"

	"example.com/abl/sdk/logic"
)

// maxFlipped bounds the symmetric literals of one rule that Key tries both ways round.
const maxFlipped = 8

// Key returns a text that is the same for rules that differ only in the names of their variables,
// the order of their body, or the direction of a comparison or of a symmetric literal.
func (s *Space) Key(rule logic.Rule) string {
	var symmetric []int
	for i, literal := range rule.Body {
		if len(s.symmetric) > 0 && len(symmetric) < maxFlipped && s.symmetric[outline(literal)] {
			symmetric = append(symmetric, i)
		}
	}
	key := rule.Canonical()
	for choice := 1; choice < 1<<len(symmetric); choice++ {
		variant := logic.Rule{Head: rule.Head, Body: slices.Clone(rule.Body)}
		for bit, i := range symmetric {
			if choice>>bit&1 == 1 {
				variant.Body[i] = flipped(variant.Body[i])
			}
		}
		key = min(key, variant.Canonical())
	}
	return key
}

func flipped(literal logic.Literal) logic.Literal {
	v := occurrences(literal)
	return literal.MapTerms(logic.Substitution{v[0]: v[1], v[1]: v[0]}.Replace)
}

// outline prints a literal without its sign or the names of its variables.
func outline(literal logic.Literal) string {
	return literal.MapTerms(func(term logic.Term) logic.Term {
		if _, ok := term.(logic.Variable); ok {
			return logic.Anonymous
		}
		return term
	}).Formula.String()
}

// occurrences lists a literal's variables from left to right, with repeats.
func occurrences(literal logic.Literal) (variables []logic.Variable) {
	for term := range logic.Subterms(literal.Terms()...) {
		if v, ok := term.(logic.Variable); ok {
			variables = append(variables, v)
		}
	}
	return variables
}

// Find returns the clause that the modes allow for a rule, if there is one. It takes the body in
// the order written, but for negations and comparisons, which come last.
func (s *Space) Find(rule logic.Rule) (Clause, bool) {
	if rule.Head == nil {
		return Clause{}, false
	}
	head := logic.Literal{Formula: *rule.Head}
	var atoms, tests []logic.Literal
	for _, literal := range rule.Body {
		if _, isAtom := literal.Formula.(logic.Atom); isAtom && literal.Sign == logic.Positive {
			atoms = append(atoms, literal)
		} else {
			tests = append(tests, literal)
		}
	}
	variables, names := number(head, nil)
	wanted := outline(head)
	for _, root := range s.Roots() {
		if slices.Equal(root.Head.Variables, variables) && s.Heads[root.Head.Pattern].outline == wanted {
			if c, ok := s.complete(root, names, slices.Concat(atoms, tests)); ok {
				return c, true
			}
		}
	}
	return Clause{}, false
}

// complete adds the literals to a clause whose variables have the given names.
func (s *Space) complete(c Clause, names []logic.Variable, rest []logic.Literal) (Clause, bool) {
	if len(rest) == 0 {
		return c, s.Unbound(c) == 0
	}
	variables, names := number(rest[0], names)
	wanted := outline(rest[0])
	if s.symmetric[wanted] {
		slices.Sort(variables)
	}
	for _, literal := range s.Extensions(c) {
		sameSign := rest[0].Sign != logic.NotNot && literal.Negated == (rest[0].Sign == logic.Not)
		if sameSign && slices.Equal(literal.Variables, variables) && s.Bodies[literal.Pattern].outline == wanted {
			if whole, ok := s.complete(s.Extend(c, literal), names, rest[1:]); ok {
				return whole, true
			}
		}
	}
	return Clause{}, false
}

// number gives each of a literal's variables its index among the names, and adds the new ones.
func number(literal logic.Literal, names []logic.Variable) (variables []int, extended []logic.Variable) {
	extended = slices.Clip(names)
	for _, v := range occurrences(literal) {
		i := slices.Index(extended, v)
		if i < 0 || v == logic.Anonymous {
			i, extended = len(extended), append(extended, v)
		}
		variables = append(variables, i)
	}
	return variables, extended
}
