// Package onnxpb holds the types of the ONNX file format. They are generated from onnx.proto, an
// unchanged copy of the schema in ONNX 1.24.0 (https://github.com/onnx/onnx), which its
// contributors publish under the Apache License 2.0: see LICENSE in this folder.
package onnxpb
