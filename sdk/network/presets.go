package network

import (
	"maps"
	"slices"
	"strings"

	"example.com/abl/sdk"
	"example.com/abl/sdk/items"
	"example.com/abl/sdk/mistake"
)

// A Preset chooses layers for the model that is asked for. Images are aligned if they all have
// their thing in about the same place.
type Preset func(req *sdk.CreateRequest, aligned bool) []Layer

// Auto names the preset that suits the effort, the items and the heads.
const Auto = "auto"

var presets = map[string]func(input items.Shape) []Layer{
	"small":    family{channels: []int{8, 16, 32, 64}, hidden: 128}.layers,
	"medium":   family{channels: []int{16, 48, 64, 96}, hidden: 128}.layers,
	"large":    family{channels: []int{32, 48, 96, 128}, hidden: 256, doubled: true}.layers,
	"lenet":    lenet,
	"picture":  picture,
	"scene":    scene,
	"resnet32": resnet32,
	"wide": func(items.Shape) []Layer {
		return []Layer{{Conv: 32, Pad: true, Pool: 2}, {Conv: 64, Pad: true, Pool: 2}, {Dense: 128}}
	},
	"dense":  func(items.Shape) []Layer { return []Layer{{Dense: 256}, {Dense: 128}} },
	"radial": func(items.Shape) []Layer { return []Layer{{Radial: 400}} },
	"linear": func(items.Shape) []Layer { return nil },
}

// FindPreset returns the preset of that name.
func FindPreset(name string, effort sdk.Effort) (Preset, error) {
	if name == Auto {
		return func(req *sdk.CreateRequest, aligned bool) []Layer {
			return presets[choose(req, aligned, effort)](req.Items.Shape)
		}, nil
	}
	if layers, ok := presets[name]; ok {
		return func(req *sdk.CreateRequest, _ bool) []Layer { return layers(req.Items.Shape) }, nil
	}
	names := append([]string{Auto}, slices.Sorted(maps.Keys(presets))...)
	return nil, mistake.Errorf("unknown network %q (the presets are %s)%s", name, strings.Join(names, ", "), mistake.Suggest(name, names))
}

// choose takes several yes/no heads on an image to be subconcepts: things to find anywhere in it.
// Aligned images need fewer labels in a network that knows positions, and small ones are taken to be aligned.
func choose(req *sdk.CreateRequest, aligned bool, effort sdk.Effort) string {
	const largestGlyph = 32
	input, heads := req.Items.Shape, req.Heads
	yesOrNo := slices.DeleteFunc(slices.Clone(heads), func(classes int) bool { return classes != 2 })
	switch {
	case len(yesOrNo) > 1 && !input.IsVector():
		return "scene"
	case !aligned && max(input.Height, input.Width) > largestGlyph:
		return "picture"
	case suitsRadial(req):
		return "radial"
	case effort == sdk.Fast:
		return "small"
	case effort == sdk.Thorough:
		return "large"
	default:
		return "medium"
	}
}

// suitsRadial holds for one yes/no head on many features, when a few labels each stand for several items.
// A network would find some item in each example to learn by heart. With very many items to a label,
// those that matter would be too rare to be among the centres.
func suitsRadial(req *sdk.CreateRequest) bool {
	const manyFeatures, fewLabels, fewestItems, mostItems = 16, 1000, 3, 128
	input, labels, rows := req.Items.Shape, req.Labels, len(req.Rows)
	return slices.Equal(req.Heads, []int{2}) && input.IsVector() && input.Channels >= manyFeatures &&
		labels > 0 && labels <= fewLabels && rows >= fewestItems*labels && rows <= mostItems*labels
}

// stem is a first layer that shrinks an image by about the given factor.
func stem(channels, shrink int) Layer {
	if shrink >= 4 {
		return Layer{Conv: channels, Kernel: 5, Stride: 2, Pad: true, Pool: shrink / 2, Norm: true}
	}
	return Layer{Conv: channels, Pad: true, Pool: shrink, Norm: true}
}

// scene finds things wherever they lie in an unsegmented image. It has no hidden dense layer,
// which could learn a few labelled images by position.
func scene(input items.Shape) []Layer { return finder(input, 32) }

// picture tells what one thing is, wherever it lies. That takes a coarser map than a scene needs.
func picture(input items.Shape) []Layer { return append(finder(input, 16), Layer{Dense: 128}) }

// finder shrinks an image to about the given side at once, and then by halves until its last
// convolution sees about all of it. Each channel's strongest response is kept.
func finder(input items.Shape, largest int) []Layer {
	const smallest = 5 // the side after the last pooling
	side := max(input.Height, input.Width)
	shrink := max(side/largest, 2)
	layers := []Layer{stem(16, shrink)}
	for side /= shrink; side > smallest; side /= 2 {
		layers = append(layers, Layer{Conv: min(32*len(layers), 64), Pad: true, Pool: 2, Norm: true})
	}
	return append(layers, Layer{Conv: 64, Pad: true, Norm: true, Global: GlobalMax})
}

// resnet32 is the network of He et al. (2016) for 32x32 images. Its first layer shrinks larger ones to about that.
func resnet32(input items.Shape) []Layer {
	const side, blocks = 32, 5
	layers := []Layer{stem(16, max(input.Height, input.Width)/side)}
	for scale, channels := range []int{16, 32, 64} {
		layers = append(layers, Layer{Residual: channels, Stride: min(scale+1, 2)})
		layers = append(layers, slices.Repeat([]Layer{{Residual: channels}}, blocks-1)...)
	}
	layers[len(layers)-1].Global = GlobalMean
	return layers
}

// lenet is LeNet-5 as it is usually written today. It pads images that are too small for it.
func lenet(input items.Shape) []Layer {
	pad := min(input.Height, input.Width) < 16
	return []Layer{{Conv: 6, Kernel: 5, Pad: pad, Pool: 2}, {Conv: 16, Kernel: 5, Pad: pad, Pool: 2}, {Dense: 120}, {Dense: 84}}
}

// A family has a network for every shape of input.
type family struct {
	channels []int // at each scale; the last serves all further scales
	doubled  bool  // two convolutions at each scale but the first
	hidden   int
}

// layers pools an image and widens its channels until little is left of it.
func (f family) layers(input items.Shape) []Layer {
	if input.IsVector() {
		return []Layer{{Dense: f.hidden}, {Dense: f.hidden}}
	}
	const largest, smallest = 56, 7 // sides after the first pooling and after the last
	var layers []Layer
	height, width := input.Height, input.Width
	for scale := 0; scale < 2 || max(height, width) > smallest; scale++ {
		layer := Layer{Conv: f.channels[min(scale, len(f.channels)-1)], Kernel: 3, Pool: 2}
		switch side := max(height, width); {
		case scale > 0 && f.doubled:
			layers = append(layers, Layer{Conv: layer.Conv, Kernel: 3, Pad: true})
		case scale == 0 && side >= 3*largest:
			layer.Pool = side / largest
		case scale == 0 && side > 2*smallest:
			layer.Kernel = 5
		}
		// Padding costs time, and is only needed on small maps and where pooling would drop the edge.
		lost := layer.Kernel - 1
		layer.Pad = min(height, width) < 10+lost || (height-lost)%layer.Pool != 0 || (width-lost)%layer.Pool != 0
		if !layer.Pad {
			height, width = height-lost, width-lost
		}
		height, width = max(height/layer.Pool, 1), max(width/layer.Pool, 1)
		layers = append(layers, layer)
	}
	return append(layers, Layer{Dense: f.hidden})
}
