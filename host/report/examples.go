package report

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"example.com/abl/host/explain"
	"example.com/abl/host/task"
	"example.com/abl/sdk"
)

const (
	mostProved   = 6
	mostFailures = 12
	mostItems    = 16 // of one example
	mostSteps    = 40 // of one example's proofs
	mostChanges  = 6  // of one explanation
	mostAtoms    = 8  // of an answer or a target
)

// An example is a row's account, cut to a size that can be read.
type example struct {
	explain.Row
	Items     []exampleItem
	MoreItems int
	Steps     []proofStep
	CutShort  bool // the proofs have more steps
	// Changes are those of the best explanation.
	Changes     []explain.Change
	MoreChanges int
	Answer      string
	Target      string
}

type exampleItem struct {
	Picture picture
	Labels  []explain.Label
	Revised bool
	Cited   bool // by the proof
}

// A proofStep is a line of a proof tree.
type proofStep struct {
	sdk.Proof
	Depth    int
	Repeated bool // it was derived above
}

func examples(ctx context.Context, training explain.Training, drawn *collection) (proved, failures []example, err error) {
	unexplained := training.Unexplained()
	picked := varied(training.Problem.Train, unexplained)
	rows, err := training.Rows(ctx, slices.Concat(picked, first(unexplained, mostFailures)))
	if err != nil {
		return nil, nil, err
	}
	var all []example
	for _, row := range rows {
		all = append(all, newExample(row, training.Problem.Train[row.Number-1], drawn))
	}
	return all[:len(picked)], all[len(picked):], nil
}

// varied picks the first example of each target, then the second, and so on. Of those in which nothing
// holds, and so nothing is proved, it picks one.
func varied(all []task.Example, unexplained []int) (picked []int) {
	met, ranks := map[string]int{}, map[int]int{}
	for i, e := range all {
		if _, failed := slices.BinarySearch(unexplained, i); failed {
			continue
		}
		target, most := "", mostProved
		if e.Observed != nil {
			if target = strings.Join(e.Observed.True, " "); target == "" {
				target, most = "none", 1
			}
		}
		if met[target]++; met[target] <= most {
			picked, ranks[i] = append(picked, i), met[target]
		}
	}
	slices.SortStableFunc(picked, func(a, b int) int { return cmp.Compare(ranks[a], ranks[b]) })
	return first(picked, mostProved)
}

func newExample(row explain.Row, of task.Example, drawn *collection) example {
	e := example{Row: row, Answer: atoms(row.Targets, nil)}
	e.addSteps(row.Proofs, 0, map[string]bool{})
	var changes []explain.Change
	if review := row.Review; review != nil {
		e.Answer, e.Target = atoms(row.Targets, review.Observed), atoms(review.Observed, row.Targets)
		if review.Verdict != explain.Agrees && len(review.Explanations) > 0 {
			changes = review.Explanations[0].Changes
		}
	}
	e.Changes = first(changes, mostChanges)
	e.MoreChanges = len(changes) - len(e.Changes)
	all := e.items(of.Shape, changes)
	for _, slot := range telling(all) {
		all[slot].Picture = drawn.picture(of.Items[slot])
		e.Items = append(e.Items, all[slot])
	}
	e.MoreItems = len(all) - len(e.Items)
	return e
}

// atoms cuts a long list short, and then shows first what the other lacks.
func atoms(list, other []string) string {
	if len(list) > mostAtoms {
		own := without(list, other)
		list = append(slices.Concat(own, without(list, own))[:mostAtoms], "…")
	}
	return cmp.Or(strings.Join(list, " "), "none")
}

func (e *example) addSteps(proofs []sdk.Proof, depth int, derived map[string]bool) {
	for _, proof := range proofs {
		if len(e.Steps) == mostSteps {
			e.CutShort = true
			return
		}
		repeated := derived[proof.Literal] && len(proof.Premises) > 0
		e.Steps, derived[proof.Literal] = append(e.Steps, proofStep{proof, depth, repeated}), true
		if !repeated {
			e.addSteps(proof.Premises, depth+1, derived)
		}
	}
}

func (e *example) items(shape *sdk.Shape, changes []explain.Change) (all []exampleItem) {
	changed := map[string]bool{}
	for _, change := range changes {
		changed[change.From.Literal] = true
	}
	isChanged := func(label explain.Label) bool { return changed[label.Literal] }
	isCited := func(label explain.Label) bool {
		return slices.ContainsFunc(e.Steps, func(step proofStep) bool { return step.Literal == label.Literal })
	}
	rest := e.Labels
	for _, slot := range shape.Slots {
		labels := rest[:len(slot.Concepts)]
		all = append(all, exampleItem{Labels: labels, Revised: slices.ContainsFunc(labels, isChanged), Cited: slices.ContainsFunc(labels, isCited)})
		rest = rest[len(labels):]
	}
	return all
}

// telling picks the slots to show, in order: those that are revised, then those that the proof cites, then any.
func telling(all []exampleItem) []int {
	var revised, cited, others []int
	for slot, item := range all {
		switch {
		case item.Revised:
			revised = append(revised, slot)
		case item.Cited:
			cited = append(cited, slot)
		default:
			others = append(others, slot)
		}
	}
	return slices.Sorted(slices.Values(first(slices.Concat(revised, cited, others), mostItems)))
}
