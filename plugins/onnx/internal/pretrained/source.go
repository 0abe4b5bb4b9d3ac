package pretrained

import (
	"context"
	"fmt"

	"github.com/hashicorp/go-hclog"

	"example.com/abl/plugins/onnx/internal/ort"
	"example.com/abl/sdk/items"
	"example.com/abl/sdk/mistake"
	"example.com/abl/sdk/onnx"
)

// A source is the user's model, fitted to a set of items.
type source struct {
	*intake
	model  *onnx.Model
	tensor onnx.Value // the one that is read
	last   layer
	// squeezed says that the model takes one item at a time, and leaves out the axis that counts them.
	squeezed bool
}

// A glimpse is the tensor that is read, for a few items.
type glimpse struct {
	ort.Tensor
	last layer
}

// read fits the model that the options name to the items.
func (e *Env) read(set items.Set, heads []int) (*source, error) {
	model, err := onnx.Read(e.Options.Model)
	if err != nil {
		return nil, err
	}
	s := &source{model: model}
	if s.intake, err = newIntake(model, &e.Options, set); err != nil {
		return nil, e.blame(err)
	}
	if s.tensor, s.last, err = chooseTensor(model, &e.Options, heads); err != nil {
		return nil, e.blame(err)
	}
	e.Log.Info("reading the model", "tensor", s.tensor, "preprocess", s.preprocess, "shape", hclog.Fmt("%+v", s.shape))
	if s.shape.Height > s.items.Height && s.shape.Width > s.items.Width {
		e.Log.Warn(fmt.Sprintf("images of %d by %d are enlarged for the model; if the originals are larger, set data.size to [%d, %d]",
			s.items.Height, s.items.Width, s.shape.Height, s.shape.Width))
	}
	return s, nil
}

// blame makes an error the fault of the model's file.
func (e *Env) blame(err error) error {
	return mistake.Errorf("the model %s: %w", e.Options.Model, err)
}

const outputName onnx.Value = "output"

// finish returns the model from unscaled items to rows. It first runs the source on a few items, to
// learn what its file need not say: the tensor's shape and range.
func (s *source) finish(ctx context.Context, runtime *ort.Runtime, file *items.File, rows []int32, end func(glimpse) (ending, error)) (*onnx.Model, error) {
	sample, err := s.sample(ctx, runtime, file, rows)
	if err != nil {
		return nil, err
	}
	chosen, err := end(glimpse{sample, s.last})
	if err != nil {
		return nil, err
	}
	return s.graph([]int{s.batch(), chosen.width}, chosen.add)
}

func (s *source) graph(shape []int, end func(*onnx.Graph, onnx.Value) onnx.Value) (*onnx.Model, error) {
	g := onnx.NewGraph()
	x, err := g.Include(s.model, s.add(g), s.tensor)
	if err != nil {
		return nil, err
	}
	if s.squeezed {
		x = g.Reshape(x, 1, onnx.Any)
	}
	g.Output(onnx.Port{Name: outputName, Type: onnx.Float32, Shape: shape}, end(g, g.Cast(x, onnx.Float32)))
	return g.Model(), nil
}

func (s *source) sample(ctx context.Context, runtime *ort.Runtime, file *items.File, rows []int32) (ort.Tensor, error) {
	model, err := s.graph(nil, func(_ *onnx.Graph, x onnx.Value) onnx.Value { return x })
	if err != nil {
		return ort.Tensor{}, err
	}
	session, err := runtime.Load(model)
	if err != nil {
		return ort.Tensor{}, fmt.Errorf("%s cannot load it: %w", runtime.Library, err)
	}
	defer session.Close()
	count := s.batch()
	if count == onnx.Any {
		count = max(runtime.BatchSize(s.shape.Size()), 2) // to see that the first axis counts the items
	}
	results, err := session.Run(ctx, fill(nil, file, rows[:min(len(rows), count)], count))
	if err != nil {
		return ort.Tensor{}, fmt.Errorf("it fails on items of the shape %v, which the option size can change: %w", onnx.Batch(count, s.shape), err)
	}
	if s.squeezed = count == 1 && len(results[0].Shape) < 2; s.squeezed {
		results[0].Shape = []int{1, len(results[0].Floats)}
	}
	if shape := results[0].Shape; len(results[0].Floats) == 0 || len(shape) == 0 || shape[0] != count {
		return ort.Tensor{}, fmt.Errorf("for %d items, %s has the shape %v; name as output a tensor that has a row for each", count, s.tensor, shape)
	}
	return results[0], nil
}
