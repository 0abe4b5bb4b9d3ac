//go:build amd64 || arm64

package kernel

import (
	"cmp"
	"slices"
)

// assembly cuts each job into pieces that the generated functions can take. The kernels that
// take little of a step have no AVX-512 form.
type assembly struct {
	Plain        // for kernels that the processor has no function for
	name         string
	tiles        []tiling // widest first
	narrow, wide *sparseKernels
	rows         []*rowKernels // widest first
}

// rowKernels take rows whose length is a multiple of their lanes.
type rowKernels struct {
	lanes              int
	moments1, moments2 func(sums, products, a, b *float32, aPlaces, bPlaces *int32, rows int) // for one vector, and two
	mix                func(dst, a, b, byA, byB, offset, floor *float32, dstPlaces, aPlaces, bPlaces *int32, rows, n int)
	transforms         map[string]transformKernel // by the name of the basis
}

type transformKernel = func(dst, src *float32, dstPlaces, srcPlaces *int32, tiles, dstDown, dstAcross, srcDown, srcAcross, length int)

// A tiling has the functions for a strip of a product's columns.
type tiling struct {
	columns int
	tiles   []tile // tallest first, down to one row
}

type tile struct {
	rows     int
	multiply func(dst, start, a, b *float32, rows, depth *int32, tiles, steps, stride, startStride int)
}

// sparseKernels has a function for each number of vectors, from one up to as many values as AVX2 has registers for.
type sparseKernels struct {
	gather, scatter []sparseKernel
}

type sparseKernel = func(filters, image *float32, vectors *int32, entries, first *entry, ends *int32, lists, room, stride int)

func (s *assembly) Name() string { return s.name }

// Multiply takes B a block of rows at a time, so that each is read from the cache by every tile.
func (s *assembly) Multiply(p Product) {
	const cached, fewest = 6 << 10, 64
	if len(p.Depth) < 2*fewest {
		s.multiplyBlock(&p)
		return
	}
	blocks := max(len(p.Depth)/max(cached/p.Columns, fewest), 1)
	depth, b := p.Depth, p.B
	for block := range blocks {
		from, to := block*len(depth)/blocks, (block+1)*len(depth)/blocks
		p.Depth, p.B = depth[from:to], b[from*p.Columns:]
		s.multiplyBlock(&p)
		p.Bias = nil
	}
}

func (s *assembly) multiplyBlock(p *Product) {
	column := 0
	for _, strip := range s.tiles {
		for ; column+strip.columns <= p.Columns; column += strip.columns {
			multiplyStrip(p, strip.tiles, column)
		}
	}
}

func multiplyStrip(p *Product, tiles []tile, column int) {
	for row := 0; row < len(p.Rows); tiles = tiles[1:] {
		t, left := tiles[0], len(p.Rows)-row
		if t.rows == 6 && left%6 == 2 {
			left -= 6 // two tiles of four rows keep the processor busy, and one of two does not
		}
		if left < t.rows {
			continue
		}
		dst := &p.Dst[row*p.Columns+column]
		start, startStride := dst, p.Columns
		if p.Bias != nil {
			start, startStride = &p.Bias[column], 0
		}
		count := left / t.rows
		t.multiply(dst, start, &p.A[0], &p.B[column], &p.Rows[row], &p.Depth[0], count, len(p.Depth), 4*p.Columns, 4*startStride)
		row += count * t.rows
	}
}

func (s *assembly) Gather(filters, image []float32, lists *Lists, patch *Patch) {
	kernels, vectors := s.sparse(patch)
	sweep(kernels.gather, vectors, filters, image, lists, patch)
}

func (s *assembly) Scatter(filters, image []float32, lists *Lists, patch *Patch) {
	kernels, vectors := s.sparse(patch)
	sweep(kernels.scatter, vectors, filters, image, lists, patch)
}

func (s *assembly) sparse(patch *Patch) (*sparseKernels, []int32) {
	if s.wide != nil && patch.doubles != nil {
		return s.wide, patch.doubles
	}
	return s.narrow, patch.vectors
}

// sweep goes through the lists once for each piece of a patch that fits in the registers.
// The pieces decide in what order a pixel gets its sums, so both widths of vector cut at the same places.
func sweep(kernels []sparseKernel, vectors []int32, filters, image []float32, lists *Lists, patch *Patch) {
	lanes, units := patch.Size()/len(vectors), cmp.Or(len(patch.doubles), len(patch.vectors))
	pieces, perUnit := (len(vectors)+len(kernels)-1)/len(kernels), len(vectors)/units
	for piece := range pieces {
		from, to := piece*units/pieces*perUnit, (piece+1)*units/pieces*perUnit
		kernels[to-from-1](&filters[from*lanes], &image[0], &vectors[from],
			&lists.entries[0], &lists.entries[0], &lists.ends[0], len(lists.ends), 8*lists.room, 4*patch.Size())
	}
}

func (s *assembly) rowsOf(columns int) *rowKernels {
	return s.rows[slices.IndexFunc(s.rows, func(k *rowKernels) bool { return columns%k.lanes == 0 })]
}

func (s *assembly) Transform(t Transform) {
	s.rowsOf(t.Columns).transforms[t.Basis.Name](&t.Dst.Values[0], &t.Src.Values[0], &t.Dst.Places[0], &t.Src.Places[0], len(t.Src.Places),
		4*t.Dst.Down, 4*t.Dst.Across, 4*t.Src.Down, 4*t.Src.Across, 4*t.Columns)
}

func (*assembly) Pool(p Pooling) {
	pool(&p.Dst[0], &p.Src.Values[0], &p.Floor, &p.Src.Places[0], &p.Winners[0], &p.Labels[0], &p.Places[0], len(p.Places), p.Cells, 4*p.Columns)
}

func (s *assembly) Moments(sums, products []float32, a, b Rows) {
	k := s.rowsOf(len(sums))
	for j := 0; j < len(sums); j += 2 * k.lanes {
		moments := k.moments2
		if j+k.lanes == len(sums) {
			moments = k.moments1
		}
		moments(&sums[j], &products[j], &a.Values[j], &b.Values[j], &a.Places[0], &b.Places[0], len(a.Places))
	}
}

func (s *assembly) Mix(m Mixture) {
	s.rowsOf(len(m.Offset)).mix(&m.Dst.Values[0], &m.A.Values[0], &m.B.Values[0], &m.ByA[0], &m.ByB[0], &m.Offset[0], &m.Floor,
		&m.Dst.Places[0], &m.A.Places[0], &m.B.Places[0], len(m.Dst.Places), len(m.Offset))
}

func (*assembly) Gate(values, gates []float32) {
	gate(&values[0], &gates[0], len(values))
}

func (*assembly) Adam(weights, mean, square, gradients []float32, step *AdamStep) {
	floor := float32(tiny)
	adam(&weights[0], &mean[0], &square[0], &gradients[0], &floor, step, len(gradients))
}
