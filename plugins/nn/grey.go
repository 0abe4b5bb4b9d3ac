package nn

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"

	"example.com/abl/sdk"
	"example.com/abl/sdk/items"
)

// Turning images grey stops a network from knowing a few labelled ones by their colours. It would
// ruin a head that is about colour, so such a head is not taught by the grey images.

// A tint weighs red, green and blue.
type tint [3]float32

// tint draws the weights by which a colour image is turned grey, or nil to leave it in colour.
func (o *options) tint(shape items.Shape, progress float64, source *rand.PCG) *tint {
	const faintest, strongest = 0.4, 1.3
	if o.Grey == 0 || shape.IsVector() || shape.Channels != len(tint{}) {
		return nil
	}
	random := rand.New(source)
	if random.Float64() >= o.Grey*(1-progress*progress) {
		return nil
	}
	var weights tint
	for i := range weights {
		weights[i] = faintest + (strongest-faintest)*random.Float32()
	}
	return &weights
}

// planes are the standardised red, green and blue of an image.
type planes [3][]float32

func (p *planes) extremes() (darkest, brightest float32) {
	return min(slices.Min(p[0]), slices.Min(p[1]), slices.Min(p[2])), max(slices.Max(p[0]), slices.Max(p[1]), slices.Max(p[2]))
}

// drain gives each pixel its strongest weighted channel, so that a thing stands out from the ground
// whatever its hue. A mean of the channels would leave pure blue at a third of white.
func (p *planes) drain(grey []float32, weights *tint) {
	darkest, brightest := p.extremes()
	onDark := brightest >= -darkest // the ground is what lies near the mean
	for i := range grey {
		red, green, blue := weights[0]*p[0][i], weights[1]*p[1][i], weights[2]*p[2][i]
		if onDark {
			grey[i] = max(red, green, blue)
		} else {
			grey[i] = min(red, green, blue)
		}
	}
}

const levels = 3 // of each channel, in a palette

// A palette has 1 for each coarse colour that fills more than a speck of an image.
type palette [levels * levels * levels]float64

func (p *planes) palette() (shown palette) {
	const speck = 0.01
	darkest, brightest := p.extremes()
	scale := levels / max(brightest-darkest, 1)
	level := func(value float32) int { return min(int((value-darkest)*scale), levels-1) }
	var counts [len(shown)]int
	for i := range p[0] {
		counts[(level(p[0][i])*levels+level(p[1][i]))*levels+level(p[2][i])]++
	}
	for colour, count := range counts {
		if float64(count) > speck*float64(len(p[0])) {
			shown[colour] = 1
		}
	}
	return shown
}

// spareColourHeads returns the targets without those of heads about colour for the grey images.
// If every head is about colour, it leaves all images in colour instead.
func (p *perceiver) spareColourHeads(req *sdk.TrainRequest, file *items.File, changes []variation) sdk.Matrix {
	if !slices.ContainsFunc(changes, func(change variation) bool { return change.grey != nil }) {
		return req.Targets
	}
	sample, spared := p.samplePalettes(req, file), 0
	targets := sdk.Matrix{Columns: req.Targets.Columns, Values: slices.Clone(req.Targets.Values)}
	for from, to := range p.heads {
		if !sample.predicts(from, to) {
			continue
		}
		spared++
		for i, change := range changes {
			if change.grey != nil {
				clear(targets.Row(i)[from:to])
			}
		}
	}
	if spared < len(p.description.Heads) {
		return targets
	}
	for i := range changes {
		changes[i].grey = nil
	}
	return req.Targets
}

// A paletteSample is the palettes and targets of some different images.
type paletteSample struct {
	palettes []palette
	targets  [][]float32
}

func (p *perceiver) samplePalettes(req *sdk.TrainRequest, file *items.File) (sample paletteSample) {
	const enough = 256
	var colours planes
	seen := map[int32]bool{}
	for i := 0; i < len(req.Rows) && len(seen) < enough; i++ {
		if row := req.Rows[i]; !seen[row] {
			seen[row] = true
			p.feeder.readPlanes(&colours, file, int(row))
			sample.palettes, sample.targets = append(sample.palettes, colours.palette()), append(sample.targets, req.Targets.Row(i))
		}
	}
	return sample
}

// predicts reports whether one of a head's classes goes with some colour, strongly and by more than
// chance. Among a few images it errs towards yes, which costs less than a wrong no.
func (s paletteSample) predicts(from, to int) bool {
	const weakest, certain, deviations = 0.3, 0.5, 3.5 // two correlations, and standard errors
	count := len(s.targets)
	bar := min(max(deviations/math.Sqrt(float64(count)), weakest), certain)
	shown, shares, weights := make([]float64, count), make([]float64, count), make([]float64, count)
	for class := from; class < to; class++ {
		for colour := range len(palette{}) {
			for i, target := range s.targets {
				weights[i] = 0
				for _, part := range target[from:to] {
					weights[i] += float64(part)
				}
				shown[i], shares[i] = s.palettes[i][colour], float64(target[class])/max(weights[i], 1e-9)
			}
			if math.Abs(stat.Correlation(shown, shares, weights)) > bar {
				return true
			}
		}
	}
	return false
}
