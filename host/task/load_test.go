package task_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"example.com/abl/host/task"
)

const (
	withLabels = "data.labelled={items: items.csv, table: labelled.csv}"
	withTest   = "data.test={items: ./items.csv, table: test.csv, truth: truth.csv}"
)

func TestLabels(t *testing.T) {
	kind := load(t, files{"labelled.csv": "Item,ripe,FRUIT\n5,Yes,\n4,0,blood orange\n1,,7.0\n5,,Apple\n0,,\n"}, withLabels, "concepts.ripe={}").Problem.Kinds[0]
	same(t, kind.Labelled, []task.Labelled{{Row: 1, Classes: []int32{2, task.Unlabelled}}, {Row: 4, Classes: []int32{1, 0}}, {Row: 5, Classes: []int32{0, 1}}})
}

func TestMistakesInLabels(t *testing.T) {
	for table, want := range map[string]string{
		"item,fruit\n0,pear\n":       "labelled.csv:2: ...not among the classes",
		"item,fruit\n0,NA\n":         "labelled.csv:2: ...leave the cell empty",
		"item,ripe\n0,very\n":        "labelled.csv:2: ripe is a yes/no concept",
		"item,fruit\n0,7\n0,apple\n": "labelled.csv:3: an earlier row",
		"item,fruit\n,7\n":           "labelled.csv:2: ...no item",
		"item,fruit,rip\n0,7,1\n":    `labelled.csv:1: ...did you mean "ripe"`,
		"fruit\n7\n":                 "labelled.csv:1: ...the column item",
	} {
		_, err := tryLoad(t, files{"labelled.csv": table}, withLabels, "concepts.ripe={}")
		wantMistakes(t, err, want)
	}
}

func TestTheTestSetStaysOutOfTheProblem(t *testing.T) {
	loaded := load(t, files{
		"test.csv":  "b,a,target\n4,3,same\n",
		"truth.csv": "item,fruit\n0,apple\n3,Pear\n4,pear\n5,8.0\n",
		"answer.lp": "same.",
	}, withTest, "reference=answer.lp")
	same(t, stored(t, loaded.Problem.Kinds[0].Items), [][]float32{{0, 0.5}, {1, 1.5}, {2, 2.5}, {3, 3.5}})
	same(t, loaded.Problem.Kinds[0].Labelled, nil)
	key := loaded.Key
	same(t, stored(t, key.Kinds[0].Items), [][]float32{{3, 3.5}, {4, 4.5}, {5, 5.5}})
	same(t, rows(key.Test, key.Kinds), []string{"b=4 a=3 [same/0] [same] 1"})
	same(t, key.Kinds[0].Labelled, []task.Labelled{{Row: 0, Classes: []int32{3}}, {Row: 1, Classes: []int32{3}}, {Row: 2, Classes: []int32{4}}})
	same(t, key.Unlisted, [][]string{{`"Pear"`, "8"}})
	same(t, key.Reference.Text, "same.")
}

func TestTestItemsMustMatchTheTrainingItems(t *testing.T) {
	for content, want := range map[string]string{
		"mass,span\n1,2\n3,4\n": `has the feature "mass" where`,
		twoByTwo:                "but the training items are vectors of 2 features",
	} {
		_, err := tryLoad(t, files{"other": content, "test.csv": bothItems}, "data.test={items: other, table: test.csv}")
		wantMistakes(t, err, "--set ..."+want)
	}
}

// Whatever the tables name, and in whatever order, each slot ends up with the values of its own item.
func TestRowsLeadToTheirItems(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	own := files{"items.csv": "x\n", "train.csv": "id,a,target\n", "truth.csv": "item,fruit\n"}
	for row := range 50 {
		own["items.csv"] += fmt.Sprintln(row)
		own["truth.csv"] += fmt.Sprintf("%d,apple\n", row)
		own["train.csv"] += fmt.Sprintf("%d,%[1]d,same\n", random.IntN(50))
	}
	var tested []string
	for fold := range 4 {
		loaded := load(t, own, fmt.Sprintf("data.split={folds: 4, fold: %d}", fold), "data.train.truth=truth.csv")
		for _, part := range []struct {
			examples []task.Example
			kind     task.Kind
		}{{loaded.Problem.Train, loaded.Problem.Kinds[0]}, {loaded.Key.Test, loaded.Key.Kinds[0]}} {
			values := stored(t, part.kind.Items)
			for _, example := range part.examples {
				same(t, fmt.Sprint(values[example.Items[0].Row][0]), example.ID)
			}
		}
		same(t, len(loaded.Problem.Train)+len(loaded.Key.Test), 50)
		same(t, len(loaded.Key.Kinds[0].Labelled), loaded.Key.Kinds[0].Items.Count)
		for _, example := range loaded.Key.Test {
			tested = append(tested, example.Origin)
		}
	}
	slices.Sort(tested)
	same(t, []int{len(tested), len(slices.Compact(tested))}, []int{50, 50})
}

func TestTheSeedDrawsTheSplit(t *testing.T) {
	spec := load(t, files{"train.csv": "a,target\n" + strings.Repeat("0,same\n", 100)}, "data.split.test=0.1").Spec
	draw := func(seed uint64) (origins []string) {
		loaded, err := spec.Load(t.Context(), t.TempDir(), seed)
		must(t, err)
		for _, example := range loaded.Key.Test {
			origins = append(origins, example.Origin)
		}
		return origins
	}
	same(t, len(draw(1)), 10)
	same(t, draw(1), draw(1))
	same(t, slices.Equal(draw(1), draw(2)), false)
	_, err := tryLoad(t, nil, "data.split.test=0.1")
	wantMistakes(t, err, "--set data.split.test=0.1: the split leaves 2 rows to train on and 0 to test")
}

var twoKinds = files{
	"task.yaml": `knowledge: rules.lp
concepts: {fruit: {classes: [apple, pear]}, ripe: {}}
targets: same/0
kinds:
  photo: {slots: [a], concepts: [ripe, fruit]}
  reading: {slots: [b, c], concepts: [ripe]}
data:
  labelled: {items: {photo: images, reading: items.csv}, table: labelled.csv}
  train: {items: {photo: images, reading: items.csv}, table: train.csv}
`,
	"images/x.png": greyPNG(2, 2, 9),
	"labelled.csv": "item,kind,fruit,ripe\nx.png,,pear,\n4,reading,,true\n",
	"train.csv":    "b,a,target\n3,x.png,same\n",
}

func TestKinds(t *testing.T) {
	problem := load(t, twoKinds).Problem
	same(t, problem.Train[0].Items, []task.Item{{Kind: 1}, {Kind: 0}})
	same(t, problem.Train[0].Shape.Slots[1].Concepts, []int{1, 0})
	same(t, problem.Kinds[0].Labelled, []task.Labelled{{Row: 0, Classes: []int32{task.Unlabelled, 1}}})
	same(t, problem.Kinds[1].Labelled, []task.Labelled{{Row: 1, Classes: []int32{1}}})
	same(t, stored(t, problem.Kinds[1].Items), [][]float32{{3, 3.5}, {4, 4.5}})

	_, err := tryLoad(t, twoKinds, "kinds.reading.slots=[c]", "data.labelled.ignore=[kind]")
	wantMistakes(t, err, `train.csv:1: the column "b" is a slot of no kind`, "labelled.csv:3: several kinds")
}

func TestALayoutReadsNewExamples(t *testing.T) {
	loaded := load(t, twoKinds, "ignore=[note]")
	encoded, err := json.Marshal(loaded.Layout)
	must(t, err)
	var layout task.Layout
	must(t, json.Unmarshal(encoded, &layout))
	enter(t, files{
		"new.npy": numPy("|u1", false, "1, 4, 4, 3", slices.Repeat([]uint8{50}, 48)),
		"new.csv": "New baskets\nA;C;note;target\n0;5;fresh;same\n",
	})
	request := &task.InputRequest{Knowledge: &loaded.Problem.Knowledge, Items: []string{"reading=items.csv", "photo=new.npy"}, Table: "new.csv", Scratch: t.TempDir()}
	input, err := layout.Read(t.Context(), request)
	must(t, err)
	same(t, rows(input.Examples, input.Kinds), []string{"a=0 c=5 1"})
	same(t, stored(t, input.Kinds[0].Items), [][]float32{{50, 50, 50, 50}})

	request.Targets = true
	input, err = layout.Read(t.Context(), request)
	must(t, err)
	same(t, input.Examples[0].Observed.True, []string{"same"})

	request.Items = request.Items[:1]
	_, err = layout.Read(t.Context(), request)
	wantMistakes(t, err, "new.csv:2: the slot a needs items of the kind photo")
	layout.Format++
	_, err = layout.Read(t.Context(), request)
	wantMistakes(t, err, "the run's layout has format 2")
}

func TestAFolderWithoutATableGivesEachImageAlone(t *testing.T) {
	loaded := load(t, twoKinds)
	enter(t, files{"new/b.png": greyPNG(4, 4, 7), "new/sub/a.png": greyPNG(2, 2, 8), "new/.c.png": "", "new/notes.txt": "", "empty/.keep": ""})
	request := &task.InputRequest{Knowledge: &loaded.Problem.Knowledge, Items: []string{"photo=new"}, Scratch: t.TempDir()}
	input, err := loaded.Layout.Read(t.Context(), request)
	must(t, err)
	values := stored(t, input.Kinds[0].Items)
	found := map[string]float32{}
	for _, example := range input.Examples {
		found[example.ID] = values[example.Items[0].Row][0]
	}
	same(t, found, map[string]float32{"b.png": 7, "sub/a.png": 8})

	request.Ignore, request.Scratch = []string{"Sub"}, t.TempDir()
	input, err = loaded.Layout.Read(t.Context(), request)
	must(t, err)
	same(t, len(input.Examples), 1)

	for items, want := range map[string]string{"new": "--items: ...KIND=new", "photo=empty": "--items: empty has no images", "nwe": "--items: cannot read nwe"} {
		request.Items = []string{items}
		_, err = loaded.Layout.Read(t.Context(), request)
		wantMistakes(t, err, want)
	}
}

func TestTheDigestFollowsContentAndNotPlace(t *testing.T) {
	digest := func(own files, overrides ...string) string {
		enter(t, own)
		folder, err := os.Getwd()
		must(t, err)
		spec, err := task.ReadSpec(folder, overrides, false)
		must(t, err)
		loaded, err := spec.Load(t.Context(), t.TempDir(), 1)
		must(t, err)
		sum, err := loaded.Digest()
		must(t, err)
		return sum
	}
	same(t, digest(nil), digest(nil))
	all := []string{
		digest(nil),
		digest(nil, "loop.effort=fast"),
		digest(files{"rules.lp": "same."}),
		digest(files{"train.csv": basket["train.csv"] + "0,1,same\n"}),
		digest(files{"items.csv": strings.Replace(basket["items.csv"], "1.5", "1.6", 1)}),
		digest(files{"bias.las": "#modeh(p)."}, "bias=bias.las"),
		digest(files{"bias.las": "#modeh(q)."}, "bias=bias.las"),
	}
	slices.Sort(all)
	same(t, len(slices.Compact(all)), 7)
}

// BenchmarkLoad reads 70,000 images of 28 by 28 from one IDX file, for 35,000 rows.
func BenchmarkLoad(b *testing.B) {
	var table strings.Builder
	table.WriteString("a,b,target\n")
	for pair := range slices.Chunk(rand.New(rand.NewPCG(1, 2)).Perm(70_000), 2) {
		fmt.Fprintf(&table, "%d,%d,same\n", pair[0], pair[1])
	}
	images := "\x00\x00\x08\x03\x00\x01\x11\x70\x00\x00\x00\x1c\x00\x00\x00\x1c" + strings.Repeat("\x00", 70_000*28*28)
	spec := load(b, files{"items.csv": images, "train.csv": table.String()}).Spec
	b.ReportAllocs()
	for b.Loop() {
		loaded, err := spec.Load(b.Context(), ".", 1)
		must(b, err)
		must(b, os.Remove(loaded.Problem.Kinds[0].Items.Path))
	}
}
