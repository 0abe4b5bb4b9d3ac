package report

import (
	"fmt"
	"html/template"
	"image/color"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"
)

// A chart is small, so that its text is still legible on a telephone.
const chartWidth, chartHeight vg.Length = 340, 215

// A figure is a chart. Its legend is left to HTML, where long names wrap.
type figure struct {
	Title, Caption string
	SVG            template.HTML
	Legend         []key
}

type key struct{ Colour, Label string }

// colours are Okabe and Ito's, which people with any colour vision can tell apart, less their yellow.
var colours = []color.NRGBA{
	{0x00, 0x72, 0xb2, 0xff}, {0xd5, 0x5e, 0x00, 0xff}, {0x00, 0x9e, 0x73, 0xff}, {0xcc, 0x79, 0xa7, 0xff},
	{0xe6, 0x9f, 0x00, 0xff}, {0x56, 0xb4, 0xe9, 0xff}, {0x33, 0x33, 0x33, 0xff},
}

func colourOf(series int) color.NRGBA { return colours[series%len(colours)] }

func keyOf(series int, label string) key {
	c := colourOf(series)
	return key{fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B), label}
}

func newPlot(x, y string) *plot.Plot {
	p := plot.New()
	p.BackgroundColor, p.X.Label.Text, p.Y.Label.Text = nil, x, y
	ink, faint := color.Gray{Y: 0x55}, color.Gray{Y: 0xaa}
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		axis.Color, axis.Tick.Color, axis.Tick.Length, axis.Label.Padding = faint, faint, 4, 4
		for _, text := range []*draw.TextStyle{&axis.Label.TextStyle, &axis.Tick.Label} {
			text.Font.Variant, text.Font.Size, text.Color = "Sans", 11, ink
		}
	}
	return p
}

func grid() *plotter.Grid {
	lines := plotter.NewGrid()
	lines.Horizontal.Color, lines.Vertical.Color = color.Gray{Y: 0xe4}, color.Gray{Y: 0xe4}
	return lines
}

// svg is safe as HTML because the library escapes the chart's texts.
func svg(p *plot.Plot, height vg.Length) template.HTML {
	canvas := vgsvg.New(chartWidth, height)
	p.Draw(draw.Crop(draw.New(canvas), 2, -8, 2, -6))
	var text strings.Builder
	_, _ = canvas.WriteTo(&text) // a builder takes whatever is written
	_, element, _ := strings.Cut(text.String(), "<svg")
	return template.HTML(`<svg role="img"` + element)
}

// wholeTicks labels only whole numbers, and the minor ones too if there is room.
func wholeTicks(low, high float64) (ticks []plot.Tick) {
	const room = 14
	all := slices.DeleteFunc(plot.DefaultTicks{}.Ticks(low, high), func(t plot.Tick) bool { return t.Value != math.Trunc(t.Value) })
	for _, tick := range all {
		if !tick.IsMinor() || len(all) <= room {
			ticks = append(ticks, plot.Tick{Value: tick.Value, Label: number(tick.Value)})
		}
	}
	return ticks
}

func dots(points plotter.XYs, colour color.Color, radius vg.Length) *plotter.Scatter {
	return &plotter.Scatter{XYs: points, GlyphStyle: draw.GlyphStyle{Color: colour, Radius: radius, Shape: draw.CircleGlyph{}}}
}
