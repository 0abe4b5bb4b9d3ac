// Package separate gives each concept a network of its own, with any perception backend.
package separate

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"example.com/abl/sdk"
	"example.com/abl/sdk/mistake"
)

const (
	format    = 1
	headsFile = "heads.json"
)

// Networks is a Perceiver whose every head is the model of another backend. The backends, of one
// plugin and already configured, work in turn, since each may use all the threads.
type Networks struct {
	sdk.Backend // the first of the parts
	parts       []sdk.Perceiver
	heads       []int
}

type stored struct {
	Format int   `json:"format"`
	Heads  []int `json:"heads"`
}

// Join takes a backend for each head.
func Join(parts []sdk.Perceiver) *Networks { return &Networks{Backend: parts[0], parts: parts} }

// seedOf keeps the networks from starting alike.
func seedOf(seed uint64, head int) uint64 { return seed + uint64(head)*0x9e3779b97f4a7c15 }

// Create implements sdk.Perceiver.
func (n *Networks) Create(ctx context.Context, req *sdk.CreateRequest) error {
	if len(req.Heads) != len(n.parts) {
		return fmt.Errorf("%d networks cannot serve %d heads", len(n.parts), len(req.Heads))
	}
	n.heads = slices.Clone(req.Heads)
	for head, part := range n.parts {
		own := *req
		own.Heads, own.Seed = req.Heads[head:head+1], seedOf(req.Seed, head)
		if err := part.Create(ctx, &own); err != nil {
			return err
		}
	}
	return nil
}

// Grow implements sdk.Perceiver.
func (n *Networks) Grow(ctx context.Context, req *sdk.GrowRequest) error {
	own := *req
	own.Head, n.heads[req.Head] = 0, len(req.From)
	return n.parts[req.Head].Grow(ctx, &own)
}

// Train implements sdk.Perceiver.
func (n *Networks) Train(ctx context.Context, req *sdk.TrainRequest) (*sdk.TrainResponse, error) {
	total, first := &sdk.TrainResponse{}, 0
	for head, width := range n.heads {
		own := *req
		own.Targets, own.Seed = sdk.NewMatrix(len(req.Rows), width), seedOf(req.Seed, head)
		for row := range req.Rows {
			copy(own.Targets.Row(row), req.Targets.Row(row)[first:])
		}
		response, err := n.parts[head].Train(ctx, &own)
		if err != nil {
			return nil, err
		}
		total.Loss, first = total.Loss+response.Loss, first+width
	}
	return total, nil
}

// Predict implements sdk.Perceiver. An embedding holds those of all the networks.
func (n *Networks) Predict(ctx context.Context, req *sdk.PredictRequest) (*sdk.PredictResponse, error) {
	var probabilities, embeddings []sdk.Matrix
	for _, part := range n.parts {
		response, err := part.Predict(ctx, req)
		if err != nil {
			return nil, err
		}
		probabilities, embeddings = append(probabilities, response.Probabilities), append(embeddings, response.Embeddings)
	}
	return &sdk.PredictResponse{Probabilities: sideBySide(probabilities), Embeddings: sideBySide(embeddings)}, nil
}

func sideBySide(parts []sdk.Matrix) (whole sdk.Matrix) {
	for _, part := range parts {
		whole.Columns += part.Columns
	}
	whole.Values = slices.Grow(whole.Values, whole.Columns*parts[0].Rows())
	for row := range parts[0].Rows() {
		for _, part := range parts {
			whole.Values = append(whole.Values, part.Row(row)...)
		}
	}
	return whole
}

// Save implements sdk.Perceiver, with a numbered folder for each network.
func (n *Networks) Save(ctx context.Context, folder string) error {
	for head, part := range n.parts {
		own := filepath.Join(folder, strconv.Itoa(head))
		if err := os.MkdirAll(own, 0o777); err != nil {
			return err
		}
		if err := part.Save(ctx, own); err != nil {
			return err
		}
	}
	text, err := json.Marshal(stored{format, n.heads})
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(folder, headsFile), text, 0o644)
}

// Load implements sdk.Perceiver.
func (n *Networks) Load(ctx context.Context, folder string) error {
	path := filepath.Join(folder, headsFile)
	text, err := os.ReadFile(path)
	if err != nil {
		return mistake.Mark(err)
	}
	var saved stored
	if err = json.Unmarshal(text, &saved); saved.Format > format {
		return mistake.Errorf("%s has format %d, and this version of abl reads format %d", path, saved.Format, format)
	}
	if err != nil || saved.Format != format || len(saved.Heads) != len(n.parts) || slices.Min(saved.Heads) < 1 {
		return mistake.Errorf("%s is damaged", path)
	}
	n.heads = saved.Heads
	for head, part := range n.parts {
		if err := part.Load(ctx, filepath.Join(folder, strconv.Itoa(head))); err != nil {
			return err
		}
	}
	return nil
}
