// Package las is what the adapters of ILASP and FastLAS share: both learn from answer sets, read
// much the same notation, and print their rules in the same way.
package las

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"example.com/abl/sdk"
	"example.com/abl/sdk/ilp"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/logic/analysis"
	"example.com/abl/sdk/logic/bias"
	"example.com/abl/sdk/mistake"
)

// ErrInexpressible marks the refusal of something that a system has no notation for.
var ErrInexpressible = errors.New("cannot express")

// A Task is a symbolic request as trees. Only what they print reaches a solver, so no directive
// of the user's does, and in particular no #script.
type Task struct {
	System     string // for messages
	Bias       *bias.Bias
	Background []logic.Rule
	Examples   []Example
	Timeout    time.Duration
	// Limits are where the solver searches less than the bias allows. Rendering adds to them.
	Limits []string

	space    *bias.Space
	dialect  sdk.Dialect
	biasName string
	encoded  bool // its strings are
}

// An Example is an sdk.CrispExample.
type Example struct {
	Inclusions, Exclusions []logic.Atom
	Context                []logic.Rule
	Weight                 int
	Negative               bool
}

// NewTask checks what a solver would not: FastLAS reports an unsafe rule as "no solution".
func NewTask(system string, req *sdk.InduceRequest) (t *Task, err error) {
	t = &Task{System: system, Timeout: req.Timeout, dialect: req.Knowledge.Dialect, biasName: req.Bias.Name}
	if t.Bias, err = bias.Parse(req.Bias); err != nil {
		return nil, err
	}
	if t.Background, err = ilp.Rules(req.Knowledge, t.Bias); err != nil {
		return nil, fmt.Errorf("%s cannot read the background: %w", system, err)
	}
	for _, crisp := range req.Symbolic.Examples {
		example, err := t.example(crisp)
		if err != nil {
			return nil, err
		}
		if req.Symbolic.PreferExact {
			example.Weight = 0
		}
		t.Examples = append(t.Examples, example)
	}
	for _, rule := range t.Rules() {
		if err := analysis.Safe(rule); err != nil {
			return nil, err
		}
	}
	t.encodeStrings()
	if t.space, err = t.Bias.Space(nil); err != nil {
		return nil, err
	}
	return t, t.checkBias()
}

func (t *Task) example(crisp sdk.CrispExample) (Example, error) {
	var atoms []logic.Atom
	for _, text := range slices.Concat(crisp.Inclusions, crisp.Exclusions) {
		atom, err := ilp.ParseAtom(t.dialect, text)
		if err != nil {
			return Example{}, err
		}
		atoms = append(atoms, atom)
	}
	context, err := ilp.Rules(&sdk.Knowledge{Dialect: t.dialect, Sources: []sdk.Source{{Name: "a context", Text: crisp.Context}}}, bias.New())
	included := len(crisp.Inclusions)
	return Example{atoms[:included], atoms[included:], context, crisp.Weight, crisp.Negative}, err
}

func (t *Task) checkBias() error {
	switch b := t.Bias; {
	case len(b.Metarules) > 0:
		return t.Refuse(b.Metarules[0].Rule.Pos, "metarules")
	case b.Invented > 0:
		return t.RefuseBias("predicate invention (#invent)")
	case b.MaxClauses > 0:
		return t.RefuseBias("a limit on the number of rules (#max_clauses)")
	case b.OpenHeads:
		t.Limits = append(t.Limits, t.System+" learns only rules whose body binds every variable of the head")
	}
	return nil
}

// Rules lists those of the background and of every context.
func (t *Task) Rules() []logic.Rule {
	rules := slices.Clone(t.Background)
	for _, e := range t.Examples {
		rules = append(rules, e.Context...)
	}
	return rules
}

// Refuse is the mistake of something that the system has no notation for.
func (t *Task) Refuse(pos logic.Position, what string) error {
	if pos.Line == 0 {
		return mistake.Errorf("%s %w %s", t.System, ErrInexpressible, what)
	}
	return pos.Errorf("%s %w %s", t.System, ErrInexpressible, what)
}

// RefuseBias is Refuse for a declaration, which has no position.
func (t *Task) RefuseBias(what string) error {
	return fmt.Errorf("%s: %w", t.biasName, t.Refuse(logic.Position{}, what))
}

// TypeName returns the name of a variable's type. Neither system has a type that agrees with every
// other, so a bias that uses one gets no other.
func (t *Task) TypeName() func(name string) string {
	if slices.Contains(t.Bias.Types(), bias.AnyType) {
		return func(string) string { return "any" }
	}
	return func(name string) string { return name }
}

// Fill replaces each var(type) and const(type) of a mode, from left to right.
func Fill(mode bias.Mode, value func(kind, name string) logic.Term) logic.Literal {
	return logic.Literal{Pos: mode.Pos, Formula: mode.Formula}.MapTerms(func(term logic.Term) logic.Term {
		if f, ok := term.(logic.Function); ok && len(f.Args) == 1 && (f.Name == "var" || f.Name == "const") {
			return value(f.Name, f.Args[0].String())
		}
		return term
	})
}

// Placeholder returns var(name) or const(name).
func Placeholder(kind, name string) logic.Term {
	return logic.Function{Name: kind, Args: []logic.Term{logic.Constant(name)}}
}
