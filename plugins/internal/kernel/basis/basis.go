// Package basis holds the matrices of Winograd's method for 3x3 filters (Lavin and Gray, 2016),
// for package kernel and for the generator of its assembly.
package basis

import "strconv"

// A Basis takes a square of cells X to Matrix · X · Matrixᵀ.
type Basis struct {
	Name   string
	Matrix [][]float32
	Adds   bool // to its destination, because the squares there overlap
}

// A Method makes a square of Side x Side outputs as Out(Filter(weights) ⊙ In(inputs)).
// Gradients go back through the transposes.
type Method struct {
	Side                        int
	In, Filter, Out             *Basis
	InBack, FilterBack, OutBack *Basis
}

// Two takes 16 multiplications in place of 36.
var Two = newMethod(
	[][]float32{{1, 0, -1, 0}, {0, 1, 1, 0}, {0, -1, 1, 0}, {0, 1, 0, -1}},
	[][]float32{{1, 0, 0}, {0.5, 0.5, 0.5}, {0.5, -0.5, 0.5}, {0, 0, 1}},
	[][]float32{{1, 1, 1, 0}, {0, 1, -1, -1}},
)

// Four takes 36 in place of 144, and loses about a digit to rounding.
var Four = newMethod(
	[][]float32{
		{4, 0, -5, 0, 1, 0}, {0, -4, -4, 1, 1, 0}, {0, 4, -4, -1, 1, 0},
		{0, -2, -1, 2, 1, 0}, {0, 2, -1, -2, 1, 0}, {0, 4, 0, -5, 0, 1},
	},
	[][]float32{
		{1. / 4, 0, 0}, {-1. / 6, -1. / 6, -1. / 6}, {-1. / 6, 1. / 6, -1. / 6},
		{1. / 24, 1. / 12, 1. / 6}, {1. / 24, -1. / 12, 1. / 6}, {0, 0, 1},
	},
	[][]float32{{1, 1, 1, 1, 1, 0}, {0, 1, -1, 2, -2, 0}, {0, 1, 1, 4, 4, 0}, {0, 1, -1, 8, -8, 1}},
)

// All lists the bases of both methods.
var All = append(Two.bases(), Four.bases()...)

func newMethod(in, filter, out [][]float32) *Method {
	named := func(name string, matrix [][]float32) *Basis {
		return &Basis{Name: name + strconv.Itoa(len(out)), Matrix: matrix}
	}
	m := &Method{
		Side: len(out), In: named("In", in), Filter: named("Filter", filter), Out: named("Out", out),
		InBack: named("InBack", transpose(in)), FilterBack: named("FilterBack", transpose(filter)), OutBack: named("OutBack", transpose(out)),
	}
	m.InBack.Adds = true
	return m
}

func transpose(matrix [][]float32) [][]float32 {
	turned := make([][]float32, len(matrix[0]))
	for _, row := range matrix {
		for x, value := range row {
			turned[x] = append(turned[x], value)
		}
	}
	return turned
}

func (m *Method) bases() []*Basis {
	return []*Basis{m.In, m.Filter, m.Out, m.InBack, m.FilterBack, m.OutBack}
}

// Cells is the number of multiplications for a square.
func (m *Method) Cells() int { return (m.Side + 2) * (m.Side + 2) }

// Shared is the cell that Out adds to every output, and so can carry a bias.
func (m *Method) Shared() int { return m.Side + 3 }
