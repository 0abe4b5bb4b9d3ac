package ground

import (
	"context"
	"errors"
	"runtime/debug"
	"sync"

	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/logic/circuit"
	"example.com/abl/sdk/logic/internal/intern"
)

// The limits on one grounding: that of the static part, or that of a shape.
const (
	MaxSize      = 5_000_000   // ground rules, gates and terms
	MaxWork      = 200_000_000 // steps of joins
	maxParts     = 10_000      // in one term
	maxRecursive = 100         // atoms in a body, each of which gets a join of its own

	// What counts as one towards MaxSize, and as a step.
	wordsEach, operationsEach = 8, 5
)

// sizeLimit is MaxSize, or less in a process that has no room for as much.
var sizeLimit = sync.OnceValue(func() int {
	const bytesEach = 200
	return int(min(MaxSize, debug.SetMemoryLimit(-1)/bytesEach))
})

// ErrTooLarge says that a grounding has passed MaxSize or MaxWork.
var ErrTooLarge = errors.New("grounding passes its limit")

// A joiner is the working state with which rules add to a grounding. It keeps its first error,
// after which every loop ends.
type joiner struct {
	*Grounding
	ctx        context.Context
	err        error
	work, size int
	operations int // on terms, of which one step can take any number

	rule      *rule
	frame     []Term
	stack     []Term
	conjuncts []circuit.Gate // what the goals met so far require
	floor     int            // where the conjuncts of the innermost element start
	offers    []offer        // from the elements being evaluated
	tuples    intern.Table
	supports  *circuit.Supports // made when an aggregate first needs them

	growing []int // the predicates that have grown in the last round of recursion, or may in this one
	due     []int // the recursive rules of this round

	premises  []premise // the unsettled atoms among the goals met so far
	pending   []derivation
	room      []premise    // for those of later derivations
	postponed intern.Table // the arguments of unsettled atoms under negation
}

func (p *Program) newJoiner(ctx context.Context, g *Grounding) *joiner {
	j, ok := p.spare.Get().(*joiner)
	if !ok {
		j = new(joiner)
	}
	*j = joiner{
		Grounding: g, ctx: ctx, err: ctx.Err(),
		frame: j.frame[:0], stack: j.stack[:0], conjuncts: j.conjuncts[:0], offers: j.offers[:0], pending: j.pending[:0],
		growing: j.growing, due: j.due,
	}
	return j
}

func (j *joiner) failf(format string, args ...any) {
	if j.err == nil {
		j.err = j.rule.clause.Rule.Pos.Errorf(format, args...)
	}
}

// spend counts a step, and reports whether to go on.
func (j *joiner) spend() bool {
	if j.work++; j.work%1024 == 0 {
		j.checkLimits()
	}
	return j.err == nil
}

func (j *joiner) checkLimits() {
	switch {
	case j.err != nil:
	case j.size+len(j.offers)+(j.Circuit.Words()+j.terms.table.Words()+j.tuples.Words()+j.postponed.Words())/wordsEach > sizeLimit():
		j.failf("%w of %d ground rules, gates and terms in this rule: %.300s\n"+
			"Bound its recursion and intervals, or split it so that each part joins fewer labels", ErrTooLarge, sizeLimit(), j.rule.clause.Rule)
	case max(j.work, j.operations/operationsEach) > MaxWork:
		j.failf("%w of %d steps in this rule: %.300s\n"+
			"Split it so that each part joins fewer atoms", ErrTooLarge, MaxWork, j.rule.clause.Rule)
	default:
		j.err = j.ctx.Err()
	}
}

func (j *joiner) apply(r *rule) {
	j.rule, j.frame = r, append(j.frame[:0], r.frame...)
	size, gates := j.size, j.Circuit.Len()
	for _, chain := range r.chains {
		if j.spend() {
			chain.run(j)
		}
	}
	if j.sizes != nil {
		j.sizes[r.clause] += max(j.size-size, j.Circuit.Len()-gates)
	}
}

// A step finds each way to meet a goal, and for each runs the step after it.
type step interface {
	run(j *joiner)
}

// A linkedStep is any but the last of a chain.
type linkedStep interface {
	step
	successor() *step
}

type linked struct{ next step }

func (l *linked) successor() *step { return &l.next }

// given runs the next step under a further condition.
func (l *linked) given(j *joiner, gate circuit.Gate) {
	switch gate {
	case circuit.False:
	case circuit.True:
		l.next.run(j)
	default:
		j.conjuncts = append(j.conjuncts, gate)
		l.next.run(j)
		j.conjuncts = j.conjuncts[:len(j.conjuncts)-1]
	}
}

// assuming runs the next step on the strength of an atom that is not settled yet.
func (l *linked) assuming(j *joiner, p premise) {
	j.premises = append(j.premises, p)
	l.next.run(j)
	j.premises = j.premises[:len(j.premises)-1]
}

// condition returns the conjunction of what the goals met so far require.
func (j *joiner) condition() circuit.Gate {
	if len(j.conjuncts) == j.floor {
		return circuit.True
	}
	return j.Circuit.And(j.conjuncts[j.floor:]...)
}

func (j *joiner) signed(sign logic.Sign, gate circuit.Gate) circuit.Gate {
	if sign == logic.Not {
		return j.Circuit.Not(gate)
	}
	return gate
}
