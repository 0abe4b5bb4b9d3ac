package kernel

import (
	"slices"

	"golang.org/x/sys/cpu"
)

var (
	avx2   = &assembly{name: "avx2", tiles: tilesAVX2, narrow: sparseAVX2}
	avx512 = &assembly{name: "avx512", tiles: slices.Concat(tilesAVX512, tilesAVX2), narrow: sparseAVX2, wide: sparseAVX512}
)

// Available lists the sets that this processor can run, fastest first.
func Available() []Set {
	switch {
	case !cpu.X86.HasAVX2 || !cpu.X86.HasFMA:
		return []Set{Plain{}}
	case cpu.X86.HasAVX512F && agree(avx512, avx2):
		return []Set{avx512, avx2, Plain{}}
	default:
		return []Set{avx2, Plain{}}
	}
}

// agree reports whether two sets give the same bits from every function that has an AVX-512 form.
// Those have been tested only under an emulator, so each machine checks them before it uses them.
func agree(a, b Set) bool { return slices.Equal(exercise(a), exercise(b)) }

func exercise(set Set) (results []float32) {
	const columns = 64 + 32 + 16 + Lanes
	numbers := make([]float32, 1024)
	for i := range numbers {
		numbers[i] = float32(i*i%29-14) / 7
	}
	offsets := []int32{3, 40, 0, 17, 9, 88, 21, 5, 64, 33, 2, 71, 50, 12, 95, 26, 7, 44, 60, 1, 81, 30, 14}
	for _, rows := range [][]int32{offsets[:15], offsets} {
		dst := make([]float32, len(rows)*columns)
		set.Multiply(Product{Dst: dst, Bias: numbers[:columns], A: numbers, B: numbers, Rows: rows, Depth: offsets[:3], Columns: columns})
		results = append(results, dst...)
	}
	lists := &Lists{entries: []entry{{16, 0.5}, {0, -3}, {}, {}, {32, 1.5}}, room: 2, ends: []int32{2, 2, 5}}
	for runs := 1; runs <= 2*len(sparseAVX512.gather); runs++ {
		patch := NewPatch(runs, 2*Lanes, 4*Lanes)
		filters, image := slices.Clone(numbers[:3*patch.Size()]), slices.Clone(numbers[:(runs+1)*4*Lanes])
		set.Gather(filters, image, lists, patch)
		set.Scatter(filters, image, lists, patch)
		results = append(append(results, filters...), image...)
	}
	return results
}
