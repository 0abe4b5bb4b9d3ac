// Package analysis checks rules, and puts them in the form in which they are evaluated.
package analysis

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"example.com/abl/sdk/logic"
)

// A Clause is a rule in normal form: it has no pools and no anonymous variables, intervals
// occur only in Range goals, and a Match has only variables and values as arguments.
type Clause struct {
	Rule logic.Rule // as given
	Head *logic.Atom
	Body []Goal
}

// A Kind says how a goal is met.
type Kind int

// The kinds of goal.
const (
	Match     Kind = iota // Atom holds; it binds its variables
	Lookup                // Atom, which binds nothing, holds under Sign
	Compare               // Comparison holds; an equality may bind one side
	Range                 // Comparison.Left, a variable, lies in the interval Comparison.Right
	Exists                // some element's goals can be met, under Sign
	Aggregate             // the value over the elements meets Guards under Sign, or is Result
)

// A Goal is a part of a clause's body.
type Goal struct {
	Kind       Kind
	Source     *logic.Literal // the literal of the rule's body; nil for a goal that assists one
	Sign       logic.Sign
	Atom       logic.Atom
	Comparison logic.Comparison
	Op         logic.Aggregator
	Guards     []logic.Guard
	Result     logic.Variable
	Elements   []Element
	Needs      []logic.Variable // the variables that the elements take from outside
}

// An Element is a conjunction with variables of its own.
type Element struct {
	Tuple []logic.Term
	Goals []Goal
}

// Normalize converts a rule that came from Unpool. Atoms of the predicate input/1 bind nothing.
func Normalize(rule logic.Rule, input string) (Clause, error) {
	n := &normalizer{input: input}
	body := conjunction{normalizer: n, scope: rule.GlobalVariables()}
	clause := Clause{Rule: rule}
	for i := range rule.Body {
		goal := body.literal(rule.Body[i])
		goal.Source = &rule.Body[i]
		body.goals = append(body.goals, goal)
	}
	if rule.Head != nil {
		clause.Head = new(rule.Head.MapTerms(body.simplify))
	}
	clause.Body = body.goals
	return clause, n.err
}

type normalizer struct {
	input string
	fresh int
	err   error
}

// No rule can name a variable that starts like these.
const (
	auxiliary = "#"
	unnamed   = "#_"
)

func (n *normalizer) variable(prefix string) logic.Variable {
	n.fresh++
	return logic.Variable(prefix + strconv.Itoa(n.fresh))
}

func isAuxiliary(v logic.Variable) bool { return strings.HasPrefix(string(v), auxiliary) }
func isUnnamed(v logic.Variable) bool   { return strings.HasPrefix(string(v), unnamed) }

// A conjunction collects the goals of a body or an element.
type conjunction struct {
	*normalizer
	scope []logic.Variable // the variables that belong to it, or to one around it
	goals []Goal
}

func (c *conjunction) assist(kind Kind, left logic.Term, op logic.Relation, right logic.Term) {
	c.goals = append(c.goals, Goal{Kind: kind, Comparison: logic.Comparison{Left: left, Op: op, Right: right}})
}

// name returns a new variable that a goal ties to the term.
func (c *conjunction) name(kind Kind, term logic.Term) logic.Variable {
	v := c.variable(auxiliary)
	c.assist(kind, v, logic.Equal, term)
	return v
}

// simplify is for MapTerm. It leaves functions that are patterns.
func (c *conjunction) simplify(term logic.Term) logic.Term {
	switch t := term.(type) {
	case logic.Variable:
		if t == logic.Anonymous {
			return c.variable(unnamed)
		}
	case logic.Interval:
		return c.name(Range, t)
	case logic.Function:
		for i, arg := range t.Args { // MapTerm has copied them
			if !isPattern(arg) {
				t.Args[i] = c.name(Compare, arg)
			}
		}
	}
	return fold(term)
}

func (c *conjunction) term(term logic.Term) logic.Term { return logic.MapTerm(term, c.simplify) }

func (c *conjunction) literal(literal logic.Literal) Goal {
	switch f := literal.Formula.(type) {
	case logic.Atom:
		return c.atom(literal.Sign, f.MapTerms(c.simplify))
	case logic.Comparison:
		if literal.Sign == logic.Not {
			f.Op = f.Op.Negate()
		}
		f.Left, f.Right = c.term(f.Left), c.term(f.Right)
		return Goal{Kind: Compare, Comparison: f}
	case logic.Aggregate:
		return c.aggregate(literal.Sign, f)
	case logic.Conditional:
		return c.conditional(literal, f)
	}
	goal := Goal{Kind: Exists, Sign: literal.Sign}
	if literal.Formula == logic.Boolean(true) {
		goal.Elements = []Element{{}}
	}
	return goal
}

func (c *conjunction) atom(sign logic.Sign, atom logic.Atom) Goal {
	isInput := atom.Name == c.input && len(atom.Args) == 1 && !atom.Negative
	switch {
	case sign == logic.Positive && !isInput:
		for i, arg := range atom.Args {
			if _, ok := arg.(logic.Variable); !ok && !logic.IsValue(arg) {
				atom.Args[i] = c.name(Compare, arg)
			}
		}
		return Goal{Kind: Match, Atom: atom}
	case isInput || !slices.ContainsFunc(logic.Variables(atom.Args...), isUnnamed),
		atom.Negative: // clingo finds "not -p(_)" unsafe
		return Goal{Kind: Lookup, Sign: sign, Atom: atom}
	}
	return c.projection(sign, atom)
}

// projection reads "not p(X+1,_)" as "there is no Y with p(X+1,Y)". Arithmetic stays outside,
// where it fails the rule if it is undefined.
func (c *conjunction) projection(sign logic.Sign, atom logic.Atom) Goal {
	atom = atom.MapTerms(func(term logic.Term) logic.Term {
		switch term.(type) {
		case logic.Unary, logic.Binary:
			return c.name(Compare, term)
		}
		return term
	})
	inner := c.nested(nil)
	needs := slices.DeleteFunc(logic.Variables(atom.Args...), isUnnamed)
	match := inner.atom(logic.Positive, atom)
	return Goal{Kind: Exists, Sign: sign, Needs: needs, Elements: []Element{{Goals: append(inner.goals, match)}}}
}

// nested starts a conjunction inside this one.
func (c *conjunction) nested(literals []logic.Literal) *conjunction {
	terms := logic.Rule{Body: literals}.Terms()
	inner := &conjunction{normalizer: c.normalizer, scope: slices.Concat(c.scope, logic.Variables(terms...))}
	for _, literal := range literals {
		goal := inner.literal(literal)
		inner.goals = append(inner.goals, goal)
	}
	return inner
}

// needs lists the variables of a literal that are in scope.
func (c *conjunction) needs(literal logic.Literal) []logic.Variable {
	isLocal := func(v logic.Variable) bool { return !slices.Contains(c.scope, v) }
	return slices.DeleteFunc(logic.Variables(literal.Terms()...), isLocal)
}

// conditional reads "a : b" as "there is no b without an a".
func (c *conjunction) conditional(literal logic.Literal, f logic.Conditional) Goal {
	condition := c.nested(f.Condition)
	missing := Goal{Kind: Exists, Sign: logic.Not, Needs: condition.needs(f.Consequent)}
	alternatives, err := logic.Rule{Pos: literal.Pos, Body: []logic.Literal{f.Consequent}}.Unpool()
	c.err = cmp.Or(c.err, err)
	for _, alternative := range alternatives {
		missing.Elements = append(missing.Elements, Element{Goals: condition.nested(alternative.Body).goals})
	}
	counterexample := Element{Goals: append(condition.goals, missing)}
	return Goal{Kind: Exists, Sign: logic.Not, Needs: c.needs(literal), Elements: []Element{counterexample}}
}

func (c *conjunction) aggregate(sign logic.Sign, f logic.Aggregate) Goal {
	goal := Goal{Kind: Aggregate, Sign: sign, Op: f.Op}
	goal.Needs = c.needs(logic.Literal{Formula: logic.Aggregate{Elements: f.Elements}})
	for _, element := range f.Elements {
		inner := c.nested(element.Condition)
		tuple := logic.Atom{Args: element.Tuple}.MapTerms(inner.simplify).Args
		goal.Elements = append(goal.Elements, Element{tuple, inner.goals})
	}
	if sign == logic.Positive && slices.ContainsFunc(f.Guards, func(g logic.Guard) bool { return g.Op == logic.Equal }) {
		goal.Result = c.variable(auxiliary)
	}
	for _, guard := range f.Guards {
		if bound := c.term(guard.Bound); goal.Result != "" {
			c.assist(Compare, goal.Result, guard.Op, bound)
		} else {
			goal.Guards = append(goal.Guards, logic.Guard{Op: guard.Op, Bound: bound})
		}
	}
	return goal
}
