// Package onnx builds, reads and joins ONNX models. It runs none, and so needs no library.
package onnx

import (
	"encoding/binary"
	"fmt"

	"example.com/abl/sdk"
	"example.com/abl/sdk/items"
	"example.com/abl/sdk/onnx/onnxpb"
)

// A Model is the content of an ONNX file.
type Model = onnxpb.ModelProto

// A Type is that of a tensor's values.
type Type = onnxpb.TensorProto_DataType

// The types that our graphs use.
const (
	Float32 = onnxpb.TensorProto_FLOAT
	Uint8   = onnxpb.TensorProto_UINT8
	Int64   = onnxpb.TensorProto_INT64
	Bool    = onnxpb.TensorProto_BOOL
)

// Any is the extent of an axis that the caller of a model chooses.
const Any = -1

// A graph that includes no other model declares these versions, which runtimes have read since 2022.
const (
	defaultOpset = 17
	leastIR      = 8
)

// A Graph is a computation being built.
type Graph struct {
	proto *onnxpb.GraphProto
	*whole
}

// whole is what a graph shares with the bodies of its loops.
type whole struct {
	names     int
	ir        int64
	opsets    map[string]int64 // that the included models need, by domain
	functions []*onnxpb.FunctionProto
	defined   map[digest]bool   // the functions
	included  map[digest]string // large constants, so that each is stored once
}

// NewGraph returns an empty graph.
func NewGraph() *Graph {
	return &Graph{
		proto: &onnxpb.GraphProto{Name: new("abl")},
		whole: &whole{ir: leastIR, opsets: map[string]int64{}, defined: map[digest]bool{}, included: map[digest]string{}},
	}
}

// Body returns an empty graph to be an attribute of one of this graph's nodes. It may read this graph's values.
func (g *Graph) Body() *Graph {
	return &Graph{proto: &onnxpb.GraphProto{Name: new(string(g.Fresh("body")))}, whole: g.whole}
}

// Fresh returns a name that nothing in the model has.
func (g *Graph) Fresh(hint string) Value {
	g.names++
	return Value(fmt.Sprintf("%s.%d", hint, g.names))
}

// An Argument is an input of a node, or an attribute.
type Argument interface{ addTo(*onnxpb.NodeProto) }

// A Value names a tensor.
type Value string

func (v Value) addTo(node *onnxpb.NodeProto) { node.Input = append(node.Input, string(v)) }

type attribute struct{ *onnxpb.AttributeProto }

func (a attribute) addTo(node *onnxpb.NodeProto) {
	node.Attribute = append(node.Attribute, a.AttributeProto)
}

// Int is an attribute that is an integer.
func Int(name string, value int) Argument {
	return attribute{&onnxpb.AttributeProto{Name: &name, Type: onnxpb.AttributeProto_INT.Enum(), I: new(int64(value))}}
}

func float(name string, value float32) Argument {
	return attribute{&onnxpb.AttributeProto{Name: &name, Type: onnxpb.AttributeProto_FLOAT.Enum(), F: &value}}
}

// Ints is an attribute that is a list of integers.
func Ints(name string, values ...int) Argument {
	return attribute{&onnxpb.AttributeProto{Name: &name, Type: onnxpb.AttributeProto_INTS.Enum(), Ints: widen(values)}}
}

// Subgraph is an attribute that is a graph from Body.
func Subgraph(name string, body *Graph) Argument {
	return attribute{&onnxpb.AttributeProto{Name: &name, Type: onnxpb.AttributeProto_GRAPH.Enum(), G: body.proto}}
}

func widen(numbers []int) []int64 {
	wide := make([]int64, len(numbers))
	for i, number := range numbers {
		wide[i] = int64(number)
	}
	return wide
}

// Op adds a node with one result.
func (g *Graph) Op(operator string, arguments ...Argument) Value {
	return g.Ops(operator, 1, arguments...)[0]
}

// Ops adds a node with several results.
func (g *Graph) Ops(operator string, count int, arguments ...Argument) []Value {
	results := make([]Value, count)
	for i := range results {
		results[i] = g.Fresh(operator)
	}
	g.node(operator, results, arguments...)
	return results
}

func (g *Graph) node(operator string, results []Value, arguments ...Argument) {
	node := &onnxpb.NodeProto{OpType: &operator}
	for _, result := range results {
		node.Output = append(node.Output, string(result))
	}
	for _, argument := range arguments {
		argument.addTo(node)
	}
	g.proto.Node = append(g.proto.Node, node)
}

// Cast converts a tensor's values.
func (g *Graph) Cast(x Value, to Type) Value { return g.Op("Cast", x, Int("to", int(to))) }

// Reshape rearranges a tensor. An extent of 0 is kept from x, and one of Any takes what is left.
func (g *Graph) Reshape(x Value, shape ...int) Value { return g.Op("Reshape", x, g.List(shape...)) }

// Pick takes the given places along an axis.
func (g *Graph) Pick(x Value, axis int, places ...int) Value {
	return g.Op("Gather", x, g.List(places...), Int("axis", axis))
}

// Floats adds a constant. Without a shape, it is a scalar.
func (g *Graph) Floats(values []float32, shape ...int) Value {
	return g.constant(Float32, values, shape)
}

// Scalar adds a constant number.
func (g *Graph) Scalar(value float64) Value { return g.Floats([]float32{float32(value)}) }

// List adds a constant list of integers.
func (g *Graph) List(values ...int) Value {
	return g.constant(Int64, widen(values), []int{len(values)})
}

func (g *Graph) constant(of Type, values any, shape []int) Value {
	name := g.Fresh("constant")
	data, _ := binary.Append(nil, binary.LittleEndian, values) // slices of numbers cannot fail
	g.proto.Initializer = append(g.proto.Initializer,
		&onnxpb.TensorProto{Name: new(string(name)), DataType: new(int32(of)), Dims: widen(shape), RawData: data})
	return name
}

// A Port is an input or output of a graph.
type Port struct {
	Name  Value
	Type  Type
	Shape []int // nil if not even its length is stated; empty for a scalar
}

// Input adds an input.
func (g *Graph) Input(port Port) Value {
	g.proto.Input = append(g.proto.Input, port.encode())
	return port.Name
}

// Output makes a value an output.
func (g *Graph) Output(port Port, value Value) {
	g.node("Identity", []Value{port.Name}, value)
	g.proto.Output = append(g.proto.Output, port.encode())
}

func (p Port) encode() *onnxpb.ValueInfoProto {
	tensor := &onnxpb.TypeProto_Tensor{ElemType: new(int32(p.Type))}
	if p.Shape != nil {
		tensor.Shape = &onnxpb.TensorShapeProto{}
	}
	for _, extent := range p.Shape {
		axis := &onnxpb.TensorShapeProto_Dimension{}
		if extent != Any {
			axis.Value = &onnxpb.TensorShapeProto_Dimension_DimValue{DimValue: int64(extent)}
		}
		tensor.Shape.Dim = append(tensor.Shape.Dim, axis)
	}
	return &onnxpb.ValueInfoProto{Name: new(string(p.Name)), Type: &onnxpb.TypeProto{Value: &onnxpb.TypeProto_TensorType{TensorType: tensor}}}
}

func decodePort(info *onnxpb.ValueInfoProto) Port {
	tensor := info.GetType().GetTensorType()
	port := Port{Name: Value(info.GetName()), Type: Type(tensor.GetElemType())}
	if tensor.GetShape() != nil {
		port.Shape = []int{}
	}
	for _, axis := range tensor.GetShape().GetDim() {
		extent := int(axis.GetDimValue())
		if extent < 1 {
			extent = Any
		}
		port.Shape = append(port.Shape, extent)
	}
	return port
}

// Batch is the shape of so many items: [count, features] or [count, channels, height, width].
func Batch(count int, item items.Shape) []int {
	if item.IsVector() {
		return []int{count, item.Channels}
	}
	return []int{count, item.Channels, item.Height, item.Width}
}

// PerChannel is the shape of so many values that each apply to a whole channel of a Batch.
func PerChannel(count int, item items.Shape) []int {
	if item.IsVector() {
		return []int{count}
	}
	return []int{count, 1, 1}
}

// Model finishes the graph.
func (g *Graph) Model() *Model {
	return &Model{
		IrVersion: &g.ir, OpsetImport: g.imports(), Functions: g.functions, Graph: g.proto,
		ProducerName: new("abl"), ProducerVersion: new(sdk.Version),
	}
}
