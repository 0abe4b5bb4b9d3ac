package main

import (
	"fmt"

	"example.com/abl/plugins/internal/kernel/basis"
)

// rows writes the kernels that take rows from wherever tables say, and the table of them.
func (w *writer) rows(e extension, transformBy func(transform), moments func(vectors int), mix func()) {
	transforms := ""
	for _, b := range basis.All {
		name := "transform" + b.Name + e.name
		w.function(name, "dst, src *float32, dstPlaces, srcPlaces *int32, tiles, dstDown, dstAcross, srcDown, srcAcross, length int",
			func() { transformBy(transform{w, e, b, map[float32]string{}}) })
		transforms += fmt.Sprintf("%q: %s,\n", b.Name, name)
	}
	for vectors := 1; vectors <= 2; vectors++ {
		w.function(fmt.Sprint("moments", vectors, e.name), "sums, products, a, b *float32, aPlaces, bPlaces *int32, rows int", func() { moments(vectors) })
	}
	w.function("mix"+e.name, "dst, a, b, byA, byB, offset, floor *float32, dstPlaces, aPlaces, bPlaces *int32, rows, n int", mix)
	w.declare("var rows%[1]s = &rowKernels{%[2]d, moments1%[1]s, moments2%[1]s, mix%[1]s, map[string]transformKernel{\n%[3]s}}", e.name, e.lanes, transforms)
}

// moments keeps the sums for so many vectors of columns in registers.
func (w *writer) moments(e extension, vectors int) {
	r := e.register
	w.load("sums", "R8", "products", "R9", "a", "SI", "b", "DI", "aPlaces", "R10", "bPlaces", "R11", "rows", "CX")
	for i := range 2 * vectors {
		w.zero(i)
	}
	w.repeat("row", "CX", func() {
		w.op("MOVLQSX", "(R10)", "AX")
		w.op("MOVLQSX", "(R11)", "BX")
		for v := range vectors {
			w.op("VMOVUPS", e.at(v, "SI")+"(AX*4)", r(7))
			w.op("VADDPS", r(7), r(2*v), r(2*v))
			w.op("VFMADD231PS", e.at(v, "DI")+"(BX*4)", r(7), r(2*v+1))
		}
		w.op("ADDQ", "$4", "R10")
		w.op("ADDQ", "$4", "R11")
	})
	for i := range 2 * vectors {
		total := e.at(i/2, pointers[i%2])
		w.op("VADDPS", total, r(i), r(i))
		w.op("VMOVUPS", r(i), total)
	}
}

func (w *writer) mix(e extension) {
	sum, value, floor := e.register(0), e.register(1), e.register(7)
	w.load("byA", "R11", "byB", "R12", "offset", "R13", "dstPlaces", "R14", "aPlaces", "R15", "bPlaces", "DX", "floor", "AX")
	w.op("VBROADCASTSS", "(AX)", floor)
	w.op("XORQ", "CX", "CX")
	w.label("row")
	for i, side := range [][2]string{{"dst", "R14"}, {"a", "R15"}, {"b", "DX"}} {
		w.load(side[0], "AX")
		w.op("MOVLQSX", fmt.Sprintf("(%s)(CX*4)", side[1]), pointers[i])
		w.op("LEAQ", "(AX)("+pointers[i]+"*4)", pointers[i])
	}
	w.stream(e, func() {
		w.op("VMOVUPS", "(R13)(AX*4)", sum)
		for i := range 2 {
			w.op("VMOVUPS", "("+pointers[1+i]+")(AX*4)", value)
			w.op("VFMADD231PS", "("+pointers[3+i]+")(AX*4)", value, sum)
		}
		w.op("VMAXPS", sum, floor, sum) // in this order it keeps a NaN
		w.op("VMOVUPS", sum, "(R8)(AX*4)")
	})
	w.op("INCQ", "CX")
	w.op("CMPQ", "CX", w.arg("rows"))
	w.op("JLT", "row")
}
