package images

import (
	"image"
	"math"

	"codeberg.org/go-fonts/latin-modern/lmmono10italic"
	"codeberg.org/go-fonts/latin-modern/lmroman10italic"
	"codeberg.org/go-fonts/latin-modern/lmroman10regular"
	"codeberg.org/go-fonts/latin-modern/lmsans10regular"
	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gomono"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

var fonts = [][]byte{
	goregular.TTF, gomono.TTF, lmroman10regular.TTF, lmroman10italic.TTF, lmsans10regular.TTF, lmmono10italic.TTF,
}

const (
	glyphSide = 72 // of the square in which a glyph is rendered
	fontSize  = 68 // at which digits are about 48 pixels high
)

// A glyph holds each pixel's distance from a digit's outline, negative inside it.
// In that form a stroke is made thicker or thinner by a subtraction.
type glyph [glyphSide][glyphSide]float32

// glyphsOf renders a symbol in each font.
func glyphsOf(symbol rune) ([]*glyph, error) {
	var glyphs []*glyph
	for _, file := range fonts {
		parsed, err := opentype.Parse(file)
		if err != nil {
			return nil, err
		}
		face, err := opentype.NewFace(parsed, &opentype.FaceOptions{Size: fontSize, DPI: 72})
		if err != nil {
			return nil, err
		}
		glyphs = append(glyphs, distances(renderCentred(face, string(symbol))))
	}
	return glyphs, nil
}

func renderCentred(face font.Face, text string) *image.Alpha {
	canvas := image.NewAlpha(image.Rect(0, 0, glyphSide, glyphSide))
	bounds, _ := font.BoundString(face, text)
	origin := fixed.P(glyphSide, glyphSide).Sub(bounds.Min).Sub(bounds.Max).Div(fixed.I(2))
	(&font.Drawer{Dst: canvas, Src: image.Opaque, Face: face, Dot: origin}).DrawString(text)
	return canvas
}

func distances(canvas *image.Alpha) *glyph {
	inked := func(x, y int) bool { return canvas.AlphaAt(x, y).A >= 96 }
	// Doubled coordinates put the outline between pixels.
	var outline []image.Point
	for i := range canvas.Pix {
		x, y := i%glyphSide, i/glyphSide
		if inked(x, y) != inked(x+1, y) {
			outline = append(outline, image.Pt(2*x+1, 2*y))
		}
		if inked(x, y) != inked(x, y+1) {
			outline = append(outline, image.Pt(2*x, 2*y+1))
		}
	}
	result := new(glyph)
	for i := range canvas.Pix {
		x, y := i%glyphSide, i/glyphSide
		result[y][x] = distanceTo(outline, image.Pt(2*x, 2*y)) / 2
		if inked(x, y) {
			result[y][x] *= -1
		}
	}
	return result
}

func distanceTo(points []image.Point, from image.Point) float32 {
	least := math.MaxInt
	for _, point := range points {
		way := point.Sub(from)
		least = min(least, way.X*way.X+way.Y*way.Y)
	}
	return float32(math.Sqrt(float64(least)))
}

// at interpolates the distance at a point, given from the glyph's centre.
func (g *glyph) at(x, y float32) float32 {
	x, y = x+glyphSide/2, y+glyphSide/2
	if x < 0 || y < 0 || x >= glyphSide-1 || y >= glyphSide-1 {
		return glyphSide
	}
	column, row := int(x), int(y)
	right, down := x-float32(column), y-float32(row)
	above := g[row][column]*(1-right) + g[row][column+1]*right
	below := g[row+1][column]*(1-right) + g[row+1][column+1]*right
	return above*(1-down) + below*down
}
