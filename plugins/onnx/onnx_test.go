package onnx

import (
	"strings"
	"testing"

	"github.com/hashicorp/go-hclog"

	"example.com/abl/sdk/sdktest"
)

func TestWrongOptionsAreRefusedBeforeTheLibraryIsNeeded(t *testing.T) {
	file := writeModel(t, nil, flat)
	for want, options := range map[string]object{
		"auto, cpu, cuda":            {"device": "gpu"},
		"cuda:N":                     {"device": "cuda:-1"},
		"cannot read the model":      {"model": "missing.onnx"},
		"is not an ONNX model":       {"model": "onnx.go"},
		"size needs the option":      {"size": 224},
		"backbone or classifier":     {"model": file, "use": "head"},
		"must be one of auto":        {"model": file, "preprocess": "caffe"},
		"either preprocess, or mean": {"model": file, "preprocess": "unit", "mean": []any{0.5}},
		"must be positive":           {"model": file, "std": []any{0}},
		"flip has no effect":         {"model": file, "flip": true},
		"rate has no effect":         {"model": file, "use": "classifier", "rate": 0.1},
		"OWNER/NAME":                 {"hub": "../models"},
		"rate is 7":                  {"rate": 7},
	} {
		wantMistake(t, configure(t, New(hclog.NewNullLogger()), options, 1), want)
	}
}

func TestAutoFallsBackAndCUDADoesNot(t *testing.T) {
	b, log := start(t, object{})
	wantMistake(t, configure(t, New(hclog.NewNullLogger()), object{"device": "cuda:99"}, 1), "cuda:99 is not available")
	check(b.Create(t.Context(), newSample(t, 4, picture).create(2)))
	d, fellBack := must(b.Describe(t.Context())), strings.Contains(log.String(), "no GPU can be used")
	want := "cuda:0"
	if configure(t, New(hclog.NewNullLogger()), object{"device": "cuda"}, 1) != nil {
		want = "cpu"
	}
	if d.Device != want || fellBack != (want == "cpu") || !strings.HasPrefix(d.Runtime, "ONNX Runtime 1.") {
		t.Errorf("it describes %q and %q, want the device %s; the log:\n%s", d.Runtime, d.Device, want, log)
	}
}

func TestConformance(t *testing.T) {
	needRuntime(t)
	for name, options := range map[string]object{"network": {}, "backbone": {"model": writeModel(t, nil, flat)}} {
		t.Run(name, func(t *testing.T) { sdktest.Test(t, sdktest.InProcess(New, options)) })
	}
}
