package ground

import (
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/logic/circuit"
)

// A window is the rows that a recursive atom reads in a round.
type window int

const (
	knownRows window = iota
	oldRows
	newRows
)

// A link ties a column to a slot of the frame.
type link struct{ column, slot int }

// scanLimit is the number of rows up to which a scan is quicker than building an index.
const scanLimit = 8

// A matchStep meets a positive atom.
type matchStep struct {
	linked
	predicate     int
	recursive     bool
	window        window
	key           []expression // the columns that are known beforehand
	index         int          // on those, if some are known and some are not
	binds, checks []link
}

func (s *matchStep) run(j *joiner) {
	r := j.relations[s.predicate]
	low, high := s.rows(r)
	if len(s.key) == 0 || high-low <= scanLimit {
		for row := low; row < high && j.spend(); row++ {
			s.try(j, r, row)
		}
		return
	}
	key, _ := j.values(s.key)
	if len(s.binds) == 0 {
		if row := r.rows.Find(key); low <= row && row < high {
			s.try(j, r, row)
		}
		return
	}
	x := &r.indexes[s.index]
	x.update(&r.rows)
	for row := x.first(key); row >= low && j.spend(); row = x.older[row] {
		if row < high {
			s.try(j, r, row)
		}
	}
}

func (s *matchStep) rows(r *relation) (low, high int32) {
	switch {
	case !s.recursive:
		return 0, r.rows.Len()
	case s.window == oldRows:
		return 0, r.old
	case s.window == newRows:
		return r.old, r.known
	}
	return 0, r.known
}

func (s *matchStep) try(j *joiner, r *relation, row int32) {
	args := r.rows.At(row)
	for _, l := range s.binds {
		j.frame[l.slot] = args[l.column]
	}
	for _, l := range s.checks {
		if j.frame[l.slot] != args[l.column] {
			return
		}
	}
	if gate := r.gates[row]; !s.recursive || gate == circuit.True {
		s.given(j, gate)
	} else {
		s.assuming(j, premise{atom{int32(s.predicate), row}, logic.Positive})
	}
}

// A lookupStep meets a negated atom.
type lookupStep struct {
	linked
	predicate int
	recursive bool
	sign      logic.Sign
	args      []expression
}

func (s *lookupStep) run(j *joiner) {
	args, defined := j.values(s.args)
	if !defined {
		return
	}
	if gate := j.relations[s.predicate].gateOf(args); !s.recursive || gate == circuit.True {
		s.given(j, j.signed(s.sign, gate))
		return
	}
	id, _ := j.postponed.Add(args)
	s.assuming(j, premise{atom{int32(s.predicate), id}, s.sign})
}

// A switchStep meets a switch.
type switchStep struct {
	linked
	sign logic.Sign
	name expression
}

func (s *switchStep) run(j *joiner) {
	if name := j.value(&s.name); name != undefined {
		s.given(j, j.signed(s.sign, j.Circuit.NewSwitch(name)))
	}
}

// A compareStep meets any comparison but an equality.
type compareStep struct {
	linked
	op          logic.Relation
	left, right expression
}

func (s *compareStep) run(j *joiner) {
	left, right := j.value(&s.left), j.value(&s.right)
	if left != undefined && right != undefined && j.relates(left, s.op, right) {
		s.next.run(j)
	}
}

func (j *joiner) relates(left Term, op logic.Relation, right Term) bool {
	if op == logic.NotEqual {
		return left != right
	}
	return op.Holds(j.terms.compare(left, right))
}

// A unifyStep meets an equality.
type unifyStep struct {
	linked
	pattern, value expression
}

func (s *unifyStep) run(j *joiner) {
	if j.matches(&s.pattern, j.value(&s.value)) {
		s.next.run(j)
	}
}

// A rangeStep finds the members of an interval, or tests one.
type rangeStep struct {
	linked
	member expression
	limits []expression
}

func (s *rangeStep) run(j *joiner) {
	low, isLow := j.terms.asNumber(j.value(&s.limits[0]))
	high, isHigh := j.terms.asNumber(j.value(&s.limits[1]))
	switch {
	case !isLow || !isHigh:
	case s.member.form == read:
		if n, ok := j.terms.asNumber(j.value(&s.member)); ok && low <= n && n <= high {
			s.next.run(j)
		}
	default:
		for n := int64(low); n <= int64(high) && j.spend(); n++ {
			j.frame[s.member.slot] = j.integer(n)
			s.next.run(j)
		}
	}
}

// A deriveStep ends a rule's chain.
type deriveStep struct {
	predicate int
	args      []expression
}

func (s *deriveStep) run(j *joiner) {
	gate := j.condition()
	if gate == circuit.False {
		return
	}
	if args, defined := j.values(s.args); defined {
		j.derive(s.predicate, args, gate)
	}
}
