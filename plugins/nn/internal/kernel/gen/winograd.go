package main

// A combination is a sum of some values: the first of plus, then the rest, less those in minus.
type combination struct{ plus, minus []int }

// winograd writes the bases of package kernel.
func (w *writer) winograd() {
	type of = []int
	w.transform("transformIn", 4, false, []combination{{of{0}, of{2}}, {of{1, 2}, nil}, {of{2}, of{1}}, {of{3}, of{1}}})
	w.transform("transformOut", 4, false, []combination{{of{0, 1, 2}, nil}, {of{1, 3}, of{2}}})
	w.transform("transformOutBack", 2, false, []combination{{of{0}, nil}, {of{0, 1}, nil}, {of{0}, of{1}}, {of{1}, nil}})
	w.transform("transformInBack", 4, true, []combination{{of{0}, nil}, {of{1}, of{2, 3}}, {of{1, 2}, of{0}}, {of{3}, nil}})
}

// transform applies a basis down each tile of so many cells a side, and then across it.
func (w *writer) transform(name string, side int, adds bool, basis []combination) {
	const parameters = "dst, src *float32, dstPlaces, srcPlaces *int32, tiles, dstDown, dstAcross, srcDown, srcAcross, length int"
	rows := pointers[:side]
	w.function(name, parameters, func() {
		w.load("srcAcross", "R13", "dstDown", "R12", "dstAcross", "R15")
		w.op("LEAQ", "(R13)(R13*2)", "R14")
		w.op("LEAQ", "(R15)(R15*2)", "SI")
		w.repeat("tile", w.arg("tiles"), func() {
			w.nextPlace("dst", "dstPlaces", "DI")
			w.nextPlace("src", "srcPlaces", rows[0])
			w.load("srcDown", "AX", "length", "CX")
			for y := 1; y < side; y++ {
				w.op("LEAQ", "("+rows[y-1]+")(AX*1)", rows[y])
			}
			w.label("vector")
			w.transformVector(rows, adds, basis)
			for _, pointer := range append([]string{"DI"}, rows...) {
				w.op("ADDQ", "$32", pointer)
			}
			w.op("SUBQ", "$32", "CX")
			w.op("JNE", "vector")
		})
	})
}

// nextPlace sets a pointer to a parameter plus the first offset of a table, and drops that offset.
func (w *writer) nextPlace(base, table, pointer string) {
	w.load(base, "AX", table, "BX")
	w.op("MOVLQSX", "(BX)", pointer)
	w.op("LEAQ", "(AX)("+pointer+"*4)", pointer)
	w.op("ADDQ", "$4", w.arg(table))
}

// transformVector takes DX from DI down the rows that it writes.
func (w *writer) transformVector(rows []string, adds bool, basis []combination) {
	srcAcross, dstAcross := []string{"", "(R13*1)", "(R13*2)", "(R14*1)"}, []string{"", "(R15*1)", "(R15*2)", "(SI*1)"}
	w.op("MOVQ", "DI", "DX")
	for _, down := range basis {
		for x := range rows {
			w.combine(down, avx2.register(x), func(y int) string { return "(" + rows[y] + ")" + srcAcross[x] })
		}
		for x, across := range basis {
			w.combine(across, "Y4", avx2.register)
			if adds {
				w.op("VADDPS", "(DX)"+dstAcross[x], "Y4", "Y4")
			}
			w.op("VMOVUPS", "Y4", "(DX)"+dstAcross[x])
		}
		w.op("ADDQ", "R12", "DX")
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
