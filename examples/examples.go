// Package examples writes the bundled examples as ordinary task folders.
package examples

import (
	"context"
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
	Data     string // a folder of IDX files; "mnist" to download them; "" to draw digits from fonts
	Seed     uint64
	Settings map[string]string // as typed on the command line
}

var recipes = []*recipe{addition, lessThan, chess, multiplesOfThree, wardrobe}

// List returns the examples, simplest first.
func List() []Example {
	var list []Example
	for _, recipe := range recipes {
		list = append(list, Example{Name: recipe.name, Summary: recipe.summary, Settings: recipe.offered()})
	}
	return list
}

// Write generates an example, and returns notes for the user, a sentence or two each.
// The same request gives the same bytes. After an error, the folder is as it was.
func Write(ctx context.Context, req Request) (notes []string, err error) {
	recipe, err := findRecipe(req.Example)
	if err != nil {
		return nil, err
	}
	chosen, err := recipe.settle(req)
	if err != nil {
		return nil, err
	}
	if recipe, err = recipe.adapted(chosen); err != nil {
		return nil, err
	}
	if err := checkVacant(req.Dir); err != nil {
		return nil, err
	}
	task := &draft{recipe: recipe, settings: chosen, seed: req.Seed}
	if err := task.compose(ctx, req.Data); err != nil {
		return nil, err
	}
	files, err := task.files()
	if err != nil {
		return nil, err
	}
	if err := writeFolder(ctx, req.Dir, files); err != nil {
		return nil, err
	}
	return task.notes, nil
}

func findRecipe(name string) (*recipe, error) {
	var names []string
	for _, recipe := range recipes {
		names = append(names, recipe.name)
	}
	index, err := choose("example", name, names)
	if err != nil {
		return nil, err
	}
	return recipes[index], nil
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
