package network

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/moby/sys/atomicwriter"
	"github.com/nlpodyssey/safetensors"

	"example.com/abl/sdk/mistake"
	"example.com/abl/sdk/vectors"
)

const (
	format       = 1 // of the file that Save writes
	headerKey    = "abl.network"
	maxFileBytes = 4*3*(maxWeights+8*maxLayers*maxWidth) + 4*(maxWeights+maxCentres*maxCentres) + 8*maxValues + 1<<20
)

// A header is stored as JSON in the file's metadata.
type header struct {
	Format int `json:"format"`
	Description
	Steps int `json:"steps"`
}

// A slot is a tensor that a model must have.
type slot struct {
	in           Tensors
	prefix, name string
	shape        []uint64
}

func (m *Model) slots() ([]slot, error) {
	stages, err := m.Stages()
	if err != nil {
		return nil, err
	}
	var slots []slot
	add := func(in Tensors, prefix, name string, sides ...int) {
		s := slot{in: in, prefix: prefix, name: name}
		for _, side := range sides {
			s.shape = append(s.shape, uint64(side))
		}
		slots = append(slots, s)
	}
	addStages := func(in Tensors, prefix string) {
		for _, stage := range stages {
			add(in, prefix, stage.WeightName(), stage.WeightShape()...)
			add(in, prefix, stage.BiasName(), stage.Out.Channels)
			if stage.Norm {
				add(in, prefix, stage.ScaleName(), stage.Out.Channels)
			}
		}
	}
	for _, t := range m.frozen() {
		add(m.Weights, "", t.name, t.shape...)
	}
	addStages(m.Weights, "")
	for _, stage := range stages {
		if stage.Norm {
			add(m.Weights, "", stage.MeanName(), stage.Out.Channels)
			add(m.Weights, "", stage.VarianceName(), stage.Out.Channels)
		}
	}
	if m.Steps > 0 {
		addStages(m.Mean, "adam.mean.")
		addStages(m.Square, "adam.square.")
	}
	return slots, nil
}

// Save writes the model as a safetensors file, atomically.
func (m *Model) Save(path string) error {
	slots, err := m.slots()
	if err != nil {
		return err
	}
	views := map[string]safetensors.TensorView{}
	for _, s := range slots {
		if views[s.prefix+s.name], err = s.encode(); err != nil {
			return fmt.Errorf("saving tensor %s: %w", s.prefix+s.name, err)
		}
	}
	text, err := json.Marshal(header{format, m.Description, m.Steps})
	if err != nil {
		return err
	}
	data, err := safetensors.Serialize(views, map[string]string{headerKey: string(text)})
	if err != nil {
		return err
	}
	return atomicwriter.WriteFile(path, data, 0o644)
}

func (s slot) encode() (safetensors.TensorView, error) {
	data, err := binary.Append(nil, binary.LittleEndian, s.in[s.name])
	if err = errors.Join(err, checkFinite(s.in[s.name])); err != nil {
		return safetensors.TensorView{}, err
	}
	return safetensors.NewTensorView(safetensors.F32, s.shape, data)
}

// Load reads a model, and trusts nothing in the file.
func Load(path string) (*Model, error) {
	info, err := os.Lstat(path)
	if err != nil {
		return nil, mistake.Mark(err)
	}
	if !info.Mode().IsRegular() || info.Size() > maxFileBytes {
		return nil, mistake.Errorf("%s: a model must be a plain file of at most %d bytes", path, maxFileBytes)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, mistake.Mark(err)
	}
	model, err := decode(data)
	if err != nil {
		return nil, mistake.Errorf("%s is not a usable model: %w", path, err)
	}
	return model, nil
}

func decode(data []byte) (*Model, error) {
	model, err := decodeHeader(data)
	if err != nil {
		return nil, err
	}
	slots, err := model.slots()
	if err != nil {
		return nil, err
	}
	file, err := safetensors.Deserialize(data)
	if err != nil {
		return nil, err
	}
	if file.Len() != len(slots) {
		return nil, fmt.Errorf("it has %d tensors, but its network needs %d", file.Len(), len(slots))
	}
	for _, s := range slots {
		if err := s.decode(file); err != nil {
			return nil, fmt.Errorf("tensor %s: %w", s.prefix+s.name, err)
		}
	}
	return model, nil
}

func decodeHeader(data []byte) (*Model, error) {
	_, metadata, err := safetensors.ReadMetadata(data)
	if err != nil {
		return nil, err
	}
	var h header
	if err := json.Unmarshal([]byte(metadata.Metadata()[headerKey]), &h); err != nil {
		return nil, fmt.Errorf("reading %s from its metadata: %w", headerKey, err)
	}
	if h.Format != format {
		return nil, fmt.Errorf("it has format %d, and this version of abl reads format %d", h.Format, format)
	}
	if h.Steps < 0 || h.Steps > math.MaxInt32 {
		return nil, fmt.Errorf("it claims %d steps of training", h.Steps)
	}
	return &Model{Description: h.Description, Weights: Tensors{}, Steps: h.Steps, Mean: Tensors{}, Square: Tensors{}}, nil
}

func (s slot) decode(file safetensors.SafeTensors) error {
	view, ok := file.Tensor(s.prefix + s.name)
	if !ok || view.DType() != safetensors.F32 || !slices.Equal(view.Shape(), s.shape) {
		return fmt.Errorf("expected F32 values in the shape %v", s.shape)
	}
	values := make([]float32, view.DataLen()/4)
	s.in[s.name] = values
	_, err := binary.Decode(view.Data(), binary.LittleEndian, values)
	if strings.HasSuffix(s.name, Stage{}.VarianceName()) && slices.Min(values) < 0 {
		return errors.New("it holds a negative variance")
	}
	return errors.Join(err, checkFinite(values))
}

func checkFinite(values []float32) error {
	if slices.ContainsFunc(values, vectors.NotFinite) {
		return errors.New("it holds a value that is not finite")
	}
	return nil
}
