package compare

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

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
	id.Ingredients = k.digestFiles(id, append(from.ingredients(), k.Host.Plugins.Executable)...)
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
	id.Perception = digestOf(backends[:len(spec.Perception)])
	id.content = digestOf(from.Example, from.Data, id.Ingredients, k.digestFiles(id, own...), settings, k.overrides, backends)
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
	facts := []any{k.digestFiles(id, location.Path), section.Networks, section.Values()}
	if location.Kind == supervisor.Bundled {
		if facts = append(facts, section.Plugin); len(section.Options) == 0 {
			return digestOf(facts), nil
		}
	}
	plugin, err := k.descriptions.get(section.Plugin, func() (*sdk.Description, error) { return k.Host.Plugins.Describe(ctx, section.Plugin) })
	if err != nil {
		return digestOf(facts), nil
	}
	if err := section.Check(plugin); slices.ContainsFunc(findings(err), task.Finding.NeedsTrust) {
		return "", err
	}
	return digestOf(facts, plugin.Version, k.digestFiles(id, optionPaths(section, plugin)...)), nil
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

// digestFiles also adds them to the inputs.
func (k *identifier) digestFiles(id *identity, paths ...string) string {
	var digests []string
	for _, path := range paths {
		path = absolute(path)
		read, _ := k.inputs.get(path, func() (input, error) { return readInput(path, k.out), nil })
		id.Inputs[path], digests = read, append(digests, read.Digest)
	}
	return digestOf(digests)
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
