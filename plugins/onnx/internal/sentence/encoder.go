// Package sentence embeds texts with a sentence Transformer (Reimers and Gurevych, 2019).
package sentence

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"example.com/abl/plugins/onnx/internal/ort"
	"example.com/abl/sdk"
	"example.com/abl/sdk/mistake"
	"example.com/abl/sdk/onnx"
	"example.com/abl/sdk/vectors"
)

// The files of a model, as the hub lays them out.
const (
	tokeniserFile = "tokenizer.json"
	modelFile     = "onnx/model.onnx"
)

const batchTokens = 1024 // in one run

// feeds gives each input that a Transformer may have its value at a token. No batch is padded.
var feeds = map[onnx.Value]func(token int) int64{
	"input_ids":      func(token int) int64 { return int64(token) },
	"attention_mask": func(int) int64 { return 1 },
	"token_type_ids": func(int) int64 { return 0 },
}

// An Encoder is a tokeniser and a Transformer.
type Encoder struct {
	runtime   *ort.Runtime
	tokeniser tokeniser
	session   *ort.Session
	inputs    []onnx.Port
}

// Open reads a folder that has tokenizer.json, and model.onnx either beside it or under onnx/.
func Open(runtime *ort.Runtime, folder string) (*Encoder, error) {
	tokeniser, err := readTokeniser(filepath.Join(folder, tokeniserFile))
	if err != nil {
		return nil, mistake.Errorf("model: a text encoder is a folder with %s and %s: %w", tokeniserFile, modelFile, err)
	}
	path := filepath.Join(folder, filepath.Base(modelFile))
	if _, err := os.Stat(path); err != nil {
		path = filepath.Join(folder, modelFile)
	}
	model, err := onnx.Read(path)
	if err != nil {
		return nil, err
	}
	e := &Encoder{runtime: runtime, tokeniser: tokeniser, inputs: onnx.Inputs(model)}
	if len(e.inputs) == 0 || len(model.Graph.Output) == 0 || slices.ContainsFunc(e.inputs, func(p onnx.Port) bool { return feeds[p.Name] == nil }) {
		return nil, mistake.Errorf("%s is not a text encoder: it must have an output, and inputs among %v", path, slices.Sorted(maps.Keys(feeds)))
	}
	pooled := slices.IndexFunc(onnx.Outputs(model), func(p onnx.Port) bool { return p.Name == "sentence_embedding" })
	model.Graph.Output = model.Graph.Output[max(pooled, 0):][:1]
	if e.session, err = runtime.Load(model); err != nil {
		return nil, mistake.Errorf("%s: %w", path, err)
	}
	return e, nil
}

// Embed returns a vector of length 1 for each text: the mean of its tokens' vectors, unless the model pools them itself.
func (e *Encoder) Embed(ctx context.Context, texts []string) (sdk.Matrix, error) {
	tokens, batches, err := e.batch(texts)
	if err != nil || len(texts) == 0 {
		return sdk.Matrix{}, err
	}
	sums := make([][]float32, len(texts))
	err = e.runtime.Share(ctx, len(batches), func(_, b int) error {
		states, err := e.run(ctx, tokens, batches[b])
		if err != nil {
			return err
		}
		each := sdk.Matrix{Columns: len(states.Floats) / len(batches[b]), Values: states.Floats}
		for i, text := range batches[b] {
			sums[text] = pool(each.Row(i), states.Shape[len(states.Shape)-1])
		}
		return nil
	})
	if err != nil {
		return sdk.Matrix{}, err
	}
	return vectors.Units(sdk.Matrix{Columns: len(sums[0]), Values: slices.Concat(sums...)}), nil
}

// batch splits texts into tokens, and groups those that have equally many.
func (e *Encoder) batch(texts []string) (tokens, batches [][]int, err error) {
	byLength := map[int][]int{}
	for i, text := range texts {
		split, err := e.tokeniser.split(text)
		if err != nil || len(split) == 0 {
			return nil, nil, mistake.Errorf("cannot split %q into tokens: %w", text, cmp.Or(err, errors.New("it has none")))
		}
		tokens, byLength[len(split)] = append(tokens, split), append(byLength[len(split)], i)
	}
	for _, length := range slices.Sorted(maps.Keys(byLength)) {
		batches = slices.AppendSeq(batches, slices.Chunk(byLength[length], batchTokens/length))
	}
	return tokens, batches, nil
}

// run encodes some of the texts, which have equally many tokens.
func (e *Encoder) run(ctx context.Context, tokens [][]int, batch []int) (ort.Tensor, error) {
	inputs := make([]ort.Tensor, len(e.inputs))
	for i, input := range e.inputs {
		inputs[i].Shape = []int{len(batch), len(tokens[batch[0]])}
		for _, text := range batch {
			for _, token := range tokens[text] {
				inputs[i].Integers = append(inputs[i].Integers, feeds[input.Name](token))
			}
		}
	}
	outputs, err := e.session.Run(ctx, inputs...)
	if err != nil {
		return ort.Tensor{}, err
	}
	if shape := outputs[0].Shape; len(shape) < 2 || shape[0] != len(batch) || len(outputs[0].Floats) == 0 {
		return ort.Tensor{}, mistake.Errorf("the text encoder gave a tensor of shape %v for %d texts", shape, len(batch))
	}
	return outputs[0], nil
}

// pool adds up the vectors that lie end to end in states.
func pool(states []float32, width int) []float32 {
	sum := make([]float32, width)
	for i, value := range states {
		sum[i%width] += value
	}
	return sum
}
