package swipl

import (
	"fmt"
	"strings"

	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/logic/prolog"
)

// A Call asks for which values a predicate holds.
type Call struct {
	Predicate sdk.Predicate
	Args      []logic.Term // nil for one that is unbound
}

// Answers has the distinct, ground answers to a call, in Prolog's standard order. A call that raises
// an error, as when an argument has the wrong type, fails at that point.
type Answers struct {
	Tuples [][]logic.Term // with all the arguments
	// Complete says that no answer was lost to a limit, or left out for having a variable.
	Complete bool
}

// Solve is SolveAll for one call.
func (e *Engine) Solve(predicate sdk.Predicate, args []logic.Term) (tuples [][]logic.Term, complete bool, err error) {
	answers, err := e.SolveAll([]Call{{predicate, args}})
	if err != nil {
		return nil, false, err
	}
	return answers[0].Tuples, answers[0].Complete, nil
}

// SolveAll answers calls in one round trip.
func (e *Engine) SolveAll(calls []Call) ([]Answers, error) {
	if len(calls) == 0 {
		return nil, nil
	}
	lines, err := e.ask(fmt.Sprintf("solve(%d,%d,%s)", solveInferences, mostAnswers, list(calls, Call.goal)), len(calls))
	answers := make([]Answers, len(lines))
	for i, line := range lines {
		answers[i] = parseAnswers(line)
	}
	return answers, err
}

func (c Call) goal() string {
	atom := logic.NewAtom(c.Predicate.Name, make([]logic.Term, len(c.Args))...)
	for i, arg := range c.Args {
		if atom.Args[i] = arg; arg == nil {
			atom.Args[i] = logic.Anonymous
		}
	}
	return prolog.FormatAtom(atom)
}

// parseAnswers gives none for terms that package prolog cannot read, such as rationals.
func parseAnswers(line string) (answers Answers) {
	reply, err := prolog.ParseAtom(line)
	if err != nil || len(reply.Args) != 1 {
		return answers
	}
	tuples, _ := prolog.Elements(reply.Args[0])
	for _, tuple := range tuples {
		args, _ := prolog.Elements(tuple)
		answers.Tuples = append(answers.Tuples, args)
	}
	answers.Complete = reply.Name == "complete"
	return answers
}

// A Verdict says whether a goal was proved.
type Verdict byte

// The verdicts.
const (
	Proved    Verdict = 't'
	Failed    Verdict = 'f'
	Undecided Verdict = 'u' // it passed the limit on inferences or on the stack
)

// Prove tries each goal with the clauses added to the program. The learned predicates are those
// that the program may call although neither it nor the clauses define them.
func (e *Engine) Prove(learned []sdk.Predicate, clauses, goals []string) ([]Verdict, error) {
	indicator := func(p sdk.Predicate) string {
		return fmt.Sprintf("(%s)/%d", prolog.FormatAtom(logic.NewAtom(p.Name)), p.Arity)
	}
	bracketed := func(text string) string { return "(" + strings.TrimSuffix(text, ".") + ")" }
	request := fmt.Sprintf("prove(%d,%s,%s,%s)", proveInferences, list(learned, indicator), list(clauses, bracketed), list(goals, bracketed))
	lines, err := e.ask(request, 1)
	if err != nil {
		return nil, err
	}
	if len(lines[0]) != len(goals) {
		return nil, fmt.Errorf("SWI-Prolog gave %d verdicts on %d goals", len(lines[0]), len(goals))
	}
	return []Verdict(lines[0]), nil
}

func list[T any](elements []T, format func(T) string) string {
	texts := make([]string, len(elements))
	for i, element := range elements {
		texts[i] = format(element)
	}
	return "[" + strings.Join(texts, ",") + "]"
}
