package analysis

import (
	"slices"

	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/logic/internal/scc"
)

// Violation is the predicate that constraints are taken to derive.
var Violation = sdk.Predicate{Name: "#false"}

// HeadOf returns the predicate that a rule derives.
func HeadOf(rule logic.Rule) sdk.Predicate {
	if rule.Head == nil {
		return Violation
	}
	return rule.Head.Predicate()
}

// A Graph says which predicates depend on which.
type Graph struct {
	// Predicates lists all that the rules mention, in order of first mention.
	Predicates []sdk.Predicate

	numbers map[sdk.Predicate]int32
	edges   [][]edge // by head
}

type edge struct {
	to         int32
	pos        logic.Position
	negated    bool
	quantified bool // through an aggregate, a conditional literal or a negated atom with _
	sameArgs   bool // as the head's
}

// NewGraph takes rules without pools, as Program.Expand gives them.
func NewGraph(rules []logic.Rule) *Graph {
	g := &Graph{numbers: map[sdk.Predicate]int32{}}
	for _, rule := range rules {
		head := g.number(HeadOf(rule))
		for _, literal := range rule.Body {
			g.connect(head, rule.Head, literal, false)
			for _, inner := range literal.Inner() {
				g.connect(head, rule.Head, inner, true)
			}
		}
	}
	return g
}

func (g *Graph) number(predicate sdk.Predicate) int32 {
	number, ok := g.numbers[predicate]
	if !ok {
		number = int32(len(g.Predicates))
		g.numbers[predicate] = number
		g.Predicates, g.edges = append(g.Predicates, predicate), append(g.edges, nil)
	}
	return number
}

func (g *Graph) connect(from int32, head *logic.Atom, literal logic.Literal, inner bool) {
	atom, ok := literal.Formula.(logic.Atom)
	if !ok {
		return
	}
	e := edge{pos: literal.Pos, negated: literal.Sign != logic.Positive, quantified: inner}
	for term := range logic.Subterms(atom.Terms()...) {
		e.quantified = e.quantified || e.negated && term == logic.Anonymous
	}
	e.sameArgs = head != nil && slices.CompareFunc(head.Args, atom.Args, logic.Compare) == 0
	for _, args := range append([][]logic.Term{atom.Args}, atom.Pooled...) {
		e.to = g.number(logic.Atom{Negative: atom.Negative, Name: atom.Name, Args: args}.Predicate())
		g.edges[from] = append(g.edges[from], e)
	}
}

// Reachable returns the given predicates and all that they depend on.
func (g *Graph) Reachable(from ...sdk.Predicate) map[sdk.Predicate]bool {
	reached := map[sdk.Predicate]bool{}
	for pending := slices.Clone(from); len(pending) > 0; pending = pending[1:] {
		if number, ok := g.numbers[pending[0]]; ok && !reached[pending[0]] {
			for _, e := range g.edges[number] {
				pending = append(pending, g.Predicates[e.to])
			}
		}
		reached[pending[0]] = true
	}
	return reached
}

// Components groups the predicates that depend on each other. A group follows those it depends on.
func (g *Graph) Components() (components [][]sdk.Predicate) {
	g.eachComponent(func(edge) bool { return true }, func(members []int32) {
		var component []sdk.Predicate
		for _, member := range members {
			component = append(component, g.Predicates[member])
		}
		components = append(components, component)
	})
	return components
}

func (g *Graph) eachComponent(follow func(edge) bool, visit func([]int32)) {
	scc.Each(len(g.edges), func(from int32, list []int32) []int32 {
		for _, e := range g.edges[from] {
			if follow(e) {
				list = append(list, e.to)
			}
		}
		return list
	}, visit)
}

// Stratified refuses recursion through an aggregate, and a cycle through negation along which
// the arguments do not change. Where they do, as from one step to the next, grounding finds
// out whether an atom depends on its own negation.
func (g *Graph) Stratified() error {
	if e := g.cycle(func(edge) bool { return true }, func(e edge) bool { return e.quantified }); e != nil {
		return e.pos.Errorf("%s depends on itself through an aggregate, a condition or a negation with _; such recursion %w",
			g.Predicates[e.to], logic.ErrNeedsSolver)
	}
	if e := g.cycle(func(e edge) bool { return e.sameArgs }, func(e edge) bool { return e.negated }); e != nil {
		return Unstratified(e.pos, g.Predicates[e.to].String())
	}
	return nil
}

// Unstratified is the error for an atom or a predicate that depends on its own negation.
func Unstratified(pos logic.Position, name string) error {
	return pos.Errorf("%s depends on its own negation; unstratified negation %w", name, logic.ErrNeedsSolver)
}

// cycle returns a bad edge that lies on a cycle of edges to follow, or nil.
func (g *Graph) cycle(follow, bad func(edge) bool) *edge {
	leaders := make([]int32, len(g.edges))
	g.eachComponent(follow, func(members []int32) {
		for _, member := range members {
			leaders[member] = members[0]
		}
	})
	for from, edges := range g.edges {
		for _, e := range edges {
			if follow(e) && bad(e) && leaders[from] == leaders[e.to] {
				return &e
			}
		}
	}
	return nil
}
