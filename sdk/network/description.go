// Package network describes a network and stores its weights, apart from whatever runs it.
//
// A network standardises each input channel, applies its hidden layers, each ending in ReLU,
// and then one linear layer whose outputs are the logits of all its heads, side by side.
package network

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"example.com/abl/sdk/items"
	"example.com/abl/sdk/mistake"
)

// Limits, which also keep a stranger's file from exhausting memory.
const (
	MaxLayers  = 64
	MaxWidth   = 1 << 16 // channels or units in a layer, and classes in all heads
	MaxKernel  = 15
	MaxWeights = 1 << 26
	MaxValues  = 1 << 24 // in an item, or in what a layer makes of it
)

// A Description is all of a network but its weights.
type Description struct {
	Input  items.Shape `json:"input"`
	Layers []Layer     `json:"layers"`
	Heads  []int       `json:"heads"` // classes in each
}

// A Layer is a hidden layer as a user writes it, with either Conv or Dense.
type Layer struct {
	Conv   int  `json:"conv,omitempty"`   // channels of a convolution
	Kernel int  `json:"kernel,omitempty"` // its side; 3 if zero
	Pad    bool `json:"pad,omitempty"`    // surround the input with zeros, so that the output is as large
	Pool   int  `json:"pool,omitempty"`   // side of the max-pooling after it, cut to the size of the map
	Dense  int  `json:"dense,omitempty"`  // units of a fully connected layer
}

// ParseLayers reads a list of layers from a JSON value.
func ParseLayers(value any) ([]Layer, error) {
	text, err := json.Marshal(value)
	if err != nil {
		return nil, mistake.Mark(err)
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	var layers []Layer
	if err := decoder.Decode(&layers); err != nil {
		return nil, mistake.Errorf("%w; write a list such as [{conv: 16, kernel: 3, pad: true, pool: 2}, {dense: 64}]", err)
	}
	return layers, eachLayer(layers, Layer.check)
}

func eachLayer(layers []Layer, visit func(Layer) error) error {
	if len(layers) > MaxLayers {
		return mistake.Errorf("%d layers are too many; the limit is %d", len(layers), MaxLayers)
	}
	for i, layer := range layers {
		if err := visit(layer); err != nil {
			return mistake.Errorf("layer %d: %w", i+1, err)
		}
	}
	return nil
}

func (l Layer) check() error {
	switch width := l.Conv + l.Dense; {
	case (l.Conv == 0) == (l.Dense == 0):
		return errors.New("give either conv or dense")
	case width < 1 || width > MaxWidth:
		return fmt.Errorf("its width is %d, but must be from 1 to %d", width, MaxWidth)
	case l.Dense != 0 && l != Layer{Dense: l.Dense}:
		return errors.New("kernel, pad and pool belong to conv, not to dense")
	case l.Kernel < 0 || l.Kernel > MaxKernel:
		return fmt.Errorf("kernel is %d, but must be from 1 to %d", l.Kernel, MaxKernel)
	case l.Pad && l.Kernel > 0 && l.Kernel%2 == 0:
		return errors.New("pad needs an odd kernel")
	case l.Pool < 0:
		return fmt.Errorf("pool is %d, but must be positive", l.Pool)
	}
	return nil
}

// Kind is what a stage computes.
type Kind int

// The kinds of stage.
const (
	Convolution Kind = iota // then max-pooling, which drops incomplete windows, and ReLU
	Hidden                  // fully connected, then ReLU
	Output                  // fully connected
)

// A Stage is a layer fitted to its input.
type Stage struct {
	Kind    Kind
	Name    string
	In, Out items.Shape
	// Convolutions only.
	Kernel, Padding       int
	PoolHeight, PoolWidth int
}

// WeightName names the stage's weights.
func (s Stage) WeightName() string { return s.Name + ".weight" }

// BiasName names the stage's biases, one for each output channel.
func (s Stage) BiasName() string { return s.Name + ".bias" }

// FanIn is the number of weights of one output channel.
func (s Stage) FanIn() int {
	if s.Kind == Convolution {
		return s.In.Channels * s.Kernel * s.Kernel
	}
	return s.In.Size()
}

// WeightShape is in the order of ONNX and PyTorch. A fully connected stage reads its input
// by channel, row and column.
func (s Stage) WeightShape() []int {
	if s.Kind == Convolution {
		return []int{s.Out.Channels, s.In.Channels, s.Kernel, s.Kernel}
	}
	return []int{s.Out.Channels, s.FanIn()}
}

// Work is the number of multiplications for one item.
func (s Stage) Work() int {
	return s.FanIn() * s.Out.Size() * max(s.PoolHeight*s.PoolWidth, 1)
}

// Classes is the number of classes in all heads.
func (d *Description) Classes() int { return sum(d.Heads) }

func sum(numbers []int) (total int) {
	for _, n := range numbers {
		total += n
	}
	return total
}

// Stages checks the description and works out every shape. The last stage is the output.
func (d *Description) Stages() ([]Stage, error) {
	if err := d.checkEnds(); err != nil {
		return nil, err
	}
	var stages []Stage
	in, flat := d.Input, d.Input.IsVector()
	err := eachLayer(d.Layers, func(layer Layer) error {
		if flat && layer.Conv > 0 {
			return errors.New("conv needs an image, so it cannot follow dense or read feature vectors")
		}
		flat = layer.Dense > 0
		stage, err := layer.fit(in)
		stage.Name = fmt.Sprint("layer", len(stages)+1)
		stages, in = append(stages, stage), stage.Out
		return err
	})
	if err != nil {
		return nil, err
	}
	stages = append(stages, Stage{Kind: Output, Name: "output", In: in, Out: vector(d.Classes())})
	return stages, checkWeights(stages)
}

func (d *Description) checkEnds() error {
	if !fits(d.Input) {
		return mistake.Errorf("items have %d channels of %dx%d, but must hold from 1 to %d values",
			d.Input.Channels, d.Input.Width, d.Input.Height, MaxValues)
	}
	if len(d.Heads) == 0 || slices.Min(d.Heads) < 1 || slices.Max(d.Heads) > MaxWidth || d.Classes() > MaxWidth {
		return mistake.Errorf("a network needs a head, a class in each head, and at most %d classes in all", MaxWidth)
	}
	return nil
}

func fits(shape items.Shape) bool {
	return min(shape.Channels, shape.Height, shape.Width) >= 1 &&
		shape.Channels <= MaxValues/shape.Height/shape.Width
}

func checkWeights(stages []Stage) error {
	weights := 0
	for _, stage := range stages {
		weights += stage.FanIn() * stage.Out.Channels
	}
	if weights > MaxWeights {
		return mistake.Errorf("the network has %d weights, and the limit is %d; pool more, or use narrower layers", weights, MaxWeights)
	}
	return nil
}

func vector(n int) items.Shape { return items.Shape{Channels: n, Height: 1, Width: 1} }

func (l Layer) fit(in items.Shape) (Stage, error) {
	if err := l.check(); err != nil {
		return Stage{}, err
	}
	if l.Dense > 0 {
		return Stage{Kind: Hidden, In: in, Out: vector(l.Dense)}, nil
	}
	s := Stage{Kind: Convolution, In: in, Kernel: cmp.Or(l.Kernel, 3)}
	if l.Pad {
		s.Padding = s.Kernel / 2
	}
	lost := s.Kernel - 1 - 2*s.Padding
	height, width := in.Height-lost, in.Width-lost
	if height < 1 || width < 1 {
		return s, fmt.Errorf("a kernel of %d does not fit its %dx%d input; set pad: true, or remove the layer", s.Kernel, in.Width, in.Height)
	}
	if !fits(items.Shape{Channels: l.Conv, Height: height, Width: width}) {
		return s, fmt.Errorf("it makes more than %d values of an item; use fewer channels or smaller images", MaxValues)
	}
	s.PoolHeight, s.PoolWidth = min(max(l.Pool, 1), height), min(max(l.Pool, 1), width)
	s.Out = items.Shape{Channels: l.Conv, Height: height / s.PoolHeight, Width: width / s.PoolWidth}
	return s, nil
}
