package task_test

import (
	"fmt"
	"testing"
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
