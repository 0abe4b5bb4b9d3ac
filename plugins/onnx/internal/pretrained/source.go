package pretrained

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/go-hclog"

	"example.com/abl/plugins/onnx/internal/ort"
	"example.com/abl/sdk/items"
	"example.com/abl/sdk/mistake"
	"example.com/abl/sdk/onnx"
	"example.com/abl/sdk/onnx/onnxpb"
)

// A source is the user's model, fitted to a set of items.
type source struct {
	*intake
	model  *onnx.Model
	tensor onnx.Value // the one that is read
}

// read fits the model that the options name to the items.
func (e *Env) read(set items.Set) (*source, error) {
	model, err := onnx.Read(e.Options.Model)
	if err != nil {
		return nil, err
	}
	s := &source{model: model}
	if s.intake, err = newIntake(model, &e.Options, set); err != nil {
		return nil, e.blame(err)
	}
	if s.tensor, err = chooseTensor(model, &e.Options); err != nil {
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

func chooseTensor(model *onnx.Model, o *Options) (onnx.Value, error) {
	producers := map[string]*onnxpb.NodeProto{}
	var names []string
	for _, node := range model.Graph.Node {
		for _, name := range node.Output {
			producers[name], names = node, append(names, name)
		}
	}
	if o.Output != "" && producers[o.Output] == nil {
		const shown = 8
		return "", fmt.Errorf("it has no tensor %q to be its output; its last ones are %s%s",
			o.Output, strings.Join(names[max(len(names)-shown, 0):], ", "), mistake.Suggest(o.Output, names))
	}
	name := cmp.Or(o.Output, firstScores(model, producers))
	switch {
	case name == "":
		return "", errors.New("none of its outputs holds floats; name a tensor as output")
	case o.Output == "" && !o.IsClassifier():
		name = cmp.Or(lastLayerInput(name, producers), name)
	}
	if name == string(onnx.Inputs(model)[0].Name) || producers[name] != nil {
		return onnx.Value(name), nil
	}
	return "", fmt.Errorf("%q does not depend on its input; name another tensor as output", name)
}

// firstScores passes over the label that scikit-learn's models give first, and unwraps their map of scores.
func firstScores(model *onnx.Model, producers map[string]*onnxpb.NodeProto) string {
	for _, output := range onnx.Outputs(model) {
		name := string(output.Name)
		if node := producers[name]; node.GetOpType() == "ZipMap" && len(node.Input) > 0 {
			return node.Input[0]
		}
		if slices.Contains([]onnx.Type{onnx.Float32, onnxpb.TensorProto_FLOAT16, onnxpb.TensorProto_DOUBLE}, output.Type) {
			return name
		}
	}
	return ""
}

// lastLayerInput returns what the linear layer that gives a tensor reads, or "" if none gives it.
func lastLayerInput(name string, producers map[string]*onnxpb.NodeProto) string {
	for range len(producers) { // a damaged graph may have a cycle
		node := producers[name]
		if len(node.GetInput()) == 0 {
			break
		}
		switch name = node.Input[0]; node.GetOpType() {
		case "Gemm", "MatMul":
			return name
		case "Add", "Concat", "Gather", "Identity", "Cast", "Reshape", "Softmax", "LogSoftmax", "Sigmoid":
			if producers[name] == nil { // a bias may come first
				name = node.Input[len(node.Input)-1]
			}
		default:
			return ""
		}
	}
	return ""
}

const outputName onnx.Value = "output"

// finish returns the model from unscaled items to rows. It first runs the source on a few items, to
// learn what its file need not say: the tensor's shape and range.
func (s *source) finish(ctx context.Context, runtime *ort.Runtime, file *items.File, rows []int32, end func(ort.Tensor) (ending, error)) (*onnx.Model, error) {
	sample, err := s.sample(ctx, runtime, file, rows)
	if err != nil {
		return nil, err
	}
	chosen, err := end(sample)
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
	if shape := results[0].Shape; len(results[0].Floats) == 0 || len(shape) == 0 || shape[0] != count {
		return ort.Tensor{}, fmt.Errorf("for %d items, %s has the shape %v; name as output a tensor that has a row for each", count, s.tensor, shape)
	}
	return results[0], nil
}
