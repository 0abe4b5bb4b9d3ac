package main

import (
	"fmt"
	"math"
	"slices"
)

// This file has the NEON kernels that are bound by arithmetic. They add in the order of those for AVX2.

func (n neon) tile(t tile) {
	const right, left = 24, 28 // the first registers for the two factors
	r, width := n.loadAll(), 2*t.vectors
	depth, b := spare[8], spare[9]
	n.countDown("tile", r["tiles"], 1, func() {
		for row := range t.rows {
			n.nextPlace(r["a"], r["rows"], spare[row])
			n.read(r["start"], row*width, width)
			n.op("ADD", r["startStride"], r["start"])
		}
		n.op("MOVD", r["depth"], depth)
		n.op("MOVD", r["b"], b)
		n.op("MOVD", r["steps"], counter)
		n.countDown("step", counter, 1, func() {
			n.op("MOVW.P", "4("+depth+")", offset)
			n.read(b, right, width)
			n.op("ADD", r["stride"], b)
			for row := range t.rows {
				n.op("FMOVS", "("+spare[row]+")("+offset+"<<2)", fmt.Sprint("F", left+row%4))
				for i := range width {
					n.word("fmla[0]", row*width+i, right+i, left+row%4)
				}
			}
		})
		for row := range t.rows {
			n.write(r["dst"], row*width, width)
			n.op("ADD", r["stride"], r["dst"])
		}
	})
}

// The registers for an entry's pixels and value. The filter has those below.
const pixels, entryValue = 28, 31

func (n neon) gather(p piece) {
	n.eachEntry(p, true, func(filter int) {
		n.word("fmla[0]", filter, pixels, entryValue)
		n.word("fmla[0]", filter+1, pixels+1, entryValue)
	})
}

func (n neon) scatter(p piece) {
	n.eachEntry(p, false, func(filter int) {
		n.word("fmla[0]", pixels, filter, entryValue)
		n.word("fmla[0]", pixels+1, filter+1, entryValue)
		n.write(address, pixels, 2)
	})
}

// eachEntry visits each vector of each entry's patch, having read it from address.
func (n neon) eachEntry(p piece, keepsFilters bool, visit func(filter int)) {
	const entry, end = "R10", "R11"
	r := n.loadAll()
	eachVector := func(transfer func(string, int, int)) {
		for i := range p.vectors {
			n.op("ADD", constant(32*i), r["filters"], address)
			transfer(address, 2*i, 2)
		}
	}
	for i := range p.vectors {
		n.nextPlace(r["image"], r["vectors"], spare[i])
	}
	n.countDown("list", r["lists"], 1, func() {
		n.op("MOVW.P", "4("+r["ends"]+")", end)
		n.op("ADD", end+"<<3", r["entries"], end)
		n.op("SUBS", r["first"], end)
		n.op("BEQ", "next")
		n.op("MOVD", r["first"], entry)
		eachVector(n.read)
		n.countDown("entry", end, 8, func() {
			n.op("MOVW", "entry_offset("+entry+")", offset)
			n.op("FMOVS", "entry_value("+entry+")", fmt.Sprint("F", entryValue))
			n.op("ADD", "$entry__size", entry)
			for i := range p.vectors {
				n.op("ADD", offset+"<<2", spare[i], address)
				n.read(address, pixels, 2)
				visit(2 * i)
			}
		})
		if keepsFilters {
			eachVector(n.write)
		}
		n.label("next")
		n.op("ADD", r["room"], r["first"])
		n.op("ADD", r["stride"], r["filters"])
	})
}

func (n neon) transform(t transform) {
	r, factors := n.loadAll(), n.loadFactors(t.Matrix)
	rows, dst := spare[:len(t.Matrix[0])], spare[6]
	n.countDown("tile", r["tiles"], 1, func() {
		n.nextPlace(r["dst"], r["dstPlaces"], dst)
		n.nextPlace(r["src"], r["srcPlaces"], rows[0])
		for y := 1; y < len(rows); y++ {
			n.op("ADD", r["srcDown"], rows[y-1], rows[y])
		}
		n.op("MOVD", r["length"], counter)
		n.countDown("vector", counter, 16, func() {
			n.op("MOVD", dst, offset)
			for _, down := range t.Matrix {
				n.transformDown(down, rows, r["srcAcross"], factors)
				n.transformAcross(t, r["dstAcross"], factors)
				n.op("ADD", r["dstDown"], offset)
			}
			n.advance(dst)
			n.advance(rows...)
		})
	})
}

// loadFactors returns the register that holds each magnitude in a matrix.
func (n neon) loadFactors(matrix [][]float32) map[float32]int {
	factors := map[float32]int{}
	for _, factor := range slices.Concat(matrix...) {
		if size := max(factor, -factor); size != 0 && factors[size] == 0 {
			factors[size] = 16 + len(factors)
			n.op("MOVD", fmt.Sprintf("$%#x", math.Float32bits(size)), offset)
			n.op("VDUP", offset, fmt.Sprintf("V%d.S4", factors[size]))
		}
	}
	return factors
}

// transformDown leaves a weighted sum of the rows in the first registers.
func (n neon) transformDown(down []float32, rows []string, across string, factors map[float32]int) {
	const cells = 8
	for term, y := range terms(down) {
		n.op("MOVD", rows[y], address)
		for x := range rows {
			n.op("VLD1.P", "("+address+")("+across+")", list(cells+x, 1))
			n.addTerm(term == 0, x, cells+x, down[y], factors)
		}
	}
}

// transformAcross writes weighted sums of the first registers to the row at offset.
func (n neon) transformAcross(t transform, across string, factors map[float32]int) {
	const sum, old = 6, 7
	n.op("MOVD", offset, address)
	for _, weights := range t.Matrix {
		for term, x := range terms(weights) {
			n.addTerm(term == 0, sum, x, weights[x], factors)
		}
		if t.Adds {
			n.read(address, old, 1)
			n.word("fadd", sum, sum, old)
		}
		n.op("VST1.P", list(sum, 1), "("+address+")("+across+")")
	}
}

func (n neon) addTerm(first bool, sum, value int, factor float32, factors map[float32]int) {
	if first && factor == 1 {
		n.move(sum, value)
		return
	}
	if first {
		n.zero(sum)
	}
	if factor > 0 {
		n.word("fmla", sum, value, factors[factor])
	} else {
		n.word("fmls", sum, value, factors[-factor])
	}
}
