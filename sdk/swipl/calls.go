package swipl

import (
	"fmt"
	"strings"

	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/logic/prolog"
)

// Solve returns the distinct, ground answers to a call, with all their arguments, in Prolog's standard
// order. An unbound argument is nil. A call that raises an error, as when an argument has the wrong
// type, fails at that point. Complete says that no answer was lost to a limit, or left out for having a variable.
func (e *Engine) Solve(predicate sdk.Predicate, args []logic.Term) (tuples [][]logic.Term, complete bool, err error) {
	goal := logic.NewAtom(predicate.Name, make([]logic.Term, len(args))...)
	for i, arg := range args {
		if goal.Args[i] = arg; arg == nil {
			goal.Args[i] = logic.Anonymous
		}
	}
	line, err := e.ask(fmt.Sprintf("solve(%d,%d,(%s))", solveInferences, mostAnswers, prolog.FormatAtom(goal)))
	if err != nil {
		return nil, false, err
	}
	tuples, complete = parseAnswers(line)
	return tuples, complete, nil
}

// parseAnswers gives none for terms that package prolog cannot read, such as rationals.
func parseAnswers(line string) (tuples [][]logic.Term, complete bool) {
	reply, err := prolog.ParseAtom(line)
	if err != nil || len(reply.Args) != 1 {
		return nil, false
	}
	lists, _ := prolog.Elements(reply.Args[0])
	for _, tuple := range lists {
		args, _ := prolog.Elements(tuple)
		tuples = append(tuples, args)
	}
	return tuples, reply.Name == "complete"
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
	bracketed := func(text string) string { return "(" + strings.TrimSuffix(text, ".") + ")" }
	request := fmt.Sprintf("prove(%d,%s,%s,%s)", proveInferences, list(learned, indicator), list(clauses, bracketed), list(goals, bracketed))
	line, err := e.ask(request)
	if err != nil {
		return nil, err
	}
	if len(line) != len(goals) {
		return nil, fmt.Errorf("SWI-Prolog gave %d verdicts on %d goals", len(line), len(goals))
	}
	return []Verdict(line), nil
}

func list[T any](elements []T, format func(T) string) string {
	texts := make([]string, len(elements))
	for i, element := range elements {
		texts[i] = format(element)
	}
	return "[" + strings.Join(texts, ",") + "]"
}
