package meta

import (
	"context"
	"fmt"
	"math/bits"
	"slices"

	"example.com/abl/plugins/induce/internal/facts"
	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/logic/bias"
)

const (
	// maxInvented bounds the predicates that are invented. No search gets to use more.
	maxInvented = 6
	// clauseWork is that of making a clause. It is high, so that the budget also bounds their memory.
	clauseWork = 150
)

// A clause is a rule that a hypothesis may have, or the start of one.
type clause struct {
	bias.Clause
	head     literal
	body     []literal // in the order in which they run
	cost     int
	calls    bool  // its body has a learned predicate
	tidy     bool  // each variable occurs in two literals or more, and in none twice
	invented []int // the predicates, in the order in which they occur

	children []*clause // those that it was the first to be extended to; nil until it is
	vetted   bool
	allowed  bool // once vetted: it is a whole rule of the bias
	bans     int
}

// A language has the clauses of a bias, and of the predicates that it lets a learner invent.
type language struct {
	*machine
	task    *facts.Task
	space   *bias.Space // the task's patterns, and then those of the invented predicates
	names   []sdk.Predicate
	sources []source // by body pattern
	partial bool     // some clauses are left out

	// starts has, by the length of the body, the instances of the metarules, or else just the heads.
	starts              [][]*clause
	detached, recursive bool
	keyer               facts.Keyer
	seen                map[string]bool
}

func newLanguage(ctx context.Context, task *facts.Task, oracle Oracle) (*language, error) {
	l := &language{
		machine: &machine{ctx: ctx, terms: &task.Terms, oracle: oracle, maxDepth: deepest(task), untabled: oracle != nil},
		task:    task, seen: map[string]bool{},
		detached: task.Detached(), recursive: Recursive(task) || len(task.Bias.Metarules) > 0, partial: task.Bias.Invented > maxInvented,
	}
	for _, name := range task.Learned {
		if l.declare(name, 0); task.Relation(name).Len() > 0 {
			l.predicates[len(l.names)-1].given = &stored{relation: task.Relation(name)}
		}
	}
	var err error
	if l.space, err = l.invent().Space(nil); err != nil {
		return nil, err
	}
	if err := l.addSources(); err != nil {
		return nil, err
	}
	if len(task.Bias.Metarules) > 0 {
		return l, l.instantiate()
	}
	for _, root := range l.space.Roots() {
		l.addStart(root)
	}
	return l, nil
}

// deepest bounds how deeply a sensible program recurs on the examples.
func deepest(task *facts.Task) int {
	const least, most = 16, 2000
	largest := 0
	for _, g := range task.Goals {
		size := 0
		for _, value := range g.Row[1:] {
			for term := range logic.Subterms(task.Terms.Value(value)) {
				n, _ := term.(logic.Number)
				size, largest = size+1, max(largest, int(n), -int(n))
			}
		}
		largest = max(largest, size)
	}
	return min(least+2*largest, most)
}

func (l *language) declare(name sdk.Predicate, number int) {
	l.names, l.predicates = append(l.names, name), append(l.predicates, predicate{number: number, calls: facts.NewKeys(1 + name.Arity)})
}

// invent returns the bias with modes for each invented name, at each arity that it could have.
func (l *language) invent() *bias.Bias {
	b := *l.task.Bias
	place := logic.Term(logic.Function{Name: "var", Args: []logic.Term{logic.Anonymous}})
	for number := 1; number <= min(b.Invented, maxInvented); number++ {
		for _, arity := range arities(l.task.Bias) {
			atom := logic.NewAtom(fmt.Sprint("inv", number), slices.Repeat([]logic.Term{place}, arity)...)
			mode := bias.Mode{Pos: l.task.Bias.Heads[0].Pos, Formula: atom, Positive: true}
			b.Heads, b.Bodies = append(slices.Clip(b.Heads), mode), append(slices.Clip(b.Bodies), mode)
			l.declare(atom.Predicate(), number)
		}
	}
	return &b
}

// arities lists those of the metarules' heads, or else all up to the most variables of a mode.
func arities(b *bias.Bias) (all []int) {
	for _, metarule := range b.Metarules {
		all = append(all, len(metarule.Rule.Head.Args))
	}
	for _, mode := range slices.Concat(b.Heads, b.Bodies) {
		for arity := 1; len(b.Metarules) == 0 && arity <= min(len(mode.Types()), b.MaxVariables); arity++ {
			all = append(all, arity)
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

func (l *language) addSources() error {
	l.sources = make([]source, len(l.space.Bodies))
	for i, pattern := range l.space.Bodies {
		atom, isAtom := pattern.Literal.Formula.(logic.Atom)
		switch {
		case isAtom && slices.Contains(l.names, atom.Predicate()):
		case l.oracle == nil:
			l.sources[i] = &stored{relation: l.task.Bodies[i]}
		case isAtom && isFlat(atom):
			l.sources[i] = &asked{machine: l.machine, predicate: atom.Predicate(), calls: facts.NewKeys(1 + len(atom.Args))}
		default:
			return pattern.Mode.Pos.Errorf("with background in full Prolog, a mode is an atom of variables and constants")
		}
	}
	return nil
}

// isFlat reports whether no variable lies inside an argument.
func isFlat(atom logic.Atom) bool {
	return !slices.ContainsFunc(atom.Args, func(arg logic.Term) bool {
		_, isVariable := arg.(logic.Variable)
		return !isVariable && !logic.IsValue(arg)
	})
}

func (l *language) addStart(c bias.Clause) {
	for len(l.starts) <= len(c.Body) {
		l.starts = append(l.starts, nil)
	}
	l.starts[len(c.Body)] = append(l.starts[len(c.Body)], l.newClause(c))
}

func (l *language) newClause(of bias.Clause) *clause {
	c := &clause{Clause: of, head: l.literal(&l.space.Heads[of.Head.Pattern], of.Head, nil), cost: l.task.RuleCost(len(of.Body))}
	for _, part := range of.Body {
		c.body = append(c.body, l.literal(&l.space.Bodies[part.Pattern], part, l.sources[part.Pattern]))
		if last := c.body[len(c.body)-1]; last.source == nil {
			c.calls = true
			if l.predicates[last.predicate].number > 0 && !slices.Contains(c.invented, last.predicate) {
				c.invented = append(c.invented, last.predicate)
			}
		}
	}
	if c.tidy = isTidy(of); l.oracle == nil {
		order(c.body, c.head.variables)
	}
	l.work += clauseWork
	return c
}

func isTidy(c bias.Clause) bool {
	var once, again facts.Variables
	for _, literal := range append([]bias.Literal{c.Head}, c.Body...) {
		variables := facts.VariablesOf(literal)
		if bits.OnesCount32(uint32(variables)) < len(literal.Variables) {
			return false
		}
		once, again = once|variables, again|once&variables
	}
	return once == again
}

// literal keeps a pattern's constants, unless its source is a relation on the variables alone.
func (l *language) literal(pattern *bias.Pattern, of bias.Literal, from source) literal {
	made := literal{source: from, variables: facts.VariablesOf(of), negated: of.Negated}
	for _, v := range of.Variables {
		made.args = append(made.args, int32(v))
	}
	if _, isStored := from.(*stored); isStored {
		return made
	}
	atom := pattern.Literal.Formula.(logic.Atom)
	for i, arg := range atom.Args {
		if logic.IsValue(arg) {
			made.args = slices.Insert(made.args, i, ^l.terms.Number(arg))
		}
	}
	made.predicate = slices.Index(l.names, atom.Predicate())
	return made
}

// order puts first the literals that are joined to what is bound, those of the background before
// the learned. Negations go last, where their variables have values however the clause is called.
func order(body []literal, bound facts.Variables) {
	rank := func(l literal) (rank int) {
		for _, late := range []bool{l.negated, l.variables&bound == 0, l.source == nil, l.variables&^bound != 0} {
			if rank *= 2; late {
				rank++
			}
		}
		return rank
	}
	for i := range body {
		for j := i + 1; j < len(body); j++ {
			if rank(body[j]) < rank(body[i]) {
				body[i], body[j] = body[j], body[i]
			}
		}
		bound |= body[i].variables
	}
}

// level lists the clauses with so long a body that might answer a goal. One from the modes can
// only if the clause that it extends can.
func (l *language) level(g *goal, length int) []*clause {
	for n := len(g.levels); n <= length; n++ {
		var candidates, kept []*clause
		if n < len(l.starts) {
			candidates = l.starts[n]
		} else if len(l.task.Bias.Metarules) == 0 {
			for _, parent := range g.levels[n-1] {
				candidates = append(candidates, l.extend(parent)...)
			}
		}
		for _, c := range candidates {
			if c.head.predicate == g.predicate && l.apply(c, g, true) {
				kept = append(kept, c)
			}
		}
		if l.halted() {
			return nil
		}
		g.levels = append(g.levels, kept)
	}
	return g.levels[length]
}

func (l *language) extend(parent *clause) []*clause {
	if parent.children != nil || l.halted() {
		return parent.children
	}
	parent.children = []*clause{}
	bound := facts.Given(&l.space.Heads[parent.Head.Pattern], parent.Head)
	for _, literal := range parent.Body {
		bound |= facts.VariablesOf(literal)
	}
	for _, literal := range l.space.Extensions(parent.Clause) {
		if l.work += clauseWork / 2; !l.follows(parent, literal, bound) {
			continue
		}
		child := l.space.Extend(parent.Clause, literal)
		if key := l.keyer.Key(child.Head, child.Body); !l.seen[string(key)] {
			l.seen[string(key)], parent.children = true, append(parent.children, l.newClause(child))
		}
	}
	return parent.children
}

func (l *language) follows(parent *clause, next bias.Literal, bound facts.Variables) bool {
	pattern, known := &l.space.Bodies[next.Pattern], facts.Variables(1)<<len(parent.Types)-1
	joined := len(next.Variables) == 0 || facts.VariablesOf(next)&known != 0 || l.detached || l.task.Scenes() > 1
	if !joined || facts.Inputs(pattern, next)&^bound != 0 {
		return false
	}
	if l.sources[next.Pattern] != nil {
		return true
	}
	call := l.literal(pattern, next, nil)
	return !next.Negated && (call.predicate != parent.head.predicate || l.recursive && !slices.Equal(call.args, parent.head.args))
}

// allows puts off the checks that only a clause which is tried needs.
func (l *language) allows(c *clause) bool {
	if !c.vetted {
		c.vetted, c.allowed = true, l.space.Unbound(c.Clause) == 0
		if len(l.task.Bias.Metarules) > 0 {
			reasons, err := l.task.Bias.Excludes(l.space.Rule(c.Clause), nil)
			c.allowed, l.work = (c.allowed || l.oracle != nil) && err == nil && len(reasons) == 0, l.work+8*clauseWork
		}
	}
	return c.allowed
}
