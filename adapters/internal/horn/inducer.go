package horn

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/go-hclog"

	"example.com/abl/adapters/internal/solver"
	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/process"
	"example.com/abl/sdk/reduce"
)

// A System is what is particular to one solver. Render and Parse are pure.
type System interface {
	// Configure reads the options, and returns the limit on memory in megabytes.
	Configure(config *sdk.Config) (memory int, err error)
	// Locate finds the installation, and returns the start of its command.
	Locate() (*process.Command, error)
	// Render completes the command with the task, or refuses what the solver cannot express.
	Render(task *Task, command *process.Command) error
	// Parse reads whatever the solver printed, however it ended.
	Parse(task *Task, result *process.Result) (*Answer, error)
}

// An Answer is what a solver said.
type Answer struct {
	// Outcome is its verdict, which counts only if it ended by itself. Crashed says that it gave none.
	Outcome  sdk.Outcome
	Programs [][]logic.Rule // its final answer first
	TimedOut bool           // by its own clock
	Limits   []string
	Version  string // if it printed one
}

// ErrMissingPart is for Parse to wrap when the solver lacks something that it needs.
var ErrMissingPart = errors.New("its installation is incomplete")

// An Inducer serves a System: it reduces the request, and then renders, runs and parses.
type Inducer struct {
	system      System
	description sdk.Description
	learner     *reduce.Learner
	installed   solver.Installation
}

// NewInducer takes a description with a summary, options and the capabilities of the solver itself.
func NewInducer(log hclog.Logger, name string, system System, description sdk.Description) *Inducer {
	in := &Inducer{system: system, description: description, installed: solver.Installation{Name: name, Log: log}}
	in.learner = &reduce.Learner{Name: name, Dialect: sdk.Prolog, Capabilities: description.Capabilities, Solve: in.solve}
	in.description.Name, in.description.Version, in.description.Service = strings.ToLower(name), sdk.Version, sdk.Induction
	in.description.Capabilities = in.learner.Declared()
	return in
}

// Describe does not look for the solver.
func (in *Inducer) Describe(context.Context) (*sdk.Description, error) {
	return new(in.description), nil
}

// Configure reads the options.
func (in *Inducer) Configure(_ context.Context, config *sdk.Config) error {
	memory, err := in.system.Configure(config)
	return cmp.Or(err, in.installed.LimitMemory(memory))
}

// Induce searches the bias. A request without examples tries the solver on a tiny task as well, so
// that a broken installation is found before any training.
func (in *Inducer) Induce(ctx context.Context, req *sdk.InduceRequest) (*sdk.InduceResponse, error) {
	if _, err := in.system.Locate(); err != nil {
		return solver.Missing(err), nil
	}
	response, err := in.learner.Induce(ctx, req)
	if err != nil || !solver.IsCheck(req) {
		return response, err
	}
	return in.installed.Vouch(ctx, in.solve, response)
}

func (in *Inducer) solve(ctx context.Context, req *sdk.InduceRequest) (*sdk.InduceResponse, error) {
	began := time.Now()
	task, err := NewTask(ctx, in.learner.Name, req)
	if err != nil {
		return nil, err
	}
	task.Timeout = timeLeft(req, began)
	command, err := in.system.Locate()
	if err != nil {
		return solver.Missing(err), nil
	}
	if err := in.system.Render(task, command); err != nil {
		return nil, err
	}
	if len(task.Positives) == 0 {
		return &sdk.InduceResponse{Outcome: sdk.Optimal, Hypotheses: []sdk.Hypothesis{{}}}, nil // these solvers crash on it
	}
	command.Name, command.Timeout = in.description.Name, timeLeft(req, began)
	return in.installed.Run(ctx, command, req.Transcripts, func(result *process.Result) *sdk.InduceResponse {
		return in.respond(task, command, result)
	})
}

// timeLeft is 0 only if there is no limit.
func timeLeft(req *sdk.InduceRequest, began time.Time) time.Duration {
	if req.Timeout == 0 {
		return 0
	}
	return max(req.Timeout-time.Since(began), time.Millisecond)
}

func (in *Inducer) respond(task *Task, command *process.Command, result *process.Result) *sdk.InduceResponse {
	response := &sdk.InduceResponse{Solver: strings.TrimSpace(in.learner.Name + " " + command.Version)}
	answer, err := in.system.Parse(task, result)
	if err == nil {
		response.Solver = strings.TrimSpace(response.Solver + " " + answer.Version)
		response.Outcome, response.Limits = answer.Outcome, answer.Limits
		response.Hypotheses, err = liftAll(task, answer.Programs)
	}
	switch {
	case errors.Is(err, ErrMissingPart):
		response.Outcome, response.Failure = sdk.NotInstalled, fmt.Sprintf("%s cannot start, as %v", response.Solver, err)
	case result.Ending == process.TimedOut, err == nil && result.Succeeded() && answer.TimedOut:
		response.Outcome, response.TimedOut = sdk.Unknown, true
		if len(response.Hypotheses) > 0 {
			response.Outcome = sdk.Feasible
		}
	case err != nil, !result.Succeeded(), answer.Outcome == sdk.Crashed:
		response.Outcome, response.Failure = sdk.Crashed, errors.Join(result.Failure(response.Solver), err).Error()
	case task.Rescaled && answer.Outcome == sdk.Optimal:
		response.Outcome, response.Limits = sdk.Feasible, append(response.Limits, "the weights were scaled down, as the solver can only count examples")
	}
	return response
}

func liftAll(task *Task, programs [][]logic.Rule) (hypotheses []sdk.Hypothesis, err error) {
	seen := map[string]bool{}
	for _, program := range programs {
		hypothesis, err := task.Lift(program)
		if err != nil {
			return nil, err
		}
		if key := strings.Join(slices.Sorted(slices.Values(hypothesis.Rules)), "\n"); !seen[key] {
			seen[key], hypotheses = true, append(hypotheses, hypothesis)
		}
	}
	return hypotheses, nil
}
