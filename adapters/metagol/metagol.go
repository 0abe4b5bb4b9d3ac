// Package metagol learns rules with the user's installation of Metagol (Cropper and Muggleton,
// 2016), a meta-interpretive learner.
package metagol

import (
	"fmt"
	"strings"

	"github.com/hashicorp/go-hclog"

	"example.com/abl/adapters/internal/horn"
	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/mistake"
	"example.com/abl/sdk/process"
)

var library = process.Tool{
	Name: "Metagol", Option: "path", Variable: "ABL_METAGOL", Files: []string{"metagol.pl"}, Library: true,
	Advice: "get it from github.com/metagol/metagol, and set ABL_METAGOL to its folder",
}

type options struct {
	Path      string `option:"path" runs:"code" help:"Metagol's folder, or its metagol.pl; by default ABL_METAGOL, then PATH"`
	Swipl     string `option:"swipl" runs:"code" help:"SWI-Prolog's command; by default ABL_SWIPL, then PATH"`
	Memory    int    `option:"memory" help:"the megabytes that the solver may use"`
	Metarules int    `option:"metarules" help:"the most metarules to derive from a bias that has none"`
}

type system struct{ options }

// New returns the adapter.
func New(log hclog.Logger) *horn.Inducer {
	s := &system{options{Memory: process.DefaultMemory >> 20, Metarules: 2000}}
	return horn.NewInducer(log, library.Name, s, sdk.Description{
		Summary:      "runs your installation of Metagol",
		Options:      sdk.OptionsOf(s.options),
		Programs:     process.Installed(library, process.SWIProlog),
		Capabilities: []sdk.Capability{sdk.Recursion, sdk.Invention, sdk.Metarules, sdk.FullProlog},
	})
}

func (s *system) Configure(config *sdk.Config) (int, error) {
	err := config.Decode(&s.options)
	if err == nil && s.Metarules < 1 {
		err = mistake.Errorf("metarules is %d, but must be at least 1", s.Metarules)
	}
	return s.Memory, err
}

func (s *system) Locate() (*process.Command, error) {
	return horn.LocateLibrary(&library, s.Path, s.Swipl)
}

// Parse never calls a program optimal: Metagol finds the fewest clauses, not the fewest literals.
func (s *system) Parse(task *horn.Task, result *process.Result) (*horn.Answer, error) {
	report, err := horn.ParseReport(result.Stdout)
	if err != nil {
		return nil, err
	}
	answer := report.Answer()
	switch report.Verdict {
	case "found":
		for i, clause := range report.Clauses {
			report.Clauses[i] = restore(task, clause)
		}
		answer.Outcome, answer.Programs = sdk.Feasible, [][]logic.Rule{report.Clauses}
	case "exhausted":
		answer.Outcome = sdk.Infeasible
		if answer.Limits = s.limits(task); len(answer.Limits) > 0 {
			answer.Outcome = sdk.Unknown
		}
	}
	return answer, nil
}

// limits lists what kept the search from covering the bias.
func (s *system) limits(task *horn.Task) (limits []string) {
	if len(task.Bias.Metarules) == 0 {
		if _, reached := derive(task, s.Metarules); reached < task.Bias.MaxBody {
			limits = append(limits, fmt.Sprintf("the %d metarules allowed reach bodies of %d literals only; raise the option metarules, or give your own", s.Metarules, reached))
		}
	}
	if task.Bias.MaxClauses == 0 && (len(task.Positives) > defaultMaxClauses || isLinked(task)) {
		limits = append(limits, fmt.Sprintf("Metagol tried programs of up to %d clauses", defaultMaxClauses))
	}
	return limits
}

// restore undoes the encoding of negation, and gives invented predicates their usual names.
func restore(task *horn.Task, clause logic.Rule) logic.Rule {
	for i, literal := range clause.Body {
		if atom, ok := literal.Formula.(logic.Atom); ok && atom.Name == negation && len(atom.Args) > 0 {
			clause.Body[i] = logic.Literal{Sign: logic.Not, Formula: logic.NewAtom(atom.Args[0].String(), atom.Args[1:]...)}
		}
	}
	return clause.MapAtoms(func(atom logic.Atom) logic.Atom {
		if number, invented := strings.CutPrefix(atom.Name, task.Head.Name+"_"); invented {
			atom.Name = "inv" + number
		}
		return atom
	})
}
