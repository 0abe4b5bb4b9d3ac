package nn

import (
	"example.com/abl/plugins/internal/kernel"
	"example.com/abl/plugins/nn/internal/engine"
	"example.com/abl/sdk/items"
	"example.com/abl/sdk/network"
)

// A feeder standardises items for the engine, passes them through any radial layer, and distorts images for training.
type feeder struct {
	set         kernel.Set
	shape       items.Shape
	mean, scale []float32
	xs, ys      []float32 // of each pixel
	canvases    []canvas  // one for each worker
	radial      *radial   // nil without such a layer
}

// A canvas holds one channel of an image, before and after distortion, and all three of one that is turned grey.
type canvas struct {
	plain, warped []float32
	colours       planes
}

func newFeeder(set kernel.Set, model *network.Model, threads int) *feeder {
	f := &feeder{set: set, shape: model.Input, canvases: make([]canvas, threads)}
	f.mean, f.scale = model.Weights[network.InputMean], model.Weights[network.InputScale]
	for i := range kernel.Round(f.area()) {
		f.xs, f.ys = append(f.xs, float32(i%f.shape.Width)), append(f.ys, float32(i/f.shape.Width))
	}
	if model.Centres() > 0 {
		f.radial = newRadial(set, model)
	}
	return f
}

func (f *feeder) area() int { return f.shape.Height * f.shape.Width }

// feed writes an item, as the variation changes it.
func (f *feeder) feed(worker int, file *items.File, row int, change variation, into engine.Input) {
	if f.shape.IsVector() {
		f.feedVector(into.Values, file, row)
		return
	}
	c := &f.canvases[worker]
	if c.plain == nil {
		*c = canvas{plain: kernel.Floats(f.area() + f.shape.Width + 1), warped: kernel.Floats(len(f.xs))}
	}
	if change.grey != nil {
		f.feedGrey(c, file, row, change, into)
		return
	}
	for channel := range f.shape.Channels {
		f.read(c.plain[:f.area()], file, row, channel)
		f.place(into, f.warp(c, change.warp), channel)
	}
}

func (f *feeder) feedGrey(c *canvas, file *items.File, row int, change variation, into engine.Input) {
	f.readPlanes(&c.colours, file, row)
	c.colours.drain(c.plain[:f.area()], change.grey)
	image := f.warp(c, change.warp)
	for channel := range c.colours {
		f.place(into, image, channel)
	}
}

func (f *feeder) readPlanes(into *planes, file *items.File, row int) {
	for channel := range into {
		if into[channel] == nil {
			into[channel] = kernel.Floats(f.area())
		}
		f.read(into[channel], file, row, channel)
	}
}

// warp returns the canvas's plain channel, through the map if there is one.
func (f *feeder) warp(c *canvas, m *kernel.Affine) []float32 {
	if m == nil {
		return c.plain
	}
	f.set.Warp(c.warped, c.plain, f.xs, f.ys, m)
	return c.warped
}

func (f *feeder) feedVector(into []float32, file *items.File, row int) {
	if f.radial == nil {
		f.readVector(into, file, row)
		return
	}
	copy(into, f.radial.outputs(row, func() []float32 {
		item := make([]float32, f.shape.Channels)
		f.readVector(item, file, row)
		return item
	}))
}

func (f *feeder) readVector(into []float32, file *items.File, row int) {
	if file.Type == items.Float32 {
		scaleVector(f, into, file.Floats(row))
	} else {
		scaleVector(f, into, file.Bytes(row))
	}
}

func scaleVector[T byte | float32](f *feeder, into []float32, features []T) {
	for i, value := range features {
		into[i] = (float32(value) - f.mean[i]) * f.scale[i]
	}
}

func (f *feeder) read(into []float32, file *items.File, row, channel int) {
	mean, scale := f.mean[channel], f.scale[channel]
	if file.Type == items.Uint8 {
		f.set.Widen(into, file.Bytes(row)[channel*len(into):][:len(into)], scale, -mean*scale)
		return
	}
	for i, value := range file.Floats(row)[channel*len(into):][:len(into)] {
		into[i] = (value - mean) * scale
	}
}

func (f *feeder) place(into engine.Input, image []float32, channel int) {
	for y := range f.shape.Height {
		dst, src := into.Values[y*into.Row+channel:], image[y*f.shape.Width:][:f.shape.Width]
		if into.Pixel == 1 {
			copy(dst, src)
			continue
		}
		for x, value := range src {
			dst[x*into.Pixel] = value
		}
	}
}
