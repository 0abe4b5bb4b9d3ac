//go:build !cgo

package ort

import (
	"context"
	"errors"
)

// Without cgo the backend still compiles, so that it is vetted with all else, but loads no library.
var errNoCgo = errors.New("abl-plugin-onnx was built without cgo; run `make build` where there is a C compiler")

func initialise(string) (string, error) { return "", errNoCgo }

// A Session is a model that is ready to run.
type Session struct{}

func newSession([]byte, []string, []string, Device) (*Session, error) { return nil, errNoCgo }

// Close frees the session. It may be nil.
func (*Session) Close() {}

// Run takes a tensor for each of the model's inputs, and returns one for each output.
func (*Session) Run(context.Context, ...Tensor) ([]Tensor, error) { return nil, errNoCgo }
