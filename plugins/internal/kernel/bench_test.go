package kernel

import (
	"fmt"
	"testing"
)

func BenchmarkMultiply(b *testing.B) {
	for _, set := range Available() {
		for _, size := range [][3]int{{384, 25, 8}, {192, 25, 16}, {192, 150, 16}, {48, 288, 64}, {32, 3136, 128}} {
			rows, depth, columns := size[0], size[1], size[2]
			p := Product{
				Dst: Floats(rows * columns), Bias: Floats(columns), A: Floats(rows + depth), B: Floats(depth * columns),
				Rows: counting(rows), Depth: counting(depth), Columns: columns,
			}
			b.Run(fmt.Sprintf("%s/%dx%dx%d", set.Name(), rows, depth, columns), func(b *testing.B) {
				for b.Loop() {
					set.Multiply(p)
				}
				b.ReportMetric(2*float64(rows*depth*columns*b.N)/float64(b.Elapsed().Nanoseconds()), "GFLOP/s")
			})
		}
	}
}

func counting(n int) []int32 {
	offsets := make([]int32, n)
	for i := range offsets {
		offsets[i] = int32(i)
	}
	return offsets
}
