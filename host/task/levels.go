package task

import (
	"encoding/binary"
	"fmt"
	"math"

	"example.com/abl/sdk/items"
)

// The values that stand for white in the two usual ways to store an image.
const (
	unitWhite = 1
	byteWhite = math.MaxUint8
	// dark is a level that nearly every image from 0 to 255 reaches, and none from 0 to 1 overshoots to.
	dark = 32
	// fewestPixels is the length of a vector that may be a flattened image.
	fewestPixels = 64
)

// Levels are the least and the greatest of the values with which a binary array starts.
// They tell pixels from 0 to 1 from those from 0 to 255, which a network would not survive mixing.
type Levels struct {
	Least float64 `json:"least"`
	Most  float64 `json:"most"`
}

// imageLevels are those of any folder of images.
var imageLevels = Levels{0, byteWhite}

func (l Levels) String() string { return fmt.Sprintf("values from %.4g to %.4g", l.Least, l.Most) }

// white returns 0 unless the values fill the range of pixels, on one scale or the other.
func (l Levels) white() float64 {
	for _, white := range []float64{unitWhite, byteWhite} {
		if l.Least >= 0 && l.Most <= white && l.Most >= 0.75*white {
			return white
		}
	}
	return 0
}

// An itemForm is how the items of a source or of a kind are stored.
type itemForm struct {
	shape  items.Shape
	values items.Type
	levels Levels // zero if they are not known
}

func (k KindLayout) form() itemForm { return itemForm{k.Shape, k.Type, k.Levels} }

func (f itemForm) String() string {
	if f.shape.IsVector() {
		return fmt.Sprintf("vectors of %d features", f.shape.Channels)
	}
	return fmt.Sprintf("%d by %d arrays of %s in %d channels", f.shape.Height, f.shape.Width, f.values, f.shape.Channels)
}

// isPicture reports whether any image can be converted to this form.
func (f itemForm) isPicture() bool {
	return f.white() > 0 && (f.shape.Channels == 1 || f.shape.Channels == 3)
}

// white is 0 for items that are not known to be pixels.
func (f itemForm) white() float64 {
	switch white := f.levels.white(); {
	case f.shape.IsVector():
		return 0
	case white == 0 && f.values == items.Uint8:
		return byteWhite
	default:
		return white
	}
}

// whiteBeside is white for items that are meant to be like those of a kind. They may be a few dark images.
func (a *array) whiteBeside(kind itemForm) float64 {
	switch levels := a.levels; {
	case a.shape.IsVector() || levels.Least < 0 || levels.Most > byteWhite:
		return 0
	case levels.Most <= unitWhite && (kind.white() == unitWhite || !a.whole && kind.levels.Most >= dark):
		return unitWhite
	case levels.Most < dark && kind.white() == unitWhite:
		return 0
	}
	return byteWhite
}

// clashes reports whether one side has pixels, and the other is clearly on another scale, as standardised images are.
func (f itemForm) clashes(kind itemForm) bool {
	own, other := f.levels, kind.levels
	if f.shape.IsVector() {
		return f.shape.Channels >= fewestPixels && own.white()*other.white() == unitWhite*byteWhite
	}
	if own.white() == 0 {
		own, other = other, own
	}
	white := own.white()
	return white > 0 && (other.Least < -white/4 || other.Most > 8*white || other.Most < white/8)
}

// A converter gives items the form of a kind.
type converter struct {
	from, to           itemForm
	fromWhite, toWhite float64
	canvas             *canvas // nil when the shapes are the same
	item               []byte
}

// converterTo returns nil for items that have the form already, and logs why others cannot be given it.
func (a *array) converterTo(kind *KindLayout) (c *converter, ok bool) {
	to := kind.form()
	c = &converter{from: a.itemForm, to: to, fromWhite: a.whiteBeside(to), toWhite: to.white()}
	alike, pixels := a.shape == to.shape && a.values == to.values, c.fromWhite > 0 && c.toWhite > 0
	switch {
	case alike && pixels && c.fromWhite == c.toWhite, alike && !pixels && !a.clashes(to):
		return nil, true
	case pixels && a.shape == to.shape:
		return c, true
	case pixels && to.isPicture() && (a.shape.Channels == 1 || a.shape.Channels == 3):
		c.canvas = newCanvas(to)
		return c, true
	case a.shape == to.shape:
		a.log.Addf(a.path.position, "%s has %s, but %s have %s; prepare both in the same way", a.path.text, a.levels, kind.standard(), to.levels)
	default:
		a.log.Addf(a.path.position, "%s holds %s, but %s are %s", a.path.text, a.itemForm, kind.standard(), to)
	}
	return nil, false
}

// convert fails on a value that the kind cannot hold. Its result is valid until the next call.
func (c *converter) convert(item []byte) (_ []byte, ok bool) {
	if c.canvas == nil {
		c.item, ok = rescale(c.item[:0], item, c.from.values, c.to.values, c.toWhite/c.fromWhite)
		return c.item, ok
	}
	c.item, ok = rescale(c.item[:0], item, c.from.values, items.Uint8, byteWhite/c.fromWhite)
	c.canvas.paint(pictureOf(c.item, c.from.shape), upright)
	return c.canvas.item(), ok
}

// rescale appends stored values, times a factor, as another type.
func rescale(to, item []byte, fromType, toType items.Type, factor float64) (_ []byte, ok bool) {
	if fromType == toType && factor == 1 {
		return append(to, item...), true
	}
	ok = true
	for i := 0; i < len(item); i += fromType.Bytes() {
		value := float64(item[i])
		if fromType == items.Float32 {
			value = float64(math.Float32frombits(binary.LittleEndian.Uint32(item[i:])))
		}
		if value *= factor; toType == items.Float32 {
			to, _ = appendFloat(to, value)
		} else {
			to, ok = append(to, byte(value+0.5)), ok && value >= 0 && value < byteWhite+0.5
		}
	}
	return to, ok
}
