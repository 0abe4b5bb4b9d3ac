package scenes

import (
	"math"
	"math/rand/v2"
	"slices"
)

// Figures names the shapes that Scatter draws.
var Figures = []string{"star", "circle", "triangle", "rectangle"}

// Scatter makes a scene of the named figures, each turned at random and clear of the others.
func Scatter(random *rand.Rand, names []string) Scene {
	d := dice{random}
	scene := Scene{Facts: map[string]bool{}, colours: d.colours(len(names), allHues)}
	for len(scene.shapes) < len(names) {
		name := names[len(scene.shapes)]
		scene.Facts[name] = true
		if next, ok := d.findRoom(d.figure(name), scene.shapes); ok {
			scene.shapes = append(scene.shapes, next)
		} else {
			scene.shapes = nil
		}
	}
	return scene
}

func (d dice) figure(name string) shape {
	size := d.between(10, 15)
	return d.spun(map[string]shape{
		"star":      star.sized(size, size),
		"circle":    ellipse.sized(0.8*size, 0.8*size),
		"triangle":  triangle.sized(size, d.between(0.7, 1)*size),
		"rectangle": rectangle.sized(0.8*size, d.between(0.5, 0.8)*size),
	}[name])
}

func (d dice) spun(s shape) shape { return s.turned(d.between(0, 2*math.Pi)) }

func (d dice) findRoom(s shape, others []shape) (shape, bool) {
	const tries, room = 30, 1
	for range tries {
		placed, _ := d.place(s)
		box := placed[0].ring.Bound().Pad(room)
		crowds := func(other shape) bool { return box.Intersects(other.ring.Bound()) && gap(placed[0], other) < room }
		if !slices.ContainsFunc(others, crowds) {
			return placed[0], true
		}
	}
	return s, false
}

// Bongard makes two outlines. In a positive scene one is inside or outside the other, and in a
// negative one they overlap. Unseen scenes share no form and no hue with the others.
func Bongard(random *rand.Rand, positive, unseen bool) Scene {
	d := dice{random}
	forms, hues := []*form{triangle, rectangle, ellipse, pentagon}, evenHues
	if unseen {
		forms, hues = []*form{hexagon, trapezoid, diamond, dome}, oddHues
	}
	wanted := "overlap"
	if positive {
		wanted = []string{"inside", "outside"}[d.IntN(2)]
	}
	outline := func(f *form, size float64) shape { return d.spun(f.sized(size, d.between(0.7, 1)*size)) }
	largeForm, smallForm := d.oneOf(forms...), d.oneOf(forms...)
	for {
		large := outline(largeForm, d.between(13, 28))
		distance := d.between(0, 20)
		small := d.spun(outline(smallForm, d.between(7, 14)).moved(distance, 0))
		if shapes, fit := d.place(large, small); fit && relation(large, small) == wanted {
			return Scene{Facts: map[string]bool{wanted: true}, shapes: shapes, colours: d.colours(2, hues), outlined: true}
		}
	}
}

// relation returns "" where the outlines only graze each other.
func relation(large, small shape) string {
	const margin = strokeWidth + 0.8
	switch nearest, farthest := small.reach(large); {
	case farthest < -margin:
		return "inside"
	case nearest < -margin && farthest > margin:
		return "overlap"
	case nearest > margin && gap(large, small) > margin:
		return "outside"
	}
	return ""
}
