package direct

import (
	"cmp"
	"slices"

	"example.com/abl/plugins/induce/internal/facts"
	"example.com/abl/plugins/induce/internal/setcover"
	"example.com/abl/sdk/logic/bias"
)

const (
	// sampleSize is about how many unwanted goals are active at first.
	sampleSize = 1000
	// awakenings is how many goals that a rule gets wrong become active when it is checked.
	awakenings = 32
	// maxJoinWork bounds the work of a rule on one goal. One that needs more is not used.
	maxJoinWork = 1 << 20
)

// A root is a head with no body.
type root struct {
	bias.Clause
	queries []query // in the order of the goals
	active  []int32 // indices into queries, in the order in which they became active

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

// sample activates the wanted goals, and some of the others. Rounds see only active goals, so they
// can only overrate a rule. It is checked on the rest before it is part of an answer.
func (s *search) sample() {
	unwanted := uint64(len(s.Goals) - s.Wanted)
	every := max(1, unwanted/uint64(max(sampleSize, s.Wanted/2)))
	for goal := range int32(len(s.Goals)) {
		if int(goal) < s.Wanted || printOf(goal)%every == 0 {
			s.activate(goal, float64(every))
		}
	}
}

func (s *search) activate(goal int32, represents float64) {
	s.active, s.represents[goal] = append(s.active, goal), represents
	for _, r := range s.roots {
		if q, ok := slices.BinarySearchFunc(r.queries, goal, func(q query, goal int32) int { return cmp.Compare(q.goal, goal) }); ok {
			r.active = append(r.active, int32(q))
		}
	}
}

// A rule is a clause in a pool, with the goals that it is known to cover.
type rule struct {
	setcover.Set
	clause  bias.Clause
	root    *root
	tried   int  // how many of the root's active queries
	checked bool // it was tried on all
}

// newRule takes the active queries that the clause might cover. It returns nil if they are too much work.
func (s *search) newRule(root *root, clause bias.Clause, queries []int32) *rule {
	r := &rule{Set: setcover.Set{Cost: s.RuleCost(len(clause.Body))}, clause: clause, root: root, tried: len(root.active)}
	if !s.try(r, queries) {
		return nil
	}
	return r
}

// try adds the goals that a rule covers among some queries, and reports whether it could.
func (s *search) try(r *rule, queries []int32) bool {
	j := &s.tester
	j.plan(s.language, r.clause)
	defer func() { s.work, j.work = s.work+j.work, 0 }()
	for _, q := range queries {
		holds, sure := j.holds(r.root.queries[q].row, maxJoinWork)
		if !sure || j.work > 64*maxJoinWork+64*len(queries) {
			s.skipped = true
			return false
		} else if holds {
			r.Items = append(r.Items, r.root.queries[q].goal)
		}
	}
	return true
}

// refresh tries a rule on the queries that have become active.
func (s *search) refresh(r *rule) bool {
	fresh := r.root.active[r.tried:]
	r.tried = len(r.root.active)
	return r.checked || len(fresh) == 0 || s.try(r, fresh)
}

// check tries a rule on the queries that are not active, and activates some that it gets wrong.
func (s *search) check(r *rule) bool {
	var dormant []int32
	for q, query := range r.root.queries {
		if s.represents[query.goal] == 0 {
			dormant = append(dormant, int32(q))
		}
	}
	if !s.refresh(r) {
		return false
	}
	before := len(r.Items)
	r.checked = s.try(r, dormant)
	wrong := r.Items[before:]
	for i := 0; i < len(wrong); i += 1 + len(wrong)/awakenings {
		s.activate(wrong[i], 1)
	}
	return r.checked
}
