package task_test

import (
	"fmt"
	"maps"
	"testing"

	"example.com/abl/host/task"
)

var sorted = files{
	"photos/Apple/a.png":             greyPNG(2, 2, 1),
	"photos/Apple/more/b.PNG":        greyPNG(2, 2, 2),
	"photos/blood orange/c.png":      greyPNG(2, 2, 3),
	"photos/07/d.png":                greyPNG(2, 2, 4),
	"photos/loose.png":               greyPNG(2, 2, 5),
	"photos/Apple/.DS_Store":         "",
	"photos/Apple/._a.png":           "",
	"photos/Apple/Thumbs.db":         "",
	"photos/Apple/notes.txt":         "",
	"photos/Apple/.thumbnails/a.png": "",
	"photos/__MACOSX/Apple/a.png":    "",
	"train.csv":                      "a,b,target\nloose.png,Apple/a.png,same\n",
}

func loadSorted(t *testing.T, more files, overrides ...string) (*task.Task, error) {
	t.Helper()
	own := maps.Clone(sorted)
	maps.Copy(own, more)
	return tryLoad(t, own, append([]string{"data.train.items=photos", "data.labelled=photos/"}, overrides...)...)
}

func labels(kind task.Kind) (lines []string) {
	for _, item := range kind.Labelled {
		lines = append(lines, fmt.Sprint(kind.Origins[item.Row].File, item.Classes))
	}
	return lines
}

func TestAFolderForEachClass(t *testing.T) {
	for _, labelled := range []string{"photos/", "[photos]", "{items: photos}", "{items: photos, concept: fruit}"} {
		loaded, err := loadSorted(t, nil, "data.labelled="+labelled, "concepts.ripe={}")
		must(t, err)
		same(t, labels(loaded.Problem.Kinds[0]), []string{"07/d.png[2 -1]", "Apple/a.png[0 -1]", "Apple/more/b.PNG[0 -1]", "blood orange/c.png[1 -1]"})
		same(t, loaded.Problem.Kinds[0].Items.Count, 5)
	}
}

func TestFoldersOfAYesNoConceptAndOfTruth(t *testing.T) {
	more := files{"ripe/Yes/e.png": greyPNG(2, 2, 6), "ripe/no/f.png": greyPNG(2, 2, 7), "photos/pear/g.png": greyPNG(2, 2, 8)}
	loaded, err := loadSorted(t, more, "concepts.ripe={}", "data.labelled=ripe", "data.test={items: photos, table: train.csv, truth: photos}")
	must(t, err)
	same(t, labels(loaded.Problem.Kinds[0]), []string{"Yes/e.png[-1 1]", "no/f.png[-1 0]"})
	same(t, labels(loaded.Key.Kinds[0])[4], "pear/g.png[3 -1]")
	same(t, loaded.Key.Unlisted[0], []string{"pear"})
}

func TestMistakesInFoldersOfClasses(t *testing.T) {
	stray := files{"photos/appel/e.png": greyPNG(2, 2, 6)}
	_, err := loadSorted(t, stray)
	wantMistakes(t, err, `--set data.labelled=photos/: the folder ...ignore: ["appel"]; did you mean "apple"`)
	_, err = loadSorted(t, stray, "ignore=[appel]")
	must(t, err)
	_, err = loadSorted(t, files{"photos/Apple/e.heic": "phone"})
	wantMistakes(t, err, "--set ...e.heic: it is not a PNG")
	for override, want := range map[string]string{
		"concepts.age={classes: [7, apple, Blood Orange]}": "add concept: NAME beside items, with one of fruit, age",
		"data.labelled={items: photos, concept: fruti}":    `did you mean "fruit"`,
		"data.labelled=photos/07":                          "no subfolder for each class",
		"data.labelled=items.csv":                          "needs its items too",
	} {
		_, err := loadSorted(t, nil, override)
		wantMistakes(t, err, "--set ..."+want)
	}
}
