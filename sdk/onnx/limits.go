package onnx

import (
	"errors"
	"fmt"
	"math"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/reflect/protoreflect"
)

const (
	maxBytes = math.MaxInt32 // protobuf's limit on a message
	maxDepth = 100           // that of its C++ library, and so of ONNX Runtime
	maxParts = 2_000_000     // each may be two bytes in the file, and hundreds once decoded
)

var errTooLarge = errors.New("a model and its weights may take 2 GB at most")

// A census counts the messages in an encoding without decoding them. It leaves damage for the decoder to report.
type census struct{ parts int }

func (c *census) take(data []byte, of protoreflect.MessageDescriptor, depth int) error {
	switch c.parts++; {
	case depth > maxDepth:
		return fmt.Errorf("its graphs or types are nested over the limit of %d levels", maxDepth)
	case c.parts > maxParts:
		return fmt.Errorf("it has over the limit of %d nodes, attributes and other parts", maxParts)
	}
	for len(data) > 0 {
		number, wire, size := protowire.ConsumeField(data)
		if size < 0 {
			break
		}
		if field := of.Fields().ByNumber(number); wire == protowire.BytesType && field != nil && field.Message() != nil {
			_, _, tag := protowire.ConsumeTag(data)
			inner, _ := protowire.ConsumeBytes(data[tag:])
			if err := c.take(inner, field.Message(), depth+1); err != nil {
				return err
			}
		}
		data = data[size:]
	}
	return nil
}
