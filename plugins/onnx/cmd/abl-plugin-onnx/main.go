// Command abl-plugin-onnx is the perception backend that runs on ONNX Runtime. It is a program of
// its own because it needs cgo. docs/onnx.md is its manual.
package main

import (
	"github.com/hashicorp/go-hclog"

	"example.com/abl/plugins/onnx"
	"example.com/abl/sdk"
)

func main() {
	sdk.Serve(func(log hclog.Logger) sdk.Backend { return onnx.New(log) })
}
