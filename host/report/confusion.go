package report

import (
	"cmp"
	"fmt"
	"image"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"

	"example.com/abl/host/run"
	"example.com/abl/host/score"
	"example.com/abl/host/task"
	"example.com/abl/sdk"
)

const (
	mostColumns = 24 // of a matrix that is a table; a wider one is a heat map
	mostMixUps  = 12
	mostTicks   = 8
)

// A matrix is a confusion matrix whose right answers lie on the diagonal.
type matrix struct {
	Concept      string
	Unidentified bool
	Columns      []string
	Rows         []matrixRow
	Map          *figure // in place of the table
	MixUps       []mixUp // the commonest, beside the map
}

type matrixRow struct {
	Class  string
	Cells  []cell
	Recall float64

	right int // the column of the right answer, or the number of columns if the class was not found
}

type cell struct {
	Count int
	Share float64 // of the row
	Right bool
}

type mixUp struct {
	True, Perceived string
	cell
}

func matrices(result *run.Result, concepts []sdk.Concept) (all []matrix) {
	if result.Test == nil {
		return nil
	}
	for _, confusion := range result.Test.Confusion {
		if i := slices.IndexFunc(concepts, func(c sdk.Concept) bool { return c.Name == confusion.Concept }); i >= 0 {
			m := newMatrix(confusion, concepts[i], result.Test.Matched)
			m.Unidentified = result.Shortcuts.Affects(m.Concept)
			all = append(all, m)
		}
	}
	return all
}

func newMatrix(confusion score.Confusion, concept sdk.Concept, matched map[string]string) matrix {
	m := matrix{Concept: concept.Name, Columns: task.ClassNames(concept)}
	meanings := slices.Clone(m.Columns)
	for i, term := range concept.Classes {
		if meanings[i] = matched[term]; meanings[i] == "" && i < concept.Width()-concept.Found {
			meanings[i] = m.Columns[i]
		}
	}
	for _, class := range confusion.Classes {
		m.Rows = append(m.Rows, m.row(class, slices.Index(meanings, class.Class)))
	}
	slices.SortStableFunc(m.Rows, func(a, b matrixRow) int { return a.right - b.right })
	if len(m.Columns) > mostColumns && len(m.Rows) > 0 {
		m.Map, m.MixUps = m.heatMap(), m.mixUps()
	}
	return m
}

func (m *matrix) row(class score.TrueClass, right int) matrixRow {
	row, total := matrixRow{Class: class.Class, right: len(m.Columns)}, 0
	for _, count := range class.Perceived {
		total += count
	}
	for i, column := range m.Columns {
		count := class.Perceived[column]
		row.Cells = append(row.Cells, cell{count, float64(count) / float64(max(total, 1)), i == right})
	}
	if right >= 0 {
		row.right, row.Recall = right, row.Cells[right].Share
	}
	return row
}

func (m *matrix) mixUps() (all []mixUp) {
	for _, row := range m.Rows {
		for i, c := range row.Cells {
			if c.Count > 0 && !c.Right {
				all = append(all, mixUp{row.Class, m.Columns[i], c})
			}
		}
	}
	slices.SortStableFunc(all, func(a, b mixUp) int { return cmp.Compare(b.Count, a.Count) })
	return first(all, mostMixUps)
}

func (m *matrix) heatMap() *figure {
	pixels := image.NewNRGBA(image.Rect(0, 0, len(m.Columns), len(m.Rows)))
	var classes []string
	for y, row := range m.Rows {
		for x, c := range row.Cells {
			pixels.SetNRGBA(x, y, c.colour())
		}
		classes = append(classes, row.Class)
	}
	slices.Reverse(classes)
	p := newPlot("perceived", "true")
	p.Add(plotter.NewImage(pixels, 0, 0, float64(len(m.Columns)), float64(len(m.Rows))))
	p.X.Tick.Marker, p.Y.Tick.Marker = someNames(m.Columns), someNames(classes)
	return &figure{SVG: svg(p, chartWidth)}
}

func someNames(names []string) (ticks plot.ConstantTicks) {
	for i := 0; i < len(names); i += len(names)/mostTicks + 1 {
		ticks = append(ticks, plot.Tick{Value: float64(i) + 0.5, Label: fmt.Sprintf("%.6s", names[i])})
	}
	return ticks
}

// colour deepens with the root of the share, so that rare mistakes show.
func (c cell) colour() color.NRGBA {
	shade := colourOf(1)
	if c.Right {
		shade = colourOf(0)
	}
	shade.A = uint8(255 * math.Sqrt(min(max(c.Share, 0), 1)))
	return shade
}

// Colour is the cell's background, for CSS.
func (c cell) Colour() string {
	shade := c.colour()
	return fmt.Sprintf("#%02x%02x%02x%02x", shade.R, shade.G, shade.B, shade.A)
}
