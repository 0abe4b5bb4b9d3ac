package onnx

import (
	"math"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/abl/sdk/onnx"
)

const tokeniser = `{
	"padding": {"strategy": {"Fixed": 16}, "direction": "Right", "pad_id": 0, "pad_type_id": 0, "pad_token": "[UNK]"},
	"normalizer": {"type": "BertNormalizer", "clean_text": true, "handle_chinese_chars": true, "strip_accents": null, "lowercase": true},
	"pre_tokenizer": {"type": "BertPreTokenizer"},
	"post_processor": {"type": "BertProcessing", "cls": ["[END]", 1], "sep": ["[END]", 1]},
	"model": {"type": "WordPiece", "unk_token": "[UNK]", "continuing_subword_prefix": "##", "max_input_chars_per_word": 100,
		"vocab": {"[UNK]": 0, "[END]": 1, "cafe": 2, "##s": 3}}
}`

// writeEncoder writes one that gives each token a vector of its own, and the marks at the ends none.
func writeEncoder(t *testing.T) string {
	g, folder := onnx.NewGraph(), t.TempDir()
	tokens := g.Input(onnx.Port{Name: "input_ids", Type: onnx.Int64, Shape: []int{onnx.Any, onnx.Any}})
	g.Output(onnx.Port{Name: "states", Type: onnx.Float32}, g.Op("Gather", g.Floats([]float32{1, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 1}, 4, 3), tokens))
	check(os.Mkdir(filepath.Join(folder, "onnx"), 0o755))
	check(onnx.Write(filepath.Join(folder, "onnx", "model.onnx"), g.Model()))
	check(os.WriteFile(filepath.Join(folder, "tokenizer.json"), []byte(tokeniser), 0o644))
	return folder
}

func TestTextsAreTheMeanOfTheirTokens(t *testing.T) {
	folder := writeEncoder(t)
	b, _ := start(t, object{"model": folder})
	const half = math.Sqrt2 / 2
	got := must(b.EmbedText(t.Context(), []string{"Cafés", "tea", "", "cafe", strings.Repeat("cafe ", 500) + "tea"}))
	wantClose(t, "vectors", got.Values, []float32{0, half, half, 1, 0, 0, 0, 0, 0, 0, 1, 0, 0, 1, 0}, 1e-6)

	check(os.WriteFile(filepath.Join(folder, "tokenizer.json"), []byte(`{"model": {"type": 7}}`), 0o644))
	b, _ = start(t, object{"model": folder})
	_, err := b.EmbedText(t.Context(), []string{"tea"})
	wantMistake(t, err, "tokenizer.json")
}

func TestEncoderIsDownloadedOnce(t *testing.T) {
	hub := httptest.NewServer(http.StripPrefix("/owner/name/resolve/main", http.FileServer(http.Dir(writeEncoder(t)))))
	defer hub.Close()
	t.Setenv("HF_ENDPOINT", hub.URL)
	t.Setenv("ABL_CACHE", t.TempDir())
	embed := func(name, offline string) error {
		t.Setenv("HF_HUB_OFFLINE", offline)
		b, _ := start(t, object{"hub": name})
		_, err := b.EmbedText(t.Context(), []string{"cafe"})
		return err
	}
	wantMistake(t, embed("owner/other", ""), "404")
	wantMistake(t, embed("owner/name", "1"), "HF_HUB_OFFLINE")
	check(embed("owner/name", ""))
	check(embed("owner/name", "1"))
}
