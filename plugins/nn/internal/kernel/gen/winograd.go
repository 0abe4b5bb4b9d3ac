package main

// A combination is a sum of some of four values: the first of plus, then the rest, less those in minus.
type combination struct{ plus, minus []int }

func (w *writer) winograd() {
	w.transform("transformIn", []combination{{[]int{0}, []int{2}}, {[]int{1, 2}, nil}, {[]int{2}, []int{1}}, {[]int{1}, []int{3}}})
	w.transform("transformOut", []combination{{[]int{0, 1, 2}, nil}, {[]int{1}, []int{2, 3}}})
}

// transform applies a basis down each tile and then across it.
func (w *writer) transform(name string, basis []combination) {
	rows := pointers[:4]
	w.function(name, "dst, src *float32, places *int32, tiles, down, across, stride int", func() {
		w.load("dst", "DI", "down", "R12", "across", "R13", "stride", "R15")
		w.op("LEAQ", "(R13)(R13*2)", "R14")
		w.repeat("tile", w.arg("tiles"), func() {
			w.point(1, "src", "places")
			w.op("ADDQ", "$4", w.arg("places"))
			for y := 1; y < len(rows); y++ {
				w.op("LEAQ", "("+rows[y-1]+")(R12*1)", rows[y])
			}
			w.op("MOVQ", "R15", "CX")
			w.label("vector")
			w.transformVector(rows, basis)
			for _, pointer := range append([]string{"DI"}, rows...) {
				w.op("ADDQ", "$32", pointer)
			}
			w.op("SUBQ", "$32", "CX")
			w.op("JNE", "vector")
			w.op("LEAQ", "32(DX)", "DI")
			w.op("SUBQ", "R15", "DI")
		})
	})
}

// transformVector takes DX from DI through the cells that it writes.
func (w *writer) transformVector(rows []string, basis []combination) {
	w.op("MOVQ", "DI", "DX")
	for _, down := range basis {
		for x, across := range []string{"", "(R13*1)", "(R13*2)", "(R14*1)"} {
			w.combine(down, avx2.register(x), func(y int) string { return "(" + rows[y] + ")" + across })
		}
		for _, across := range basis {
			w.combine(across, "Y4", avx2.register)
			w.op("VMOVUPS", "Y4", "(DX)")
			w.op("ADDQ", "R15", "DX")
		}
	}
}

func (w *writer) combine(c combination, result string, value func(int) string) {
	w.op("VMOVUPS", value(c.plus[0]), result)
	for _, i := range c.plus[1:] {
		w.op("VADDPS", value(i), result, result)
	}
	for _, i := range c.minus {
		w.op("VSUBPS", value(i), result, result)
	}
}
