package task

import (
	"bytes"
	"encoding/binary"
	"encoding/csv"
	"errors"
	"fmt"
	"image"
	"image/png"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/goccy/go-yaml"

	"example.com/abl/sdk/mistake"
)

// Values is a task with one kind of item, as Go values. Each part means what it does in a task folder.
type Values struct {
	Rules, Bias string
	Concepts    map[string][]string // the classes of each; none for a yes/no concept
	Targets     []string            // as name/arity

	// The items are Features or Images. Labels and rows name them by index.
	Features [][]float32
	Images   []image.Image

	Slots           []string
	Train, Test     []Row
	Labelled, Truth []Label
}

// A Row is an example.
type Row struct {
	Items   []int // one for each slot; a shorter list leaves the last slots empty
	Target  string
	Context string
}

// A Label gives an item's class, by concept.
type Label struct {
	Item    int
	Classes map[string]string
}

// Write makes a new task folder of the values.
func (v *Values) Write(folder string) error {
	w := &valuesWriter{Values: v, files: map[string][]byte{}}
	settings, err := yaml.Marshal(w.settings())
	if err = errors.Join(w.err, err); err != nil {
		return err
	}
	w.files[FileName] = settings
	if err := os.Mkdir(folder, 0o777); err != nil {
		return err
	}
	for name, content := range w.files {
		path := filepath.Join(folder, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, content, 0o666)); err != nil {
			return err
		}
	}
	return nil
}

// A valuesWriter gathers the files, and keeps the first mistake. Its methods return the name of what they add.
type valuesWriter struct {
	*Values
	files map[string][]byte
	err   error
}

func (w *valuesWriter) failf(format string, args ...any) {
	if w.err == nil {
		w.err = mistake.Errorf(format, args...)
	}
}

func (w *valuesWriter) settings() map[string]any {
	concepts, items := map[string]any{}, w.items()
	for name, classes := range w.Concepts {
		if concepts[name] = (struct{}{}); len(classes) > 0 {
			concepts[name] = map[string]any{"classes": classes}
		}
	}
	data := map[string]any{"train": map[string]any{"items": items, "table": w.rows("train.csv", w.Train)}}
	if len(w.Labelled) > 0 {
		data["labelled"] = map[string]any{"items": items, "table": w.labels("labelled.csv", w.Labelled)}
	}
	if len(w.Test)+len(w.Truth) > 0 {
		data["test"] = map[string]any{"items": items, "table": w.rows("test.csv", w.Test), "truth": w.labels("truth.csv", w.Truth)}
	}
	return map[string]any{
		"knowledge": w.file("rules.lp", []byte(w.Rules)), "bias": w.file("bias.las", []byte(w.Bias)),
		"concepts": concepts, "targets": w.Targets, "data": data,
	}
}

// file returns nil if there is nothing to write.
func (w *valuesWriter) file(name string, content []byte) any {
	if len(content) == 0 {
		return nil
	}
	w.files[name] = content
	return name
}

func (w *valuesWriter) items() any {
	if (len(w.Features) == 0) == (len(w.Images) == 0) {
		w.failf("a task needs either Features or Images")
		return nil
	}
	if len(w.Features) > 0 {
		return w.features()
	}
	for i, picture := range w.Images {
		var file bytes.Buffer
		if picture == nil || png.Encode(&file, picture) != nil {
			w.failf("Images[%d] is empty", i)
		}
		w.file(filepath.Join("images", w.item(i)), file.Bytes())
	}
	return "images"
}

func (w *valuesWriter) features() any {
	const floatMatrix = 0x0d02 // in IDX
	width := len(w.Features[0])
	file, _ := binary.Append(nil, binary.BigEndian, []int32{floatMatrix, int32(len(w.Features)), int32(width)})
	for i, features := range w.Features {
		if len(features) != width {
			w.failf("Features[%d] has %d values, but Features[0] has %d", i, len(features), width)
		}
		file, _ = binary.Append(file, binary.BigEndian, features)
	}
	return w.file("features.idx", file)
}

func (w *valuesWriter) item(index int) string {
	if len(w.Images) > 0 {
		return fmt.Sprint(index, ".png")
	}
	return strconv.Itoa(index)
}

func (w *valuesWriter) rows(name string, rows []Row) any {
	table := [][]string{append([]string{"target", "context"}, w.Slots...)}
	for i, row := range rows {
		if len(row.Items) > len(w.Slots) {
			w.failf("row %d for %s has %d items, but there are %d Slots", i, name, len(row.Items), len(w.Slots))
		}
		cells := []string{row.Target, row.Context}
		for _, item := range row.Items {
			cells = append(cells, w.item(item))
		}
		table = append(table, append(cells, make([]string, max(len(w.Slots)-len(row.Items), 0))...))
	}
	return w.table(name, table)
}

func (w *valuesWriter) labels(name string, labels []Label) any {
	concepts := slices.Sorted(maps.Keys(w.Concepts))
	table := [][]string{append([]string{"item"}, concepts...)}
	for _, label := range labels {
		for concept := range label.Classes {
			if !slices.Contains(concepts, concept) {
				w.failf("item %d has a label for the unknown concept %q%s", label.Item, concept, mistake.Suggest(concept, concepts))
			}
		}
		cells := []string{w.item(label.Item)}
		for _, concept := range concepts {
			cells = append(cells, label.Classes[concept])
		}
		table = append(table, cells)
	}
	return w.table(name, table)
}

// table returns nil for a header alone.
func (w *valuesWriter) table(name string, table [][]string) any {
	var file bytes.Buffer
	if len(table) > 1 {
		_ = csv.NewWriter(&file).WriteAll(table) // a buffer takes anything
	}
	return w.file(name, file.Bytes())
}
