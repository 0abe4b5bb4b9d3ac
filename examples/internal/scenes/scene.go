// Package scenes draws the synthetic pictures of abductive subconcept learning (Han et al., 2023).
// The authors published neither code nor data, so these are reconstructions from their text.
//
// A scene is proposed at random, and its facts are then measured from its geometry. Proposals that
// are too close to call at this resolution are thrown away.
package scenes

import (
	"image"
	"image/color"
	"image/draw"
	"math"
	"math/rand/v2"

	"github.com/lucasb-eyer/go-colorful"
	"github.com/paulmach/orb"
	"github.com/paulmach/orb/planar"
	"golang.org/x/image/vector"
)

// Side is the height and width of a picture, in pixels.
const Side = 32

// A Scene is shapes on a black ground, and the subconcepts that hold of them.
type Scene struct {
	Facts    map[string]bool
	shapes   []shape
	colours  []color.Color
	outlined bool // rather than filled
}

// dice make the choices of a scene.
type dice struct{ *rand.Rand }

func (d dice) between(low, high float64) float64 { return low + (high-low)*d.Float64() }

func (d dice) chance(p float64) bool { return d.Float64() < p }

func (d dice) oneOf(forms ...*form) *form { return forms[d.IntN(len(forms))] }

// faults decides which conditions a scene breaks: none if it is positive, and otherwise at least one.
func (d dice) faults(positive bool, conditions ...*bool) {
	if positive {
		return
	}
	for _, broken := range conditions {
		*broken = d.chance(0.2)
	}
	*conditions[d.IntN(len(conditions))] = true
}

// place moves the shapes together to anywhere in the picture, and reports whether they fit.
func (d dice) place(shapes ...shape) ([]shape, bool) {
	const border = 1
	box := shapes[0].ring.Bound()
	for _, s := range shapes {
		box = box.Union(s.ring.Bound())
	}
	width, height := extent(box)
	right := d.between(border, Side-border-width) - box.Min[0]
	down := d.between(border, Side-border-height) - box.Min[1]
	placed := make([]shape, len(shapes))
	for i, s := range shapes {
		placed[i] = s.moved(right, down)
	}
	return placed, max(width, height) <= Side-2*border
}

// The hues are cut into twelve bands, and a palette is some of them.
type palette []float64

var (
	allHues  = palette{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}
	evenHues = palette{0, 2, 4, 6, 8, 10}
	oddHues  = palette{1, 3, 5, 7, 9, 11}
)

// colours takes each from another band, so that shapes which touch can be told apart.
func (d dice) colours(count int, bands palette) []color.Color {
	list := make([]color.Color, count)
	for i, band := range d.Perm(len(bands))[:count] {
		list[i] = colorful.Hsv(30*(bands[band]+d.between(0.25, 0.75)), d.between(0.5, 1), d.between(0.65, 1))
	}
	return list
}

// Draw paints the scene, with smooth edges.
func (s Scene) Draw() *image.RGBA {
	picture := image.NewRGBA(image.Rect(0, 0, Side, Side))
	draw.Draw(picture, picture.Rect, image.Black, image.Point{}, draw.Src)
	var pen vector.Rasterizer
	for i, shape := range s.shapes {
		pen.Reset(Side, Side)
		if s.outlined {
			stroke(&pen, shape.ring)
		} else {
			fill(&pen, shape.ring)
		}
		pen.Draw(picture, picture.Rect, image.NewUniform(s.colours[i]), image.Point{})
	}
	return picture
}

func fill(pen *vector.Rasterizer, ring orb.Ring) {
	pen.MoveTo(float32(ring[0][0]), float32(ring[0][1]))
	for _, corner := range ring[1:] {
		pen.LineTo(float32(corner[0]), float32(corner[1]))
	}
	pen.ClosePath()
}

const strokeWidth = 1.2

// stroke lays a thin rectangle along each edge, since the rasterizer only fills.
func stroke(pen *vector.Rasterizer, ring orb.Ring) {
	for i, to := range ring[1:] {
		from := ring[i]
		edge := rectangle.sized(planar.Distance(from, to)+strokeWidth/2, strokeWidth)
		fill(pen, edge.turned(math.Atan2(to[1]-from[1], to[0]-from[0])).moved((from[0]+to[0])/2, (from[1]+to[1])/2).ring)
	}
}
