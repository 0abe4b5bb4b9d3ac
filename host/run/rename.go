package run

import (
	"os"
	"slices"

	"example.com/abl/host/internal/readable"
	"example.com/abl/host/refine"
	"example.com/abl/host/rename"
	"example.com/abl/host/score"
	"example.com/abl/host/task"
	"example.com/abl/sdk"
	"example.com/abl/sdk/mistake"
)

// rename rewrites the files that hold names. The networks and the memory know classes by index alone.
func (f folder) rename(last *checkpoint, r rename.Renaming) error {
	result := &Result{}
	if err := f.readJSON(resultFile, result); err != nil {
		return err
	}
	program, err := os.ReadFile(f.path(knowledgeFile))
	if err != nil {
		return mistake.Mark(err)
	}
	files := map[string]string{}
	if files[knowledgeFile], err = r.Program(f.path(knowledgeFile), string(program)); err != nil {
		return err
	}
	if err := last.rename(r); err != nil {
		return err
	}
	result.rename(r)
	for name, value := range map[string]any{checkpointFile: last, historyFile: historyOf(last.State), resultFile: result} {
		text, err := readable.JSON(value)
		if err != nil {
			return err
		}
		files[name] = string(text)
	}
	return f.writeTogether(files)
}

func (c *checkpoint) rename(r rename.Renaming) (err error) {
	state, legacy := c.State, c.Legacy
	r.Statements(state.Rules, legacy.Added)
	renameConflicts(r, state.Conflicts)
	for _, round := range state.History {
		r.Statements(round.Rules)
	}
	for i, class := range state.NewClasses {
		if class.Symbol == r.Old && !r.Target {
			state.NewClasses[i].Symbol = r.New
		}
	}
	for _, classes := range legacy.Classes {
		r.Classes(classes)
	}
	c.Renamings = append(c.Renamings, r)
	state.Knowledge, err = r.Knowledge(state.Knowledge)
	return err
}

func (result *Result) rename(r rename.Renaming) {
	r.Statements(result.LearnedRules)
	renameConflicts(r, result.Conflicts)
	for i, concept := range result.NewConcepts {
		r.Statements(concept.Rules)
		if concept.Symbol == r.Old && r.Target == (concept.Concept == "") {
			result.NewConcepts[i].Symbol = r.New
		}
	}
	if from := result.From; from != nil {
		r.Statements(from.Rules)
		for _, classes := range from.Classes {
			r.Classes(classes)
		}
	}
	renameScores(r, &result.Report)
}

func renameScores(r rename.Renaming, report *score.Report) {
	if test := report.Test; test != nil && !r.Target && test.Matched[r.Old] != "" {
		test.Matched[r.New] = test.Matched[r.Old]
		delete(test.Matched, r.Old)
	}
	if report.Test != nil && !r.Target {
		for _, confusion := range report.Test.Confusion {
			confusion.Rename(task.ClassName(r.Old), task.ClassName(r.New))
		}
	}
	if report.Reference != nil && report.Reference.Counterexample != nil {
		example := report.Reference.Counterexample
		r.Statements(example.Labels, example.Learned.Targets, example.Reference.Targets)
	}
}

func renameConflicts(r rename.Renaming, conflicts []refine.Conflict) {
	for i := range conflicts {
		c := &conflicts[i]
		c.Learned, c.Old = r.Statement(c.Learned), r.Statement(c.Old)
		r.Statements(c.Revised, c.Witness.Labels, c.Witness.Targets)
	}
}

// renameProblem makes a task speak as its run has since been told to.
func renameProblem(r rename.Renaming, problem *task.Problem) (err error) {
	done := map[*sdk.Observation]bool{nil: true}
	for _, example := range problem.Train {
		if observed := example.Observed; !done[observed] {
			done[observed], observed.Predicates = true, r.Predicates(observed.Predicates)
			r.Statements(observed.True)
			slices.Sort(observed.True)
		}
	}
	problem.Knowledge, err = r.Knowledge(problem.Knowledge)
	return err
}
