package swipl

import (
	"fmt"
	"slices"

	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/logic/prolog"
	"example.com/abl/sdk/mistake"
)

// A Query concludes its atom for each answer to its goal. They share their variables.
type Query struct{ Atom, Goal string }

// Violation is the atom of a query that shows a broken constraint.
const Violation = "'#false'"

// A Scene is some facts, and cases that each add more.
type Scene struct {
	Facts []string
	Cases [][]string
}

// Defines reports whether the program itself has a predicate.
func (e *Engine) Defines(predicate sdk.Predicate) (bool, error) {
	line, err := e.ask("defines(" + indicator(predicate) + ")")
	return line == "true", err
}

// Declare lets scenes have facts of the predicates, and the program call them where there are none.
func (e *Engine) Declare(predicates []sdk.Predicate) error {
	_, err := e.ask("declare(" + list(predicates, indicator) + ")")
	return err
}

// KeepSharedTables says whether tables that are declared shared last from one case to the next,
// which is right only if no case's facts bear on them. At first they do not.
func (e *Engine) KeepSharedTables(keep bool) error {
	_, err := e.ask(fmt.Sprintf("keep_shared(%t)", keep))
	return err
}

// Conclude answers the queries in each case of each scene. Unlike the other calls, it takes an
// exception, or more than the given inferences in a case, for a mistake in the program: a CaseError.
// Lists and terms such as (A,B) become tuples, and a number that is not whole a reduced fraction.
func (e *Engine) Conclude(queries []Query, scenes []Scene, inferences int) ([]sdk.Conclusion, error) {
	facts := func(texts []string) string { return list(texts, func(text string) string { return text }) }
	line, err := e.ask(fmt.Sprintf("conclude(%d,%s,%s)", inferences,
		list(queries, func(q Query) string { return "(" + q.Atom + ")-(" + q.Goal + ")" }),
		list(scenes, func(s Scene) string { return facts(s.Facts) + "-" + list(s.Cases, facts) })))
	if err != nil {
		return nil, err
	}
	return parseConclusions(line)
}

func parseConclusions(line string) (conclusions []sdk.Conclusion, err error) {
	words := logic.NewParser("", line)
	for !words.Done() {
		var next sdk.Conclusion
		for !words.Done() && !words.Accept(";") {
			if words.Accept("#false") {
				next.Violated = true
			} else {
				next.Targets = append(next.Targets, words.Atom().String())
			}
			words.Expect(",")
		}
		slices.Sort(next.Targets)
		next.Targets = slices.Compact(next.Targets)
		conclusions = append(conclusions, next)
	}
	if err := words.Err(); err != nil {
		return nil, mistake.Errorf("the program concludes a target that the logic cannot hold: %w", err)
	}
	return conclusions, nil
}

func indicator(p sdk.Predicate) string {
	return fmt.Sprintf("(%s)/%d", prolog.FormatAtom(logic.NewAtom(p.Name)), p.Arity)
}
