package onnx

import (
	"crypto/sha256"
	"maps"
	"slices"

	"google.golang.org/protobuf/proto"

	"example.com/abl/sdk/mistake"
	"example.com/abl/sdk/onnx/onnxpb"
)

// leastOpset is the first in which arithmetic broadcasts as it does today.
const leastOpset = 7

// Inputs lists what a model must be given. Old models list their weights as inputs too.
func Inputs(m *Model) (ports []Port) {
	weights := map[string]bool{}
	for _, tensor := range m.GetGraph().GetInitializer() {
		weights[tensor.GetName()] = true
	}
	for _, input := range m.GetGraph().GetInput() {
		if !weights[input.GetName()] {
			ports = append(ports, decodePort(input))
		}
	}
	return ports
}

// Outputs lists what a model gives. One that is not a tensor has no type.
func Outputs(m *Model) (ports []Port) {
	for _, output := range m.GetGraph().GetOutput() {
		ports = append(ports, decodePort(output))
	}
	return ports
}

// Include copies the part of a model that computes one of its values from its only input.
//
// Operators cannot be translated, so the graph takes on the model's version of them. The nodes
// around it must therefore mean the same in every version from 7 on.
func (g *Graph) Include(m *Model, input, wanted Value) (Value, error) {
	if err := g.adopt(m); err != nil {
		return "", err
	}
	part := proto.CloneOf(prune(m.Graph, string(wanted)))
	prefix := string(g.Fresh("part")) + "/"
	names := map[string]string{"": "", string(Inputs(m)[0].Name): string(input)} // "" is an input left out
	part.Initializer = slices.DeleteFunc(part.Initializer, func(t *onnxpb.TensorProto) bool {
		name := t.GetName()
		names[name] = g.firstCopy(t, prefix+name)
		return names[name] != prefix+name
	})
	renamed := func(name string) string {
		if special, ok := names[name]; ok {
			return special
		}
		return prefix + name
	}
	eachName(part, func(name *string) { *name = renamed(*name) })
	g.proto.Node = append(g.proto.Node, part.Node...)
	g.proto.Initializer = append(g.proto.Initializer, part.Initializer...)
	g.proto.SparseInitializer = append(g.proto.SparseInitializer, part.SparseInitializer...)
	return Value(renamed(string(wanted))), nil
}

// adopt takes on a model's versions and functions.
func (g *Graph) adopt(m *Model) error {
	for _, opset := range m.OpsetImport {
		domain, version := opset.GetDomain(), opset.GetVersion()
		if domain == "ai.onnx" {
			domain = ""
		}
		if domain == "" && version < leastOpset {
			return mistake.Errorf("the model has opset %d, and %d is the oldest that works; convert it with onnx.version_converter", version, leastOpset)
		}
		if first, met := g.opsets[domain]; met && first != version {
			return mistake.Errorf("models of opsets %d and %d cannot share a file", first, version)
		}
		g.opsets[domain] = version
	}
	g.ir = max(g.ir, m.GetIrVersion())
	for _, function := range m.Functions {
		if key := digestOf(function); !g.defined[key] {
			g.functions, g.defined[key] = append(g.functions, function), true
		}
	}
	return nil
}

func (g *Graph) imports() (imports []*onnxpb.OperatorSetIdProto) {
	opsets := map[string]int64{"": defaultOpset}
	maps.Copy(opsets, g.opsets)
	for _, domain := range slices.Sorted(maps.Keys(opsets)) {
		imports = append(imports, &onnxpb.OperatorSetIdProto{Domain: &domain, Version: new(opsets[domain])})
	}
	return imports
}

type digest [sha256.Size]byte

func digestOf(m proto.Message) digest {
	content, _ := proto.Marshal(m) // it was read from the same encoding
	return sha256.Sum256(content)
}

// firstCopy returns the name under which an equal tensor was included, or else the given one.
// Several networks on one backbone then store it once.
func (g *Graph) firstCopy(t *onnxpb.TensorProto, name string) string {
	own := t.Name
	t.Name = nil
	key := digestOf(t)
	t.Name = own
	if g.included[key] == "" {
		g.included[key] = name
	}
	return g.included[key]
}

// prune returns the nodes and constants that a value depends on. Nodes are in topological order.
func prune(graph *onnxpb.GraphProto, wanted string) *onnxpb.GraphProto {
	needed, part := map[string]bool{wanted: true}, &onnxpb.GraphProto{}
	for _, node := range slices.Backward(graph.Node) {
		if slices.ContainsFunc(node.Output, func(name string) bool { return name != "" && needed[name] }) {
			part.Node = append(part.Node, node)
			eachNameOfNode(node, func(name *string) { needed[*name] = true })
		}
	}
	slices.Reverse(part.Node)
	part.Initializer = slices.DeleteFunc(slices.Clone(graph.Initializer), func(t *onnxpb.TensorProto) bool { return !needed[t.GetName()] })
	part.SparseInitializer = slices.DeleteFunc(slices.Clone(graph.SparseInitializer),
		func(t *onnxpb.SparseTensorProto) bool { return !needed[t.GetValues().GetName()] })
	return part
}

// eachName visits the names of a graph's values and nodes, and those in its subgraphs.
func eachName(graph *onnxpb.GraphProto, visit func(*string)) {
	optional := func(name *string) {
		if name != nil {
			visit(name)
		}
	}
	for _, info := range slices.Concat(graph.Input, graph.Output, graph.ValueInfo) {
		optional(info.Name)
	}
	for _, tensor := range graph.Initializer {
		optional(tensor.Name)
	}
	for _, sparse := range graph.SparseInitializer {
		if sparse.Values != nil {
			optional(sparse.Values.Name)
		}
	}
	for _, node := range graph.Node {
		optional(node.Name)
		eachNameOfNode(node, visit)
	}
}

func eachNameOfNode(node *onnxpb.NodeProto, visit func(*string)) {
	for _, names := range [][]string{node.Input, node.Output} {
		for i := range names {
			visit(&names[i])
		}
	}
	for _, attribute := range node.Attribute {
		for _, body := range append(slices.Clip(attribute.Graphs), attribute.G) {
			if body != nil {
				eachName(body, visit)
			}
		}
	}
}
