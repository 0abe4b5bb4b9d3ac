package task_test

import (
	"fmt"
	"strings"
	"testing"

	"example.com/abl/host/task"
)

func readNew(t *testing.T, trained *task.Task, table string) (*task.Input, error) {
	t.Helper()
	must(t, writeFile("new.csv", table))
	return trained.Layout.Read(t.Context(), &task.InputRequest{
		Knowledge: &trained.Problem.Knowledge, Items: []string{"items.csv"}, Table: "new.csv", Scratch: t.TempDir(),
	})
}

func TestAStrayColumnOfNumbersIsNoSlot(t *testing.T) {
	trained := load(t, nil)
	for _, stray := range []string{"Till", "same", "y"} {
		_, err := readNew(t, trained, "a,b,"+stray+"\n0,1,2\n")
		wantMistakes(t, err, `new.csv:1: the column "`+stray+`" is not in the training table`)
	}
	input, err := readNew(t, trained, "a,b,c\n0,1,2\n")
	must(t, err)
	same(t, len(input.Slots), 3)

	trained = load(t, files{"rules.lp": "same :- fruit(_,apple).", "train.csv": "part_1,img_a,target\n0,1,same\n"})
	input, err = readNew(t, trained, "part_1,img_a,part_10,img_b,7\n0,1,2,3,4\n")
	must(t, err)
	same(t, len(input.Slots), 5)

	_, err = tryLoad(t, files{"train.csv": "index,a,b,target\n0,0,1,same\n1,2,3,none\n"})
	wantMistakes(t, err, `train.csv:1: the column "index" looks like a data frame's index`)
	same(t, load(t, files{"train.csv": "index,target\n0,same\n"}).Layout.Slots, []string{"index"})
}

func TestFeaturesThatNumberTheirRowsOtherwise(t *testing.T) {
	const fromOne, shuffled = "id,size\n1,0\n2,10\n3,20\n4,30\n", ",size\n0,0\n2,20\n1,10\n3,30\n"
	for features, position := range map[string]string{fromOne: "items.csv:2", shuffled: "items.csv:3", "Sample_" + fromOne: "items.csv:2"} {
		_, err := tryLoad(t, files{"items.csv": features, "train.csv": "a,b,target\n1,2,same\n"})
		wantMistakes(t, err, position+": column 1 does not number the rows")
	}
	features, table := "id,size\n", "a,b,target\n"
	for id := 1; id < 30; id++ {
		features, table = features+fmt.Sprintln(id+id/15, ",1"), table+fmt.Sprintln(min(id, 20), ",1,same")
	}
	_, err := tryLoad(t, files{"items.csv": features, "train.csv": table})
	wantMistakes(t, err, "items.csv:2: column 1 does not number the rows") // though the id 15 is missing

	// No row has the id 0, so the table goes by rows.
	trained := load(t, files{"items.csv": fromOne, "train.csv": "a,b,target\n0,2,same\n"})
	same(t, stored(t, trained.Problem.Kinds[0].Items), [][]float32{{0}, {20}})
	input, err := readNew(t, trained, "a,b\n1,2\n")
	must(t, err)
	same(t, stored(t, input.Kinds[0].Items), [][]float32{{10}, {20}})

	trained = load(t, files{"items.csv": "size\n0\n10\n20\n30\n"})
	must(t, writeFile("items.csv", fromOne))
	_, err = readNew(t, trained, "a,b\n1,2\n")
	wantMistakes(t, err, "items.csv:2: column 1 does not number the rows")

	trained = load(t, files{"items.csv": fromOne, "train.csv": "a,b,target\n1,2,same\n"}, "ignore=id")
	same(t, stored(t, trained.Problem.Kinds[0].Items), [][]float32{{10}, {20}})
}

func TestAHeaderFromSavetxtWithSpaces(t *testing.T) {
	loaded := load(t, files{"items.csv": "# size mass\n0 0.5\n1 1.5\n2 2.5\n3 3.5\n"})
	same(t, loaded.Layout.Kinds[0].Features, []string{"size", "mass"})
	same(t, stored(t, loaded.Problem.Kinds[0].Items)[1], []float32{1, 1.5})
}

func TestYesAndNoAreSpeltAsInTheRules(t *testing.T) {
	table := func(cells string) string {
		return "a,b,target,context.m\n0,1,same," + strings.ReplaceAll(cells, " ", "\n0,1,same,") + "\n"
	}
	contexts := func(examples []task.Example) (all string) {
		for _, example := range examples {
			all += example.Shape.Context
		}
		return all
	}
	for _, c := range []struct{ rules, cells, trained, predicted string }{
		{"same :- m(true).", "WAHR FALSCH", "m(true).m(false).", "m(true).m(false).m(true).m(false)."},
		{"same :- not m(no). :- not m(_).", "1 0", "m(yes).m(no).", "m(yes).m(no).m(yes).m(no)."},
		{"same :- m(1).", "Yes No", "m(1).m(0).", "m(1).m(0).m(1).m(0)."},
		{"same :- m(M), off(M). off(yes).", "TRUE FALSE", "m(yes).m(no).", "m(yes).m(no).m(yes).m(no)."},
		{"same :- m(N), N > 0, not m(no).", "1 0", "m(1).m(0).", "m(1).m(0).m(1).m(0)."},
		{"same :- m(no).", "no 0 1", "m(no).m(0).m(1).", `m(true).m(false).m("Yes").m(0).`},
	} {
		trained := load(t, files{"rules.lp": c.rules, "train.csv": table(c.cells)})
		same(t, contexts(trained.Problem.Train), c.trained)
		input, err := readNew(t, trained, table("VRAI False Yes 0"))
		must(t, err)
		same(t, contexts(input.Examples), c.predicted)
	}
}

func TestAWordThatNothingKnowsIsWarnedOf(t *testing.T) {
	trained := load(t, files{"rules.lp": "same :- box(large), cook(_).", "train.csv": "a,b,context.box,context.cook,target\n0,1,Large,Ann,same\n"})
	input, err := readNew(t, trained, "a,b,context.box,context.cook\n0,1,large,Bo\n0,1,Medium,Cy\n")
	must(t, err)
	same(t, input.Warnings, []task.Finding{
		{Position: "new.csv:3", Message: `the column context.box has "Medium", which neither the rules nor the training table have`},
	})
	_, err = readNew(t, trained, "a,b,context.box,context.cook,context.box\n0,1,large,Bo,large\n")
	wantMistakes(t, err, `new.csv:1: the column "context.box" occurs twice`)
}

func TestFeaturesMayComeInAnotherOrder(t *testing.T) {
	trained := load(t, nil)
	must(t, writeFile("items.csv", "id,Mass,size\n0,8,9\n"))
	input, err := readNew(t, trained, "a,b\n0,0\n")
	must(t, err)
	same(t, stored(t, input.Kinds[0].Items), [][]float32{{9, 8}})
}
