// Package examples writes the bundled examples as ordinary task folders.
package examples

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/abl/sdk/mistake"
)

// An Example is a task that Write can generate.
type Example struct {
	Name     string
	Summary  string
	Settings []Setting
}

// A Setting is a choice that an example offers.
type Setting struct {
	Name    string
	Default string
	Help    string
}

// A Request says which example to write, where, and from what.
type Request struct {
	Example  string
	Dir      string // must be empty or absent
	Data     string // a folder of the example's data; "mnist" to download that; "" to draw the images
	Seed     uint64
	Settings map[string]string // as typed on the command line
	Schema   []byte            // of task.yaml, to write beside it; may be nil
}

// A generator makes the files of one example.
type generator interface {
	describe() Example
	// generate is given only settings that describe lists. task.yaml is the last of its files,
	// so that a folder that has it is complete.
	generate(ctx context.Context, req Request, chosen *settings) (files []file, notes []string, err error)
}

var generators = []generator{
	addition, lessThan, chess, multiplesOfThree, wardrobe, median, hwf, sudoku,
	arch, hammer, gd, bongard, animals{}, lighter{}, bags{}, zoo{},
}

// List returns the examples, simplest first.
func List() []Example {
	var list []Example
	for _, generator := range generators {
		list = append(list, generator.describe())
	}
	return list
}

// Write generates an example, and returns notes for the user, a sentence or two each.
// The same request gives the same bytes. After an error, the folder is as it was.
func Write(ctx context.Context, req Request) (notes []string, err error) {
	generator, err := findGenerator(req.Example)
	if err != nil {
		return nil, err
	}
	example := generator.describe()
	chosen, err := example.choose(req.Settings)
	if err != nil {
		return nil, err
	}
	if err := checkVacant(req.Dir); err != nil {
		return nil, err
	}
	files, notes, err := generator.generate(ctx, req, chosen)
	if err != nil {
		return nil, err
	}
	if err := writeFolder(ctx, req.Dir, example.headed(files, req, chosen)); err != nil {
		return nil, err
	}
	return notes, nil
}

func findGenerator(name string) (generator, error) {
	var names []string
	for _, example := range List() {
		names = append(names, example.Name)
	}
	index, err := choose("example", name, names)
	if err != nil {
		return nil, err
	}
	return generators[index], nil
}

// choose lays the given settings over the defaults, and refuses any that the example does not offer.
func (e Example) choose(given map[string]string) (*settings, error) {
	spelt := map[string]string{}
	for _, setting := range e.Settings {
		spelt[setting.Name] = setting.Default
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if _, err := choose(e.Name+" setting", name, slices.Sorted(maps.Keys(spelt))); err != nil {
			return nil, err
		}
		spelt[name] = given[name]
	}
	return &settings{spelt: spelt, given: given}, nil
}

// headed starts task.yaml, the last of the files, with what it is and how it was made, and adds its schema.
func (e Example) headed(files []file, req Request, chosen *settings) []file {
	const schemaName = "task.schema.json"
	heading := fmt.Sprintf("# %s\n# Written by: %s\n", e.Summary, e.command(req.Seed, chosen.spelt))
	if req.Schema != nil {
		heading = "# yaml-language-server: $schema=" + schemaName + "\n" + heading
		files = slices.Insert(files, 0, file{schemaName, req.Schema})
	}
	task := &files[len(files)-1]
	task.contents = append([]byte(heading), task.contents...)
	return files
}

// command records how a task was made, with the settings that are not the listed defaults.
func (e Example) command(seed uint64, spelt map[string]string) string {
	command := fmt.Sprintf("abl init %s DIR --seed %d", e.Name, seed)
	for _, setting := range e.Settings {
		if value := spelt[setting.Name]; value != setting.Default {
			command += fmt.Sprintf(" --set %s=%s", setting.Name, quoteIfNeeded(value))
		}
	}
	return command
}

// chooseSeveral finds each of some words, which have commas between them.
func chooseSeveral(what, words string, allowed []string) ([]int, error) {
	var chosen []int
	for word := range strings.SplitSeq(words, ",") {
		index, err := choose(what, strings.TrimSpace(word), allowed)
		if err != nil {
			return nil, err
		}
		if slices.Contains(chosen, index) {
			return nil, mistake.Errorf("%s is listed twice", allowed[index])
		}
		chosen = append(chosen, index)
	}
	return chosen, nil
}

// choose finds a word that the user gave among those that are allowed.
func choose(what, word string, allowed []string) (int, error) {
	index := slices.Index(allowed, word)
	if index < 0 {
		return 0, mistake.Errorf("unknown %s %q (the choices are %s)%s",
			what, word, strings.Join(allowed, ", "), mistake.Suggest(word, allowed))
	}
	return index, nil
}
