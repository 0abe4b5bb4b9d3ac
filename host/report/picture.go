package report

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"html/template"
	"image"
	"image/color"
	"math"
	"slices"

	"github.com/disintegration/imaging"

	"example.com/abl/sdk/items"
)

const (
	largestSide = 96  // of a picture, in pixels
	rangeItems  = 256 // from which the range of the values is taken
)

// A picture shows an item.
type picture struct {
	Source template.URL
	Origin string
	Large  bool // it has too many pixels for the usual size
}

// A painter draws the items of one kind. A vector becomes a square of cells, each shaded by where the
// feature lies in its own range.
type painter struct {
	shape     items.Shape
	valueType items.Type
	low, high []float32 // for each feature of a vector, or one for all the pixels of an image
}

func newPainter(shape items.Shape, valueType items.Type, count int, item func(row int) []byte) *painter {
	p := &painter{shape, valueType, []float32{0}, []float32{math.MaxUint8}}
	if !shape.IsVector() && valueType == items.Uint8 {
		return p
	}
	ranges := 1
	if shape.IsVector() {
		ranges = shape.Size()
	}
	p.low, p.high = slices.Repeat([]float32{math.MaxFloat32}, ranges), slices.Repeat([]float32{-math.MaxFloat32}, ranges)
	for row := 0; row < count; row += count/rangeItems + 1 {
		values := item(row)
		for i := range shape.Size() {
			value, r := p.value(values, i), i%ranges
			p.low[r], p.high[r] = min(p.low[r], value), max(p.high[r], value)
		}
	}
	return p
}

func (p *painter) value(item []byte, i int) float32 {
	if p.valueType == items.Float32 {
		return math.Float32frombits(binary.LittleEndian.Uint32(item[4*i:]))
	}
	return float32(item[i])
}

func (p *painter) level(item []byte, i int) uint8 {
	low, high := p.low[i%len(p.low)], p.high[i%len(p.high)]
	if high <= low {
		return 0
	}
	return uint8(0.5 + 255*min(max((p.value(item, i)-low)/(high-low), 0), 1))
}

func (p *painter) paint(item []byte, origin string) picture {
	drawn, format, media := p.image(item), imaging.PNG, "png"
	side := max(drawn.Bounds().Dx(), drawn.Bounds().Dy())
	if side > largestSide {
		drawn, format, media = imaging.Fit(drawn, largestSide, largestSide, imaging.Box), imaging.JPEG, "jpeg"
	}
	var file bytes.Buffer
	_ = imaging.Encode(&file, drawn, format, imaging.JPEGQuality(80)) // an image with pixels, into memory
	return picture{template.URL("data:image/" + media + ";base64," + base64.StdEncoding.EncodeToString(file.Bytes())), origin, side > largestSide/2}
}

// image shows the first three channels as colours, or the first as grey if there are fewer.
func (p *painter) image(item []byte) image.Image {
	if p.shape.IsVector() {
		return p.cells(item)
	}
	bounds, plane := image.Rect(0, 0, p.shape.Width, p.shape.Height), p.shape.Width*p.shape.Height
	if p.shape.Channels < 3 {
		grey := image.NewGray(bounds)
		for i := range plane {
			grey.Pix[i] = p.level(item, i)
		}
		return grey
	}
	coloured := image.NewNRGBA(bounds)
	for i := range plane {
		copy(coloured.Pix[4*i:], []uint8{p.level(item, i), p.level(item, plane+i), p.level(item, 2*plane+i), math.MaxUint8})
	}
	return coloured
}

func (p *painter) cells(item []byte) image.Image {
	features := p.shape.Size()
	side := int(math.Ceil(math.Sqrt(float64(features))))
	square := imaging.New(side, (features+side-1)/side, color.White)
	for i := range features {
		light := math.MaxUint8 - p.level(item, i)
		square.Set(i%side, i/side, color.RGBA{light / 8 * 7, 50 + light/4*3, 110 + light/2, math.MaxUint8})
	}
	return square
}
