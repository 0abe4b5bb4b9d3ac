package task

import (
	"context"
	"errors"
	"image"
	"os"
	"slices"

	"example.com/abl/sdk/items"
)

// A collection is the items of one kind that go into one file.
type collection struct {
	kind    *KindLayout // whose shape, while it is zero, these items decide
	size    image.Point // to scale images to, if the task says
	uses    []*int32    // hold numbers of the catalogue until settle makes them rows
	entries []*entry    // for each row
	file    *os.File
}

// collections has a collection for each kind.
type collections []*collection

func newCollections(kinds []KindLayout) collections {
	all := make(collections, len(kinds))
	for kind := range kinds {
		all[kind] = &collection{kind: &kinds[kind]}
	}
	return all
}

// add takes in the items of some examples, and of the labels for each kind.
func (all collections) add(examples []Example, labelled [][]Labelled) {
	for _, example := range examples {
		for i, item := range example.Items {
			all[item.Kind].uses = append(all[item.Kind].uses, &example.Items[i].Row)
		}
	}
	for kind, labels := range labelled {
		for i := range labels {
			all[kind].uses = append(all[kind].uses, &labels[i].Row)
		}
	}
}

// kinds describes the stored items.
func (all collections) kinds(labelled [][]Labelled) []Kind {
	kinds := make([]Kind, len(all))
	for i, c := range all {
		kinds[i] = Kind{Name: c.kind.Name, Concepts: c.kind.Concepts, Origins: make([]Origin, len(c.entries))}
		kinds[i].Items = items.Set{Count: len(c.entries), Shape: c.kind.Shape, Type: c.kind.Type}
		if c.file != nil {
			kinds[i].Items.Path = c.file.Name()
		}
		for row, entry := range c.entries {
			kinds[i].Origins[row] = entry.origin()
		}
	}
	for i, labels := range labelled {
		slices.SortFunc(labels, func(a, b Labelled) int { return int(a.Row - b.Row) })
		kinds[i].Labelled = labels
	}
	return kinds
}

// settle gives the items rows in the order of their sources, so that an array is copied in one pass.
func (c *collection) settle(entries []*entry) {
	const unused = -1
	rows := slices.Repeat([]int32{unused}, len(entries))
	var ids []int32
	for _, use := range c.uses {
		if rows[*use] == unused {
			rows[*use] = 0
			ids = append(ids, *use)
		}
	}
	slices.SortFunc(ids, func(a, b int32) int { return entries[a].compare(entries[b].address) })
	c.entries = make([]*entry, len(ids))
	for row, id := range ids {
		c.entries[row], rows[id] = entries[id], int32(row)
	}
	for _, use := range c.uses {
		*use = rows[*use]
	}
	c.uses = nil
}

func (c *collection) rowBytes() int { return c.kind.Shape.Size() * c.kind.Type.Bytes() }

// store writes the file of each collection. The first collection of a kind decides its shape.
func (c *catalogue) store(ctx context.Context, scratch string, all collections) (err error) {
	for _, source := range c.sources {
		source.rows, source.files = nil, nil // their memory is needed
	}
	for _, collection := range all {
		if collection.settle(c.entries); len(collection.entries) == 0 {
			continue
		}
		if collection.file, err = os.CreateTemp(scratch, "*.items"); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, collection.file.Close()) }()
		if array := collection.entries[0].source.array; array != nil && collection.kind.Shape == (items.Shape{}) {
			collection.takeFormOf(array)
		}
		if err := collection.storeImages(ctx, c.log); err != nil {
			return err
		}
	}
	for _, source := range c.sources {
		if source.array != nil {
			if err := source.array.copyTo(ctx, all, c.sparing); err != nil {
				return err
			}
		}
	}
	return ctx.Err()
}

func (c *collection) takeFormOf(a *array) {
	c.kind.Shape, c.kind.Type, c.kind.Levels, c.kind.Features = a.shape, a.values, a.levels, a.features
	switch {
	case c.size == (image.Point{}) || c.size == image.Pt(a.shape.Width, a.shape.Height) || a.shape.IsVector():
	case a.isPicture():
		c.kind.Shape.Height, c.kind.Shape.Width = c.size.Y, c.size.X
	default:
		a.log.Addf(a.path.position, "%s has %s in %d channels, but size scales only grey or RGB pixels, from 0 to 1 or 255; leave it out",
			a.path.text, a.levels, a.shape.Channels)
	}
}
