package shortcut

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/abl/host/task"
	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
)

// manyRows, none with a target of its own, are taken to show all the targets that occur.
const manyRows = 20

// An outcome numbers what an example shows of a labelling.
type outcome int32

const (
	violation  outcome = -1 // the labelling breaks a constraint
	unobserved outcome = -2 // no training example is like that, so it demands nothing
)

// A view is the training rows that observe the same predicates.
type view struct {
	predicates []sdk.Predicate
	atoms      map[string]bool // whether each that was met is of those predicates
	outcomes   map[string]outcome
	rows       []int // for each outcome that the rows have; these are numbered first
	closed     bool  // other outcomes do not occur
}

// supervision is the training rows, arranged for the search.
type supervision struct {
	examples []task.Example // that have a weight and an item: the shortest first, with each target in turn
	shapes   []*sdk.Shape   // in the same order
	views    map[*sdk.Shape][]*view
	viewOf   map[*sdk.Observation]*view
	kindsOf  map[*sdk.Shape][]int // for each slot
}

func supervisionOf(problem *task.Problem) *supervision {
	s := &supervision{
		examples: interleaved(problem.Train),
		views:    map[*sdk.Shape][]*view{}, viewOf: map[*sdk.Observation]*view{}, kindsOf: map[*sdk.Shape][]int{},
	}
	s.shapes = task.DistinctShapes(s.examples)
	views, counts := map[string]*view{}, map[*sdk.Observation]int{}
	for _, example := range s.examples {
		counts[example.Observed]++
	}
	for _, example := range s.examples {
		if s.viewOf[example.Observed] == nil {
			s.viewOf[example.Observed] = viewFor(views, example.Observed, counts[example.Observed])
		}
		s.add(example)
	}
	rulesAreFinal := problem.Bias == nil && !slices.ContainsFunc(problem.New, task.NewClasses.Possible)
	for _, v := range views {
		v.closed = rulesAreFinal && v.isSaturated()
	}
	return s
}

func interleaved(train []task.Example) []task.Example {
	var order []int
	turns, seen := make([]int, len(train)), map[*sdk.Observation]int{}
	for i, example := range train {
		if example.Weight > 0 && len(example.Items) > 0 {
			order, turns[i] = append(order, i), seen[example.Observed]
			seen[example.Observed]++
		}
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Or(len(train[a].Items)-len(train[b].Items), turns[a]-turns[b], a-b) })
	examples := make([]task.Example, len(order))
	for n, i := range order {
		examples[n] = train[i]
	}
	return examples
}

func viewFor(views map[string]*view, observed *sdk.Observation, rows int) *view {
	observed = cmp.Or(observed, &sdk.Observation{})
	key := fmt.Sprint(observed.Predicates)
	if views[key] == nil {
		views[key] = &view{predicates: observed.Predicates, atoms: map[string]bool{}, outcomes: map[string]outcome{}}
	}
	v := views[key]
	if int(v.outcome(sdk.Conclusion{Targets: observed.True})) == len(v.rows) {
		v.rows = append(v.rows, rows)
	}
	return v
}

func (s *supervision) add(example task.Example) {
	shape, v := example.Shape, s.viewOf[example.Observed]
	if s.views[shape] == nil {
		for _, item := range example.Items {
			s.kindsOf[shape] = append(s.kindsOf[shape], item.Kind)
		}
	}
	if !slices.Contains(s.views[shape], v) {
		s.views[shape] = append(s.views[shape], v)
	}
}

// isSaturated follows Good and Turing: outcomes that occur once show how likely an unseen one is.
func (v *view) isSaturated() bool {
	total := 0
	for _, rows := range v.rows {
		total += rows
	}
	return total >= manyRows && !slices.Contains(v.rows, 1)
}

func (v *view) outcome(conclusion sdk.Conclusion) outcome {
	if conclusion.Violated {
		return violation
	}
	var seen strings.Builder
	for _, atom := range conclusion.Targets {
		if v.sees(atom) {
			seen.WriteString(atom + " ")
		}
	}
	number, known := v.outcomes[seen.String()]
	if !known {
		number = outcome(len(v.outcomes))
		v.outcomes[seen.String()] = number
	}
	return number
}

func (v *view) sees(text string) bool {
	seen, known := v.atoms[text]
	if !known {
		atom, err := logic.ParseAtom(text)
		seen = err == nil && slices.Contains(v.predicates, atom.Predicate())
		v.atoms[text] = seen
	}
	return seen
}

func (v *view) observed(row task.Example) outcome {
	return v.outcome(sdk.Conclusion{Targets: cmp.Or(row.Observed, &sdk.Observation{}).True})
}

// demand is the outcome that a relabelling must keep, or unobserved.
func (v *view) demand(o outcome) outcome {
	if o == violation || v.closed && int(o) >= len(v.rows) {
		return unobserved
	}
	return o
}
