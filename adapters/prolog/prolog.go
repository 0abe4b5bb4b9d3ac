// Package prolog is the Abduction backend for SWI-Prolog. It only deduces. It runs a Prolog
// program as it is, and translates one in the default language.
package prolog

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/go-hclog"

	"example.com/abl/sdk"
	"example.com/abl/sdk/mistake"
	"example.com/abl/sdk/process"
	"example.com/abl/sdk/swipl"
)

type options struct {
	Inferences int `option:"inferences" help:"the most inferences for one labelling; a program that takes more is taken to loop"`
}

var defaults = options{Inferences: 5_000_000}

const (
	// mostCases bounds one request to Prolog, which has to hold it as a term.
	mostCases = 2048
	// longestRequest stops a program that waits, and so never passes the limit on inferences.
	longestRequest = 5 * time.Minute
)

type backend struct {
	log     hclog.Logger
	options options
	trusted bool
	session *session // of the last knowledge
}

// New returns the backend named "prolog".
func New(log hclog.Logger) sdk.Deducer { return &backend{log: log, options: defaults} }

func (b *backend) Describe(context.Context) (*sdk.Description, error) {
	return &sdk.Description{
		Name:         "prolog",
		Version:      sdk.Version,
		Service:      sdk.Abduction,
		Summary:      "Prolog programs, and those written for ABLkit's logic_forward/2, run by an installed " + process.SWIProlog.Name,
		Options:      sdk.OptionsOf(defaults),
		Programs:     process.Installed(process.SWIProlog),
		Capabilities: []sdk.Capability{sdk.DeducesOnly},
	}, nil
}

func (b *backend) Configure(_ context.Context, config *sdk.Config) error {
	chosen := defaults
	if err := config.Decode(&chosen); err != nil {
		return err
	}
	if chosen.Inferences < 1 {
		return mistake.Errorf("inferences must be at least 1, not %d", chosen.Inferences)
	}
	b.options, b.trusted = chosen, config.Trusted
	return nil
}

// Close ends the Prolog process. The next call starts another.
func (b *backend) Close() error {
	if b.session != nil {
		b.session.stop()
		b.session.engine.Close()
		b.session = nil
	}
	return nil
}

func (b *backend) Deduce(ctx context.Context, req *sdk.DeduceRequest) (*sdk.DeduceResponse, error) {
	if b.session == nil || !reflect.DeepEqual(b.session.knowledge, *req.Knowledge) {
		_ = b.Close()
		var err error
		if b.session, err = start(ctx, req.Knowledge, b.trusted); err != nil {
			return nil, err
		}
		b.log.Debug("started " + process.SWIProlog.Name)
	}
	conclusions, err := b.session.deduce(ctx, req.Cases, b.options.Inferences)
	if err != nil {
		_ = b.Close()
		return nil, cmp.Or(ctx.Err(), err)
	}
	return &sdk.DeduceResponse{Conclusions: conclusions}, nil
}

// A session is a Prolog process that holds some knowledge. It outlives the call that started it.
type session struct {
	knowledge sdk.Knowledge
	language  language
	engine    *swipl.Engine
	queries   []swipl.Query
	stop      context.CancelFunc
}

func start(ctx context.Context, knowledge *sdk.Knowledge, trusted bool) (_ *session, err error) {
	s := &session{knowledge: *knowledge}
	var sources []sdk.Source
	if knowledge.Dialect == sdk.Prolog {
		s.language, sources = &native{knowledge: &s.knowledge}, knowledge.Sources
	} else if s.language, sources, err = translate(&s.knowledge); err != nil {
		return nil, err
	}
	lasting, stop := context.WithCancel(context.WithoutCancel(ctx))
	s.stop = stop
	defer context.AfterFunc(ctx, stop)()
	if s.engine, err = swipl.Start(lasting, sources, trusted); err == nil {
		s.queries, err = s.language.queries(s.engine)
	}
	if err != nil {
		stop()
		return nil, cmp.Or(ctx.Err(), err)
	}
	return s, nil
}

func (s *session) deduce(ctx context.Context, cases []sdk.Case, inferences int) (conclusions []sdk.Conclusion, err error) {
	defer context.AfterFunc(ctx, s.stop)()
	stage, err := newStage(ctx, s.language, s.knowledge.Concepts, cases)
	if err != nil {
		return nil, err
	}
	if err := s.engine.Declare(stage.given); err != nil {
		return nil, err
	}
	if err := s.engine.KeepSharedTables(s.language.keepsTables(stage.given)); err != nil {
		return nil, err
	}
	for some := range slices.Chunk(cases, mostCases) {
		watch := time.AfterFunc(longestRequest, s.stop)
		concluded, err := s.engine.Conclude(s.queries, stage.scenes(some), inferences)
		switch failed, inCase := errors.AsType[*swipl.CaseError](err); {
		case !watch.Stop():
			return nil, mistake.Errorf("%s was still at %d labellings of %s after %v; look for a goal that waits or loops",
				process.SWIProlog.Name, len(some), sdk.NamesOf(s.knowledge.Sources), longestRequest)
		case inCase && failed.Case < len(some):
			c := some[failed.Case]
			given := strings.TrimSpace("{" + strings.Join(c.Atoms(s.knowledge.Concepts), " ") + "} " + c.Shape.Context)
			return nil, mistake.Errorf("%s fails in %s: given %s, %s", sdk.NamesOf(s.knowledge.Sources), process.SWIProlog.Name, given, failed.Reason)
		case err != nil:
			return nil, err
		case len(concluded) != len(some):
			return nil, fmt.Errorf("%s gave %d conclusions for %d cases", process.SWIProlog.Name, len(concluded), len(some))
		}
		conclusions = append(conclusions, concluded...)
	}
	return conclusions, nil
}
