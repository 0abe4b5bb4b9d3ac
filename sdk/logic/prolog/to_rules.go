package prolog

import (
	"cmp"
	"errors"
	"fmt"

	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/mistake"
)

// ErrNeedsProlog marks a program that is valid, but whose meaning depends on how Prolog runs it.
var ErrNeedsProlog = errors.New("needs full Prolog")

func needsProlog(pos logic.Position, format string, args ...any) error {
	return pos.Errorf("%s %w", fmt.Sprintf(format, args...), ErrNeedsProlog)
}

// ParseRule reads one clause, such as a solver prints, with its full stop. It takes the body as a
// set of literals, so it does not check their order or that they bind the variables.
func ParseRule(text string) (logic.Rule, error) {
	clauses, err := Parse("", text)
	if err != nil {
		return logic.Rule{}, err
	}
	if len(clauses) != 1 || clauses[0].Head == nil {
		return logic.Rule{}, mistake.Errorf("expected one clause, but found %.80q", text)
	}
	return clauses[0].Rule()
}

// Rule converts a clause that is no directive, as ParseRule does.
func (c Clause) Rule() (logic.Rule, error) {
	head, _ := AtomOf(c.Head)
	rule := logic.Rule{Pos: c.Pos, Span: c.Span, Head: &head}
	if !isConstant(head.Name) {
		return rule, needsProlog(c.Pos, "a clause for %s", head.Predicate())
	}
	for _, goal := range c.Body {
		literal, err := literalOf(c.Pos, goal)
		if err != nil {
			return rule, err
		}
		rule.Body = append(rule.Body, literal)
	}
	if rule.IsPlainFact() {
		return rule, nil
	}
	return respell(rule), nil
}

// respell renames the variables that clingo would not take for such: _x, _1.
func respell(rule logic.Rule) logic.Rule {
	return rule.MapTerms(func(term logic.Term) logic.Term {
		v, ok := term.(logic.Variable)
		if !ok || v == logic.Anonymous || v[0] != '_' && isPlain("v"+string(v)) {
			return term
		}
		return logic.Variable(fmt.Sprintf("V%x'", string(v)))
	})
}

var controls = map[string]string{"!": "the cut", ";": "disjunction (;)", "|": "disjunction (|)", "->": "if-then (->)", ",": "a negated conjunction"}

func literalOf(pos logic.Position, goal logic.Term) (logic.Literal, error) {
	atom, callable := AtomOf(goal)
	switch name, args := atom.Name, atom.Args; {
	case !callable:
		return logic.Literal{}, needsProlog(pos, "calling %.40s", FormatTerm(goal))
	case (name == `\+` || name == "not") && len(args) == 1:
		literal, err := literalOf(pos, args[0])
		literal.Sign = logic.Not + literal.Sign%2
		return literal, err
	case (name == "true" || name == "false" || name == "fail") && len(args) == 0:
		return logic.Literal{Pos: pos, Formula: logic.Boolean(name == "true")}, nil
	case controls[name] != "":
		return logic.Literal{}, needsProlog(pos, "%s", controls[name])
	case isConstant(name) && name != "is":
		return logic.Literal{Pos: pos, Formula: atom}, nil
	}
	comparison, err := comparisonOf(pos, atom)
	return logic.Literal{Pos: pos, Formula: comparison}, err
}

var synonyms = map[string]string{"==": "=", `\=`: `\==`, "is": "=:="}

func comparisonOf(pos logic.Position, goal logic.Atom) (c logic.Comparison, err error) {
	name := goal.Name
	if synonym, ok := synonyms[name]; ok {
		name = synonym
	}
	for relation, spelling := range relations {
		switch {
		case len(goal.Args) != 2:
		case name == spelling.general:
			return logic.Comparison{Left: goal.Args[0], Op: relation, Right: goal.Args[1]}, nil
		case name == spelling.numeric:
			left, leftErr := expressionOf(pos, goal.Args[0])
			right, rightErr := expressionOf(pos, goal.Args[1])
			return logic.Comparison{Left: left, Op: relation, Right: right}, cmp.Or(leftErr, rightErr)
		}
	}
	return c, needsProlog(pos, "the built-in %s", goal.Predicate())
}

func expressionOf(pos logic.Position, term logic.Term) (logic.Term, error) {
	switch term.(type) {
	case logic.Number, logic.Variable:
		return term, nil
	}
	f, _ := term.(logic.Function)
	for op, name := range arithmetic {
		unary := op == logic.Absolute || op == logic.Complement
		switch {
		case name != f.Name:
		case len(f.Args) == 1 && (unary || op == logic.Minus):
			operand, err := expressionOf(pos, f.Args[0])
			return logic.Unary{Op: op, Operand: operand}, err
		case len(f.Args) == 2 && !unary:
			left, leftErr := expressionOf(pos, f.Args[0])
			right, rightErr := expressionOf(pos, f.Args[1])
			return logic.Binary{Op: op, Left: left, Right: right}, cmp.Or(leftErr, rightErr)
		}
	}
	return nil, needsProlog(pos, "the arithmetic %.40s", FormatTerm(term))
}
