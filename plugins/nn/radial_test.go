package nn

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"example.com/abl/sdk"
	"example.com/abl/sdk/items"
	"example.com/abl/sdk/network"
)

var radialPreset = map[string]any{"network": "radial"}

// rings makes points on two circles about one centre, which no line divides.
func rings(t *testing.T, count int, seed uint64) *dataset {
	random := rand.New(rand.NewPCG(seed, 1))
	var values []float32
	for i := range count {
		sin, cos := math.Sincos(2 * math.Pi * random.Float64())
		radius := float64(1 + i%2)
		values = append(values, float32(radius*sin), float32(1000+100*radius*cos), 5)
	}
	return store(t, items.Shape{Channels: 3, Height: 1, Width: 1}, items.Float32, 2, values)
}

func TestARadialLayerLearnsACurvedBoundary(t *testing.T) {
	seen, unseen := rings(t, 61, 1), rings(t, 61, 2)
	p := seen.create(t, 2, radialPreset)
	train(t, p, seen.lesson(0, 3000, 3000))
	res := unseen.predict(t, p)
	for row := range unseen.rows {
		if belief := res.Probabilities.Row(row)[row%2]; belief < 0.5 {
			t.Errorf("item %d gets %v for its class", row, belief)
		}
	}
	if res.Embeddings.Columns != len(seen.rows)/3 {
		t.Errorf("%d items gave %d centres", len(seen.rows), res.Embeddings.Columns)
	}
	folder, loaded := t.TempDir(), configured(t, 1, nil)
	must(t, p.Save(t.Context(), folder))
	must(t, loaded.Load(t.Context(), folder))
	if !reflect.DeepEqual(unseen.predict(t, loaded), res) {
		t.Error("the loaded model predicts otherwise")
	}
}

func TestNoCentreIsATrainingItem(t *testing.T) {
	for _, count := range []int{4, 5, 61, 1500} {
		random, values := rand.New(rand.NewPCG(3, 1)), make([]float32, 16*count)
		for i := range values {
			values[i] = random.Float32()
		}
		seen := store(t, items.Shape{Channels: 16, Height: 1, Width: 1}, items.Float32, 2, values)
		p := seen.create(t, 1, radialPreset).(*perceiver)
		file, err := items.Open(seen.set)
		must(t, err)
		item := make([]float32, seen.set.Shape.Size())
		for row := range count {
			p.feeder.readVector(item, file, row)
			for centre := range slices.Chunk(p.executor.Model().Weights[network.RadialCentres], len(item)) {
				if slices.EqualFunc(centre, item, func(a, b float32) bool { return math.Abs(float64(a-b)) < 1e-3 }) {
					t.Fatalf("the model holds item %d of %d", row, count)
				}
			}
		}
		must(t, file.Close())
	}
}

func TestARadialLayerNeedsNoDistinctItems(t *testing.T) {
	same := store(t, items.Shape{Channels: 2, Height: 1, Width: 1}, items.Float32, 2, make([]float32, 2*50))
	for _, rows := range [][]int32{nil, same.rows[:1], same.rows} {
		p := configured(t, 1, radialPreset)
		must(t, p.Create(t.Context(), &sdk.CreateRequest{Items: same.set, Rows: rows, Heads: []int{2}}))
		if loss := train(t, p, same.lesson(0, 200, 200)); math.Abs(loss-math.Ln2) > 0.1 {
			t.Errorf("with %d rows, the loss is %v", len(rows), loss)
		}
	}
}
