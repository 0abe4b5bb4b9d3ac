package run

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/abl/host/task"
	"example.com/abl/sdk"
	"example.com/abl/sdk/mistake"
	"example.com/abl/sdk/onnx"
)

// An ExportRequest asks for a finished run's perception as an ONNX file.
type ExportRequest struct {
	Run, File string
	Kind      string // of item, if the file is to have one kind's network alone
}

// Export writes a model that has an input for each kind of item and an output for each concept,
// and returns it. The file is replaced only if it is an earlier export.
func (h Host) Export(ctx context.Context, req *ExportRequest) (*onnx.Model, error) {
	f, err := h.Open(req.Run)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	kinds, err := chooseKinds(f.manifest.Layout.Kinds, req.Kind)
	if err = cmp.Or(err, refuseOverwrite(req.File)); err != nil {
		return nil, err
	}
	learned, err := f.Model(ctx, nil)
	if err != nil {
		return nil, err
	}
	e := &export{Graph: onnx.NewGraph(), concepts: f.State.Knowledge.Concepts, classes: map[onnx.Value][]string{}, features: map[onnx.Value][]string{}}
	for _, kind := range kinds {
		part, err := f.exportNetwork(ctx, learned.Perception[kind])
		if err != nil {
			return nil, err
		}
		if err := e.add(part, f.manifest.Layout.Kinds[kind], len(kinds) > 1); err != nil {
			return nil, mistake.Errorf("%w; export one kind of item at a time, with --kind", err)
		}
	}
	model := e.finish()
	return model, mistake.Mark(onnx.Write(req.File, model))
}

func chooseKinds(kinds []task.KindLayout, name string) (chosen []int, err error) {
	var names []string
	for i, kind := range kinds {
		if names = append(names, kind.Name); name == "" || name == kind.Name {
			chosen = append(chosen, i)
		}
	}
	if len(chosen) == 0 {
		return nil, mistake.Errorf("the run has no kind of item %q; it has %s", name, strings.Join(names, ", "))
	}
	return chosen, nil
}

func refuseOverwrite(file string) error {
	if _, err := os.Lstat(file); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if old, err := onnx.Read(file); err != nil || onnx.Note(old, onnx.ClassesNote) == "" {
		return mistake.Errorf("%s exists, and is not an earlier export; name another file", file)
	}
	return nil
}

func (f *Finished) exportNetwork(ctx context.Context, network sdk.Perceiver) (*onnx.Model, error) {
	description, err := network.Describe(ctx)
	if err != nil {
		return nil, err
	}
	exporter, ok := network.(sdk.Exporter)
	if !ok || !description.Can(sdk.Exports) {
		return nil, mistake.Errorf("the run's perception plugin, %s, cannot export its model", description.Name)
	}
	file := filepath.Join(f.scratch, "network.onnx")
	if err := exporter.Export(ctx, file); err != nil {
		return nil, err
	}
	return onnx.ReadExported(file)
}

// An export gathers networks into one graph.
type export struct {
	*onnx.Graph
	concepts          []sdk.Concept
	classes, features map[onnx.Value][]string // by output, and by input
}

// add names the ends of a kind's network, with the kind before them where there are others.
func (e *export) add(network *onnx.Model, kind task.KindLayout, amongOthers bool) error {
	prefix, input := "", onnx.Inputs(network)[0]
	if amongOthers {
		prefix = kind.Name + "."
	}
	// A concept may be called items, but has no dot in its name.
	if input.Name = onnx.Value(prefix) + onnx.ItemsName; e.hasConcept(string(onnx.ItemsName)) {
		input.Name += ".in"
	}
	probabilities, err := e.Include(network, e.Input(input), onnx.Outputs(network)[0].Name)
	if err != nil {
		return err
	}
	var heads []int
	for _, concept := range kind.Concepts {
		heads = append(heads, e.concepts[concept].Width())
	}
	for i, head := range e.Heads(probabilities, heads) {
		concept := e.concepts[kind.Concepts[i]]
		name := onnx.Value(prefix + concept.Name)
		e.Output(onnx.Port{Name: name, Type: onnx.Float32, Shape: []int{input.Shape[0], heads[i]}}, head)
		e.classes[name] = task.ClassNames(concept)
	}
	if len(kind.Features) > 0 {
		e.features[input.Name] = kind.Features
	}
	return nil
}

func (e *export) hasConcept(name string) bool {
	return slices.ContainsFunc(e.concepts, func(c sdk.Concept) bool { return c.Name == name })
}

func (e *export) finish() *onnx.Model {
	model := e.Model()
	model.DocString = new("Give each input unscaled items as floats: features, or pixels from 0 to 255 by channel (red, green, blue), " +
		"row and column. Each output has the probabilities of the classes that the metadata " + onnx.ClassesNote + " lists for it.")
	note := func(key string, names map[onnx.Value][]string) {
		if text, _ := json.Marshal(names); len(names) > 0 { // lists of text cannot fail
			onnx.AddNote(model, key, string(text))
		}
	}
	note(onnx.ClassesNote, e.classes)
	note("abl.features", e.features)
	return model
}
