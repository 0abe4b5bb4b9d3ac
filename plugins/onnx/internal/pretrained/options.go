package pretrained

import (
	"maps"
	"slices"
	"strings"

	"example.com/abl/sdk/mistake"
)

// Options say how to use a model file. A saved model has them built in.
type Options struct {
	Model      string    `option:"model" names:"path" scope:"local" help:"an ONNX file to build on; for a text encoder, its folder"`
	Use        string    `option:"use" scope:"local" help:"backbone, to train a head on the model's embeddings; or classifier, to take its output as it is"`
	Output     string    `option:"output" scope:"local" help:"the model's tensor to read; by default a classifier's first output, and what a backbone's last linear layer reads"`
	Preprocess string    `option:"preprocess" scope:"local" help:"what pixels become: auto, imagenet, unit (0 to 1), signed (-1 to 1) or none"`
	Mean       []float64 `option:"mean" scope:"local" help:"subtracted from each channel once pixels run from 0 to 1, in place of preprocess"`
	Std        []float64 `option:"std" scope:"local" help:"divides each channel after that"`
	BGR        bool      `option:"bgr" scope:"local" help:"give the model blue, green, red"`
	Size       int       `option:"size" scope:"local" help:"the side to scale images to, for a model that takes any; 0 leaves them as they are"`
	Components int       `option:"components" scope:"local" help:"principal components of the embedding that the head reads; 0 chooses by the number of items"`
}

const (
	auto         = "auto"
	asBackbone   = "backbone"
	asClassifier = "classifier"
	longestSide  = 4096
)

// Defaults are the options that the user did not set.
var Defaults = Options{Use: asBackbone, Preprocess: auto}

// A scaling turns a channel's value into (value/unit - mean) / std. One mean or std serves all channels.
type scaling struct {
	unit      float64
	mean, std []float64
}

const brightest = 255

var scalings = map[string]scaling{
	"imagenet": {brightest, []float64{0.485, 0.456, 0.406}, []float64{0.229, 0.224, 0.225}},
	"unit":     {brightest, []float64{0}, []float64{1}},
	"signed":   {brightest, []float64{0.5}, []float64{0.5}},
	"none":     {1, []float64{0}, []float64{1}},
}

// Check refuses options that no model could honour.
func (o *Options) Check() error {
	choices := append([]string{auto}, slices.Sorted(maps.Keys(scalings))...)
	switch {
	case o.Use != asBackbone && o.Use != asClassifier:
		return mistake.Errorf("use is %q, but must be %s or %s", o.Use, asBackbone, asClassifier)
	case !slices.Contains(choices, o.Preprocess):
		return mistake.Errorf("preprocess is %q, but must be one of %s", o.Preprocess, strings.Join(choices, ", "))
	case o.Preprocess != auto && len(o.Mean)+len(o.Std) > 0:
		return mistake.Errorf("give either preprocess, or mean and std")
	case slices.ContainsFunc(o.Std, func(std float64) bool { return std <= 0 }):
		return mistake.Errorf("std is %v, but must be positive", o.Std)
	case o.Components < 0 || o.Components > 0 && o.IsClassifier():
		return mistake.Errorf("components is %d, but must be 0, or for a backbone a positive number", o.Components)
	case o.Size < 0 || o.Size == 1 || o.Size > longestSide:
		return mistake.Errorf("size is %d, but must be 0, or from 2 to %d", o.Size, longestSide)
	}
	return nil
}

// IsClassifier reports whether the model is used without a head.
func (o *Options) IsClassifier() bool { return o.Use == asClassifier }
