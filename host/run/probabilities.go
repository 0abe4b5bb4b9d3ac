package run

import (
	"encoding/csv"
	"io"
	"strconv"

	"example.com/abl/host/internal/readable"
)

// WriteProbabilities writes what perception believed, before any reasoning: a row for each class of
// each concept of each item. Examples are numbered from 1, unless they are named.
func (p *Predictions) WriteProbabilities(w io.Writer) error {
	sheet, cells := csv.NewWriter(w), classCells(p.Concepts)
	if p.First == 0 {
		_ = sheet.Write([]string{"example", "slot", "concept", "class", "probability"}) // Error reports it below
	}
	for i, example := range p.Perceived {
		beliefs, name := example.Beliefs, strconv.Itoa(p.First+i+1)
		if p.Named {
			name = readable.Cell(p.Examples[i].ID)
		}
		for _, slot := range example.Shape.Slots {
			for _, concept := range slot.Concepts {
				for class, cell := range cells[concept] {
					probability := strconv.FormatFloat(float64(beliefs[class]), 'g', -1, 32)
					_ = sheet.Write([]string{name, slot.Name, p.Concepts[concept].Name, cell, probability})
				}
				beliefs = beliefs[len(cells[concept]):]
			}
		}
	}
	sheet.Flush()
	return sheet.Error()
}
