package main

// This file has the kernels that stream through memory, in AVX2 alone.

// The parameters of the functions that both processors have.
const (
	poolParameters = "dst, src, floor *float32, rows, winners, labels, places *int32, windows, cells, stride int"
	gateParameters = "values, gates *float32, n int"
	adamParameters = "weights, mean, square, gradients, floor *float32, step *AdamStep, n int"
)

var adamFields = []string{"Beta1", "Gain1", "Beta2", "Gain2", "Keep", "Rate", "Epsilon"}

// Predicates of VCMPPS.
const (
	notEqual       = "$4"
	notLess        = "$5"
	notLessOrEqual = "$6"
	greater        = "$14"
)

// stream runs a body for AX at each vector, up to the parameter n.
func (w *writer) stream(e extension, body func()) {
	w.op("XORQ", "AX", "AX")
	w.label("vector")
	body()
	w.op("ADDQ", constant(e.lanes), "AX")
	w.op("CMPQ", "AX", w.arg("n"))
	w.op("JLT", "vector")
}

// broadcast fills registers from Y8 up with fields of a struct, and returns them by name.
func (w *writer) broadcast(parameter, structure string, fields ...string) map[string]string {
	registers := map[string]string{}
	w.load(parameter, "AX")
	for i, field := range fields {
		registers[field] = avx2.register(8 + i)
		w.op("VBROADCASTSS", structure+"_"+field+"(AX)", registers[field])
	}
	return registers
}

func (w *writer) pool() {
	w.function("pool", poolParameters, func() {
		w.load("dst", "DI", "src", "SI", "winners", "R8", "labels", "R9", "places", "R10", "cells", "R11", "stride", "R12", "windows", "R13", "rows", "R14", "floor", "AX")
		w.op("VBROADCASTSS", "(AX)", "Y7")
		w.repeat("window", "R13", func() {
			w.op("MOVLQSX", "(R10)", "DX")
			w.op("XORQ", "CX", "CX")
			w.label("vector")
			w.op("LEAQ", "(SI)(CX*1)", "BX")
			w.poolVector()
			w.op("VMOVUPS", "Y0", "(DI)(DX*4)")
			w.op("VMOVUPS", "Y1", "(R8)(DX*4)")
			w.op("ADDQ", "$8", "DX")
			w.op("ADDQ", "$32", "CX")
			w.op("CMPQ", "CX", "R12")
			w.op("JLT", "vector")
			w.op("LEAQ", "(R14)(R11*4)", "R14")
			w.op("LEAQ", "(R9)(R11*4)", "R9")
			w.op("ADDQ", "$4", "R10")
		})
	})
}

// poolVector goes through one window's rows, at their offsets from BX, and leaves the maxima in Y0 and their labels in Y1.
func (w *writer) poolVector() {
	w.op("VMOVAPS", "Y7", "Y0")
	w.op("VPCMPEQD", "Y1", "Y1", "Y1")
	w.op("XORQ", "AX", "AX")
	w.label("cell")
	w.op("MOVLQSX", "(R14)(AX*4)", "R15")
	w.op("VMOVUPS", "(BX)(R15*4)", "Y2")
	w.op("VBROADCASTSS", "(R9)(AX*4)", "Y3")
	w.op("VCMPPS", greater, "Y0", "Y2", "Y4")
	w.op("VMAXPS", "Y0", "Y2", "Y0")
	w.op("VBLENDVPS", "Y4", "Y3", "Y1", "Y1")
	w.op("INCQ", "AX")
	w.op("CMPQ", "AX", "R11")
	w.op("JLT", "cell")
}

func (w *writer) gate() {
	w.function("gate", gateParameters, func() {
		w.load("values", "DI", "gates", "SI")
		w.op("VXORPS", "Y0", "Y0", "Y0")
		w.stream(avx2, func() {
			w.op("VMOVUPS", "(SI)(AX*4)", "Y1")
			w.op("VCMPPS", notLessOrEqual, "Y0", "Y1", "Y1")
			w.op("VANDPS", "(DI)(AX*4)", "Y1", "Y1")
			w.op("VMOVUPS", "Y1", "(DI)(AX*4)")
		})
	})
}

// transpose turns a row of 8x8 blocks. Loading by halves saves one of the three rounds of shuffles.
func (w *writer) transpose() {
	y := avx2.register
	w.function("transpose", "dst, src *float32, blocks, dstStride, srcStride int", func() {
		w.load("dst", "DI", "src", "SI", "blocks", "CX", "dstStride", "R8", "srcStride", "R9")
		w.repeat("block", "CX", func() {
			for range 2 {
				w.op("MOVQ", "SI", "AX")
				for row := range 4 {
					w.op("VBROADCASTF128", "(AX)", y(row))
					w.op("VINSERTF128", "$1", "(AX)(R9*4)", y(row), y(row))
					w.op("ADDQ", "R9", "AX")
				}
				w.op("VUNPCKLPS", "Y1", "Y0", "Y4")
				w.op("VUNPCKLPS", "Y3", "Y2", "Y5")
				w.op("VUNPCKHPS", "Y1", "Y0", "Y6")
				w.op("VUNPCKHPS", "Y3", "Y2", "Y7")
				for column := range 4 {
					pair := 4 + column/2*2
					w.op([]string{"VUNPCKLPD", "VUNPCKHPD"}[column%2], y(pair+1), y(pair), "Y0")
					w.op("VMOVUPS", "Y0", "(DI)")
					w.op("ADDQ", "R8", "DI")
				}
				w.op("ADDQ", "$16", "SI")
			}
		})
	})
}

func (w *writer) adam() {
	const weights, mean, square = "(DI)(AX*4)", "(R8)(AX*4)", "(R9)(AX*4)"
	w.function("adam", adamParameters, func() {
		step := w.broadcast("step", "AdamStep", adamFields...)
		w.load("weights", "DI", "mean", "R8", "square", "R9", "gradients", "SI", "floor", "AX")
		w.op("VBROADCASTSS", "(AX)", "Y7")
		w.op("VPCMPEQD", "Y6", "Y6", "Y6")
		w.op("VPSRLD", "$1", "Y6", "Y6") // all but the sign
		w.stream(avx2, func() {
			w.op("VMOVUPS", "(SI)(AX*4)", "Y0")
			w.op("VMULPS", mean, step["Beta1"], "Y1")
			w.op("VFMADD231PS", "Y0", step["Gain1"], "Y1")
			w.op("VANDPS", "Y6", "Y1", "Y3")
			w.op("VCMPPS", notLess, "Y7", "Y3", "Y3")
			w.op("VANDPS", "Y3", "Y1", "Y1")
			w.op("VMOVUPS", "Y1", mean)
			w.op("VMULPS", square, step["Beta2"], "Y2")
			w.op("VMULPS", "Y0", step["Gain2"], "Y3")
			w.op("VFMADD231PS", "Y0", "Y3", "Y2")
			w.op("VMAXPS", "Y2", "Y7", "Y2")
			w.op("VMOVUPS", "Y2", square)
			w.op("VSQRTPS", "Y2", "Y2")
			w.op("VADDPS", step["Epsilon"], "Y2", "Y2")
			w.op("VDIVPS", "Y2", "Y1", "Y1")
			w.op("VMULPS", weights, step["Keep"], "Y0")
			w.op("VFNMADD231PS", "Y1", step["Rate"], "Y0")
			w.op("VMOVUPS", "Y0", weights)
		})
	})
}

func (w *writer) widen() {
	w.function("widen", "dst, scale, offset *float32, src *byte, n int", func() {
		w.load("dst", "DI", "src", "SI", "scale", "AX", "offset", "BX")
		w.op("VBROADCASTSS", "(AX)", "Y1")
		w.op("VBROADCASTSS", "(BX)", "Y2")
		w.stream(avx2, func() {
			w.op("VPMOVZXBD", "(SI)(AX*1)", "Y0")
			w.op("VCVTDQ2PS", "Y0", "Y0")
			w.op("VFMADD213PS", "Y2", "Y1", "Y0")
			w.op("VMOVUPS", "Y0", "(DI)(AX*4)")
		})
	})
}

func (w *writer) warp() {
	w.function("warp", "dst, src, xs, ys *float32, m *Affine, width, n int", func() {
		m := w.broadcast("m", "Affine", "XX", "XY", "X", "YX", "YY", "Y", "MaxX", "MaxY")
		w.load("dst", "DI", "src", "SI", "xs", "R8", "ys", "R9", "width", "BX")
		w.op("LEAQ", "(SI)(BX*4)", "DX")
		w.stream(avx2, func() {
			w.coordinate(m["XX"], m["XY"], m["X"], m["MaxX"], "Y0", "Y2")
			w.coordinate(m["YX"], m["YY"], m["Y"], m["MaxY"], "Y1", "Y3")
			w.op("VMOVD", "BX", "X4")
			w.op("VPBROADCASTD", "X4", "Y4")
			w.op("VPMULLD", "Y4", "Y3", "Y3")
			w.op("VPADDD", "Y3", "Y2", "Y2")
			w.op("VPERMQ", "$0xD8", "Y2", "Y2") // the order that the shuffles in sampleRow undo
			w.op("VEXTRACTI128", "$1", "Y2", "X3")
			w.sampleRow("SI", "Y6")
			w.sampleRow("DX", "Y7")
			w.op("VSUBPS", "Y6", "Y7", "Y7")
			w.op("VFMADD231PS", "Y7", "Y1", "Y6")
			w.op("VMOVUPS", "Y6", "(DI)(AX*4)")
		})
	})
}

// coordinate maps eight points along one axis, and splits the results into pixel and fraction.
func (w *writer) coordinate(byX, byY, offset, most, fraction, pixel string) {
	w.op("VMOVAPS", offset, fraction)
	w.op("VFMADD231PS", "(R8)(AX*4)", byX, fraction)
	w.op("VFMADD231PS", "(R9)(AX*4)", byY, fraction)
	w.op("VXORPS", "Y4", "Y4", "Y4")
	w.op("VMAXPS", "Y4", fraction, fraction)
	w.op("VMINPS", most, fraction, fraction)
	w.op("VCVTTPS2DQ", fraction, pixel)
	w.op("VCVTDQ2PS", pixel, "Y4")
	w.op("VSUBPS", "Y4", fraction, fraction)
}

// sampleRow fetches neighbouring pixels as one double, at the offsets in X2 and X3, and mixes them by Y0.
func (w *writer) sampleRow(row, result string) {
	for _, half := range [][2]string{{"X2", "Y4"}, {"X3", "Y5"}} {
		w.op("VPCMPEQD", result, result, result)
		w.op("VXORPS", half[1], half[1], half[1])
		w.op("VGATHERDPD", result, "("+row+")("+half[0]+"*4)", half[1])
	}
	w.op("VSHUFPS", "$0x88", "Y5", "Y4", result)
	w.op("VSHUFPS", "$0xDD", "Y5", "Y4", "Y4")
	w.op("VSUBPS", result, "Y4", "Y4")
	w.op("VFMADD231PS", "Y4", "Y0", result)
}
