// Package search derives abduction from deduction, for a reasoner that can only say what follows
// from labels. The host gives it to every backend that declares sdk.DeducesOnly.
//
// It tries every labelling of a small example, which is exact. Of a large one it tries the most
// probable first, up to a budget, and counts only the explanations that it has found. Conclusions
// are asked for in batches and cached by content. No result depends on what the cache holds.
package search

import (
	"context"
	"maps"
	"slices"

	"example.com/abl/sdk"
	"example.com/abl/sdk/mistake"
)

type options struct {
	Exact  int `option:"exact" help:"the most labellings of an example without a context that are all tried"`
	Budget int `option:"budget" help:"the most labellings that are tried for any other example, the most probable first"`
}

var defaults = options{Exact: 20_000, Budget: 2_000}

// mostLabellings bounds both options.
const mostLabellings = 2_000_000

type searcher struct {
	sdk.Deducer
	options options
	cache   cache
}

// New gives a reasoner the method Abduce, the capability Posteriors and the options of the search.
// The result is an sdk.Prover if the reasoner has the method Prove.
func New(reasoner sdk.Deducer) sdk.Abducer {
	s := &searcher{Deducer: reasoner, options: defaults}
	if p, proves := reasoner.(prover); proves {
		return struct {
			*searcher
			prover
		}{s, p}
	}
	return s
}

type prover interface {
	Prove(ctx context.Context, req *sdk.ProveRequest) (*sdk.ProveResponse, error)
}

// Describe turns a reasoner's description into that of New(reasoner).
func Describe(reasoner *sdk.Description) *sdk.Description {
	d := *reasoner
	d.Options = slices.Concat(d.Options, sdk.OptionsOf(defaults))
	d.Capabilities = append(slices.Clip(d.Capabilities), sdk.Posteriors)
	return &d
}

func (s *searcher) Describe(ctx context.Context) (*sdk.Description, error) {
	d, err := s.Deducer.Describe(ctx)
	if err != nil {
		return nil, err
	}
	return Describe(d), nil
}

func (s *searcher) Configure(ctx context.Context, config *sdk.Config) error {
	ours, theirs := sdk.Config{Options: map[string]any{}}, *config
	theirs.Options = maps.Clone(config.Options)
	for _, option := range sdk.OptionsOf(defaults) {
		if value, set := config.Options[option.Name]; set {
			ours.Options[option.Name] = value
			delete(theirs.Options, option.Name)
		}
	}
	chosen := defaults
	if err := ours.Decode(&chosen); err != nil {
		return err
	}
	if chosen.Exact < 1 || chosen.Exact > mostLabellings {
		return mistake.Errorf("exact must be from 1 to %d, not %d", mostLabellings, chosen.Exact)
	}
	if chosen.Budget < 1 || chosen.Budget > mostLabellings {
		return mistake.Errorf("budget must be from 1 to %d, not %d", mostLabellings, chosen.Budget)
	}
	s.options, s.cache = chosen, cache{}
	return s.Deducer.Configure(ctx, &theirs)
}

// inFlight is about the most labellings that the examples being searched together may hold.
const inFlight = 1 << 19

func (s *searcher) Abduce(ctx context.Context, req *sdk.AbduceRequest) (*sdk.AbduceResponse, error) {
	if len(req.Examples) == 0 {
		_, err := s.Deduce(ctx, &sdk.DeduceRequest{Knowledge: req.Knowledge})
		return &sdk.AbduceResponse{}, err
	}
	response := new(sdk.AbduceResponse)
	for examples := range slices.Chunk(req.Examples, max(1, inFlight/s.options.Budget)) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		b := &batch{searcher: s, req: req, theory: s.cache.theory(req.Knowledge)}
		results, err := b.abduce(ctx, examples)
		if err != nil {
			return nil, err
		}
		response.Results = append(response.Results, results...)
	}
	if slices.ContainsFunc(response.Results, func(r sdk.Abduced) bool { return r.IsApproximate() }) {
		response.Notes = []string{"some examples have too many labellings to try them all, so abduction counts only the most probable; " +
			"abduction.exact and abduction.budget set how many are tried"}
	}
	return response, nil
}
