package task

import (
	"fmt"
	"image"
	"image/color"

	"golang.org/x/image/draw"

	"example.com/abl/sdk/items"
)

const (
	// greyTolerance is how far the channels of a grey pixel may drift apart in lossy compression.
	greyTolerance = 4
	// lightInk is the mean level above which a drawing would be lost on white.
	lightInk = 200
)

// isPicture reports whether any image can be converted to items of this form.
func isPicture(shape items.Shape, values items.Type) bool {
	return values == items.Uint8 && (shape.Channels == 1 || shape.Channels == 3)
}

func describe(shape items.Shape, values items.Type) string {
	if shape.IsVector() {
		return fmt.Sprintf("vectors of %d features", shape.Channels)
	}
	return fmt.Sprintf("%d by %d arrays of %s in %d channels", shape.Height, shape.Width, values, shape.Channels)
}

// A canvas converts images to one size and number of channels.
type canvas struct {
	scaled    *image.RGBA
	planes    []byte // the last image, as an item
	sawColour bool   // it dropped the colour of some image
}

func newCanvas(shape items.Shape) *canvas {
	return &canvas{scaled: image.NewRGBA(image.Rect(0, 0, shape.Width, shape.Height)), planes: make([]byte, shape.Size())}
}

func (c *canvas) paint(picture image.Image) {
	if grey, ok := picture.(*image.Gray); ok && grey.Rect == c.scaled.Rect && len(grey.Pix) == len(c.planes) && grey.Stride == grey.Rect.Dx() {
		copy(c.planes, grey.Pix)
		return
	}
	if bounds := picture.Bounds(); bounds.Size() == c.scaled.Rect.Size() {
		draw.Draw(c.scaled, c.scaled.Rect, picture, bounds.Min, draw.Src)
	} else {
		draw.BiLinear.Scale(c.scaled, c.scaled.Rect, picture, bounds, draw.Src, nil)
	}
	if !c.scaled.Opaque() {
		flatten(c.scaled.Pix)
	}
	area := len(c.scaled.Pix) / 4
	for i := range area {
		r, g, b := c.scaled.Pix[4*i], c.scaled.Pix[4*i+1], c.scaled.Pix[4*i+2]
		if len(c.planes) > area {
			c.planes[i], c.planes[area+i], c.planes[2*area+i] = r, g, b
			continue
		}
		c.planes[i], _, _ = color.RGBToYCbCr(r, g, b)
		c.sawColour = c.sawColour || max(r, g, b)-min(r, g, b) > greyTolerance
	}
}

// flatten lays premultiplied pixels on white, or on black if what they show is nearly white.
func flatten(pixels []byte) {
	var ink, cover int
	for i := 0; i < len(pixels); i += 4 {
		ink += int(pixels[i]) + int(pixels[i+1]) + int(pixels[i+2])
		cover += 3 * int(pixels[i+3])
	}
	if 255*ink > lightInk*cover {
		return
	}
	for i := range pixels {
		pixels[i] += 255 - pixels[i|3]
	}
}

// pictureOf makes an image of an item that isPicture.
func pictureOf(planes []byte, shape items.Shape) image.Image {
	bounds, area := image.Rect(0, 0, shape.Width, shape.Height), shape.Width*shape.Height
	if shape.Channels == 1 {
		return &image.Gray{Pix: planes, Stride: shape.Width, Rect: bounds}
	}
	picture := image.NewRGBA(bounds)
	for i := range area {
		copy(picture.Pix[4*i:], []byte{planes[i], planes[area+i], planes[2*area+i], 255})
	}
	return picture
}
