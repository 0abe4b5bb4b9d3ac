package sdk

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"example.com/abl/sdk/internal/pb"
	"example.com/abl/sdk/items"
	"example.com/abl/sdk/mistake"
)

type perceptionServer struct {
	pb.UnsafePerceptionServer
	backend Perceiver
}

type perceptionClient struct {
	backendClient
	rpc   pb.PerceptionClient
	text  pb.TextClient
	heads []int // classes in each; unknown for a model that was loaded
}

func encodeItems(s items.Set) *pb.Items {
	return &pb.Items{
		Path: []byte(s.Path), Count: int64(s.Count), Type: string(s.Type),
		Channels: int64(s.Shape.Channels), Height: int64(s.Shape.Height), Width: int64(s.Shape.Width),
	}
}

func decodeItems(s *pb.Items) items.Set {
	return items.Set{
		Path: string(s.Path), Count: int(s.Count), Type: items.Type(s.Type),
		Shape: items.Shape{Channels: int(s.Channels), Height: int(s.Height), Width: int(s.Width)},
	}
}

func (c *perceptionClient) Create(ctx context.Context, req *CreateRequest) error {
	err := send(ctx, c.backendClient, c.rpc.Create,
		&pb.CreateRequest{Items: encodeItems(req.Items), Rows: req.Rows, Heads: narrow(req.Heads), Seed: req.Seed, Labels: int64(req.Labels)})
	if err == nil {
		c.heads = slices.Clone(req.Heads)
	}
	return err
}

func (s perceptionServer) Create(ctx context.Context, req *pb.CreateRequest) (*pb.Empty, error) {
	return &pb.Empty{}, s.backend.Create(ctx,
		&CreateRequest{Items: decodeItems(req.Items), Rows: req.Rows, Heads: widen(req.Heads), Seed: req.Seed, Labels: int(req.Labels)})
}

func (c *perceptionClient) Grow(ctx context.Context, req *GrowRequest) error {
	err := send(ctx, c.backendClient, c.rpc.Grow, &pb.GrowRequest{Head: int64(req.Head), Origins: narrow(req.From), Seed: req.Seed})
	if err == nil && req.Head < len(c.heads) {
		c.heads[req.Head] = len(req.From)
	}
	return err
}

func (s perceptionServer) Grow(ctx context.Context, req *pb.GrowRequest) (*pb.Empty, error) {
	return &pb.Empty{}, s.backend.Grow(ctx, &GrowRequest{Head: int(req.Head), From: widen(req.Origins), Seed: req.Seed})
}

// Train is never split, since that would move the bounds of the backend's batches.
func (c *perceptionClient) Train(ctx context.Context, req *TrainRequest) (*TrainResponse, error) {
	return call(ctx, c.backendClient, c.rpc.Train, &pb.TrainRequest{
		Items: encodeItems(req.Items), Rows: req.Rows, Targets: encodeMatrix(req.Targets),
		CycleDone: int64(req.Cycle.Done), CycleTotal: int64(req.Cycle.Total), Seed: req.Seed,
	}, func(reply *pb.TrainResponse) (*TrainResponse, error) {
		return &TrainResponse{Loss: reply.Loss}, blameDivergence(checkFinite("the loss", reply.Loss))
	})
}

func (s perceptionServer) Train(ctx context.Context, req *pb.TrainRequest) (*pb.TrainResponse, error) {
	resp, err := s.backend.Train(ctx, &TrainRequest{
		Items: decodeItems(req.Items), Rows: req.Rows, Targets: decodeMatrix(req.Targets),
		Cycle: Cycle{Done: int(req.CycleDone), Total: int(req.CycleTotal)}, Seed: req.Seed,
	})
	if err != nil {
		return nil, err
	}
	return &pb.TrainResponse{Loss: resp.Loss}, nil
}

// blameDivergence words a number that is not finite as what it nearly always means in a network.
func blameDivergence(err error) error {
	if err == nil {
		return nil
	}
	return mistake.Errorf("the network diverged (%w); lower its learning rate, or look for extreme values in the items", err)
}

// typicalRow stands for the size of a predicted row, which is not known before the reply.
const typicalRow = 512

func (c *perceptionClient) Predict(ctx context.Context, req *PredictRequest) (*PredictResponse, error) {
	all := &PredictResponse{}
	for _, classes := range c.heads {
		all.Probabilities.Columns += classes
	}
	err := inPieces(req.Rows, func(int32) int { return typicalRow }, func(rows []int32) error {
		_, err := call(ctx, c.backendClient, c.rpc.Predict, &pb.PredictRequest{Items: encodeItems(req.Items), Rows: rows, Embed: req.Embed},
			func(reply *pb.PredictResponse) (any, error) { return nil, all.extend(reply, len(rows), req.Embed) })
		return err
	})
	if err != nil {
		return nil, err
	}
	return all, nil
}

func (p *PredictResponse) extend(reply *pb.PredictResponse, rows int, embed bool) error {
	err := cmp.Or(
		p.Probabilities.extend("probabilities", decodeMatrix(reply.Probabilities), rows),
		blameDivergence(checkFinite("probabilities", reply.Probabilities.GetValues()...)),
		checkProbabilities("probabilities", reply.Probabilities.GetValues()))
	if err != nil || !embed {
		return err
	}
	return cmp.Or(
		p.Embeddings.extend("embeddings", decodeMatrix(reply.Embeddings), rows),
		checkFinite("embeddings", reply.Embeddings.GetValues()...))
}

// extend adds so many rows. They set the width of a matrix that has none yet.
func (m *Matrix) extend(what string, more Matrix, rows int) error {
	m.Columns = cmp.Or(m.Columns, max(more.Columns, 0))
	if rows == 0 {
		return checkCount(what, len(more.Values), 0)
	}
	if more.Rows() != rows || len(more.Values) != rows*more.Columns {
		return fmt.Errorf("%d %s in %d columns, expected %d rows", len(more.Values), what, more.Columns, rows)
	}
	m.Values = appendPiece(m.Values, more.Values)
	return checkCount("columns of "+what, more.Columns, m.Columns)
}

func (s perceptionServer) Predict(ctx context.Context, req *pb.PredictRequest) (*pb.PredictResponse, error) {
	resp, err := s.backend.Predict(ctx, &PredictRequest{Items: decodeItems(req.Items), Rows: req.Rows, Embed: req.Embed})
	if err != nil {
		return nil, err
	}
	return &pb.PredictResponse{Probabilities: encodeMatrix(resp.Probabilities), Embeddings: encodeMatrix(resp.Embeddings)}, nil
}

func (c *perceptionClient) Save(ctx context.Context, folder string) error {
	return send(ctx, c.backendClient, c.rpc.Save, &pb.Folder{Path: []byte(folder)})
}

func (s perceptionServer) Save(ctx context.Context, folder *pb.Folder) (*pb.Empty, error) {
	return &pb.Empty{}, s.backend.Save(ctx, string(folder.Path))
}

func (c *perceptionClient) Load(ctx context.Context, folder string) error {
	c.heads = nil
	return send(ctx, c.backendClient, c.rpc.Load, &pb.Folder{Path: []byte(folder)})
}

func (s perceptionServer) Load(ctx context.Context, folder *pb.Folder) (*pb.Empty, error) {
	return &pb.Empty{}, s.backend.Load(ctx, string(folder.Path))
}

func (c *perceptionClient) Export(ctx context.Context, file string) error {
	return send(ctx, c.backendClient, c.rpc.Export, &pb.File{Path: []byte(file)})
}

func (s perceptionServer) Export(ctx context.Context, file *pb.File) (*pb.Empty, error) {
	exporter, ok := s.backend.(Exporter)
	if !ok {
		return nil, errors.New("the backend has no method Export")
	}
	return &pb.Empty{}, exporter.Export(ctx, string(file.Path))
}
