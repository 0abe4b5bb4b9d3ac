package task

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"example.com/abl/sdk"
	"example.com/abl/sdk/mistake"
)

// itemsFlag is the position of a request's items.
const itemsFlag = "--items"

// An InputRequest names new examples for a trained model.
type InputRequest struct {
	Knowledge *sdk.Knowledge
	Items     []string // one path for all kinds, or KIND=PATH for each
	Table     string   // empty for a file of bags, or unless Targets is set for a folder of images
	Ignore    []string // columns, beside those that the task ignored
	Targets   bool     // read the table's target columns, if it has any, rather than skip them
	Scratch   string   // as for Spec.Load
}

// An Input is new examples, with their items in the form that the model was trained on.
type Input struct {
	Kinds    []Kind     // a kind without items has no file
	Slots    []sdk.Slot // in the order of the table's columns
	Examples []Example
	Warnings []Finding
	Bags     bool // the examples came without a table, so only their IDs tell them apart
	Alone    bool // they are the images of a folder, each by itself, so no rule is about them
}

// Read reads new examples.
func (layout *Layout) Read(ctx context.Context, req *InputRequest) (*Input, error) {
	if err := layout.validate(req.Knowledge); err != nil {
		return nil, err
	}
	own := *layout
	own.Ignore = slices.Concat(layout.Ignore, req.Ignore)
	l := newLoader(&own)
	l.catalogue.sparing = true
	defer l.close()
	l.knowledge, l.vocabulary = req.Knowledge, newVocabulary(req.Knowledge.Concepts, req.Knowledge.Sources)
	l.skipsTargets, l.interrupted = !req.Targets, ctx.Done()
	table, alone := l.readAlone(req)
	if !alone {
		table = l.readPart(l.requestedPart(req))
	}
	all := newCollections(layout.Kinds)
	all.add(table.examples, nil)
	if err := l.catalogue.store(ctx, req.Scratch, all); err != nil {
		return nil, err
	}
	if err := l.err(); err != nil {
		return nil, err
	}
	return &Input{Kinds: all.kinds(nil), Slots: table.Slots, Examples: table.examples, Warnings: l.warnings.Findings(), Bags: table.Bags, Alone: alone}, nil
}

// Lacking lists the slots of training that the input has no column for. Numbered slots may just be fewer.
func (layout *Layout) Lacking(input *Input) []string {
	lacking := slices.DeleteFunc(slices.Clone(layout.Slots), func(name string) bool {
		return slices.ContainsFunc(input.Slots, func(slot sdk.Slot) bool { return slot.Name == name })
	})
	if hasNoOthers := len(input.Slots)+len(lacking) == len(layout.Slots); hasNoOthers {
		return slices.DeleteFunc(lacking, isNumber)
	}
	return lacking
}

// validate guards against a stored layout that is damaged or of another version.
func (layout *Layout) validate(knowledge *sdk.Knowledge) error {
	if layout.Format != layoutFormat {
		return mistake.Errorf("the run's layout has format %d, but this version of abl reads %d", layout.Format, layoutFormat)
	}
	if len(layout.Kinds) == 0 {
		return mistake.Errorf("the run's layout is damaged")
	}
	for _, kind := range layout.Kinds {
		_, err := tensorHeader{extents: []int{1, kind.Shape.Channels, kind.Shape.Height, kind.Shape.Width}}.itemValues()
		if err != nil || kind.Depth < 0 || slices.ContainsFunc(kind.Concepts, func(i int) bool { return i < 0 || i >= len(knowledge.Concepts) }) {
			return mistake.Errorf("the run's layout of the kind %s is damaged", kind.Name)
		}
	}
	return nil
}

func (l *loader) itemsByKind(arguments []string) []itemsSpec {
	names := kindNames(l.layout.Kinds)
	byKind := make([]itemsSpec, len(names))
	for _, argument := range arguments {
		name, path, _ := strings.Cut(argument, "=")
		named := slices.Index(names, name)
		if named < 0 || path == "" {
			named, path = -1, argument
		}
		if named < 0 && len(arguments) > 1 {
			l.Addf(itemsFlag, "%q names no kind; give one path, or KIND=PATH for each of %s", argument, strings.Join(names, ", "))
			continue
		}
		path, array := CutArray(path)
		for kind := range byKind {
			if named < 0 || named == kind {
				byKind[kind] = itemsSpec{path: located{filepath.Clean(path), itemsFlag}, member: array, header: l.layout.Kinds[kind].Header}
			}
		}
	}
	return byKind
}
