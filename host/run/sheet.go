package run

import (
	"encoding/csv"
	"io"
	"strings"

	"example.com/abl/host/internal/readable"
	"example.com/abl/host/model"
	"example.com/abl/host/task"
	"example.com/abl/sdk"
)

// Predictions are a run's answers to some consecutive examples of a table.
type Predictions struct {
	Concepts  []sdk.Concept
	Slots     []sdk.Slot // the table's columns
	First     int        // how many examples came before these
	Examples  []task.Example
	Perceived []sdk.Example  // for each example
	Answers   []model.Answer // for each example
	Named     bool           // a first column, id, says which example a row is
	Alone     bool           // each example is one image, which has labels but no target
}

// WriteCSV writes a row for each example, with the columns SLOT.CONCEPT and target, whose names come before the table's first.
// The cells of a slot that an example lacks are empty.
func (p *Predictions) WriteCSV(w io.Writer) error {
	var header []string
	if p.Named {
		header = []string{"id"}
	}
	columns := map[string]int{} // each slot's first
	for _, slot := range p.Slots {
		columns[slot.Name] = len(header)
		for _, concept := range slot.Concepts {
			header = append(header, slot.Name+"."+p.Concepts[concept].Name)
		}
	}
	sheet, cells := csv.NewWriter(w), classCells(p.Concepts)
	row := header
	if !p.Alone {
		row = append(header, "target")
	}
	if p.First == 0 {
		_ = sheet.Write(row) // Error reports it below
	}
	for i, answer := range p.Answers {
		if clear(row); p.Named {
			row[0] = readable.Cell(p.Examples[i].ID)
		}
		labels := answer.Labels
		for _, slot := range p.Examples[i].Shape.Slots {
			for n, concept := range slot.Concepts {
				row[columns[slot.Name]+n] = cells[concept][labels[n]]
			}
			labels = labels[len(slot.Concepts):]
		}
		if !p.Alone {
			row[len(row)-1] = targetCell(answer.Targets)
		}
		_ = sheet.Write(row)
	}
	sheet.Flush()
	return sheet.Error()
}

func classCells(concepts []sdk.Concept) [][]string {
	cells := make([][]string, len(concepts))
	for i, concept := range concepts {
		for _, name := range task.ClassNames(concept) {
			cells[i] = append(cells[i], readable.Cell(name))
		}
	}
	return cells
}

// targetCell keeps -name("text") from being a function call by a space, which leaves the atoms as they are.
func targetCell(atoms []string) string {
	cell := strings.Join(atoms, " ")
	switch {
	case cell == "":
		return "none"
	case cell[0] == '-' && strings.Contains(cell, `"`):
		return " " + cell
	}
	return cell
}
