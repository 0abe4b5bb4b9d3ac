package score

import (
	"slices"

	"example.com/abl/host/task"
	"example.com/abl/sdk"
)

// A Confusion says what the test items of each true class of a concept were taken for.
type Confusion struct {
	Concept string      `json:"concept"`
	Classes []TrueClass `json:"classes"` // that have any items
}

// A TrueClass is a row of a confusion matrix, without its zeros.
type TrueClass struct {
	Class     string         `json:"class"`
	Perceived map[string]int `json:"perceived"`
}

func (s *scorer) confusionFigures() (all []Confusion) {
	for i, c := range s.confusions {
		if !c.isEmpty() {
			all = append(all, c.named(s.model.Knowledge.Concepts[i]))
		}
	}
	return all
}

func (c *confusion) named(concept sdk.Concept) Confusion {
	named, columns := Confusion{Concept: concept.Name}, task.ClassNames(concept)
	for truth, counts := range c.counts {
		if slices.Max(counts) == 0 {
			continue
		}
		row := TrueClass{task.ClassName(c.truths[truth]), map[string]int{}}
		for perceived, count := range counts {
			if count > 0 {
				row.Perceived[columns[perceived]] = count
			}
		}
		named.Classes = append(named.Classes, row)
	}
	return named
}

// Rename gives a found class another name among those that were perceived.
func (c Confusion) Rename(old, name string) {
	for _, row := range c.Classes {
		if count, perceived := row.Perceived[old]; perceived {
			delete(row.Perceived, old)
			row.Perceived[name] = count
		}
	}
}
