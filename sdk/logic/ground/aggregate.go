package ground

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/logic/circuit"
)

// An offer is a tuple that is in an aggregate's set when its gate holds.
type offer struct {
	tuple int32 // in joiner.tuples
	gate  circuit.Gate
}

// An offerStep ends an element's chain.
type offerStep struct{ tuple []expression }

func (s *offerStep) run(j *joiner) {
	gate := j.condition()
	if tuple, defined := j.values(s.tuple); defined && gate != circuit.False {
		id, _ := j.tuples.Add(tuple)
		j.offers = append(j.offers, offer{id, gate})
	}
}

// collect runs elements, and returns one offer for each tuple. The list lasts until the next call.
func (j *joiner) collect(elements []step) []offer {
	start, floor := len(j.offers), j.floor
	j.floor = len(j.conjuncts)
	for _, element := range elements {
		element.run(j)
	}
	offers := j.offers[start:]
	j.offers, j.floor = j.offers[:start], floor
	slices.SortFunc(offers, func(a, b offer) int { return cmp.Compare(a.tuple, b.tuple) })
	merged := offers[:0]
	for len(offers) > 0 {
		tuple, gates := offers[0].tuple, j.stack[len(j.stack):]
		for ; len(offers) > 0 && offers[0].tuple == tuple; offers = offers[1:] {
			gates = append(gates, offers[0].gate)
		}
		merged = append(merged, offer{tuple, j.Circuit.Or(gates...)})
	}
	return merged
}

// An existsStep asks whether some element, all of which have the empty tuple, can be met.
type existsStep struct {
	linked
	sign     logic.Sign
	elements []step
}

func (s *existsStep) run(j *joiner) {
	gate := circuit.False
	if offers := j.collect(s.elements); len(offers) > 0 {
		gate = offers[0].gate
	}
	s.given(j, j.signed(s.sign, gate))
}

// An aggregateStep gives each value that an aggregate can take, or tests it against guards.
type aggregateStep struct {
	linked
	op        logic.Aggregator
	sign      logic.Sign
	elements  []step
	result    *expression
	relations []logic.Relation
	bounds    []expression
}

// An outcome is a value and when it is taken. In a list of them, exactly one gate holds.
type outcome struct {
	value Term
	gate  circuit.Gate
}

func (s *aggregateStep) run(j *joiner) {
	bounds, defined := j.values(s.bounds)
	if !defined {
		return
	}
	bounds = slices.Clone(bounds)
	var passing []circuit.Gate
	for _, o := range s.outcomes(j, bounds) {
		switch {
		case !j.spend():
			return
		case s.result != nil:
			j.frame[s.result.slot] = o.value
			s.given(j, o.gate)
		case s.passes(j, o.value, bounds):
			passing = append(passing, o.gate)
		}
	}
	if s.result == nil {
		s.given(j, j.signed(s.sign, j.Circuit.Or(passing...)))
	}
}

func (s *aggregateStep) passes(j *joiner, value Term, bounds []Term) bool {
	for i, bound := range bounds {
		if !j.relates(value, s.relations[i], bound) {
			return false
		}
	}
	return true
}

func (s *aggregateStep) outcomes(j *joiner, bounds []Term) []outcome {
	offers := j.collect(s.elements)
	switch s.op {
	case logic.Min:
		return j.extremes(offers, 1, logic.Supremum)
	case logic.Max:
		return j.extremes(offers, -1, logic.Infimum)
	}
	addends := j.addends(s.op, offers)
	ceiling := int64(math.MaxInt64)
	if s.result == nil && !slices.ContainsFunc(addends, func(a addend) bool { return a.weight < 0 }) {
		ceiling = 0 // the total only grows, so all those above the guards are alike
		for _, bound := range bounds {
			n, _ := j.terms.asNumber(bound)
			ceiling = max(ceiling, int64(n)+1)
		}
	}
	return j.totals(addends, ceiling)
}

// extremes lists the outcomes of #min, for direction 1, or of #max.
func (j *joiner) extremes(offers []offer, direction int, ofNone logic.Term) []outcome {
	outcomes := []outcome{{j.terms.encode(ofNone), circuit.True}}
	for _, o := range offers {
		if tuple := j.tuples.At(o.tuple); len(tuple) > 0 {
			outcomes = append(outcomes, outcome{tuple[0], o.gate})
		}
	}
	slices.SortStableFunc(outcomes, func(a, b outcome) int { return direction * j.terms.compare(a.value, b.value) })
	noneBetter := circuit.True
	for i, o := range outcomes {
		outcomes[i].gate = j.Circuit.And(noneBetter, o.gate)
		noneBetter = j.Circuit.And(noneBetter, j.Circuit.Not(o.gate))
	}
	return outcomes
}

// An addend counts towards a total when its gate holds.
type addend struct {
	weight int64
	gate   circuit.Gate
	rank   int
}

func (j *joiner) addends(op logic.Aggregator, offers []offer) (addends []addend) {
	for _, o := range offers {
		var weight logic.Number
		if tuple := j.tuples.At(o.tuple); op == logic.Count {
			weight = 1
		} else if len(tuple) > 0 {
			weight, _ = j.terms.asNumber(tuple[0])
		}
		if weight > 0 || weight < 0 && op == logic.Sum {
			addends = append(addends, addend{weight: int64(weight), gate: o.gate})
		}
	}
	return addends
}

// ways holds, for each total, the gates under which it is reached.
type ways map[int64][]circuit.Gate

// merge returns the totals in order, each with one gate.
func (j *joiner) merge(w ways) (totals []addend) {
	for _, total := range slices.Sorted(maps.Keys(w)) {
		if gate := j.Circuit.Or(w[total]...); gate != circuit.False {
			totals = append(totals, addend{weight: total, gate: gate})
		}
	}
	return totals
}

// totals lists the outcomes of a sum, taking any total above the ceiling as the ceiling.
func (j *joiner) totals(addends []addend, ceiling int64) (outcomes []outcome) {
	certain, choices := j.choices(j.arranged(addends))
	totals := []addend{{weight: min(certain, ceiling), gate: circuit.True}}
	for _, choice := range choices {
		next := ways{}
		for _, total := range totals {
			if total.weight == ceiling {
				next[ceiling] = append(next[ceiling], total.gate)
				continue
			}
			for i := 0; i < len(choice) && j.spend(); i++ {
				sum := min(total.weight+choice[i].weight, ceiling)
				next[sum] = append(next[sum], j.Circuit.And(total.gate, choice[i].gate))
			}
		}
		totals = j.merge(next)
	}
	for _, total := range totals {
		outcomes = append(outcomes, outcome{j.integer(total.weight), total.gate})
	}
	return outcomes
}

// arranged puts addends that read the same labels side by side. In the order of a table's
// columns, each partial sum could depend on labels from all over any diagram.
func (j *joiner) arranged(addends []addend) []addend {
	const few = 8
	isCompound := func(a addend) bool { return j.Circuit.Operands(a.gate) != nil }
	if len(addends) <= few || len(j.Circuit.Widths) == 0 || !slices.ContainsFunc(addends, isCompound) {
		return addends
	}
	if j.supports == nil {
		j.supports = j.Circuit.Supports()
	}
	gates := make([]circuit.Gate, len(addends))
	for i, a := range addends {
		gates[i] = a.gate
	}
	for i, rank := range j.supports.Ranks(gates) {
		addends[i].rank = rank
	}
	slices.SortStableFunc(addends, func(a, b addend) int { return cmp.Compare(a.rank, b.rank) })
	return addends
}

// choices splits a sum into a certain part and lists, of each of which exactly one addend
// counts. All the addends that test one label make one list, since its values exclude each other.
func (j *joiner) choices(addends []addend) (certain int64, choices [][]addend) {
	byLabel := map[int][]addend{}
	for _, a := range addends {
		if j.Circuit.Op(a.gate) == circuit.Label {
			byLabel[j.Circuit.Label(a.gate)] = append(byLabel[j.Circuit.Label(a.gate)], a)
		}
	}
	for _, a := range addends {
		switch {
		case a.gate == circuit.True:
			certain += a.weight
		case j.Circuit.Op(a.gate) != circuit.Label:
			choices = append(choices, []addend{a, {gate: j.Circuit.Not(a.gate)}})
		case byLabel[j.Circuit.Label(a.gate)] != nil:
			label := j.Circuit.Label(a.gate)
			choices = append(choices, j.choiceOfLabel(label, byLabel[label]))
			delete(byLabel, label)
		}
	}
	return certain, choices
}

func (j *joiner) choiceOfLabel(label int, addends []addend) []addend {
	choice := ways{}
	for value := range j.Circuit.Widths[label] {
		total := int64(0)
		for _, a := range addends {
			if j.Circuit.Allows(a.gate, value) {
				total += a.weight
			}
		}
		choice[total] = append(choice[total], j.Circuit.Is(label, value))
	}
	return j.merge(choice)
}
