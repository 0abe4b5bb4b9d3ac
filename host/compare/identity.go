package compare

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/kballard/go-shellquote"

	"example.com/abl/host/supervisor"
	"example.com/abl/host/task"
	"example.com/abl/sdk"
	"example.com/abl/sdk/mistake"
)

// An identity has digests of what decides a pairing's results, but for the seed.
// None depends on where the files lie.
type identity struct {
	Perception  string `json:"perception"`  // the backends that pretrain, and their options
	Ingredients string `json:"ingredients"` // of an example
	// Build is of abl itself. It is recorded, but only abl's version decides whether a run is
	// repeated: a rebuild that changes nothing of note must not cost days of work.
	Build string `json:"build"`

	Inputs map[string]input `json:"inputs"` // that went into them, by path

	content string // everything
}

// An identifier reads each file, and asks each plugin, only once.
type identifier struct {
	*Comparer
	folder    folder
	out       string // is left out of any input that holds it
	overrides []string

	inputs       memo[input]
	descriptions memo[*sdk.Description]
	samples      memo[string] // examples' folders
}

type memo[T any] struct{ byKey sync.Map }

func (m *memo[T]) get(key string, compute func() (T, error)) (T, error) {
	once, _ := m.byKey.LoadOrStore(key, sync.OnceValues(compute))
	return once.(func() (T, error))()
}

func (k *identifier) identify(ctx context.Context, paired *pairing) (*identity, error) {
	id, from := &identity{Inputs: map[string]input{}}, paired.source
	id.Build = k.digestInputs(id, k.Host.Plugins.Executable)[:nameDigits]
	id.Ingredients = digestOf(sdk.Version, k.digestInputs(id, from.ingredients()...))
	spec, own, err := k.readSpec(ctx, paired, id)
	if err != nil {
		return nil, err
	}
	var backends []string
	for _, section := range spec.Sections() {
		digest, err := k.digestBackend(ctx, id, section)
		if err != nil {
			return nil, err
		}
		backends = append(backends, digest)
	}
	var settings []any
	for _, setting := range paired.settings {
		settings = append(settings, setting.Keys, setting.Value)
	}
	id.Perception = digestOf(id.Build, backends[:len(spec.Perception)])
	id.content = digestOf(from.Example, from.Data, id.Ingredients, k.digestInputs(id, own...), settings, k.overrides, backends)
	return id, nil
}

// readSpec also lists the task's inputs, but for those that are generated.
func (k *identifier) readSpec(ctx context.Context, paired *pairing, id *identity) (*task.Spec, []string, error) {
	from := paired.source
	path, read := from.path, task.ReadSpecUnder
	if from.symbolic {
		read = task.ReadLearnerSpec
	}
	if from.Example != "" {
		var err error
		example := from.exampleAt(paired.seeds[0])
		if path, err = k.samples.get(digestOf(example), func() (string, error) { return k.generate(ctx, k.folder, example, id.Ingredients) }); err != nil {
			return nil, nil, fmt.Errorf("%s: %w%s", from.Position, err, from.dataAdvice())
		}
	}
	spec, err := read(path, paired.settings, k.overrides, k.Host.Trust)
	if err != nil {
		return nil, nil, err
	}
	return spec, slices.DeleteFunc(spec.Inputs(), func(input string) bool { return from.Example != "" && strings.HasPrefix(input, path) }), nil
}

// digestBackend leaves a plugin's faults for the run to find, unless it would need trust.
func (k *identifier) digestBackend(ctx context.Context, id *identity, section task.Section) (string, error) {
	location, err := k.Host.Plugins.Find(section.Plugin)
	if err != nil {
		return "", mistake.Errorf("%s: %w", section.Position, err)
	}
	code := section.Plugin
	if location.Kind != supervisor.Bundled {
		code = k.digestInputs(id, location.Path)
	}
	facts := []any{code, section.Networks, section.Values()}
	plugin, err := k.descriptions.get(section.Plugin, func() (*sdk.Description, error) { return k.Host.Plugins.Describe(ctx, section.Plugin) })
	if err != nil {
		return digestOf(facts), nil
	}
	if err := section.Check(plugin); slices.ContainsFunc(findings(err), task.Finding.NeedsTrust) {
		return "", err
	}
	// Programs are not among the inputs that a run checks, as a cluster's nodes may each have their own.
	return digestOf(facts, plugin.Version, k.digestInputs(id, optionPaths(section, plugin)...), k.digestFiles(programs(section, plugin)...)), nil
}

// programs adds to a plugin's own those that its options name, alone or at the start of a command.
func programs(section task.Section, plugin *sdk.Description) []string {
	paths, values := slices.Clone(plugin.Programs), section.ValuesFor(plugin)
	for _, option := range plugin.Options {
		command, _ := values[option.Name].(string)
		words, _ := shellquote.Split(command)
		if !option.RunsCode || len(words) == 0 {
			continue
		}
		if path, err := exec.LookPath(words[0]); err == nil {
			paths = append(paths, path)
		}
		for _, word := range words[1:] {
			if filepath.IsAbs(word) && isFile(word) { // such as an interpreter's script
				paths = append(paths, word)
			}
		}
	}
	return paths
}

func optionPaths(section task.Section, plugin *sdk.Description) (paths []string) {
	values := section.ValuesFor(plugin)
	for _, option := range plugin.Options {
		if path, _ := values[option.Name].(string); path != "" && (option.Path || isFile(path)) {
			paths = append(paths, path)
		}
	}
	return paths
}

func findings(err error) task.Mistakes {
	found, _ := errors.AsType[task.Mistakes](err)
	return found
}

// digestInputs is digestFiles for those that must not change while the comparison is at work.
func (k *identifier) digestInputs(id *identity, paths ...string) string {
	for _, path := range paths {
		id.Inputs[task.Absolute(path)] = k.read(path)
	}
	return k.digestFiles(paths...)
}

func (k *identifier) digestFiles(paths ...string) string {
	var digests []string
	for _, path := range paths {
		digests = append(digests, k.read(path).Digest)
	}
	return digestOf(digests)
}

func (k *identifier) read(path string) input {
	path = task.Absolute(path)
	read, _ := k.inputs.get(path, func() (input, error) { return readInput(path, k.out), nil })
	return read
}

// refuseChange makes sure that a result is not filed under the digest of other files than it came from.
func (id *identity) refuseChange(out folder) error {
	for _, path := range slices.Sorted(maps.Keys(id.Inputs)) {
		if was := id.Inputs[path]; stampOf(path, string(out)) != was.Stamp && readInput(path, string(out)).Digest != was.Digest {
			return fmt.Errorf("%s changed after the comparison began; give the command again", path)
		}
	}
	return nil
}
