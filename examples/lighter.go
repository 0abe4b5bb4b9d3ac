package examples

import (
	"context"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"

	"example.com/abl/examples/internal/awa"
	"example.com/abl/sdk/mistake"
)

// byWeight lists some of AwA's animals, the lightest first.
var byWeight = []string{"beaver", "dalmatian", "leopard", "giant+panda", "dolphin", "rhinoceros", "elephant"}

const (
	fewestPhotos = 6 // of a class: two each to label, to train on and to test
	mostPairs    = 1000
)

// lighter is less-than on photographs, which are too few to learn from without a pretrained network.
type lighter struct{}

func (lighter) describe() Example {
	return Example{
		Name:    "lighter",
		Summary: "Discover an animal in photographs (from --data), and its place by weight, on a pretrained network.",
		Settings: []Setting{
			{"model", "none", "the ONNX file of an image network, such as ResNet-18; with none, nn learns from the pixels"},
			{"new", "giant_panda", "the animal that neither the rules nor the labels know, or none"},
			{"photos", "70", "the most photographs of each animal"},
			{"pairs", "12", "rows in a table for each of its photographs"},
		},
	}
}

// A weighing is the photographs of the example, by their use.
type weighing struct {
	names                 []string // of the classes
	hidden                int      // or -1
	pairsEach             int
	labelled, train, test []photo
	random                *rand.Rand
}

func (lighter) generate(_ context.Context, req Request, chosen *settings) ([]file, []string, error) {
	w, err := planWeighing(req, chosen)
	if err != nil {
		return nil, nil, err
	}
	told := map[string]any{"Classes": terms(w.known())}
	if told["Photos"], err = filepath.Abs(filepath.Join(req.Data, awa.PhotoFolder)); err != nil {
		return nil, nil, err
	}
	if model := chosen.spelt["model"]; model != "none" {
		if told["Model"], err = filepath.Abs(model); err != nil {
			return nil, nil, err
		}
	}
	files, err := withTexts([]file{
		{"labelled.csv", w.labels(w.labelled)}, {"train.csv", w.pairs(w.train)}, {"test.csv", w.pairs(w.test)}, {"truth.csv", w.labels(w.test)},
	}, []text{
		{"rules.lp", "templates/lighter/rules.lp.tmpl", w.order(w.known())}, {"answer.lp", "templates/lighter/rules.lp.tmpl", w.order(w.names)},
		{"bias.las", "templates/lighter/bias.las", nil}, {"task.yaml", "templates/lighter/task.yaml.tmpl", told},
	})
	return files, []string{fmt.Sprintf("There are %d labelled, %d training and %d test photographs, which stay in %s.",
		len(w.labelled), len(w.train), len(w.test), told["Photos"])}, err
}

func planWeighing(req Request, chosen *settings) (*weighing, error) {
	if req.Data == "" {
		return nil, mistake.Errorf("lighter needs --data with the folder that holds AwA2's %s", awa.PhotoFolder)
	}
	w := &weighing{names: symbols(byWeight, span(0, len(byWeight))), random: rand.New(rand.NewPCG(req.Seed, trainingStream))}
	hidden, err := choose("animal", chosen.spelt["new"], append([]string{"none"}, w.names...))
	if err != nil {
		return nil, err
	}
	w.hidden = hidden - 1
	most, err := chosen.wholeNumber("photos", fewestPhotos, maxCount)
	if err != nil {
		return nil, err
	}
	if w.pairsEach, err = chosen.wholeNumber("pairs", 1, mostPairs); err != nil {
		return nil, err
	}
	for class, folder := range byWeight {
		album, err := awa.Photos(req.Data, folder)
		if err != nil {
			return nil, err
		}
		if len(album) < fewestPhotos {
			return nil, mistake.Errorf("%s needs at least %d JPEG or PNG files", filepath.Join(req.Data, awa.PhotoFolder, folder), fewestPhotos)
		}
		w.deal(shuffled(album, w.random)[:min(len(album), most)], class)
	}
	return w, nil
}

// deal shares out a class's photographs in turn. The hidden class's would-be labelled ones go unused.
func (w *weighing) deal(album []string, class int) {
	for i, path := range album {
		if part := []*[]photo{&w.train, &w.labelled, &w.test}[i%3]; part != &w.labelled || class != w.hidden {
			*part = append(*part, photo{path, class})
		}
	}
}

func (w *weighing) known() []string {
	return slices.DeleteFunc(slices.Clone(w.names), func(name string) bool { return slices.Index(w.names, name) == w.hidden })
}

// order links each of some classes to the next of them.
func (w *weighing) order(names []string) (links []neighbours) {
	for i, high := range names[1:] {
		links = append(links, neighbours{names[i], high, slices.Index(w.names, names[i])+1 == slices.Index(w.names, high)})
	}
	return links
}

func (w *weighing) labels(photos []photo) []byte {
	rows := [][]string{{"item", "animal"}}
	for _, photo := range photos {
		rows = append(rows, []string{photo.path, w.names[photo.class]})
	}
	return formatCSV(rows)
}

func (w *weighing) pairs(photos []photo) []byte {
	rows := [][]string{{"a", "b", "target"}}
	for range w.pairsEach {
		order := shuffled(photos, w.random)
		for i, a := range order {
			b := order[(i+1)%len(order)]
			rows = append(rows, []string{a.path, b.path, observe("lighter", a.class < b.class)})
		}
	}
	return formatCSV(rows)
}
