// Package kernel holds the inner loops of training: in plain Go, which defines them, and in
// assembly. The assembly checks no bounds, so callers are also tested on the plain version.
//
// Every kernel works lane by lane and adds in a fixed order. A result therefore depends neither
// on how the work is split nor on the width of the vectors.
package kernel

import (
	"math"
	"unsafe"

	"example.com/abl/plugins/internal/kernel/basis"
)

//go:generate go run ./gen

// Lanes divides the length of every row that a kernel works on.
const Lanes = 8

// Round rounds n up to whole vectors.
func Round(n int) int { return (n + Lanes - 1) / Lanes * Lanes }

// Floats returns n zeros that start on a cache line.
func Floats(n int) []float32 {
	const line = 16
	room := make([]float32, n+line)
	skip := int(-uintptr(unsafe.Pointer(&room[0])) / 4 % line)
	return room[skip : skip+n : skip+n]
}

// A Set is the kernels for one kind of processor.
type Set interface {
	Name() string
	Multiply(p Product)
	Transform(t Transform)
	Pool(p Pooling)
	Collect(into *Lists, c Collection)
	// Gather adds to each filter the patches of the image that its list names, times their values.
	Gather(filters, image []float32, lists *Lists, patch *Patch)
	// Scatter adds each filter to the patches of the image that its list names, times their values.
	Scatter(filters, image []float32, lists *Lists, patch *Patch)
	// Moments adds up each column of a in sums, and its products with that column of b in products.
	Moments(sums, products []float32, a, b Rows)
	Mix(m Mixture)
	// Gate zeroes the values whose gate is zero or less.
	Gate(values, gates []float32)
	// Transpose turns a matrix whose sides are both whole vectors.
	Transpose(dst, src []float32, rows, columns int)
	// Adam updates as many weights, and their two moments, as there are gradients.
	Adam(weights, mean, square, gradients []float32, step *AdamStep)
	// Widen sets dst to src*scale + offset. It takes any length.
	Widen(dst []float32, src []byte, scale, offset float32)
	// Warp samples src bilinearly where the map sends each point (xs[i], ys[i]).
	// src needs a spare row and one more value after the image.
	Warp(dst, src, xs, ys []float32, m *Affine)
}

// A Product is a matrix product whose left side is read through two tables of offsets, so that
// it can be a matrix, its transpose, or the patches of an image:
//
//	Dst[i][j] = Bias[j] + Σₖ A[Rows[i]+Depth[k]] · B[k][j]
//
// Without a Bias, the product is added to Dst.
type Product struct {
	Dst, Bias, A, B []float32
	Rows, Depth     []int32
	Columns         int // of Dst, Bias and B
}

// Rows is a matrix whose rows lie anywhere.
type Rows struct {
	Values []float32
	Places []int32 // where each row starts
}

// Tiles are squares of cells. A cell is a row of values.
type Tiles struct {
	Values       []float32
	Places       []int32 // where each tile starts
	Down, Across int     // from a cell to the next
}

// Cell returns the values from the i-th cell on, where the cells are evenly spaced.
func (t Tiles) Cell(i int) []float32 { return t.Values[i*t.Across:] }

// First returns the first n tiles.
func (t Tiles) First(n int) Tiles {
	t.Places = t.Places[:n]
	return t
}

// A Transform changes the basis of each tile of Src.
type Transform struct {
	Basis    *basis.Basis
	Dst, Src Tiles
	Columns  int // in a cell
}

// A Pooling takes the maximum, and at least Floor, of each window of Cells consecutive rows.
type Pooling struct {
	Src     Rows
	Labels  []int32 // one for each row of Src
	Dst     []float32
	Winners []int32 // like Dst: the label of the first row to reach a maximum above Floor, or -1
	Places  []int32 // where each window's row starts in Dst
	Cells   int
	Columns int
	Floor   float32
}

// A Mixture is a weighted sum of two matrices, with as many columns as Offset. Dst may be A or B.
//
//	Dst[i][j] = max(Floor, Offset[j] + ByA[j]·A[i][j] + ByB[j]·B[i][j])
type Mixture struct {
	Dst, A, B        Rows
	ByA, ByB, Offset []float32
	Floor            float32
}

// NoFloor is a Floor that changes nothing.
var NoFloor = float32(math.Inf(-1))

// An AdamStep holds the constants of one update, bias corrections included:
//
//	mean   = Beta1·mean + Gain1·gradient
//	square = Beta2·square + Gain2·gradient²
//	weight = Keep·weight - Rate·mean/(√square + Epsilon)
type AdamStep struct {
	Beta1, Gain1, Beta2, Gain2, Keep, Rate, Epsilon float32
}

// tiny is where Adam's moments stop decaying, short of the denormals that slow many processors.
const tiny = 1e-25

// An Affine maps (x, y) to (XX·x + XY·y + X, YX·x + YY·y + Y), clamped to an image.
type Affine struct {
	XX, XY, X, YX, YY, Y float32
	MaxX, MaxY           float32 // the image's width and height, less one
}

var (
	one     = []float32{1}
	nowhere [256]int32
)

// AddRows adds every row of src to dst, which is as long as a row.
func AddRows(set Set, dst, src []float32) {
	for len(src) > 0 {
		rows := min(len(src)/len(dst), len(nowhere))
		set.Multiply(Product{Dst: dst, A: one, B: src, Rows: nowhere[:1], Depth: nowhere[:rows], Columns: len(dst)})
		src = src[rows*len(dst):]
	}
}

// Strides is a table of n offsets, evenly spaced from 0.
func Strides(n, stride int) []int32 {
	offsets := make([]int32, n)
	for i := range offsets {
		offsets[i] = int32(i * stride)
	}
	return offsets
}
