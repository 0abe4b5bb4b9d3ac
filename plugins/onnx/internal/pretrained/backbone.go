package pretrained

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"example.com/abl/plugins/nn"
	"example.com/abl/sdk"
	"example.com/abl/sdk/items"
	"example.com/abl/sdk/network"
	"example.com/abl/sdk/onnx"
	"example.com/abl/sdk/vectors"
)

// The files of a backbone, beside that of its head.
const (
	BackboneFile   = "backbone.onnx"
	componentsFile = "components.onnx" // unless the head reads the whole embedding
)

// A backbone gives a frozen model's embeddings to a head, as if they were the items.
type backbone struct {
	sdk.Perceiver // the head
	holder
	components holder // has no model if the head reads the whole embedding
}

// NewBackbone takes a configured nn as its head.
func NewBackbone(env *Env, head sdk.Perceiver) sdk.Exporter {
	return &backbone{head, holder{env: env}, holder{env: env}}
}

func (b *backbone) Create(ctx context.Context, req *sdk.CreateRequest) (err error) {
	if err := b.create(ctx, req, embedding); err != nil {
		return err
	}
	if err := b.findComponents(ctx, req); err != nil {
		return err
	}
	embedded := *req
	if embedded.Items, err = b.embed(ctx, req.Items, req.Rows); err != nil {
		return err
	}
	return b.Perceiver.Create(ctx, &embedded)
}

func (b *backbone) findComponents(ctx context.Context, req *sdk.CreateRequest) error {
	b.components.drop()
	count := componentsFor(b.env.Options.Components, len(req.Rows), vectors.Sum(req.Heads), b.frozen.width)
	if count == 0 {
		return nil
	}
	b.env.Log.Info("the head reads principal components", "components", count, "embedding", b.frozen.width)
	set, err := b.frozen.outputs(ctx, req.Items, req.Rows)
	if err != nil {
		return err
	}
	file, err := items.Open(set)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	model, err := projection(file, req.Rows, count)
	if err != nil {
		return err
	}
	model.OpsetImport = b.frozen.model.OpsetImport // so that the two can share a file
	onnx.AddNote(model, formatNote, format)
	return b.components.hold(model, nil)
}

// embed returns the set that the head reads in place of the items.
func (b *backbone) embed(ctx context.Context, set items.Set, rows []int32) (items.Set, error) {
	set, err := b.frozen.outputs(ctx, set, rows)
	if err != nil || b.components.frozen == nil {
		return set, err
	}
	return b.components.frozen.outputs(ctx, set, rows)
}

// embedding averages a tensor that has positions over them: a map's pixels, or a Transformer's tokens.
func embedding(sample glimpse) (ending, error) {
	shape := sample.Shape
	average := func(width int, order ...int) (ending, error) {
		return ending{width, func(g *onnx.Graph, x onnx.Value) onnx.Value {
			return g.Op("Flatten", g.Op("GlobalAveragePool", g.Op("Transpose", x, onnx.Ints("perm", order...))))
		}}, nil
	}
	switch rank := len(shape); {
	case rank <= 2 || rank == 3 && shape[2] == 1:
		return ending{len(sample.Floats) / shape[0], flatten}, nil
	case rank == 3:
		return average(shape[2], 0, 2, 1)
	case rank == 4 && shape[1] == shape[2] && shape[2] != shape[3]:
		return average(shape[3], 0, 3, 1, 2)
	case rank == 4:
		return average(shape[1], 0, 1, 2, 3)
	}
	return ending{}, fmt.Errorf("a tensor of the shape %v cannot be an embedding; name another as output", shape)
}

func flatten(g *onnx.Graph, x onnx.Value) onnx.Value { return g.Op("Flatten", x) }

func (b *backbone) Train(ctx context.Context, req *sdk.TrainRequest) (_ *sdk.TrainResponse, err error) {
	embedded := *req
	if embedded.Items, err = b.embed(ctx, req.Items, req.Rows); err != nil {
		return nil, err
	}
	return b.Perceiver.Train(ctx, &embedded)
}

func (b *backbone) Predict(ctx context.Context, req *sdk.PredictRequest) (_ *sdk.PredictResponse, err error) {
	embedded := *req
	if embedded.Items, err = b.embed(ctx, req.Items, req.Rows); err != nil {
		return nil, err
	}
	return b.Perceiver.Predict(ctx, &embedded)
}

func (b *backbone) Save(ctx context.Context, folder string) error {
	if b.components.frozen != nil {
		if err := b.components.frozen.save(filepath.Join(folder, componentsFile)); err != nil {
			return err
		}
	}
	return errors.Join(b.frozen.save(filepath.Join(folder, BackboneFile)), b.Perceiver.Save(ctx, folder))
}

func (b *backbone) Load(ctx context.Context, folder string) error {
	if err := b.load(filepath.Join(folder, BackboneFile)); err != nil {
		return err
	}
	path := filepath.Join(folder, componentsFile)
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		b.components.drop()
	} else if err := b.components.load(path); err != nil {
		return err
	}
	return b.Perceiver.Load(ctx, folder)
}

func (b *backbone) Export(ctx context.Context, file string) error {
	head, err := b.head(ctx)
	if err != nil {
		return err
	}
	g := onnx.NewGraph()
	embeddings, err := g.Include(b.frozen.model, g.Input(onnx.Inputs(b.frozen.model)[0]), outputName)
	if err == nil && b.components.frozen != nil {
		embeddings, err = g.Include(b.components.frozen.model, embeddings, outputName)
	}
	if err != nil {
		return err
	}
	model, err := g.Classify(head, embeddings)
	if err != nil {
		return err
	}
	return onnx.Write(file, model)
}

func (b *backbone) head(ctx context.Context) (*network.Model, error) {
	folder, err := os.MkdirTemp(b.env.Scratch, "head")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	if err := b.Perceiver.Save(ctx, folder); err != nil {
		return nil, err
	}
	return network.Load(filepath.Join(folder, nn.ModelFile))
}
