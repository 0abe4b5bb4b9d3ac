package main

import "fmt"

// products writes every tile of an extension, and the table of them.
func (w *writer) products(e extension, write func(tile)) {
	table := ""
	for _, s := range e.strips {
		table += fmt.Sprintf("{%d, []tile{", s.vectors*e.lanes)
		for _, rows := range s.heights {
			name := fmt.Sprintf("multiply%dx%d%s", rows, s.vectors*e.lanes, e.name)
			table += fmt.Sprintf("{%d, %s},", rows, name)
			w.function(name, "dst, start, a, b *float32, rows, depth *int32, tiles, steps, stride, startStride int",
				func() { write(tile{w, e, rows, s.vectors}) })
		}
		table += "}},\n"
	}
	w.declare("var tiles%s = []tiling{\n%s}", e.name, table)
}

// A tile is a block of a product whose sums stay in registers. Strides are in bytes.
type tile struct {
	*writer
	extension
	rows, vectors int
}

func (t tile) sum(row, vector int) string { return t.register(row*t.vectors + vector) }
func (t tile) spare(i int) string         { return t.register(t.rows*t.vectors + i) }

func (t tile) write() {
	t.load("stride", "SI", "depth", "CX", "steps", "AX")
	t.op("LEAQ", "(CX)(AX*4)", "CX")
	t.repeat("tile", t.arg("tiles"), func() {
		t.point(t.rows, "a", "rows")
		t.op("ADDQ", constant(4*t.rows), t.arg("rows"))
		t.eachSum("start", "startStride", func(sum, memory string) { t.op("VMOVUPS", memory, sum) })
		t.accumulate()
		t.eachSum("dst", "stride", func(sum, memory string) { t.op("VMOVUPS", sum, memory) })
	})
}

// eachSum pairs the sums with their places in a matrix, and moves its pointer past them.
func (t tile) eachSum(matrix, stride string, visit func(sum, memory string)) {
	t.load(matrix, "DI", stride, "AX")
	for row := range t.rows {
		for vector := range t.vectors {
			visit(t.sum(row, vector), t.at(vector, "DI"))
		}
		t.op("ADDQ", "AX", "DI")
	}
	t.op("MOVQ", "DI", t.arg(matrix))
}

// accumulate counts BX up to zero through the table of depths, which ends at CX.
func (t tile) accumulate() {
	t.load("b", "DX", "steps", "BX")
	t.op("NEGQ", "BX")
	t.op("PCALIGN", "$32")
	t.label("step")
	t.op("MOVLQSX", "(CX)(BX*4)", "AX")
	for vector := range t.vectors {
		t.op("VMOVUPS", t.at(vector, "DX"), t.spare(vector))
	}
	for row := range t.rows {
		left := t.spare(t.vectors + row%2)
		t.op("VBROADCASTSS", "("+pointers[row]+")(AX*4)", left)
		for vector := range t.vectors {
			t.op("VFMADD231PS", t.spare(vector), left, t.sum(row, vector))
		}
	}
	t.op("ADDQ", "SI", "DX")
	t.op("INCQ", "BX")
	t.op("JNE", "step")
}
