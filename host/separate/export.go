package separate

import (
	"context"
	"errors"

	"example.com/abl/sdk"
	"example.com/abl/sdk/onnx"
)

// Export implements sdk.Exporter, with networks that read one input. Each passes through the file.
func (n *Networks) Export(ctx context.Context, file string) error {
	g := onnx.NewGraph()
	var input onnx.Port
	heads := make([]onnx.Value, len(n.parts))
	for head, part := range n.parts {
		model, err := exportPart(ctx, part, file)
		if err != nil {
			return err
		}
		if head == 0 {
			input = onnx.Inputs(model)[0]
			g.Input(input)
		}
		if heads[head], err = g.Include(model, input.Name, onnx.Outputs(model)[0].Name); err != nil {
			return err
		}
	}
	g.Output(onnx.Port{Name: g.Fresh("heads"), Type: onnx.Float32, Shape: []int{input.Shape[0], onnx.Any}}, g.Join(1, heads...))
	return onnx.Write(file, g.Model())
}

func exportPart(ctx context.Context, part sdk.Perceiver, file string) (*onnx.Model, error) {
	exporter, ok := part.(sdk.Exporter)
	if !ok {
		return nil, errors.New("the backend has no method Export")
	}
	if err := exporter.Export(ctx, file); err != nil {
		return nil, err
	}
	return onnx.ReadExported(file)
}
