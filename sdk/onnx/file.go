package onnx

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"

	"github.com/moby/sys/atomicwriter"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"example.com/abl/sdk/mistake"
	"example.com/abl/sdk/onnx/onnxpb"
)

// Read reads a model, with any weights that it keeps in files beside it.
func Read(path string) (*Model, error) {
	data, err := readPart(path, 0, Any, maxBytes)
	if err != nil {
		return nil, mistake.Errorf("cannot read the model: %w", err)
	}
	m, err := decode(data)
	if err == nil {
		err = inline(m, path, maxBytes-int64(len(data)))
	}
	if err != nil {
		return nil, mistake.Errorf("%s: %w", path, err)
	}
	return m, nil
}

func decode(data []byte) (*Model, error) {
	m := &Model{}
	if err := new(census).take(data, m.ProtoReflect().Descriptor(), 0); err != nil {
		return nil, err
	}
	if err := proto.Unmarshal(data, m); err != nil || m.Graph == nil {
		return nil, errors.New("it is not an ONNX model, or is cut short; a model from PyTorch or Keras must first be exported to ONNX")
	}
	return m, nil
}

// ReadExported reads what an sdk.Exporter wrote, and checks that it has the ends that it promised.
func ReadExported(path string) (*Model, error) {
	m, err := Read(path)
	if err != nil {
		return nil, err
	}
	if inputs := Inputs(m); len(inputs) != 1 || len(inputs[0].Shape) < 2 || len(Outputs(m)) != 1 {
		return nil, errors.New("the plugin's export does not have one input, a batch of items, and one output")
	}
	return m, nil
}

// readPart reads so many bytes of a file, or with Any the rest of it.
func readPart(path string, offset, length, most int64) ([]byte, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if length == Any {
		length = info.Size() - offset
	}
	switch {
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a file", path)
	case offset < 0 || length < 0 || length > info.Size()-offset:
		return nil, fmt.Errorf("%s is cut short", path)
	case length > most:
		return nil, fmt.Errorf("%s: %w", path, errTooLarge)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	data := make([]byte, length)
	_, err = io.ReadFull(io.NewSectionReader(file, offset, length), data)
	return data, err
}

// inline brings in the tensors that are kept in other files, as long as there is room.
func inline(m *Model, path string, room int64) error {
	return eachTensor(m.ProtoReflect(), func(tensor *onnxpb.TensorProto) error {
		if tensor.GetDataLocation() != onnxpb.TensorProto_EXTERNAL {
			return nil
		}
		data, err := readExternal(tensor.ExternalData, path, room)
		if err != nil {
			return fmt.Errorf("the weights %s are kept in another file: %w", tensor.GetName(), err)
		}
		tensor.RawData, tensor.DataLocation, tensor.ExternalData = data, nil, nil
		room -= int64(len(data))
		return nil
	})
}

// eachTensor spares the visit that protorange would pay to each of a tensor's numbers.
func eachTensor(m protoreflect.Message, visit func(*onnxpb.TensorProto) error) (err error) {
	if tensor, is := m.Interface().(*onnxpb.TensorProto); is {
		return visit(tensor)
	}
	m.Range(func(field protoreflect.FieldDescriptor, value protoreflect.Value) bool {
		switch {
		case field.Message() == nil:
		case field.IsList():
			for i := 0; i < value.List().Len() && err == nil; i++ {
				err = eachTensor(value.List().Get(i).Message(), visit)
			}
		default:
			err = eachTensor(value.Message(), visit)
		}
		return err == nil
	})
	return err
}

func readExternal(entries []*onnxpb.StringStringEntryProto, model string, most int64) ([]byte, error) {
	where := map[string]string{}
	for _, entry := range entries {
		where[entry.GetKey()] = entry.GetValue()
	}
	file, err := beside(model, where["location"])
	if err != nil {
		return nil, err
	}
	offset, offsetErr := strconv.ParseInt(cmp.Or(where["offset"], "0"), 10, 64)
	length, lengthErr := strconv.ParseInt(cmp.Or(where["length"], strconv.Itoa(Any)), 10, 64)
	if err := cmp.Or(offsetErr, lengthErr); err != nil {
		return nil, err
	}
	return readPart(file, offset, length, most)
}

// beside finds a file in a model's folder. A link may lead out of that only to where the model's own
// does, as in Hugging Face's cache. Otherwise a stranger's model could copy any file into a run.
func beside(model, name string) (string, error) {
	if filepath.IsLocal(name) {
		file, err := resolve(filepath.Join(filepath.Dir(model), name))
		if err != nil {
			return "", err
		}
		folder, _ := resolve(filepath.Dir(model)) // both have just been read
		target, _ := resolve(model)
		for _, root := range []string{folder, filepath.Dir(target)} {
			if within, _ := filepath.Rel(root, file); filepath.IsLocal(within) {
				return file, nil
			}
		}
	}
	return "", fmt.Errorf("%q is not in the model's folder", name)
}

func resolve(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(path)
}

// Encode returns a model as its file holds it.
func Encode(m *Model) ([]byte, error) {
	if proto.Size(m) > maxBytes {
		return nil, mistake.Mark(errTooLarge)
	}
	return proto.Marshal(m)
}

// Write writes a model as one file, atomically.
func Write(path string, m *Model) error {
	data, err := Encode(m)
	if err != nil {
		return err
	}
	return atomicwriter.WriteFile(path, data, 0o644)
}

// Note returns an entry of a model's metadata, or "".
func Note(m *Model, key string) string {
	for _, entry := range m.MetadataProps {
		if entry.GetKey() == key {
			return entry.GetValue()
		}
	}
	return ""
}

// AddNote adds an entry to a model's metadata.
func AddNote(m *Model, key, value string) {
	m.MetadataProps = append(m.MetadataProps, &onnxpb.StringStringEntryProto{Key: &key, Value: &value})
}
