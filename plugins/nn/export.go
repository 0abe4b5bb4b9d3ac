package nn

import (
	"context"

	"example.com/abl/sdk/onnx"
)

func (p *perceiver) Export(_ context.Context, file string) error {
	if p.executor == nil {
		return errNoModel
	}
	model, err := onnx.FromNetwork(p.executor.Model())
	if err != nil {
		return err
	}
	return onnx.Write(file, model)
}
