package onnx

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hashicorp/go-hclog"

	"example.com/abl/plugins/onnx/internal/ort"
	"example.com/abl/sdk"
	"example.com/abl/sdk/items"
	"example.com/abl/sdk/mistake"
	"example.com/abl/sdk/onnx"
)

type object = map[string]any

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

// needRuntime skips a test where there is no cgo or no library, unless ABL_REQUIRE_ONNX is set.
func needRuntime(t *testing.T) *ort.Runtime {
	t.Helper()
	runtime, err := ort.Open(t.Context(), ort.Settings{Device: "cpu"})
	if err != nil && os.Getenv("ABL_REQUIRE_ONNX") == "1" {
		t.Fatal(err)
	} else if err != nil {
		t.Skip(err)
	}
	return runtime
}

func configure(t *testing.T, backend sdk.Backend, options object, threads int) error {
	return backend.Configure(t.Context(), &sdk.Config{Options: options, Effort: sdk.Default, Threads: threads, Scratch: t.TempDir()})
}

// start returns the backend, and its log.
func start(t *testing.T, options object) (*Backend, *strings.Builder) {
	t.Helper()
	needRuntime(t)
	log := &strings.Builder{}
	b := New(hclog.New(&hclog.LoggerOptions{Output: log}))
	if err := configure(t, b, options, 1); err != nil {
		t.Fatal(err)
	}
	return b, log
}

// A sample is random items. Each has a class, which brightens one band of it.
type sample struct {
	items.Set
	rows   []int32
	values []float32
}

const sampleClasses = 3

func newSample(t *testing.T, count int, shape items.Shape) sample {
	s := sample{Set: items.Set{Path: filepath.Join(t.TempDir(), "items"), Count: count, Shape: shape, Type: items.Uint8}}
	random, data := rand.New(rand.NewPCG(1, 2)), []byte{}
	for row := range count {
		s.rows = append(s.rows, int32(row))
		for i := range shape.Size() {
			value := byte(random.IntN(128))
			if i*sampleClasses/shape.Size() == row%sampleClasses {
				value += 128
			}
			data, s.values = append(data, value), append(s.values, float32(value))
		}
	}
	if shape.IsVector() {
		s.Type, data = items.Float32, must(binary.Append(nil, binary.LittleEndian, s.values))
	}
	check(os.WriteFile(s.Path, data, 0o644))
	return s
}

func (s sample) create(heads ...int) *sdk.CreateRequest {
	return &sdk.CreateRequest{Items: s.Set, Rows: s.rows, Heads: heads, Seed: 7}
}

// lesson teaches every head the items' classes, as far as it has them, with unequal weights.
func (s sample) lesson(cycle sdk.Cycle, heads ...int) *sdk.TrainRequest {
	req := &sdk.TrainRequest{Items: s.Set, Rows: s.rows, Cycle: cycle, Seed: 3}
	for row := range s.rows {
		req.Targets.Columns = 0
		for _, classes := range heads {
			target := make([]float32, classes)
			target[row%sampleClasses%classes] = 1 / float32(1+row%2)
			req.Targets.Values, req.Targets.Columns = append(req.Targets.Values, target...), req.Targets.Columns+classes
		}
	}
	return req
}

func (s sample) predict(t *testing.T, p sdk.Perceiver) *sdk.PredictResponse {
	return must(p.Predict(t.Context(), &sdk.PredictRequest{Items: s.Set, Rows: s.rows, Embed: true}))
}

// exported is what a perceiver's ONNX file makes of the items.
func (s sample) exported(t *testing.T, p sdk.Exporter) []float32 {
	file := filepath.Join(t.TempDir(), "exported.onnx")
	check(p.Export(t.Context(), file))
	session := must(needRuntime(t).Load(must(onnx.Read(file))))
	defer session.Close()
	return must(session.Run(t.Context(), ort.Floats(s.values, onnx.Batch(s.Count, s.Shape)...)))[0].Floats
}

func wantClose(t *testing.T, what string, got, want []float32, tolerance float64) {
	t.Helper()
	if len(got) != len(want) || len(want) == 0 {
		t.Fatalf("%s: %d values, want %d", what, len(got), len(want))
	}
	for i := range want {
		if !(math.Abs(float64(got[i]-want[i])) <= tolerance) {
			t.Errorf("%s: value %d is %v, want %v", what, i, got[i], want[i])
			return
		}
	}
}

func wantMistake(t *testing.T, err error, text string) {
	t.Helper()
	if !mistake.Is(err) || !strings.Contains(err.Error(), text) {
		t.Errorf("got %v, want a mistake that says %q", err, text)
	}
}
