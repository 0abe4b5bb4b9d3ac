package task_test

import (
	"archive/zip"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"testing"

	"example.com/abl/host/task"
	"example.com/abl/sdk/items"
)

func npz(method uint16, arrays files) string {
	var out strings.Builder
	archive := zip.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(arrays)) {
		member, _ := archive.CreateHeader(&zip.FileHeader{Name: name + ".npy", Method: method})
		_, _ = io.WriteString(member, arrays[name])
	}
	_ = archive.Close()
	return out.String()
}

var twoArrays = npz(zip.Deflate, files{"x_train": numPy("<f4", false, "2, 1", []float32{1, 2}), "x_test": numPy("<f4", false, "2, 1", []float32{3, 4})})

// predicted reads one item as predict does.
func predicted(t *testing.T, trained *task.Task, path, cell string) ([]float32, error) {
	t.Helper()
	must(t, writeFile("new.csv", "a\n"+cell+"\n"))
	input, err := trained.Layout.Read(t.Context(), &task.InputRequest{Knowledge: &trained.Problem.Knowledge, Items: []string{path}, Table: "new.csv", Scratch: t.TempDir()})
	if err != nil {
		return nil, err
	}
	return stored(t, input.Kinds[0].Items)[0], nil
}

func TestChoosingAnArray(t *testing.T) {
	own := files{"d.npz": twoArrays, "train.csv": bothItems}
	loaded := load(t, own, "data.train.items={path: d.npz, array: x_train}", "data.test={items: 'd.npz:x_test', table: train.csv}")
	same(t, stored(t, loaded.Problem.Kinds[0].Items), [][]float32{{1}, {2}})
	same(t, stored(t, loaded.Key.Kinds[0].Items), [][]float32{{3}, {4}})
	same(t, loaded.Key.Kinds[0].Origins[1].String(), "row 1 of d.npz:x_test")
	item, err := predicted(t, loaded, "d.npz:x_test", "1")
	must(t, err)
	same(t, item, []float32{4})
	_, err = predicted(t, loaded, "d.npz", "1")
	wantMistakes(t, err, "--items: ...x_test, x_train; choose one, as in d.npz:x_test")
	for source, want := range map[string]string{
		"d.npz":                       "as in d.npz:x_test",
		"{path: d.npz, array: x}":     "it has x_test, x_train",
		"{path: items.csv, array: x}": "only a .npz",
	} {
		_, err := tryLoad(t, own, "data.train.items="+source)
		wantMistakes(t, err, "--set ..."+want)
	}
}

// ramps are arrays of two images of 2 by 2, by the scale of their values.
var ramps = files{
	"bytes.npy":    numPy("|u1", false, "2, 2, 2", []uint8{0, 51, 102, 255, 0, 0, 0, 0}),
	"long.npy":     numPy("<i8", false, "2, 2, 2", []int64{0, 51, 102, 255, 0, 0, 0, 0}),
	"float.npy":    numPy("<f4", false, "2, 2, 2", []float32{0, 51, 102, 255, 0, 0, 0, 0}),
	"unit.npy":     numPy("<f8", false, "2, 2, 2", []float64{0, 0.2, 0.4, 1, 0, 0, 0, 0}),
	"standard.npy": numPy("<f4", false, "2, 2, 2", []float32{-0.4, 0.2, 0.9, 2.8, 0, 0, 0, 0}),
	"dark.npy":     numPy("<i8", false, "1, 2, 2", []int64{0, 0, 1, 1}),
	"large.npy":    numPy("<f4", false, "1, 4, 4", slices.Repeat([]float32{0.2}, 16)),
	"images/a.png": greyPNG(2, 2, 51),
	"train.csv":    bothItems,
}

func TestPixelsTakeTheScaleOfTraining(t *testing.T) {
	for trained, white := range map[string]float32{"bytes.npy": 255, "long.npy": 255, "float.npy": 255, "unit.npy": 1} {
		loaded := load(t, ramps, "data.train.items="+trained)
		ramp, fifth := fmt.Sprintf("%.3g", []float32{0, white / 5, 2 * white / 5, white}), fmt.Sprintf("%.3g", slices.Repeat([]float32{white / 5}, 4))
		for _, c := range []struct{ path, cell, want string }{
			{"bytes.npy", "0", ramp}, {"long.npy", "0", ramp}, {"float.npy", "0", ramp}, {"unit.npy", "0", ramp},
			{"large.npy", "0", fifth}, {"images", "a.png", fifth}, {"dark.npy", "0", "[0 0 1 1]"},
		} {
			item, err := predicted(t, loaded, c.path, c.cell)
			must(t, err)
			same(t, trained+" "+c.path+fmt.Sprintf("%.3g", item), trained+" "+c.path+c.want)
		}
	}
}

func TestOtherScalesAreRefused(t *testing.T) {
	for _, pair := range [][2]string{
		{"standard.npy", "bytes.npy"}, {"standard.npy", "float.npy"}, {"standard.npy", "unit.npy"},
		{"bytes.npy", "standard.npy"}, {"unit.npy", "standard.npy"}, {"float.npy", "standard.npy"},
	} {
		_, err := predicted(t, load(t, ramps, "data.train.items="+pair[0]), pair[1], "0")
		wantMistakes(t, err, "--items: "+pair[1]+" has values from ...prepare both in the same way")
	}
	_, err := tryLoad(t, ramps, "data.train.items=standard.npy", "data.size=4")
	wantMistakes(t, err, "--set ...size scales only")
	flat := files{"items.csv": numPy("|u1", false, "2, 64", slices.Repeat([]uint8{255}, 128)), "unit.npy": numPy("<f4", false, "1, 64", slices.Repeat([]float32{1}, 64)), "train.csv": bothItems}
	_, err = predicted(t, load(t, flat), "unit.npy", "0")
	wantMistakes(t, err, "--items: ...prepare both")
}

func TestPixelsOfAnyTypeCanBeScaled(t *testing.T) {
	set := load(t, ramps, "data.train.items=unit.npy", "data.size=4").Problem.Kinds[0].Items
	same(t, set.Shape, items.Shape{Channels: 1, Height: 4, Width: 4})
	same(t, stored(t, set)[0][15], 1)
}

func TestBombsAreRefused(t *testing.T) {
	blank := zipped("x\n") + strings.Repeat(zipped(strings.Repeat("0", 1<<20)+"1\n"), 40)
	_, err := tryLoad(t, files{"items.csv": blank, "train.csv": bothItems})
	wantMistakes(t, err, "items.csv:...it unpacks to over 500 times")
	_, err = tryLoad(t, files{"items.csv": zipped(numPy("|u1", true, "1000, 1000, 1000", []byte{})), "train.csv": bothItems})
	wantMistakes(t, err, "task.yaml:6: ...ascontiguousarray")
	_, err = tryLoad(t, files{"items.csv": numPy("<f8", false, "1000000, 4096, 4096", []byte{0}), "train.csv": bothItems})
	wantMistakes(t, err, "task.yaml:6: ...ends too soon")
}

func TestOnlySomeRowsAreWanted(t *testing.T) {
	array := numPy("|u1", false, "6, 1", []uint8{10, 11, 12, 13, 14, 15})
	for _, content := range []string{array, zipped(array), numPy("|u1", true, "6, 1", []uint8{10, 11, 12, 13, 14, 15}), "10\n11\n12\n13\n14\n15\n"} {
		own := files{"items.csv": content, "train.csv": "a,b,target\n4,1,same\n", "test.csv": "a,b,target\n2,4,same\n"}
		loaded := load(t, own, "data.test={items: items.csv, table: test.csv}")
		same(t, stored(t, loaded.Problem.Kinds[0].Items), [][]float32{{11}, {14}})
		same(t, stored(t, loaded.Key.Kinds[0].Items), [][]float32{{12}, {14}})
		own["train.csv"] = "a,b,target\n1,6,same\n"
		_, err := tryLoad(t, own)
		wantMistakes(t, err, "train.csv:2: there is no row 6 in items.csv, which has 6 rows")
	}
}
