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
	hidden []int // the clusters that have no labelled items
	single bool  // an example has the item a alone
}

func digit(cluster int) string { return fmt.Sprint(cluster) }

var worlds = map[string]world{
	"total": {header: "size", label: digit, target: func(a, b int) string { return fmt.Sprint(a + b) }},
	"ring": {header: "size", label: digit, target: func(a, b int) string {
		return map[bool]string{true: "home", false: digit((a + 4*b) % clusters)}[a+b == 0]
	}},
	"odd": {
		header: "lit", label: func(cluster int) string { return digit(cluster / 4) },
		target: func(a, b int) string { return fmt.Sprint(a/4 != b/4) },
	},
	"rank": {header: "size", label: digit, hidden: []int{3}, target: func(a, b int) string { return fmt.Sprint(a < b) }},
	"duel": {header: "sign", label: digit, hidden: []int{3, 4}, target: func(a, b int) string {
		return fmt.Sprint(b == (a+1)%clusters || b == (a+2)%clusters)
	}},
	"twin": {header: "size", label: digit, target: func(a, b int) string {
		return map[bool]string{true: "same", false: map[bool]string{true: "high", false: "low"}[a > 2]}[a == b]
	}},
	"stack": {
		header: `on_a_b,"round(b)",red_a`, single: true,
		label:  func(cluster int) string { return []string{"1,0,0", "1,1,1", "0,0,1", "0,1,0", "1,0,1"}[cluster] },
		target: func(a, _ int) string { return fmt.Sprint(a%4 == 0) },
	},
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
		"items.csv":    vectors(random, features, 0),
		"labelled.csv": w.labels(0, labelled, w.hidden),
		"truth.csv":    w.labels(training, itemCount, nil),
		"train.csv":    w.examples(random, labelled, training),
		"test.csv":     w.examples(random, training, itemCount),
	} {
		ts.Check(os.WriteFile(filepath.Join(folder, name), []byte(strings.Join(lines, "\n")+"\n"), 0o600))
	}
}

// redraw FILE WIDTH SHIFT writes the items again, with another look.
func redraw(ts *testscript.TestScript, _ bool, args []string) {
	width, err := strconv.Atoi(args[1])
	ts.Check(err)
	shift, err := strconv.ParseFloat(args[2], 64)
	ts.Check(err)
	lines := vectors(rand.New(rand.NewPCG(3, 4)), width, shift)
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.Join(lines, "\n")+"\n"), 0o600))
}

// vectors draws the items, with a shift in the features that tell no cluster from another.
func vectors(random *rand.Rand, width int, shift float64) (lines []string) {
	for row := range itemCount {
		values := make([]string, width)
		for i := range values {
			value := random.NormFloat64() / 10
			if i == row%clusters {
				value++
			} else if i >= clusters {
				value += shift
			}
			values[i] = fmt.Sprintf("%.3f", value)
		}
		lines = append(lines, strings.Join(values, ","))
	}
	return lines
}

func (w world) labels(from, to int, hidden []int) []string {
	lines := []string{"item," + w.header}
	for row := from; row < to; row++ {
		if !slices.Contains(hidden, row%clusters) {
			lines = append(lines, fmt.Sprint(row, ",", w.label(row%clusters)))
		}
	}
	return lines
}

func (w world) examples(random *rand.Rand, from, to int) []string {
	if w.single {
		lines := []string{"scene,target"}
		for row := from; row < to; row++ {
			lines = append(lines, fmt.Sprint(row, ",", w.target(row%clusters, 0)))
		}
		return lines
	}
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

// falsify FROM TO copies a table of true and false targets, with every tenth one wrong.
func falsify(ts *testscript.TestScript, _ bool, args []string) {
	rows := strings.Split(ts.ReadFile(args[0]), "\n")
	for i := 10; i < len(rows); i += 10 {
		rows[i] = strings.NewReplacer("true", "false", "false", "true").Replace(rows[i])
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[1]), []byte(strings.Join(rows, "\n")), 0o600))
}

// weigh FROM TO copies a table, and adds to each row one of weight 0 that has the target none.
func weigh(ts *testscript.TestScript, _ bool, args []string) {
	header, rows, _ := strings.Cut(ts.ReadFile(args[0]), "\n")
	weighed := "weight," + header + "\n"
	for row := range strings.Lines(rows) {
		weighed += "1," + row + "0," + row[:strings.LastIndex(row, ",")] + ",none\n"
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[1]), []byte(weighed), 0o600))
}
