package report

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"slices"

	"example.com/abl/host/internal/readable"
	"example.com/abl/host/run"
)

// mostPlaces is how many unexplained examples are listed by their place.
const mostPlaces = 200

// A runPage is what run.html shows.
type runPage struct {
	*run.Result
	Name, TaskName string
	Program        string
	SettingsText   string
	TotalSeconds   float64
	Curves         []figure
	Times          figure
	Accuracies     []accuracy
	Matrices       []matrix
	Rounds         []round
	Diffs          []conflict
	Places         []string // of the first unexplained examples
	exhibits
}

// An accuracy is that of one concept.
type accuracy struct {
	Concept      string
	Share        float64
	Unidentified bool
}

// Run writes the page of the run in a folder. It reads the task again and starts the run's backends, to
// show some training items. What it cannot show for want of those, the page and the host's log say.
func Run(ctx context.Context, host run.Host, folder, file string) error {
	record, err := run.ReadRecord(folder)
	if err != nil {
		return err
	}
	shown, err := exhibit(ctx, host, folder, record)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if err != nil {
		shown = recall(record, err)
		if log := host.Plugins.Log; log != nil {
			log.Warn("the page shows no examples: " + shown.Lack)
		}
	}
	return writeRun(record, shown, folder, file)
}

// Brief writes a run's page from its folder alone, without any item. That takes milliseconds.
func Brief(folder, file string) error {
	record, err := run.ReadRecord(folder)
	if err != nil {
		return err
	}
	return writeRun(record, exhibits{Brief: true}, folder, file)
}

func writeRun(record *run.Record, shown exhibits, folder, file string) error {
	result, state := record.Result, record.State
	folder, err := filepath.Abs(folder)
	if err != nil {
		return err
	}
	settings, err := readable.JSON(result.Settings)
	if err != nil {
		return err
	}
	page := &runPage{
		Result: result, exhibits: shown, Name: filepath.Base(folder), TaskName: taskName(result.Task.Path),
		Program: state.Knowledge.Sources[0].Text, SettingsText: string(settings),
		Curves: curves(state.History), Times: stepTimes(result.Seconds),
		Accuracies: accuracies(result), Matrices: matrices(result, state.Knowledge.Concepts),
		Rounds: rounds(state.History, result.LearnedRules), Diffs: conflicts(result.Conflicts), Places: first(result.Unexplained, mostPlaces),
	}
	for _, step := range slices.Sorted(maps.Keys(result.Seconds)) {
		page.TotalSeconds += result.Seconds[step]
	}
	return write(file, "run.html", page)
}

// taskName is that of the task's folder, and of its file too unless that is the usual one.
func taskName(path string) string {
	name := filepath.Base(filepath.Dir(path))
	if file := filepath.Base(path); file != "task.yaml" {
		name += "/" + file
	}
	return name
}

// accuracies lists the worst concept first.
func accuracies(result *run.Result) (all []accuracy) {
	if result.Test == nil {
		return nil
	}
	for concept, share := range result.Test.Concepts {
		all = append(all, accuracy{concept, share, result.Shortcuts.Affects(concept)})
	}
	slices.SortFunc(all, func(a, b accuracy) int {
		return cmp.Or(cmp.Compare(a.Share, b.Share), cmp.Compare(a.Concept, b.Concept))
	})
	return all
}

// Agrees reports whether the program is known to agree with the task's reference.
func (p *runPage) Agrees() bool { return p.Reference.Agrees != nil && *p.Reference.Agrees }
