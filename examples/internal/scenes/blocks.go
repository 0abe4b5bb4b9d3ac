package scenes

import (
	"math/rand/v2"
	"slices"
)

// Blocks that touch overlap a little, and others are some way apart, so that the picture shows
// which it is. A corner that just meets a curve would leave only a dim pixel.
const (
	contact   = -0.75
	clearance = 1.5
)

var (
	stableTops   = []*form{rectangle, triangle, trapezoid}
	unstableTops = []*form{hexagon, ellipse, diamond}
	oddPillars   = []*form{trapezoid, ellipse, hourglass}
)

// Arch makes a top c over a left pillar a and a right pillar b. A lone pillar is a.
// In a negative scene a pillar is too short, stands aside or is missing, or the pillars touch, or
// the top is unstable.
func Arch(random *rand.Rand, positive bool) Scene {
	d := dice{random}
	var idleA, idleB, lone, touching, unstable bool
	d.faults(positive, &idleA, &idleB, &lone, &touching, &unstable)
	top, left, right := d.rectangleOr(stableTops[1:]), d.rectangleOr(oddPillars), d.rectangleOr(oddPillars)
	if unstable {
		top = d.oneOf(unstableTops...)
	}
	for {
		span := d.between(15, 27)
		b := building{dice: d, top: top.sized(span, d.between(5, 9))}
		b.ground = b.top.ring.Bound().Max[1] + d.between(9, 18)
		x, widthA, widthB := d.between(-0.6, 0)*span, d.between(5, 8), d.between(5, 8)
		if lone {
			b.raise(left, d.between(-0.4, 0.4)*span, widthA, idleA)
		} else {
			between := d.between(clearance, span-widthA)
			if touching {
				between = d.between(-3, contact)
			}
			b.raise(left, x, widthA, idleA)
			b.raise(right, x+(widthA+widthB)/2+between, widthB, idleB)
		}
		scene, ok := b.survey()
		if facts := scene.Facts; ok && facts["support_a_c"] != idleA &&
			facts["support_b_c"] != (idleB || lone) && facts["touch_a_b"] == (touching && !lone) {
			return scene
		}
	}
}

// Hammer makes a head c over a handle a. In a negative scene one of them is not a rectangle, or
// they are apart.
func Hammer(random *rand.Rand, positive bool) Scene {
	d := dice{random}
	var oddHead, oddHandle, apart bool
	d.faults(positive, &oddHead, &oddHandle, &apart)
	head, handle := rectangle, rectangle
	if oddHead {
		head = d.oneOf(slices.Concat(stableTops[1:], unstableTops)...)
	}
	if oddHandle {
		handle = d.oneOf(oddPillars...)
	}
	for {
		b := building{dice: d, top: head.sized(d.between(13, 22), d.between(5, 9))}
		b.ground = b.top.ring.Bound().Max[1] + d.between(12, 20)
		b.raise(handle, d.between(-2, 2), d.between(4.5, 7), apart)
		if scene, ok := b.survey(); ok && scene.Facts["support_a_c"] != apart {
			return scene
		}
	}
}

func (d dice) rectangleOr(others []*form) *form {
	if d.chance(0.5) {
		return rectangle
	}
	return d.oneOf(others...)
}

// A building is a top about the origin, and pillars from left to right.
type building struct {
	dice
	top     shape
	ground  float64
	pillars []shape
}

// raise stands a pillar on the ground, and grows it until it meets the top, or would have.
// One that is to be idle is then cut short, unless it stands clear of the top anyway.
func (b *building) raise(f *form, x, width float64, idle bool) {
	const steps = 8
	standing := func(height float64) shape { return f.sized(width, height).moved(x, b.ground-height/2) }
	height := b.ground - b.top.ring.Bound().Max[1]
	for range steps {
		left := gap(standing(height), b.top)
		if left < contact {
			break
		}
		height = min(height+left+1, b.ground)
	}
	if idle && gap(standing(height), b.top) < clearance {
		height -= b.between(3, 5)
	}
	b.pillars = append(b.pillars, standing(height))
}

// survey measures the building, and reports whether it fits the picture and every fact is clear.
func (b *building) survey() (scene Scene, ok bool) {
	scene.shapes, ok = b.place(append(b.pillars, b.top)...)
	touch := func(one, other shape) bool {
		apart := gap(one, other)
		ok = ok && (apart > 2*contact && apart < contact || apart >= clearance)
		return apart < contact
	}
	supports := func(pillar shape) bool {
		touches := touch(pillar, b.top)
		middle, span := pillar.ring.Bound().Center()[0], b.top.ring.Bound()
		ok = ok && (!touches || middle > span.Left() && middle < span.Right())
		return touches
	}
	a := b.pillars[0]
	scene.Facts = map[string]bool{
		"support_a_c": supports(a),
		"support_b_c": len(b.pillars) > 1 && supports(b.pillars[1]),
		"touch_a_b":   len(b.pillars) > 1 && touch(a, b.pillars[1]),
		"stable_c":    slices.Contains(stableTops, b.top.form),
		"rectangle_a": a.form == rectangle,
		"rectangle_c": b.top.form == rectangle,
	}
	scene.colours = b.colours(len(scene.shapes), allHues)
	return scene, ok
}
