package network

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"

	"example.com/abl/sdk/items"
	"example.com/abl/sdk/mistake"
)

// A Layer is a hidden layer as a user writes it, with one of Conv, Residual, Dense and Radial.
// Stage says exactly what it computes.
type Layer struct {
	Conv     int    `json:"conv,omitempty"`     // channels of a convolution
	Residual int    `json:"residual,omitempty"` // channels of two padded, normalised convolutions with a shortcut round them
	Dense    int    `json:"dense,omitempty"`    // units of a fully connected layer
	Radial   int    `json:"radial,omitempty"`   // centres of a frozen first layer; see RadialCentres
	Kernel   int    `json:"kernel,omitempty"`   // a convolution's side; 3 if zero
	Stride   int    `json:"stride,omitempty"`   // from one of its patches to the next; in a block, of the first convolution
	Pad      bool   `json:"pad,omitempty"`      // surround the input with half a kernel of zeros
	Pool     int    `json:"pool,omitempty"`     // side of the max-pooling after it, cut to the size of the map
	Norm     bool   `json:"norm,omitempty"`     // batch normalisation, after pooling
	Global   Global `json:"global,omitempty"`   // pooling of the whole map, after ReLU
}

// ParseLayers reads a list of layers from a JSON value.
func ParseLayers(value any) ([]Layer, error) {
	text, err := json.Marshal(value)
	if err != nil {
		return nil, mistake.Mark(err)
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	var layers []Layer
	if err := decoder.Decode(&layers); err != nil {
		return nil, mistake.Errorf("%w; write a list such as [{conv: 16, kernel: 3, pad: true, pool: 2}, {dense: 64}]", err)
	}
	return layers, eachLayer(layers, func(_ int, l Layer) error { return l.check() })
}

// eachLayer numbers the layers from 1.
func eachLayer(layers []Layer, visit func(number int, l Layer) error) error {
	if len(layers) > maxLayers {
		return mistake.Errorf("%d layers are too many; the limit is %d", len(layers), maxLayers)
	}
	for i, layer := range layers {
		if err := visit(i+1, layer); err != nil {
			return mistake.Errorf("layer %d: %w", i+1, err)
		}
	}
	return nil
}

func (l Layer) check() error {
	switch width := cmp.Or(l.Conv, l.Residual, l.Dense); {
	case l.Radial < 0 || l.Radial > maxCentres:
		return fmt.Errorf("radial is %d, but must be from 1 to %d", l.Radial, maxCentres)
	case l.Radial > 0 && l != Layer{Radial: l.Radial}:
		return errors.New("radial takes no other key")
	case l.Radial > 0:
		return nil
	case width == 0 || l.Conv != 0 && l.Residual != 0 || l.Dense != 0 && cmp.Or(l.Conv, l.Residual) != 0:
		return errors.New("give one of conv, residual, dense and radial")
	case width < 1 || width > maxWidth:
		return fmt.Errorf("its width is %d, but must be from 1 to %d", width, maxWidth)
	case l.Dense != 0 && l != Layer{Dense: l.Dense}:
		return errors.New("kernel, stride, pad, pool, norm and global belong to conv, not to dense")
	case l.Residual != 0 && l != Layer{Residual: l.Residual, Stride: l.Stride, Global: l.Global}:
		return errors.New("residual takes only stride and global: its convolutions are always 3x3, padded and normalised")
	case l.Kernel < 0 || l.Kernel > maxKernel:
		return fmt.Errorf("kernel is %d, but must be from 1 to %d", l.Kernel, maxKernel)
	case l.Stride < 0 || l.Stride > maxKernel:
		return fmt.Errorf("stride is %d, but must be from 1 to %d", l.Stride, maxKernel)
	case l.Pad && l.Kernel > 0 && l.Kernel%2 == 0:
		return errors.New("pad needs an odd kernel")
	case l.Pool < 0:
		return fmt.Errorf("pool is %d, but must be positive", l.Pool)
	case l.Global != "" && l.Global != GlobalMax && l.Global != GlobalMean:
		return fmt.Errorf("global is %q, but must be %s or %s", l.Global, GlobalMax, GlobalMean)
	}
	return nil
}

// fit returns the stages of a layer that has been checked.
func (l Layer) fit(name string, in items.Shape) ([]Stage, error) {
	switch {
	case l.Dense > 0:
		return []Stage{{Kind: Hidden, Name: name, In: in, Out: vector(l.Dense)}}, nil
	case l.Residual > 0:
		return l.fitBlock(name, in)
	default:
		stage, err := l.fitConvolution(name, in)
		return []Stage{stage}, err
	}
}

func (l Layer) fitBlock(name string, in items.Shape) ([]Stage, error) {
	if l.Residual < in.Channels {
		return nil, fmt.Errorf("a residual block needs at least the %d channels of its input; widen it, or put a conv before it", in.Channels)
	}
	first, err := Layer{Conv: l.Residual, Stride: l.Stride, Pad: true, Norm: true}.fitConvolution(name+"a", in)
	if err != nil {
		return nil, err
	}
	second, err := Layer{Conv: l.Residual, Pad: true, Norm: true, Global: l.Global}.fitConvolution(name+"b", first.Out)
	second.Shortcut = true
	return []Stage{first, second}, err
}

func (l Layer) fitConvolution(name string, in items.Shape) (Stage, error) {
	s := Stage{Kind: Convolution, Name: name, In: in, Kernel: cmp.Or(l.Kernel, 3), Stride: max(l.Stride, 1), Norm: l.Norm, Global: l.Global}
	if l.Pad {
		s.Padding = s.Kernel / 2
	}
	lost := s.Kernel - 2*s.Padding
	if min(in.Height, in.Width) < lost {
		return s, fmt.Errorf("a kernel of %d does not fit its %dx%d input; set pad: true, or remove the layer", s.Kernel, in.Width, in.Height)
	}
	height, width := (in.Height-lost)/s.Stride+1, (in.Width-lost)/s.Stride+1
	if !fits(items.Shape{Channels: l.Conv, Height: height, Width: width}) {
		return s, fmt.Errorf("it makes more than %d values of an item; use fewer channels or smaller images", maxValues)
	}
	s.PoolHeight, s.PoolWidth = min(max(l.Pool, 1), height), min(max(l.Pool, 1), width)
	s.Map = items.Shape{Channels: l.Conv, Height: height / s.PoolHeight, Width: width / s.PoolWidth}
	s.Out = s.Map
	if l.Global != "" {
		s.Out = vector(l.Conv)
	}
	return s, nil
}
