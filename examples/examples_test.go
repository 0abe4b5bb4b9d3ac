package examples

import (
	"context"
	"errors"
	"fmt"
	"math"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/goccy/go-yaml"

	"example.com/abl/examples/internal/images"
	"example.com/abl/sdk"
	"example.com/abl/sdk/mistake"
)

func TestTablesAreApartAndTrulyLabelled(t *testing.T) {
	for _, line := range []string{
		"addition labelled=50", "less-than examples=1000 new=3,8", "less-than examples=5000 labelled=90",
		"chess examples=400", "multiples-of-three", "wardrobe examples=500",
	} {
		t.Run(line, func(t *testing.T) {
			req := request(t, line, madeUpData(t))
			task, recipe := write(t, req), recipeOf(req.Example)
			task.checkTablesShareNoImage(t)
			for _, row := range append(task.rows("labelled.csv"), task.rows("truth.csv")...) {
				if want := recipe.classes[labelOf(row.images[0])]; row.class != want {
					t.Fatalf("image %d is labelled %s, want %s", row.images[0], row.class, want)
				}
			}
			test := distinct(task.items("test.csv"))
			if !slices.Equal(task.items("truth.csv"), test) || test[0] < trainingImages {
				t.Error("the truth is not of the test items, or those are not test images")
			}
			var spec struct {
				Concepts map[string]struct{ Classes []string }
			}
			if err := yaml.Unmarshal([]byte(task.text("task.yaml")), &spec); err != nil {
				t.Fatal(err)
			}
			var labelled []string
			for _, row := range task.rows("labelled.csv") {
				labelled = append(labelled, row.class)
			}
			if got, want := distinct(labelled), distinct(spec.Concepts[recipe.concept].Classes); !slices.Equal(got, want) {
				t.Errorf("labelled classes %q, but task.yaml lists %q", got, want)
			}
		})
	}
}

func TestAdditionUsesEachImageOnce(t *testing.T) {
	task := generate(t, "addition")
	if !slices.Equal(append(task.items("train.csv"), task.items("test.csv")...), span(0, trainingImages+testImages)) {
		t.Error("an image is missing or repeated")
	}
}

func TestLongSumsRegroupOnlyTheTestImages(t *testing.T) {
	task := generate(t, "addition digits=5 regroupings=3")
	if !slices.Equal(task.items("train.csv"), span(0, trainingImages)) {
		t.Error("a training image is missing or repeated")
	}
	thrice := slices.Repeat(span(trainingImages, trainingImages+testImages), 3)
	if slices.Sort(thrice); !slices.Equal(task.items("test.csv"), thrice) {
		t.Error("a test image is not used three times")
	}
	if lines := strings.Split(task.text("test.csv"), "\n"); len(distinct(slices.Clone(lines))) != len(lines) {
		t.Error("a test example is repeated")
	}
}

func TestAllLabelsEveryKnownImageThatIsLeft(t *testing.T) {
	task := generate(t, "less-than examples=500")
	used := task.items("train.csv")
	want := slices.DeleteFunc(span(0, trainingImages), func(image int) bool { return labelOf(image) == 8 || among(used, image) })
	if got := task.items("labelled.csv"); !slices.Equal(got, want) {
		t.Errorf("%d images are labelled, want %d", len(got), len(want))
	}
}

func TestBoards(t *testing.T) {
	peaceful, rows := 0, generate(t, "chess examples=2000").rows("train.csv")
	for _, row := range rows {
		var squares []string
		for fact := range strings.FieldsSeq(row.context) {
			_, square, _ := strings.Cut(fact, ",")
			squares = append(squares, square)
		}
		if count := len(row.images); count < 2 || count > 14 || len(distinct(squares)) != count {
			t.Fatalf("%d pieces stand at %s", count, row.context)
		}
		if row.target == "not attack" {
			peaceful++
		}
	}
	if peaceful < 900 || peaceful > 1100 {
		t.Errorf("%d of %d boards are peaceful", peaceful, len(rows))
	}
}

func TestShare(t *testing.T) {
	items := generate(t, "less-than examples=10000 labelled=80 new=2,5 share=0.02").items("train.csv")
	shares := map[int]float64{}
	for _, image := range items {
		shares[labelOf(image)] += 1 / float64(len(items))
	}
	for class, want := range map[int]float64{2: 0.02, 5: 0.02, 7: 0.12} {
		if math.Abs(shares[class]-want) > 0.006 {
			t.Errorf("class %d has the share %.3f, want %.2f", class, shares[class], want)
		}
	}
}

func TestNoiseChangesOnlyTrainingTargets(t *testing.T) {
	clean, noisy := generate(t, "addition"), generate(t, "addition noise=0.1")
	wrong, rows := 0, noisy.rows("train.csv")
	for i, want := range clean.rows("train.csv") {
		if !slices.Equal(rows[i].images, want.images) {
			t.Fatalf("row %d has other images", i)
		}
		if rows[i].target != want.target {
			wrong++
		}
	}
	if wrong != len(rows)/10 || clean.text("test.csv") != noisy.text("test.csv") {
		t.Errorf("%d of %d targets are wrong, or the test changed", wrong, len(rows))
	}
}

func TestDriftSparesLabelledImages(t *testing.T) {
	const line = "less-than examples=500"
	before := generate(t, line).text("images.idx")[16:]
	for settings, share := range map[string]float64{" drift=blur": 1, " drift=shift drifted=0.5": 0.5} {
		task := generate(t, line+settings)
		after := task.text("images.idx")[16:]
		for name, want := range map[string]float64{"labelled.csv": 0, "train.csv": share, "test.csv": share} {
			items, changed := task.items(name), 0
			for _, image := range items {
				if start := image * imageBytes; before[start:start+imageBytes] != after[start:start+imageBytes] {
					changed++
				}
			}
			if got := float64(changed) / float64(len(items)); got != want {
				t.Errorf("%s: %.2f of %s drifted, want %.2f", settings, got, name, want)
			}
		}
	}
}

func TestSeedDecidesEveryByte(t *testing.T) {
	contents := func(seed uint64, threads int) (all string) {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(threads))
		req := request(t, "less-than examples=50 labelled=50 noise=0.1 drift=shift drifted=0.5", "")
		req.Seed = seed
		task := write(t, req)
		if !strings.Contains(task.notes, "fonts") || !strings.Contains(task.text("task.yaml"), "fonts") {
			t.Error("the user is not told that the digits come from fonts")
		}
		for _, entry := range must(os.ReadDir(task.dir)) {
			all += task.text(entry.Name())
		}
		return strings.Replace(all, fmt.Sprint("--seed ", seed), "", 1)
	}
	first := contents(1, 1)
	if first != contents(1, 4) {
		t.Error("the same seed gave other bytes")
	}
	if first == contents(2, 4) {
		t.Error("another seed gave the same bytes")
	}
}

func expectMistake(t *testing.T, req Request, want string) {
	t.Helper()
	if _, err := Write(t.Context(), req); !mistake.Is(err) || !strings.Contains(err.Error(), want) {
		t.Errorf("%s %v: got %v, want a mistake with %q", req.Example, req.Settings, err, want)
	}
	if _, err := os.Stat(req.Dir); err == nil {
		t.Errorf("%s %v left a folder", req.Example, req.Settings)
	}
}

func TestMistakes(t *testing.T) {
	data := madeUpData(t)
	for line, want := range map[string]string{
		"les-than":                        `did you mean "less-than"?`,
		"less-than nosie=0.1":             `did you mean "noise"?`,
		"addition new=3":                  `unknown addition setting "new"`,
		"chess new=knigt":                 `did you mean "knight"?`,
		"less-than new=3,3":               "listed twice",
		"less-than new=0,1,2,3,4,5,6,7,8": "two classes known",
		"less-than noise=NaN":             "from 0 to 1",
		"less-than examples=0":            "from 1 to",
		"less-than examples=999999999":    "from 1 to",
		"less-than labelled=-1":           "from 0 to",
		"less-than labelled=100%":         "label fewer",
		"less-than":                       "ask for fewer examples",
		"less-than new=1,2 share=0.5":     "lower share",
		"less-than new=none share=0.1":    "new=none",
		"less-than drifted=0.5":           "needs drift",
		"less-than drift=blurr":           `did you mean "blur"?`,
		"less-than table=x examples=5":    "table decides",
		"addition labelled=all":           "no image to label",
		"addition examples=1 noise=1":     "only one",
	} {
		expectMistake(t, request(t, line, data), want)
	}
	for line, want := range map[string]string{
		"wardrobe": "needs --data", "chess table=x": "give --data", "less-than labelled=all": "as numbers",
	} {
		expectMistake(t, request(t, line, ""), want)
	}
	expectMistake(t, request(t, "addition", t.TempDir()), "train-images-idx3-ubyte")
}

func TestOccupiedFolderIsLeftAlone(t *testing.T) {
	req := request(t, "addition", madeUpData(t))
	req.Dir = t.TempDir()
	task := write(t, req)
	before := task.text("train.csv")
	req.Seed++
	if _, err := Write(t.Context(), req); !mistake.Is(err) || task.text("train.csv") != before {
		t.Errorf("got %v, or the task was overwritten", err)
	}
}

func TestFailureLeavesNothing(t *testing.T) {
	empty := t.TempDir()
	for _, dir := range []string{empty, filepath.Join(empty, "task")} {
		err := writeFolder(t.Context(), dir, []file{{"first", nil}, {"missing/second", nil}})
		if left := must(os.ReadDir(empty)); err == nil || len(left) > 0 {
			t.Errorf("got %v, and %v is left", err, left)
		}
	}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	req := request(t, "addition", madeUpData(t))
	_, err := Write(cancelled, req)
	if _, absent := os.Stat(req.Dir); !errors.Is(err, context.Canceled) || absent == nil {
		t.Errorf("got %v, or the folder is left", err)
	}
}

func TestMNISTIsAFolderOrADownload(t *testing.T) {
	mirror := httptest.NewServer(http.NotFoundHandler())
	defer mirror.Close()
	t.Setenv(images.MirrorVariable, mirror.URL)
	t.Setenv(sdk.CacheVariable, t.TempDir())
	t.Chdir(t.TempDir())
	if _, err := Write(t.Context(), request(t, "addition", "mnist")); !strings.Contains(fmt.Sprint(err), "404") {
		t.Errorf("got %v, want the mirror's answer", err)
	}
	if err := os.Rename(madeUpData(t), "mnist"); err != nil {
		t.Fatal(err)
	}
	write(t, request(t, "addition", "mnist"))
}

func TestListedDefaultsAreAccepted(t *testing.T) {
	for _, example := range List() {
		if recipeOf(example.Name) == nil {
			continue
		}
		req := Request{Data: "folder", Settings: map[string]string{}}
		for _, setting := range example.Settings {
			req.Settings[setting.Name] = setting.Default
		}
		if err := recipeOf(example.Name).settle(req, must(example.choose(req.Settings))); err != nil {
			t.Errorf("%s: %v", example.Name, err)
		}
	}
}
