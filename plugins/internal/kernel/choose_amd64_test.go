package kernel

import (
	"slices"
	"testing"

	"golang.org/x/sys/cpu"
)

// The check before AVX-512 is chosen would hide a fault from the other tests, by falling back.
func TestAVX512IsChosenWhereItRuns(t *testing.T) {
	if !cpu.X86.HasAVX512F {
		t.Skip("this processor lacks AVX-512")
	}
	if Available()[0] != Set(avx512) {
		t.Error("the AVX-512 kernels disagree with the AVX2 kernels")
	}
}

// Idle functions stand in for those of AVX-512, to see that the check reaches each of them.
func TestSelfCheckCallsEveryWideFunction(t *testing.T) {
	if !cpu.X86.HasAVX2 || !cpu.X86.HasFMA {
		t.Skip("this processor lacks AVX2")
	}
	var calls []*int
	count := func() *int {
		calls = append(calls, new(int))
		return calls[len(calls)-1]
	}
	idle := &assembly{narrow: sparseAVX2, wide: new(sparseKernels)}
	for _, strip := range tilesAVX512 {
		strip.tiles = slices.Clone(strip.tiles)
		for i := range strip.tiles {
			n := count()
			strip.tiles[i].multiply = func(_, _, _, _ *float32, _, _ *int32, _, _, _, _ int) { *n++ }
		}
		idle.tiles = append(idle.tiles, strip)
	}
	for _, kernels := range []*[]sparseKernel{&idle.wide.gather, &idle.wide.scatter} {
		for range sparseAVX512.gather {
			n := count()
			*kernels = append(*kernels, func(_, _ *float32, _ *int32, _, _ *entry, _ *int32, _, _, _ int) { *n++ })
		}
	}
	if agree(idle, avx2) || !agree(avx2, avx2) {
		t.Error("the check cannot tell idle kernels from working ones")
	}
	if i := slices.IndexFunc(calls, func(n *int) bool { return *n == 0 }); i >= 0 {
		t.Errorf("function %d was never called", i)
	}
}
