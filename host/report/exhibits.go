package report

import (
	"context"
	"errors"
	"path/filepath"
	"slices"

	"example.com/abl/host/explain"
	"example.com/abl/host/run"
	"example.com/abl/host/task"
	"example.com/abl/sdk/items"
)

// exhibits are the parts of a page that show the user's items.
type exhibits struct {
	Galleries []gallery
	Proved    []example
	Failures  []example // the first of those that nothing explains

	Brief      bool   // none were asked for
	Lack       string // why the examples cannot be shown
	FromMemory bool   // the galleries are of the items that the run remembers
	HasVectors bool
}

// A collection is a task's training items, ready to be drawn.
type collection struct {
	kinds    []task.Kind
	files    []*items.File
	painters []*painter
}

func (c *collection) open(kinds []task.Kind) error {
	c.kinds = kinds
	for _, kind := range kinds {
		file, err := items.Open(kind.Items)
		if err != nil {
			return err
		}
		c.files, c.painters = append(c.files, file), append(c.painters, newPainter(file.Shape, file.Type, file.Count, file.Bytes))
	}
	return nil
}

func (c *collection) close() {
	for _, file := range c.files {
		_ = file.Close() // it was only read
	}
}

func (c *collection) picture(item task.Item) picture {
	origin := c.kinds[item.Kind].Origins[item.Row]
	origin.Path = filepath.Base(origin.Path)
	return c.painters[item.Kind].paint(c.files[item.Kind].Bytes(int(item.Row)), origin.String())
}

// exhibit asks the run's model about its training set.
func exhibit(ctx context.Context, host run.Host, folder string, record *run.Record) (shown exhibits, err error) {
	finished, err := host.Open(folder)
	if err != nil {
		return shown, err
	}
	defer finished.Close()
	problem, err := finished.Problem(ctx)
	if err != nil {
		return shown, err
	}
	learned, err := finished.Model(ctx, problem.Kinds)
	if err != nil {
		return shown, err
	}
	var drawn collection
	defer drawn.close()
	if err := drawn.open(problem.Kinds); err != nil {
		return shown, err
	}
	shown.HasVectors = hasVectors(record.Layout)
	if shown.Galleries, err = perceivedGalleries(ctx, record, learned, &drawn); err != nil {
		return shown, err
	}
	shown.Proved, shown.Failures, err = examples(ctx, explain.Training{Run: finished, Problem: problem}, &drawn)
	return shown, err
}

// recall makes do with the run's memory.
func recall(record *run.Record, why error) exhibits {
	memory, err := record.Memory()
	return exhibits{
		Galleries: rememberedGalleries(record, memory), Lack: errors.Join(why, err).Error(),
		FromMemory: memory != nil, HasVectors: hasVectors(record.Layout),
	}
}

func hasVectors(layout *task.Layout) bool {
	return slices.ContainsFunc(layout.Kinds, func(kind task.KindLayout) bool { return kind.Shape.IsVector() })
}

// Pictures shows a found class.
func (e exhibits) Pictures(concept, symbol string) []picture {
	for _, g := range e.Galleries {
		for _, class := range g.Classes {
			if g.Concept == concept && class.Name == task.ClassName(symbol) {
				return class.Pictures
			}
		}
	}
	return nil
}
