package main

import "fmt"

// This file has the kernels that take rows from wherever tables say, in AVX2 alone.

// moments keeps the sums for one vector of columns in registers.
func (w *writer) moments() {
	w.function("moments", "sums, products, a, b *float32, aPlaces, bPlaces *int32, rows int", func() {
		w.load("sums", "R8", "products", "R9", "a", "SI", "b", "DI", "aPlaces", "R10", "bPlaces", "R11", "rows", "CX")
		w.op("VXORPS", "Y0", "Y0", "Y0")
		w.op("VXORPS", "Y1", "Y1", "Y1")
		w.repeat("row", "CX", func() {
			w.op("MOVLQSX", "(R10)", "AX")
			w.op("MOVLQSX", "(R11)", "BX")
			w.op("VMOVUPS", "(SI)(AX*4)", "Y2")
			w.op("VADDPS", "Y2", "Y0", "Y0")
			w.op("VFMADD231PS", "(DI)(BX*4)", "Y2", "Y1")
			w.op("ADDQ", "$4", "R10")
			w.op("ADDQ", "$4", "R11")
		})
		for i, total := range []string{"(R8)", "(R9)"} {
			w.op("VADDPS", total, avx2.register(i), "Y2")
			w.op("VMOVUPS", "Y2", total)
		}
	})
}

func (w *writer) mix() {
	w.function("mix", "dst, a, b, byA, byB, offset, floor *float32, dstPlaces, aPlaces, bPlaces *int32, rows, n int", func() {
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
