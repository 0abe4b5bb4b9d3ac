package sdktest

import (
	"errors"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"

	"example.com/abl/sdk"
	"example.com/abl/sdk/items"
	"example.com/abl/sdk/mistake"
	"example.com/abl/sdk/onnx"
	"example.com/abl/sdk/vectors"
)

var perceptionPromises = []promise{
	{"distributions", "Predict gives a distribution for each head", nil, func(t *trial) {
		m := t.newModel(t.backend)
		p := m.predict(allRows)
		for row := range p.Rows() {
			alike("the sums of a row's heads", []float32{vectors.Sum(p.Row(row)[:3]), vectors.Sum(p.Row(row)[3:])}, []float32{1, 1})
		}
	}},
	{"rows", "what Predict says of a row does not depend on the other rows", nil, func(t *trial) {
		m := t.newModel(t.backend).train(1, taught)
		all := m.predict(allRows)
		alike("rows 7, 0 and 7 alone", m.predict([]int32{7, 0, 7}).Values, slices.Concat(all.Row(7), all.Row(0), all.Row(7)))
	}},
	{"images", "Train teaches every head to tell images apart", nil, func(t *trial) {
		t.newModel(t.backend).train(passes, taught).expectLearned()
	}},
	{"vectors", "it learns from vectors of features too, or refuses them as a mistake", nil, func(t *trial) {
		m := t.modelOf(t.backend, items.Shape{Channels: 10, Height: 1, Width: 1}, items.Float32)
		if err := m.create(); mistake.Is(err) {
			skip("it refuses them: %v", err)
		} else {
			succeed(err)
		}
		m.train(passes, taught).expectLearned()
	}},
	{"zeros", "targets of zeros leave a head out", nil, func(t *trial) {
		t.newModel(t.backend).train(2*passes, func(row int32) []float32 {
			target := taught(row)
			if row >= trainingRows/3 {
				clear(target[:3])
			}
			return target
		}).expectLearned()
	}},
	{"soft-targets", "a target is a distribution, not only its likeliest class", nil, func(t *trial) {
		p := t.newModel(t.backend).train(passes, func(row int32) []float32 { return append(taught(row)[:3], 0.7, 0.3) }).predict(allRows)
		mean := 0.0
		for row := range p.Rows() {
			mean += float64(p.Row(row)[3]) / float64(p.Rows())
		}
		expect(math.Abs(mean-0.7) < 0.15, "taught 0.7 for every item, it gives %.2f on average", mean)
	}},
	{"seeds", "the same seeds give the same model, with any number of threads", nil, func(t *trial) {
		first, second := t.newModel(t.backend).train(1, taught), t.newModel(t.another()).train(1, taught)
		alike("the second model's probabilities", second.predict(allRows).Values, first.predict(allRows).Values)
	}},
	{"resume", "another process can Load a moved folder, and carry on exactly in mid-cycle", nil, resume},
	{"damage", "Load refuses a damaged folder, and survives", nil, refuseDamage},
	{"embed", "Predict gives embeddings that tell items apart", needs(sdk.Embeds), func(t *trial) {
		m := t.newModel(t.backend).train(1, taught)
		e := must(m.Predict(t.ctx, &sdk.PredictRequest{Items: m.items, Rows: []int32{0, 1}, Embed: true})).Embeddings
		expect(!slices.Equal(e.Row(0), e.Row(1)), "two items of different classes have the same embedding")
	}},
	{"grow", "Grow reorders and adds classes, and keeps the rest of the model", needs(sdk.Grows), grow},
	{"export", "Export writes an ONNX model with one input and one output", needs(sdk.Exports), func(t *trial) {
		file := filepath.Join(must(t.tempDir()), "model.onnx")
		succeed(t.newModel(t.backend).Perceiver.(sdk.Exporter).Export(t.ctx, file))
		must(onnx.ReadExported(file))
	}},
}

func resume(t *trial) {
	first, folder := t.newModel(t.backend), must(t.tempDir())
	saved, moved := filepath.Join(folder, "saved"), filepath.Join(folder, "moved")
	first.pass(0, 2, taught)
	succeed(errors.Join(os.Mkdir(saved, 0o700), first.Save(t.ctx, saved), os.Rename(saved, moved)))
	second := &model{t.another().(sdk.Perceiver), t, first.items}
	succeed(second.Load(t.ctx, moved))
	alike("the loaded model's probabilities", second.predict(allRows).Values, first.predict(allRows).Values)
	first.pass(1, 2, taught)
	second.pass(1, 2, taught)
	alike("the probabilities after more training (is the optimiser saved?)", second.predict(allRows).Values, first.predict(allRows).Values)
}

func refuseDamage(t *trial) {
	m, folder := t.newModel(t.backend), must(t.tempDir())
	succeed(m.Save(t.ctx, folder))
	succeed(filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		return os.Truncate(path, 5)
	}))
	expect(m.Load(t.ctx, folder) != nil, "it loaded files that were cut to 5 bytes")
	succeed(m.create())
}

func grow(t *trial) {
	m := t.newModel(t.backend).train(1, taught)
	before := m.predict(allRows)
	succeed(m.Grow(t.ctx, &sdk.GrowRequest{Head: 0, From: []int{2, 0, 1, sdk.Fresh}, Seed: 3}))
	after := m.predict(allRows)
	for row := range after.Rows() {
		old, now := before.Row(row), after.Row(row)
		kept := vectors.Sum(now[:3])
		alike("the old classes' shares", []float32{now[1] / kept, now[2] / kept, now[0] / kept}, old[:3])
		alike("the other head", now[4:], old[3:])
	}
	m.train(1, func(row int32) []float32 { return slices.Insert(taught(row), 0, 0) })
}

var encoderPromises = []promise{
	{"meaning", "texts that mean the same are nearer than those that do not", needs(sdk.EmbedsText), func(t *trial) {
		e := vectors.Units(t.embedText("a small dog", "a little dog", "the rate of tax"))
		near, far := vectors.Dot(e.Row(0), e.Row(1)), vectors.Dot(e.Row(0), e.Row(2))
		expect(near > far, "the cosine is %.2f for a paraphrase, and %.2f for an unrelated text", near, far)
	}},
	{"texts", "a text's vector does not depend on the other texts", needs(sdk.EmbedsText), func(t *trial) {
		alike("the vector", t.embedText("a much longer text than the other one", "a dog").Row(1), t.embedText("a dog").Row(0))
	}},
}

func (t *trial) embedText(texts ...string) sdk.Matrix {
	return must(t.backend.(sdk.TextEmbedder).EmbedText(t.ctx, texts))
}
