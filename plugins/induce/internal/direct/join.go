package direct

import (
	"math"
	"slices"

	"example.com/abl/plugins/induce/internal/facts"
	"example.com/abl/sdk/logic/bias"
)

// A row has the scene in place 0, and each variable's value in the place after its number.
const rowSize = 1 + facts.MaxVariables

// A call is a body literal, as it is run.
type call struct {
	relation *facts.Relation
	places   []int // by column
	negated  bool
}

// call runs a literal that follows so many variables. One that is negated, and has more, lists
// the values of their types for which it holds. The relation is nil if those are too many.
func (l *language) call(literal bias.Literal, known int) call {
	c := call{relation: l.Bodies[literal.Pattern], negated: literal.Negated}
	if c.negated && slices.Contains(literal.Variables, known) {
		c.relation, c.negated = l.complements[literal.Pattern](), false
	}
	if c.relation != nil && c.relation.Varies {
		c.places = append(c.places, 0)
	}
	for _, v := range literal.Variables {
		c.places = append(c.places, v+1)
	}
	return c
}

// A step of a join either tests a row, or extends it in every way.
type step struct {
	call
	index   *facts.Index // nil for a test
	key     []int
	outputs []output
	// back is the last earlier step on which this one or any later depends. If these fail, only
	// another choice there can help.
	back   int
	probes []*probing // those whose last variable this step binds
}

type output struct {
	column, place int
	repeated      bool // an earlier column has given the place its value
}

// A joiner finds the rows for which a clause's body holds.
type joiner struct {
	steps   []step
	binders [rowSize]int // by place: the step that binds it, or -1
	row     []int32
	all     bool // go on after the first row
	work    int
	stop    int // the work at which to give up
}

const solved = math.MaxInt

// plan keeps the order of the body, but for tests, which come as early as they can.
func (j *joiner) plan(l *language, c bias.Clause) {
	known := variablesAfter(c.Head, 0)
	bound := known
	var calls []call
	for _, literal := range c.Body {
		calls, known = append(calls, l.call(literal, known)), variablesAfter(literal, known)
	}
	for place := range j.binders {
		j.binders[place] = -1
	}
	j.steps, j.row = j.steps[:0], slices.Grow(j.row[:0], rowSize)[:rowSize]
	for len(calls) > 0 {
		isTest := func(c call) bool { return !slices.ContainsFunc(c.places, func(p int) bool { return p > bound }) }
		next := max(0, slices.IndexFunc(calls, isTest))
		bound = j.addStep(calls[next], bound)
		calls = slices.Delete(calls, next, next+1)
	}
	for i := range j.steps {
		j.steps[i].back = j.lastNeeded(i)
	}
}

func variablesAfter(literal bias.Literal, known int) int {
	for _, v := range literal.Variables {
		known = max(known, v+1)
	}
	return known
}

// addStep takes and returns the last place that has a value.
func (j *joiner) addStep(c call, bound int) int {
	s, columns, last := step{call: c}, uint64(0), bound
	for column, place := range c.places {
		if place <= bound {
			s.key, columns = append(s.key, place), columns|1<<column
		} else {
			s.outputs = append(s.outputs, output{column, place, place <= last})
			j.binders[place], last = len(j.steps), max(last, place)
		}
	}
	if len(s.outputs) > 0 {
		s.index = c.relation.Index(columns)
	}
	j.steps = append(j.steps, s)
	return last
}

func (j *joiner) lastNeeded(from int) int {
	last := -1
	for _, s := range j.steps[from:] {
		for _, place := range s.key {
			if binder := j.binders[place]; binder < from {
				last = max(last, binder)
			}
		}
	}
	return last
}

// holds runs the join for the values of a head. Unless sure, it has passed the limit on its work.
func (j *joiner) holds(head []int32, limit int) (holds, sure bool) {
	copy(j.row, head)
	j.work++
	j.stop = j.work + limit
	return j.walk(0) == solved, j.work <= j.stop
}

// walk returns solved, or else the step that should make its next choice.
func (j *joiner) walk(i int) int {
	for ; i < len(j.steps); i++ {
		s := &j.steps[i]
		if j.work++; s.index != nil {
			return j.branch(s, i)
		}
		if s.relation.Find(j.row, s.key) >= 0 == s.negated {
			return s.back
		}
	}
	return solved
}

func (j *joiner) branch(s *step, i int) int {
	result := s.back
	for tuples := s.index.Lookup(j.row, s.key); len(tuples) > 0 && j.work <= j.stop; tuples = tuples[len(s.places):] {
		if j.work++; !s.bind(j.row, tuples) {
			continue
		}
		switch next := j.walk(i + 1); {
		case next < i, next == solved && !j.all:
			return next
		case next == solved:
			result = solved
			j.probe(s.probes)
		}
	}
	return result
}

func (s *step) bind(row, tuple []int32) bool {
	for _, out := range s.outputs {
		if out.repeated && row[out.place] != tuple[out.column] {
			return false
		}
		row[out.place] = tuple[out.column]
	}
	return true
}

func (j *joiner) probe(probes []*probing) {
	for _, p := range probes {
		if p.alive&^p.some|p.every == 0 {
			continue
		}
		j.work++
		holding := p.negated
		if key := p.table.keys.Find(j.row, p.places); key >= 0 {
			holding ^= p.table.masks[key]
		}
		p.some |= holding
		p.every &= holding
	}
}
