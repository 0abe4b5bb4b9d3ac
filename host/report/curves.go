package report

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"example.com/abl/host/loop"
)

// The steps and figures of the history that are drawn.
const (
	training     = "train"
	discovery    = "discover"
	agreement    = "agreement"
	wrongTargets = "wrong targets"
	newClasses   = "classes"
)

// curveSet is lines of percentages, in the order of their first points.
type curveSet struct {
	names  []string
	points map[string]plotter.XYs
}

func (c *curveSet) add(name string, x int, share float64) {
	if math.IsNaN(share) {
		return
	}
	if c.points == nil {
		c.points = map[string]plotter.XYs{}
	}
	if c.points[name] == nil {
		c.names = append(c.names, name)
	}
	c.points[name] = append(c.points[name], plotter.XY{X: float64(x), Y: 100 * min(max(share, 0), 1)})
}

func (c *curveSet) draw(shown figure, x, y string) []figure {
	if len(c.names) == 0 {
		return nil
	}
	p := newPlot(x, y)
	p.Add(grid())
	for i, name := range c.names {
		line := &plotter.Line{XYs: c.points[name], LineStyle: draw.LineStyle{Color: colourOf(i), Width: 1.5}}
		p.Add(line, dots(line.XYs, line.Color, 2.2))
		shown.Legend = append(shown.Legend, keyOf(i, name))
	}
	p.Y.Min, p.Y.Max = min(10*math.Floor(p.Y.Min/10), 90), 100
	p.X.Tick.Marker, p.Y.Tick.Marker = plot.TickerFunc(wholeTicks), plot.TickerFunc(wholeTicks)
	shown.SVG = svg(p, chartHeight)
	return []figure{shown}
}

// curves numbers the rounds as the table of rules does.
func curves(history []loop.Round) []figure {
	var trained, tried curveSet
	for i, entry := range history {
		switch entry.Step {
		case training:
			trained.add(agreement, i+1, figureOf(entry, agreement))
			trained.add(wrongTargets, i+1, figureOf(entry, wrongTargets))
		case discovery:
			tried.add(fmt.Sprint("new classes: ", figureOf(entry, newClasses)), i+1, figureOf(entry, agreement))
		}
	}
	return slices.Concat(
		tried.draw(figure{Title: "Trials of new classes"}, "round", "agreement, %"),
		trained.draw(figure{Title: "Training", Caption: "Wrong targets are the run's own estimate."}, "round", "%"),
	)
}

func figureOf(entry loop.Round, name string) float64 {
	if i := slices.IndexFunc(entry.Figures, func(f loop.Figure) bool { return f.Name == name }); i >= 0 {
		return entry.Figures[i].Value
	}
	return math.NaN()
}

// stepTimes draws the longest steps.
func stepTimes(seconds map[string]float64) figure {
	const mostSteps, barHeight = 9, 19
	steps := slices.Sorted(maps.Keys(seconds))
	slices.SortStableFunc(steps, func(a, b string) int { return cmp.Compare(seconds[b], seconds[a]) })
	steps = first(steps, mostSteps)
	slices.Reverse(steps)
	var values plotter.Values
	for _, step := range steps {
		values = append(values, seconds[step])
	}
	bars, err := plotter.NewBarChart(values, barHeight-6)
	if err != nil { // there is no step
		return figure{}
	}
	bars.Horizontal, bars.Color, bars.LineStyle.Width = true, colourOf(0), 0
	p := newPlot("seconds", "")
	p.Add(bars)
	p.NominalY(steps...)
	p.Y.Padding = 5
	return figure{Title: "Time by step", SVG: svg(p, vg.Length(44+barHeight*len(steps)))}
}
