// Package explain says why a finished run answers as it does: the proof of an answer, why a label
// is revised, and which training examples nothing explains.
package explain

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"

	"example.com/abl/host/refine"
	"example.com/abl/host/run"
	"example.com/abl/host/shortcut"
	"example.com/abl/host/task"
	"example.com/abl/sdk"
	"example.com/abl/sdk/mistake"
)

// Format is the version of an Overview and of a Report, as JSON.
const Format = 1

// An Overview is what a run changed in the program, and what it left unexplained.
type Overview struct {
	Format       int               `json:"format"`
	Definition   *task.Definition  `json:"definition,omitempty"`
	Shortcuts    *shortcut.Finding `json:"shortcuts,omitempty"`
	LearnedRules []string          `json:"learned_rules"`
	Conflicts    []refine.Conflict `json:"conflicts"`
	Unexplained  []string          `json:"unexplained"` // every such training example, as file:line
	// Rows explains the first of those. Without the task there are none, and Note says why.
	Rows []Row  `json:"rows"`
	Note string `json:"note,omitempty"`
}

// Overall gives an overview with at most so many rows.
func Overall(ctx context.Context, finished *run.Finished, most int) (*Overview, error) {
	state := finished.State
	overview := &Overview{
		Format: Format, LearnedRules: listed(state.Rules), Conflicts: listed(state.Conflicts),
		Unexplained: listed(state.Unexplained), Rows: []Row{}, Definition: finished.Definition, Shortcuts: finished.Shortcuts,
	}
	if len(state.Unexplained) == 0 {
		return overview, nil
	}
	from, err := trainingTable(ctx, finished)
	if mistake.Is(err) {
		overview.Note = err.Error()
		return overview, nil
	}
	if err != nil {
		return nil, err
	}
	unexplained := from.unexplained()
	overview.Rows, err = from.explain(ctx, finished, unexplained[:min(most, len(unexplained))])
	return overview, err
}

// A Query picks rows of a table.
type Query struct {
	Items []string // PATH, or KIND=PATH for each kind of item
	Table string   // empty for the run's own training examples
	// Row counts the examples from 1, and Line the lines of their file. With neither, all are picked.
	Row, Line int
}

// A Report explains some rows.
type Report struct {
	Format    int               `json:"format"`
	Rows      []Row             `json:"rows"`
	Shortcuts *shortcut.Finding `json:"shortcuts,omitempty"`
}

// Rows explains the rows that a query picks.
func Rows(ctx context.Context, finished *run.Finished, query *Query) (*Report, error) {
	from, err := query.table(ctx, finished)
	if err != nil {
		return nil, err
	}
	picked, err := from.pick(query)
	if err != nil {
		return nil, err
	}
	rows, err := from.explain(ctx, finished, picked)
	if err != nil {
		return nil, err
	}
	return &Report{Format: Format, Rows: rows, Shortcuts: finished.Shortcuts}, nil
}

// A table is examples that can be asked about.
type table struct {
	name     string
	kinds    []task.Kind
	examples []task.Example
	given    *sdk.Knowledge // by which the chance of a wrong target is reckoned
	// resisted has the lines of the training rows that stayed unexplained. The network has been taught their
	// targets, so the little that it grants to other labels is no evidence of a misreading.
	resisted map[int]bool
}

func (q *Query) table(ctx context.Context, finished *run.Finished) (*table, error) {
	if q.Table == "" && q.Items == nil {
		own, err := trainingTable(ctx, finished)
		if mistake.Is(err) {
			return nil, fmt.Errorf("%w; name the examples with --items and --table", err)
		}
		return own, err
	}
	input, err := finished.Read(ctx, q.Items, q.Table)
	if err != nil {
		return nil, err
	}
	return &table{cmp.Or(q.Table, strings.Join(q.Items, " ")), input.Kinds, input.Examples, &finished.State.Knowledge, nil}, nil
}

func trainingTable(ctx context.Context, finished *run.Finished) (*table, error) {
	problem, err := finished.Problem(ctx)
	if err != nil {
		return nil, err
	}
	return Training{finished, problem}.table(), nil
}

// pick returns indices of the examples.
func (t *table) pick(query *Query) ([]int, error) {
	if query.Row < 0 || query.Row > len(t.examples) {
		return nil, mistake.Errorf("there is no row %d: %s has %d, counted from 1", query.Row, t.name, len(t.examples))
	}
	var picked []int
	for i, example := range t.examples {
		if (query.Row == 0 || query.Row == i+1) && (query.Line == 0 || query.Line == line(example.Origin)) {
			picked = append(picked, i)
		}
	}
	if len(picked) == 0 && query.Line != 0 {
		return nil, mistake.Errorf("no example of %s starts on line %d", t.name, query.Line)
	}
	return picked, nil
}

func (t *table) unexplained() (found []int) {
	for i, example := range t.examples {
		if t.resisted[line(example.Origin)] {
			found = append(found, i)
		}
	}
	return found
}

func line(origin string) int {
	number, _ := strconv.Atoi(origin[strings.LastIndexByte(origin, ':')+1:])
	return number
}

// listed keeps a list without entries from being null in JSON.
func listed[T any](list []T) []T { return append([]T{}, list...) }
