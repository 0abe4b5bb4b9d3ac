package abduce

import (
	"fmt"
	"math"
	"strings"
	"sync"

	"example.com/abl/sdk/logic/ground"
)

// A method is a way to answer an example. Each gives way to the next where it passes its budget.
type method int

const (
	compiling method = iota
	searching
	narrowing
)

// slowSize is the number of instances of one rule that take about a second to ground and compile.
const slowSize = 500_000

// limits remember where some knowledge has passed the budgets. Finding that out takes seconds,
// so it is taken to hold for every example with at least as many labels.
type limits struct {
	mutex                  sync.Mutex
	slow, nodes, grounding limit
}

// A limit is the fewest labels with which something happened, and what to tell the user.
type limit struct {
	labels int
	note   string
}

func newLimits() *limits {
	never := limit{labels: math.MaxInt}
	return &limits{slow: never, nodes: never, grounding: never}
}

func (l *limits) methodFor(labels int) method {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	switch {
	case labels >= l.grounding.labels:
		return narrowing
	case labels >= l.nodes.labels:
		return searching
	}
	return compiling
}

func (l *limits) lower(reached *limit, labels int, format string, args ...any) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if labels < reached.labels {
		*reached = limit{labels, fmt.Sprintf(format, args...)}
	}
}

const advice = "state the computation as steps that each read a few labels"

func (l *limits) grounded(g *ground.Grounding) {
	if rule, size := g.Largest(); size >= slowSize {
		labels := len(g.Circuit.Widths)
		l.lower(&l.slow, labels, "%s: reasoning is slow, since this rule has %d ground instances with %d labels: %s If you can, %s",
			rule.Pos, size, labels, rule, advice)
	}
}

func (l *limits) passedNodes(g *ground.Grounding, budget int) {
	// With more gates than this for a label, a beam would take far longer than a network does.
	const searchable = 20_000
	rule, _ := g.Largest()
	labels := len(g.Circuit.Widths)
	cause := fmt.Sprintf("%s: an exact diagram passes the limit of %d nodes (abduction.nodes), and this rule ties most labels together: %s",
		rule.Pos, budget, rule)
	if g.Circuit.Len()-g.Circuit.Shared() > max(slowSize, searchable*labels) {
		l.passedGrounding(labels, cause)
	} else {
		l.lower(&l.nodes, labels, "%s So examples of %d labels or more are approximated by a beam search", cause, labels)
	}
}

func (l *limits) passedGrounding(labels int, cause string) {
	cause, _, _ = strings.Cut(cause, "\n")
	l.lower(&l.grounding, labels, "%s So examples of %d labels or more are approximated from their %d likeliest labellings, "+
		"which is slow, and teaches an untrained network little; %s", cause, labels, narrowLabellings, advice)
}

// notes returns those that bear on examples of up to so many labels.
func (l *limits) notes(labels int) (notes []string) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	for _, reached := range []limit{l.slow, l.nodes, l.grounding} {
		if reached.labels <= labels {
			notes = append(notes, reached.note)
		}
	}
	return notes
}
