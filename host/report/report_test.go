package report

import (
	"encoding/binary"
	"fmt"
	"image/color"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/abl/host/compare/results"
	"example.com/abl/host/explain"
	"example.com/abl/host/loop"
	"example.com/abl/host/run"
	"example.com/abl/host/score"
	"example.com/abl/host/task"
	"example.com/abl/sdk"
	"example.com/abl/sdk/items"
)

func TestRoundsShowEachChangeOnce(t *testing.T) {
	a, ab := []string{"a."}, []string{"a.", "b."}
	got := rounds([]loop.Round{{Step: discovery, Rules: ab}, {Step: training, Rules: a}, {Step: training, Rules: a}, {Step: training, Rules: a}}, []string{"c."})
	want := []string{"1-1 discover +[a. b.] -[]", "2-2 train +[] -[b.]", "3-4 train +[] -[]", "5-5 result +[c.] -[a.]"}
	var texts []string
	for _, r := range got {
		texts = append(texts, fmt.Sprintf("%d-%d %s +%v -%v", r.First, r.Last, r.Step, r.Added, r.Removed))
	}
	if diff := cmp.Diff(want, texts); diff != "" {
		t.Error(diff)
	}
}

func TestMatrixPutsMatchesOnTheDiagonal(t *testing.T) {
	concept := sdk.Concept{Name: "bird", Classes: []string{"owl", "new1", "new2"}, Found: 2}
	m := newMatrix(score.Confusion{Classes: []score.TrueClass{
		{Class: "owl", Perceived: map[string]int{"owl": 3, "new2": 1}},
		{Class: "missed", Perceived: map[string]int{"new1": 2}},
		{Class: "wren", Perceived: map[string]int{"new2": 4}},
	}}, concept, map[string]string{"new2": "wren"})
	var got []string
	for _, row := range m.Rows {
		got = append(got, fmt.Sprint(row.Class, " ", row.Recall))
	}
	if diff := cmp.Diff([]string{"owl 0.75", "wren 1", "missed 0"}, got); diff != "" {
		t.Error(diff)
	}
}

func render(t *testing.T, result *run.Result, state *loop.State) string {
	t.Helper()
	state.Knowledge.Sources = []sdk.Source{{}}
	file := filepath.Join(t.TempDir(), File)
	if err := writeRun(&run.Record{Result: result, State: state}, exhibits{}, ".", file); err != nil {
		t.Fatal(err)
	}
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestManyClassesMakeAMapWhoseNamesStayText(t *testing.T) {
	concept, confusion := sdk.Concept{Name: "word"}, score.Confusion{Concept: "word"}
	for i := range 300 {
		name := fmt.Sprint("<q>", i)
		concept.Classes = append(concept.Classes, `"`+name+`"`)
		confusion.Classes = append(confusion.Classes, score.TrueClass{Class: name, Perceived: map[string]int{"<q>0": i, name: 1000}})
	}
	state := &loop.State{}
	state.Knowledge.Concepts = []sdk.Concept{concept}
	page := render(t, &run.Result{Report: score.Report{Test: &score.Test{Confusion: []score.Confusion{confusion}}}}, state)
	if strings.Contains(page, "<q>") || !strings.Contains(page, "&lt;q&gt;0</text>") {
		t.Error("the names on the map are not text")
	}
	if !strings.Contains(page, "<td>&lt;q&gt;299</td><td>&lt;q&gt;0</td>") || len(page) > 100_000 {
		t.Errorf("want a small page with the commonest mistake, and got %d bytes", len(page))
	}
}

func TestAnOlderRunShowsItsRecall(t *testing.T) {
	test := &score.Test{Concepts: map[string]float64{"bird": 0.5}, Recall: map[string]map[string]float64{"bird": {"owl": 0.25}}}
	history := []loop.Round{{Step: training, Figures: []loop.Figure{{Name: agreement, Value: math.NaN()}, {Name: wrongTargets, Value: 0.1}}}}
	page := render(t, &run.Result{Report: score.Report{Test: test}}, &loop.State{History: history})
	if !strings.Contains(page, "owl: 25.0%") || !strings.Contains(page, "<svg") {
		t.Error("the page lacks the recall, or the curve of one point")
	}
}

func floats(values ...float32) []byte {
	stored, _ := binary.Append(nil, binary.LittleEndian, values)
	return stored
}

func TestPainterReadsPlanesAndScalesFloats(t *testing.T) {
	for name, c := range map[string]struct {
		channels  int
		valueType items.Type
		item      []byte
		second    color.NRGBA
	}{
		"grey":   {1, items.Uint8, []byte{1, 2}, color.NRGBA{2, 2, 2, 255}},
		"colour": {3, items.Uint8, []byte{1, 2, 3, 4, 5, 6}, color.NRGBA{2, 4, 6, 255}},
		"floats": {3, items.Float32, floats(0, -1, 0, 4, 0, 0), color.NRGBA{0, 255, 51, 255}},
	} {
		p := newPainter(items.Shape{Channels: c.channels, Height: 1, Width: 2}, c.valueType, 1, func(int) []byte { return c.item })
		if got := color.NRGBAModel.Convert(p.image(c.item).At(1, 0)); got != c.second {
			t.Errorf("%s: the second pixel is %v, want %v", name, got, c.second)
		}
	}
}

func TestEachFeatureHasItsOwnRange(t *testing.T) {
	rows := [][]byte{floats(0, 1000, 7), floats(1, 3000, 7), floats(0.2, 3000, 7)}
	p := newPainter(items.Shape{Channels: 3, Height: 1, Width: 1}, items.Float32, len(rows), func(row int) []byte { return rows[row] })
	if got := []uint8{p.level(rows[2], 0), p.level(rows[2], 1), p.level(rows[2], 2)}; !slices.Equal(got, []uint8{51, 255, 0}) {
		t.Errorf("got the levels %v", got)
	}
}

func TestALargeBagShowsTheItemsThatMatter(t *testing.T) {
	shape, e := &sdk.Shape{}, example{}
	for i := range 1000 {
		shape.Slots = append(shape.Slots, sdk.Slot{Concepts: []int{0}})
		e.Labels = append(e.Labels, explain.Label{Belief: explain.Belief{Literal: fmt.Sprintf("hot(%d)", i)}})
	}
	e.addSteps([]sdk.Proof{{Literal: "fire", Premises: []sdk.Proof{{Literal: "hot(700)"}}}}, 0, map[string]bool{})
	got := telling(e.items(shape, []explain.Change{{From: explain.Belief{Literal: "hot(900)"}}}))
	if len(got) != mostItems || !slices.Equal(got[mostItems-2:], []int{700, 900}) {
		t.Errorf("got the slots %v", got)
	}
}

func TestProofsAreOfVariedExplainedExamples(t *testing.T) {
	var all []task.Example
	for _, target := range []string{"", "", "a", "a", "b", "a", "b", "a", "a", "c"} {
		all = append(all, task.Example{Observed: &sdk.Observation{True: strings.Fields(target)}})
	}
	if got, want := varied(all, []int{2}), []int{0, 3, 4, 9, 5, 6}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func manyRuns(tasks, variants, seeds int) *results.Comparison {
	c := &results.Comparison{Baseline: results.Values{results.VariantKey: "v0"}}
	for i := range tasks * variants * seeds {
		c.Runs = append(c.Runs, results.Run{
			Pairing: results.Pairing{Task: fmt.Sprint("t", i%tasks), Variant: fmt.Sprint("v", i/tasks%variants)}, Seed: uint64(i / tasks / variants), Folder: fmt.Sprint(i),
			Outcome: results.Outcome{Status: results.OK, Figures: map[string]float64{"accuracy": float64(i%97) / 97}, Cost: results.Cost{Seconds: float64(i)}},
		})
	}
	c.Summarise()
	return c
}

func TestManyTasksShareAChart(t *testing.T) {
	for tasks, want := range map[int]int{1: 1, mostCharts: mostCharts, mostCharts + 1: 1} {
		if charts := tradeOffs(manyRuns(tasks, 2, 1)); len(charts) != want || len(charts[0].Legend) != 2 {
			t.Errorf("%d tasks have %d charts, want %d with two keys each", tasks, len(charts), want)
		}
	}
}

func BenchmarkComparisonOfAThousandRuns(b *testing.B) {
	c, dir := manyRuns(10, 10, 10), b.TempDir()
	for b.Loop() {
		if err := Comparison(dir, c, filepath.Join(dir, File)); err != nil {
			b.Fatal(err)
		}
	}
}
