package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/abl/host/task"
	"example.com/abl/sdk"
)

// manyRows with one target are no accident.
const manyRows = 10

func (c *checker) count() *Counts {
	counts := &Counts{Train: len(c.problem.Train), Test: len(c.task.Key.Test), Targets: []TargetCount{}}
	for _, kind := range c.problem.Kinds {
		counts.Labelled += len(kind.Labelled)
	}
	for _, table := range c.task.Tables {
		counts.Empty += table.Empty
	}
	for observed, rows := range c.rowsByObservation() {
		counts.Targets = append(counts.Targets, TargetCount{c.describe(observed), rows})
	}
	slices.SortFunc(counts.Targets, func(a, b TargetCount) int { return cmp.Or(b.Rows-a.Rows, cmp.Compare(a.Target, b.Target)) })
	if len(counts.Targets) == 0 {
		c.warnings.Addf(c.task.Tables[0].Origin, "every target cell of the training rows is empty, so they observe nothing")
	}
	if len(counts.Targets) == 1 && counts.Targets[0].Rows >= manyRows && c.problem.Bias != nil {
		c.warnings.Addf(c.task.Tables[0].Origin, "every training row has the target %s, so nothing speaks against rules that always give it; add rows with other targets",
			counts.Targets[0].Target)
	}
	return counts
}

func (c *checker) rowsByObservation() map[*sdk.Observation]int {
	rows := map[*sdk.Observation]int{}
	for _, example := range c.problem.Train {
		if example.Observed != nil {
			rows[example.Observed]++
		}
	}
	return rows
}

func (c *checker) describe(observed *sdk.Observation) string {
	if observed == nil {
		return "an empty target"
	}
	text := cmp.Or(strings.Join(observed.True, " "), "none")
	if len(observed.Predicates) < len(c.knowledge.Targets) {
		text += " (of " + strings.Trim(fmt.Sprint(observed.Predicates), "[]") + ")"
	}
	return text
}

func (c *checker) checkRows() {
	for _, example := range slices.Concat(c.problem.Train, c.task.Key.Test) {
		if len(example.Items) == 0 {
			c.warnings.Addf(example.Origin, "the row has no items; remove it if it is a total or a note")
		}
		if c.problem.Exclusive && example.Observed != nil && len(example.Observed.True) > 1 {
			c.errors.Addf(example.Origin, "the task is exclusive, but this row has several target atoms: %s", c.describe(example.Observed))
		}
	}
}

func (c *checker) checkExclusive(p *program) {
	if !c.task.Spec.Says("exclusive") && c.looksExclusive(p) {
		c.warnings.Addf(c.task.Spec.Position("targets"), "no row has two target atoms, so the task looks exclusive; "+
			"say exclusive: true, so that conflicts between rules are found and resolved, or else exclusive: false")
	}
}

// looksExclusive holds when the targets keep apart more than chance would have them. The atoms of one
// predicate count as rivals only if the bias can add to them: any function gives one atom at a time.
func (c *checker) looksExclusive(p *program) bool {
	// With this many meetings expected, independent targets would have none about one time in twenty.
	const telling = 3
	rivals, rows, holding := map[string]int{}, 0, 0
	for observed, count := range c.rowsByObservation() {
		if len(observed.True) > 1 {
			return false
		}
		if len(observed.Predicates) < len(c.knowledge.Targets) {
			continue
		}
		rows += count
		for _, atom := range observed.True {
			name, _, _ := strings.Cut(atom, "(")
			if slices.ContainsFunc(p.bias.Defines(), func(defined sdk.Predicate) bool { return defined.Name == name }) {
				name = atom
			}
			rivals[name] += count
			holding += count
		}
	}
	pairs := 0
	for _, count := range rivals {
		pairs += count * (holding - count)
	}
	return len(rivals) > 1 && (holding == rows || pairs >= 2*telling*rows)
}

// countUnexplained asks once about each pair of a shape and an observation.
func (c *checker) countUnexplained(ctx context.Context, abducer sdk.Abducer, counts *Counts) error {
	type question struct {
		shape    *sdk.Shape
		observed *sdk.Observation
	}
	request, asked := &sdk.AbduceRequest{Knowledge: c.knowledge}, map[question]int{}
	for _, example := range c.problem.Train {
		if _, known := asked[question{example.Shape, example.Observed}]; !known {
			asked[question{example.Shape, example.Observed}] = len(request.Examples)
			request.Examples = append(request.Examples, sdk.Example{Shape: example.Shape, Observed: example.Observed})
		}
	}
	if slow, err := c.isSlow(ctx, abducer, request.Examples); slow || err != nil {
		return err
	}
	response, err := abducer.Abduce(ctx, request)
	if err != nil {
		return err
	}
	c.passOn(response.Notes)
	var unexplained []task.Example
	for _, example := range c.problem.Train {
		if response.Results[asked[question{example.Shape, example.Observed}]].Outcome == sdk.Infeasible {
			unexplained = append(unexplained, example)
		}
	}
	counts.Unexplained = new(len(unexplained))
	c.reportUnexplained(unexplained)
	return nil
}

// isSlow asks about the largest example alone, so that a slow rule is named without the wait for all.
func (c *checker) isSlow(ctx context.Context, abducer sdk.Abducer, examples []sdk.Example) (bool, error) {
	if len(examples) == 0 {
		return false, nil
	}
	largest := slices.MaxFunc(examples, func(a, b sdk.Example) int { return len(a.Shape.Slots) - len(b.Shape.Slots) })
	response, err := abducer.Abduce(ctx, &sdk.AbduceRequest{Knowledge: c.knowledge, Examples: []sdk.Example{largest}})
	if err != nil {
		return false, err
	}
	c.passOn(response.Notes)
	return len(response.Notes) > 0, nil
}

// passOn makes warnings of the reasoner's notes.
func (c *checker) passOn(notes []string) {
	for _, note := range notes {
		for _, finding := range task.FindingsOf(errors.New(note)) {
			c.warnings.Addf(cmp.Or(finding.Position, c.task.Spec.Position("knowledge")), "%s", finding.Message)
		}
	}
}

func (c *checker) reportUnexplained(rows []task.Example) {
	if len(rows) == 0 || c.problem.Bias != nil || slices.ContainsFunc(c.problem.New, task.NewClasses.Possible) {
		return
	}
	if len(rows) == len(c.problem.Train) {
		c.errors.Addf(rows[0].Origin, "no labelling of the items explains %s here, nor any other row; the rules and the targets do not match",
			c.describe(rows[0].Observed))
		return
	}
	for _, row := range rows {
		c.warnings.Addf(row.Origin, "no labelling of the items explains %s; the target or a rule may be wrong, or a class missing (see new: auto)", c.describe(row.Observed))
	}
}
