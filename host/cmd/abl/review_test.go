package main

import (
	"bufio"
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"example.com/abl/host/loop"
)

func TestReview(t *testing.T) {
	proposal := &loop.Proposal{
		Before: "q(1).\n", After: "q(1).\np(1).\n", Rules: []string{"p(1)."},
		Evidence: []loop.Figure{{Name: "examples newly explained", Value: 12}},
		Try: func(_ context.Context, rules []string) error {
			if slices.Contains(rules, "p(X+1) :- p(X).") {
				return errors.New("grounding never ends")
			}
			return nil
		},
	}
	for name, c := range map[string]struct {
		typed       string
		edits       []string
		kept, shown []string
	}{
		"accept": {typed: "what\nA\n", kept: []string{"p(1)."}, shown: []string{"\n+p(1).\n", "examples newly explained"}},
		"reject": {typed: "r\n"},
		"edit until it is right": {
			typed: "e\ne\ne\ne\ne\n", edits: []string{"p(2", "p(X).", "p :- not p.", "p(X+1) :- p(X).", "p(2). % Mine.\np(X):-q(X)."},
			kept: []string{"p(2).", "p(X) :- q(X)."}, shown: []string{"learned.lp:1", "unsafe", "negation", "never ends"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			var out strings.Builder
			previous := "p(1)."
			edit := func(_ context.Context, draft string) (string, error) {
				if !strings.Contains(draft, previous) {
					t.Errorf("the draft %q has lost %q", draft, previous)
				}
				previous, c.edits = c.edits[0], c.edits[1:]
				return previous, nil
			}
			r := &reviewer{answers: bufio.NewScanner(strings.NewReader(c.typed)), out: &out, edit: edit}
			if kept, err := r.review(t.Context(), proposal); err != nil || !slices.Equal(kept, c.kept) {
				t.Errorf("kept %q, %v; want %q", kept, err, c.kept)
			}
			for _, text := range c.shown {
				if !strings.Contains(out.String(), text) {
					t.Errorf("%q is missing from\n%s", text, &out)
				}
			}
		})
	}
}
