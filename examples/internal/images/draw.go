package images

import (
	"context"
	"math"
	"math/rand/v2"

	"golang.org/x/sync/errgroup"
)

// side is the height and width of a drawn image, in pixels.
const side = 28

// Draw makes images of some symbols, so many of each for training and for testing,
// by distorting fonts.
func Draw(ctx context.Context, symbols []rune, training, testing int, seed uint64) (*Set, error) {
	count := len(symbols) * (training + testing)
	set := &Set{
		Height: side, Width: side, Training: len(symbols) * training,
		Pixels: make([]byte, count*side*side), Labels: make([]byte, count),
	}
	var group errgroup.Group
	for class, symbol := range symbols {
		group.Go(func() error {
			glyphs, err := glyphsOf(symbol)
			if err != nil {
				return err
			}
			random := rand.New(rand.NewPCG(seed, uint64(class)))
			for index := class; index < count && ctx.Err() == nil; index += len(symbols) {
				set.Labels[index] = byte(class)
				randomHand(random).write(set.Image(index), glyphs[random.IntN(len(glyphs))], random)
			}
			return ctx.Err()
		})
	}
	return set, group.Wait()
}

// A hand is one way to distort a glyph. It maps the pixel (x, y) to the point column[x] + row[y],
// which is an affine map plus waves that bend and stretch the strokes. Lengths are the glyph's.
type hand struct {
	column, row [side]point
	thickening  float32
	softness    float32 // the width of a stroke's edge
	ink         float32
}

type point struct{ x, y float32 }

func randomHand(random *rand.Rand) *hand {
	between := func(low, high float64) float64 { return low + (high-low)*random.Float64() }
	sin, cos := math.Sincos(between(-0.25, 0.25))
	slant := between(-0.25, 0.25)
	down := between(2.2, 2.8) // glyph pixels to a pixel
	across := down * between(0.72, 1.15)
	return &hand{
		column:     wavyAxis(across*cos, across*sin, between),
		row:        wavyAxis(down*(slant*cos-sin), down*(slant*sin+cos), between),
		thickening: float32(between(-0.3, 1.8)),
		softness:   float32(between(2, 3.5)),
		ink:        float32(between(200, 255)),
	}
}

// wavyAxis lays out an axis of the image in steps of (dx, dy), off centre and with a ripple.
func wavyAxis(dx, dy float64, between func(low, high float64) float64) (axis [side]point) {
	centre := (side-1)/2.0 + between(-1.5, 1.5)
	heightX, phaseX := between(0, 3), between(0, 2*math.Pi)
	heightY, phaseY := between(0, 3), between(0, 2*math.Pi)
	frequency := between(0.2, 0.4)
	for i := range axis {
		step := float64(i) - centre
		axis[i] = point{
			x: float32(step*dx + heightX*math.Sin(step*frequency+phaseX)),
			y: float32(step*dy + heightY*math.Sin(step*frequency+phaseY)),
		}
	}
	return axis
}

func (h *hand) write(image []byte, digit *glyph, random *rand.Rand) {
	for y, row := range h.row {
		for x, column := range h.column {
			distance := digit.at(column.x+row.x, column.y+row.y)
			if cover := 0.5 + (h.thickening-distance)/h.softness; cover > 0 {
				grain := 1 - 0.25*random.Float32()
				image[y*side+x] = byte(min(cover, 1) * h.ink * grain)
			}
		}
	}
}
