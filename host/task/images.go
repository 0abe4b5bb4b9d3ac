package task

import (
	"context"
	"errors"
	"image"
	"runtime"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"example.com/abl/sdk/items"
)

const (
	longestSide   = 128 // of a size that the data decides
	imagesToGauge = 64
)

// A richer is the error for an image that has more channels or bits than those before it.
type richer struct{ channels, depth int }

func (richer) Error() string { return "an image needs a richer form" }

// storeImages writes the rows that come from folders. If they decide the shape, they are taken to be
// grey and shallow until one shows otherwise. That is soon or never, so few are decoded twice.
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
		c.kind.Levels = imageLevels
	}
	if !c.kind.form().isPicture() {
		path := c.entries[rows[0]].source.path
		log.Addf(path.position, "%s holds images, but %s are %s, and not pixels from 0 to 1 or 255", path.text, c.kind.standard(), c.kind.form())
		return nil
	}
	faults, err := c.writeImages(ctx, rows, undecided)
	for need := (richer{}); errors.As(err, &need); {
		c.kind.Shape.Channels, c.kind.Depth = max(c.kind.Shape.Channels, need.channels), max(c.kind.Depth, need.depth)
		faults, err = c.writeImages(ctx, rows, undecided)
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
		_ = decoder.open(ctx, c.entries[sample[0]].origin().String(), func(file *imageFile) error {
			size := file.orientation.turn(file.size)
			heights, widths = append(heights, size.Y), append(widths, size.X)
			return nil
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
func (c *collection) writeImages(ctx context.Context, rows []int, undecided bool) ([]error, error) {
	faults := make([]error, len(rows))
	decoder := newImageDecoder()
	group, ctx := errgroup.WithContext(ctx)
	var taken atomic.Int64
	for range runtime.GOMAXPROCS(0) {
		group.Go(func() error {
			canvas := newCanvas(c.kind.form())
			for i := int(taken.Add(1)) - 1; i < len(rows) && ctx.Err() == nil; i = int(taken.Add(1)) - 1 {
				faults[i] = decoder.decode(ctx, c.entries[rows[i]].origin().String(), func(picture image.Image, o orientation) error {
					return c.paint(canvas, picture, o, undecided)
				})
				if errors.As(faults[i], new(richer)) {
					return faults[i]
				}
				if _, err := c.file.WriteAt(canvas.item(), int64(rows[i])*int64(c.rowBytes())); err != nil {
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

func (c *collection) paint(canvas *canvas, picture image.Image, o orientation, undecided bool) error {
	depth := depthOf(picture)
	if undecided && depth > c.kind.Depth {
		return richer{depth: depth}
	}
	if err := c.kind.brighten(picture, depth); err != nil {
		return err
	}
	if canvas.paint(picture, o); undecided && canvas.sawColour {
		return richer{channels: 3}
	}
	return nil
}
