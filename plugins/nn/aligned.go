package nn

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.com/abl/sdk/items"
)

// aligned reports whether images have their thing in about the same place: whether the ink of two
// of them correlates, on average, as that of cropped and centred things does.
func aligned(file *items.File, rows []int32) bool {
	const enough, weakest = 64, 0.3
	count := min(len(rows), enough)
	if file.Shape.IsVector() || count < 2 {
		return false
	}
	area := file.Shape.Height * file.Shape.Width
	ink, sum, own := make([]float64, area), make([]float64, area), 0.0
	for i := range count {
		if row := int(rows[i*len(rows)/count]); file.Type == items.Float32 {
			readInk(ink, file.Floats(row))
		} else {
			readInk(ink, file.Bytes(row))
		}
		floats.Add(sum, ink)
		own += floats.Dot(ink, ink)
	}
	return (floats.Dot(sum, sum)-own)/float64(count*(count-1)) >= weakest
}

// readInk measures how far each pixel is from the first, which stands for the ground. The result
// has mean 0, and length 1 unless the image is blank.
func readInk[T byte | float32](ink []float64, image []T) {
	clear(ink)
	for plane := range slices.Chunk(image, len(ink)) {
		for i, value := range plane {
			ink[i] += math.Abs(float64(value) - float64(plane[0]))
		}
	}
	floats.AddConst(-floats.Sum(ink)/float64(len(ink)), ink)
	if length := floats.Norm(ink, 2); length > 0 {
		floats.Scale(1/length, ink)
	}
}
