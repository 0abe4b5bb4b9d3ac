package network

import "example.com/abl/sdk/items"

// The tensors of a radial layer, which are set before training and never change.
// For a standardised item x, and each centre c, it takes
//
//	near = exp(-falloff · |x - c|²)
//	likeness = near + near^RadialPower
//
// and gives weight × likeness + bias, without ReLU. The first term of the likeness carries a
// label far, and the second lets a small region differ from what surrounds it.
const (
	RadialCentres = "radial.centres"
	RadialFalloff = "radial.falloff"
	RadialWeight  = "radial.weight"
	RadialBias    = "radial.bias"
)

// RadialPower is how many times as fast the narrow term of a likeness falls off as the wide one.
const RadialPower = 8

// maxCentres bounds a radial layer, whose making takes time in the cube of their number.
const maxCentres = 2048

// Centres is the width of the radial layer, or 0 without one.
func (d *Description) Centres() int {
	if len(d.Layers) == 0 {
		return 0
	}
	return d.Layers[0].Radial
}

// Fed is the shape of what the first stage reads: an item, or what the radial layer makes of it.
func (d *Description) Fed() items.Shape {
	if d.Centres() > 0 {
		return vector(d.Centres())
	}
	return d.Input
}

// A frozenTensor is one of those that come before the first stage.
type frozenTensor struct {
	name  string
	shape []int
}

func (t frozenTensor) size() int {
	size := 1
	for _, side := range t.shape {
		size *= side
	}
	return size
}

func (d *Description) frozen() []frozenTensor {
	features, centres := d.Input.Channels, d.Centres()
	scaling := []frozenTensor{{InputMean, []int{features}}, {InputScale, []int{features}}}
	if centres == 0 {
		return scaling
	}
	return append(scaling,
		frozenTensor{RadialCentres, []int{centres, features}}, frozenTensor{RadialFalloff, []int{1}},
		frozenTensor{RadialWeight, []int{centres, centres}}, frozenTensor{RadialBias, []int{centres}})
}

// Frozen returns the tensors that come before the first stage, which training leaves alone.
func (m *Model) Frozen() Tensors {
	tensors := Tensors{}
	for _, t := range m.frozen() {
		tensors[t.name] = m.Weights[t.name]
	}
	return tensors
}
