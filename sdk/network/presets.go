package network

import (
	"maps"
	"slices"

	"example.com/abl/sdk"
	"example.com/abl/sdk/items"
	"example.com/abl/sdk/mistake"
)

// A Preset chooses layers for items of some shape.
type Preset func(input items.Shape) []Layer

// Auto names the preset that suits the effort.
const Auto = "auto"

var presets = map[string]Preset{
	"small":  family{channels: 8, hidden: 128, convs: 1}.layers,
	"medium": family{channels: 16, hidden: 128, convs: 1}.layers,
	"large":  family{channels: 32, hidden: 256, convs: 2}.layers,
	"lenet":  lenet,
	"wide": func(items.Shape) []Layer {
		return []Layer{{Conv: 32, Pad: true, Pool: 2}, {Conv: 64, Pad: true, Pool: 2}, {Dense: 128}}
	},
	"dense":  func(items.Shape) []Layer { return []Layer{{Dense: 256}, {Dense: 128}} },
	"linear": func(items.Shape) []Layer { return nil },
}

// PresetNames lists the names that FindPreset knows.
func PresetNames() []string {
	return append([]string{Auto}, slices.Sorted(maps.Keys(presets))...)
}

// FindPreset returns the preset of that name.
func FindPreset(name string, effort sdk.Effort) (Preset, error) {
	if name == Auto {
		switch effort {
		case sdk.Fast:
			name = "small"
		case sdk.Thorough:
			name = "large"
		default:
			name = "medium"
		}
	}
	if preset, ok := presets[name]; ok {
		return preset, nil
	}
	return nil, mistake.Errorf("unknown network %q%s (the presets are %v)", name, mistake.Suggest(name, PresetNames()), PresetNames())
}

// lenet is LeNet-5 as it is usually written today. It pads images that are too small for it.
func lenet(input items.Shape) []Layer {
	pad := min(input.Height, input.Width) < 16
	return []Layer{{Conv: 6, Kernel: 5, Pad: pad, Pool: 2}, {Conv: 16, Kernel: 5, Pad: pad, Pool: 2}, {Dense: 120}, {Dense: 84}}
}

// A family has a network for every shape of input.
type family struct {
	channels int // of the first convolution
	convs    int // before each later pooling
	hidden   int
}

// layers halves an image and widens its channels until little is left of it.
func (f family) layers(input items.Shape) []Layer {
	if input.IsVector() {
		return []Layer{{Dense: f.hidden}, {Dense: f.hidden}}
	}
	layers := []Layer{{Conv: f.channels, Kernel: 5, Pad: true, Pool: 2}}
	channels := f.channels
	for side := max(input.Height, input.Width) / 2; side > 7; side /= 2 {
		channels = min(2*channels, 8*f.channels)
		for range f.convs - 1 {
			layers = append(layers, Layer{Conv: channels, Pad: true})
		}
		layers = append(layers, Layer{Conv: channels, Pad: true, Pool: 2})
	}
	return append(layers, Layer{Dense: f.hidden})
}
