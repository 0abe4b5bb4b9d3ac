// Package onnx is the perception backend that runs on ONNX Runtime, and so on a GPU. It trains
// nn's networks, builds on a model of the user's, and embeds texts.
package onnx

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/hashicorp/go-hclog"

	"example.com/abl/plugins/nn"
	"example.com/abl/plugins/onnx/internal/ort"
	"example.com/abl/plugins/onnx/internal/pretrained"
	"example.com/abl/plugins/onnx/internal/sentence"
	"example.com/abl/plugins/onnx/internal/step"
	"example.com/abl/sdk"
	"example.com/abl/sdk/network"
)

var errNotConfigured = errors.New("onnx is not configured yet")

// A Backend passes each call to whichever of three perceivers has the present model.
type Backend struct {
	// Exporter is that one. Until there is a model it is the network, which says so.
	sdk.Exporter
	network, backbone, classifier sdk.Exporter

	log      hclog.Logger
	settings *settings
	runtime  *ort.Runtime
	executor *step.Executor
	encoder  *sentence.Encoder
	announce sync.Once
}

// New returns the backend.
func New(log hclog.Logger) *Backend {
	b := &Backend{log: log}
	b.network = nn.NewOn(log, b.execute)
	b.Exporter = b.network
	return b
}

// Describe implements sdk.Backend.
func (b *Backend) Describe(ctx context.Context) (*sdk.Description, error) {
	d, err := b.network.Describe(ctx)
	if err != nil {
		return nil, err
	}
	d.Name, d.Summary = "onnx", "nn's networks on a GPU, or a model of your own, on ONNX Runtime"
	d.Options = slices.Concat(sdk.OptionsOf(defaults), sdk.OptionsOf(pretrained.Defaults), d.Options)
	d.Capabilities = append(d.Capabilities, sdk.EmbedsText)
	if d.Device = ""; b.runtime != nil {
		d.Device, d.Runtime = b.runtime.Device.String(), b.runtime.Library.String()
	}
	return d, nil
}

// Configure implements sdk.Backend.
func (b *Backend) Configure(ctx context.Context, config *sdk.Config) error {
	s, err := readSettings(config)
	if err != nil {
		return err
	}
	head := nn.New(b.log)
	if err := cmp.Or(b.network.Configure(ctx, &s.network), head.Configure(ctx, s.forHead())); err != nil {
		return err
	}
	if b.runtime, err = ort.Open(ctx, ort.Settings{Library: s.Library, Device: s.Device, Threads: config.Threads}); err != nil {
		return err
	}
	env := &pretrained.Env{Log: b.log, Runtime: b.runtime, Options: s.model, Scratch: config.Scratch}
	b.settings, b.backbone, b.classifier = s, pretrained.NewBackbone(env, head), pretrained.NewClassifier(env, b)
	return nil
}

func (b *Backend) execute(model *network.Model) (nn.Executor, error) {
	next, err := step.New(b.runtime, model)
	if err != nil {
		return nil, err
	}
	if b.executor != nil {
		b.executor.Close()
	}
	b.executor = next
	return next, nil
}

// Create implements sdk.Perceiver.
func (b *Backend) Create(ctx context.Context, req *sdk.CreateRequest) error {
	if b.runtime == nil {
		return errNotConfigured
	}
	b.announce.Do(func() {
		if b.runtime.NoGPU != nil {
			b.log.Warn("no GPU can be used, so the device is cpu: " + b.runtime.NoGPU.Error())
		}
	})
	chosen := b.backbone
	if b.settings.model.Model == "" {
		chosen = b.network
	} else if b.settings.model.IsClassifier() {
		chosen = b.classifier
	}
	return b.adopt(chosen, chosen.Create(ctx, req))
}

// Load goes by what the folder holds, not by the options, which a finished run leaves out.
func (b *Backend) Load(ctx context.Context, folder string) error {
	if b.runtime == nil {
		return errNotConfigured
	}
	has := func(file string) bool {
		_, err := os.Stat(filepath.Join(folder, file))
		return err == nil
	}
	chosen := b.network
	if has(pretrained.BackboneFile) {
		chosen = b.backbone
	} else if has(pretrained.ClassifierFile) {
		chosen = b.classifier
	}
	return b.adopt(chosen, chosen.Load(ctx, folder))
}

// adopt turns to a perceiver, unless it failed to get a model.
func (b *Backend) adopt(chosen sdk.Exporter, err error) error {
	if err == nil {
		b.Exporter = chosen
	}
	return err
}

// EmbedText implements sdk.TextEmbedder.
func (b *Backend) EmbedText(ctx context.Context, texts []string) (_ sdk.Matrix, err error) {
	if b.runtime == nil {
		return sdk.Matrix{}, errNotConfigured
	}
	if b.encoder == nil {
		if b.encoder, err = b.openEncoder(ctx); err != nil {
			return sdk.Matrix{}, err
		}
	}
	return b.encoder.Embed(ctx, texts)
}

func (b *Backend) openEncoder(ctx context.Context) (_ *sentence.Encoder, err error) {
	folder := b.settings.model.Model
	if folder == "" {
		if folder, err = sentence.Fetch(ctx, b.log, b.settings.Hub); err != nil {
			return nil, err
		}
	}
	return sentence.Open(b.runtime, folder)
}
