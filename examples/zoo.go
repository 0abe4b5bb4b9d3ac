package examples

import (
	"context"
	"encoding/csv"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"example.com/abl/sdk/mistake"
)

// zoo is a table of animals, few of them labelled, whose traits the rules can read too.
type zoo struct{}

// The columns and classes of Forsyth's Zoo data (1990), in its order.
var (
	zooTraits = strings.Fields("hair feathers eggs milk airborne aquatic predator toothed backbone breathes venomous fins legs tail domestic catsize")
	zooGroups = strings.Fields("mammal bird reptile fish amphibian insect invertebrate")
	legsTrait = slices.Index(zooTraits, "legs")
)

type specimen struct {
	traits []int // 0 or 1, but for the number of legs
	group  int
}

func (zoo) describe() Example {
	return Example{
		Name:     "zoo",
		Summary:  "Classify a table of animals from one label a class and rules about their traits (UCI Zoo from --data, or made up).",
		Settings: []Setting{{"labelled", "1", "how many animals of each class are labelled"}},
	}
}

func (zoo) generate(_ context.Context, req Request, chosen *settings) ([]file, []string, error) {
	each, err := chosen.wholeNumber("labelled", 1, maxCount)
	if err != nil {
		return nil, nil, err
	}
	random := rand.New(rand.NewPCG(req.Seed, trainingStream))
	specimens, origin := inventSpecimens(random), "The animals are made up."
	if req.Data != "" {
		if specimens, err = readSpecimens(req.Data); err != nil {
			return nil, nil, mistake.Mark(err)
		}
		origin = "The animals are copied from the file that --data named, in the layout of UCI Zoo (Forsyth, 1990)."
	}
	labelled, train, test := divideSpecimens(specimens, each, random)
	if len(train) == 0 || len(test) == 0 {
		return nil, nil, mistake.Errorf("labelled=%d leaves too few animals to train and test on", each)
	}
	features := [][]string{zooTraits}
	for _, animal := range specimens {
		features = append(features, numerals(animal.traits))
	}
	told := map[string]any{"Origin": origin, "Groups": terms(zooGroups)}
	files, err := withTexts([]file{
		{"animals.csv", formatCSV(features)}, {"labelled.csv", groupTable(specimens, labelled)}, {"truth.csv", groupTable(specimens, test)},
		{"train.csv", traitTable(specimens, train)}, {"test.csv", traitTable(specimens, test)},
	}, []text{{"rules.lp", "templates/zoo/rules.lp", nil}, {"task.yaml", "templates/zoo/task.yaml.tmpl", told}})
	return files, []string{origin, fmt.Sprintf("There are %d labelled, %d unlabelled and %d test animals.", len(labelled), len(train), len(test))}, err
}

// inventSpecimens gives each group every trait with a chance of its own, written in ninths.
func inventSpecimens(random *rand.Rand) (specimens []specimen) {
	const each = 30
	chances := []string{"8019125899010826", "0990734099000922", "0080025798300912", "0090096890190913", "0090096999200410", "4090602009200010", "0080067003200111"}
	legs := [][]int{{4, 4, 4, 2}, {2}, {0, 4}, {0}, {4}, {6}, {0, 0, 6, 8}}
	for i := range each * len(zooGroups) {
		animal := specimen{group: i % len(zooGroups)}
		for _, chance := range chances[animal.group] {
			animal.traits = append(animal.traits, (random.IntN(9)+int(chance-'0'))/9)
		}
		animal.traits[legsTrait] = legs[animal.group][random.IntN(len(legs[animal.group]))]
		specimens = append(specimens, animal)
	}
	return specimens
}

func readSpecimens(path string) (specimens []specimen, err error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		path = filepath.Join(path, "zoo.data")
	}
	content, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = content.Close() }()
	rows, err := csv.NewReader(content).ReadAll()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	for i, cells := range rows {
		animal, ok := parseSpecimen(cells[1:])
		if !ok {
			return nil, fmt.Errorf("%s: row %d must have a name, %d traits as whole numbers and a class from 1 to %d, with commas between and no header",
				path, i+1, len(zooTraits), len(zooGroups))
		}
		specimens = append(specimens, animal)
	}
	return specimens, nil
}

func parseSpecimen(cells []string) (specimen, bool) {
	var numbers []int
	for column, cell := range cells {
		number, err := strconv.ParseUint(strings.TrimSpace(cell), 10, 16)
		if err != nil || number > 1 && column != legsTrait && column != len(zooTraits) {
			return specimen{}, false
		}
		numbers = append(numbers, int(number))
	}
	if len(numbers) != len(zooTraits)+1 {
		return specimen{}, false
	}
	group := numbers[len(zooTraits)] - 1
	return specimen{numbers[:len(zooTraits)], group}, group >= 0 && group < len(zooGroups)
}

// divideSpecimens labels some of each group, and tests on a share of its others.
func divideSpecimens(specimens []specimen, each int, random *rand.Rand) (labelled, train, test []int) {
	order := random.Perm(len(specimens))
	for group := range zooGroups {
		members := slices.DeleteFunc(slices.Clone(order), func(row int) bool { return specimens[row].group != group })
		given := min(each, len(members))
		tested := given + portion(testShare, len(members)-given)
		labelled, test, train = append(labelled, members[:given]...), append(test, members[given:tested]...), append(train, members[tested:]...)
	}
	return distinct(labelled), distinct(train), distinct(test)
}

func groupTable(specimens []specimen, rows []int) []byte {
	table := [][]string{{"item", "group"}}
	for _, row := range rows {
		table = append(table, []string{strconv.Itoa(row), zooGroups[specimens[row].group]})
	}
	return formatCSV(table)
}

// traitTable says of each animal only that its group fits its traits.
func traitTable(specimens []specimen, rows []int) []byte {
	table := [][]string{{"animal", "context", "target"}}
	for _, row := range rows {
		var facts []string
		for trait, value := range specimens[row].traits {
			if trait == legsTrait {
				facts = append(facts, fmt.Sprintf("has(legs(%d)).", value))
			} else if value == 1 {
				facts = append(facts, fmt.Sprintf("has(%s).", zooTraits[trait]))
			}
		}
		table = append(table, []string{strconv.Itoa(row), strings.Join(facts, " "), "plausible"})
	}
	return formatCSV(table)
}
