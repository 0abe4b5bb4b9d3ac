// Package clingo is the Abduction backend for full answer set programs. It deduces and sifts
// for package search: one grounding and one enumeration answer a whole batch.
package clingo

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/hashicorp/go-hclog"

	"example.com/abl/sdk"
	"example.com/abl/sdk/mistake"
	"example.com/abl/sdk/process"
	"example.com/abl/sdk/search"
)

var tool = process.Tool{
	Name: "clingo", Option: "clingo", Variable: "ABL_CLINGO", Files: []string{"clingo"},
	Advice: "install Debian's package gringo, or Homebrew's or conda-forge's package clingo",
}

// The ways to read several answer sets.
const (
	agreed   = "agreed"
	brave    = "brave"
	cautious = "cautious"
)

type options struct {
	Answers   string `option:"answers" help:"where a labelling has several answer sets: agreed (they must have the same targets), brave (the targets of any) or cautious (of all)"`
	Seconds   int    `option:"seconds" help:"the longest that clingo may take for one batch"`
	Grounding int    `option:"grounding" help:"the most CPU seconds that clingo may take to ground the first batch"`
	Clingo    string `option:"clingo" help:"the program, if it is not on PATH or in ABL_CLINGO" runs:"code" scope:"local"`
}

var defaults = options{Answers: agreed, Seconds: 300, Grounding: 4}

type backend struct {
	log     hclog.Logger
	options options
	threads int
	trusted bool
	// measured says that a batch with cases was within the limit on grounding. Later ones are much like it.
	measured atomic.Bool
	// ambiguous says that a batch had more answer sets than cases.
	ambiguous atomic.Bool
}

// New returns the backend named "clingo".
func New(log hclog.Logger) sdk.Abducer {
	return search.New(&backend{log: log, options: defaults, threads: 1})
}

func (b *backend) Describe(context.Context) (*sdk.Description, error) {
	return &sdk.Description{
		Name:     "clingo",
		Version:  sdk.Version,
		Service:  sdk.Abduction,
		Summary:  "Full answer set programs, solved by an installed clingo",
		Options:  sdk.OptionsOf(defaults),
		Programs: process.Installed(tool),
	}, nil
}

func (b *backend) Configure(_ context.Context, config *sdk.Config) error {
	chosen := defaults
	if err := config.Decode(&chosen); err != nil {
		return err
	}
	if !slices.Contains([]string{agreed, brave, cautious}, chosen.Answers) {
		return mistake.Errorf("answers must be %s, %s or %s, not %q", agreed, brave, cautious, chosen.Answers)
	}
	const day = 24 * 60 * 60
	if chosen.Seconds < 1 || chosen.Seconds > day {
		return mistake.Errorf("seconds must be from 1 to a day's, not %d", chosen.Seconds)
	}
	if chosen.Grounding < 1 || chosen.Grounding > day {
		return mistake.Errorf("grounding must be from 1 to a day's seconds, not %d", chosen.Grounding)
	}
	b.options, b.threads, b.trusted = chosen, max(1, config.Threads), config.Trusted
	return nil
}

func (b *backend) Deduce(ctx context.Context, req *sdk.DeduceRequest) (*sdk.DeduceResponse, error) {
	p, err := prepare(req.Knowledge, b.trusted)
	if err != nil {
		return nil, err
	}
	conclusions, batches := make([]sdk.Conclusion, len(req.Cases)), divide(req.Knowledge.Concepts, req.Cases)
	if err := b.inWaves(len(batches), func(i int) error { return b.solve(ctx, p, batches[i], conclusions) }); err != nil {
		return nil, err
	}
	return &sdk.DeduceResponse{Conclusions: conclusions}, nil
}

// inWaves does the jobs a few at a time, so that the error reported does not depend on timing.
func (b *backend) inWaves(jobs int, do func(int) error) error {
	for first := 0; first < jobs; first += b.threads {
		errs := make([]error, min(b.threads, jobs-first))
		var solvers sync.WaitGroup
		for i := range errs {
			solvers.Go(func() { errs[i] = do(first + i) })
		}
		if solvers.Wait(); cmp.Or(errs...) != nil {
			return cmp.Or(errs...)
		}
	}
	return nil
}
