package examples

import (
	"encoding/csv"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/abl/examples/internal/awa"
)

func TestLighterHoldsBackAnAnimal(t *testing.T) {
	data := t.TempDir()
	for _, animal := range byWeight {
		album := filepath.Join(data, awa.PhotoFolder, animal)
		if err := os.MkdirAll(album, 0o755); err != nil {
			t.Fatal(err)
		}
		for i := range 9 {
			save(t, filepath.Join(album, fmt.Sprint(i, ".jpg")), nil)
		}
	}
	task := write(t, request(t, "lighter new=leopard model=net.onnx pairs=2", data))
	for _, name := range []string{"labelled.csv", "rules.lp", "task.yaml"} {
		if strings.Contains(task.text(name), "leopard,") || strings.Contains(task.text(name), ",leopard") {
			t.Errorf("%s gives the leopard away:\n%s", name, task.text(name))
		}
	}
	if !strings.Contains(task.text("rules.lp"), "below(dalmatian,giant_panda).") || !strings.Contains(task.text("answer.lp"), "next(dalmatian,leopard).") {
		t.Errorf("the order is wrong:\n%s\n%s", task.text("rules.lp"), task.text("answer.lp"))
	}
	rank := func(photo string) int { return slices.Index(byWeight, path.Dir(photo)) }
	for table, other := range map[string]string{"train.csv": "test.csv", "test.csv": "labelled.csv"} {
		rows := must(csv.NewReader(strings.NewReader(task.text(table))).ReadAll())[1:]
		if len(rows) != 2*3*len(byWeight) {
			t.Errorf("%s has %d rows", table, len(rows))
		}
		for _, row := range rows {
			if row[2] != observe("lighter", rank(row[0]) < rank(row[1])) || strings.Contains(task.text(other), row[0]) {
				t.Fatalf("in %s, %q is wrong, or shares a photograph with %s", table, row, other)
			}
		}
	}
}
