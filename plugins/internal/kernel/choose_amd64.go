package kernel

import (
	"slices"

	"golang.org/x/sys/cpu"
)

var (
	avx2   = &assembly{name: "avx2", tiles: tilesAVX2, narrow: sparseAVX2, rows: []*rowKernels{rowsAVX2}}
	avx512 = &assembly{name: "avx512", tiles: slices.Concat(tilesAVX512, tilesAVX2), narrow: sparseAVX2, wide: sparseAVX512, rows: []*rowKernels{rowsAVX512, rowsAVX2}}
)

// Available lists the sets that this processor can run, fastest first.
func Available() []Set {
	switch {
	case !cpu.X86.HasAVX2 || !cpu.X86.HasFMA:
		return []Set{Plain{}}
	case cpu.X86.HasAVX512F:
		return []Set{avx512, avx2, Plain{}}
	default:
		return []Set{avx2, Plain{}}
	}
}
