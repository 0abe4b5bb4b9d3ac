package run

import (
	"maps"
	"slices"
	"strings"

	"example.com/abl/host/internal/readable"
	"example.com/abl/host/loop"
	"example.com/abl/host/refine"
	"example.com/abl/host/score"
	"example.com/abl/host/shortcut"
	"example.com/abl/host/supervisor"
	"example.com/abl/host/task"
	"example.com/abl/sdk"
)

// A Result is what result.json holds.
type Result struct {
	Format int `json:"format"`
	score.Report

	Definition  *task.Definition  `json:"definition,omitempty"`
	Supervision *Supervision      `json:"supervision"`
	Shortcuts   *shortcut.Finding `json:"shortcuts,omitempty"`

	LearnedRules []string          `json:"learned_rules"`
	NewConcepts  []NewConcept      `json:"new_concepts"`
	Conflicts    []refine.Conflict `json:"conflicts"`
	Induction    *loop.Induction   `json:"induction,omitempty"` // the last search, if there was one
	Noise        float64           `json:"noise"`               // the estimated share of wrong targets
	Warnings     []string          `json:"warnings"`

	From       *Inheritance `json:"from,omitempty"`
	Remembered int          `json:"remembered"` // the user's items that the run folder holds

	Task     Origin             `json:"task"`
	Seed     uint64             `json:"seed"`
	Threads  int                `json:"threads"`
	Device   string             `json:"device,omitempty"` // where perception really ran; several, with commas between, if its kinds differ
	Settings map[string]any     `json:"settings"`         // with the defaults of the loop and of each backend that ran
	Versions map[string]string  `json:"versions"`         // of abl and of each plugin
	Seconds  map[string]float64 `json:"seconds"`          // by step

	Unexplained  []string `json:"unexplained"`  // the training examples that the result does not explain, as file:line
	Approximated int      `json:"approximated"` // the training examples for which abduction is not exact
}

// An Inheritance is what a run took over from an earlier one.
type Inheritance struct {
	Origin
	Classes map[string][]string `json:"classes"` // found, by concept
	Rules   []string            `json:"rules"`
}

// A history is what history.json holds.
type history struct {
	Format int          `json:"format"`
	Rounds []loop.Round `json:"rounds"`
}

func historyOf(state *loop.State) history { return history{Format, orEmpty(state.History)} }

func (s *sitting) result(state *loop.State, scores *score.Report, remembered int) (*Result, error) {
	concepts, err := newConcepts(s.task.Problem, state)
	if err != nil {
		return nil, err
	}
	result := &Result{
		Format: Format, Report: *scores, Remembered: remembered, Definition: s.task.Spec.Definition,
		Supervision: supervisionOf(s.task.Problem), Shortcuts: s.report.Shortcuts,
		LearnedRules: orEmpty(state.Rules), NewConcepts: concepts, Conflicts: orEmpty(state.Conflicts),
		Induction: state.Induction, Noise: state.Noise, Warnings: []string{}, Unexplained: orEmpty(state.Unexplained),
		Approximated: state.Approximated,
		Task:         s.manifest.Task, Seed: s.request.Seed, Threads: s.host.threads(), Device: devicesUsed(s.backends.plugins),
		Settings: settingsUsed(s.task, s.backends.plugins),
		Versions: map[string]string{"abl": sdk.Version}, Seconds: maps.Clone(s.seconds),
	}
	if from := s.manifest.From; from != nil {
		forbidden := func(rule string) bool { return slices.Contains(s.task.Problem.Rules.Forbidden, rule) }
		result.From = &Inheritance{from.Origin, from.Legacy.Classes, slices.DeleteFunc(orEmpty(from.Legacy.Added), forbidden)}
	}
	for _, warning := range s.report.Warnings {
		result.Warnings = append(result.Warnings, warning.String())
	}
	for _, warning := range state.Warnings {
		s.log.Warn(warning)
		result.Warnings = append(result.Warnings, warning)
	}
	for _, plugin := range s.backends.plugins {
		result.Versions[plugin.Name] = plugin.Description.Version
		if runtime := plugin.Description.Runtime; runtime != "" {
			result.Versions[plugin.Name+".runtime"] = runtime
		}
	}
	maps.Copy(result.Seconds, state.Seconds)
	for step, seconds := range result.Seconds {
		result.Seconds[step] = readable.Seconds(seconds)
	}
	return result, nil
}

// devicesUsed leaves out a backend that does not say.
func devicesUsed(plugins supervisor.Plugins) string {
	var devices []string
	for _, plugin := range plugins {
		if device := plugin.Description.Device; device != "" && !slices.Contains(devices, device) {
			devices = append(devices, device)
		}
	}
	return strings.Join(devices, ",")
}

// orEmpty keeps a list without entries from being null in JSON.
func orEmpty[T any](list []T) []T { return append([]T{}, list...) }

// settingsUsed is the task's settings with the defaults filled in.
func settingsUsed(t *task.Task, plugins supervisor.Plugins) map[string]any {
	spec, settings := t.Spec, t.Spec.Settings()
	settings["exclusive"] = t.Problem.Exclusive
	settings["loop"] = map[string]any{
		"effort": spec.Loop.Effort, "method": spec.Loop.Method, "epochs": spec.Loop.Epochs, "max-new": spec.Loop.MaxNew, "memory": spec.Loop.Memory,
	}
	sections := map[sdk.Service]task.Section{sdk.Abduction: spec.Abduction, sdk.Novelty: spec.Novelty, sdk.Induction: spec.Induction}
	kinds, _ := settings["kinds"].(map[string]any)
	for i := 0; len(plugins) > 0; i++ { // those of perception come first
		plugin := plugins[0]
		service, into := plugin.Description.Service, settings
		if service == sdk.Perception {
			sections[service] = spec.Perception[i]
			if kind, listed := kinds[t.Problem.Kinds[i].Name].(map[string]any); listed {
				into = kind
			}
		}
		used := optionsUsed(sections[service], plugin.Description)
		plugins = plugins[max(1, sections[service].Networks):]
		if sections[service].Networks > 0 {
			used["networks"] = "separate"
		}
		if rules := spec.Rules; service == sdk.Induction {
			used["timeout"], used["change-known"] = rules.Timeout.String(), rules.ChangeKnown
			used["pin"], used["forbid"] = orEmpty(rules.Pinned), orEmpty(rules.Forbidden)
		}
		if service == sdk.Abduction {
			used["select"] = spec.Select
		}
		into[string(service)] = used
	}
	return settings
}

func optionsUsed(section task.Section, plugin *sdk.Description) map[string]any {
	used := map[string]any{"plugin": section.Plugin}
	for _, option := range plugin.Options {
		used[option.Name] = option.Default
	}
	maps.Copy(used, section.Values())
	return used
}
