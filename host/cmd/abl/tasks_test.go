package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

// The tasks under testdata/tasks share their items: feature vectors in clusters, where a row's
// cluster is its number modulo clusters.
const (
	clusters  = 5
	features  = 8
	labelled  = 300  // rows below this are labelled,
	training  = 1300 // those below this are in training examples,
	itemCount = 1500 // and the rest are in test examples.
)

// A world says what is true in a task.
type world struct {
	header string // of a table of labels
	label  func(cluster int) string
	target func(a, b int) string
	hidden int // the cluster that has no labelled items, or 0
}

func digit(cluster int) string { return fmt.Sprint(cluster) }

var worlds = map[string]world{
	"total": {header: "size", label: digit, target: func(a, b int) string { return fmt.Sprint(a + b) }},
	"rank":  {header: "size", label: digit, hidden: 3, target: func(a, b int) string { return fmt.Sprint(a < b) }},
	"twin": {header: "size", label: digit, target: func(a, b int) string {
		return map[bool]string{true: "same", false: map[bool]string{true: "high", false: "low"}[a > 2]}[a == b]
	}},
	"lamp": {
		header: "sign,lit",
		label: func(cluster int) string {
			return fmt.Sprint([]string{"=SUM(A1)", "-1", "+", "Big One", "dot"}[cluster], ",", cluster%2 == 1)
		},
		target: func(a, b int) string { return fmt.Sprint(a == 4 && b%2 == 1) },
	},
}

// task NAME copies a task into the script's folder, and generates its data.
func writeTask(ts *testscript.TestScript, _ bool, args []string) {
	folder, w := ts.MkAbs(args[0]), worlds[args[0]]
	ts.Check(os.CopyFS(folder, os.DirFS(filepath.Join("testdata", "tasks", args[0]))))
	random := rand.New(rand.NewPCG(1, 2))
	for name, lines := range map[string][]string{
		"items.csv":    vectors(random),
		"labelled.csv": w.labels(0, labelled, w.hidden),
		"truth.csv":    w.labels(training, itemCount, 0),
		"train.csv":    w.examples(random, labelled, training),
		"test.csv":     w.examples(random, training, itemCount),
	} {
		ts.Check(os.WriteFile(filepath.Join(folder, name), []byte(strings.Join(lines, "\n")+"\n"), 0o600))
	}
}

func vectors(random *rand.Rand) (lines []string) {
	for row := range itemCount {
		values := make([]string, features)
		for i := range values {
			value := random.NormFloat64() / 10
			if i == row%clusters {
				value++
			}
			values[i] = fmt.Sprintf("%.3f", value)
		}
		lines = append(lines, strings.Join(values, ","))
	}
	return lines
}

func (w world) labels(from, to, hidden int) []string {
	lines := []string{"item," + w.header}
	for row := from; row < to; row++ {
		if hidden == 0 || row%clusters != hidden {
			lines = append(lines, fmt.Sprint(row, ",", w.label(row%clusters)))
		}
	}
	return lines
}

func (w world) examples(random *rand.Rand, from, to int) []string {
	lines := []string{"a,b,target"}
	for i, other := range random.Perm(to - from) {
		a, b := from+i, from+other
		lines = append(lines, fmt.Sprint(a, ",", b, ",", w.target(a%clusters, b%clusters)))
	}
	return lines
}

// only CLUSTERS FROM TO copies the rows of a table whose items are all of some clusters, such as 014.
func only(ts *testscript.TestScript, _ bool, args []string) {
	header, rows, _ := strings.Cut(ts.ReadFile(args[1]), "\n")
	kept := header + "\n"
	for row := range strings.Lines(rows) {
		cells := strings.Split(row, ",")
		isOther := func(cell string) bool {
			item, err := strconv.Atoi(cell)
			ts.Check(err)
			return !strings.Contains(args[0], digit(item%clusters))
		}
		if !slices.ContainsFunc(cells[:len(cells)-1], isOther) {
			kept += row
		}
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[2]), []byte(kept), 0o600))
}
