// Package vectors has arithmetic on rows of numbers, and groups embeddings by their directions.
package vectors

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/blas/blas32"

	"example.com/abl/sdk"
)

// Sum adds values in order. The last bits of gonum's sums depend on where a slice lies in memory.
func Sum[T int | float32 | float64](values []T) (total T) {
	for _, value := range values {
		total += value
	}
	return total
}

// NotFinite reports whether a value is infinite or not a number.
func NotFinite(value float32) bool { return !(math.Abs(float64(value)) <= math.MaxFloat32) }

func vector(values []float32) blas32.Vector {
	return blas32.Vector{N: len(values), Inc: 1, Data: values}
}

// Dot is the dot product, which for rows of Units is their cosine.
func Dot(a, b []float32) float32 { return blas32.Dot(vector(a), vector(b)) }

// normalise scales values to length 1, unless they are all zero.
func normalise(values []float32) {
	if length := blas32.Nrm2(vector(values)); length > 0 {
		blas32.Scal(1/length, vector(values))
	}
}

// Units returns a copy whose rows have length 1, unless they are all zero.
func Units(m sdk.Matrix) sdk.Matrix {
	m.Values = slices.Clone(m.Values)
	for i := range m.Rows() {
		normalise(m.Row(i))
	}
	return m
}

// Pick copies some rows.
func Pick[Index int | int32](m sdk.Matrix, rows []Index) sdk.Matrix {
	picked := sdk.NewMatrix(len(rows), m.Columns)
	for i, row := range rows {
		copy(picked.Row(i), m.Row(int(row)))
	}
	return picked
}

// directions gives the rows as unit vectors seen from their own mean. What they have in common
// must not hide how they differ.
func directions(embeddings sdk.Matrix) [][]float32 {
	units := Units(embeddings)
	mean := make([]float32, units.Columns)
	points := make([][]float32, units.Rows())
	for i := range points {
		points[i] = units.Row(i)
		blas32.Axpy(1/float32(len(points)), vector(points[i]), vector(mean))
	}
	for _, point := range points {
		blas32.Axpy(-1, vector(mean), vector(point))
		normalise(point)
	}
	return points
}
