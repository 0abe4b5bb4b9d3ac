package main

import "fmt"

// This file has the NEON kernels that stream through memory.

func (n neon) broadcast(pointer string, v int) { n.op("VLD1R", "("+pointer+")", list(v, 1)) }

func (n neon) pool() {
	const best, winner, value, label, above, floor = 0, 1, 2, 3, 4, 5
	r := n.loadAll()
	dst, winners, src, rows, labels, cells := spare[0], spare[1], spare[2], spare[3], spare[4], spare[5]
	n.broadcast(r["floor"], floor)
	n.countDown("window", r["windows"], 1, func() {
		n.op("MOVW.P", "4("+r["places"]+")", offset)
		n.op("ADD", offset+"<<2", r["dst"], dst)
		n.op("ADD", offset+"<<2", r["winners"], winners)
		n.op("MOVD", r["src"], src)
		n.op("MOVD", r["stride"], counter)
		n.countDown("vector", counter, 16, func() {
			n.move(best, floor)
			n.op("VMOVI", "$255", fmt.Sprintf("V%d.B16", winner))
			n.op("MOVD", r["rows"], rows)
			n.op("MOVD", r["labels"], labels)
			n.op("MOVD", r["cells"], cells)
			n.countDown("cell", cells, 1, func() {
				n.nextPlace(src, rows, address)
				n.read(address, value, 1)
				n.op("VLD1R.P", "4("+labels+")", list(label, 1))
				n.word("fcmgt", above, value, best)
				n.word("bit", best, value, above)
				n.word("bit", winner, label, above)
			})
			n.write(dst, best, 1)
			n.write(winners, winner, 1)
			n.advance(dst, winners, src)
		})
		n.op("MOVD", rows, r["rows"])
		n.op("MOVD", labels, r["labels"])
	})
}

// moments keeps the sums for so many registers of columns.
func (n neon) moments(width int) {
	const sums, products, a, b = 0, 4, 8, 12
	r := n.loadAll()
	for i := range width {
		n.zero(sums + i)
		n.zero(products + i)
	}
	n.countDown("row", r["rows"], 1, func() {
		n.nextPlace(r["a"], r["aPlaces"], address)
		n.read(address, a, width)
		n.nextPlace(r["b"], r["bPlaces"], address)
		n.read(address, b, width)
		for i := range width {
			n.word("fadd", sums+i, sums+i, a+i)
			n.word("fmla", products+i, a+i, b+i)
		}
	})
	n.read(r["sums"], a, width)
	n.read(r["products"], b, width)
	for i := range width {
		n.word("fadd", a+i, a+i, sums+i)
		n.word("fadd", b+i, b+i, products+i)
	}
	n.write(r["sums"], a, width)
	n.write(r["products"], b, width)
}

func (n neon) mix() {
	const a, b, byA, byB, sum, floor = 0, 1, 2, 3, 4, 5 // each but the last is read through the spare pointer of that number
	r, dst := n.loadAll(), spare[sum+1]
	n.broadcast(r["floor"], floor)
	n.countDown("row", r["rows"], 1, func() {
		n.nextPlace(r["dst"], r["dstPlaces"], dst)
		n.nextPlace(r["a"], r["aPlaces"], spare[a])
		n.nextPlace(r["b"], r["bPlaces"], spare[b])
		n.op("MOVD", r["byA"], spare[byA])
		n.op("MOVD", r["byB"], spare[byB])
		n.op("MOVD", r["offset"], spare[sum])
		n.op("MOVD", r["n"], counter)
		n.countDown("vector", counter, 4, func() {
			for v := range sum + 1 {
				n.op("VLD1.P", "16("+spare[v]+")", list(v, 1))
			}
			n.word("fmla", sum, a, byA)
			n.word("fmla", sum, b, byB)
			n.word("fmax", sum, sum, floor)
			n.op("VST1.P", list(sum, 1), "16("+dst+")")
		})
	})
}

func (n neon) gate() {
	const value, shut, zero = 0, 1, 2
	r := n.loadAll()
	n.zero(zero)
	n.countDown("vector", r["n"], 4, func() {
		n.read(r["values"], value, 1)
		n.read(r["gates"], shut, 1)
		n.word("fcmge", shut, zero, shut)
		n.word("bic", value, value, shut)
		n.write(r["values"], value, 1)
		n.advance(r["values"], r["gates"])
	})
}

func (n neon) adam() {
	const weight, mean, square, gradient, other, floor = 0, 1, 2, 3, 4, 5
	r, step := n.loadAll(), map[string]int{}
	for i, field := range adamFields {
		step[field] = 8 + i
		n.op("ADD", "$AdamStep_"+field, r["step"], address)
		n.broadcast(address, step[field])
	}
	n.broadcast(r["floor"], floor)
	streams := []string{weight: r["weights"], mean: r["mean"], square: r["square"], gradient: r["gradients"]}
	n.countDown("vector", r["n"], 4, func() {
		for v, pointer := range streams {
			n.read(pointer, v, 1)
		}
		n.word("fmul", mean, mean, step["Beta1"])
		n.word("fmla", mean, gradient, step["Gain1"])
		n.word("facgt", other, floor, mean)
		n.word("bic", mean, mean, other)
		n.word("fmul", square, square, step["Beta2"])
		n.word("fmul", other, gradient, step["Gain2"])
		n.word("fmla", square, gradient, other)
		n.word("fmax", square, square, floor)
		n.word("fsqrt", other, square, 0)
		n.word("fadd", other, other, step["Epsilon"])
		n.word("fdiv", other, mean, other)
		n.word("fmul", weight, weight, step["Keep"])
		n.word("fmls", weight, other, step["Rate"])
		for v, pointer := range streams[:gradient] {
			n.write(pointer, v, 1)
		}
		n.advance(streams...)
	})
}
