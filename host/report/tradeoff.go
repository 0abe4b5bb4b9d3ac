package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"

	"example.com/abl/host/compare/results"
)

const (
	mostCharts   = 12    // of one task each; more tasks share a chart
	leastSeconds = 0.001 // that a logarithmic axis shows
	wideSpan     = 30    // the ratio of times from which the axis is logarithmic
)

// tradeOffs draws accuracy against time, with one colour for a combination throughout.
func tradeOffs(c *results.Comparison) (charts []figure) {
	var tasks, labels []string
	rows := map[string][]results.Row{}
	for _, row := range c.Rows {
		if rows[row.Task] == nil {
			tasks = append(tasks, row.Task)
		}
		rows[row.Task] = append(rows[row.Task], row)
		if label := c.Label(row.Pairing); !slices.Contains(labels, label) {
			labels = append(labels, label)
		}
	}
	if len(tasks) > mostCharts {
		tasks = []string{fmt.Sprintf("All %d tasks", len(tasks))}
		rows[tasks[0]] = c.Rows
	}
	for _, task := range tasks {
		if heading, measured := mainFigure(c, rows[task]); measured {
			charts = append(charts, tradeOff{c, heading, labels}.draw(task, rows[task]))
		}
	}
	return charts
}

// mainFigure is the first that the grid asks for, or else the accuracy of whole answers, if the rows have it.
func mainFigure(c *results.Comparison, rows []results.Row) (results.Heading, bool) {
	shown := slices.DeleteFunc(c.Shown(), func(h results.Heading) bool {
		return !slices.ContainsFunc(rows, func(row results.Row) bool { return row.Figures[h.Name].N > 0 })
	})
	if len(shown) == 0 {
		return results.Heading{}, false
	}
	whole := slices.IndexFunc(shown, func(h results.Heading) bool { return len(c.Show) == 0 && h.Name == "test.reasoning_accuracy" })
	return shown[max(whole, 0)], true
}

type tradeOff struct {
	*results.Comparison
	heading results.Heading
	labels  []string // of the combinations
}

func (t tradeOff) draw(title string, rows []results.Row) figure {
	shown, p := figure{Title: title}, newPlot("seconds", t.heading.Title)
	p.Add(grid())
	for _, row := range rows {
		if row.Figures[t.heading.Name].N == 0 {
			continue
		}
		label := t.Label(row.Pairing)
		series := slices.Index(t.labels, label)
		t.add(p, row, series)
		if k := keyOf(series, fmt.Sprintf("%d. %s", series+1, cmp.Or(label, "as written"))); !slices.Contains(shown.Legend, k) {
			shown.Legend = append(shown.Legend, k)
		}
	}
	scaleTime(&p.X)
	if p.Y.Min == p.Y.Max { // or the library would make an accuracy's axis reach 2
		p.Y.Min, p.Y.Max = min(0, p.Y.Min), max(1, p.Y.Max)
	}
	shown.SVG = svg(p, chartHeight)
	return shown
}

// add draws a row's runs faintly, and their mean with the number of its combination.
func (t tradeOff) add(p *plot.Plot, row results.Row, series int) {
	var runs plotter.XYs
	for _, i := range row.Runs {
		if value, measured := t.Runs[i].Figures[t.heading.Name]; measured && t.Runs[i].Status == results.OK {
			runs = append(runs, timed(t.Runs[i].Seconds, value))
		}
	}
	faint := colourOf(series)
	faint.A = 0x60
	mean := plotter.XYs{timed(row.Figures[results.Seconds].Mean, row.Figures[t.heading.Name].Mean)}
	text := p.X.Tick.Label
	text.Color, text.XAlign, text.YAlign = colourOf(series), 0, 0
	name := &plotter.Labels{XYs: mean, Labels: []string{fmt.Sprint(series + 1)}, Offset: vg.Point{X: 5, Y: 2}}
	name.TextStyle = append(name.TextStyle, text)
	p.Add(dots(runs, faint, 2), dots(mean, colourOf(series), 4), name)
}

func timed(seconds, value float64) plotter.XY {
	return plotter.XY{X: max(seconds, leastSeconds), Y: value}
}

func scaleTime(axis *plot.Axis) {
	if axis.Max < wideSpan*axis.Min {
		axis.Min = 0
		return
	}
	axis.Min = math.Pow(10, math.Floor(math.Log10(axis.Min)))
	axis.Scale, axis.Tick.Marker = plot.LogScale{}, plot.LogTicks{Prec: -1}
}
