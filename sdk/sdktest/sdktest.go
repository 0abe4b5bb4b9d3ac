// Package sdktest holds a backend to the promises of its service. Test does so in a Go test, and
// the command abl plugins test for a plugin in any language.
//
// A promise that belongs to a capability is tried only on a backend that declares it. The tasks are
// tiny and clean, so passing shows that a backend keeps to the protocol, not that it learns well.
package sdktest

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/hashicorp/go-hclog"

	"example.com/abl/sdk"
	"example.com/abl/sdk/items"
	"example.com/abl/sdk/mistake"
	"example.com/abl/sdk/search"
)

// A Subject is a backend to be tested.
type Subject struct {
	// Start returns a new, configured backend as the host would see it. Some promises need several.
	Start   func(context.Context, sdk.Config) (backend sdk.Backend, stop func(), err error)
	Options map[string]any
	Only    string // the name of the one promise to try; empty for all

	Images  items.Shape // of the images that perception is given; zero for 1 x 28 x 28
	Encoder bool        // try perception as an encoder of text instead
}

// Status says what became of a promise.
type Status string

// The statuses.
const (
	Kept    Status = "kept"
	Broken  Status = "BROKEN"
	Skipped Status = "skipped"
)

// A Verdict is the result of trying one promise.
type Verdict struct {
	Name    string `json:"name"`
	Promise string `json:"promise"`
	Status  Status `json:"status"`
	Detail  string `json:"detail,omitempty"` // what happened instead, or why it was not tried
}

// ErrNotInstalled is wrapped by the error for a backend that lacks the program which it runs.
var ErrNotInstalled = errors.New("nothing was tested")

var suites = map[sdk.Service][]promise{
	sdk.Perception: perceptionPromises, sdk.Novelty: noveltyPromises, sdk.Abduction: abductionPromises,
	sdk.Induction: inductionPromises, sdk.Graph: graphPromises,
}

// Check tries each promise in turn, and reports its verdict. An error means that it could not.
func (s Subject) Check(ctx context.Context, report func(Verdict)) error {
	t := &trial{Subject: s}
	defer t.stop()
	if err := t.begin(ctx); err != nil {
		return err
	}
	promises, err := s.promises(t.description.Service)
	for _, p := range promises {
		verdict := t.try(ctx, p)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		report(verdict)
	}
	return err
}

func (s Subject) promises(service sdk.Service) ([]promise, error) {
	all := slices.Concat(commonPromises, suites[service])
	if s.Encoder {
		all = slices.Concat(commonPromises, encoderPromises)
	}
	if s.Only == "" {
		return all, nil
	}
	var names []string
	for _, p := range all {
		if names = append(names, p.name); p.name == s.Only {
			return []promise{p}, nil
		}
	}
	return nil, mistake.Errorf("%s has no promise %q%s", service, s.Only, mistake.Suggest(s.Only, names))
}

// InProcess is the subject of a Go backend. Its calls still pass through the protocol.
func InProcess[B sdk.Backend](newBackend func(hclog.Logger) B, options map[string]any) Subject {
	return Subject{Options: options, Start: func(ctx context.Context, config sdk.Config) (sdk.Backend, func(), error) {
		own := newBackend(hclog.NewNullLogger())
		backend, description, disconnect, err := sdk.Loopback(ctx, own)
		if err != nil {
			return nil, nil, err
		}
		stop := func() {
			disconnect()
			if closer, ok := any(own).(io.Closer); ok {
				_ = closer.Close()
			}
		}
		if reasoner, ok := backend.(sdk.Deducer); ok && description.Can(sdk.DeducesOnly) {
			backend = search.New(reasoner)
		}
		if err := backend.Configure(ctx, &config); err != nil {
			stop()
			return nil, nil, err
		}
		return backend, stop, nil
	}}
}

// T is the part of testing.T that Test needs.
type T interface {
	Context() context.Context
	Helper()
	Errorf(format string, args ...any)
	Logf(format string, args ...any)
	Skip(args ...any)
}

// Test fails for each promise that is broken. It skips a backend whose solver is not installed.
func Test(t T, s Subject) {
	t.Helper()
	err := s.Check(t.Context(), func(v Verdict) {
		say := t.Logf
		if v.Status == Broken {
			say = t.Errorf
		}
		say("%v", v)
	})
	if errors.Is(err, ErrNotInstalled) {
		t.Skip(err)
	} else if err != nil {
		t.Errorf("%v", err)
	}
}

func (v Verdict) String() string {
	line := fmt.Sprintf("%-7s  %s: %s", v.Status, v.Name, v.Promise)
	if v.Detail == "" {
		return line
	}
	return fmt.Sprintf("%s\n%9s%s", line, "", v.Detail)
}
