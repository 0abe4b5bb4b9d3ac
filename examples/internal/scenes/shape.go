package scenes

import (
	"math"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/planar"
	"github.com/paulmach/orb/project"
	"github.com/paulmach/orb/resample"
)

// A form is an outline that fills the unit square. As in an image, y grows downwards.
type form struct{ ring orb.Ring }

var (
	rectangle = newForm(orb.Ring{{0, 0}, {1, 0}, {1, 1}, {0, 1}})
	triangle  = newForm(orb.Ring{{1, 0}, {2, 1}, {0, 1}})
	trapezoid = newForm(orb.Ring{{1, 0}, {2, 0}, {3, 1}, {0, 1}})
	diamond   = newForm(orb.Ring{{1, 0}, {2, 1}, {1, 2}, {0, 1}})
	hexagon   = newForm(orb.Ring{{1, 0}, {3, 0}, {4, 1}, {3, 2}, {1, 2}, {0, 1}})
	hourglass = newForm(orb.Ring{{0, 0}, {3, 0}, {2, 1}, {3, 2}, {0, 2}, {1, 1}})
	pentagon  = newForm(wheel(5, 1))
	star      = newForm(wheel(10, 1, 0.42))
	ellipse   = newForm(wheel(20, 1))
	dome      = newForm(wheel(20, 1)[:11])
)

// wheel spaces corners evenly around the origin, at each of the distances in turn.
func wheel(corners int, distances ...float64) orb.Ring {
	ring := make(orb.Ring, corners)
	for i := range ring {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / float64(corners))
		distance := distances[i%len(distances)]
		ring[i] = orb.Point{distance * sin, -distance * cos}
	}
	return ring
}

func newForm(corners orb.Ring) *form {
	box := corners.Bound()
	width, height := extent(box)
	return &form{project.Ring(append(corners, corners[0]), func(p orb.Point) orb.Point {
		return orb.Point{(p[0] - box.Min[0]) / width, (p[1] - box.Min[1]) / height}
	})}
}

func extent(box orb.Bound) (width, height float64) {
	return box.Max[0] - box.Min[0], box.Max[1] - box.Min[1]
}

// A shape is a form at some place and size, in pixels.
type shape struct {
	form *form
	ring orb.Ring
}

// sized returns the form about the origin.
func (f *form) sized(width, height float64) shape {
	return shape{f, f.ring}.mapped(func(p orb.Point) orb.Point {
		return orb.Point{(p[0] - 0.5) * width, (p[1] - 0.5) * height}
	})
}

func (s shape) mapped(change orb.Projection) shape {
	return shape{s.form, project.Ring(s.ring.Clone(), change)}
}

func (s shape) moved(right, down float64) shape {
	return s.mapped(func(p orb.Point) orb.Point { return orb.Point{p[0] + right, p[1] + down} })
}

// turned rotates the shape about the origin.
func (s shape) turned(angle float64) shape {
	sin, cos := math.Sincos(angle)
	return s.mapped(func(p orb.Point) orb.Point { return orb.Point{cos*p[0] - sin*p[1], sin*p[0] + cos*p[1]} })
}

// reach gives the least and greatest distance from the shape's outline to the other's.
// Distances within the other shape are negative.
func (s shape) reach(other shape) (nearest, farthest float64) {
	const spacing = 2 // closer than any shape is thin, so that no crossing is missed
	nearest, farthest = math.Inf(1), math.Inf(-1)
	along := resample.ToInterval(orb.LineString(s.ring.Clone()), planar.Distance, spacing)
	for _, point := range append(along, s.ring...) {
		distance := planar.DistanceFrom(other.ring, point)
		if planar.RingContains(other.ring, point) {
			distance = -distance
		}
		nearest, farthest = min(nearest, distance), max(farthest, distance)
	}
	return nearest, farthest
}

// gap is the distance between two filled shapes. It is negative when they overlap.
func gap(a, b shape) float64 {
	there, _ := a.reach(b)
	back, _ := b.reach(a)
	return min(there, back)
}
