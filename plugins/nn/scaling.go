package nn

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"example.com/abl/sdk/items"
	"example.com/abl/sdk/network"
)

// farthest bounds a feature's standardised training values. One that is rarely set would otherwise outweigh the rest.
const farthest = 5

// standardise sets the model to give each channel of the rows mean 0 and variance 1.
// Images have so many values that an evenly spaced sample of them is enough.
func standardise(model *network.Model, file *items.File, rows []int32) {
	if len(rows) == 0 {
		return
	}
	const enough = 1 << 18
	area := file.Shape.Height * file.Shape.Width
	sample := min(len(rows), max(enough/area, 64))
	values := make([]float64, sample*area)
	for channel := range file.Shape.Channels {
		for i := range sample {
			readChannel(values[i*area:][:area], file, int(rows[i*len(rows)/sample]), channel)
		}
		mean, deviation := stat.PopMeanStdDev(values, nil)
		if file.Shape.IsVector() {
			deviation = max(deviation, (floats.Max(values)-mean)/farthest, (mean-floats.Min(values))/farthest)
		}
		if deviation <= 1e-7*math.Abs(mean)+1e-30 {
			deviation = max(math.Abs(mean), 1) // the channel is constant, but for rounding
		}
		model.Weights[network.InputMean][channel] = float32(mean)
		model.Weights[network.InputScale][channel] = float32(1 / deviation)
	}
}

func readChannel(into []float64, file *items.File, row, channel int) {
	if file.Type == items.Float32 {
		convert(into, file.Floats(row)[channel*len(into):])
	} else {
		convert(into, file.Bytes(row)[channel*len(into):])
	}
}

func convert[T byte | float32](into []float64, values []T) {
	for i := range into {
		into[i] = float64(values[i])
	}
}
