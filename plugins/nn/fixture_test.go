package nn

import (
	"encoding/binary"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"github.com/hashicorp/go-hclog"

	"example.com/abl/sdk"
	"example.com/abl/sdk/items"
)

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// A dataset has items whose class is their row, modulo the number of classes.
type dataset struct {
	set     items.Set
	rows    []int32
	classes int
}

func store[T byte | float32](tb testing.TB, shape items.Shape, kind items.Type, classes int, values []T) *dataset {
	tb.Helper()
	d := &dataset{classes: classes, set: items.Set{
		Path: filepath.Join(tb.TempDir(), "items"), Count: len(values) / shape.Size(), Shape: shape, Type: kind,
	}}
	data, err := binary.Append(nil, binary.LittleEndian, values)
	must(tb, err)
	must(tb, os.WriteFile(d.set.Path, data, 0o600))
	for row := range d.set.Count {
		d.rows = append(d.rows, int32(row))
	}
	return d
}

// stripes makes noisy images whose class is the spacing of their vertical stripes.
func stripes(tb testing.TB, shape items.Shape, count, classes int) *dataset {
	tb.Helper()
	random := rand.New(rand.NewPCG(1, 1))
	pixels := make([]byte, count*shape.Size())
	for i := range pixels {
		pixels[i] = byte(random.IntN(128))
		if i%shape.Width%(2+i/shape.Size()%classes) == 0 {
			pixels[i] += 127
		}
	}
	return store(tb, shape, items.Uint8, classes, pixels)
}

// lesson asks for the given part of a cycle that passes over the rows again and again.
func (d *dataset) lesson(done, count, total int) *sdk.TrainRequest {
	req := &sdk.TrainRequest{Items: d.set, Targets: sdk.NewMatrix(count, d.classes), Cycle: sdk.Cycle{Done: done, Total: total}, Seed: 7}
	for i := range count {
		row := (done + i) % len(d.rows)
		req.Rows = append(req.Rows, int32(row))
		req.Targets.Row(i)[row%d.classes] = 1
	}
	return req
}

func configured(tb testing.TB, threads int, options map[string]any) sdk.Perceiver {
	tb.Helper()
	p := New(hclog.NewNullLogger())
	must(tb, p.Configure(tb.Context(), &sdk.Config{Options: options, Effort: sdk.Fast, Threads: threads}))
	return p
}

func (d *dataset) create(tb testing.TB, threads int, options map[string]any) sdk.Perceiver {
	tb.Helper()
	p := configured(tb, threads, options)
	must(tb, p.Create(tb.Context(), &sdk.CreateRequest{Items: d.set, Rows: d.rows, Heads: []int{d.classes}, Seed: 3}))
	return p
}

func train(tb testing.TB, p sdk.Perceiver, req *sdk.TrainRequest) float64 {
	tb.Helper()
	res, err := p.Train(tb.Context(), req)
	must(tb, err)
	return res.Loss
}

func (d *dataset) predict(tb testing.TB, p sdk.Perceiver) *sdk.PredictResponse {
	tb.Helper()
	res, err := p.Predict(tb.Context(), &sdk.PredictRequest{Items: d.set, Rows: d.rows, Embed: true})
	must(tb, err)
	return res
}
