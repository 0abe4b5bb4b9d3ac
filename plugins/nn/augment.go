package nn

import (
	"math"
	"math/rand/v2"
	"slices"

	"example.com/abl/plugins/internal/kernel"
	"example.com/abl/sdk/items"
	"example.com/abl/sdk/network"
)

// A variation changes a training image. The zero value leaves it alone.
type variation struct {
	warp *kernel.Affine
	grey *tint
}

// vary draws a variation that suits the network.
func (p *perceiver) vary(progress float64, random *rand.PCG) variation {
	o, layers := &p.options, p.description.Layers
	if at := slices.IndexFunc(layers, func(l network.Layer) bool { return l.Global == network.GlobalMax }); at >= 0 {
		o = &p.forPictures
		if at == len(layers)-1 {
			o = &p.forScenes
		}
	}
	return variation{o.augment(p.description.Input, progress, random), o.tint(p.description.Input, progress, random)}
}

// augment draws a map about the centre of a training image, or nil to leave it alone.
// Ever fewer images are moved as a cycle goes on, so that the network ends fitted to real ones:
// where position or fine texture matters, moving them all costs accuracy.
func (o *options) augment(shape items.Shape, progress float64, random *rand.PCG) *kernel.Affine {
	const spared = 0.8 // the share left in place at the end of a cycle
	draw := func(most float64) float64 { return most * float64(int64(random.Uint64())) / math.MaxInt64 }
	shift, distort, flip := o.Shift, o.Distort, o.Flip && draw(1) < 0
	if math.Abs(draw(1)) < spared*progress {
		shift, distort = 0, 0
	}
	if shape.IsVector() || shift == 0 && distort == 0 && !flip {
		return nil
	}
	turn, zoom, stretch, shear := draw(distort), 1+draw(distort), draw(distort/2), draw(distort/2)
	xx, xy, yx, yy := zoom+stretch, shear-turn, shear+turn, zoom-stretch
	if flip {
		xx, yx = -xx, -yx
	}
	right, bottom := float64(shape.Width-1), float64(shape.Height-1)
	x := (right-xx*right-xy*bottom)/2 + draw(shift*float64(shape.Width))
	y := (bottom-yx*right-yy*bottom)/2 + draw(shift*float64(shape.Height))
	return &kernel.Affine{
		XX: float32(xx), XY: float32(xy), X: float32(x), YX: float32(yx), YY: float32(yy), Y: float32(y),
		MaxX: float32(right), MaxY: float32(bottom),
	}
}
