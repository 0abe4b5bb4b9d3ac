package learn

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
)

// Format is the version of a Result, as JSON.
const Format = 1

// A Result is what --json prints.
type Result struct {
	Format   int          `json:"format"`
	Task     string       `json:"task_format"`
	Dialect  sdk.Dialect  `json:"-"`
	Plugin   string       `json:"plugin"`
	Solver   string       `json:"solver,omitempty"`
	Status   string       `json:"status"` // as sdk.InduceResponse.Status
	Failure  string       `json:"failure,omitempty"`
	Found    bool         `json:"found"` // Rules, which may be none, are an answer
	Rules    []string     `json:"rules"`
	Nearest  []string     `json:"nearest,omitempty"` // without an answer, the rules that come nearest to one
	Examples int          `json:"examples"`
	*Account              // of Rules, or else of Nearest
	Expected *Expectation `json:"expected,omitempty"`
	Notes    []string     `json:"notes"`
	Seconds  float64      `json:"seconds"`
}

// An Account is the host's own score of some rules.
type Account struct {
	Length  int `json:"length"`
	Penalty int `json:"penalty"` // the weights of the uncovered examples
	// Missed has the examples that the rules do not cover since they derive too little, and Wrong the others.
	Missed []string `json:"missed"`
	Wrong  []string `json:"wrong"`
}

// Err is nil if there is an answer, and the solver did not fail after giving it.
func (r *Result) Err() error {
	switch {
	case r.Failure != "":
		return errors.New(r.Status + ": " + r.Failure)
	case !r.Found:
		return errors.New(r.Status + ": no rules were learned")
	}
	return nil
}

// Program is the learned rules, a line each.
func (r *Result) Program() string { return strings.Join(append(slices.Clip(r.Rules), ""), "\n") }

func (j *judge) account(s *score) *Account {
	describe := func(examples []int) []string {
		texts := make([]string, len(examples))
		for i, example := range examples {
			texts[i] = j.Describe(example)
		}
		return texts
	}
	return &Account{Length: s.length, Penalty: s.penalty, Missed: describe(s.missed), Wrong: describe(s.wrong)}
}

// cautions lists what a user should know before relying on an answer.
func (j *judge) cautions(s *score) (notes []string) {
	for _, reason := range j.exclusions(s) {
		notes = append(notes, "the answer is outside the bias: "+reason)
	}
	if j.Symbolic.PreferExact && s.uncovered() > 0 {
		notes = append(notes, "the answer gets some examples wrong; if none of them is noise, pass --set noisy=false")
	}
	if s.undecided > 0 {
		notes = append(notes, fmt.Sprintf("Prolog did not finish on %d examples, which count as not derived", s.undecided))
	}
	if j.Knowledge.Dialect == sdk.Prolog && j.needsProlog == nil {
		for _, predicate := range recursive(s.rules) {
			notes = append(notes, fmt.Sprintf(`%s is recursive; if Prolog loops on it, as it can on cyclic data, add ":- table %[1]s."`, predicate))
		}
	}
	return notes
}

// undefined notes the predicates that a task uses without defining, which are often misspelt.
func (j *judge) undefined() []string {
	if j.needsProlog != nil {
		return nil
	}
	used, defined := slices.Clone(j.observed), map[sdk.Predicate]bool{}
	for _, mode := range j.Bias.Bodies {
		if atom, is := mode.Formula.(logic.Atom); is {
			used = append(used, atom.Predicate())
		}
	}
	for _, predicate := range j.Bias.Defines() {
		defined[predicate] = true
	}
	for _, rule := range j.background {
		if rule.Head != nil {
			defined[rule.Head.Predicate()] = true
		}
		for _, atom := range rule.BodyAtoms() {
			used = append(used, atom.Predicate())
		}
	}
	var names []string
	for _, predicate := range used {
		if !defined[predicate] && !slices.ContainsFunc(j.contexts, func(context string) bool { return strings.Contains(context, predicate.Name) }) {
			names = append(names, predicate.String())
		}
		defined[predicate] = true
	}
	if len(names) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("%s has no clause for %s, which never hold", j.Knowledge.Sources[0].Name, strings.Join(names, ", "))}
}
