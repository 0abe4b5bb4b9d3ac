package main

import (
	"fmt"
	"math"
	"slices"

	"example.com/abl/plugins/internal/kernel/basis"
)

// A transform applies a basis down each tile and then across it. Strides are in bytes.
type transform struct {
	*writer
	extension
	*basis.Basis
	factors map[float32]string // the register that holds each magnitude in the matrix
}

// srcAcross is how far each cell of a row is from the first.
var srcAcross = []string{"", "(R14*1)", "(R14*2)", "(R15*1)", "(R14*4)", "(SI*1)"}

func (t transform) write() {
	rows := pointers[:len(t.Matrix[0])]
	t.loadFactors()
	t.load("srcAcross", "R14")
	t.op("LEAQ", "(R14)(R14*2)", "R15")
	t.op("LEAQ", "(R14)(R14*4)", "SI")
	t.repeat("tile", t.arg("tiles"), func() {
		t.nextPlace("dst", "dstPlaces", "DI")
		t.nextPlace("src", "srcPlaces", rows[0])
		t.load("srcDown", "AX")
		for y := 1; y < len(rows); y++ {
			t.op("LEAQ", "("+rows[y-1]+")(AX*1)", rows[y])
		}
		t.load("dstAcross", "AX", "length", "CX")
		t.label("vector")
		t.vector(rows)
		for _, pointer := range append([]string{"DI"}, rows...) {
			t.op("ADDQ", constant(4*t.lanes), pointer)
		}
		t.op("SUBQ", constant(4*t.lanes), "CX")
		t.op("JNE", "vector")
	})
}

func (t transform) loadFactors() {
	for _, factor := range slices.Concat(t.Matrix...) {
		if size := max(factor, -factor); size != 0 && size != 1 && t.factors[size] == "" {
			t.factors[size] = t.register(8 + len(t.factors))
			t.op("MOVL", fmt.Sprintf("$%#x", math.Float32bits(size)), "AX")
			t.op("VMOVD", "AX", "X0")
			t.op("VBROADCASTSS", "X0", t.factors[size])
		}
	}
}

// nextPlace sets a pointer to a parameter plus the first offset of a table, and drops that offset.
func (t transform) nextPlace(base, table, pointer string) {
	t.load(base, "AX", table, "BX")
	t.op("MOVLQSX", "(BX)", pointer)
	t.op("LEAQ", "(AX)("+pointer+"*4)", pointer)
	t.op("ADDQ", "$4", t.arg(table))
}

// vector takes BX down the rows that it writes, and DX across each.
func (t transform) vector(rows []string) {
	t.op("MOVQ", "DI", "BX")
	for _, down := range t.Matrix {
		for x := range rows {
			t.combine(down, x, func(y int) string { return "(" + rows[y] + ")" + srcAcross[x] })
		}
		t.op("MOVQ", "BX", "DX")
		for _, across := range t.Matrix {
			t.combine(across, 7, t.register)
			if t.Adds {
				t.op("VADDPS", "(DX)", t.register(7), t.register(7))
			}
			t.op("VMOVUPS", t.register(7), "(DX)")
			t.op("ADDQ", "AX", "DX")
		}
		t.op("ADDQ", t.arg("dstDown"), "BX")
	}
}

// terms lists the factors that are not zero, starting with one that needs no arithmetic if there is one.
func terms(factors []float32) (order []int) {
	for i, factor := range factors {
		switch {
		case i == slices.Index(factors, 1):
			order = slices.Insert(order, 0, i)
		case factor != 0:
			order = append(order, i)
		}
	}
	return order
}

// combine makes a weighted sum.
func (t transform) combine(factors []float32, into int, value func(int) string) {
	result := t.register(into)
	if !slices.Contains(factors, 1) {
		t.zero(into)
	}
	for term, i := range terms(factors) {
		switch factor := factors[i]; {
		case factor == 1 && term == 0:
			t.op("VMOVUPS", value(i), result)
		case factor == 1:
			t.op("VADDPS", value(i), result, result)
		case factor == -1:
			t.op("VSUBPS", value(i), result, result)
		case factor > 0:
			t.op("VFMADD231PS", value(i), t.factors[factor], result)
		default:
			t.op("VFNMADD231PS", value(i), t.factors[-factor], result)
		}
	}
}
