package cover

import (
	"context"
	"math"
	"slices"

	"example.com/abl/plugins/internal/parallel"
	"example.com/abl/sdk/logic/bias"
)

const (
	// optimism is how far an estimate may fall short of the exact gain and still be worth a look.
	optimism = 2
	// patience is how many generations may pass without a more promising clause.
	patience = 2
	// totalWork is how many times Settings.Work all the looking ahead may take.
	totalWork = 4
	// maxUnconnected is the size up to which a fixed relation is joined on no variable.
	maxUnconnected = 8
	// tolerance is the difference, in nats, that is put down to rounding.
	tolerance = 1e-6
	// literalWork is the work of weighing a literal, beside that of its rows.
	literalWork = 200
)

// Settings bound a search.
type Settings struct {
	MaxBody   int
	Beam      int // clauses that each generation specialises
	Work      int // rows that may be visited to look ahead from a generation's best clause
	Proposals int
	Threads   int
	Seeds     []bias.Clause // to specialise, beside the clauses with no body
	// Allows says whether a clause may be proposed. Those that extend it may be all the same.
	Allows func(bias.Clause) bool
}

// A Result has the proposals, the best first.
type Result struct {
	Clauses []bias.Clause
	// BodyCut says that the most promising clause was still too general at the longest body.
	BodyCut bool
	Work    int
}

// Search is a beam search from general clauses to specific ones. A step adds a chain of
// literals: any that only bind variables, and then one that tests them.
func Search(ctx context.Context, problem *Problem, settings Settings) Result {
	s := &search{Problem: problem, Settings: settings, ctx: ctx, expanded: map[digest]int{}}
	harms := problem.harms()
	for range settings.Threads {
		own := tally{allHarms: harms, counts: make([]count, len(harms))}
		s.weighers = append(s.weighers, &weigher{Problem: problem, tally: own, known: map[digest]weighed{}})
	}
	best := s.run()
	cut := best != nil && len(best.clause.Body) == s.MaxBody && len(s.Space.Extensions(best.clause)) > 0 &&
		best.promise() > best.cost && best.burden+best.forbidden > best.cost
	return Result{Clauses: s.propose(), BodyCut: cut, Work: s.spent}
}

// run returns the most promising clause that it met. An anchor's share of the work falls with
// its rank, and with each generation that brings no progress.
func (s *search) run() (best *node) {
	for generation, stale := s.roots(), 0; len(generation) > 0 && stale <= patience; {
		beam := s.beam(generation)
		stale++
		for _, n := range beam {
			if best == nil || n.purity() > best.purity()+1 {
				best, stale = n, 0
			}
		}
		generation = nil
		for rank, anchor := range beam {
			work := min(s.Work/(rank+1)>>(2*stale), max(totalWork*s.Work-s.spent, 0)/2)
			generation = append(generation, s.specialise(anchor, work)...)
		}
	}
	return best
}

type search struct {
	*Problem
	Settings
	ctx      context.Context
	weighers []*weigher
	expanded map[digest]int // by coverage, the unbound variables of a past anchor
	found    []*node
	leader   *node // the best of them, if it is clearly good
	spent    int
}

func (s *search) roots() (roots []*node) {
	byPattern := make([][]int32, len(s.Space.Heads))
	for i, query := range s.Queries {
		byPattern[query.Pattern] = append(byPattern[query.Pattern], int32(i))
	}
	for _, clause := range s.Space.Roots() {
		table := new(Table)
		for _, i := range byPattern[clause.Head.Pattern] {
			table.Add(clause.Head, i, s.Queries[i].Scene, s.Queries[i].Values)
		}
		if root, _ := s.weighers[0].node(clause, slices.Clone(table.Queries)); root.hope*optimism > root.cost {
			root.table, root.scale = table, root.rootScale()
			s.consider(root)
			roots = append(roots, root)
			s.plant(root)
		}
	}
	return roots
}

// plant specialises the seeds that extend a root.
func (s *search) plant(root *node) {
	for _, seed := range s.Seeds {
		if seed.Head.Pattern != root.clause.Head.Pattern || !slices.Equal(seed.Head.Variables, root.clause.Head.Variables) {
			continue
		}
		n := root
		for i := 0; i < len(seed.Body) && n != nil; i++ {
			n.table = s.weighers[0].join(n)
			n, _ = s.weighers[0].child(n, seed.Body[i])
		}
		if n != nil {
			s.specialise(n, s.Work)
		}
	}
}

// beam picks the most promising clauses whose coverage is new. It takes each length in turn, for
// long clauses can look good by chance, and would crowd out the short ones that lead somewhere.
func (s *search) beam(nodes []*node) (beam []*node) {
	sortBy(nodes, (*node).promise)
	byLength := make([][]*node, s.MaxBody+1)
	for _, n := range nodes {
		// What promises less than a clause in hand can wait until that has been scored.
		if s.leader == nil || n.promise() >= s.leader.net() {
			byLength[len(n.clause.Body)] = append(byLength[len(n.clause.Body)], n)
		}
	}
	expanded := func(n *node) bool {
		unbound, ok := s.expanded[n.covered]
		return ok && unbound <= n.unbound
	}
	for turn := 0; turn < s.Beam*len(byLength) && len(beam) < s.Beam; turn++ {
		queue := &byLength[turn%len(byLength)]
		if i := slices.IndexFunc(*queue, func(n *node) bool { return !expanded(n) }); i >= 0 {
			n := (*queue)[i]
			s.expanded[n.covered], beam, *queue = n.unbound, append(beam, n), (*queue)[i+1:]
		}
	}
	return beam
}

// specialise follows chains from an anchor, the least indebted first, until the work is spent.
// It returns the clauses that improve on the anchor.
func (s *search) specialise(anchor *node, work int) (better []*node) {
	if len(anchor.clause.Body) == s.MaxBody || anchor.unbound == 0 && anchor.precision() == 1 {
		return nil
	}
	start := &node{worth: anchor.worth, clause: anchor.clause, covered: anchor.covered, scale: anchor.scale, table: s.weighers[0].join(anchor), determinate: true}
	queue, seen, limit := []*node{start}, map[digest]bool{}, s.spent+work
	for len(queue) > 0 && s.spent <= limit && s.ctx.Err() == nil {
		n := queue[0]
		queue = queue[1:]
		for _, child := range s.expand(n, n == start) {
			s.consider(child)
			if child.improves(anchor) {
				better = append(better, child)
			}
			if s.follows(child, seen) {
				at, _ := slices.BinarySearchFunc(queue, child, compareChains)
				queue = slices.Insert(queue, at, child)
			}
		}
	}
	return better
}

// follows reports whether a chain goes on through a node: one that binds new values, or the first
// test after determinate literals, since two tests may show together what neither does alone.
func (s *search) follows(n *node, seen map[digest]bool) bool {
	key := n.bindings
	if !n.binds() {
		if !n.parent.determinate || n.covered == n.parent.covered {
			return false
		}
		key, n.debt = n.parent.bindings+n.covered, n.parent.debt+testDebt
	}
	if len(n.clause.Body) == s.MaxBody || seen[key] {
		return false
	}
	seen[key] = true
	return true
}

// expand weighs the literals that may follow a node. Past the start of a chain they must use a
// variable that the last one bound, unless they carry on a chain of determinate literals. After
// a test they must be tests.
func (s *search) expand(n *node, first bool) []*node {
	continues := func(l bias.Literal) bool {
		return first || !n.binds() || slices.ContainsFunc(l.Variables, func(v int) bool { return n.fresh <= v && v < len(n.clause.Types) })
	}
	literals := slices.DeleteFunc(s.Space.Extensions(n.clause), func(l bias.Literal) bool {
		binds := slices.Contains(l.Variables, len(n.clause.Types))
		if !first && !n.binds() {
			return binds
		}
		return !continues(l) && (!n.determinate || !binds) || s.unconnected(n.clause, l)
	})
	// Of literals that bind the same values, the first is followed. Prefer one that starts from what is known.
	backward := func(l bias.Literal) int {
		return slices.IndexFunc(l.Variables, func(v int) bool { return v < len(n.clause.Types) })
	}
	slices.SortStableFunc(literals, func(a, b bias.Literal) int { return backward(a) - backward(b) })
	kept := n.table
	n.table = s.weighers[0].join(n)
	children, work := make([]*node, len(literals)), make([]int, len(literals))
	parallel.For(s.Threads, len(literals), func(worker, i int) {
		if s.ctx.Err() == nil {
			children[i], work[i] = s.weighers[worker].child(n, literals[i])
		}
	})
	if !n.determinate {
		n.table = kept // such tables can be large, and few are needed again
	}
	for _, spent := range work {
		s.spent += spent + literalWork
	}
	return slices.DeleteFunc(children, func(c *node) bool { return c == nil || !continues(c.last()) && !c.determinate })
}

// unconnected reports whether a literal would only multiply the rows. A clause that has it can
// be reached in another order.
func (s *search) unconnected(c bias.Clause, l bias.Literal) bool {
	r := s.Relations[l.Pattern]
	return !r.Varies() && r.size > maxUnconnected && slices.Min(l.Variables) >= len(c.Types)
}

func (s *search) consider(n *node) {
	if n.unbound == 0 && n.forbidden == 0 && (n.gain-n.loss)*optimism > n.cost {
		s.found = append(s.found, n)
		if n.net() > n.cost && (s.leader == nil || n.net() > s.leader.net()) && s.Allows(n.clause) {
			s.leader = n
		}
	}
}

// propose picks the best of the clauses found, and then those that mend other cases: each pick
// halves the gain of its cases. Of clauses that cover the same, it takes the first of the shortest.
func (s *search) propose() (clauses []bias.Clause) {
	sortBy(s.found, (*node).net)
	var candidates []*node
	seen := map[digest]bool{}
	for _, n := range s.found {
		if len(candidates) < 64*s.Proposals && !seen[n.covered] && s.Allows(n.clause) {
			seen[n.covered], candidates = true, append(candidates, n)
		}
	}
	discounts := make([]float64, len(s.Cases))
	for len(clauses) < s.Proposals && len(candidates) > 0 {
		i := bestAfter(discounts, candidates)
		for _, c := range candidates[i].mended {
			discounts[c] += (s.Cases[c].Gain - discounts[c]) / 2
		}
		clauses, candidates = append(clauses, candidates[i].clause), slices.Delete(candidates, i, i+1)
	}
	return clauses
}

// bestAfter finds the best of nodes, which are in order of their net worth before the discounts.
func bestAfter(discounts []float64, nodes []*node) (best int) {
	most := math.Inf(-1)
	for i, n := range nodes {
		net := n.net()
		if net <= most {
			break
		}
		for _, c := range n.mended {
			net -= discounts[c]
		}
		if net > most+tolerance {
			best, most = i, net
		}
	}
	return best
}
