package main

import (
	"fmt"
	"strings"
)

// neon writes the kernels for arm64. Its registers hold four values, so a vector of package kernel takes two.
// A function starts with its parameters in registers, and has R12 to R17 and R19 to R25 to spare.
type neon struct{ *writer }

func (w *writer) arm64() {
	n := neon{w}
	e := extension{name: "NEON", lanes: avx2.lanes, strips: avx2.strips}
	w.products(e, n.tile)
	w.sparse(e, n.gather, n.scatter)
	w.rows(e, n.transform, func(vectors int) { n.moments(2 * vectors) }, n.mix)
	w.function("pool", poolParameters, n.pool)
	w.function("gate", gateParameters, n.gate)
	w.function("adam", adamParameters, n.adam)
}

// spare are the registers that no parameter takes.
var spare = []string{"R12", "R13", "R14", "R15", "R16", "R17", "R19", "R20", "R21", "R22"}

const offset, address, counter = "R23", "R24", "R25"

// loadAll puts each parameter in a register, and returns them by name.
func (n neon) loadAll() map[string]string {
	registers := map[string]string{}
	for i, name := range n.parameters {
		registers[name] = fmt.Sprint("R", i)
		n.op("MOVD", n.arg(name), registers[name])
	}
	return registers
}

// Go's assembler lacks most floating-point vector instructions, so they are written as words.
var opcodes = map[string]uint32{
	"fadd": 0x4e20d400, "fmul": 0x6e20dc00, "fdiv": 0x6e20fc00, "fmax": 0x4e20f400, "fsqrt": 0x6ea1f800,
	"fmla": 0x4e20cc00, "fmls": 0x4ea0cc00, "fmla[0]": 0x4f801000, // the last takes its second factor's first lane
	"fcmge": 0x6e20e400, "fcmgt": 0x6ea0e400, "facgt": 0x6ea0ec00,
	"orr": 0x4ea01c00, "eor": 0x6e201c00, "bic": 0x4e601c00, "bit": 0x6ea01c00,
}

// word writes an instruction on vector registers. As in Arm's manual, the destination comes first.
func (n neon) word(name string, d, a, b int) {
	n.op("WORD", fmt.Sprintf("$%#x // %s v%d, v%d, v%d", opcodes[name]|uint32(b<<16|a<<5|d), name, d, a, b))
}

func (n neon) zero(v int)        { n.word("eor", v, v, v) }
func (n neon) move(dst, src int) { n.word("orr", dst, src, src) }

// list names up to four consecutive vector registers.
func list(first, count int) string {
	var names []string
	for i := range count {
		names = append(names, fmt.Sprintf("V%d.S4", first+i))
	}
	return "[" + strings.Join(names, ", ") + "]"
}

func (n neon) read(pointer string, first, count int) {
	n.op("VLD1", "("+pointer+")", list(first, count))
}
func (n neon) write(pointer string, first, count int) {
	n.op("VST1", list(first, count), "("+pointer+")")
}

// advance moves pointers on by one register.
func (n neon) advance(pointers ...string) {
	for _, pointer := range pointers {
		n.op("ADD", "$16", pointer)
	}
}

// nextPlace sets a pointer to a base plus the first offset of a table, and drops that offset.
func (n neon) nextPlace(base, table, pointer string) {
	n.op("MOVW.P", "4("+table+")", pointer)
	n.op("ADD", pointer+"<<2", base, pointer)
}

// countDown runs a body, and takes a step from a register, until that is zero.
func (n neon) countDown(label, register string, step int, body func()) {
	n.label(label)
	body()
	n.op("SUBS", constant(step), register)
	n.op("BNE", label)
}
