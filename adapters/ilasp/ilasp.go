// Package ilasp learns rules with the user's installation of ILASP (Law, Russo and Broda).
// It is written to ILASP's manual, and has not been run against the real program.
package ilasp

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/hashicorp/go-hclog"

	"example.com/abl/adapters/internal/las"
	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/logic/bias"
	"example.com/abl/sdk/process"
)

const (
	// defaultMaxBody is ILASP's own.
	defaultMaxBody = 3
	// spareLength is how long a hypothesis may be when every example is hard. ILASP's default is 15.
	spareLength = 10_000
)

// System describes ILASP.
var System = las.System{
	Tool: process.Tool{
		Name: "ILASP", Option: "path", Variable: "ABL_ILASP", Files: []string{"ILASP", "ilasp"},
		Advice: "get version 4 from github.com/ilaspltd/ILASP-releases (free for non-commercial research), and set ABL_ILASP to it",
	},
	Needs:        "to be version 4, with the Python library that its release notes name",
	Recursion:    true,
	ManyContexts: true,
	Render:       render,
}

// New returns the adapter.
func New(log hclog.Logger) sdk.Inducer { return las.NewInducer(log, System) }

func render(task *las.Task) (*process.Command, error) {
	b, w := task.Bias, &las.Writer{Task: task}
	switch {
	case b.TypeAtoms:
		return nil, task.RefuseBias("types that are predicates, as FastLAS has them")
	case b.HeadCost != 1 || b.BodyCost != 1:
		return nil, task.RefuseBias("costs other than one for each literal")
	case b.MaxBody == 0 && len(b.Bodies) > 0:
		task.Limits = append(task.Limits, fmt.Sprintf("ILASP tried bodies of up to %d literals; #max_body in the bias changes that", defaultMaxBody))
	}
	writeBias(w)
	text, err := w.Finish()
	maxBody := cmp.Or(b.MaxBody, defaultMaxBody)
	return &process.Command{
		Args:  []string{"task.las", "--version=4", "-q", "-nc", "-na", fmt.Sprint("-ml=", maxBody), fmt.Sprint("--max-rule-length=", maxBody+1)},
		Files: map[string]string{"task.las": text},
	}, err
}

func writeBias(w *las.Writer) {
	b, typeName := w.Bias, w.TypeName()
	declare := func(directive string, mode bias.Mode) {
		if mode.Negative {
			w.Fail(w.Refuse(mode.Pos, "a mode that must be negated"))
		}
		literal := las.Fill(mode, func(kind, name string) logic.Term {
			if kind == "var" {
				name = typeName(name)
			}
			return las.Placeholder(kind, name)
		})
		w.Literal(literal) // for its refusals
		_, compares := mode.Formula.(logic.Comparison)
		mode.Formula, mode.Directions, mode.Positive = literal.Formula, nil, mode.Positive && directive == "#modeb" || compares
		w.Linef("%s(%s).", directive, mode)
	}
	for _, mode := range b.Heads {
		declare("#modeh", mode)
	}
	for _, mode := range b.Bodies {
		declare("#modeb", mode)
	}
	for _, name := range slices.Sorted(maps.Keys(b.Constants)) {
		for _, value := range b.Constants[name] {
			w.Linef("#constant(%s, %s).", name, w.Term(logic.Position{}, value))
		}
	}
	for _, listed := range b.Listed {
		w.Linef("%d ~ %s", listed.Length, w.Rule(listed.Rule))
	}
	w.Linef("#maxv(%d).\n#max_penalty(%d).", b.MaxVariables, cmp.Or(b.MaxPenalty, worstScore(w.Examples)))
}

// worstScore is a bound on the score that rules out no useful hypothesis.
func worstScore(examples []las.Example) int {
	total := spareLength
	for _, e := range examples {
		total += e.Weight
	}
	return min(total, math.MaxInt32)
}
