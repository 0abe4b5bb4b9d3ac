package onnx

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"

	"example.com/abl/sdk/mistake"
	"example.com/abl/sdk/onnx/onnxpb"
)

// doubler has a node that its output does not need, and a subgraph that reads the values around it.
func doubler() *Model {
	g := NewGraph()
	x := g.Input(Port{"x", Float32, []int{Any, 2}})
	factor, unused := g.Floats([]float32{2, 2}, 2), g.Scalar(7)
	g.Op("Add", x, unused)
	body := g.Body()
	body.Output(Port{Name: "product", Type: Float32}, body.Op("Mul", x, factor))
	g.Output(Port{"y", Float32, []int{Any, 2}}, g.Op("If", Value(""), Subgraph("then_branch", body)))
	return g.Model()
}

func TestIncludePrunesRenamesAndSharesConstants(t *testing.T) {
	g, part := NewGraph(), doubler()
	input := g.Input(Port{"items", Float32, nil})
	for range 2 {
		if _, err := g.Include(part, input, "y"); err != nil {
			t.Fatal(err)
		}
	}
	if !proto.Equal(part, doubler()) {
		t.Error("the included model was changed")
	}
	if len(g.proto.Initializer) != 1 || len(g.proto.Node) != 4 || g.proto.Node[1].Output[0] == g.proto.Node[3].Output[0] {
		t.Fatalf("got %v", g.proto)
	}
	want := []string{"items", g.proto.Initializer[0].GetName()}
	if second := g.proto.Node[2]; second.Input[0] != "" || !slices.Equal(second.Attribute[0].G.Node[0].Input, want) {
		t.Errorf("got %v, want a subgraph that reads %q", second, want)
	}
}

func TestIncludeTakesOnOneOpset(t *testing.T) {
	g := NewGraph()
	include := func(version int64) error {
		part := doubler()
		part.OpsetImport[0].Version = &version
		_, err := g.Include(part, "items", "y")
		return err
	}
	if old, first, other := include(6), include(11), include(13); !mistake.Is(old) || first != nil || !mistake.Is(other) {
		t.Errorf("opsets 6, 11 and 13 gave %v, %v and %v", old, first, other)
	}
	if got := g.Model().OpsetImport[0].GetVersion(); got != 11 {
		t.Errorf("the model has opset %d", got)
	}
}

// withExternal moves the first constant out of a model.
func withExternal(entries ...string) *Model {
	m := doubler()
	tensor := m.Graph.Initializer[0]
	tensor.RawData, tensor.DataLocation = nil, onnxpb.TensorProto_EXTERNAL.Enum()
	for pair := range slices.Chunk(entries, 2) {
		tensor.ExternalData = append(tensor.ExternalData, &onnxpb.StringStringEntryProto{Key: &pair[0], Value: &pair[1]})
	}
	return m
}

func TestReadBringsInExternalWeights(t *testing.T) {
	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, "weights"), append([]byte("abc"), doubler().Graph.Initializer[0].RawData...), 0o644); err != nil {
		t.Fatal(err)
	}
	for want, entries := range map[string][]string{
		"":                          {"location", "weights", "offset", "3", "length", "8"},
		"cut short":                 {"location", "weights", "offset", "4", "length", "8"},
		"not in the model's folder": {"location", "../weights"},
		"another file":              {"location", "missing"},
	} {
		path := filepath.Join(folder, "model.onnx")
		if err := Write(path, withExternal(entries...)); err != nil {
			t.Fatal(err)
		}
		got, err := Read(path)
		if want == "" && !proto.Equal(got, doubler()) || want != "" && (!mistake.Is(err) || !strings.Contains(err.Error(), want)) {
			t.Errorf("%q: got %v, want %q", entries, err, want)
		}
	}
}

func TestReadFollowsOnlyLinksThatStayWithTheModel(t *testing.T) {
	root := t.TempDir()
	in := func(name string) string { return filepath.Join(root, name) }
	err := errors.Join(
		os.Mkdir(in("blobs"), 0o700), os.Mkdir(in("view"), 0o700), Write(in("blobs/1"), withExternal("location", "weights")),
		os.WriteFile(in("blobs/2"), doubler().Graph.Initializer[0].RawData, 0o600), os.WriteFile(in("secret"), []byte("12345678"), 0o600),
		os.Symlink("../blobs/1", in("view/model")), os.Symlink("../blobs/2", in("view/weights")), os.Symlink("../secret", in("blobs/weights")))
	if err != nil {
		t.Fatal(err)
	}
	if got, err := Read(in("view/model")); !proto.Equal(got, doubler()) {
		t.Errorf("a cache's links gave %v", err)
	}
	if _, err := Read(in("blobs/1")); !mistake.Is(err) || !strings.Contains(err.Error(), "not in the model's folder") {
		t.Errorf("a link to another file gave %v", err)
	}
}

func TestLimits(t *testing.T) {
	g := NewGraph()
	for range maxDepth/3 + 1 {
		outer := NewGraph()
		outer.Op("If", Subgraph("then_branch", g))
		g = outer
	}
	deep, _ := Encode(g.Model())
	const graphField, emptyNode = "\x3a", "\x0a\x00"
	crowded := protowire.AppendString([]byte(graphField), strings.Repeat(emptyNode, maxParts))
	for want, data := range map[string][]byte{"nested over the limit": deep, "nodes, attributes": crowded} {
		if _, err := decode(data); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzReadAndInclude(f *testing.F) {
	for _, m := range []*Model{doubler(), withExternal("location", "model.onnx", "length", "8")} {
		data, _ := Encode(m)
		f.Add(data)
	}
	path := filepath.Join(f.TempDir(), "model.onnx")
	if err := Write(path, doubler()); err != nil { // for the weights to be read from
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		m, err := decode(data)
		if err != nil || inline(m, path, 1<<20) != nil || len(Inputs(m)) == 0 || len(Outputs(m)) == 0 {
			return
		}
		g := NewGraph()
		if _, err = g.Include(m, "items", Outputs(m)[0].Name); err == nil {
			_, err = Encode(g.Model())
		}
		if err != nil && !mistake.Is(err) {
			t.Error(err)
		}
	})
}
