package sdk

import (
	"context"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func (p *puppet) Name(_ context.Context, r *NameRequest) (*NameResponse, error) {
	return ask[*NameResponse](p, r)
}

func (p *puppet) EmbedText(_ context.Context, texts []string) (Matrix, error) {
	return ask[Matrix](p, texts)
}

func TestNamingCrosses(t *testing.T) {
	clues := []Clue{{[]Triple{{Wanted, "r", "o"}}, true}}
	req := &NameRequest{[]string{"/caf\xe9"}, []string{"s"}, []Query{{clues, "k", []Peer{{"p", clues}}}}, 7, true, []string{"t"}, Matrix{1, []float32{2}}}
	resp := &NameResponse{Rankings: []Ranking{{[]Match{{"e", "i", .5, ByElimination, []Support{{Triple{"e", "r", "o"}, "why"}}}}, "n", "m"}}}
	var arrived any
	got, err := remote(t, Graph, func(req any) (any, error) { arrived = req; return resp, nil }).(Namer).Name(t.Context(), req)
	if diff := cmp.Diff([]any{req, resp, nil}, []any{arrived, got, err}); diff != "" {
		t.Error(diff)
	}
}

func TestFaultyNamesAreRefused(t *testing.T) {
	ranked := func(matches ...Match) *NameResponse { return &NameResponse{Rankings: []Ranking{{Matches: matches}}} }
	for want, resp := range map[string]*NameResponse{
		"0 rankings":  {},
		"not offered": {Texts: []string{"t"}},
		"no entity":   ranked(Match{Basis: ByEvidence}),
		"the basis":   ranked(Match{Entity: "e"}),
		"must fall":   ranked(Match{Entity: "e", Score: .1, Basis: ByEvidence}, Match{Entity: "f", Score: .2, Basis: ByEvidence}),
	} {
		_, err := remote(t, Graph, always(resp)).(Namer).Name(t.Context(), &NameRequest{Queries: make([]Query, 1)})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestEachTextGetsAVector(t *testing.T) {
	want := Matrix{2, []float32{1, 2, 3, 4}}
	encoder := remote(t, Perception, always(want)).(TextEmbedder)
	if got, err := encoder.EmbedText(t.Context(), []string{"a", "b"}); err != nil || !cmp.Equal(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
	if _, err := encoder.EmbedText(t.Context(), []string{"a"}); err == nil {
		t.Error("two vectors were taken for one text")
	}
}
