package check

import (
	"fmt"
	"slices"

	"example.com/abl/host/task"
	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
)

// A route is a set of ways by which a found class can come to a place. Zero means that none can.
type route uint8

const (
	perceived route = 1 << iota // from the concept's predicate, or from class/2
	learned                     // from a rule that the bias offers
)

// A flow traces the found classes of one concept through the rules.
type flow struct {
	concept sdk.Concept
	routes  map[place]route
}

func (c *checker) checkNewClasses(p *program) {
	for i, concept := range c.knowledge.Concepts {
		if !c.problem.New[i].Possible() {
			c.checkNothingIsForgotten(i)
			continue
		}
		position := c.task.Spec.Position("concepts", concept.Name, "new")
		c.checkKnownClassesAreLabelled(i, position)
		if c.problem.Bias == nil {
			c.warnings.Addf(position, "%s may have new classes, but without a bias no rule about them can be learned; add one, as in bias: bias.las", concept.Name)
		}
		f := traceFound(p, concept)
		learnable := slices.ContainsFunc(p.rules, f.joinsRoutes) || f.reachesBias(p)
		for _, rule := range p.rules {
			c.checkUsesOfFound(f, rule, rule.Body, rule.Body)
			if rule.Head != nil {
				c.checkArithmetic(f, rule.Body, where(rule, rule.Pos), rule.Head.Args...)
			}
			c.checkGuards(f, rule, !learnable && c.problem.Bias != nil)
		}
	}
}

// labelledClasses reports, for each class of a concept, whether an item is labelled with it.
func (c *checker) labelledClasses(index int) []bool {
	labelled := make([]bool, c.knowledge.Concepts[index].Width())
	for _, kind := range c.problem.Kinds {
		head := slices.Index(kind.Concepts, index)
		for _, item := range kind.Labelled {
			if head >= 0 && item.Classes[head] != task.Unlabelled {
				labelled[item.Classes[head]] = true
			}
		}
	}
	return labelled
}

func (c *checker) checkNothingIsForgotten(index int) {
	concept := c.knowledge.Concepts[index]
	if missing := slices.Index(c.labelledClasses(index), false); c.task.Spec.From != "" && len(concept.Classes) > 0 && missing >= 0 {
		c.warnings.Addf(c.task.Spec.Position("concepts", concept.Name), "neither the task nor the earlier run's memory has a labelled item of the class %s of %s, "+
			"so it is forgotten unless the examples hold it", concept.Classes[missing], concept.Name)
	}
}

// checkKnownClassesAreLabelled exists because a new class is told by its difference from labelled items.
func (c *checker) checkKnownClassesAreLabelled(index int, position string) {
	concept, labelled := c.knowledge.Concepts[index], c.labelledClasses(index)
	switch missing := slices.Index(labelled, false); {
	case !slices.Contains(labelled, true):
		c.errors.Addf(position, "new classes of %s are found by their difference from labelled items, and none has a %s; "+
			"add some under data.labelled, or set new: none", concept.Name, concept.Name)
	case missing >= 0:
		c.warnings.Addf(position, "no labelled item has the class %s of %s, so its items may be taken for a new class",
			concept.Classes[missing], concept.Name)
	}
}

func traceFound(p *program, concept sdk.Concept) *flow {
	f := &flow{concept, map[place]route{{task.ConceptPredicate(concept), 1}: perceived, {task.ClassPredicate, 1}: perceived}}
	untilSettled(func() (changed bool) {
		widen := func(at place, more route) {
			changed = changed || f.routes[at]|more != f.routes[at]
			f.routes[at] |= more
		}
		for _, head := range modeAtoms(p.bias.Heads) {
			for at, term := range places(head) {
				if f.modeAdmits(p, term) {
					widen(at, learned)
				}
			}
		}
		for _, rule := range p.rules {
			if rule.Head != nil {
				for at, term := range places(*rule.Head) {
					widen(at, f.routeOf(rule.Body, term))
				}
			}
		}
		return changed
	})
	return f
}

// modeAdmits reports whether an argument of a #modeh can be a found class.
func (f *flow) modeAdmits(p *program, term logic.Term) bool {
	kind, typeName := placeholder(term)
	if typeName == f.concept.Name || isFound(term) || slices.ContainsFunc(p.bias.Constants[typeName], isFound) {
		return true
	}
	for _, atom := range modeAtoms(p.bias.Bodies) {
		for at, other := range places(atom) {
			if kind == "var" && other.String() == term.String() && f.routes[at] != 0 {
				return true
			}
		}
	}
	return false
}

// reachesBias reports whether a learned rule can read a found class in its body.
func (f *flow) reachesBias(p *program) bool {
	for _, atom := range modeAtoms(p.bias.Bodies) {
		for at := range places(atom) {
			if f.routes[at] != 0 {
				return true
			}
		}
	}
	return len(p.bias.Listed) > 0
}

func isFound(term logic.Term) bool { return task.IsFoundClass(term.String()) }

// routeOf says how a term of a rule can come to be a found class.
func (f *flow) routeOf(body []logic.Literal, term logic.Term) route {
	variable, ok := term.(logic.Variable)
	if !ok {
		if isFound(term) {
			return learned
		}
		return 0
	}
	routes, guards := f.meet(body, variable)
	if len(guards) > 0 {
		return 0
	}
	return routes
}

// meet returns the routes of a variable's places, and the literals that no found class can satisfy.
func (f *flow) meet(body []logic.Literal, variable logic.Variable) (routes route, guards []logic.Literal) {
	for at, literal := range bindings(body, variable) {
		if f.routes[at] == 0 || f.listsOtherConcept(literal) {
			guards = append(guards, literal)
		} else {
			routes |= f.routes[at]
		}
	}
	for _, literal := range body {
		if comparison, ok := literal.Formula.(logic.Comparison); ok && literal.Sign == logic.Positive && confines(comparison, variable) {
			guards = append(guards, literal)
		}
	}
	return routes, guards
}

func (f *flow) listsOtherConcept(literal logic.Literal) bool {
	atom, _ := literal.Formula.(logic.Atom)
	return atom.Predicate() == task.ClassPredicate && logic.IsValue(atom.Args[0]) && atom.Args[0].String() != f.concept.Name
}

// confines reports whether a comparison has the form Variable = Low..High.
func confines(comparison logic.Comparison, variable logic.Variable) bool {
	_, left := comparison.Left.(logic.Interval)
	_, right := comparison.Right.(logic.Interval)
	return comparison.Op == logic.Equal && (right && isVariable(comparison.Left, variable) || left && isVariable(comparison.Right, variable))
}

// joinsRoutes reports whether a rule looks a perceived class up in what can be learned about it.
func (f *flow) joinsRoutes(rule logic.Rule) bool {
	return slices.ContainsFunc(rule.Variables(), func(variable logic.Variable) bool {
		return f.routeOf(rule.Literals(), variable) == perceived|learned
	})
}

// checkGuards warns of a guard on a variable that learned rules could otherwise give a found class. A guard
// on a perceived class alone is an ordinary test, unless the found classes have no other way in.
func (c *checker) checkGuards(f *flow, rule logic.Rule, noOtherWay bool) {
	for _, variable := range rule.GlobalVariables() {
		routes, guards := f.meet(rule.Body, variable)
		if len(guards) > 0 && (routes&learned != 0 || routes != 0 && noOtherWay) {
			c.warnings.Addf(where(rule, guards[0].Pos), "%s never holds where %s is a new class of %s, so it shuts new classes out of this rule; "+
				"use class(%s,%s), or let the bias extend it", guards[0], variable, f.concept.Name, f.concept.Name, variable)
		}
	}
}

// checkUsesOfFound warns of arithmetic and ordering in some literals, whose variables are bound by scope.
func (c *checker) checkUsesOfFound(f *flow, rule logic.Rule, literals, scope []logic.Literal) {
	for _, literal := range literals {
		position := where(rule, literal.Pos)
		switch formula := literal.Formula.(type) {
		case logic.Atom:
			c.checkArithmetic(f, scope, position, formula.Args...)
		case logic.Comparison:
			c.checkArithmetic(f, scope, position, formula.Left, formula.Right)
			if formula.Op != logic.Equal && formula.Op != logic.NotEqual {
				c.checkOperands(f, scope, position, formula, orderingHarm, formula.Left, formula.Right)
			}
		case logic.Conditional:
			c.checkUsesOfFound(f, rule, literal.Inner(), slices.Concat(scope, formula.Condition))
		case logic.Aggregate:
			for _, element := range formula.Elements {
				inner := slices.Concat(scope, element.Condition)
				c.checkUsesOfFound(f, rule, element.Condition, inner)
				c.checkArithmetic(f, inner, position, element.Tuple...)
				if formula.Op != logic.Count && len(element.Tuple) > 0 {
					c.checkOperands(f, inner, position, formula, aggregateHarm, element.Tuple[0])
				}
			}
		}
	}
}

const (
	arithmeticHarm = "arithmetic on it derives nothing (new1 + 3 has no value)"
	orderingHarm   = "its ordering means nothing (new1 > 9 holds)"
	aggregateHarm  = "it has no size to add or compare"
)

func (c *checker) checkArithmetic(f *flow, scope []logic.Literal, position string, terms ...logic.Term) {
	for term := range logic.Subterms(terms...) {
		switch operation := term.(type) {
		case logic.Binary:
			c.checkOperands(f, scope, position, term, arithmeticHarm, operation.Left, operation.Right)
		case logic.Unary:
			c.checkOperands(f, scope, position, term, arithmeticHarm, operation.Operand)
		case logic.Interval:
			c.checkOperands(f, scope, position, term, arithmeticHarm, operation.Low, operation.High)
		}
	}
}

func (c *checker) checkOperands(f *flow, scope []logic.Literal, position string, use fmt.Stringer, harm string, operands ...logic.Term) {
	if i := slices.IndexFunc(operands, func(term logic.Term) bool { return f.routeOf(scope, term) != 0 }); i >= 0 {
		c.warnings.Addf(position, "in %s, %s may be a new class of %s, and %s; look it up in a predicate that the bias can extend",
			use, operands[i], f.concept.Name, harm)
	}
}
