// Package pretrained perceives with the user's own ONNX model: as a classifier, or as a backbone
// under a head that is trained. The model itself never changes.
package pretrained

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"

	"github.com/hashicorp/go-hclog"

	"example.com/abl/plugins/internal/mapped"
	"example.com/abl/plugins/onnx/internal/ort"
	"example.com/abl/sdk"
	"example.com/abl/sdk/items"
	"example.com/abl/sdk/mistake"
	"example.com/abl/sdk/onnx"
	"example.com/abl/sdk/vectors"
)

// An Env is what the backend was configured with.
type Env struct {
	Log     hclog.Logger
	Runtime *ort.Runtime
	Options Options
	Scratch string
}

// mostItems bounds the batch that a model may insist on.
const mostItems = 4096

// A frozen model takes unscaled items, preprocessing being part of it, and gives a row for each.
// It is run once on an item, and its rows are kept in files.
type frozen struct {
	env     *Env
	model   *onnx.Model
	saved   string       // a file that holds the model, if there is one
	session *ort.Session // made when it is first needed
	input   items.Shape
	width   int
	batch   int

	items  mapped.Items
	caches map[items.Set]*cache
}

func freeze(e *Env, model *onnx.Model) (*frozen, error) {
	inputs, outputs := onnx.Inputs(model), onnx.Outputs(model)
	if len(inputs) != 1 || len(outputs) != 1 || len(inputs[0].Shape) < 2 || len(outputs[0].Shape) != 2 || outputs[0].Shape[1] < 1 {
		return nil, errors.New("it does not turn a batch of items into rows")
	}
	shape := append(inputs[0].Shape, 1, 1)
	f := &frozen{
		env: e, model: model, caches: map[items.Set]*cache{},
		input: items.Shape{Channels: shape[1], Height: shape[2], Width: shape[3]}, width: outputs[0].Shape[1], batch: shape[0],
	}
	if f.batch > mostItems || slices.Min(shape[1:]) < 1 {
		return nil, fmt.Errorf("it takes batches of the shape %v", inputs[0].Shape)
	}
	if f.batch == onnx.Any {
		size, _ := strconv.Atoi(onnx.Note(model, sizeNote))
		f.batch = e.Runtime.BatchSize(max(f.input.Size(), size))
	}
	return f, nil
}

// save links to the last checkpoint's file where it can, since the model is large and never changes.
func (f *frozen) save(path string) error {
	if f.saved == "" || os.Link(f.saved, path) != nil {
		if err := onnx.Write(path, f.model); err != nil {
			return err
		}
	}
	f.saved = path
	return nil
}

func (f *frozen) close() {
	f.session.Close()
	for _, c := range f.caches {
		_ = os.Remove(c.Path)
	}
}

// outputs returns a set of vectors in which the rows hold what the model makes of those items.
func (f *frozen) outputs(ctx context.Context, set items.Set, rows []int32) (items.Set, error) {
	file, err := f.items.Open(set, rows, f.input)
	if err != nil {
		return items.Set{}, err
	}
	c, err := f.cacheOf(set)
	if err != nil {
		return items.Set{}, err
	}
	missing := slices.DeleteFunc(slices.Clone(rows), func(row int32) bool { return c.filled[row] })
	if len(missing) == 0 {
		return c.Set, nil
	}
	slices.Sort(missing)
	return c.Set, f.compute(ctx, file, slices.Compact(missing), c)
}

func (f *frozen) cacheOf(set items.Set) (*cache, error) {
	source, err := os.Stat(set.Path)
	if err != nil {
		return nil, err
	}
	if c := f.caches[set]; c != nil {
		if !os.SameFile(c.source, source) {
			c.source = source
			clear(c.filled)
		}
		return c, nil
	}
	file, err := os.CreateTemp(f.env.Scratch, "outputs")
	if err != nil {
		return nil, err
	}
	c := &cache{source: source, filled: make([]bool, set.Count)}
	c.Set = items.Set{Path: file.Name(), Count: set.Count, Shape: items.Shape{Channels: f.width, Height: 1, Width: 1}, Type: items.Float32}
	f.caches[set] = c
	return c, errors.Join(file.Truncate(int64(set.Count)*c.rowBytes()), file.Close())
}

// compute fills in some rows of a cache, which are sorted.
func (f *frozen) compute(ctx context.Context, from *items.File, rows []int32, into *cache) (err error) {
	if f.session == nil {
		if f.session, err = f.env.Runtime.Load(f.model); err != nil {
			return mistake.Errorf("%s cannot load the model: %w", f.env.Runtime.Library, err)
		}
	}
	file, err := os.OpenFile(into.Path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	batches, buffers := slices.Collect(slices.Chunk(rows, f.batch)), make([]ort.Tensor, f.env.Runtime.Threads)
	err = f.env.Runtime.Share(ctx, len(batches), func(worker, i int) error {
		buffers[worker] = fill(buffers[worker].Floats, from, batches[i], f.batch)
		outputs, err := f.run(ctx, buffers[worker], batches[i])
		if err != nil {
			return err
		}
		return into.write(file, batches[i], outputs)
	})
	return errors.Join(err, file.Close())
}

// run returns the outputs for the rows with which a batch starts.
func (f *frozen) run(ctx context.Context, batch ort.Tensor, rows []int32) (outputs sdk.Matrix, err error) {
	results, err := f.session.Run(ctx, batch)
	if err != nil {
		return outputs, err
	}
	if !slices.Equal(results[0].Shape, []int{f.batch, f.width}) {
		return outputs, mistake.Errorf("the model gave the shape %v for %d items, and not %d values for each", results[0].Shape, f.batch, f.width)
	}
	values := results[0].Floats[:len(rows)*f.width]
	if i := slices.IndexFunc(values, vectors.NotFinite); i >= 0 {
		return outputs, mistake.Errorf("the model gives a value that is not finite for item %d; check the option preprocess", rows[i/f.width])
	}
	return sdk.Matrix{Columns: f.width, Values: values}, nil
}

// fill makes a batch of so many items in the buffer: the rows, and then blank ones.
func fill(buffer []float32, file *items.File, rows []int32, count int) ort.Tensor {
	size := file.Shape.Size()
	buffer = slices.Grow(buffer[:0], count*size)[:count*size]
	for i, row := range rows {
		item := buffer[i*size:][:size]
		if file.Type == items.Float32 {
			copy(item, file.Floats(int(row)))
			continue
		}
		for j, value := range file.Bytes(int(row))[:size] {
			item[j] = float32(value)
		}
	}
	clear(buffer[len(rows)*size:])
	return ort.Floats(buffer, onnx.Batch(count, file.Shape)...)
}
