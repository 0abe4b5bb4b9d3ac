// Package horn is what the adapters of Prolog-based learners share. Such a learner takes positive
// and negative atoms of one predicate, and finds definite clauses for it.
//
// A solver sees none of the user's names: every mode becomes a relation with a name of our own, so
// nothing can clash with Prolog's built-in predicates, or with the solver's.
package horn

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"time"

	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/logic/bias"
	"example.com/abl/sdk/logic/prolog"
	"example.com/abl/sdk/mistake"
)

const (
	defaultMaxBody = 6
	mostCopies     = 50_000 // of all examples together, unless there are more distinct ones
)

// A Task is a symbolic request under the names that a solver sees.
type Task struct {
	Head   Relation
	Bodies []Relation // without the head; a relation that holds of nothing is left out
	// Recursion is the body mode of the head's predicate, if there is one.
	Recursion *Relation
	Bias      *bias.Bias // its MaxBody is set
	Single    []string   // the types of which a rule has exactly one variable

	Background string // Prolog that defines the bodies
	// Positives and Negatives are atoms. In a noisy task, each occurs as often as its weight says.
	Positives, Negatives []string
	Noisy                bool
	Rescaled             bool // the weights were too large for that, so only their ratios are kept
	Timeout              time.Duration

	types     []string
	constants *constants
}

// A Relation is a mode whose arguments are all variables.
type Relation struct {
	Name  string
	Types []string // names of our own
	Mode  *bias.Mode
	// Repeats says that a literal may have one variable twice, and that such a literal can hold.
	Repeats bool
}

// Predicate is the user's.
func (r *Relation) Predicate() sdk.Predicate { return r.Mode.Formula.(logic.Atom).Predicate() }

// Indicator is the relation's name/arity.
func (r *Relation) Indicator() string { return fmt.Sprintf("%s/%d", r.Name, len(r.Types)) }

// Literals lists the relations that a body may use.
func (t *Task) Literals() []Relation {
	if t.Recursion == nil {
		return t.Bodies
	}
	return append(slices.Clip(t.Bodies), *t.Recursion)
}

// Directed reports whether every mode says which of its arguments are inputs.
func (t *Task) Directed() bool {
	return !slices.ContainsFunc(append(slices.Clip(t.Bodies), t.Head), func(r Relation) bool { return len(r.Mode.Directions) != len(r.Types) })
}

// NewTask translates a symbolic request in the Prolog dialect for the named system.
func NewTask(ctx context.Context, system string, req *sdk.InduceRequest) (*Task, error) {
	parsed, err := bias.Parse(req.Bias)
	if err != nil {
		return nil, err
	}
	if err := refuseModes(system, parsed); err != nil {
		return nil, err
	}
	parsed.MaxBody = cmp.Or(parsed.MaxBody, defaultMaxBody)
	t := &Task{Bias: parsed, Timeout: req.Timeout, constants: &constants{}}
	t.nameRelations()
	if err := t.writeBackground(ctx, system, req); err != nil {
		return nil, err
	}
	return t, t.writeExamples(system, req.Symbolic)
}

func refuseModes(system string, b *bias.Bias) error {
	switch {
	case len(b.Listed) > 0:
		return b.Listed[0].Rule.Pos.Errorf("%s cannot choose among listed rules; give modes instead", system)
	case len(b.Heads) != 1:
		return mistake.Errorf("%s learns one predicate at a time, but the bias has %d head modes", system, len(b.Heads))
	}
	for i, mode := range slices.Concat(b.Heads, b.Bodies) {
		atom, isAtom := mode.Formula.(logic.Atom)
		if !isAtom || i > 0 && !mode.Positive || slices.ContainsFunc(atom.Args, isNoVariable) {
			return mode.Pos.Errorf("with Prolog background, %s takes no negation, comparison or constant in a mode; define a predicate for %s", system, mode.Formula)
		}
		if slices.Contains(mode.Types(), bias.AnyType) && len(b.Types()) > 1 {
			return mode.Pos.Errorf("%s needs types for all predicates or for none, but %s lacks them", system, atom.Predicate())
		}
	}
	return nil
}

func isNoVariable(term logic.Term) bool {
	f, ok := term.(logic.Function)
	return !ok || f.Name != "var" || len(f.Args) != 1
}

var unusual = regexp.MustCompile(`\W`)

func (t *Task) nameRelations() {
	relation := func(prefix string, mode *bias.Mode) Relation {
		r := Relation{Mode: mode}
		r.Name = prefix + "_" + unusual.ReplaceAllString(r.Predicate().Name, "_")
		for _, name := range mode.Types() {
			r.Types = append(r.Types, t.typeName(name))
		}
		return r
	}
	t.Head = relation("h", &t.Bias.Heads[0])
	for i := range t.Bias.Bodies {
		body := relation("b"+strconv.Itoa(i+1), &t.Bias.Bodies[i])
		if body.Predicate() == t.Head.Predicate() {
			body.Name, t.Recursion = t.Head.Name, &body
		} else {
			t.Bodies = append(t.Bodies, body)
		}
	}
	for _, name := range t.Bias.Single {
		t.Single = append(t.Single, t.typeName(name))
	}
}

func (t *Task) typeName(name string) string {
	if !slices.Contains(t.types, name) {
		t.types = append(t.types, name)
	}
	return "t" + strconv.Itoa(slices.Index(t.types, name)+1)
}

func (t *Task) writeExamples(system string, task *sdk.SymbolicTask) error {
	t.Noisy = !task.PreferExact && slices.ContainsFunc(task.Examples, func(e sdk.CrispExample) bool { return !e.Hard() })
	copies := t.copies(task.Examples)
	for i, example := range task.Examples {
		atoms := slices.Concat(example.Inclusions, example.Exclusions)
		if len(atoms) != 1 || example.Negative || example.Context != "" {
			return mistake.Errorf("example %d: with Prolog background, %s takes examples of one atom, without a context", i+1, system)
		}
		atom, err := prolog.ParseAtom(atoms[0])
		if err != nil {
			return err
		}
		if atom.Predicate() != t.Head.Predicate() {
			return mistake.Errorf("the example %s is not of %s, and %s learns only what is observed", atoms[0], t.Head.Predicate(), system)
		}
		side := &t.Negatives
		if len(example.Inclusions) == 1 {
			side = &t.Positives
		}
		*side = append(*side, slices.Repeat([]string{t.atom(t.Head.Name, atom.Args)}, copies[i])...)
	}
	return nil
}

// copies stands in for weights, which none of these solvers has. A hard example outweighs any other.
func (t *Task) copies(examples []sdk.CrispExample) []int {
	copies := slices.Repeat([]int{1}, len(examples))
	if !t.Noisy {
		return copies
	}
	hard := t.Bias.MaxBody + 2
	for _, example := range examples {
		hard = max(hard, 2*example.Weight)
	}
	total := 0.0
	for i, example := range examples {
		copies[i] = cmp.Or(example.Weight, hard)
		total += float64(copies[i])
	}
	scale := min(1, float64(max(mostCopies, len(examples)))/total)
	t.Rescaled = scale < 1
	for i := range copies {
		copies[i] = max(1, int(float64(copies[i])*scale))
	}
	return copies
}
