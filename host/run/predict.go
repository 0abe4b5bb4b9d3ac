package run

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"example.com/abl/host/check"
	"example.com/abl/host/model"
	"example.com/abl/host/task"
	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/mistake"
)

// A Query asks a finished run about a table of examples.
type Query struct {
	Run    string
	Items  []string // PATH, or KIND=PATH for each kind of item
	Table  string
	Ignore []string // columns of the table
	// Knowledge, a list of files, replaces the run's program. Targets, each NAME/ARITY, replaces its targets.
	Knowledge, Targets []string
}

// Predict answers each example from its most probable labelling that meets the constraints.
// Once the whole table is found sound, it hands take the answers in order, some thousand items at a time.
func (h Host) Predict(ctx context.Context, query *Query, take func(*Predictions) error) error {
	f, err := h.Open(query.Run)
	if err != nil {
		return err
	}
	defer f.Close()
	if f.State.Knowledge.Dialect == sdk.NoProgram && len(query.Knowledge) > 0 {
		f.manifest.Abduction = choice{Plugin: task.DefaultReasoner} // the run's own would ignore the rules
	}
	knowledge, err := query.knowledge(f.State.Knowledge, f.manifest.Abduction.Plugin)
	if err != nil {
		return err
	}
	var input *task.Input
	var inputErr error
	var reading sync.WaitGroup
	reading.Go(func() { // while the backends start
		input, inputErr = f.manifest.Layout.Read(ctx, &task.InputRequest{Knowledge: knowledge, Items: query.Items, Table: query.Table, Ignore: query.Ignore, Scratch: f.scratch})
	})
	learned, err := f.Model(ctx, nil)
	reading.Wait()
	if err := errors.Join(inputErr, err); err != nil {
		return err
	}
	switch {
	case input.Alone && len(query.Knowledge)+len(query.Targets) > 0:
		err = mistake.Errorf("--knowledge and --targets need --table, which says what the slots are")
	case input.Alone:
	case len(query.Knowledge) > 0:
		err = f.checkReuse(knowledge, slices.Concat(input.Slots, f.manifest.Layout.Shape().Slots), input.Examples)
	default:
		err = f.checkColumns(query.Table, input)
	}
	if err != nil {
		return err
	}
	f.warnOf(input)
	if f.Shortcuts.Found() {
		h.log().Warn(f.Shortcuts.Caution())
	}
	learned.Knowledge, learned.Kinds = knowledge, input.Kinds
	return h.answer(ctx, learned.Recalling(input.Examples), input, take)
}

// knowledge returns the run's, with what the query replaces.
func (q *Query) knowledge(knowledge sdk.Knowledge, reasoner string) (_ *sdk.Knowledge, err error) {
	if len(q.Knowledge) > 0 {
		if knowledge.Sources, knowledge.Dialect, err = task.ReadKnowledge(q.Knowledge, reasoner); err != nil {
			return nil, err
		}
	}
	if len(q.Targets) > 0 {
		knowledge.Targets = nil
	}
	for _, text := range q.Targets {
		target, ok := task.ParsePredicate(text)
		if !ok {
			return nil, mistake.Errorf("the target %q must be a name and a number of arguments, such as match/0", text)
		}
		if !slices.Contains(knowledge.Targets, target) {
			knowledge.Targets = append(knowledge.Targets, target)
		}
	}
	program, err := task.Rules(&knowledge)
	if err != nil || knowledge.Opaque() || len(q.Knowledge)+len(q.Targets) == 0 {
		return &knowledge, err
	}
	return &knowledge, refuseUnderived(program, knowledge.Targets, len(q.Targets) > 0)
}

// refuseUnderived refuses targets that would be false for every example: any that were asked
// for, or else all of the run's together, since a run may have failed to learn one.
func refuseUnderived(program *logic.Program, targets []sdk.Predicate, asked bool) error {
	missing := slices.DeleteFunc(slices.Clone(targets), func(p sdk.Predicate) bool { return derives(program.Rules, p) })
	if len(missing) == 0 || !asked && len(missing) < len(targets) {
		return nil
	}
	var heads []string
	for _, rule := range program.Rules {
		if rule.Head != nil {
			heads = append(heads, rule.Head.Predicate().String())
		}
	}
	return mistake.Errorf("no rule derives the target %s: say with --targets which predicates to show%s", missing[0], mistake.Suggest(missing[0].String(), heads))
}

// checkReuse makes sure that other rules speak of the run's concepts, classes and slots.
func (f *Finished) checkReuse(knowledge *sdk.Knowledge, slots []sdk.Slot, examples []task.Example) error {
	own, err := task.Rules(&f.State.Knowledge)
	if err != nil {
		return err
	}
	report := check.Reuse(*knowledge, slots, examples, underived(own))
	if err := report.Err(); err != nil {
		return err
	}
	for _, warning := range report.Warnings {
		f.host.log().Warn(warning.String())
	}
	return nil
}

// checkColumns lets a table leave a slot out, but not head it otherwise than the rules expect.
func (f *Finished) checkColumns(table string, input *task.Input) error {
	lacking := f.manifest.Layout.Lacking(input)
	if len(lacking) == 0 {
		return nil
	}
	fault := table + " has no column for " + strings.Join(lacking, ", ") + ", which training had"
	if slices.ContainsFunc(input.Slots, func(slot sdk.Slot) bool { return !slices.Contains(f.manifest.Layout.Slots, slot.Name) }) {
		if err := f.checkReuse(&f.State.Knowledge, input.Slots, input.Examples); err != nil {
			return fmt.Errorf("%s; head its columns as that table does:\n%w", fault, err)
		}
	}
	f.host.log().Warn(fault + "; the rules will find no item there")
	return nil
}

func (h *Host) answer(ctx context.Context, learned *model.Model, input *task.Input, take func(*Predictions) error) error {
	var doubts task.Log
	first := 0
	for examples := range model.Batches(input.Examples) {
		p := &Predictions{Concepts: learned.Knowledge.Concepts, Slots: input.Slots, Named: input.Bags || input.Alone, Alone: input.Alone, First: first, Examples: examples}
		var err error
		if p.Perceived, err = learned.Perceive(ctx, examples); err != nil {
			return err
		}
		if input.Alone {
			for _, seen := range p.Perceived {
				p.Answers = append(p.Answers, model.Answer{Labels: model.LikeliestLabels(learned.Knowledge, seen.Shape, seen.Beliefs)})
			}
		} else if p.Answers, err = learned.Conclude(ctx, p.Perceived); err != nil {
			return err
		}
		noteDoubts(&doubts, examples, p.Answers)
		if err := take(p); err != nil {
			return err
		}
		first += len(examples)
	}
	for _, finding := range doubts.Findings() {
		h.log().Warn(finding.String())
	}
	return nil
}

// noteDoubts names the answers that may not be the best labelling that meets the constraints.
func noteDoubts(doubts *task.Log, examples []task.Example, answers []model.Answer) {
	for i, answer := range answers {
		switch {
		case answer.Violated && answer.Approximate:
			doubts.Addf(examples[i].Origin, "an approximate search found no labelling that meets the constraints, so the row shows the most probable one")
		case answer.Violated:
			doubts.Addf(examples[i].Origin, "no labelling meets the constraints, so the row shows the most probable one")
		case answer.Approximate:
			doubts.Addf(examples[i].Origin, "the labels were mended by an approximate search, so a more probable labelling may meet the constraints too")
		}
	}
}
