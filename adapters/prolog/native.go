package prolog

import (
	"slices"
	"strconv"
	"strings"

	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
	syntax "example.com/abl/sdk/logic/prolog"
	"example.com/abl/sdk/mistake"
	"example.com/abl/sdk/swipl"
)

var (
	// forward is ABLkit's convention: logic_forward(Classes, Target), of which the first answer counts.
	forward = sdk.Predicate{Name: "logic_forward", Arity: 2}
	// violated is how a Prolog program says that a labelling breaks a constraint.
	violated = sdk.Predicate{Name: "violated"}
	// labels holds the first argument for forward.
	labels = sdk.Predicate{Name: "given_labels", Arity: 1}
)

// native is the language of a program that was written in Prolog.
type native struct {
	knowledge *sdk.Knowledge
	forwards  bool
}

func (n *native) queries(engine *swipl.Engine) (queries []swipl.Query, err error) {
	defined := map[sdk.Predicate]bool{}
	for _, predicate := range slices.Concat(n.knowledge.Targets, []sdk.Predicate{forward, violated}) {
		if defined[predicate], err = engine.Defines(predicate); err != nil {
			return nil, err
		}
	}
	if defined[violated] {
		queries = append(queries, swipl.Query{Atom: swipl.Violation, Goal: violated.Name})
	}
	// A program for ABLkit knows nothing of the target's name, so a predicate of that name is a mere helper.
	if n.forwards = defined[forward] && len(n.knowledge.Targets) == 1; n.forwards {
		return append(queries, forwardQuery(n.knowledge.Targets[0])), engine.Declare([]sdk.Predicate{labels})
	}
	for _, target := range n.knowledge.Targets {
		if !defined[target] {
			return nil, mistake.Errorf("the program does not define the target %s; define it, or %s for a task with one target", target, forward)
		}
		queries = append(queries, swipl.Query{Atom: pattern(target), Goal: call(quote(target.Name, '\''), arguments(target)...)})
	}
	return queries, nil
}

// forwardQuery reads a truth value for a target without arguments, and a list for one with several.
// Where the program fails, the labels are impossible.
func forwardQuery(target sdk.Predicate) swipl.Query {
	reading := "Result = X0"
	if target.Arity == 0 {
		reading = "must_be(oneof([true,false,1,0]), Result), memberchk(Result, [true,1])"
	} else if target.Arity > 1 {
		list := "[" + strings.Join(arguments(target), ",") + "]"
		reading = "(Result = " + list + " -> true ; domain_error(list_of_length(" + strconv.Itoa(target.Arity) + "), Result))"
	}
	return swipl.Query{Atom: "Atom", Goal: labels.Name + "(Labels), (" + forward.Name + "(Labels, Result) -> " +
		reading + ", Atom = " + pattern(target) + " ; Atom = " + swipl.Violation + ")"}
}

func arguments(predicate sdk.Predicate) []string {
	names := make([]string, predicate.Arity)
	for i := range names {
		names[i] = "X" + strconv.Itoa(i)
	}
	return names
}

// pattern writes a predicate's most general atom, as a term.
func pattern(predicate sdk.Predicate) string {
	name, negative := strings.CutPrefix(predicate.Name, "-")
	if negative {
		return call("-", call(quote(name, '\''), arguments(predicate)...))
	}
	return call(quote(name, '\''), arguments(predicate)...)
}

func (n *native) fact(atom logic.Atom) (string, sdk.Predicate) {
	return syntax.FormatAtom(atom.MapTerms(commaTerm)), atom.Predicate()
}

// commaTerm turns a tuple into the term that looks the same in Prolog.
func commaTerm(term logic.Term) logic.Term {
	tuple, ok := term.(logic.Function)
	if !ok || tuple.Name != "" || len(tuple.Args) < 2 {
		return term
	}
	rest := tuple.Args[1]
	if len(tuple.Args) > 2 {
		rest = commaTerm(logic.Function{Args: tuple.Args[1:]})
	}
	return logic.Function{Name: ",", Args: []logic.Term{tuple.Args[0], rest}}
}

func (n *native) takesList() bool { return n.forwards }

func listFact(classes []logic.Term) string {
	return syntax.FormatAtom(logic.NewAtom(labels.Name, syntax.List(classes...)))
}

func (*native) keepsTables([]sdk.Predicate) bool { return false }

func (*native) constants() (none logic.Constants) { return none }
