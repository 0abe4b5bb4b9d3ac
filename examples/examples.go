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
	generate(ctx context.Context, req Request) (files []file, notes []string, err error)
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
	if err := generator.describe().checkOffered(req.Settings); err != nil {
		return nil, err
	}
	if err := checkVacant(req.Dir); err != nil {
		return nil, err
	}
	files, notes, err := generator.generate(ctx, req)
	if err != nil {
		return nil, err
	}
	if err := writeFolder(ctx, req.Dir, withSchema(files, req.Schema)); err != nil {
		return nil, err
	}
	return notes, nil
}

// withSchema points editors from task.yaml, the last of the files, to a schema.
func withSchema(files []file, schema []byte) []file {
	const name = "task.schema.json"
	if schema == nil {
		return files
	}
	task := &files[len(files)-1]
	task.contents = append([]byte("# yaml-language-server: $schema="+name+"\n"), task.contents...)
	return slices.Insert(files, 0, file{name, schema})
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

func (e Example) defaults() map[string]string {
	spelt := map[string]string{}
	for _, setting := range e.Settings {
		spelt[setting.Name] = setting.Default
	}
	return spelt
}

// spell lays the given settings over the defaults.
func (e Example) spell(given map[string]string) map[string]string {
	spelt := e.defaults()
	maps.Copy(spelt, given)
	return spelt
}

func (e Example) checkOffered(given map[string]string) error {
	names := slices.Sorted(maps.Keys(e.defaults()))
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if _, err := choose(e.Name+" setting", name, names); err != nil {
			return err
		}
	}
	return nil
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
