//go:build cgo

package ort

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync"

	binding "github.com/yalue/onnxruntime_go"
)

func initialise(path string) (version string, err error) {
	binding.SetSharedLibraryPath(path)
	// Whatever the library would log of an error, it also returns.
	err = binding.InitializeEnvironment(binding.WithLogLevelFatal())
	switch {
	case err != nil && strings.Contains(err.Error(), "Error setting ORT API base"):
		return "", errors.New("it is too old")
	case err != nil:
		return "", err
	}
	return binding.GetVersion(), binding.DisableTelemetry()
}

// A Session is a model that is ready to run. Run is safe for concurrent use.
type Session struct {
	session *binding.DynamicAdvancedSession
	outputs int
	device  Device
	turn    sync.Mutex // runs at the same time would each take their share of a GPU's memory
}

func newSession(model []byte, inputs, outputs []string, device Device) (*Session, error) {
	options, err := binding.NewSessionOptions()
	if err != nil {
		return nil, err
	}
	defer func() { _ = options.Destroy() }()
	err = errors.Join(options.SetIntraOpNumThreads(1), options.SetLogSeverityLevel(binding.LoggingLevelFatal), useDevice(options, device))
	if err != nil {
		return nil, err
	}
	session, err := binding.NewDynamicAdvancedSessionWithONNXData(model, inputs, outputs, options)
	if err != nil {
		return nil, err
	}
	return &Session{session: session, outputs: len(outputs), device: device}, nil
}

func useDevice(options *binding.SessionOptions, device Device) error {
	if device == CPU {
		return nil
	}
	cuda, err := binding.NewCUDAProviderOptions()
	if err != nil {
		return err
	}
	defer func() { _ = cuda.Destroy() }()
	err = cuda.Update(map[string]string{
		"device_id":              strconv.Itoa(int(device)),
		"cudnn_conv_algo_search": "HEURISTIC", // the default times every algorithm on every new shape
		"use_tf32":               "0",         // which would round products to 10 bits
	})
	if err != nil {
		return err
	}
	return options.AppendExecutionProviderCUDA(cuda)
}

// Close frees the session. It may be nil.
func (s *Session) Close() {
	if s != nil {
		_ = s.session.Destroy()
	}
}

// Run takes a tensor for each of the model's inputs, and returns one for each output.
func (s *Session) Run(ctx context.Context, inputs ...Tensor) ([]Tensor, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	given, got := make([]binding.Value, len(inputs)), make([]binding.Value, s.outputs)
	defer destroy(given)
	defer destroy(got)
	for i, input := range inputs {
		value, err := input.lend()
		if err != nil {
			return nil, err
		}
		given[i] = value
	}
	if s.device != CPU {
		s.turn.Lock()
		defer s.turn.Unlock()
	}
	if err := s.session.Run(given, got); err != nil {
		clear(got) // a conversion that failed leaves a typed nil
		return nil, err
	}
	return collect(got)
}

func (t Tensor) lend() (binding.Value, error) {
	shape := make(binding.Shape, len(t.Shape))
	for i, extent := range t.Shape {
		shape[i] = int64(extent)
	}
	if t.Integers != nil {
		return binding.NewTensor(shape, t.Integers)
	}
	return binding.NewTensor(shape, t.Floats)
}

// collect takes over the values of outputs, which the binding has copied to Go's memory.
func collect(values []binding.Value) ([]Tensor, error) {
	tensors := make([]Tensor, len(values))
	for i, value := range values {
		floats, ok := value.(*binding.Tensor[float32])
		if !ok {
			return nil, fmt.Errorf("output %d is not a tensor of floats", i)
		}
		tensors[i].Floats = floats.GetData()
		for _, extent := range floats.GetShape() {
			tensors[i].Shape = append(tensors[i].Shape, int(extent))
		}
	}
	return tensors, nil
}

func destroy(values []binding.Value) {
	for _, value := range values {
		if value != nil {
			_ = value.Destroy()
		}
	}
}
