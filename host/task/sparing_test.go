package task_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"example.com/abl/host/task"
	"example.com/abl/sdk"
)

func TestPredictionReadsOnlyAsFarAsItMust(t *testing.T) {
	trained := load(t, files{
		"late.csv":     "size,mass\n7,0.5\n1,heavy\n",
		"doubtful.csv": "size;mass\n7;1,500\n1;2\n",
		"resolved.csv": "size;mass\n7;1,500\n1;2,5\n",
	})
	for path, want := range map[string][]float32{"late.csv": {7, 0.5}, "resolved.csv": {7, 1.5}} {
		item, err := predicted(t, trained, path, "0")
		must(t, err)
		same(t, item, want)
	}
	_, err := predicted(t, trained, "doubtful.csv", "0")
	wantMistakes(t, err, "doubtful.csv:2: 1,500 could be")
}

func TestPredictionChecksTheChecksum(t *testing.T) {
	const count = 1<<20 + 1<<17 // more than is read on opening the file
	var file bytes.Buffer
	packer, err := gzip.NewWriterLevel(&file, gzip.NoCompression)
	must(t, err)
	_, err = io.WriteString(packer, numPy("|u1", false, fmt.Sprint(count, ", 2"), make([]uint8, 2*count)))
	must(t, errors.Join(err, packer.Close()))
	sound := file.String()
	file.Bytes()[1000]++
	trained := load(t, files{"sound.gz": sound, "damaged.gz": file.String()})
	_, err = predicted(t, trained, "sound.gz", "0")
	must(t, err)
	_, err = predicted(t, trained, "damaged.gz", "0")
	wantMistakes(t, err, "--items: ...checksum")
}

func TestScatteredRowsOfALongArray(t *testing.T) {
	const count = 30_000
	values := make([]float32, count)
	for i := range values {
		values[i] = float32(i)
	}
	table, want := "a,b,target\n", [][]float32{}
	for _, row := range []int{0, 8191, 8193, 16_500, count - 2} {
		table += fmt.Sprintf("%d,%d,same\n", row, row+1)
		want = append(want, values[row:row+1], values[row+1:row+2])
	}
	loaded := load(t, files{"long.npy": numPy("<f4", false, "30000, 1", values), "train.csv": table}, "data.train.items=long.npy")
	same(t, stored(t, loaded.Problem.Kinds[0].Items), want)
}

func TestATitleAboveATableToPredict(t *testing.T) {
	trained := load(t, files{"new.csv": "Baskets, March\na,b\n0,1\n"})
	input, err := trained.Layout.Read(t.Context(), &task.InputRequest{
		Knowledge: &trained.Problem.Knowledge, Items: []string{"items.csv"}, Table: "new.csv", Scratch: t.TempDir(),
	})
	must(t, err)
	same(t, rows(input.Examples, input.Kinds), []string{"a=0 b=1 1"})
}

func TestSlotsThatATableToPredictLacks(t *testing.T) {
	for _, c := range []struct{ trained, given, want string }{
		{"a b", "b a", ""}, {"a b", "a b c", ""}, {"a b", "a", "b"}, {"a b", "left right", "a b"},
		{"1 2 3", "1 2", ""}, {"1 2", "0 1", "2"},
	} {
		input := &task.Input{}
		for name := range strings.FieldsSeq(c.given) {
			input.Slots = append(input.Slots, sdk.Slot{Name: name})
		}
		layout := &task.Layout{Slots: strings.Fields(c.trained)}
		same(t, strings.Join(layout.Lacking(input), " "), c.want)
	}
}
