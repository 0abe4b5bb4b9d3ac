//go:build unix

package nn

import (
	"fmt"
	"runtime"
	"syscall"
	"testing"
	"time"

	"example.com/abl/sdk"
	"example.com/abl/sdk/items"
)

// The benchmarks use as many threads as -cpu says. bench/perception.py runs them beside PyTorch.
var benchmarks = []struct {
	network                     string
	channels, side, rows, batch int
}{
	{"lenet", 1, 28, 2048, 64},
	{"wide", 1, 28, 512, 64},
	{"small", 1, 28, 2048, 64},
	{"medium", 1, 28, 1024, 64},
	{"large", 1, 28, 256, 64},
	{"medium", 3, 64, 256, 64},
	{"medium", 3, 224, 64, 64},
	{"scene", 3, 32, 2048, 32},
	{"resnet32", 3, 32, 1024, 32},
	{"resnet32", 3, 64, 1024, 32},
	{"resnet32", 3, 128, 1024, 32},
}

func eachBenchmark(b *testing.B, run func(b *testing.B, d *dataset, p sdk.Perceiver) (pass func())) {
	for _, c := range benchmarks {
		b.Run(fmt.Sprintf("%s_%dx%d", c.network, c.channels, c.side), func(b *testing.B) {
			d := stripes(b, items.Shape{Channels: c.channels, Height: c.side, Width: c.side}, c.rows, 10)
			pass := run(b, d, d.create(b, runtime.GOMAXPROCS(0), map[string]any{"network": c.network, "batch": c.batch}))
			pass()
			b.ResetTimer()
			start := cpuTime(b)
			for range b.N { // not b.Loop, whose first run ignores -cpu
				pass()
			}
			images := float64(b.N * c.rows)
			b.ReportMetric(images/(cpuTime(b)-start).Seconds(), "images/cpu-s")
			b.ReportMetric(images/b.Elapsed().Seconds(), "images/s")
		})
	}
}

func cpuTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	must(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// BenchmarkTrain stays at the foot of a cycle, because a network that had learned its items
// would have sparser gradients, and be faster.
func BenchmarkTrain(b *testing.B) {
	eachBenchmark(b, func(b *testing.B, d *dataset, p sdk.Perceiver) func() {
		req := d.lesson(1, len(d.rows), 1<<30)
		return func() { train(b, p, req) }
	})
}

func BenchmarkPredict(b *testing.B) {
	eachBenchmark(b, func(b *testing.B, d *dataset, p sdk.Perceiver) func() {
		return func() {
			_, err := p.Predict(b.Context(), &sdk.PredictRequest{Items: d.set, Rows: d.rows})
			must(b, err)
		}
	})
}
