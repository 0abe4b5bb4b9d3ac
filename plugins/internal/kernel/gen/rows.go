package main

import "fmt"

// This file has the kernels that take rows from wherever tables say, in AVX2 alone.

// moments keeps the sums for so many vectors of columns in registers.
func (w *writer) moments(vectors int) {
	y := avx2.register
	w.function(fmt.Sprint("moments", vectors), momentsParameters, func() {
		w.load("sums", "R8", "products", "R9", "a", "SI", "b", "DI", "aPlaces", "R10", "bPlaces", "R11", "rows", "CX")
		for i := range 2 * vectors {
			w.op("VXORPS", y(i), y(i), y(i))
		}
		w.repeat("row", "CX", func() {
			w.op("MOVLQSX", "(R10)", "AX")
			w.op("MOVLQSX", "(R11)", "BX")
			for v := range vectors {
				w.op("VMOVUPS", avx2.at(v, "SI")+"(AX*4)", "Y7")
				w.op("VADDPS", "Y7", y(2*v), y(2*v))
				w.op("VFMADD231PS", avx2.at(v, "DI")+"(BX*4)", "Y7", y(2*v+1))
			}
			w.op("ADDQ", "$4", "R10")
			w.op("ADDQ", "$4", "R11")
		})
		for i := range 2 * vectors {
			total := avx2.at(i/2, pointers[i%2])
			w.op("VADDPS", total, y(i), y(i))
			w.op("VMOVUPS", y(i), total)
		}
	})
}

func (w *writer) mix() {
	w.function("mix", mixParameters, func() {
		w.load("byA", "R11", "byB", "R12", "offset", "R13", "dstPlaces", "R14", "aPlaces", "R15", "bPlaces", "DX", "floor", "AX")
		w.op("VBROADCASTSS", "(AX)", "Y7")
		w.op("XORQ", "CX", "CX")
		w.label("row")
		for i, side := range [][2]string{{"dst", "R14"}, {"a", "R15"}, {"b", "DX"}} {
			w.load(side[0], "AX")
			w.op("MOVLQSX", fmt.Sprintf("(%s)(CX*4)", side[1]), pointers[i])
			w.op("LEAQ", "(AX)("+pointers[i]+"*4)", pointers[i])
		}
		w.stream(func() {
			w.op("VMOVUPS", "(R13)(AX*4)", "Y0")
			for i := range 2 {
				w.op("VMOVUPS", "("+pointers[1+i]+")(AX*4)", "Y1")
				w.op("VFMADD231PS", "("+pointers[3+i]+")(AX*4)", "Y1", "Y0")
			}
			w.op("VMAXPS", "Y0", "Y7", "Y0") // in this order it keeps a NaN
			w.op("VMOVUPS", "Y0", "(R8)(AX*4)")
		})
		w.op("INCQ", "CX")
		w.op("CMPQ", "CX", w.arg("rows"))
		w.op("JLT", "row")
	})
}
