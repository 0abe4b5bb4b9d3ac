package sdktest

import (
	"cmp"
	"encoding/binary"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"

	"example.com/abl/sdk"
	"example.com/abl/sdk/items"
)

// An item has five bands. One of the first three is bright, and so is one of the last two: those are its two labels.
const (
	bands        = 5
	trainingRows = 90
	testRows     = 30
	passes       = 8
)

var allRows = func() (rows []int32) {
	for row := range int32(trainingRows + testRows) {
		rows = append(rows, row)
	}
	return rows
}()

// taught has a 1 for each bright band.
func taught(row int32) []float32 {
	target := make([]float32, bands)
	target[row%3], target[3+row%2] = 1, 1
	return target
}

func drawItems(shape items.Shape, stored items.Type) (data []byte) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, row := range allRows {
		target := taught(row)
		for i := range shape.Size() {
			band := i / shape.Width % shape.Height * bands / shape.Height
			if shape.IsVector() {
				band = i * bands / shape.Channels
			}
			if value := 200*target[band] + 50*random.Float32(); stored == items.Uint8 {
				data = append(data, byte(value))
			} else {
				data = binary.LittleEndian.AppendUint32(data, math.Float32bits(value))
			}
		}
	}
	return data
}

// A model is a perceiver with the items that it learns.
type model struct {
	sdk.Perceiver
	t     *trial
	items items.Set
}

func (t *trial) modelOf(backend sdk.Backend, shape items.Shape, stored items.Type) *model {
	set := items.Set{Path: filepath.Join(must(t.tempDir()), "items"), Count: len(allRows), Shape: shape, Type: stored}
	succeed(os.WriteFile(set.Path, drawItems(shape, stored), 0o600))
	return &model{backend.(sdk.Perceiver), t, set}
}

// newModel returns an untrained model of images.
func (t *trial) newModel(backend sdk.Backend) *model {
	m := t.modelOf(backend, cmp.Or(t.Images, items.Shape{Channels: 1, Height: 28, Width: 28}), items.Uint8)
	succeed(m.create())
	return m
}

func (m *model) create() error {
	return m.Create(m.t.ctx, &sdk.CreateRequest{Items: m.items, Rows: allRows[:trainingRows], Heads: []int{3, 2}, Seed: 1})
}

// train makes a whole cycle of so many passes.
func (m *model) train(passes int, target func(row int32) []float32) *model {
	for done := range passes {
		m.pass(done, passes, target)
	}
	return m
}

func (m *model) pass(done, passes int, target func(row int32) []float32) {
	req := &sdk.TrainRequest{
		Items: m.items, Targets: sdk.Matrix{Columns: len(target(0))}, Seed: uint64(done),
		Cycle: sdk.Cycle{Done: done * trainingRows, Total: passes * trainingRows},
	}
	for _, row := range rand.New(rand.NewPCG(req.Seed, 0)).Perm(trainingRows) {
		req.Rows, req.Targets.Values = append(req.Rows, int32(row)), append(req.Targets.Values, target(int32(row))...)
	}
	must(m.Train(m.t.ctx, req))
}

func (m *model) predict(rows []int32) sdk.Matrix {
	return must(m.Predict(m.t.ctx, &sdk.PredictRequest{Items: m.items, Rows: rows})).Probabilities
}

func (m *model) expectLearned() {
	likeliest := func(p []float32) [2]int {
		return [2]int{slices.Index(p, slices.Max(p[:3])), slices.Index(p[3:], slices.Max(p[3:]))}
	}
	rows, right := allRows[trainingRows:], 0
	p := m.predict(rows)
	for i, row := range rows {
		if likeliest(p.Row(i)) == likeliest(taught(row)) {
			right++
		}
	}
	expect(right >= testRows*9/10, "it gets %d of %d easy items right", right, testRows)
}
