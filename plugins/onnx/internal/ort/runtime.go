// Package ort finds ONNX Runtime, chooses a device, and runs models on it.
// Only binding.go needs cgo.
package ort

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"example.com/abl/plugins/internal/parallel"
	"example.com/abl/sdk/mistake"
	"example.com/abl/sdk/onnx"
)

// A Device is the number of a CUDA GPU, or CPU.
type Device int

// CPU is the processor.
const CPU Device = -1

func (d Device) String() string {
	if d == CPU {
		return "cpu"
	}
	return fmt.Sprintf("cuda:%d", int(d))
}

// Settings say what to run on.
type Settings struct {
	Library string // a file or its folder; empty to search
	Device  string // auto, cpu, cuda or cuda:N
	Threads int
}

// A Runtime makes sessions on one device.
type Runtime struct {
	Library Library
	Device  Device
	// NoGPU is why auto fell back to the processor, if it did.
	NoGPU   error
	Threads int
}

// Open loads the library, and settles on a device that has just computed a right answer.
func Open(ctx context.Context, settings Settings) (*Runtime, error) {
	device, optional, err := parseDevice(settings.Device)
	if err != nil {
		return nil, err
	}
	r := &Runtime{Device: device, Threads: max(settings.Threads, 1)}
	if r.Library, err = load(ctx, settings.Library); err != nil {
		return nil, err
	}
	if err = r.probe(ctx); err != nil && optional {
		r.Device, r.NoGPU = CPU, r.explainNoGPU(err)
		err = r.probe(ctx)
	}
	if err != nil && r.Device != CPU {
		return nil, mistake.Errorf("the device %s is not available: %w", r.Device, r.explainNoGPU(err))
	}
	return r, err
}

func parseDevice(name string) (device Device, optional bool, err error) {
	switch kind, number, numbered := strings.Cut(strings.ToLower(name), ":"); {
	case kind == "cpu" && !numbered:
		return CPU, false, nil
	case (kind == "auto" || kind == "cuda") && !numbered:
		return 0, kind == "auto", nil
	case kind == "cuda":
		if n, err := strconv.ParseUint(number, 10, 16); err == nil {
			return Device(n), false, nil
		}
	}
	return CPU, false, mistake.Errorf("device is %q, but must be auto, cpu, cuda, or cuda:N for the GPU numbered N", name)
}

// explainNoGPU turns the library's account, which names its own source files, into advice.
func (r *Runtime) explainNoGPU(cause error) error {
	if !r.Library.hasCUDA() {
		return errors.New("this ONNX Runtime is built without CUDA; for a GPU, install onnxruntime-gpu from pip, or conda-forge's CUDA build of onnxruntime-cpp")
	}
	return fmt.Errorf("CUDA did not start; check the driver, and that CUDA's and cuDNN's libraries can be found: %w", cause)
}

// probe runs a convolution. A missing driver, CUDA or cuDNN shows at a different stage in each build.
func (r *Runtime) probe(ctx context.Context) error {
	g := onnx.NewGraph()
	image := g.Input(onnx.Port{Name: "image", Type: onnx.Float32, Shape: []int{1, 1, 2, 2}})
	g.Output(onnx.Port{Name: "sum", Type: onnx.Float32}, g.Op("Conv", image, g.Floats([]float32{1, 2, 3, 4}, 1, 1, 2, 2)))
	session, err := r.Load(g.Model())
	if err != nil {
		return err
	}
	defer session.Close()
	results, err := session.Run(ctx, Floats([]float32{1, 1, 1, 1}, 1, 1, 2, 2))
	if err == nil && math.Abs(float64(results[0].Floats[0])-10) > 1e-3 {
		err = fmt.Errorf("on %s, a convolution that comes to 10 gave %v", r.Device, results[0].Floats)
	}
	return err
}

// Load prepares a model to be run. All its outputs must be floats.
func (r *Runtime) Load(model *onnx.Model) (*Session, error) {
	data, err := onnx.Encode(model)
	if err != nil {
		return nil, err
	}
	return newSession(data, names(onnx.Inputs(model)), names(onnx.Outputs(model)), r.Device)
}

func names(ports []onnx.Port) (list []string) {
	for _, port := range ports {
		list = append(list, string(port.Name))
	}
	return list
}

// A Tensor has either Floats or Integers.
type Tensor struct {
	Shape    []int
	Floats   []float32
	Integers []int64
}

// Floats makes a tensor that shares the values.
func Floats(values []float32, shape ...int) Tensor {
	return Tensor{Shape: slices.Clone(shape), Floats: values}
}

// BatchSize is how many items of so many values to predict at once. Callers pad the last batch,
// since the library picks its kernels by shape, and an item's result must not depend on its company.
func (r *Runtime) BatchSize(values int) int {
	room := 1 << 16 // what the processor's cache can hold the activations of
	if r.Device != CPU {
		room = 1 << 22
	}
	return min(max(room/values, 1), 1024)
}

// Share does so many tasks on all the threads, numbered from 0, and stops at the first error.
// A session itself has one thread, because the library's sums depend on how many it has.
func (r *Runtime) Share(ctx context.Context, tasks int, do func(worker, task int) error) error {
	return parallel.Try(ctx, r.Threads, tasks, do)
}
