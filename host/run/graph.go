package run

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/abl/host/check"
	"example.com/abl/host/internal/readable"
	"example.com/abl/host/naming"
	"example.com/abl/host/supervisor"
	"example.com/abl/host/task"
	"example.com/abl/sdk"
	"example.com/abl/sdk/mistake"
)

// A runningGraph has its backends started. Stop them after use.
type runningGraph struct {
	naming.Graph
	supervisor.Plugins // the Graph backend first
}

func (h *Host) startGraph(ctx context.Context, spec *task.GraphSpec, seed uint64) (*runningGraph, error) {
	d := demand{sections: []task.Section{spec.Section}, needs: map[sdk.Service][]sdk.Capability{sdk.Graph: nil}, effort: sdk.Default}
	if spec.Encoder != nil {
		d.sections, d.needs[sdk.Perception] = append(d.sections, *spec.Encoder), []sdk.Capability{sdk.EmbedsText}
	}
	b, err := h.start(ctx, d)
	if err != nil {
		return nil, err
	}
	g := &runningGraph{naming.Graph{Namer: b.plugins[0].Backend.(sdk.Namer), Files: spec.Files, Start: spec.Start, Seed: seed}, b.plugins}
	if spec.Encoder != nil {
		g.Encoder = b.plugins[1].Backend.(sdk.TextEmbedder)
	}
	return g, nil
}

// checkGraph adds to a report what would keep a task's new concepts from being named. It builds the graph's index.
func (h *Host) checkGraph(ctx context.Context, t *task.Task, report *check.Report) error {
	spec := t.Spec.Graph
	if spec == nil {
		return nil
	}
	report.Warnings = append(report.Warnings, naming.IdleGlosses(&t.Problem.Knowledge, spec.Glosses)...)
	_, faultyTriples := spec.ReadTriples(symbolsOf(&t.Problem.Knowledge))
	for _, err := range []error{faultyTriples, h.tryGraph(ctx, spec)} {
		if err != nil && !mistake.Is(err) {
			return err
		}
		if err != nil {
			report.Errors = append(report.Errors, check.Failed(err).Errors...)
		}
	}
	return nil
}

func (h *Host) tryGraph(ctx context.Context, spec *task.GraphSpec) error {
	g, err := h.startGraph(ctx, spec, 0)
	if err != nil {
		return err
	}
	defer g.Stop()
	if _, err = g.Ask(ctx); mistake.Is(err) {
		position := spec.FilesAt
		if slices.ContainsFunc(spec.Start, func(entity string) bool { return strings.Contains(err.Error(), fmt.Sprintf("%q", entity)) }) {
			position = spec.StartAt
		}
		return mistake.Mark(task.Mistakes{{Position: position, Message: err.Error()}})
	}
	if err == nil && g.Encoder != nil {
		_, err = g.Encoder.EmbedText(ctx, spec.Start)
	}
	return err
}

// symbolsOf tells the words by which the user's triples may refer to a new concept.
func symbolsOf(knowledge *sdk.Knowledge) func(string) bool {
	return func(word string) bool {
		return task.IsFoundClass(word) || slices.ContainsFunc(knowledge.Targets, func(p sdk.Predicate) bool { return p.Name == word })
	}
}

// A namingJob names the new concepts of a result.
type namingJob struct {
	spec      *task.GraphSpec
	knowledge *sdk.Knowledge
	layout    *task.Layout
	reasoner  sdk.Abducer
}

func (h *Host) nameConcepts(ctx context.Context, job namingJob, result *Result) (err error) {
	subject := &naming.Subject{Knowledge: job.knowledge, Shape: job.layout.Shape(), Glosses: job.spec.Glosses}
	if subject.Triples, err = job.spec.ReadTriples(symbolsOf(job.knowledge)); err != nil {
		return err
	}
	for _, found := range result.NewConcepts {
		subject.Unknowns = append(subject.Unknowns, naming.Unknown{Symbol: found.Symbol, Concept: found.Concept, Rules: found.Rules})
	}
	g, err := h.startGraph(ctx, job.spec, result.Seed)
	if err != nil {
		return err
	}
	defer g.Stop()
	answers, err := g.Name(ctx, job.reasoner, subject)
	if err != nil {
		return err
	}
	for i, answer := range answers {
		found := &result.NewConcepts[i]
		found.Names, found.Description, found.NamingNote, found.NamingMethod = answer.Matches, answer.Description, answer.Note, answer.Method
		if len(found.Names) == 0 && found.NamingNote == "" {
			found.NamingNote = "the graph has nothing that fits"
		}
	}
	g.record(job.spec, result)
	result.Warnings = slices.DeleteFunc(result.Warnings, isNamingFailure)
	return nil
}

// record adds the settings and versions that naming used to those of a result. Its paths are
// absolute, since a later sitting finds the same files from another folder.
func (g *runningGraph) record(spec *task.GraphSpec, result *Result) {
	used := optionsUsed(spec.Section, g.Plugins[0].Description)
	var files []string
	for _, file := range spec.Files {
		files = append(files, task.Absolute(file))
	}
	used["path"], used["start"] = files, spec.Start
	if spec.Triples != "" {
		used["triples"] = task.Absolute(spec.Triples)
	}
	if spec.Encoder != nil {
		used["encoder"] = optionsUsed(*spec.Encoder, g.Plugins[1].Description)
	}
	result.Settings[string(sdk.Graph)] = used
	for _, plugin := range g.Plugins {
		result.Versions[plugin.Name] = plugin.Description.Version
	}
}

const namingFailed = "naming failed, but the run is complete, and --resume or abl name can try again: "

func isNamingFailure(warning string) bool { return strings.HasPrefix(warning, namingFailed) }

// recall returns the result of a run that has finished, after another try at names that it failed to get.
func (s *sitting) recall(ctx context.Context) (*Result, error) {
	f, err := s.host.Open(string(s.folder))
	if errors.Is(err, errDamaged) {
		return nil, fmt.Errorf("%w; without %s and %s, --resume starts from the beginning", err, checkpointFile, resultFile)
	} else if err != nil {
		return nil, err
	}
	defer f.Close()
	result := &Result{}
	if err := s.folder.readJSON(resultFile, result); errors.Is(err, errDamaged) {
		return nil, fmt.Errorf("%w; without it, --resume writes it again", err)
	} else if err != nil || !slices.ContainsFunc(result.Warnings, isNamingFailure) {
		return result, err
	}
	named, err := f.name(ctx, nil)
	if err != nil {
		s.log.Warn(namingFailed + err.Error())
		return result, ctx.Err()
	}
	return named, s.folder.writeJSON(resultFile, named)
}

// name is a run's last step. Only an interruption stops the run here: what was learned is worth more than its names.
func (s *sitting) name(ctx context.Context, knowledge *sdk.Knowledge, result *Result) error {
	if s.task.Spec.Graph == nil || len(result.NewConcepts) == 0 {
		return nil
	}
	done := s.step("name")
	err := s.host.nameConcepts(ctx, namingJob{s.task.Spec.Graph, knowledge, s.task.Layout, s.backends.abduction}, result)
	done()
	result.Seconds["name"] = readable.Seconds(s.seconds["name"])
	if err != nil && ctx.Err() == nil {
		warning := namingFailed + err.Error()
		s.log.Warn(warning)
		result.Warnings = append(result.Warnings, warning)
	}
	return ctx.Err()
}

// Name ranks the names that fit a file of triples. The settings are overrides of an empty task,
// and must give graph.path, graph.start and graph.triples.
func (h Host) Name(ctx context.Context, settings []string, seed uint64) (*sdk.Ranking, error) {
	spec, err := task.ReadGraphSpec(nil, "", settings, h.Trust)
	if err != nil {
		return nil, err
	}
	if spec == nil || spec.Triples == "" {
		return nil, mistake.Errorf("naming needs a graph, a start entity and a file of triples")
	}
	triples, err := spec.ReadTriples(func(string) bool { return false })
	if err != nil {
		return nil, err
	}
	var query sdk.Query
	for _, triple := range triples {
		query.Clues = append(query.Clues, sdk.Clue{Wordings: []sdk.Triple{triple}})
	}
	g, err := h.startGraph(ctx, spec, seed)
	if err != nil {
		return nil, err
	}
	defer g.Stop()
	rankings, err := g.Ask(ctx, query)
	if err != nil {
		return nil, err
	}
	return &rankings[0], nil
}

// NameRun names the new concepts of a finished run, with overrides of its task's settings for naming.
// It needs nothing of the task's folder but the graph. Only if told to save does it change the run.
func (h Host) NameRun(ctx context.Context, path string, overrides []string, save bool) (result *Result, err error) {
	name := func() error {
		f, err := h.Open(path)
		if err != nil {
			return err
		}
		defer f.Close()
		if result, err = f.name(ctx, overrides); err != nil || !save {
			return err
		}
		return f.folder.writeJSON(resultFile, result)
	}
	if save {
		err = folder(path).whileClaimed(name)
	} else {
		err = name()
	}
	return result, err
}

func (f *Finished) name(ctx context.Context, overrides []string) (*Result, error) {
	result := &Result{Settings: map[string]any{}, Versions: map[string]string{}}
	if err := f.folder.readJSON(resultFile, result); err != nil {
		return nil, err
	}
	spec, err := task.ReadGraphSpec(f.manifest.Settings, f.manifest.Task.Path, overrides, f.host.Trust)
	switch {
	case err != nil:
		return nil, err
	case spec == nil:
		return nil, mistake.Errorf("the task of %s has no graph; give --graph and --start", f.folder)
	case len(result.NewConcepts) == 0:
		return nil, mistake.Errorf("%s found no class and defined no target, so it has nothing to name", f.folder)
	}
	section, err := f.manifest.Abduction.section(sdk.Abduction, f.folder.path(manifestFile), f.host.Trust)
	if err != nil {
		return nil, err
	}
	f.backends, err = f.host.start(ctx, demand{[]task.Section{section}, map[sdk.Service][]sdk.Capability{sdk.Abduction: nil}, f.manifest.Effort})
	if err != nil {
		return nil, err
	}
	return result, f.host.nameConcepts(ctx, namingJob{spec, &f.State.Knowledge, f.manifest.Layout, f.backends.abduction}, result)
}
