package induce

import (
	"cmp"
	"encoding/binary"
	"slices"

	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/logic/analysis"
	"example.com/abl/sdk/logic/bias"
)

// A candidate is a clause in the search's pool.
type candidate struct {
	number      int // its place in the pool
	rule        logic.Rule
	clause      *bias.Clause // nil for a listed rule
	cost        float64
	reach       *reach
	barred      bool // it is ruled out on its own, so only a proof tries it with others
	specialised bool // clauses that might replace it are in the pool
	dependent   bool // the learner itself must apply it again when what is learned changes
}

// A hypothesis is a set of candidates.
type hypothesis struct {
	clauses []*candidate // in the order of the pool
	cost    float64
	// strata has the dependent clauses in the order in which they can be applied.
	strata       [][]*candidate
	unstratified bool
}

func (p *program) hypothesis(clauses []*candidate) *hypothesis {
	h := &hypothesis{clauses: clauses}
	for _, c := range clauses {
		h.cost += c.cost
	}
	if slices.ContainsFunc(clauses, func(c *candidate) bool { return c.dependent }) {
		h.stratify(p.given)
	}
	return h
}

func byNumber(a, b *candidate) int { return a.number - b.number }

func (h *hypothesis) has(c *candidate) bool {
	_, found := slices.BinarySearchFunc(h.clauses, c, byNumber)
	return found
}

func (h *hypothesis) key() string {
	var key []byte
	for _, c := range h.clauses {
		key = binary.AppendUvarint(key, uint64(c.number))
	}
	return string(key)
}

// differences lists the clauses that just one of two hypotheses has.
func (h *hypothesis) differences(other *hypothesis) []*candidate {
	return slices.DeleteFunc(slices.Concat(h.clauses, other.clauses), func(c *candidate) bool { return h.has(c) && other.has(c) })
}

// toggled returns just the clauses of h, with the given ones added, or dropped if it has them.
func (h *hypothesis) toggled(clauses ...*candidate) *hypothesis {
	slices.SortFunc(clauses, byNumber)
	toggled := h.differences(&hypothesis{clauses: clauses})
	slices.SortFunc(toggled, byNumber)
	return &hypothesis{clauses: toggled}
}

// stratify orders the dependent clauses. One that is recursive may not share its cycles with a
// negation or an aggregate.
func (h *hypothesis) stratify(given []logic.Rule) {
	rules := slices.DeleteFunc(slices.Clone(given), func(rule logic.Rule) bool { return len(rule.Body) == 0 })
	for _, c := range h.clauses {
		rules = append(rules, c.rule)
	}
	levels := map[sdk.Predicate]int{}
	for level, component := range analysis.NewGraph(rules).Components() {
		for _, predicate := range component {
			levels[predicate] = level
		}
	}
	levelOf := func(c *candidate) int { return levels[analysis.HeadOf(c.rule)] }
	dependent := slices.DeleteFunc(slices.Clone(h.clauses), func(c *candidate) bool { return !c.dependent })
	slices.SortStableFunc(dependent, func(a, b *candidate) int { return cmp.Compare(levelOf(a), levelOf(b)) })
	h.strata = grouped(dependent, levelOf)
	for _, c := range dependent {
		inCycle := func(atom logic.Atom) bool { return levels[atom.Predicate()] == levelOf(c) }
		negates := func(rule logic.Rule) bool {
			return levels[analysis.HeadOf(rule)] == levelOf(c) && slices.ContainsFunc(nonMonotonic(rule), inCycle)
		}
		h.unstratified = h.unstratified || slices.ContainsFunc(c.rule.BodyAtoms(), inCycle) && slices.ContainsFunc(rules, negates)
	}
}

// nonMonotonic lists the atoms of a rule's body that are negated or lie inside another literal.
func nonMonotonic(rule logic.Rule) []logic.Atom {
	rule.Body = slices.DeleteFunc(slices.Clone(rule.Body), func(literal logic.Literal) bool {
		_, isAtom := literal.Formula.(logic.Atom)
		return isAtom && literal.Sign == logic.Positive
	})
	return rule.BodyAtoms()
}
