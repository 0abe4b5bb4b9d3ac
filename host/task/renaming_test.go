package task_test

import (
	"testing"

	"example.com/abl/host/task"
)

func TestTablesKeepTheirOwnHeaders(t *testing.T) {
	loaded := load(t, files{
		"train.csv": "Fruit bowls\nFirst;Second;Label\n0;1;yes\n", "labels.csv": "Row,Label\n2,apple\n",
		"new.csv": "2nd,first,cook\n4,5,Ann\n",
	}, "columns={a: First, b: [Second, 2nd], target: Label, fruit: Label, item: Row}", "data.labelled={items: items.csv, table: labels.csv}")
	same(t, loaded.Problem.Train[0].Observed.True, []string{"same"})
	same(t, loaded.Problem.Kinds[0].Labelled, []task.Labelled{{Row: 2, Classes: []int32{0}}})

	input, err := loaded.Layout.Read(t.Context(), &task.InputRequest{
		Knowledge: &loaded.Problem.Knowledge, Items: []string{"items.csv"}, Table: "new.csv", Ignore: []string{"Cook"}, Scratch: t.TempDir(),
	})
	must(t, err)
	same(t, input.Slots[0].Name+input.Slots[1].Name, "ba")

	_, err = tryLoad(t, nil, "columns={Total: target}")
	wantMistakes(t, err, "--set columns...that name comes first")
}

func TestColumnsOfFacts(t *testing.T) {
	const columns = "columns={context.off: Discount}"
	var contexts []string
	for _, example := range load(t, files{
		"train.csv": "a;b;Discount;Context.Day;context;target\n0;1;2,00;APPLE;at(a);same\n0;1;;\"x\"\"). p(\";;none\n0;1;;;;none\n",
	}, columns).Problem.Train {
		contexts = append(contexts, example.Shape.Context)
	}
	same(t, contexts, []string{"at(a). day(apple). off(2).", `day("x\"). p(").`, ""})

	_, err := tryLoad(t, files{"train.csv": "a,b,Discount,target\n0,1,1.5,same\n0,1,NA,same\n", "test.csv": "a,b,target\n2,3,same\n"},
		columns, "data.test={items: items.csv, table: test.csv}")
	wantMistakes(t, err, "train.csv:2...not an integer", "train.csv:3...leave the cell empty", `test.csv:1...lacks the column "Discount"`)
}
