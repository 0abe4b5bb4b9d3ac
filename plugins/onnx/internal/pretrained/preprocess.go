package pretrained

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"example.com/abl/sdk/items"
	"example.com/abl/sdk/mistake"
	"example.com/abl/sdk/onnx"
)

// An intake is how a set of items reaches a model's input.
type intake struct {
	port         onnx.Port   // the model's
	items        items.Shape // as they are stored
	shape        items.Shape // as the model takes them
	channelsLast bool
	scaling      scaling
	preprocess   string // the name of the scaling
	bgr          bool
}

// newIntake reads from the model's input what it can, and from the options the rest.
func newIntake(model *onnx.Model, o *Options, set items.Set) (*intake, error) {
	inputs := onnx.Inputs(model)
	if len(inputs) != 1 || inputs[0].Type == 0 {
		return nil, mistake.Errorf("it has %d inputs, but must have one, a tensor of items", len(inputs))
	}
	in := &intake{port: inputs[0], items: set.Shape, bgr: o.BGR}
	if in.batch() > mostItems {
		return nil, mistake.Errorf("it takes batches of %d items, and the limit is %d", in.batch(), mostItems)
	}
	if err := in.fit(o.Size); err != nil {
		return nil, err
	}
	if in.bgr && in.shape.Channels != 3 {
		return nil, mistake.Errorf("bgr needs a model of three channels")
	}
	in.preprocess, in.scaling = in.chooseScaling(o, set.Type, onnx.Note(model, onnx.ClassesNote) != "")
	for _, list := range [][]float64{in.scaling.mean, in.scaling.std} {
		if len(list) != 1 && len(list) != in.shape.Channels {
			return nil, mistake.Errorf("it takes %d channels, but preprocess, mean or std is for %d", in.shape.Channels, len(list))
		}
	}
	return in, nil
}

// fit settles the shape that the model is given. Only images change theirs.
func (in *intake) fit(side int) error {
	in.shape = in.items
	declared := in.port.Shape
	if declared == nil {
		declared = slices.Repeat([]int{onnx.Any}, 4)
	}
	if len(declared) == 3 { // grey images
		declared = slices.Insert(slices.Clone(declared), 1, 1)
	}
	if len(declared) != 4 || in.items.IsVector() {
		return in.checkSize()
	}
	isColours := func(extent int) bool { return extent == 1 || extent == 3 }
	channels, height, width := declared[1], declared[2], declared[3]
	if in.channelsLast = isColours(width) && !isColours(channels); in.channelsLast {
		height, width, channels = declared[1], declared[2], declared[3]
	}
	or := func(stated, otherwise int) int { return cmp.Or(max(stated, 0), otherwise) }
	in.shape = items.Shape{
		Channels: or(channels, in.items.Channels), Height: or(height, or(side, in.items.Height)), Width: or(width, or(side, in.items.Width)),
	}
	switch {
	case side > 0 && (in.shape.Height != side || in.shape.Width != side):
		return mistake.Errorf("it takes only %d by %d pixels, so leave out size", in.shape.Height, in.shape.Width)
	case max(in.shape.Height, in.shape.Width) > longestSide,
		in.shape.Channels != in.items.Channels && (!isColours(in.shape.Channels) || !isColours(in.items.Channels)):
		return in.misfit()
	}
	return nil
}

func (in *intake) checkSize() error {
	if in.port.Shape == nil {
		return nil
	}
	size := 1
	for _, extent := range in.port.Shape[min(1, len(in.port.Shape)):] {
		size *= extent
	}
	if len(in.port.Shape) < 2 || size != in.items.Size() && size != onnx.Any {
		return in.misfit()
	}
	return nil
}

func (in *intake) misfit() error {
	return mistake.Errorf("its input has the shape %v, which does not fit items of the shape %v (-1 is any number)",
		in.port.Shape, onnx.Batch(onnx.Any, in.items))
}

func (in *intake) chooseScaling(o *Options, values items.Type, ownExport bool) (string, scaling) {
	name := o.Preprocess
	switch {
	case len(o.Mean)+len(o.Std) > 0:
		chosen := scalings["none"]
		if values == items.Uint8 {
			chosen.unit = brightest
		}
		if len(o.Mean) > 0 {
			chosen.mean = o.Mean
		}
		if len(o.Std) > 0 {
			chosen.std = o.Std
		}
		return fmt.Sprintf("mean %v, std %v", chosen.mean, chosen.std), chosen
	case name != auto:
	case values != items.Uint8 || in.port.Type == onnx.Uint8 || ownExport:
		name = "none"
	case in.shape.Channels == 3 && len(in.port.Shape) != 2:
		name = "imagenet"
	default:
		name = "unit"
	}
	return name, scalings[name]
}

// batch is the number of items that the model insists on, or onnx.Any.
func (in *intake) batch() int {
	if len(in.port.Shape) == 0 {
		return onnx.Any
	}
	return in.port.Shape[0]
}

// add gives a graph its input, and returns that as the model takes it.
func (in *intake) add(g *onnx.Graph) onnx.Value {
	x := g.Input(onnx.Port{Name: onnx.ItemsName, Type: onnx.Float32, Shape: onnx.Batch(in.batch(), in.items)})
	if in.shape.Width != in.items.Width {
		x = g.Op("MatMul", x, resampling(g, in.items.Width, in.shape.Width))
	}
	if in.shape.Height != in.items.Height {
		x = g.Op("MatMul", g.Op("Transpose", resampling(g, in.items.Height, in.shape.Height)), x)
	}
	x = in.scale(g, in.colour(g, x))
	switch rank := len(in.port.Shape); {
	case in.channelsLast:
		x = g.Op("Transpose", x, onnx.Ints("perm", 0, 2, 3, 1))
	case rank == 3 && !in.items.IsVector():
		x = g.Reshape(x, 0, in.shape.Height, in.shape.Width)
	case rank > 0 && rank != len(onnx.Batch(1, in.items)):
		x = g.Reshape(x, append([]int{0}, in.port.Shape[1:]...)...)
	}
	return g.Cast(x, in.port.Type)
}

// resampling is the matrix that takes a row of pixels to another length, with a triangular filter
// as wide as the larger pixel. The Resize operator differs between opsets, and only the newest filter.
func resampling(g *onnx.Graph, from, to int) onnx.Value {
	matrix, ratio := make([]float32, from*to), float64(from)/float64(to)
	for out := range to {
		centre, total := (float64(out)+0.5)*ratio-0.5, float32(0)
		for in := range from {
			matrix[in*to+out] = float32(max(1-math.Abs(float64(in)-centre)/max(ratio, 1), 0))
			total += matrix[in*to+out]
		}
		for in := range from {
			matrix[in*to+out] /= total
		}
	}
	return g.Floats(matrix, from, to)
}

func (in *intake) colour(g *onnx.Graph, x onnx.Value) onnx.Value {
	switch {
	case in.shape.Channels > in.items.Channels:
		return g.Pick(x, 1, 0, 0, 0)
	case in.shape.Channels < in.items.Channels:
		return g.Op("Conv", x, g.Floats([]float32{0.299, 0.587, 0.114}, 1, 3, 1, 1)) // luma, by ITU-R BT.601
	}
	return x
}

// scale takes mean and std in the order red, green, blue, whatever order the model wants.
func (in *intake) scale(g *onnx.Graph, x onnx.Value) onnx.Value {
	if s := in.scaling; in.preprocess != "none" {
		byChannel := func(values []float64) onnx.Value {
			scaled := make([]float32, len(values))
			for i, value := range values {
				scaled[i] = float32(value * s.unit)
			}
			return g.Floats(scaled, onnx.PerChannel(len(values), in.items)...)
		}
		x = g.Op("Div", g.Op("Sub", x, byChannel(s.mean)), byChannel(s.std))
	}
	if in.bgr {
		x = g.Pick(x, 1, 2, 1, 0)
	}
	return x
}
