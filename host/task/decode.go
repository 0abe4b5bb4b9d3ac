package task

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"image/draw"
	_ "image/gif" // each of these lets image.Decode read a format
	_ "image/jpeg"
	_ "image/png"
	"os"

	"github.com/bep/imagemeta"
	_ "golang.org/x/image/bmp"
	_ "golang.org/x/image/tiff"
	_ "golang.org/x/image/webp"
	"golang.org/x/sync/semaphore"
)

// Limits on one image. Those on bytes and pixels also hold for all that are being decoded at a time.
const (
	mostImageBytes = 1 << 30
	mostPixels     = 1 << 27
	mostSide       = 1 << 15
)

// An imageDecoder bounds the memory that its callers take together.
type imageDecoder struct{ bytes, pixels *semaphore.Weighted }

func newImageDecoder() imageDecoder {
	return imageDecoder{semaphore.NewWeighted(mostImageBytes), semaphore.NewWeighted(mostPixels)}
}

// An imageFile is an image that is not yet decoded.
type imageFile struct {
	content     []byte
	format      string
	size        image.Point // as stored
	orientation orientation
	negative    bool // a TIFF with fax compression, whose decoder takes zero for white whatever the tags say
}

// open lends an image's file to use.
func (d imageDecoder) open(ctx context.Context, path string, use func(*imageFile) error) error {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		return errors.New("it is not a file")
	case info.Size() > mostImageBytes:
		return fmt.Errorf("an image's file may have %d GiB", mostImageBytes>>30)
	}
	if err := d.bytes.Acquire(ctx, info.Size()); err != nil {
		return err
	}
	defer d.bytes.Release(info.Size())
	file := &imageFile{}
	if file.content, err = os.ReadFile(path); err != nil {
		return err
	}
	if err := file.readHeader(); err != nil {
		return err
	}
	return use(file)
}

func (f *imageFile) readHeader() error {
	config, format, err := image.DecodeConfig(bytes.NewReader(f.content))
	switch {
	case errors.Is(err, image.ErrFormat):
		return errors.New("it is not a PNG, JPEG, GIF, BMP, TIFF or WebP image")
	case err != nil:
		return undecodable(err)
	case min(config.Width, config.Height) < 1 || max(config.Width, config.Height) > mostSide || config.Width*config.Height > mostPixels:
		return fmt.Errorf("it is %d by %d, and an image may have from 1 to %d pixels, and %d on a side", config.Width, config.Height, mostPixels, mostSide)
	}
	f.format, f.size = format, image.Pt(config.Width, config.Height)
	f.readTags()
	return nil
}

func undecodable(err error) error {
	return fmt.Errorf("it is damaged, or of a rare sort such as animated WebP or floating-point TIFF; save it as PNG (%w)", err)
}

// decode lends an image to use, as it is stored.
func (d imageDecoder) decode(ctx context.Context, path string, use func(image.Image, orientation) error) error {
	return d.open(ctx, path, func(f *imageFile) error {
		pixels := int64(f.size.X * f.size.Y)
		if err := d.pixels.Acquire(ctx, pixels); err != nil {
			return err
		}
		defer d.pixels.Release(pixels)
		picture, _, err := image.Decode(bytes.NewReader(f.content))
		if err != nil {
			return undecodable(err)
		}
		return use(f.mend(picture), f.orientation)
	})
}

// mend does what the decoders leave undone.
func (f *imageFile) mend(picture image.Image) image.Image {
	if whole := (image.Rectangle{Max: f.size}); picture.Bounds() != whole { // the first frame of a GIF may be smaller
		screen := image.NewRGBA(whole)
		draw.Draw(screen, whole, picture, image.Point{}, draw.Src)
		return screen
	}
	if grey, ok := picture.(*image.Gray); ok && f.negative {
		for i := range grey.Pix {
			grey.Pix[i] ^= 0xff
		}
	}
	if f.format == "webp" {
		switch lossy := picture.(type) {
		case *image.YCbCr:
			fillRange(lossy)
		case *image.NYCbCrA:
			fillRange(&lossy.YCbCr)
		}
	}
	return picture
}

// fillRange stretches the levels of video (ITU-R BT.601), which lossy WebP has, to those of JPEG, which image.YCbCr assumes.
func fillRange(picture *image.YCbCr) {
	stretch := func(plane []byte, zero, span, base float32) {
		for i, level := range plane {
			plane[i] = byte(min(max((float32(level)-zero)*255/span+base+0.5, 0), 255))
		}
	}
	stretch(picture.Y, 16, 219, 0)
	stretch(picture.Cb, 128, 224, 128)
	stretch(picture.Cr, 128, 224, 128)
}

// An orientation is the EXIF tag that says how a stored image is to be shown.
type orientation uint16

const upright orientation = 1

var taggedFormats = map[string]imagemeta.ImageFormat{"jpeg": imagemeta.JPEG, "png": imagemeta.PNG, "tiff": imagemeta.TIFF, "webp": imagemeta.WebP}

// readTags passes over damaged ones, as viewers do.
func (f *imageFile) readTags() {
	tags := map[string]uint16{"Orientation": uint16(upright), "Compression": 0, "PhotometricInterpretation": 0}
	_, _ = imagemeta.Decode(imagemeta.Options{
		R: bytes.NewReader(f.content), ImageFormat: taggedFormats[f.format], Sources: imagemeta.EXIF,
		ShouldHandleTag: func(tag imagemeta.TagInfo) bool {
			_, wanted := tags[tag.Tag]
			return wanted && tag.Namespace == "IFD0"
		},
		HandleTag: func(tag imagemeta.TagInfo) error {
			tags[tag.Tag], _ = tag.Value.(uint16)
			return nil
		},
	})
	if f.orientation = orientation(tags["Orientation"]); f.orientation < upright || f.orientation > 8 {
		f.orientation = upright
	}
	const group3, group4, blackIsZero = 3, 4, 1
	isFax := f.format == "tiff" && (tags["Compression"] == group3 || tags["Compression"] == group4)
	f.negative = isFax && tags["PhotometricInterpretation"] == blackIsZero
}

// turn converts a size as stored to the size as shown, or back.
func (o orientation) turn(size image.Point) image.Point {
	if o > 4 {
		return image.Pt(size.Y, size.X)
	}
	return size
}

// walk says where the pixel shown at the top left is stored, and how far on those to its right and below it are.
func (o orientation) walk(stored image.Point) (first, right, down int) {
	x, y := 1, stored.X
	if o == 2 || o == 3 || o == 7 || o == 8 {
		first, x = stored.X-1, -x
	}
	if o == 3 || o == 4 || o == 6 || o == 7 {
		first, y = first+(stored.Y-1)*stored.X, -y
	}
	if o > 4 {
		return first, y, x
	}
	return first, x, y
}
