package examples

import (
	"encoding/csv"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func (f folder) records(name string) [][]string {
	return must(csv.NewReader(strings.NewReader(f.text(name))).ReadAll())
}

// checkLabelsGiveTargets has clingo derive each labelled row's target from its labels.
func (f folder) checkLabelsGiveTargets(t *testing.T, rules, target, labels, examples string) {
	t.Helper()
	labelled, rows := f.records(labels), f.records(examples)
	program := fmt.Sprintf("%s\n{ row(1..%d) } = 1. #show row/1. #show %s.\n", rules, len(labelled)-1, target)
	for i := 1; i < len(labelled); i++ {
		for j, cell := range labelled[i] {
			if cell == "true" {
				program += fmt.Sprintf("%s(image) :- row(%d).\n", labelled[0][j], i)
			}
		}
	}
	answers := solve(t, program)
	for i := 1; i < len(labelled); i++ {
		want := []string{fmt.Sprintf("row(%d)", i)}
		if !strings.HasPrefix(rows[i][1], "not ") {
			want = append(want, rows[i][1])
		}
		if labelled[i][0] != rows[i][0] || !answers[strings.Join(distinct(want), " ")] {
			t.Fatalf("the labels %v do not give the row %v", labelled[i], rows[i])
		}
	}
}

func TestSubconceptsGiveEveryTarget(t *testing.T) {
	needClingo(t)
	for _, line := range []string{"arch labelled=all", "hammer plain=true", "hammer labelled=all", "gd labelled=50%", "bongard labelled=60"} {
		req := request(t, line+" examples=100", "")
		task := write(t, req)
		rules := "arch :- support_a_c(image), support_b_c(image), not touch_a_b(image), stable_c(image)."
		if req.Example != arch.name {
			rules = task.text("rules.lp")
		} else if strings.Contains(task.text("arch.las")+task.text("task.yaml"), "arch(A") {
			t.Error("the task gives away the rule")
		}
		task.checkLabelsGiveTargets(t, rules, req.Example+"/0", "labelled.csv", "train.csv")
		task.checkLabelsGiveTargets(t, rules, req.Example+"/0", "truth.csv", "test.csv")
	}
}

func TestSettingsLeaveTheScenesAlone(t *testing.T) {
	const picture = 32 * 32 * 3
	pixels := func(line string) string { return write(t, request(t, line, "")).text("images.idx")[20:] }
	more, fewer := pixels("hammer examples=20"), pixels("hammer examples=10 plain=true")
	if fewer != more[:10*picture]+more[20*picture:] {
		t.Error("the baseline with fewer examples has other pictures")
	}
}

// madeUpAnimals has empty files for photographs, since writing the task does not open them.
func madeUpAnimals(t *testing.T) string {
	dir := t.TempDir()
	save(t, filepath.Join(dir, "classes.txt"), []byte("\ufeff     1\telephant\r\n     2\tgiant+panda\r\n\r\n     3\trhinoceros\r\n     4\tyeti\r\n"))
	save(t, filepath.Join(dir, "predicates.txt"), []byte("1 big\n2 furry\n3 horns\n"))
	save(t, filepath.Join(dir, "predicate-matrix-binary.txt"), []byte("1 0 0\n1 1 0\n1 0 1\n1 1 1\n"))
	for class, count := range map[string]int{"elephant": 10, "giant+panda": 14, "rhinoceros": 12} {
		album := filepath.Join(dir, "JPEGImages", class)
		if err := os.MkdirAll(album, 0o755); err != nil {
			t.Fatal(err)
		}
		save(t, filepath.Join(album, "Thumbs.db"), nil)
		for i := range count {
			save(t, filepath.Join(album, fmt.Sprint(i, ".jpg")), nil)
		}
	}
	return dir
}

func TestAnimalsAreBalancedApartAndDefinedByTheTable(t *testing.T) {
	needClingo(t)
	for settings, concepts := range map[string]string{"": "furry horns", " plain=true": "elephant giant_panda rhinoceros"} {
		task := write(t, request(t, "animals classes=elephant,giant+panda,rhinoceros"+settings, madeUpAnimals(t)))
		task.checkLabelsGiveTargets(t, task.text("rules.lp"), "animal/1", "labelled.csv", "train.csv")
		task.checkLabelsGiveTargets(t, task.text("rules.lp"), "animal/1", "truth.csv", "test.csv")
		var photos []string
		for _, row := range slices.Concat(task.records("train.csv")[1:], task.records("test.csv")[1:]) {
			photos = append(photos, row[0])
		}
		if len(photos) != 30 || len(distinct(photos)) != 30 || strings.Count(task.text("test.csv"), "animal(giant_panda)") != 3 {
			t.Errorf("the tables have %v", photos)
		}
		if got := strings.Join(task.records("truth.csv")[0][1:], " "); got != concepts {
			t.Errorf("the concepts are %s, want %s", got, concepts)
		}
	}
}

func TestMistakesAboutScenesAndAnimals(t *testing.T) {
	for line, want := range map[string]string{
		"arch examples=1": "from 2 to", "gd examples=10 labelled=11": "only 10", "gd plain=maybe": "true or false",
		"gd plain=true labelled=5": "leave out labelled", "animals": "needs --data",
	} {
		expectMistake(t, request(t, line, ""), want)
	}
	data := madeUpAnimals(t)
	for line, want := range map[string]string{
		"arch": "leave out --data", "animals classes=elefant,yeti": `did you mean "elephant"?`, "animals classes=yeti": "at least two",
		"animals classes=elephant,yeti": "photographs of yeti", "animals attributes=furry": "cannot tell", "animals examples=15": "to 14",
	} {
		expectMistake(t, request(t, line, data), want)
	}
	for matrix, want := range map[string]string{"1 0 0\n1 1\n": "binary.txt:2: write a 0 or 1", "1 0 0.5\n": "neither", "1 0 0\n": "names 4 classes"} {
		save(t, filepath.Join(data, "predicate-matrix-binary.txt"), []byte(matrix))
		expectMistake(t, request(t, "animals", data), want)
	}
}
