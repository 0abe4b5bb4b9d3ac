package las

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/go-hclog"

	"example.com/abl/adapters/internal/solver"
	"example.com/abl/sdk"
	"example.com/abl/sdk/mistake"
	"example.com/abl/sdk/process"
	"example.com/abl/sdk/reduce"
)

// A System is what is particular to one solver.
type System struct {
	Tool process.Tool
	// Needs is what it runs in turn, for the message when it is there but does not work.
	Needs     string
	Recursion bool
	// ManyContexts says that it can take the thousands of examples with contexts that the loop has.
	ManyContexts bool
	// Render returns a command without its path, or refuses what the solver cannot express. It is pure.
	Render func(*Task) (*process.Command, error)
	// Answer, if set, picks the rules from what the solver printed, one to a line.
	Answer func(*Task, *process.Result) string
}

// The values of the option abduce.
const (
	auto   = "auto"
	always = "always"
	never  = "never"
)

type options struct {
	Path   string `option:"path" runs:"code" help:"the solver's command, or its folder; by default its variable ABL_..., then PATH"`
	Memory int    `option:"memory" help:"the megabytes that the solver may use"`
	Abduce string `option:"abduce" help:"whether the solver gets abduced atoms in place of examples with contexts: auto, always or never"`
}

var defaults = options{Memory: process.DefaultMemory >> 20, Abduce: auto}

type inducer struct {
	System
	options
	installed solver.Installation
}

// NewInducer serves a system.
func NewInducer(log hclog.Logger, system System) sdk.Inducer {
	return &inducer{System: system, options: defaults, installed: solver.Installation{Name: system.Tool.Name, Needs: system.Needs, Log: log}}
}

func (in *inducer) learner(more ...sdk.Capability) *reduce.Learner {
	l := &reduce.Learner{Name: in.Tool.Name, Dialect: sdk.ASP, Capabilities: append(more, sdk.Weights), Solve: in.solve}
	if in.Recursion {
		l.Capabilities = append(l.Capabilities, sdk.Recursion)
	}
	return l
}

func (in *inducer) Describe(context.Context) (*sdk.Description, error) {
	return &sdk.Description{
		Name:         strings.ToLower(in.Tool.Name),
		Version:      sdk.Version,
		Service:      sdk.Induction,
		Summary:      "runs your installation of " + in.Tool.Name,
		Options:      sdk.OptionsOf(defaults),
		Programs:     process.Installed(in.Tool),
		Capabilities: in.learner().Declared(),
	}, nil
}

func (in *inducer) Configure(_ context.Context, config *sdk.Config) error {
	switch err := config.Decode(&in.options); {
	case err != nil:
		return err
	case !slices.Contains([]string{auto, always, never}, in.Abduce):
		return mistake.Errorf("abduce is %q, but must be auto, always or never", in.Abduce)
	}
	return in.installed.LimitMemory(in.Memory)
}

// Induce also tries the installation when a request has no examples, so that a broken one is found
// before any training.
func (in *inducer) Induce(ctx context.Context, req *sdk.InduceRequest) (*sdk.InduceResponse, error) {
	if _, err := in.Tool.Find(in.Path); err != nil {
		return solver.Missing(err), nil
	}
	response, err := in.reduce(ctx, req)
	if err != nil || !solver.IsCheck(req) {
		return response, err
	}
	return in.installed.Vouch(ctx, in.run, response)
}

func (in *inducer) reduce(ctx context.Context, req *sdk.InduceRequest) (*sdk.InduceResponse, error) {
	mayChoose := in.Abduce == auto && req.Symbolic == nil
	if in.Abduce == always || mayChoose && !in.ManyContexts {
		return in.learner().Induce(ctx, req)
	}
	response, err := in.learner(sdk.Contexts, sdk.Unobserved).Induce(ctx, req)
	switch {
	case !errors.Is(err, ErrInexpressible) || req.Knowledge.Dialect == sdk.Prolog:
		return response, err
	case mayChoose:
		in.installed.Log.Debug("abducing atoms instead", "reason", err)
		return in.learner().Induce(ctx, req)
	}
	return nil, fmt.Errorf("%w; with the option abduce set to always, it gets only facts and modes", err)
}

// solve returns no rules only if the solver can find any. One that cannot run its own tools says
// "no solution" too, and a program that prints nothing says "no rules".
func (in *inducer) solve(ctx context.Context, req *sdk.InduceRequest) (*sdk.InduceResponse, error) {
	response, err := in.run(ctx, req)
	if err != nil || response.Err() != nil || response.TimedOut || len(response.Hypotheses) > 0 && len(response.Hypotheses[0].Rules) > 0 {
		return response, err
	}
	return in.installed.Vouch(ctx, in.run, response)
}

func (in *inducer) run(ctx context.Context, req *sdk.InduceRequest) (*sdk.InduceResponse, error) {
	task, err := NewTask(in.Tool.Name, req)
	if err != nil {
		return nil, err
	}
	command, err := in.Render(task)
	if err != nil || len(task.Examples) == 0 {
		return &sdk.InduceResponse{}, err
	}
	command.Name, command.Timeout = strings.ToLower(in.Tool.Name), req.Timeout
	if command.Path, err = in.Tool.Find(in.Path); err != nil {
		return nil, err
	}
	return in.installed.Run(ctx, command, req.Transcripts, func(result *process.Result) *sdk.InduceResponse {
		if in.Answer != nil && result.Succeeded() {
			result.Stdout = in.Answer(task, result)
		}
		return task.Respond(result)
	})
}
