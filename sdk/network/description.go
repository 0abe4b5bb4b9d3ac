// Package network describes a network and stores its weights, apart from whatever runs it.
//
// A network standardises each input channel, applies its hidden layers,
// and then one linear layer whose outputs are the logits of all its heads, side by side.
package network

import (
	"errors"
	"fmt"
	"slices"

	"example.com/abl/sdk/items"
	"example.com/abl/sdk/mistake"
	"example.com/abl/sdk/vectors"
)

// Limits, which also keep a stranger's file from exhausting memory.
const (
	maxLayers  = 64
	maxWidth   = 1 << 16 // channels or units in a layer, and classes in all heads
	maxKernel  = 15
	maxWeights = 1 << 26
	maxValues  = 1 << 24 // in an item, or in what a layer makes of it
)

// A Description is all of a network but its weights.
type Description struct {
	Input  items.Shape `json:"input"`
	Layers []Layer     `json:"layers"`
	Heads  []int       `json:"heads"` // classes in each
}

// Classes is the number of classes in all heads.
func (d *Description) Classes() int { return vectors.Sum(d.Heads) }

// Stages checks the description and works out every shape. The last stage is the output.
// A radial layer has no stage, since it does not learn.
func (d *Description) Stages() ([]Stage, error) {
	if err := d.checkEnds(); err != nil {
		return nil, err
	}
	var stages []Stage
	in, flat := d.Fed(), d.Input.IsVector()
	err := eachLayer(d.Layers, func(number int, layer Layer) error {
		if err := layer.check(); err != nil {
			return err
		}
		if layer.Radial > 0 {
			return d.checkRadial(number)
		}
		if flat && layer.Dense == 0 {
			return errors.New("conv needs an image, so it cannot follow dense or global, or read feature vectors")
		}
		fitted, err := layer.fit(fmt.Sprint("layer", number), in)
		if err != nil {
			return err
		}
		stages, in, flat = append(stages, fitted...), fitted[len(fitted)-1].Out, layer.Dense > 0 || layer.Global != ""
		return nil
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
			d.Input.Channels, d.Input.Width, d.Input.Height, maxValues)
	}
	if len(d.Heads) == 0 || slices.Min(d.Heads) < 1 || slices.Max(d.Heads) > maxWidth || d.Classes() > maxWidth {
		return mistake.Errorf("a network needs a head, a class in each head, and at most %d classes in all", maxWidth)
	}
	return nil
}

func (d *Description) checkRadial(number int) error {
	switch {
	case number > 1 || !d.Input.IsVector():
		return errors.New("radial must be the first layer, and needs feature vectors")
	case d.Centres() > maxWeights/d.Input.Channels:
		return fmt.Errorf("its centres hold more than %d values; use fewer", maxWeights)
	}
	return nil
}

func fits(shape items.Shape) bool {
	return min(shape.Channels, shape.Height, shape.Width) >= 1 &&
		shape.Channels <= maxValues/shape.Height/shape.Width
}

func checkWeights(stages []Stage) error {
	weights := 0
	for _, stage := range stages {
		weights += stage.FanIn() * stage.Out.Channels
	}
	if weights > maxWeights {
		return mistake.Errorf("the network has %d weights, and the limit is %d; pool more, or use narrower layers", weights, maxWeights)
	}
	return nil
}

func vector(n int) items.Shape { return items.Shape{Channels: n, Height: 1, Width: 1} }
