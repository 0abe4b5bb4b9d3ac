package task

import (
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

// A canvas converts images to one form.
type canvas struct {
	form      itemForm
	scaled    *image.RGBA
	planes    []byte // the last image, from 0 to 255
	stored    []byte // the same in the form's values
	sawColour bool   // it dropped the colour of some image
}

func newCanvas(form itemForm) *canvas {
	return &canvas{form: form, scaled: image.NewRGBA(image.Rect(0, 0, form.shape.Width, form.shape.Height)), planes: make([]byte, form.shape.Size())}
}

// item returns the last image as a file of items stores it.
func (c *canvas) item() []byte {
	c.stored, _ = rescale(c.stored[:0], c.planes, items.Uint8, c.form.values, c.form.white()/byteWhite)
	return c.stored
}

func (c *canvas) paint(picture image.Image, o orientation) {
	shown := image.Pt(c.form.shape.Width, c.form.shape.Height)
	if grey, ok := picture.(*image.Gray); ok && o == upright && grey.Rect.Size() == shown && len(grey.Pix) == len(c.planes) && grey.Stride == shown.X {
		copy(c.planes, grey.Pix)
		return
	}
	c.scale(picture, o.turn(shown))
	first, right, down := o.walk(o.turn(shown))
	for y := range shown.Y {
		for x := range shown.X {
			c.set(y*shown.X+x, c.scaled.Pix[4*(first+x*right+y*down):])
		}
	}
}

func (c *canvas) scale(picture image.Image, size image.Point) {
	c.scaled.Rect.Max, c.scaled.Stride = size, 4*size.X
	if bounds := picture.Bounds(); bounds.Size() == size {
		draw.Draw(c.scaled, c.scaled.Rect, picture, bounds.Min, draw.Src)
	} else {
		draw.BiLinear.Scale(c.scaled, c.scaled.Rect, picture, bounds, draw.Src, nil)
	}
	if !c.scaled.Opaque() {
		flatten(c.scaled.Pix)
	}
}

func (c *canvas) set(i int, pixel []byte) {
	r, g, b := pixel[0], pixel[1], pixel[2]
	if area := len(c.scaled.Pix) / 4; len(c.planes) > area {
		c.planes[i], c.planes[area+i], c.planes[2*area+i] = r, g, b
		return
	}
	c.planes[i], _, _ = color.RGBToYCbCr(r, g, b)
	c.sawColour = c.sawColour || max(r, g, b)-min(r, g, b) > greyTolerance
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

// pictureOf makes an image of an item of one or three channels of bytes.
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
