// Package function makes a reasoner of a plain function from labels to a target.
// The host derives abduction from it with package search.
package function

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/go-hclog"

	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/mistake"
)

// A Func gives the target of an example, from its labels and the facts of its context.
// It must always give the same one, since its answers are cached.
//
// For a task with one target predicate it may return a bare value: a bool for a predicate without
// arguments, and otherwise an int, a string or a logic.Term. For any task it may return a
// []logic.Atom of the atoms that hold, or nil for none.
type Func func(labels []Label, context string) (any, error)

// ErrImpossible is the error with which a Func rules a labelling out, as a constraint does.
var ErrImpossible = errors.New("impossible labels")

// A Label is what one concept says of one item. Labels come by slot, then by the slot's concepts.
type Label struct {
	Slot, Concept string
	Class         string // as the task lists it, or "true" or "false" for a yes/no concept
}

// Int returns a class that is an integer, and 0 for any other.
func (l Label) Int() int {
	n, _ := strconv.Atoi(l.Class)
	return n
}

// Serve offers a function to the host, as sdk.Serve does a backend.
func Serve(name string, f Func) {
	sdk.Serve(func(hclog.Logger) sdk.Backend { return New(name, f) })
}

// New returns the backend of a function.
func New(name string, f Func) sdk.Deducer { return backend{name, f} }

type backend struct {
	name string
	f    Func
}

func (b backend) Describe(context.Context) (*sdk.Description, error) {
	return &sdk.Description{
		Name: b.name, Version: sdk.Version, Service: sdk.Abduction, Summary: "A function from labels to a target",
		Capabilities: []sdk.Capability{sdk.DeducesOnly, sdk.OwnKnowledge},
	}, nil
}

func (backend) Configure(_ context.Context, config *sdk.Config) error {
	return config.Decode(new(struct{}))
}

func (b backend) Deduce(ctx context.Context, req *sdk.DeduceRequest) (*sdk.DeduceResponse, error) {
	conclusions, classes := make([]sdk.Conclusion, len(req.Cases)), classNames(req.Knowledge.Concepts)
	for i, c := range req.Cases {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		labels := make([]Label, 0, len(c.Labels))
		for _, slot := range c.Shape.Slots {
			for _, concept := range slot.Concepts {
				labels = append(labels, Label{slot.Name, req.Knowledge.Concepts[concept].Name, classes[concept][c.Labels[len(labels)]]})
			}
		}
		value, err := b.f(labels, c.Shape.Context)
		if err == nil {
			conclusions[i].Targets, err = targetsOf(value, req.Knowledge.Targets)
		}
		if conclusions[i].Violated = errors.Is(err, ErrImpossible); err != nil && !conclusions[i].Violated {
			return nil, mistake.Errorf("the function %s fails on %s: %w", b.name, strings.Join(c.Atoms(req.Knowledge.Concepts), " "), err)
		}
	}
	return &sdk.DeduceResponse{Conclusions: conclusions}, nil
}

func classNames(concepts []sdk.Concept) [][]string {
	names := make([][]string, len(concepts))
	for i, concept := range concepts {
		if len(concept.Classes) == 0 {
			names[i] = []string{"false", "true"}
		}
		for _, class := range concept.Classes {
			if term, err := logic.ParseTerm(class); err == nil {
				class = logic.NameOfTerm(term)
			}
			names[i] = append(names[i], class)
		}
	}
	return names
}

func targetsOf(value any, targets []sdk.Predicate) (texts []string, err error) {
	atoms, listed := value.([]logic.Atom)
	if !listed && value != nil {
		if atoms, err = atomsOfValue(value, targets); err != nil {
			return nil, err
		}
	}
	for _, atom := range atoms {
		if !slices.Contains(targets, atom.Predicate()) {
			return nil, fmt.Errorf("%s is not an atom of the targets %v", atom, targets)
		}
		texts = append(texts, atom.String())
	}
	slices.Sort(texts)
	return slices.Compact(texts), nil
}

func atomsOfValue(value any, targets []sdk.Predicate) ([]logic.Atom, error) {
	if len(targets) != 1 {
		return nil, fmt.Errorf("with the targets %v, it must return a []logic.Atom", targets)
	}
	var term logic.Term
	switch v := value.(type) {
	case bool:
		if targets[0].Arity == 0 && v {
			return []logic.Atom{logic.NewAtom(targets[0].Name)}, nil
		} else if targets[0].Arity == 0 {
			return nil, nil
		}
		term = logic.Constant(strconv.FormatBool(v))
	case int:
		if !logic.Fits(int64(v)) {
			return nil, fmt.Errorf("%d does not fit the logic's integers, which have 32 bits", v)
		}
		term = logic.Number(v)
	case string:
		term = logic.TermOfName(v)
	case logic.Term:
		term = v
	default:
		return nil, fmt.Errorf("it returns a %T, but a target is a bool, an int, a string, a logic.Term or a []logic.Atom", value)
	}
	return []logic.Atom{logic.NewAtom(targets[0].Name, term)}, nil
}
