package main

import (
	"context"
	"strings"

	"example.com/abl/host/supervisor"
	"example.com/abl/sdk"
)

// What the doctor probes besides learners: the ONNX backend on the processor, and on a GPU.
const (
	onnxPlugin = "onnx"
	gpuProbe   = "cuda"
)

var runtimeProbes = []string{onnxPlugin, gpuProbe}

// diagnoseRuntime configures the ONNX backend, which then checks a computation on its device.
func (a *app) diagnoseRuntime(ctx context.Context, name string) diagnosis {
	if _, err := a.host.Plugins.Find(onnxPlugin); err != nil {
		return diagnosis{Status: absent, Problem: "abl-plugin-onnx is neither beside abl nor on PATH; `make build` builds it where there is a C compiler"}
	}
	device := map[string]string{onnxPlugin: "cpu", gpuProbe: "cuda"}[name]
	plugin, err := a.host.Plugins.Start(ctx, supervisor.Spec{
		Name: onnxPlugin, Service: sdk.Perception, Config: sdk.Config{Options: map[string]any{"device": device}},
	})
	switch {
	case err != nil && (name == gpuProbe || strings.Contains(err.Error(), absent)):
		return diagnosis{Status: absent, Problem: err.Error()}
	case err != nil:
		return diagnosis{Status: broken, Problem: err.Error()}
	}
	defer plugin.Stop()
	return diagnosis{Status: healthy, Solver: plugin.Description.Runtime, Device: plugin.Description.Device}
}
