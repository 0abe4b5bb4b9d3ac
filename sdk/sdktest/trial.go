package sdktest

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"os"
	"slices"
	"strings"
	"time"

	"example.com/abl/sdk"
	"example.com/abl/sdk/mistake"
)

// patience is how long a promise may take. Each needs seconds at most.
const patience = 5 * time.Minute

// A promise is one sentence of a service's contract, and the way to try it.
type promise struct {
	name, text string
	needs      []sdk.Capability
	try        func(*trial)
}

func needs(capabilities ...sdk.Capability) []sdk.Capability { return capabilities }

// A trial is one subject's way through its promises. They share a backend until one is broken.
type trial struct {
	Subject
	ctx         context.Context // of the present promise
	description *sdk.Description
	backend     sdk.Backend // nil if none is running
	second      sdk.Backend // likewise
	stops       []func()
}

func (t *trial) begin(ctx context.Context) (err error) {
	t.ctx = ctx
	if t.backend, err = t.start(t.Options, 1); err == nil {
		t.description, err = t.backend.Describe(ctx)
	}
	if inducer, ok := t.backend.(sdk.Inducer); ok && err == nil {
		err = lookForSolver(ctx, inducer, t.description)
	}
	if isMissing(err) {
		return fmt.Errorf("%w: %v", ErrNotInstalled, err) //nolint:errorlint // it is no mistake in the command line
	}
	return err
}

// isMissing goes by the text, which is all of an error that crosses the plugin boundary.
func isMissing(err error) bool { return err != nil && strings.Contains(err.Error(), "not installed") }

func (t *trial) start(options map[string]any, threads int) (sdk.Backend, error) {
	scratch, err := t.tempDir()
	if err != nil {
		return nil, err
	}
	backend, stop, err := t.Start(t.ctx, sdk.Config{Options: options, Effort: sdk.Default, Threads: threads, Scratch: scratch})
	if err == nil {
		t.stops = append(t.stops, stop)
	}
	return backend, err
}

// another returns a second backend, with more threads than the first.
func (t *trial) another() sdk.Backend {
	if t.second == nil {
		t.second = must(t.start(t.Options, 2))
	}
	return t.second
}

func (t *trial) tempDir() (string, error) {
	folder, err := os.MkdirTemp("", "abl-test-")
	t.stops = append(t.stops, func() { _ = os.RemoveAll(folder) })
	return folder, err
}

func (t *trial) stop() {
	for _, stop := range slices.Backward(t.stops) {
		stop()
	}
	t.backend, t.second, t.stops = nil, nil, nil
}

func (t *trial) try(ctx context.Context, p promise) (v Verdict) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	v, t.ctx = Verdict{Name: p.name, Promise: p.text, Status: Kept}, ctx
	defer func() {
		if cause := recover(); cause != nil {
			end, ours := cause.(ending)
			if !ours {
				end = ending{Broken, fmt.Sprint("a reply is malformed: ", cause)}
			}
			v.Status, v.Detail = end.status, end.detail
		}
		if v.Status == Broken {
			t.stop()
		}
	}()
	if lacking := slices.DeleteFunc(slices.Clone(p.needs), t.description.Can); len(lacking) > 0 {
		skip("it does not declare %v", lacking)
	}
	if t.backend == nil {
		t.backend = must(t.start(t.Options, 1))
	}
	p.try(t)
	return v
}

// An ending leaves a promise early, as testing.T's FailNow and SkipNow leave a test.
type ending struct {
	status Status
	detail string
}

func skip(format string, args ...any) { panic(ending{Skipped, fmt.Sprintf(format, args...)}) }

func expect(holds bool, format string, args ...any) {
	if !holds {
		panic(ending{Broken, fmt.Sprintf(format, args...)})
	}
}

func succeed(err error) {
	if isMissing(err) {
		skip("%v", err)
	}
	expect(!errors.Is(err, context.DeadlineExceeded), "it gave no answer in time")
	expect(err == nil, "a call failed: %v", err)
}

func must[Value any](value Value, err error) Value {
	succeed(err)
	return value
}

func refused[Value any](_ Value, err error) {
	expect(err != nil, "it was accepted")
	expect(mistake.Is(err), "the error is not marked as the user's mistake (sdk/mistake, or the status INVALID_ARGUMENT): %v", err)
}

// alike allows for rounding, whose order may differ with the batch or the threads.
func alike[Float float32 | float64](what string, got, want []Float) {
	const tolerance = 1e-3
	expect(len(got) == len(want), "%s: %d values, expected %d", what, len(got), len(want))
	for i := range got {
		expect(math.Abs(float64(got[i]-want[i])) <= tolerance, "%s: value %d is %.4g, expected %.4g", what, i, got[i], want[i])
	}
}

var capabilities = map[sdk.Service][]sdk.Capability{
	sdk.Perception: {sdk.Embeds, sdk.Grows, sdk.EmbedsText, sdk.Exports},
	sdk.Novelty:    {sdk.Contrasts},
	sdk.Abduction:  {sdk.Posteriors, sdk.Proves, sdk.DeducesOnly, sdk.OwnKnowledge},
	sdk.Induction: {
		sdk.Negation, sdk.Recursion, sdk.Weights, sdk.Contexts, sdk.SoftLabels, sdk.Unobserved,
		sdk.Preserves, sdk.Symbolic, sdk.FullProlog, sdk.Metarules, sdk.Invention,
	},
}

var commonPromises = []promise{
	{"description", "it has a name, a version, help for each option, and only capabilities of its service", nil, func(t *trial) {
		d := t.description
		expect(d.Name != "" && d.Version != "", "the name is %q and the version %q", d.Name, d.Version)
		for _, option := range d.Options {
			expect(option.Name != "" && option.Help != "", "the option %q lacks a name or help", option.Name)
		}
		for _, capability := range d.Capabilities {
			expect(slices.Contains(capabilities[d.Service], capability), "it declares %q, but %s has %v", capability, d.Service, capabilities[d.Service])
		}
	}},
	{"options", "an unknown option is the user's mistake", nil, func(t *trial) {
		options := map[string]any{"no-such-option": true}
		maps.Copy(options, t.Options)
		refused(t.start(options, 1))
	}},
}
