package direct

import (
	"cmp"
	"slices"

	"example.com/abl/plugins/induce/internal/facts"
	"example.com/abl/plugins/induce/internal/setcover"
	"example.com/abl/sdk/logic/bias"
	"example.com/abl/sdk/vectors"
)

const (
	// sampleSize is about how many wanted goals a round sees, and how many others.
	sampleSize = 200
	// maxJoinWork bounds the work of a rule on one goal. One that needs more is not used.
	maxJoinWork = 1 << 20
)

// A root is a head with no body.
type root struct {
	bias.Clause
	queries []query // in the order of the goals

	given    facts.Variables // have values from the start
	needs    facts.Variables // must occur in the body
	complete bool            // nothing more is asked of a rule
}

// A query is a goal that a head can derive.
type query struct {
	goal int32
	row  []int32
}

func (l *language) newRoot(c bias.Clause) *root {
	pattern := &l.Space.Heads[c.Head.Pattern]
	r := &root{Clause: c, given: facts.Given(pattern, c.Head), needs: facts.VariablesOf(c.Head)}
	if l.Bias.TypeAtoms || l.Bias.OpenHeads {
		r.needs &^= r.given
	}
	r.complete = !slices.ContainsFunc(l.Bias.Single, func(name string) bool { return !slices.Contains(c.Types, name) })
	for goal, values := range l.Queries(c.Head.Pattern) {
		if row, ok := rowOf(c.Head, values, len(c.Types)); ok {
			r.queries = append(r.queries, query{goal, row})
		}
	}
	return r
}

// rowOf takes a scene and a value for each place in a head, which may repeat a variable.
func rowOf(head bias.Literal, values []int32, variables int) ([]int32, bool) {
	if len(values) == 1+variables {
		return values, true
	}
	row := values[:1:1]
	for i, v := range head.Variables {
		if 1+v == len(row) {
			row = append(row, values[1+i])
		} else if row[1+v] != values[1+i] {
			return nil, false
		}
	}
	return row, true
}

// sample chooses the goals that the beam sees, and what each stands for. Leaving out goals that no
// rule may cover can only overrate a clause, so a proof may do that much.
func (r *round) sample() {
	clear(r.worths)
	worth := r.prices.Worth
	step := vectors.Sum(worth[:r.Wanted]) / sampleSize
	if r.proving || r.Wanted <= 2*sampleSize {
		step = 0
	}
	for goal, owed := int32(0), step/2; int(goal) < r.Wanted; goal++ {
		if worth[goal] >= step {
			r.include(goal, tally{gain: worth[goal], weight: float64(r.Weight(goal))})
		} else if owed += worth[goal]; owed >= step {
			r.include(goal, tally{gain: step, weight: float64(r.Weight(goal)) * step / worth[goal]})
			owed -= step
		}
	}
	r.partial = step > 0
	r.sampleUnwanted()
}

func (r *round) sampleUnwanted() {
	every := max(1, uint64(len(r.Goals)-r.Wanted)/sampleSize)
	for goal := int32(r.Wanted); int(goal) < len(r.Goals); goal++ {
		harm, drawn := -r.prices.Worth[goal], printOf(goal)%every == 0
		switch {
		case r.forbids(goal) && (drawn || r.witnesses[goal]):
			r.include(goal, tally{harm: 1})
		case r.forbids(goal):
		case r.proving || r.witnesses[goal]:
			r.include(goal, tally{harm: harm})
		case drawn:
			r.include(goal, tally{harm: harm * float64(every)})
		default:
			r.partial = true
		}
	}
}

func (r *round) include(goal int32, worth tally) {
	worth.print = printOf(goal)
	r.worths[goal] = worth
	r.total.add(&worth)
}

func printOf(goal int32) uint64 { return facts.Mix(facts.Mix(uint64(goal) + 1)) }

func (r *round) sampled(of *root) (queries []int32) {
	for q, query := range of.queries {
		if r.worths[query.goal].print != 0 {
			queries = append(queries, int32(q))
		}
	}
	return queries
}

// A rule is a clause in a pool, with all the goals that it covers.
type rule struct {
	setcover.Set
	clause bias.Clause
}

// measure tries a clause on all goals, and returns nil once it is of no interest. If the sample
// made it look free of errors, the first error joins later samples as a witness.
func (r *round) measure(of *root, clause bias.Clause, clean bool) *rule {
	j, found := &r.tester, &rule{Set: setcover.Set{Cost: r.RuleCost(len(clause.Body))}, clause: clause}
	j.plan(r.language, clause)
	defer func() { r.work, j.work = r.work+j.work, 0 }()
	if slices.ContainsFunc(r.refuting, func(goal int32) bool { return j.derives(of, goal) }) {
		return nil
	}
	profit := -float64(found.Cost)
	for _, q := range of.queries {
		if int(q.goal) >= r.Wanted && profit <= r.prices.Floor {
			return nil
		}
		holds, sure := j.holds(q.row, maxJoinWork)
		if !sure || j.work > r.Patience+64*len(of.queries) {
			r.whole = false
			return nil
		} else if !holds {
			continue
		}
		if int(q.goal) >= r.Wanted && r.worths[q.goal].print == 0 && (clean || r.forbids(q.goal)) {
			clean = false
			r.witness(q.goal)
		}
		if found.Items, profit = append(found.Items, q.goal), profit+r.prices.Worth[q.goal]; r.forbids(q.goal) {
			return nil
		}
	}
	if profit <= r.prices.Floor {
		return nil
	}
	return found
}

func (r *round) witness(goal int32) {
	if r.witnesses[goal], r.misled = true, true; r.forbids(goal) {
		r.refuting = append(r.refuting, goal)
	}
}

func (j *joiner) derives(of *root, goal int32) bool {
	at, ok := slices.BinarySearchFunc(of.queries, goal, func(q query, goal int32) int { return cmp.Compare(q.goal, goal) })
	if ok {
		ok, _ = j.holds(of.queries[at].row, maxJoinWork)
	}
	return ok
}
