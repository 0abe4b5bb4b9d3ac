package nn

import (
	"math"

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
	sample := make([]int32, min(len(rows), max(enough/area, 64)))
	for i := range sample {
		sample[i] = rows[i*len(rows)/len(sample)]
	}
	spreads := make([]spread, file.Shape.Channels)
	for i, row := range sample {
		if file.Ahead(sample, i); file.Type == items.Float32 {
			tally(spreads, file.Floats(int(row)))
		} else {
			tally(spreads, file.Bytes(int(row)))
		}
	}
	for channel, s := range spreads {
		deviation := math.Sqrt(s.squares / s.count)
		if file.Shape.IsVector() {
			deviation = max(deviation, (s.most-s.mean)/farthest, (s.mean-s.least)/farthest)
		}
		if deviation <= 1e-7*math.Abs(s.mean)+1e-30 {
			deviation = max(math.Abs(s.mean), 1) // the channel is constant, but for rounding
		}
		model.Weights[network.InputMean][channel] = float32(s.mean)
		model.Weights[network.InputScale][channel] = float32(1 / deviation)
	}
}

// A spread sums up a channel's values in one pass (Welford, 1962), since the items may not fit in memory.
type spread struct{ count, mean, squares, least, most float64 }

func tally[T byte | float32](spreads []spread, item []T) {
	area := len(item) / len(spreads)
	for channel := range spreads {
		for _, value := range item[channel*area:][:area] {
			spreads[channel].add(float64(value))
		}
	}
}

func (s *spread) add(value float64) {
	if s.count == 0 || value < s.least {
		s.least = value
	}
	if s.count == 0 || value > s.most {
		s.most = value
	}
	s.count++
	step := value - s.mean
	s.mean += step / s.count
	s.squares += step * (value - s.mean)
}
