package kernel

import "math"

// Plain is the reference, and what processors without assembly run.
type Plain struct{}

// Name implements Set.
func (Plain) Name() string { return "plain" }

// Multiply implements Set.
func (Plain) Multiply(p Product) {
	for i, row := range p.Rows {
		dst := p.Dst[i*p.Columns:][:p.Columns]
		copy(dst, p.Bias)
		for j := 0; j < p.Columns; j += Lanes {
			multiplyVector((*vector)(dst[j:]), p.A[row:], p.B[j:], p.Depth, p.Columns)
		}
	}
}

type vector = [Lanes]float32

// multiplyVector names each sum so that the compiler keeps it in a register.
func multiplyVector(dst *vector, a, b []float32, depth []int32, stride int) {
	s0, s1, s2, s3, s4, s5, s6, s7 := dst[0], dst[1], dst[2], dst[3], dst[4], dst[5], dst[6], dst[7]
	for k, offset := range depth {
		x, v := a[offset], (*vector)(b[k*stride:])
		s0, s1, s2, s3 = s0+x*v[0], s1+x*v[1], s2+x*v[2], s3+x*v[3]
		s4, s5, s6, s7 = s4+x*v[4], s5+x*v[5], s6+x*v[6], s7+x*v[7]
	}
	*dst = vector{s0, s1, s2, s3, s4, s5, s6, s7}
}

// Transform implements Set.
func (Plain) Transform(t Transform) {
	for tile, place := range t.Src.Places {
		for j := 0; j < t.Columns; j += Lanes {
			transformVector(&t, t.Dst.Values[int(t.Dst.Places[tile])+j:], t.Src.Values[int(place)+j:])
		}
	}
}

func transformVector(t *Transform, dst, src []float32) {
	const longest = 6
	for y, down := range t.Basis.Matrix {
		var row [longest * Lanes]float32
		for x := range down {
			combine((*vector)(row[x*Lanes:]), down, src[x*t.Src.Across:], t.Src.Down)
		}
		for x, across := range t.Basis.Matrix {
			cell := (*vector)(dst[y*t.Dst.Down+x*t.Dst.Across:])
			if !t.Basis.Adds {
				*cell = vector{}
			}
			combine(cell, across, row[:], Lanes)
		}
	}
}

// combine adds a weighted sum of vectors that lie a stride apart.
func combine(dst *vector, factors, src []float32, stride int) {
	for i, factor := range factors {
		if factor != 0 {
			addScaled(dst, (*vector)(src[i*stride:]), factor)
		}
	}
}

// Pool implements Set.
func (Plain) Pool(p Pooling) {
	for window, place := range p.Places {
		best, winners := p.Dst[place:][:p.Columns], p.Winners[place:][:p.Columns]
		for j := range best {
			best[j], winners[j] = p.Floor, -1
		}
		for row := window * p.Cells; row < (window+1)*p.Cells; row++ {
			for j, value := range p.Src.Values[p.Src.Places[row]:][:p.Columns] {
				if value > best[j] {
					best[j], winners[j] = value, p.Labels[row]
				}
			}
		}
	}
}

// Collect implements Set.
func (Plain) Collect(into *Lists, c Collection) {
	into.reset(len(c.Sums), len(c.Places))
	for column := range c.Sums {
		end := column * into.room
		for _, place := range c.Places {
			e := entry{c.Winners[int(place)+column], c.Gradients[int(place)+column]}
			if e.offset >= 0 && e.value != 0 {
				into.entries[end] = e
				c.Sums[column] += e.value
				end++
			}
		}
		into.ends[column] = int32(end)
	}
}

// Gather implements Set.
func (Plain) Gather(filters, image []float32, lists *Lists, patch *Patch) {
	eachVector(filters, image, lists, patch, addScaled)
}

// Scatter implements Set.
func (Plain) Scatter(filters, image []float32, lists *Lists, patch *Patch) {
	eachVector(filters, image, lists, patch, func(filter, pixels *vector, value float32) {
		addScaled(pixels, filter, value)
	})
}

func eachVector(filters, image []float32, lists *Lists, patch *Patch, visit func(filter, pixels *vector, value float32)) {
	for i, end := range lists.ends {
		filter := filters[i*patch.Size():]
		for _, e := range lists.entries[i*lists.room : end] {
			for v, offset := range patch.vectors {
				visit((*vector)(filter[v*Lanes:]), (*vector)(image[e.offset+offset:]), e.value)
			}
		}
	}
}

func addScaled(dst, src *vector, scale float32) {
	for i, value := range src {
		dst[i] += scale * value
	}
}

// Moments implements Set.
func (Plain) Moments(sums, products []float32, a, b Rows) {
	for i, place := range a.Places {
		other := b.Values[b.Places[i]:]
		for j, value := range a.Values[place:][:len(sums)] {
			sums[j] += value
			products[j] += value * other[j]
		}
	}
}

// Mix implements Set.
func (Plain) Mix(m Mixture) {
	for i, place := range m.Dst.Places {
		dst, a, b := m.Dst.Values[place:], m.A.Values[m.A.Places[i]:], m.B.Values[m.B.Places[i]:]
		for j, offset := range m.Offset {
			dst[j] = max(m.Floor, offset+m.ByA[j]*a[j]+m.ByB[j]*b[j])
		}
	}
}

// Gate implements Set.
func (Plain) Gate(values, gates []float32) {
	for i := range values {
		if gates[i] <= 0 {
			values[i] = 0
		}
	}
}

// Transpose implements Set.
func (Plain) Transpose(dst, src []float32, rows, columns int) {
	for i := range rows {
		for j, value := range src[i*columns:][:columns] {
			dst[j*rows+i] = value
		}
	}
}

// Adam implements Set.
func (Plain) Adam(weights, mean, square, gradients []float32, step *AdamStep) {
	for i, gradient := range gradients {
		mean[i] = step.Beta1*mean[i] + step.Gain1*gradient
		if -tiny < mean[i] && mean[i] < tiny {
			mean[i] = 0
		}
		square[i] = max(step.Beta2*square[i]+step.Gain2*gradient*gradient, tiny)
		root := float32(math.Sqrt(float64(square[i])))
		weights[i] = step.Keep*weights[i] - step.Rate*(mean[i]/(root+step.Epsilon))
	}
}

// Widen implements Set.
func (Plain) Widen(dst []float32, src []byte, scale, offset float32) {
	for i, value := range src {
		dst[i] = float32(value)*scale + offset
	}
}

// Warp implements Set.
func (Plain) Warp(dst, src, xs, ys []float32, m *Affine) {
	width := int(m.MaxX) + 1
	between := func(a, b, share float32) float32 { return a + (b-a)*share }
	for i := range dst {
		x := min(max(m.XX*xs[i]+m.XY*ys[i]+m.X, 0), m.MaxX)
		y := min(max(m.YX*xs[i]+m.YY*ys[i]+m.Y, 0), m.MaxY)
		left, top := int(x), int(y)
		corner, across := src[top*width+left:], x-float32(left)
		upper := between(corner[0], corner[1], across)
		lower := between(corner[width], corner[width+1], across)
		dst[i] = between(upper, lower, y-float32(top))
	}
}
