package pretrained

import (
	"context"
	"slices"
	"strconv"

	"google.golang.org/protobuf/proto"

	"example.com/abl/plugins/internal/mapped"
	"example.com/abl/sdk"
	"example.com/abl/sdk/mistake"
	"example.com/abl/sdk/onnx"
)

// The metadata of a saved model.
const (
	formatNote = "abl.format"
	format     = "1"
	sizeNote   = "abl.size" // the values that preprocessing makes of an item, which decide the batch
)

// A holder has one frozen model at a time.
type holder struct {
	env    *Env
	frozen *frozen
	heads  []int // that it was created for; nil if it was loaded

	sampled mapped.Items
}

// An ending turns the tensor that is read into rows of some width.
type ending struct {
	width int
	add   func(*onnx.Graph, onnx.Value) onnx.Value
}

// create reads the user's model, and lets end choose its ending from a sample of the tensor.
// It keeps a model that was made for the same purpose, with its outputs: a cold start creates many.
func (h *holder) create(ctx context.Context, req *sdk.CreateRequest, end func(glimpse) (ending, error)) error {
	if h.heads != nil && slices.Equal(h.heads, req.Heads) && h.frozen.input == req.Items.Shape {
		return nil
	}
	file, err := h.sampled.Open(req.Items, req.Rows, req.Items.Shape)
	if err != nil {
		return err
	}
	s, err := h.env.read(req.Items, req.Heads)
	if err != nil {
		return err
	}
	model, err := s.finish(ctx, h.env.Runtime, file, req.Rows, end)
	if err == nil {
		onnx.AddNote(model, formatNote, format)
		onnx.AddNote(model, sizeNote, strconv.Itoa(s.shape.Size()))
		err = h.hold(model, slices.Clone(req.Heads))
	}
	if err != nil {
		return h.env.blame(err)
	}
	return nil
}

func (h *holder) load(path string) error {
	model, err := onnx.Read(path)
	if err != nil {
		return err
	}
	// The loop goes back to earlier heads often, and the outputs took long to compute.
	if h.frozen != nil && proto.Equal(model, h.frozen.model) {
		return nil
	}
	if stored := onnx.Note(model, formatNote); stored != format {
		return mistake.Errorf("%s has format %q, and this version of abl reads format %s", path, stored, format)
	}
	if err := h.hold(model, nil); err != nil {
		return mistake.Errorf("%s is not a usable model: %w", path, err)
	}
	return nil
}

func (h *holder) hold(model *onnx.Model, heads []int) error {
	next, err := freeze(h.env, model)
	if err != nil {
		return err
	}
	h.drop()
	h.frozen, h.heads = next, heads
	return nil
}

func (h *holder) drop() {
	if h.frozen != nil {
		h.frozen.close()
	}
	h.frozen, h.heads = nil, nil
}
