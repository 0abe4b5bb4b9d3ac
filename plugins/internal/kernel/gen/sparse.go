package main

import "fmt"

// sparse writes gather and scatter for each number of vectors, and the table of them.
func (w *writer) sparse(e extension, gather, scatter func(piece)) {
	const parameters = "filters, image *float32, vectors *int32, entries, first *entry, ends *int32, lists, room, stride int"
	var gathers, scatters string
	for vectors := 1; vectors*e.lanes <= len(pointers)*avx2.lanes; vectors++ {
		suffix := fmt.Sprint(vectors, e.name)
		w.function("gather"+suffix, parameters, func() { gather(piece{w, e, vectors}) })
		w.function("scatter"+suffix, parameters, func() { scatter(piece{w, e, vectors}) })
		gathers += "gather" + suffix + ","
		scatters += "scatter" + suffix + ","
	}
	w.declare("var sparse%s = &sparseKernels{\n[]sparseKernel{%s},\n[]sparseKernel{%s},\n}", e.name, gathers, scatters)
}

// A piece is as much of a filter as stays in registers while its list is read.
type piece struct {
	*writer
	extension
	vectors int
}

func (p piece) value() string { return p.register(15) }

func (p piece) gather() {
	p.eachList(func() {
		p.eachEntry(func(filter, pixels string) { p.op("VFMADD231PS", pixels, p.value(), filter) })
		for i := range p.vectors {
			p.op("VMOVUPS", p.register(i), p.at(i, "DX"))
		}
	})
}

func (p piece) scatter() {
	p.eachList(func() {
		p.eachEntry(func(filter, pixels string) {
			sum := p.register(14)
			p.op("VMOVUPS", pixels, sum)
			p.op("VFMADD231PS", filter, p.value(), sum)
			p.op("VMOVUPS", sum, pixels)
		})
	})
}

// eachList runs a body on each list that has entries, from BX to CX, with its filter loaded from DX.
func (p piece) eachList(body func()) {
	p.point(p.vectors, "image", "vectors")
	p.load("filters", "DX")
	p.repeat("list", p.arg("lists"), func() {
		p.load("ends", "AX", "entries", "CX", "first", "BX")
		p.op("MOVLQSX", "(AX)", "AX")
		p.op("LEAQ", "(CX)(AX*8)", "CX")
		p.op("CMPQ", "BX", "CX")
		p.op("JEQ", "next")
		for i := range p.vectors {
			p.op("VMOVUPS", p.at(i, "DX"), p.register(i))
		}
		body()
		p.label("next")
		p.load("room", "AX")
		p.op("ADDQ", "AX", p.arg("first"))
		p.op("ADDQ", "$4", p.arg("ends"))
		p.op("ADDQ", p.arg("stride"), "DX")
	})
}

func (p piece) eachEntry(visit func(filter, pixels string)) {
	p.op("PCALIGN", "$32")
	p.label("entry")
	p.op("MOVLQSX", "entry_offset(BX)", "AX")
	p.op("VBROADCASTSS", "entry_value(BX)", p.value())
	for i := range p.vectors {
		visit(p.register(i), "("+pointers[i]+")(AX*4)")
	}
	p.op("ADDQ", "$entry__size", "BX")
	p.op("CMPQ", "BX", "CX")
	p.op("JNE", "entry")
}

// collect fills eight lists at once. It stores every entry, and keeps it by moving the list's
// end on: a branch would be mispredicted half the time.
func (w *writer) collect() {
	ends := pointers[:8]
	w.function("collect", "entries *entry, gradients, sums *float32, winners, places, ends *int32, windows, first, room int", func() {
		w.load("entries", "DI", "gradients", "SI", "winners", "DX", "places", "BX", "windows", "CX", "first", "AX")
		for _, end := range ends {
			w.op("MOVQ", "AX", end)
			w.op("ADDQ", w.arg("room"), "AX")
		}
		w.load("sums", "AX")
		w.op("VMOVUPS", "(AX)", "Y6")
		w.op("VXORPS", "Y7", "Y7", "Y7")
		w.repeat("window", "CX", func() { w.collectWindow(ends) })
		w.load("sums", "AX", "ends", "BX")
		w.op("VMOVUPS", "Y6", "(AX)")
		for i, end := range ends {
			w.op("MOVL", end, fmt.Sprintf("%d(BX)", 4*i))
		}
	})
}

func (w *writer) collectWindow(ends []string) {
	w.op("MOVLQSX", "(BX)", "AX")
	w.op("ADDQ", "$4", "BX")
	w.op("VMOVUPS", "(DX)(AX*4)", "Y0")
	w.op("VMOVUPS", "(SI)(AX*4)", "Y1")
	w.op("VBLENDVPS", "Y0", "Y7", "Y1", "Y1") // zero where there is no winner
	w.op("VADDPS", "Y1", "Y6", "Y6")
	w.op("VCMPPS", notEqual, "Y7", "Y1", "Y2")
	w.op("VMOVMSKPS", "Y2", "AX")
	w.op("VUNPCKLPS", "Y1", "Y0", "Y2")
	w.op("VUNPCKHPS", "Y1", "Y0", "Y3")
	w.op("VEXTRACTF128", "$1", "Y2", "X4")
	w.op("VEXTRACTF128", "$1", "Y3", "X5")
	for i, end := range ends {
		w.op([]string{"VMOVLPS", "VMOVHPS"}[i%2], fmt.Sprint("X", 2+i/2), "(DI)("+end+"*8)")
		w.op("BTL", constant(i), "AX")
		w.op("ADCQ", "$0", end)
	}
}
