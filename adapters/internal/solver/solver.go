// Package solver is what every adapter of an outside learner does alike: it runs the learner
// under limits, tells its failures apart from its answers, and tries out its installation.
package solver

import (
	"context"
	"fmt"

	"github.com/hashicorp/go-hclog"

	"example.com/abl/sdk"
	"example.com/abl/sdk/ilp"
	"example.com/abl/sdk/mistake"
	"example.com/abl/sdk/process"
)

// A Solve answers a symbolic request with one process.
type Solve func(context.Context, *sdk.InduceRequest) (*sdk.InduceResponse, error)

// An Installation is a learner that the user has installed.
type Installation struct {
	Name  string
	Needs string // besides itself, for the message when it is there but does not work
	Log   hclog.Logger

	memory uint64
	works  bool // it has solved the probe
}

// Missing is the response of a learner that cannot be found.
func Missing(err error) *sdk.InduceResponse {
	return &sdk.InduceResponse{Outcome: sdk.NotInstalled, Failure: err.Error()}
}

// IsCheck reports whether a request has no examples, as the one that comes before any training.
func IsCheck(req *sdk.InduceRequest) bool { return req.Symbolic == nil && len(req.Evidence) == 0 }

// LimitMemory takes the value of the option memory.
func (in *Installation) LimitMemory(megabytes int) error {
	if megabytes < 1 {
		return mistake.Errorf("memory is %d, but must be a positive number of megabytes", megabytes)
	}
	in.memory = uint64(megabytes) << 20
	return nil
}

// Run runs a command, and has respond read what it did, however it ended.
func (in *Installation) Run(ctx context.Context, command *process.Command, transcripts string, respond func(*process.Result) *sdk.InduceResponse) (*sdk.InduceResponse, error) {
	result, err := (&process.Runner{Memory: in.memory, Transcripts: transcripts}).Run(ctx, command)
	if err != nil {
		return &sdk.InduceResponse{Outcome: sdk.Crashed, Failure: err.Error()}, ctx.Err()
	}
	response := respond(result)
	in.Log.Debug("ran the solver", "status", response.Status(), "elapsed", result.Elapsed)
	return response, nil
}

// Vouch returns a response only if the learner solves a tiny task, and else says what is wrong with it.
func (in *Installation) Vouch(ctx context.Context, solve Solve, response *sdk.InduceResponse) (*sdk.InduceResponse, error) {
	if in.works {
		return response, nil
	}
	tried, err := solve(ctx, ilp.Probe())
	if err != nil || tried.Err() != nil {
		return tried, err
	}
	if err := ilp.CheckProbe(tried); err != nil {
		failure := fmt.Sprintf("%s does not work: %v", in.Name, err)
		if in.Needs != "" {
			failure += "; it needs " + in.Needs
		}
		return &sdk.InduceResponse{Outcome: sdk.NotInstalled, Solver: tried.Solver, Failure: failure}, nil
	}
	in.works = true
	return response, nil
}
