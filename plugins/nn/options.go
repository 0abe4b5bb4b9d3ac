package nn

import (
	"errors"

	"example.com/abl/sdk"
	"example.com/abl/sdk/mistake"
	"example.com/abl/sdk/network"
)

type options struct {
	Network any     `option:"network" help:"auto, a preset (small, medium, large, picture, scene, resnet32, lenet, wide, dense, radial, linear), or a list of layers"`
	Rate    float64 `option:"rate" help:"the learning rate at the top of a cycle"`
	Batch   int     `option:"batch" help:"items in a step; 0 chooses by the length of the cycle"`
	Decay   float64 `option:"decay" help:"weight decay, as in AdamW"`
	Shift   float64 `option:"shift" help:"the most that a training image is moved, as a share of its side"`
	Distort float64 `option:"distort" help:"the most that a training image is turned (in radians), scaled and sheared"`
	Grey    float64 `option:"grey" help:"the share of colour images that are turned grey at the start of a cycle; none are at its end"`
	Flip    bool    `option:"flip" help:"mirror half of the training images from left to right"`
}

var defaults = options{Network: network.Auto, Rate: 0.01, Decay: 0.05, Shift: 0.05, Distort: 0.1}

// These are for networks that find things anywhere in an image. They may have to learn from a few
// labelled images, which they would otherwise know by their layout, and scenes by their colours too.
// A picture keeps its colours, since a small patch of one may be all that shows its class.
var (
	pictureDefaults = options{Network: network.Auto, Rate: defaults.Rate, Decay: defaults.Decay, Shift: 0.12, Distort: 0.2}
	sceneDefaults   = options{Network: network.Auto, Rate: defaults.Rate, Decay: defaults.Decay, Shift: 0.12, Distort: 0.2, Grey: 0.8}
)

// readOptions lays the user's options over the given ones.
func readOptions(config *sdk.Config, o options) (options, error) {
	o.Network = nil // or the decoder would insist on a string
	if err := config.Decode(&o); err != nil {
		return o, err
	}
	return o, errors.Join(
		within("rate", o.Rate, 1e-9, 1), within("batch", float64(o.Batch), 0, 4096), within("decay", o.Decay, 0, 1),
		within("shift", o.Shift, 0, 0.5), within("distort", o.Distort, 0, 0.5), within("grey", o.Grey, 0, 1),
	)
}

func within(name string, value, least, most float64) error {
	if value >= least && value <= most {
		return nil
	}
	return mistake.Errorf("%s is %v, but must be from %v to %v", name, value, least, most)
}

func (o *options) preset(effort sdk.Effort) (network.Preset, error) {
	switch choice := o.Network.(type) {
	case nil:
		return network.FindPreset(network.Auto, effort)
	case string:
		return network.FindPreset(choice, effort)
	default:
		layers, err := network.ParseLayers(choice)
		if err != nil {
			return nil, mistake.Errorf("network: %w", err)
		}
		return func(*sdk.CreateRequest, bool) []network.Layer { return layers }, nil
	}
}

// batch grows with the square root of a cycle's length, so that a short one has enough steps.
func (o *options) batch(cycle sdk.Cycle) int {
	if o.Batch > 0 {
		return o.Batch
	}
	size := 8
	for size < 128 && cycle.Total >= 96*size*size {
		size *= 2
	}
	return size
}

// rate rises for the first part of a cycle and falls for the rest (Smith and Topin, 2019), in straight lines.
func (o *options) rate(progress float64) float64 {
	const rise = 0.15
	return o.Rate * min(progress/rise, (1-progress)/(1-rise))
}
