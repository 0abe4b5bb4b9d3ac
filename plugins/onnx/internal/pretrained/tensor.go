package pretrained

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/abl/sdk/mistake"
	"example.com/abl/sdk/onnx"
	"example.com/abl/sdk/onnx/onnxpb"
	"example.com/abl/sdk/vectors"
)

// producers has the node that gives each tensor of a model.
type producers map[string]*onnxpb.NodeProto

// chooseTensor returns the tensor to read, and the linear layer that gives it.
func chooseTensor(model *onnx.Model, o *Options, heads []int) (onnx.Value, layer, error) {
	name := o.Output
	if name == "" && o.IsClassifier() {
		name = scoresFor(model, heads)
	}
	made, names := producers{}, []string{}
	for _, node := range model.Graph.Node {
		for _, name := range node.Output {
			made[name], names = node, append(names, name)
		}
	}
	if o.Output != "" && made[o.Output] == nil {
		const shown = 8
		return "", layer{}, fmt.Errorf("it has no tensor %q to be its output; its last ones are %s%s",
			o.Output, strings.Join(names[max(len(names)-shown, 0):], ", "), mistake.Suggest(o.Output, names))
	}
	name = cmp.Or(name, made.firstScores(model))
	last := made.lastLayer(name)
	switch {
	case name == "":
		return "", last, errors.New("none of its outputs holds floats; name a tensor as output")
	case o.Output == "" && !o.IsClassifier():
		name = cmp.Or(last.input, name)
	}
	if name == string(onnx.Inputs(model)[0].Name) || made[name] != nil {
		return onnx.Value(name), last, nil
	}
	return "", last, fmt.Errorf("%q does not depend on its input; name another tensor as output", name)
}

func holdsFloats(port onnx.Port) bool {
	return slices.Contains([]onnx.Type{onnx.Float32, onnxpb.TensorProto_FLOAT16, onnxpb.TensorProto_DOUBLE}, port.Type)
}

// scoresFor finds by their stated widths one output for all the heads, or else one for each, which
// it joins in the model. It returns "" if there are none.
func scoresFor(model *onnx.Model, heads []int) string {
	layouts := [][]int{{vectors.Sum(heads)}, heads}
	if areYesOrNo(heads) {
		layouts = append(layouts, []int{len(heads)}, slices.Repeat([]int{1}, len(heads)))
	}
	for _, widths := range layouts {
		var found []string
		for _, output := range onnx.Outputs(model) {
			if len(found) < len(widths) && holdsFloats(output) && len(output.Shape) == 2 && output.Shape[1] == widths[len(found)] {
				found = append(found, string(output.Name))
			}
		}
		if len(found) == len(widths) {
			return join(model, found)
		}
	}
	return ""
}

func join(model *onnx.Model, tensors []string) string {
	joined := strings.Join(tensors, "+")
	if len(tensors) > 1 {
		axis := &onnxpb.AttributeProto{Name: new("axis"), Type: onnxpb.AttributeProto_INT.Enum(), I: new(int64(1))}
		model.Graph.Node = append(model.Graph.Node,
			&onnxpb.NodeProto{OpType: new("Concat"), Input: tensors, Output: []string{joined}, Attribute: []*onnxpb.AttributeProto{axis}})
	}
	return joined
}

// firstScores passes over the label that scikit-learn's models give first, and unwraps their map of scores.
func (p producers) firstScores(model *onnx.Model) string {
	for _, output := range onnx.Outputs(model) {
		name := string(output.Name)
		if node := p[name]; node.GetOpType() == "ZipMap" && len(node.Input) > 0 {
			return node.Input[0]
		}
		if holdsFloats(output) {
			return name
		}
	}
	return ""
}

// A layer is the linear one that gives a tensor.
type layer struct {
	input    string // empty if there is no such layer
	squashed bool   // a sigmoid or softmax follows it
}

func (l layer) givesLogits() bool { return l.input != "" && !l.squashed }

func (p producers) lastLayer(name string) (l layer) {
	for range len(p) { // a damaged graph may have a cycle
		node := p[name]
		if len(node.GetInput()) == 0 {
			break
		}
		switch name = node.Input[0]; node.GetOpType() {
		case "Gemm", "MatMul":
			l.input = name
			return l
		case "Softmax", "Sigmoid":
			l.squashed = true
		case "Add", "Concat", "Gather", "Identity", "Cast", "Reshape", "Squeeze", "LogSoftmax":
			if p[name] == nil { // a bias may come first
				name = node.Input[len(node.Input)-1]
			}
		default:
			return l
		}
	}
	return l
}
