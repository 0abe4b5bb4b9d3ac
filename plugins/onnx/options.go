package onnx

import (
	"cmp"
	"maps"
	"os"
	"slices"

	"example.com/abl/plugins/onnx/internal/pretrained"
	"example.com/abl/plugins/onnx/internal/sentence"
	"example.com/abl/sdk"
	"example.com/abl/sdk/mistake"
	"example.com/abl/sdk/network"
	"example.com/abl/sdk/onnx"
)

// options are those that are neither nn's nor a model's.
type options struct {
	Device  string `option:"device" scope:"local" help:"auto, cpu, cuda or cuda:N; auto takes the first GPU if it works, and else the processor"`
	Library string `option:"library" names:"path" scope:"local" runs:"code" help:"ONNX Runtime's shared library, or its folder; by default ABL_ONNXRUNTIME, or a search"`
	Hub     string `option:"hub" scope:"local" help:"the text encoder to download from Hugging Face, unless model gives a folder"`
}

var defaults = options{Device: "auto", Hub: "Xenova/all-MiniLM-L6-v2"}

// augmenting are nn's options that need the pixels, which a head never sees.
var augmenting = []string{"shift", "distort", "grey", "flip"}

// settings is the user's options, shared out.
type settings struct {
	options
	model   pretrained.Options
	network sdk.Config // for nn
}

func readSettings(config *sdk.Config) (*settings, error) {
	s := &settings{options: defaults, model: pretrained.Defaults, network: *config}
	s.network.Options = maps.Clone(config.Options)
	own, forModel := s.take(defaults), s.take(pretrained.Defaults)
	if err := cmp.Or(own.Decode(&s.options), forModel.Decode(&s.model), s.model.Check(), sentence.CheckName(s.Hub)); err != nil {
		return nil, err
	}
	if s.model.Model == "" {
		delete(forModel.Options, "model")
		return s, refuse(slices.Sorted(maps.Keys(forModel.Options)), "needs the option model")
	}
	if err := checkModel(s.model.Model); err != nil {
		return nil, err
	}
	unused := slices.Sorted(maps.Keys(s.network.Options))
	if s.model.IsClassifier() {
		return s, refuse(unused, "has no effect on a classifier, which is not trained")
	}
	unused = slices.DeleteFunc(unused, func(name string) bool { return !slices.Contains(augmenting, name) })
	return s, refuse(unused, "has no effect on a backbone, which looks at each item once")
}

// checkModel lets abl check find a damaged file. A folder is a text encoder's.
func checkModel(path string) error {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return nil
	}
	_, err := onnx.Read(path)
	return err
}

// forHead makes a head linear, unless the user asks for layers: a backbone has done their work.
func (s *settings) forHead() *sdk.Config {
	config := s.network
	if layers := config.Options["network"]; layers == nil || layers == network.Auto {
		config.Options = map[string]any{}
		maps.Copy(config.Options, s.network.Options)
		config.Options["network"] = "linear"
	}
	return &config
}

// take removes from nn's options those of a struct, and returns them.
func (s *settings) take(of any) *sdk.Config {
	taken := &sdk.Config{Options: map[string]any{}}
	for _, option := range sdk.OptionsOf(of) {
		if value, set := s.network.Options[option.Name]; set {
			taken.Options[option.Name] = value
			delete(s.network.Options, option.Name)
		}
	}
	return taken
}

func refuse(options []string, reason string) error {
	if len(options) == 0 {
		return nil
	}
	return mistake.Errorf("%s %s", options[0], reason)
}
