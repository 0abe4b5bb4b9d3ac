// Package nn is the default perception backend: convolutional, residual, dense and radial networks,
// trained on the processor with Adam and a one-cycle learning rate.
package nn

import (
	"context"
	"errors"
	"path/filepath"
	"slices"

	"github.com/hashicorp/go-hclog"

	"example.com/abl/plugins/internal/kernel"
	"example.com/abl/plugins/internal/mapped"
	"example.com/abl/sdk"
	"example.com/abl/sdk/items"
	"example.com/abl/sdk/mistake"
	"example.com/abl/sdk/network"
)

// ModelFile is the name under which a model is saved in its folder.
const ModelFile = "model.safetensors"

var (
	errNotConfigured = errors.New("nn is not configured yet")
	errNoModel       = errors.New("nn has no model yet: call Create or Load first")
)

type perceiver struct {
	log         hclog.Logger
	options     options
	forPictures options
	forScenes   options
	preset      network.Preset
	set         kernel.Set
	threads     int

	execute     func(*network.Model) (Executor, error)
	executor    Executor
	description network.Description // of its model
	feeder      *feeder
	items       mapped.Items
}

// New returns the backend.
func New(log hclog.Logger) sdk.Perceiver {
	p := &perceiver{log: log}
	p.execute = p.onKernels
	return p
}

func (*perceiver) Describe(context.Context) (*sdk.Description, error) {
	return &sdk.Description{
		Name: "nn", Version: sdk.Version, Service: sdk.Perception,
		Summary:      "Convolutional and dense networks, trained on the processor",
		Options:      sdk.OptionsOf(defaults),
		Capabilities: []sdk.Capability{sdk.Embeds, sdk.Grows, sdk.Exports},
		Device:       "cpu",
	}, nil
}

func (p *perceiver) Configure(_ context.Context, config *sdk.Config) error {
	options, err := readOptions(config, defaults)
	if err != nil {
		return err
	}
	if p.forPictures, err = readOptions(config, pictureDefaults); err != nil {
		return err
	}
	if p.forScenes, err = readOptions(config, sceneDefaults); err != nil {
		return err
	}
	preset, err := options.preset(config.Effort)
	if err != nil {
		return err
	}
	p.options, p.preset, p.set, p.threads = options, preset, kernel.Available()[0], max(config.Threads, 1)
	return nil
}

func (p *perceiver) Create(_ context.Context, req *sdk.CreateRequest) error {
	if p.preset == nil {
		return errNotConfigured
	}
	file, err := p.items.Open(req.Items, req.Rows, req.Items.Shape)
	if err != nil {
		return err
	}
	layers := p.preset(req, aligned(file, req.Rows))
	description := network.Description{Input: req.Items.Shape, Layers: slices.Clone(layers), Heads: slices.Clone(req.Heads)}
	if most := max(len(req.Rows)/centreItems, 1); description.Centres() > most {
		description.Layers[0].Radial = most
	}
	model, err := network.New(description, req.Seed)
	if err != nil {
		return mistake.Errorf("network: %w", err)
	}
	standardise(model, file, req.Rows)
	if model.Centres() > 0 {
		if err := placeCentres(p.set, model, file, req.Rows, req.Seed); err != nil {
			return err
		}
	}
	return p.adopt(model)
}

func (p *perceiver) adopt(model *network.Model) error {
	executor, err := p.execute(model)
	if err != nil {
		return err
	}
	p.executor, p.description, p.feeder = executor, model.Description, newFeeder(p.set, model, p.threads)
	p.log.Debug("network ready", "layers", hclog.Fmt("%+v", model.Layers), "heads", model.Heads, "kernels", p.set.Name())
	return nil
}

// open returns items for the feeder to read.
func (p *perceiver) open(set items.Set, rows []int32) (*items.File, error) {
	file, err := p.items.Open(set, rows, p.description.Input)
	if err == nil && p.feeder.radial != nil {
		p.feeder.radial.turnTo(file)
	}
	return file, err
}

func (p *perceiver) Grow(_ context.Context, req *sdk.GrowRequest) error {
	if p.executor == nil {
		return errNoModel
	}
	model, err := p.executor.Model().Grow(req)
	if err != nil {
		return err
	}
	return p.adopt(model)
}

func (p *perceiver) Save(_ context.Context, folder string) error {
	if p.executor == nil {
		return errNoModel
	}
	return p.executor.Model().Save(filepath.Join(folder, ModelFile))
}

func (p *perceiver) Load(_ context.Context, folder string) error {
	if p.preset == nil {
		return errNotConfigured
	}
	model, err := network.Load(filepath.Join(folder, ModelFile))
	if err != nil {
		return err
	}
	return p.adopt(model)
}
