// Package aleph learns rules with the user's installation of Aleph 5 (Ashwin Srinivasan), in
// Fabrizio Riguzzi's port to SWI-Prolog.
package aleph

import (
	"fmt"

	"github.com/hashicorp/go-hclog"

	"example.com/abl/adapters/internal/horn"
	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/mistake"
	"example.com/abl/sdk/process"
)

var library = process.Tool{
	Name: "Aleph", Option: "path", Variable: "ABL_ALEPH", Files: []string{"aleph.pl", "prolog/aleph.pl"}, Library: true,
	Advice: "get it from github.com/friguzzi/aleph, if its licence allows your use, and set ABL_ALEPH to its folder",
}

type options struct {
	Path   string `option:"path" runs:"code" help:"Aleph's folder, or its aleph.pl; by default ABL_ALEPH, then PATH"`
	Swipl  string `option:"swipl" runs:"code" help:"SWI-Prolog's command; by default ABL_SWIPL, then PATH"`
	Memory int    `option:"memory" help:"the megabytes that the solver may use"`
	Nodes  int    `option:"nodes" help:"how many clauses are tried for each rule"`
}

type system struct{ options }

// New returns the adapter.
func New(log hclog.Logger) *horn.Inducer {
	s := &system{options{Memory: process.DefaultMemory >> 20, Nodes: 5000}}
	return horn.NewInducer(log, library.Name, s, sdk.Description{
		Summary:      "runs your installation of Aleph",
		Options:      sdk.OptionsOf(s.options),
		Programs:     process.Installed(library, process.SWIProlog),
		Capabilities: []sdk.Capability{sdk.Weights, sdk.Recursion, sdk.FullProlog},
	})
}

func (s *system) Configure(config *sdk.Config) (int, error) {
	err := config.Decode(&s.options)
	if err == nil && s.Nodes < 1 {
		err = mistake.Errorf("nodes is %d, but must be at least 1", s.Nodes)
	}
	return s.Memory, err
}

func (s *system) Locate() (*process.Command, error) {
	return horn.LocateLibrary(&library, s.Path, s.Swipl)
}

// Parse drops the examples that Aleph could not generalise, which it returns as facts. As its search
// is greedy, it proves neither that a theory is best nor that there is none.
func (*system) Parse(task *horn.Task, result *process.Result) (*horn.Answer, error) {
	report, err := horn.ParseReport(result.Stdout)
	if err != nil {
		return nil, err
	}
	answer := report.Answer()
	answer.TimedOut = report.Verdict == "timeout"
	if report.Verdict != "finished" && !answer.TimedOut {
		return answer, nil
	}
	var rules []logic.Rule
	memorised := map[string]bool{}
	for _, clause := range report.Clauses {
		if len(clause.BodyAtoms()) == 0 && len(clause.Variables()) == 0 {
			memorised[clause.String()] = true
		} else {
			rules = append(rules, clause)
		}
	}
	if len(rules) > 0 || task.Noisy && !answer.TimedOut {
		answer.Programs = [][]logic.Rule{rules}
	}
	answer.Outcome = sdk.Feasible
	if len(answer.Programs) == 0 {
		answer.Outcome = sdk.Unknown
	}
	if len(memorised) > 0 && !task.Noisy {
		answer.Outcome, answer.Limits = sdk.Unknown, []string{fmt.Sprintf("Aleph kept %d of the positive examples as facts, which were dropped", len(memorised))}
	}
	return answer, nil
}
