package main

import (
	"context"

	"example.com/abl/sdk"
)

// A flaw stands between the host and a sound backend. Its call may be made, skipped or altered.
type flaw func(threads int, req any, call func() (any, error)) (any, error)

// before changes each request of one type.
func before[Request any](change func(Request)) flaw {
	return func(_ int, req any, call func() (any, error)) (any, error) {
		if typed, ok := req.(Request); ok {
			change(typed)
		}
		return call()
	}
}

// after changes each response of one type.
func after[Response any](change func(Response)) flaw {
	return func(_ int, _ any, call func() (any, error)) (any, error) {
		resp, err := call()
		if typed, ok := resp.(Response); ok && err == nil {
			change(typed)
		}
		return resp, err
	}
}

// instead answers each request of one type itself.
func instead[Request any](resp any, err error) flaw {
	return func(_ int, req any, call func() (any, error)) (any, error) {
		if _, ok := req.(Request); ok {
			return resp, err
		}
		return call()
	}
}

// threaded is a flaw that shows only with several threads.
func threaded(f flaw) flaw {
	return func(threads int, req any, call func() (any, error)) (any, error) {
		if threads == 1 {
			return call()
		}
		return f(threads, req, call)
	}
}

// The requests that are only a path.
type (
	loading   string
	exporting string
)

// flawed offers every service, and its description says which one counts.
type flawed struct {
	sound   sdk.Backend
	flaw    flaw
	threads int
}

func through[Request, Response any](ctx context.Context, f *flawed, method func(context.Context, Request) (Response, error), req Request) (Response, error) {
	resp, err := f.flaw(f.threads, req, func() (any, error) { return method(ctx, req) })
	typed, _ := resp.(Response)
	return typed, err
}

func (f *flawed) tell(req any, call func() error) error {
	_, err := f.flaw(f.threads, req, func() (any, error) { return nil, call() })
	return err
}

func (f *flawed) network() sdk.Exporter { return f.sound.(sdk.Exporter) }

func (f *flawed) Describe(ctx context.Context) (*sdk.Description, error) {
	return through(ctx, f, func(ctx context.Context, _ any) (*sdk.Description, error) { return f.sound.Describe(ctx) }, nil)
}

func (f *flawed) Configure(ctx context.Context, config *sdk.Config) error {
	f.threads = config.Threads
	return f.tell(config, func() error { return f.sound.Configure(ctx, config) })
}

func (f *flawed) Create(ctx context.Context, req *sdk.CreateRequest) error {
	return f.tell(req, func() error { return f.network().Create(ctx, req) })
}

func (f *flawed) Grow(ctx context.Context, req *sdk.GrowRequest) error {
	return f.tell(req, func() error { return f.network().Grow(ctx, req) })
}

func (f *flawed) Save(ctx context.Context, folder string) error { return f.network().Save(ctx, folder) }

func (f *flawed) Load(ctx context.Context, folder string) error {
	return f.tell(loading(folder), func() error { return f.network().Load(ctx, folder) })
}

func (f *flawed) Export(ctx context.Context, file string) error {
	return f.tell(exporting(file), func() error { return f.network().Export(ctx, file) })
}

func (f *flawed) Train(ctx context.Context, req *sdk.TrainRequest) (*sdk.TrainResponse, error) {
	return through(ctx, f, f.network().Train, req)
}

func (f *flawed) Predict(ctx context.Context, req *sdk.PredictRequest) (*sdk.PredictResponse, error) {
	return through(ctx, f, f.network().Predict, req)
}

// EmbedText gives each text a direction of its own, by its place in the batch.
func (f *flawed) EmbedText(_ context.Context, texts []string) (sdk.Matrix, error) {
	vectors := sdk.NewMatrix(len(texts), 3)
	for i := range texts {
		vectors.Row(i)[i] = 1
	}
	return vectors, nil
}

func (f *flawed) Detect(ctx context.Context, req *sdk.DetectRequest) (*sdk.DetectResponse, error) {
	return through(ctx, f, f.sound.(sdk.Detector).Detect, req)
}

func (f *flawed) Deduce(ctx context.Context, req *sdk.DeduceRequest) (*sdk.DeduceResponse, error) {
	return through(ctx, f, f.sound.(sdk.Prover).Deduce, req)
}

func (f *flawed) Abduce(ctx context.Context, req *sdk.AbduceRequest) (*sdk.AbduceResponse, error) {
	return through(ctx, f, f.sound.(sdk.Prover).Abduce, req)
}

func (f *flawed) Prove(ctx context.Context, req *sdk.ProveRequest) (*sdk.ProveResponse, error) {
	return through(ctx, f, f.sound.(sdk.Prover).Prove, req)
}

func (f *flawed) Induce(ctx context.Context, req *sdk.InduceRequest) (*sdk.InduceResponse, error) {
	return through(ctx, f, f.sound.(sdk.Inducer).Induce, req)
}

func (f *flawed) Name(ctx context.Context, req *sdk.NameRequest) (*sdk.NameResponse, error) {
	return through(ctx, f, f.sound.(sdk.Namer).Name, req)
}
