package examples

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"fmt"
	"image"
	"image/png"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func gzipped(contents []byte) []byte {
	var out bytes.Buffer
	writer := gzip.NewWriter(&out)
	must(writer.Write(contents))
	must(0, writer.Close())
	return out.Bytes()
}

// formulaData has five images of each symbol, in whose first pixel the ink is the class.
func formulaData(t *testing.T, formulas ...string) string {
	var symbols bytes.Buffer
	dir, archive := t.TempDir(), tar.NewWriter(&symbols)
	for class, name := range strings.Fields("1 2 3 4 5 6 7 8 9 plus minus dot slash") {
		var file bytes.Buffer
		picture := image.NewGray(image.Rect(0, 0, 28, 28))
		picture.Pix[0] = byte(255 - class)
		must(0, png.Encode(&file, picture))
		for i := range 5 {
			must(0, archive.WriteHeader(&tar.Header{Name: fmt.Sprintf("symbols/%s-%d.png", name, i), Size: int64(file.Len())}))
			must(archive.Write(file.Bytes()))
		}
	}
	must(0, archive.Close())
	save(t, filepath.Join(dir, "bhmsds-symbols.tar.gz"), gzipped(symbols.Bytes()))
	list := gzipped([]byte(`[{"expr": "` + strings.Join(formulas, `"}, {"expr": "`) + `"}]`))
	save(t, filepath.Join(dir, "expr_train.json.gz"), list)
	save(t, filepath.Join(dir, "expr_test.json.gz"), list)
	return dir
}

func TestFormulasHavePrecedenceAndLowestTerms(t *testing.T) {
	task := write(t, request(t, "hwf", formulaData(t, "7", "6/4", "1-2*3", "8/4/2-1", "1/9/9/9", "1/2+1/6", "2-3-4*5")))
	if slices.Max(task.items("train.csv")) >= slices.Min(task.items("test.csv")) {
		t.Error("the training and test images are not apart")
	}
	var targets []string
	for _, row := range task.rows("test.csv") {
		targets = append(targets, row.target)
	}
	if want := strings.Fields("(7,1) (3,2) (-5,1) (0,1) (1,729) (2,3) (-21,1)"); !slices.Equal(targets, want) {
		t.Errorf("the targets are %q, want %q", targets, want)
	}
	needClingo(t)
	pixels := task.text("images.idx")[16:]
	classOf := func(image int) string { return hwf.classes[pixels[image*28*28]] }
	for _, row := range task.rows("test.csv") {
		var facts string
		for i, image := range row.images {
			facts += fmt.Sprintf("item(%d). symbol(%[1]d,%s). ", i+1, classOf(image))
		}
		if !solve(t, task.text("rules.lp")+facts+"#show value/1.")["value("+row.target+")"] {
			t.Errorf("the rules do not give %s for %s", row.target, facts)
		}
	}
}

func TestFormulaMistakes(t *testing.T) {
	expectMistake(t, request(t, "hwf", formulaData(t, "1+2", "1/0")), `formula 2 is "1/0"`)
	expectMistake(t, request(t, "hwf", t.TempDir()), "expr_train.json.gz")
}
