package sdk

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"example.com/abl/sdk/items"
	"example.com/abl/sdk/mistake"
)

// A puppet offers every service, and answers as it is told.
type puppet struct {
	description Description
	answer      func(req any) (any, error)
}

func ask[T any](p *puppet, req any) (T, error) {
	resp, err := p.answer(req)
	typed, _ := resp.(T)
	return typed, err
}

func (p *puppet) tell(req any) error {
	_, err := p.answer(req)
	return err
}

func (p *puppet) Describe(context.Context) (*Description, error)   { return &p.description, nil }
func (p *puppet) Configure(_ context.Context, r *Config) error     { return p.tell(r) }
func (p *puppet) Create(_ context.Context, r *CreateRequest) error { return p.tell(r) }
func (p *puppet) Grow(_ context.Context, r *GrowRequest) error     { return p.tell(r) }
func (p *puppet) Save(_ context.Context, folder string) error      { return p.tell("save " + folder) }
func (p *puppet) Load(_ context.Context, folder string) error      { return p.tell("load " + folder) }

func (p *puppet) Train(_ context.Context, r *TrainRequest) (*TrainResponse, error) {
	return ask[*TrainResponse](p, r)
}

func (p *puppet) Predict(_ context.Context, r *PredictRequest) (*PredictResponse, error) {
	return ask[*PredictResponse](p, r)
}

func (p *puppet) Detect(_ context.Context, r *DetectRequest) (*DetectResponse, error) {
	return ask[*DetectResponse](p, r)
}

func (p *puppet) Deduce(_ context.Context, r *DeduceRequest) (*DeduceResponse, error) {
	return ask[*DeduceResponse](p, r)
}

func (p *puppet) Abduce(_ context.Context, r *AbduceRequest) (*AbduceResponse, error) {
	return ask[*AbduceResponse](p, r)
}

func (p *puppet) Prove(_ context.Context, r *ProveRequest) (*ProveResponse, error) {
	return ask[*ProveResponse](p, r)
}

func (p *puppet) Induce(_ context.Context, r *InduceRequest) (*InduceResponse, error) {
	return ask[*InduceResponse](p, r)
}

// connectTo joins both halves of the transport in this process.
func connectTo(t testing.TB, backend Backend) (Backend, *Description) {
	client, description, stop, err := Loopback(t.Context(), backend)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(stop)
	return client, description
}

func remote(t testing.TB, service Service, answer func(any) (any, error)) Backend {
	client, _ := connectTo(t, &puppet{Description{Service: service, Capabilities: []Capability{Proves}}, answer})
	return client
}

// relay sends a request through whichever method takes it.
func relay(t testing.TB, req any, answer func(any) (any, error)) (any, error) {
	ctx := t.Context()
	switch req := req.(type) {
	case *Config:
		return nil, remote(t, Novelty, answer).Configure(ctx, req)
	case *CreateRequest:
		return nil, remote(t, Perception, answer).(Perceiver).Create(ctx, req)
	case *GrowRequest:
		return nil, remote(t, Perception, answer).(Perceiver).Grow(ctx, req)
	case *TrainRequest:
		return remote(t, Perception, answer).(Perceiver).Train(ctx, req)
	case *PredictRequest:
		return remote(t, Perception, answer).(Perceiver).Predict(ctx, req)
	case *DetectRequest:
		return remote(t, Novelty, answer).(Detector).Detect(ctx, req)
	case *DeduceRequest:
		return remote(t, Abduction, answer).(Abducer).Deduce(ctx, req)
	case *AbduceRequest:
		return remote(t, Abduction, answer).(Abducer).Abduce(ctx, req)
	case *ProveRequest:
		return remote(t, Abduction, answer).(Prover).Prove(ctx, req)
	default:
		return remote(t, Induction, answer).(Inducer).Induce(ctx, req.(*InduceRequest))
	}
}

func always(resp any) func(any) (any, error) { return func(any) (any, error) { return resp, nil } }

var (
	someItems     = items.Set{Path: "/caf\xe9", Count: 9, Shape: items.Shape{Channels: 3, Height: 4, Width: 5}, Type: items.Uint8}
	someKnowledge = &Knowledge{
		Dialect: ASP, Sources: []Source{{"caf\xe9.lp", "p. % caf\xe9"}}, Targets: []Predicate{{"p", 1}},
		Concepts: []Concept{{Name: "c", Classes: []string{"a", "b", "new1"}, Found: 1}, {Name: "d"}},
	}
	someShape    = &Shape{Slots: []Slot{{"x", []int{0, 1}}}, Context: "q(1)."}
	someObserved = &Observation{Predicates: []Predicate{{"p", 1}}, True: []string{"p(1)"}}
	someExample  = Example{Shape: someShape, Observed: someObserved, Beliefs: []float32{.5, .25, .25, 1, 0}}
	someCase     = Case{Shape: someShape, Labels: []int32{2, 1}}
	someSample   = Sample{Matrix{1, []float32{-3, 4}}, Matrix{2, []float32{1, 0, 0, 1}}, []int32{0, 1}}

	training   = &TrainRequest{someItems, []int32{3}, Matrix{2, []float32{2, 0}}, Cycle{5, 1 << 40}, 7}
	predicting = &PredictRequest{someItems, []int32{3, 1}, true}
	detecting  = &DetectRequest{someSample, Sample{Labels: []int32{4}}, Sample{Embeddings: Matrix{1, []float32{1, 2}}}, 4, 2, 7}
	deducing   = &DeduceRequest{someKnowledge, []Case{someCase, {Shape: &Shape{}}}}
	abducing   = &AbduceRequest{someKnowledge, []Example{someExample, {Shape: &Shape{}}}, true, 2}
	inducing   = &InduceRequest{
		someKnowledge, Source{"bias.las", "#maxv(1)."},
		&SymbolicTask{[]CrispExample{{"e1", []string{"p", "q"}, []string{"r"}, "s.", 3, true}, {}}, true, true},
		[]Evidence{{someExample, 2, math.Inf(-1)}}, .1, true, true, true,
		[]string{"a."}, []string{"b."}, []string{"c."}, time.Minute, "calls/1",
	}
)

func predicted() *PredictResponse {
	return &PredictResponse{someSample.Probabilities, someSample.Embeddings}
}

func detected() *DetectResponse {
	return &DetectResponse{[]float32{-1, 7}, .5, []int32{1, 0}, [][]int32{{0, 0}, {1, 0}}}
}

func abduced() *AbduceResponse {
	return &AbduceResponse{Results: []Abduced{
		{Optimal, -.5, []float32{1, 0, 0, .5, .5}, []Explanation{{[]int32{0, 1}, -1}, {[]int32{2, 0}, -2}}},
		{Outcome: Infeasible, LogLikelihood: math.Inf(-1)},
	}}
}

func TestEveryFieldCrosses(t *testing.T) {
	for _, c := range []struct{ req, resp any }{
		{&Config{map[string]any{"a": 1.5, "b": []any{"x", true}}, Fast, 3, "/caf\xe9", true}, nil},
		{&CreateRequest{someItems, []int32{1, 2}, []int{3, 2}, math.MaxUint64, 7}, nil},
		{&GrowRequest{1, []int{0, Fresh}, 7}, nil},
		{training, &TrainResponse{.25}},
		{predicting, predicted()},
		{detecting, detected()},
		{deducing, &DeduceResponse{[]Conclusion{{Targets: []string{"p(1)", "p(2)"}}, {Violated: true}}}},
		{&DeduceRequest{Knowledge: someKnowledge}, &DeduceResponse{}},
		{abducing, abduced()},
		{&AbduceRequest{Knowledge: someKnowledge}, &AbduceResponse{}},
		{&ProveRequest{someKnowledge, someCase}, &ProveResponse{[]Proof{{"p(1)", "p(X) :- q(X).", "a.lp:1", []Proof{{Literal: "q(1)"}}}}}},
		{inducing, &InduceResponse{Crashed, []Hypothesis{{[]string{"a."}, 3}, {}}, true, []string{"depth"}, "solver 1", "it broke"}},
	} {
		t.Run(fmt.Sprintf("%T", c.req), func(t *testing.T) {
			var arrived any
			resp, err := relay(t, c.req, func(req any) (any, error) { arrived = req; return c.resp, nil })
			if err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff([]any{c.req, c.resp}, []any{arrived, resp}, cmpopts.EquateEmpty()); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestDescriptionCrosses(t *testing.T) {
	want := Description{"n", "1", Abduction, "s", []Option{{"depth", 3.0, "h", true, true, true}, {Name: "none"}}, []Capability{Posteriors}, []string{"/bin/s\xffolver"}, "cpu", "r"}
	client, got := connectTo(t, &puppet{description: want})
	if diff := cmp.Diff(&want, got); diff != "" {
		t.Error(diff)
	}
	if _, proves := client.(Prover); proves {
		t.Error("a backend that does not declare Proves is a Prover")
	}
}

func TestPointersStayShared(t *testing.T) {
	twin := *someShape
	var got []Example
	req := &AbduceRequest{Knowledge: someKnowledge, Examples: []Example{someExample, {Shape: &twin}, someExample}}
	_, err := relay(t, req, func(req any) (any, error) {
		got = req.(*AbduceRequest).Examples
		return &AbduceResponse{Results: make([]Abduced, 3)}, nil
	})
	if err != nil {
		t.Fatal(err)
	}
	if got[0].Shape != got[2].Shape || got[0].Shape == got[1].Shape || got[0].Observed != got[2].Observed {
		t.Errorf("the pointers changed: %+v", got)
	}
	if got[1].Observed != nil || got[1].Beliefs != nil {
		t.Errorf("nil did not stay nil: %+v", got[1])
	}
}

func TestErrorsCross(t *testing.T) {
	for _, sent := range []error{
		fmt.Errorf("a.lp:1: %w", mistake.Errorf("100%% wrong\n\tcafé ")),
		mistake.Errorf("%s", strings.Repeat("a long list of faults\n", 10_000)),
		errors.New("out of disk"),
	} {
		_, err := relay(t, training, func(any) (any, error) { return nil, sent })
		if err == nil || err.Error() != sent.Error() || mistake.Is(err) != mistake.Is(sent) {
			t.Errorf("sent %.80q, got %.80q (mistake: %v)", sent, err, mistake.Is(err))
		}
	}
}

func TestPanicBecomesError(t *testing.T) {
	client := remote(t, Perception, func(any) (any, error) { panic("oh no") }).(Perceiver)
	for range 2 {
		err := client.Save(t.Context(), "")
		if err == nil || !strings.Contains(err.Error(), "panic: oh no") || !strings.Contains(err.Error(), "wire_test.go") {
			t.Fatalf("got %v, want the panic and its stack", err)
		}
	}
}

func TestAbandonedCallEndsBeforeTheNext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	var calls []any
	client := remote(t, Perception, func(req any) (any, error) {
		if req == "save a" {
			cancel()
			time.Sleep(50 * time.Millisecond)
		}
		calls = append(calls, req)
		return nil, nil
	}).(Perceiver)
	if err := client.Save(ctx, "a"); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want a cancellation", err)
	}
	if err := client.Load(t.Context(), "b"); err != nil || !cmp.Equal(calls, []any{"save a", "load b"}) {
		t.Errorf("got %v after %q", err, calls)
	}
}

func TestLongPredictionIsSplitAndJoined(t *testing.T) {
	rows, want := make([]int32, 40_000), NewMatrix(40_000, 1)
	for i := range rows {
		rows[i], want.Values[i] = int32(i), float32(i)
	}
	calls := 0
	resp, err := relay(t, &PredictRequest{someItems, rows, true}, func(req any) (any, error) {
		calls++
		values := each(req.(*PredictRequest).Rows, func(row int32) float32 { return float32(row) })
		return &PredictResponse{NewMatrix(len(values), 2), Matrix{1, values}}, nil
	})
	if err != nil || calls < 2 || !slices.Equal(resp.(*PredictResponse).Embeddings.Values, want.Values) {
		t.Errorf("the rows did not come back in order from %d calls: %v", calls, err)
	}
}

func TestAReplyMayPassGRPCsUsualLimit(t *testing.T) {
	wide := &PredictResponse{NewMatrix(1, 2), NewMatrix(1, 1<<20)}
	if _, err := relay(t, &PredictRequest{someItems, []int32{0}, true}, always(wide)); err != nil {
		t.Error(err)
	}
}

func TestLongAbductionIsSplitAndJoined(t *testing.T) {
	req := &AbduceRequest{Knowledge: someKnowledge}
	for i := range 5 {
		beliefs := make([]float32, pieceSize/4)
		beliefs[0] = float32(-i)
		req.Examples = append(req.Examples, Example{Shape: someShape, Beliefs: beliefs})
	}
	calls := 0
	resp, err := relay(t, req, func(req any) (any, error) {
		calls++
		return &AbduceResponse{Results: each(req.(*AbduceRequest).Examples, func(e Example) Abduced { return Abduced{LogLikelihood: float64(e.Beliefs[0])} })}, nil
	})
	if err != nil {
		t.Fatal(err)
	}
	got := each(resp.(*AbduceResponse).Results, func(a Abduced) float64 { return a.LogLikelihood })
	if calls != 2 || !slices.Equal(got, []float64{0, -1, -2, -3, -4}) {
		t.Errorf("got %v from %d calls", got, calls)
	}
}
