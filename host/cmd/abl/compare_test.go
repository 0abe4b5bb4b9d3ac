package main

import (
	"cmp"
	"context"
	"encoding/csv"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"example.com/abl/examples"
	"example.com/abl/host/compare"
	"example.com/abl/host/compare/results"
	"example.com/abl/host/progress"
	"example.com/abl/host/task"
)

func runCompareScripts(t *testing.T, folder string) {
	runScripts(t, folder, commands{"columns": columns, "count": count, "locate": locateRun})
}

func TestCompare(t *testing.T) { runCompareScripts(t, "testdata/compare") }

// TestCompareOnSlurm submits real jobs, so it runs only when asked: see make test-slurm.
func TestCompareOnSlurm(t *testing.T) {
	if os.Getenv("ABL_TEST_SLURM") != "1" {
		t.Skip("ABL_TEST_SLURM is not 1")
	}
	runCompareScripts(t, "testdata/slurm")
}

// columns FILE NAME... prints some columns of a CSV file, without the header.
func columns(ts *testscript.TestScript, _ bool, args []string) {
	rows, err := csv.NewReader(strings.NewReader(ts.ReadFile(args[0]))).ReadAll()
	ts.Check(err)
	for _, row := range rows[1:] {
		var cells []string
		for _, name := range args[1:] {
			if !slices.Contains(rows[0], name) {
				ts.Fatalf("%s has no column %s", args[0], name)
			}
			cells = append(cells, row[slices.Index(rows[0], name)])
		}
		fmt.Fprintln(ts.Stdout(), strings.Join(cells, "|"))
	}
}

func matches(ts *testscript.TestScript, pattern string) []string {
	paths, err := filepath.Glob(ts.MkAbs(pattern))
	ts.Check(err)
	return paths
}

// count N PATTERN checks how many paths match.
func count(ts *testscript.TestScript, _ bool, args []string) {
	if paths := matches(ts, args[1]); strconv.Itoa(len(paths)) != args[0] {
		ts.Fatalf("%d match: %v", len(paths), paths)
	}
}

// locate NAME PATTERN sets a variable to the one path that matches.
func locateRun(ts *testscript.TestScript, _ bool, args []string) {
	count(ts, false, []string{"1", args[1]})
	ts.Setenv(args[0], matches(ts, args[1])[0])
}

// await PATTERN waits for a path that matches.
func awaitFile(ts *testscript.TestScript, _ bool, args []string) {
	for deadline := time.Now().Add(5 * time.Minute); len(matches(ts, args[0])) == 0; time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			ts.Fatalf("nothing matches %s", args[0])
		}
	}
}

// standIn has the files of a tiny task of each sort, since the real ones need data and time.
var standIn = map[string]string{
	"task.yaml": `knowledge: [rules.lp]
concepts: {size: {classes: [0, 1]}}
targets: [big/0]
data: {train: {items: items.csv, table: train.csv}, split: {folds: 10, fold: 0}}`,
	"rules.lp":  "big :- size(a,1).",
	"items.csv": strings.Repeat("0.5,1\n1.5,0\n", 10),
	"train.csv": "a,target\n" + strings.Repeat("0,big\n1,none\n", 10),
	"bk.pl":     "q(a).",
	"exs.pl":    "pos(p(a)). neg(p(b)).",
	"bias.pl":   "head_pred(p,1). body_pred(q,1).",
}

func writeStandIn(folder string, names ...string) error {
	err := os.MkdirAll(folder, 0o700)
	for _, name := range names {
		if err == nil {
			err = os.WriteFile(filepath.Join(folder, name), []byte(standIn[name]+"\n"), 0o600)
		}
	}
	return err
}

func generateStandIn(_ context.Context, e compare.Example, folder string) error {
	if !slices.ContainsFunc(examples.List(), func(known examples.Example) bool { return known.Name == e.Name }) {
		return fmt.Errorf("there is no example %s", e.Name)
	}
	for option := range e.Options {
		if !offers(e.Name, option) {
			return fmt.Errorf("%s has no option %s", e.Name, option)
		}
	}
	return writeStandIn(folder, "task.yaml", "rules.lp", "items.csv", "train.csv")
}

var notInstalled = regexp.MustCompile(`not installed|unknown plugin "(onnx|torch|greedy)"`)

// TestBundledGrids dry-runs each, with stand-ins for the tasks. Only a missing program may make a run impossible.
func TestBundledGrids(t *testing.T) {
	a := &app{display: progress.NewLines(io.Discard)}
	self, err := exec.LookPath("abl")
	if err = cmp.Or(err, a.setUp()); err != nil {
		t.Fatal(err)
	}
	a.host.Plugins.Executable = self
	grids, _ := filepath.Glob("../../../examples/grids/*.yaml")
	if len(grids) == 0 {
		t.Fatal("no grids")
	}
	for _, grid := range grids {
		t.Run(filepath.Base(grid), func(t *testing.T) {
			t.Parallel()
			comparer := &compare.Comparer{Host: a.host, Generate: generateStandIn, Progress: io.Discard}
			listed, err := comparer.DryRun(t.Context(), &compare.Request{Grid: grid, Data: standInFolders(t, grid)})
			if err != nil {
				t.Fatal(err)
			}
			for _, run := range listed.Runs {
				if run.Status != results.Pending && !notInstalled.MatchString(run.Reason) {
					t.Errorf("%s: %s", listed.Title(&run), run.Reason)
				}
			}
		})
	}
}

func standInFolders(t *testing.T, file string) string {
	grid, err := task.ReadGrid(file, false)
	data := t.TempDir()
	for _, entry := range grid.Tasks {
		if err == nil && entry.Path != "" {
			err = writeStandIn(filepath.Join(data, entry.Path), "bk.pl", "exs.pl", "bias.pl")
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	return data
}
