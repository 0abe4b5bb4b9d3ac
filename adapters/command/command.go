// Package command learns rules with any program that reads the files of Popper, ILASP or FastLAS
// and prints its rules. The user gives the command line, and no shell sees it.
package command

import (
	"context"

	"github.com/hashicorp/go-hclog"

	"example.com/abl/adapters/fastlas"
	"example.com/abl/adapters/ilasp"
	"example.com/abl/sdk"
	"example.com/abl/sdk/mistake"
	"example.com/abl/sdk/process"
	"example.com/abl/sdk/reduce"
)

const name = "command"

type options struct {
	Command   any    `option:"command" runs:"code" help:"the program and its arguments, as a line or a list, with {bk} {examples} {bias} or {task}, and {dir} {script} {timeout}"`
	Script    string `option:"script" runs:"code" names:"path" help:"a file of your own, for which {script} stands"`
	Format    string `option:"format" help:"the files that the program reads: popper, ilasp or fastlas"`
	After     string `option:"after" help:"for a program that logs its answer: the words after which its final rules come"`
	Recursion bool   `option:"recursion" help:"the program can learn recursive rules"`
	NoiseFlag string `option:"noise-flag" runs:"code" help:"with popper: the argument that makes the program tolerate wrong examples"`
	Memory    int    `option:"memory" help:"the megabytes that the program may use"`
}

var defaults = options{Format: "popper", Memory: process.DefaultMemory >> 20}

type adapter struct {
	log     hclog.Logger
	inducer sdk.Inducer // nil without a command
}

// New returns the adapter.
func New(log hclog.Logger) sdk.Inducer { return &adapter{log: log} }

// Describe has the capabilities that the options give, once there are any.
func (a *adapter) Describe(ctx context.Context) (*sdk.Description, error) {
	d := &sdk.Description{
		Name: name, Version: sdk.Version, Service: sdk.Induction, Summary: "runs any ILP program, from a command template",
		Options: sdk.OptionsOf(defaults), Capabilities: new(reduce.Learner).Declared(),
	}
	if a.inducer == nil {
		return d, nil
	}
	own, err := a.inducer.Describe(ctx)
	if err == nil {
		d.Capabilities = own.Capabilities
	}
	return d, err
}

func (a *adapter) Configure(ctx context.Context, config *sdk.Config) error {
	o := defaults
	if err := config.Decode(&o); err != nil || o.Command == nil {
		return err
	}
	t, err := newTemplate(o)
	if err != nil {
		return err
	}
	inner := &sdk.Config{Options: map[string]any{"memory": o.Memory}}
	switch o.Format {
	case "popper":
		a.inducer = hornInducer(a.log, t)
	case "ilasp":
		a.inducer, inner.Options["path"] = lasInducer(a.log, t, ilasp.System), t.words[0]
	case "fastlas":
		a.inducer, inner.Options["path"] = lasInducer(a.log, t, fastlas.System), t.words[0]
	default:
		return mistake.Errorf("format is %q, but must be popper, ilasp or fastlas", o.Format)
	}
	return a.inducer.Configure(ctx, inner)
}

// Induce calls no answer optimal, since nothing is known of how the program searches.
func (a *adapter) Induce(ctx context.Context, req *sdk.InduceRequest) (*sdk.InduceResponse, error) {
	if a.inducer == nil {
		return &sdk.InduceResponse{Outcome: sdk.NotInstalled, Failure: `no program is chosen; set the option command, as in "mylearner {bk} {examples} {bias}"`}, nil
	}
	response, err := a.inducer.Induce(ctx, req)
	if err == nil && response.Outcome == sdk.Optimal {
		response.Outcome = sdk.Feasible
	}
	return response, err
}
