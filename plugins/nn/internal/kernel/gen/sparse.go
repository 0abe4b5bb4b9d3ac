package main

import "fmt"

// sparse writes gather and scatter for each number of vectors, and the table of them.
func (w *writer) sparse(e extension) {
	const parameters = "filters, image *float32, vectors *int32, entries *entry, ends *int32, lists, stride int"
	var gathers, scatters string
	for vectors := 1; vectors <= len(pointers); vectors++ {
		suffix := fmt.Sprint(vectors, e.name)
		w.function("gather"+suffix, parameters, piece{w, e, vectors}.gather)
		w.function("scatter"+suffix, parameters, piece{w, e, vectors}.scatter)
		gathers += "gather" + suffix + ","
		scatters += "scatter" + suffix + ","
	}
	w.declare("var sparse%s = &sparseKernels{\n%d,\n[]sparseKernel{%s},\n[]sparseKernel{%s},\n}", e.name, e.lanes, gathers, scatters)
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
	p.load("entries", "BX", "filters", "DX")
	p.repeat("list", p.arg("lists"), func() {
		p.load("ends", "AX", "entries", "CX")
		p.op("MOVLQSX", "(AX)", "AX")
		p.op("LEAQ", "(CX)(AX*8)", "CX")
		p.op("CMPQ", "BX", "CX")
		p.op("JEQ", "next")
		for i := range p.vectors {
			p.op("VMOVUPS", p.at(i, "DX"), p.register(i))
		}
		body()
		p.label("next")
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
