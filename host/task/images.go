package task

import (
	"context"
	"errors"
	"fmt"
	"image"
	_ "image/gif" // each of these lets image.Decode read a format
	_ "image/jpeg"
	_ "image/png"
	"io"
	"os"
	"runtime"
	"slices"
	"sync/atomic"

	"github.com/disintegration/imaging"
	_ "golang.org/x/image/bmp"
	_ "golang.org/x/image/tiff"
	_ "golang.org/x/image/webp"
	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"example.com/abl/sdk/items"
)

const (
	mostPixels    = 1 << 27 // in one image, and in all that are being decoded at a time
	longestSide   = 128     // of a size that the data decides
	imagesToGauge = 64
)

var errColour = errors.New("an image has colour")

// storeImages writes the rows that come from folders. If they decide the shape, they are taken to be
// grey until one shows colour, which spares grey images saved as RGB a second decoding.
func (c *collection) storeImages(ctx context.Context, log *Log) error {
	var rows []int
	for row, entry := range c.entries {
		if entry.source.folder != nil {
			rows = append(rows, row)
		}
	}
	if len(rows) == 0 {
		return nil
	}
	undecided := c.kind.Shape == items.Shape{}
	if undecided {
		size := c.gauge(ctx, rows)
		c.kind.Shape, c.kind.Type = items.Shape{Channels: 1, Height: size.Y, Width: size.X}, items.Uint8
	}
	if !isPicture(c.kind.Shape, c.kind.Type) {
		path := c.entries[rows[0]].source.path
		log.Addf(path.position, "%s holds images, but %s are %s", path.text, c.kind.standard(), describe(c.kind.Shape, c.kind.Type))
		return nil
	}
	faults, err := c.writeImages(ctx, rows, undecided)
	if errors.Is(err, errColour) {
		c.kind.Shape.Channels = 3
		faults, err = c.writeImages(ctx, rows, false)
	}
	for i, fault := range faults {
		if entry := c.entries[rows[i]]; fault != nil {
			log.unreadable(entry.mention, entry.origin().String(), fault)
		}
	}
	return err
}

// gauge returns the size that the task asks for, or else the capped median of a sample of the images.
func (c *collection) gauge(ctx context.Context, rows []int) image.Point {
	if c.size != (image.Point{}) {
		return c.size
	}
	var heights, widths []int
	decoder := newImageDecoder()
	for sample := range slices.Chunk(rows, len(rows)/imagesToGauge+1) {
		// An image that cannot be read is reported when it is stored.
		_ = decoder.with(ctx, c.entries[sample[0]].origin().String(), func(picture image.Image) {
			heights, widths = append(heights, picture.Bounds().Dy()), append(widths, picture.Bounds().Dx())
		})
	}
	size := image.Pt(median(widths), median(heights))
	if longer := max(size.X, size.Y); longer > longestSide {
		size = size.Mul(longestSide).Div(longer)
	}
	return image.Pt(max(size.X, 2), max(size.Y, 2))
}

func median(values []int) int {
	if len(values) == 0 {
		return 0
	}
	slices.Sort(values)
	return values[len(values)/2]
}

// writeImages returns, for each of the rows, why its image could not be read, if so.
func (c *collection) writeImages(ctx context.Context, rows []int, stopAtColour bool) ([]error, error) {
	faults := make([]error, len(rows))
	decoder := newImageDecoder()
	group, ctx := errgroup.WithContext(ctx)
	var taken atomic.Int64
	for range runtime.GOMAXPROCS(0) {
		group.Go(func() error {
			canvas := newCanvas(c.kind.Shape)
			for i := int(taken.Add(1)) - 1; i < len(rows) && ctx.Err() == nil; i = int(taken.Add(1)) - 1 {
				faults[i] = decoder.with(ctx, c.entries[rows[i]].origin().String(), canvas.paint)
				if stopAtColour && canvas.sawColour {
					return errColour
				}
				if _, err := c.file.WriteAt(canvas.planes, int64(rows[i])*int64(c.rowBytes())); err != nil {
					return err
				}
			}
			return ctx.Err()
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return faults, nil
}

// An imageDecoder bounds the memory that its callers take together.
type imageDecoder struct{ pixels *semaphore.Weighted }

func newImageDecoder() imageDecoder { return imageDecoder{semaphore.NewWeighted(mostPixels)} }

// with decodes an image, upright, and lends it to use.
func (d imageDecoder) with(ctx context.Context, path string, use func(image.Image)) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	config, format, err := image.DecodeConfig(file)
	if errors.Is(err, image.ErrFormat) {
		return errors.New("it is not a PNG, JPEG, GIF, BMP, TIFF or WebP image")
	} else if err != nil {
		return err
	}
	pixels := int64(config.Width) * int64(config.Height)
	if pixels <= 0 || pixels > mostPixels {
		return fmt.Errorf("it is %d by %d, and an image may have from 1 to %d pixels", config.Width, config.Height, mostPixels)
	}
	if err := d.pixels.Acquire(ctx, pixels); err != nil {
		return err
	}
	defer d.pixels.Release(pixels)
	if _, err := file.Seek(0, io.SeekStart); err != nil {
		return err
	}
	picture, err := imaging.Decode(file, imaging.AutoOrientation(format == "jpeg"))
	if err == nil {
		use(picture)
	}
	return err
}
