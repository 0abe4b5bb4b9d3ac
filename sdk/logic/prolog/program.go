package prolog

import (
	"slices"
	"strings"

	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/logic/analysis"
)

// Rules converts a program whose answers do not depend on how it is called or run: facts without
// variables, and clauses that build no terms and bind each variable before they test it. For any
// other program the error is ErrNeedsProlog, with the first construct that is in the way and its line.
func Rules(sources ...sdk.Source) ([]logic.Rule, error) {
	var p program
	for _, source := range sources {
		p.rules = slices.Grow(p.rules, strings.Count(source.Text, ".\n"))
		for clause, err := range Clauses(source) {
			if err != nil {
				return nil, err
			}
			// A syntax error further on matters more, so reading goes on.
			if p.err == nil {
				p.err = p.add(clause)
			}
		}
	}
	if p.err == nil {
		p.err = p.check()
	}
	if p.err != nil {
		return nil, p.err
	}
	return p.rules, nil
}

type program struct {
	rules  []logic.Rule
	proper []logic.Rule // those with bodies
	sums   []sum
	err    error
}

func (p *program) add(clause Clause) error {
	if clause.Head == nil {
		return checkDirective(clause)
	}
	rule, err := clause.Rule()
	if err != nil {
		return err
	}
	p.rules = append(p.rules, rule)
	if rule.IsPlainFact() {
		return nil
	}
	rule = hideLocalVariables(rule)
	p.rules[len(p.rules)-1], p.proper = rule, append(p.proper, rule)
	return p.checkFlow(clause, rule)
}

// IsDeclaration reports whether a goal in a directive leaves what a program means as it is.
func IsDeclaration(goal logic.Term) bool {
	atom, _ := AtomOf(goal)
	if len(atom.Args) != 1 {
		return false
	}
	if atom.Name == "table" { // but for its modes, which keep only some answers
		_, plain := match(conjuncts(atom.Args[0])[0], "/", 2)
		return plain
	}
	return slices.Contains([]string{"dynamic", "discontiguous", "multifile", "style_check"}, atom.Name)
}

func checkDirective(clause Clause) error {
	for _, goal := range clause.Body {
		if !IsDeclaration(goal) && FormatTerm(goal) != "use_module(library(lists))" {
			return needsProlog(clause.Pos, "the directive %.60s", FormatTerm(goal))
		}
	}
	return nil
}

// hideLocalVariables makes anonymous those that occur only once, in a negation.
func hideLocalVariables(rule logic.Rule) logic.Rule {
	count := map[logic.Variable]int{}
	for term := range logic.Subterms(rule.Terms()...) {
		if v, ok := term.(logic.Variable); ok {
			count[v]++
		}
	}
	for i, literal := range rule.Body {
		if literal.Sign != logic.Positive {
			rule.Body[i] = literal.MapTerms(func(term logic.Term) logic.Term {
				if v, ok := term.(logic.Variable); ok && count[v] == 1 {
					return logic.Anonymous
				}
				return term
			})
		}
	}
	return rule
}

// checkFlow follows the values of variables through a clause, from left to right.
func (p *program) checkFlow(clause Clause, rule logic.Rule) error {
	bound := analysis.Bound{}
	for i, literal := range rule.Body {
		goal := clause.Body[i]
		for literal.Sign != logic.Positive && isNegation(goal) {
			goal = goal.(logic.Function).Args[0]
		}
		called, _ := AtomOf(goal)
		if _, compares := literal.Formula.(logic.Comparison); compares && strings.HasPrefix(called.Name, "@") {
			return needsProlog(clause.Pos, "the built-in %s", called.Predicate())
		} else if compares && !slices.Contains([]string{"=", "==", `\=`, `\==`}, called.Name) {
			p.sums = append(p.sums, sumOf(rule, literal.Formula.(logic.Comparison), called.Name))
		}
		if v := unmet(bound, literal, called.Name); v != "" {
			return needsProlog(clause.Pos, "%s, whose variable %s no earlier goal binds,", called.Predicate(), v)
		}
		if literal.Sign == logic.Positive {
			bound.Add(literal.Terms()...)
		}
	}
	if slices.ContainsFunc(rule.Head.Args, isPattern) {
		return needsProlog(clause.Pos, "the list or term with variables in the head of %s", rule.Head.Predicate())
	}
	if v := bound.Missing(rule.Head.Args...); v != "" {
		return needsProlog(clause.Pos, "%s, whose variable %s the body does not bind,", rule.Head.Predicate(), v)
	}
	return nil
}

func isNegation(goal logic.Term) bool {
	f, _ := goal.(logic.Function)
	return len(f.Args) == 1 && (f.Name == `\+` || f.Name == "not")
}

func isPattern(term logic.Term) bool {
	_, isFunction := term.(logic.Function)
	return isFunction && !logic.IsValue(term)
}

// unmet returns a variable that a literal needs but that has no value, or "".
func unmet(bound analysis.Bound, literal logic.Literal, name string) logic.Variable {
	c, compares := literal.Formula.(logic.Comparison)
	switch {
	case !compares && literal.Sign == logic.Positive:
		return ""
	case !compares:
		bound[logic.Anonymous] = true
		defer delete(bound, logic.Anonymous)
	case literal.Sign != logic.Positive:
	case name == "is" && !isArithmetic(c.Left), name == "=" && bound.Covers(c.Right):
		return bound.Missing(c.Right)
	case name == "=":
		return bound.Missing(c.Left)
	}
	return bound.Missing(literal.Terms()...)
}

// check looks at what takes the whole program to see.
func (p *program) check() error {
	if len(p.proper) == 0 {
		return nil
	}
	graph := analysis.NewGraph(p.proper)
	for _, rule := range p.proper {
		for _, atom := range rule.BodyAtoms() {
			if IsBuiltIn(atom.Predicate()) && !p.defines(atom.Predicate()) {
				return needsProlog(rule.Pos, "the built-in %s", atom.Predicate())
			}
			if makesValues(rule) && graph.Reachable(atom.Predicate())[rule.Head.Predicate()] {
				return needsProlog(rule.Pos, "recursion that makes new values, in %s,", rule.Head.Predicate())
			}
		}
	}
	return p.checkSums()
}

func (p *program) defines(predicate sdk.Predicate) bool {
	return slices.ContainsFunc(p.rules, func(rule logic.Rule) bool { return rule.Head.Predicate() == predicate })
}

func makesValues(rule logic.Rule) bool {
	return slices.ContainsFunc(rule.Body, func(literal logic.Literal) bool {
		c, _ := literal.Formula.(logic.Comparison)
		return c.Op == logic.Equal && (isArithmetic(c.Right) || isPattern(c.Left) || isPattern(c.Right))
	})
}
