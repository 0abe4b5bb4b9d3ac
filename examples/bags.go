package examples

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"example.com/abl/sdk/mistake"
)

// bags is multi-instance learning: a bag is positive when some instance is.
type bags struct{}

var bagColumns = []string{"features", "group", "target"}

func (bags) describe() Example {
	return Example{
		Name:    "bags",
		Summary: "Find the instances that make a bag positive, in a table or ARFF file of bags (from --data) or in made-up ones.",
		Settings: []Setting{
			{"features", "2:", "the columns of a table that hold the features"},
			{"group", "1", "the column that says which bag a row is in"},
			{"target", "0", "the column that holds the bag's label"},
			{"plain", "false", "write the baseline: each instance takes its bag's label, and the instances vote"},
		},
	}
}

func (bags) generate(_ context.Context, req Request, chosen *settings) (files []file, notes []string, err error) {
	plain, err := chosen.yes("plain")
	if err != nil {
		return nil, nil, err
	}
	declared := strings.HasSuffix(strings.TrimSuffix(strings.ToLower(req.Data), ".gz"), ".arff")
	if (declared || req.Data == "") && slices.ContainsFunc(bagColumns, func(name string) bool { return req.Settings[name] != "" }) {
		return nil, nil, mistake.Errorf("features, group and target are columns of a CSV file that --data names; leave them out")
	}
	path, note := "bags.csv", "The bags are made up. For your own, add --data FILE."
	if req.Data == "" {
		files = inventBags(rand.New(rand.NewPCG(req.Seed, trainingStream)))
	} else {
		if path, err = existingFile(req.Data); err != nil {
			return nil, nil, err
		}
		note = fmt.Sprintf("The bags stay in %s. abl check says whether its columns are as task.yaml has them.", path)
	}
	told := map[string]any{"Path": path, "Columns": chosen.spelt, "Declared": declared, "Invented": req.Data == "", "Plain": plain}
	files, err = withTexts(files, []text{
		{"rules.lp", "templates/bags/rules.lp.tmpl", told}, {"task.yaml", "templates/bags/task.yaml.tmpl", told},
	})
	return files, []string{note}, err
}

func existingFile(path string) (string, error) {
	info, err := os.Stat(path)
	if err != nil {
		return "", mistake.Mark(err)
	}
	if info.IsDir() {
		return "", mistake.Errorf("%s is a folder, but --data must name the file of bags", path)
	}
	return filepath.Abs(path)
}

// inventBags draws instances around a dozen centres, of which the first two are keys. Every other bag has one or two keys.
func inventBags(random *rand.Rand) []file {
	const count, features, centres, keys, smallest, largest = 300, 30, 12, 2, 3, 20
	means := make([]float64, centres*features)
	for i := range means {
		means[i] = random.NormFloat64()
	}
	rows, truth := [][]string{}, [][]string{{"item", "key"}}
	for bag := range count {
		size, positive := smallest+random.IntN(largest-smallest+1), bag%2
		found := positive * (1 + random.IntN(2))
		for _, place := range random.Perm(size) {
			centre := keys + random.IntN(centres-keys)
			if place < found {
				centre = random.IntN(keys)
			}
			truth = append(truth, []string{strconv.Itoa(len(rows)), strconv.FormatBool(place < found)})
			row := numerals([]int{positive, bag + 1})
			for _, mean := range means[centre*features:][:features] {
				row = append(row, strconv.FormatFloat(mean+random.NormFloat64(), 'f', 2, 64))
			}
			rows = append(rows, row)
		}
	}
	return []file{{"bags.csv", formatCSV(rows)}, {"truth.csv", formatCSV(truth)}}
}
