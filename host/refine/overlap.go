package refine

import (
	"slices"

	"example.com/abl/sdk/logic"
)

// An overlap says when a learned rule fires, given that another rule does.
type overlap struct {
	harmless bool // they never fire together, or derive the same atom when they do
	// If exact, the learned rule fires just when all of these hold. They use the other rule's
	// variables, and each can be negated.
	conditions []logic.Literal
	exact      bool
}

// overlap restates the winner in the loser's variables, which is the paper's substitution.
func (l laws) overlap(loser, winner logic.Rule) overlap {
	m := matcher{laws: l, body: loser.Body, names: logic.Substitution{}}
	rest := m.match(winner.Body)
	together := slices.Concat(loser.Body, m.restated)
	derived := winner.Head.MapTerms(m.names.Replace)
	headKnown := m.knows(winner.Head.Terms()...) && isPlain(positive(derived))
	if headKnown {
		together = append(together, positive(derived))
	}
	if l.contradictory(together) || headKnown && derived.String() == loser.Head.String() {
		return overlap{harmless: true}
	}
	if len(rest) > 0 || !m.defined(derived.Terms()...) || !all(m.restated, m.negatable) {
		return overlap{}
	}
	conditions := slices.DeleteFunc(m.restated, func(literal logic.Literal) bool { return l.implies(loser.Body, literal) })
	return overlap{conditions: conditions, exact: true}
}

// A matcher restates literals in the variables of a body.
type matcher struct {
	laws
	body     []logic.Literal
	names    logic.Substitution // the variables whose values the body settles
	restated []logic.Literal
}

// match takes what literals it can, in whatever order their variables allow, and returns the rest.
func (m *matcher) match(literals []logic.Literal) []logic.Literal {
	rest := slices.Clone(literals)
	for before := -1; len(rest) != before; {
		before = len(rest)
		rest = slices.DeleteFunc(rest, func(literal logic.Literal) bool {
			return isPlain(literal) && (m.takeLabel(literal) || m.takeAssignment(literal) || m.takeTest(literal))
		})
	}
	return rest
}

// takeLabel uses that a slot has one class: if the body names it, that is the literal's too.
func (m *matcher) takeLabel(literal logic.Literal) bool {
	label, ok := m.label(literal)
	if !ok || !m.knows(label.Args[0]) {
		return false
	}
	restated := label.MapTerms(m.names.Replace)
	class := m.classIn(m.body, restated)
	switch {
	case class == nil:
		return false
	case m.settle(label.Args[1], class):
		return true
	case !m.knows(label.Args[1]):
		return false
	}
	m.restated = append(m.restated, equality(class, restated.Args[1]))
	return true
}

func (m *matcher) takeAssignment(literal logic.Literal) bool {
	c, ok := literal.Formula.(logic.Comparison)
	assign := func(variable, term logic.Term) bool {
		value := logic.MapTerm(term, m.names.Replace)
		return m.knows(term) && m.defined(value) && m.settle(variable, value)
	}
	return ok && literal.Sign == logic.Positive && c.Op == logic.Equal && (assign(c.Left, c.Right) || assign(c.Right, c.Left))
}

func (m *matcher) takeTest(literal logic.Literal) bool {
	if !m.knows(literal.Terms()...) {
		return false
	}
	m.restated = append(m.restated, literal.MapTerms(m.names.Replace))
	return true
}

// settle gives a value to a term that is a variable without one.
func (m *matcher) settle(term, value logic.Term) bool {
	variable, ok := term.(logic.Variable)
	if !ok || m.names[variable] != nil {
		return false
	}
	if variable != logic.Anonymous {
		m.names[variable] = value
	}
	return true
}

func (m *matcher) knows(terms ...logic.Term) bool {
	return all(logic.Variables(terms...), func(v logic.Variable) bool { return m.names[v] != nil })
}

// negatable reports whether a restated literal or else its negation holds wherever the body does.
// Neither does where arithmetic is undefined, as it is for a class that is not a number.
func (m *matcher) negatable(literal logic.Literal) bool {
	terms := literal.Terms()
	if atom, ok := literal.Formula.(logic.Atom); ok && !atom.Negative { // clingo refuses not -p(_)
		terms = slices.DeleteFunc(terms, func(term logic.Term) bool { return term == logic.Term(logic.Anonymous) })
	}
	return m.defined(terms...)
}

// defined reports whether each restated term has one value wherever the body holds.
func (m *matcher) defined(terms ...logic.Term) bool {
	return isDefinite(terms...) && all(terms, func(term logic.Term) bool {
		switch t := term.(type) {
		case logic.Variable:
			return true
		case logic.Function:
			return m.defined(t.Args...)
		}
		return logic.IsValue(term) || m.evaluates(term)
	})
}

// evaluates reports whether the body holds only where a term is defined.
func (m *matcher) evaluates(term logic.Term) bool {
	same := func(part logic.Term) bool { return part.String() == term.String() }
	return slices.ContainsFunc(m.body, func(literal logic.Literal) bool {
		return isPlain(literal) && slices.ContainsFunc(literal.Terms(), same)
	})
}

func all[T any](list []T, test func(T) bool) bool {
	return !slices.ContainsFunc(list, func(member T) bool { return !test(member) })
}
