package selection

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.com/abl/sdk"
)

// A space holds the labels of a batch that have arrived so far, as points with cosine distances.
// It keeps sums of distances by class, so that no joint labelling is scored from scratch.
type space struct {
	groups    map[groupKey]*group
	inOrder   []*group
	classes   int // of all groups, end to end
	points    int
	settled   []point // those on which all candidates agree
	contested []point
}

type groupKey struct{ kind, concept int }

// A group is the points that are compared with each other. Its classes run from first to end.
type group struct{ first, end, points int }

type point struct {
	group     *group
	direction []float64 // of length 1, or all 0
	class     int       // of a settled point, among the space's classes
}

// A tally sums the distances from the points of one class.
type tally struct{ points, toOwn, toOthers float64 }

func newSpace(concepts []sdk.Concept, batch []entry) *space {
	s := &space{groups: map[groupKey]*group{}}
	for _, e := range batch {
		for n, slot := range e.shape.Slots {
			for _, concept := range slot.Concepts {
				if key := (groupKey{e.looks[n].Kind, concept}); s.groups[key] == nil {
					s.groups[key] = &group{first: s.classes, end: s.classes + concepts[concept].Width()}
					s.inOrder, s.classes = append(s.inOrder, s.groups[key]), s.groups[key].end
				}
			}
		}
	}
	return s
}

// similarity is the mean over points of the mean distance to other classes, less that to their own.
// A point that is alone in its class, or that has no other class to compare with, counts as 0.
func (s *space) similarity(tallies []tally) float64 {
	total := 0.0
	for _, g := range s.inOrder {
		for _, t := range tallies[g.first:g.end] {
			if others := float64(g.points) - t.points; t.points > 1 && others > 0 {
				total += t.toOthers/others - t.toOwn/(t.points-1)
			}
		}
	}
	return total / float64(max(1, s.points))
}

// arrivals are one example's points, with their distances to those before them.
type arrivals struct {
	points  []arrival
	scratch []float64
}

type arrival struct {
	point
	contested   bool
	toSettled   []float64 // summed by class
	toContested []float64
	toFellows   []float64 // the earlier points of the same example
	toEarlier   []float64 // of earlier examples, summed by class under the joint last measured
}

// arrive adds an example's points to the space.
func (s *space) arrive(e entry) *arrivals {
	a := &arrivals{scratch: make([]float64, s.classes)}
	var fellows []point
	for n, slot := range e.shape.Slots {
		for _, concept := range slot.Concepts {
			label, p := len(fellows), point{group: s.groups[groupKey{e.looks[n].Kind, concept}], direction: direction(e.looks[n].Embedding)}
			first := e.candidates[0].Labels[label]
			p.class = p.group.first + int(first)
			next := arrival{
				point: p, toContested: p.distances(s.contested), toFellows: p.distances(fellows),
				toSettled: make([]float64, s.classes), toEarlier: make([]float64, s.classes),
				contested: slices.ContainsFunc(e.candidates, func(c sdk.Explanation) bool { return c.Labels[label] != first }),
			}
			for i, distance := range p.distances(s.settled) {
				next.toSettled[s.settled[i].class] += distance
			}
			a.points, fellows = append(a.points, next), append(fellows, p)
		}
	}
	for _, p := range a.points {
		s.admit(p)
	}
	return a
}

func (s *space) admit(p arrival) {
	s.points++
	p.group.points++
	if p.contested {
		s.contested = append(s.contested, p.point)
	} else {
		s.settled = append(s.settled, p.point)
	}
}

func direction(embedding []float32) []float64 {
	values := make([]float64, len(embedding))
	for i, value := range embedding {
		values[i] = float64(value)
	}
	if length := floats.Norm(values, 2); length > 0 {
		floats.Scale(1/length, values)
	}
	return values
}

// distances has 0 for the points of other groups.
func (p point) distances(others []point) []float64 {
	distances := make([]float64, len(others))
	for i, other := range others {
		if other.group == p.group {
			distances[i] = 1 - floats.Dot(p.direction, other.direction)
		}
	}
	return distances
}

// measure sums the distances to earlier examples by class, given those of the contested points.
func (a *arrivals) measure(contested []int32) {
	for i := range a.points {
		p := &a.points[i]
		copy(p.toEarlier, p.toSettled)
		for j, class := range contested {
			p.toEarlier[class] += p.toContested[j]
		}
	}
}

// add counts the points, with the given labels, into the tallies of the joint last measured.
func (a *arrivals) add(tallies []tally, labels []int32) {
	for i := range a.points {
		p := &a.points[i]
		copy(a.scratch, p.toEarlier)
		for j, distance := range p.toFellows {
			a.scratch[a.points[j].group.first+int(labels[j])] += distance
		}
		own := p.group.first + int(labels[i])
		for class := p.group.first; class < p.group.end; class++ {
			if class != own {
				tallies[class].toOthers += a.scratch[class]
				tallies[own].toOthers += a.scratch[class]
			}
		}
		tallies[own].toOwn += 2 * a.scratch[own]
		tallies[own].points++
	}
}

// contest extends the classes of the contested points with this example's.
func (a *arrivals) contest(classes, labels []int32) []int32 {
	classes = slices.Clip(classes)
	for i := range a.points {
		if p := &a.points[i]; p.contested {
			classes = append(classes, int32(p.group.first)+labels[i])
		}
	}
	return classes
}
