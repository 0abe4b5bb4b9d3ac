package pretrained

import (
	"errors"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"example.com/abl/sdk/items"
	"example.com/abl/sdk/onnx"
)

const (
	itemsPerComponent = 16
	plenty            = 2048 // items, from which a head gets the whole embedding
	sampleForAxes     = 512  // items
)

// componentsFor says how many principal components a head gets, or 0 for the whole embedding.
// A head with as many inputs as there are items learns each item by heart. It then finds every
// unlabelled one new, and explains any target without a new class.
func componentsFor(chosen, rows, classes, width int) int {
	count := chosen
	if chosen == 0 && rows < plenty {
		count = max(rows/itemsPerComponent, 2*classes)
	}
	if count >= min(width, rows, sampleForAxes) {
		return 0
	}
	return count
}

// projection returns the model that takes embeddings to the first principal components of some of them.
func projection(embeddings *items.File, rows []int32, count int) (*onnx.Model, error) {
	width := embeddings.Shape.Size()
	sample := mat.NewDense(min(len(rows), sampleForAxes), width, nil)
	for i := range sample.RawMatrix().Rows {
		for j, value := range embeddings.Floats(int(rows[i*len(rows)/sample.RawMatrix().Rows])) {
			sample.Set(i, j, float64(value))
		}
	}
	var analysis stat.PC
	if !analysis.PrincipalComponents(sample, nil) {
		return nil, errors.New("the embeddings' principal components could not be found")
	}
	var axes mat.Dense
	analysis.VectorsTo(&axes)
	weights := make([]float32, width*count)
	for i := range weights {
		weights[i] = float32(axes.At(i/count, i%count))
	}
	g := onnx.NewGraph()
	x := g.Input(onnx.Port{Name: onnx.ItemsName, Type: onnx.Float32, Shape: []int{onnx.Any, width}})
	g.Output(onnx.Port{Name: outputName, Type: onnx.Float32, Shape: []int{onnx.Any, count}}, g.Op("MatMul", x, g.Floats(weights, width, count)))
	return g.Model(), nil
}
