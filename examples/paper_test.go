package examples

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/abl/examples/internal/images"
)

const paperHeader = "Context,Target,Images,Labels\n"

func paperRequest(t *testing.T, line, table string) Request {
	req := request(t, line, madeUpData(t))
	req.Settings["table"] = save(t, filepath.Join(t.TempDir(), "data.csv"), []byte(table))
	return req
}

// paperBoards has a king and a pawn on each board. Image 0 is the king of them all.
func paperBoards(count int) string {
	table := paperHeader
	for i := range count {
		table += fmt.Sprintf("\"at((5, 4),_u0). at((0, 7),_u1).\",sat.,\"[0, %d]\",\"[0, 5]\"\n", 10*i+5)
	}
	return table
}

func TestPaperTableIsSplitWithoutLeaks(t *testing.T) {
	task := write(t, paperRequest(t, "chess labelled=all", paperBoards(100)))
	task.checkTablesShareNoImage(t)
	train, test := task.rows("train.csv"), task.rows("test.csv")
	if len(train) != 90 || len(test) != 10 || !strings.Contains(task.notes, "10 test items also occurred") {
		t.Errorf("split %d/%d with the notes %q", len(train), len(test), task.notes)
	}
	var pawns []int
	for _, row := range append(train, test...) {
		if row.context != "at(1,(5,4)). at(2,(0,7))." || row.target != "not attack" || labelOf(row.images[0]) != king {
			t.Fatalf("got the row %v", row)
		}
		pawns = append(pawns, row.images[1]/10)
	}
	if !slices.Equal(distinct(pawns), span(0, 100)) {
		t.Error("the rows are not the table's")
	}
}

func TestPaperTableThatLeavesFewToLabel(t *testing.T) {
	if task := write(t, paperRequest(t, "chess", paperBoards(300))); !strings.Contains(task.notes, "only 40 of pawn") {
		t.Errorf("notes: %s", task.notes)
	}
}

func TestPaperTableMistakes(t *testing.T) {
	for row, want := range map[string]string{
		`,sat.,"[0, 3]","[0, 1]"`:                            `data.csv:2: unknown less-than target "sat."`,
		`,"less(_u0,_u1).","[0, 3]","[0, 2]"`:                "data.csv:2: image 3 has the label 2 here but 1",
		`,"less(_u0,_u1).","[0, 3003]","[0, 1]"`:             "no training image 3003",
		`,"less(_u0,_u1).",[0],[0]`:                          "two images",
		`,"less(_u0,_u1).","[0, 3]",[0]`:                     "2 images have 1 labels",
		`,"less(_u0,_u1).",x,[0]`:                            "lists of integers",
		`"at((9, 9),_u0).","less(_u0,_u1).","[0,3]","[0,1]"`: "from 0 to 7",
		`,"less(_u0,_u1).","[0, 3]","[0, 1]"`:                "needs ten",
		`a,b`:                                                "wrong number of fields",
	} {
		expectMistake(t, paperRequest(t, "less-than", paperHeader+row), want)
	}
	expectMistake(t, paperRequest(t, "less-than", "a,b,target\n"), "data.csv:1: the columns must be")
}

func FuzzPaperRow(f *testing.F) {
	f.Add("at((5, 4),_u0). at((0, 7),_u1).", "[0, 1]", "[0, 5]")
	task := &draft{recipe: chess, images: &images.Set{Labels: []byte{0, 5, 9}, Training: 3}}
	f.Fuzz(func(t *testing.T, context, items, labels string) {
		row, err := task.parsePaperRow([]string{context, "sat.", items, labels})
		if err == nil && (len(row.squares) != len(row.images) || slices.Max(row.images) > 1) {
			t.Errorf("accepted %v", row)
		}
	})
}
