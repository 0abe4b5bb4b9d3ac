package task_test

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/abl/host/task"
	"example.com/abl/sdk/items"
	"example.com/abl/sdk/mistake"
)

// files is the content of a task folder, by name.
type files map[string]string

// basket is a small task, over which a test lays its own files.
var basket = files{
	"task.yaml": `knowledge: [rules.lp]
concepts:
  fruit: {classes: [apple, Blood Orange, 7]}
targets: [same/0]
data:
  train: {items: items.csv, table: train.csv}
`,
	"rules.lp":  "same :- fruit(a,X), fruit(b,X).\n",
	"items.csv": "size,mass\n0,0.5\n1,1.5\n2,2.5\n3,3.5\n4,4.5\n5,5.5\n",
	"train.csv": "a,b,target\n0,1,same\n2,3,none\n",
}

// enter makes the task's folder the working one, so that positions are short.
func enter(t testing.TB, own files) {
	t.Helper()
	t.Chdir(t.TempDir())
	all := maps.Clone(basket)
	maps.Copy(all, own)
	for name, content := range all {
		must(t, writeFile(name, content))
	}
}

func writeFile(name, content string) error {
	return errors.Join(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, []byte(content), 0o600))
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func tryLoad(t testing.TB, own files, overrides ...string) (*task.Task, error) {
	t.Helper()
	enter(t, own)
	spec, err := task.ReadSpec(".", overrides, false)
	if err != nil {
		return nil, err
	}
	return spec.Load(t.Context(), t.TempDir(), 1)
}

func load(t testing.TB, own files, overrides ...string) *task.Task {
	t.Helper()
	loaded, err := tryLoad(t, own, overrides...)
	must(t, err)
	return loaded
}

// wantMistakes checks that each line of an error starts as one of want does, up to "...", and holds the rest.
func wantMistakes(t *testing.T, err error, want ...string) {
	t.Helper()
	if !mistake.Is(err) {
		t.Fatalf("got %v, want the mistakes %q", err, want)
	}
	got := strings.Split(err.Error(), "\n")
	if len(got) != len(want) {
		t.Fatalf("got\n%v\nwant %q", err, want)
	}
	for i, pattern := range want {
		start, rest, _ := strings.Cut(pattern, "...")
		if !strings.HasPrefix(got[i], start) || !strings.Contains(got[i], rest) {
			t.Errorf("got %s\nwant %s", got[i], pattern)
		}
	}
}

func same[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}

// stored returns the values of each item.
func stored(t *testing.T, set items.Set) (rows [][]float32) {
	t.Helper()
	file, err := items.Open(set)
	must(t, err)
	defer func() { must(t, file.Close()) }()
	for row := range set.Count {
		var values []float32
		if set.Type == items.Float32 {
			values = append(values, file.Floats(row)...)
		} else {
			for _, value := range file.Bytes(row) {
				values = append(values, float32(value))
			}
		}
		rows = append(rows, values)
	}
	return rows
}
