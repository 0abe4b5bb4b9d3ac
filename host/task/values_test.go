package task_test

import (
	"image"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/abl/host/task"
	"example.com/abl/sdk/mistake"
)

func someValues() *task.Values {
	return &task.Values{
		Rules: "both :- star(a), star(b).", Targets: []string{"both/0"}, Slots: []string{"a", "b"},
		Concepts: map[string][]string{"star": nil, "kind": {"010", "null", `a, "b"`, "~", "x: y"}},
		Images:   []image.Image{image.NewGray(image.Rect(0, 0, 6, 4)), image.NewGray(image.Rect(0, 0, 6, 4))},
		Train:    []task.Row{{Items: []int{0, 1}, Target: "both"}, {Items: []int{1}, Target: "none", Context: "at(1,2)."}},
		Labelled: []task.Label{{Item: 1, Classes: map[string]string{"kind": `a, "b"`}}},
	}
}

func loadValues(t *testing.T, v *task.Values) (*task.Task, error) {
	folder := filepath.Join(t.TempDir(), "task")
	if err := v.Write(folder); err != nil {
		return nil, err
	}
	spec, err := task.ReadSpec(folder, nil, false)
	if err != nil {
		return nil, err
	}
	return spec.Load(t.Context(), t.TempDir(), 1)
}

func TestValuesLoadAsGiven(t *testing.T) {
	loaded, err := loadValues(t, someValues())
	if err != nil {
		t.Fatal(err)
	}
	p := loaded.Problem
	if got, want := p.Knowledge.Concepts[0].Classes, []string{`"010"`, "null", `"a, \"b\""`, `"~"`, `"x: y"`}; !slices.Equal(got, want) {
		t.Errorf("the classes are %q", got)
	}
	if got := p.Kinds[0].Labelled[0].Classes; !slices.Equal(got, []int32{2, task.Unlabelled}) {
		t.Errorf("the label is %v", got)
	}
	if short := p.Train[1]; len(short.Items) != 1 || short.Shape.Context != "at(1,2)." || p.Kinds[0].Items.Shape.Width != 6 {
		t.Errorf("the second row is %+v, and the items are %+v", short.Shape, p.Kinds[0].Items)
	}
}

func TestMistakenValues(t *testing.T) {
	for want, spoil := range map[string]func(*task.Values){
		"either Features or Images": func(v *task.Values) { v.Images = nil },
		"Images[1] is empty":        func(v *task.Values) { v.Images[1] = nil },
		"Features[1] has 1":         func(v *task.Values) { v.Images, v.Features = nil, [][]float32{{1, 2}, {3}} },
		"there are 1 Slots":         func(v *task.Values) { v.Slots = v.Slots[:1] },
		`did you mean "star"`:       func(v *task.Values) { v.Labelled[0].Classes["stars"] = "yes" },
		"train.csv:2":               func(v *task.Values) { v.Train[0].Items[0] = 9 },
	} {
		v := someValues()
		spoil(v)
		if _, err := loadValues(t, v); !mistake.Is(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
