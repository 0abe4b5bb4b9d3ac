package examples

import (
	"math/rand/v2"
	"slices"
	"strings"
)

var sudoku = &recipe{
	name:     "sudoku",
	summary:  "Learn to read digits from whether full Sudoku grids are valid, and a few labelled images.",
	concept:  "digit",
	classes:  digits[1:],
	targets:  "valid/0",
	defaults: map[string]string{"examples": "500", "labelled": "45"},
	own:      []Setting{{"size", "4", "the cells on a side: 4 or 9"}},
	vary:     varySudoku,
	numbered: true,
	// The test images fill few grids.
	firstLabel: 1, regroupings: 4,
}

// A grid is a variant of sudoku.
type grid struct{ Side, Box int }

func varySudoku(r *recipe, chosen *settings) error {
	size, err := choose("size", chosen.spelt["size"], []string{"4", "9"})
	g := []grid{{4, 2}, {9, 3}}[size]
	r.variant, r.invent, r.imagesEach = g, g.invent, g.Side*g.Side
	r.classes = r.classes[:g.Side]
	r.glyphs = strings.Join(r.classes, "")
	return err
}

// invent spoils half of its grids, by swapping two cells that differ. That leaves each digit as common as before.
func (g grid) invent(random *rand.Rand, _ func() int) example {
	cells, valid := g.complete(nil, random), random.IntN(2) == 0
	for spoilt := valid; !spoilt; {
		a, b := random.IntN(len(cells)), random.IntN(len(cells))
		cells[a], cells[b], spoilt = cells[b], cells[a], cells[a] != cells[b]
	}
	return example{classes: cells, target: observe("valid", valid)}
}

// complete fills the cells that follow some, row by row, or returns nil if it cannot.
func (g grid) complete(cells []int, random *rand.Rand) []int {
	if len(cells) == g.Side*g.Side {
		return cells
	}
	for _, class := range random.Perm(g.Side) {
		if g.allows(cells, class) {
			if full := g.complete(append(slices.Clip(cells), class), random); full != nil {
				return full
			}
		}
	}
	return nil
}

// allows reports whether the cell after some may have a class.
func (g grid) allows(cells []int, class int) bool {
	row, column := len(cells)/g.Side, len(cells)%g.Side
	for cell, other := range cells {
		r, c := cell/g.Side, cell%g.Side
		if other == class && (r == row || c == column || r/g.Box == row/g.Box && c/g.Box == column/g.Box) {
			return false
		}
	}
	return true
}
