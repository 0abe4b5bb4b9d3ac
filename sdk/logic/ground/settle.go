package ground

import (
	"cmp"
	"slices"

	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/logic/analysis"
	"example.com/abl/sdk/logic/circuit"
	"example.com/abl/sdk/logic/internal/intern"
	"example.com/abl/sdk/logic/internal/scc"
)

// A stratum is the rules of predicates that depend on each other.
type stratum struct {
	predicates      []int
	once, recursive []*rule
	readers         map[int][]int // by predicate: which of the recursive rules match its atoms
}

type atom struct{ predicate, row int32 }

func (a atom) compare(b atom) int {
	if a.predicate != b.predicate {
		return cmp.Compare(a.predicate, b.predicate)
	}
	return cmp.Compare(a.row, b.row)
}

// A premise is a body atom of the stratum that is being derived. Under negation it may not have
// been found yet, so until the stratum is complete its row indexes joiner.postponed.
type premise struct {
	atom
	sign logic.Sign
}

func (p premise) compare(q premise) int {
	return cmp.Or(p.atom.compare(q.atom), cmp.Compare(p.sign, q.sign))
}

// A derivation is a ground rule that its head's gate does not include yet.
type derivation struct {
	head     atom
	gate     circuit.Gate // the part of the body that is settled
	premises []premise
	reason
}

// evaluate finds the stratum's possible atoms, semi-naively, and then when each of them holds.
func (j *joiner) evaluate(s *stratum) {
	for _, r := range s.once {
		j.apply(r)
	}
	j.growing = append(j.growing[:0], s.predicates...)
	for j.advance(s); len(j.due) > 0 && j.err == nil; j.advance(s) {
		for _, i := range j.due {
			j.apply(s.recursive[i])
			j.growing = append(j.growing, s.recursive[i].head)
		}
	}
	j.settle()
	j.pending, j.postponed = j.pending[:0], intern.Table{}
}

// advance starts a round. Only the rules that read what the last one found are due, since a long
// cycle takes a round for each of its rules.
func (j *joiner) advance(s *stratum) {
	slices.Sort(j.growing)
	touched := slices.Compact(j.growing)
	j.growing, j.due = j.growing[:0], j.due[:0]
	for _, predicate := range touched {
		r := j.relations[predicate]
		if r.old, r.known = r.known, r.rows.Len(); r.old < r.known {
			j.growing, j.due = append(j.growing, predicate), append(j.due, s.readers[predicate]...)
		}
	}
	slices.Sort(j.due)
	j.due = slices.Compact(j.due)
}

// derive records that an atom holds when the gate and j.premises do.
func (j *joiner) derive(predicate int, args []Term, gate circuit.Gate) {
	r := j.relations[predicate]
	row := r.rowOf(args)
	if r.gates[row] == circuit.True {
		return
	}
	j.size += 1 + (len(args)+len(j.premises))/wordsEach
	d := derivation{head: atom{int32(predicate), row}, gate: gate, reason: j.reason()}
	if len(j.premises) == 0 && (gate == circuit.True || r.gates[row] == circuit.False) {
		r.gates[row] = gate
		j.justify(&d, gate)
		return
	}
	j.postpone(d)
}

// postpone keeps a derivation with j.premises. There may be millions, so it allocates seldom.
func (j *joiner) postpone(d derivation) {
	if len(j.pending) == cap(j.pending) {
		j.pending = slices.Grow(j.pending, len(j.pending))
	}
	if len(j.premises) > len(j.room) {
		j.room = make([]premise, len(j.premises)+len(j.pending))
	}
	d.premises, j.room = j.room[:len(j.premises)], j.room[len(j.premises):]
	copy(d.premises, j.premises)
	j.pending = append(j.pending, d)
}

func (g *Grounding) gate(a atom) *circuit.Gate { return &g.relations[a.predicate].gates[a.row] }

// A definition is the pending derivations of one atom.
type definition struct {
	head        atom
	settled     circuit.Gate // what was known without them
	derivations []derivation
}

// settle gives each atom its final gate, after those of the atoms that it rests on.
func (j *joiner) settle() {
	definitions := j.definitions()
	if !slices.ContainsFunc(j.pending, func(d derivation) bool { return len(d.premises) > 0 }) {
		for i := range definitions {
			j.update(&definitions[i])
		}
		return
	}
	numbers := make(map[atom]int32, len(definitions))
	for i, d := range definitions {
		numbers[d.head] = int32(i)
	}
	successors := func(vertex int32, list []int32) []int32 {
		for _, d := range definitions[vertex].derivations {
			for _, p := range d.premises {
				if number, ok := numbers[p.atom]; ok {
					list = append(list, number)
				}
			}
		}
		return list
	}
	var cycle []*definition
	scc.Each(len(definitions), successors, func(members []int32) {
		cycle = cycle[:0]
		for _, member := range members {
			cycle = append(cycle, &definitions[member])
		}
		j.iterate(cycle)
	})
}

// definitions groups the derivations that still matter, and finds their negated premises.
func (j *joiner) definitions() (definitions []definition) {
	if j.err != nil {
		j.pending = nil
	}
	j.pending = slices.DeleteFunc(j.pending, func(d derivation) bool { return *j.gate(d.head) == circuit.True })
	for _, d := range j.pending {
		for i, p := range d.premises {
			if p.sign != logic.Positive {
				d.premises[i].row = j.relations[p.predicate].rows.Find(j.postponed.At(p.row))
			}
		}
	}
	slices.SortFunc(j.pending, func(a, b derivation) int { return a.head.compare(b.head) })
	for rest := j.pending; len(rest) > 0; {
		head, run := rest[0].head, 1
		for run < len(rest) && rest[run].head == head {
			run++
		}
		definitions, rest = append(definitions, definition{head, *j.gate(head), j.factor(rest[:run])}), rest[run:]
	}
	return definitions
}

// factor joins the derivations of one atom that have the same premises. The premises often depend
// on many labels and the rest on few, so each large diagram is then conjoined once.
func (j *joiner) factor(derivations []derivation) []derivation {
	if !slices.ContainsFunc(derivations[1:], func(d derivation) bool { return d.gate > circuit.True && len(d.premises) > 0 }) {
		return derivations
	}
	compare := func(a, b derivation) int { return slices.CompareFunc(a.premises, b.premises, premise.compare) }
	slices.SortStableFunc(derivations, compare)
	factored := derivations[:0]
	for rest := derivations; len(rest) > 0; {
		first, gates := rest[0], j.stack[:0]
		for ; len(rest) > 0 && compare(first, rest[0]) == 0; rest = rest[1:] {
			gates = append(gates, rest[0].gate)
		}
		first.gate, j.stack = j.Circuit.Or(gates...), gates[:0]
		factored = append(factored, first)
	}
	return factored
}

// iterate finds the least fixed point of atoms that depend on each other. Whatever the labels,
// a pass changes something only if the last made an atom true after it was read, so one pass
// more than there are such atoms is enough.
func (j *joiner) iterate(cycle []*definition) {
	places := map[atom]int{}
	for place, d := range cycle {
		places[d.head] = place
	}
	readEarly := map[atom]bool{}
	for place, definition := range cycle {
		for _, d := range definition.derivations {
			for _, p := range d.premises {
				if other, inCycle := places[p.atom]; inCycle && p.sign != logic.Positive && j.err == nil {
					j.err = analysis.Unstratified(d.rule.clause.Rule.Pos, j.atomOf(p.atom).String())
				} else if other > place {
					readEarly[p.atom] = true
				}
			}
		}
	}
	if j.program.options.Feedback && len(readEarly) > 0 && j.isDense(cycle) {
		j.feedBackAll(cycle)
		return
	}
	for pass, changed := 0, true; pass <= len(readEarly) && changed && j.err == nil; pass++ {
		changed = false
		for _, definition := range cycle {
			changed = j.update(definition) || changed
		}
		isOpen := func(d *definition) bool { return *j.gate(d.head) > circuit.True }
		if j.program.options.Feedback && len(readEarly) > 0 && slices.ContainsFunc(cycle, isOpen) {
			j.feedBack(cycle, readEarly)
			return
		}
	}
}

// update computes an atom's gate from the present ones of its premises, and reports a change.
func (j *joiner) update(definition *definition) bool {
	ways := append(j.stack[:0], definition.settled)
	for i := 0; i < len(definition.derivations) && j.err == nil; i++ {
		d := &definition.derivations[i]
		j.rule = d.rule
		j.spend()
		ways = append(ways, j.body(d))
		j.justify(d, ways[len(ways)-1])
	}
	j.stack = ways[:0]
	gate := j.gate(definition.head)
	before := *gate
	*gate = j.Circuit.Any(ways...)
	return *gate != before
}

func (j *joiner) body(d *derivation) circuit.Gate {
	parts := append(j.conjuncts[:0], d.gate)
	for _, p := range d.premises {
		gate := circuit.False
		if p.row >= 0 && p.atom != d.head { // nothing supports itself
			gate = *j.gate(p.atom)
		}
		parts = append(parts, j.signed(p.sign, gate))
	}
	j.conjuncts = parts[:0]
	return j.Circuit.And(parts...)
}
