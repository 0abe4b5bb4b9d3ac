// Package naming turns what was learned about new concepts into triples, and asks a graph for their names.
package naming

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"example.com/abl/host/task"
	"example.com/abl/sdk"
)

// A Graph is a Graph backend, with what each request to it repeats.
type Graph struct {
	Namer   sdk.Namer
	Encoder sdk.TextEmbedder // may be nil
	Files   []string
	Start   []string
	Seed    uint64
}

// Ask ranks names for each query, and gets the backend any vectors that it wants. Without queries,
// it checks the files and the start entities.
func (g *Graph) Ask(ctx context.Context, queries ...sdk.Query) ([]sdk.Ranking, error) {
	req := &sdk.NameRequest{Files: g.Files, Start: g.Start, Queries: queries, Seed: g.Seed, OffersVectors: g.Encoder != nil}
	resp, err := g.Namer.Name(ctx, req)
	if err == nil && len(resp.Texts) > 0 {
		req.Texts = resp.Texts
		if req.Vectors, err = g.Encoder.EmbedText(ctx, req.Texts); err == nil {
			resp, err = g.Namer.Name(ctx, req)
		}
	}
	if err != nil {
		return nil, err
	}
	for i := range resp.Rankings {
		resp.Rankings[i].Matches = append([]sdk.Match{}, resp.Rankings[i].Matches...) // never null in JSON
	}
	return resp.Rankings, nil
}

// An Unknown is a class that was found, or a target that only learned rules derive.
type Unknown struct {
	Symbol  string
	Concept string   // that a class belongs to; empty for a target
	Rules   []string // those learned about it
}

// A Subject is a learned program, and what else is known of its new concepts.
type Subject struct {
	Knowledge *sdk.Knowledge
	Shape     *sdk.Shape // of a typical example
	Unknowns  []Unknown
	Glosses   []task.Gloss
	Triples   []sdk.Triple // the user's. Those about sdk.Wanted are about every unknown.
}

// An Answer is the ranking for an unknown, and the description that it was made for.
type Answer struct {
	sdk.Ranking
	Description []string
}

// Name returns an answer for each unknown. It settles the surest first, which the others' descriptions
// may then mention, and whose name they cannot have.
func (g *Graph) Name(ctx context.Context, reasoner sdk.Abducer, subject *Subject) ([]Answer, error) {
	d, err := newDescriber(ctx, reasoner, subject)
	if err != nil {
		return nil, err
	}
	answers := make([]Answer, len(subject.Unknowns))
	for open := d.open(); len(open) > 0; open = d.open() {
		if err := g.answer(ctx, d, open, answers); err != nil {
			return nil, err
		}
		surest := slices.MaxFunc(open, func(a, b int) int { return compareAnswers(answers[a], answers[b]) })
		if len(answers[surest].Matches) == 0 {
			break
		}
		d.names[subject.Unknowns[surest].Symbol] = answers[surest].Matches[0].Entity
	}
	return answers, nil
}

func (g *Graph) answer(ctx context.Context, d *describer, open []int, answers []Answer) error {
	queries := make([]sdk.Query, len(open))
	for i, u := range open {
		var err error
		if queries[i], err = d.describe(ctx, d.Unknowns[u]); err != nil {
			return fmt.Errorf("describing %s: %w", d.Unknowns[u].Symbol, err)
		}
	}
	rankings, err := g.Ask(ctx, queries...)
	for i, ranking := range rankings {
		isRival := func(other int) bool { return other != open[i] && d.Unknowns[other].Concept == queries[i].Kind }
		if len(ranking.Matches) > 0 && ranking.Matches[0].Basis == sdk.ByElimination && slices.ContainsFunc(open, isRival) {
			ranking.Matches, ranking.Note = []sdk.Match{}, "one name is left by elimination, but several classes lack one"
		}
		answers[open[i]] = Answer{ranking, spellOut(queries[i].Clues)}
	}
	return err
}

func compareAnswers(a, b Answer) int {
	if len(a.Matches) == 0 || len(b.Matches) == 0 {
		return cmp.Compare(len(a.Matches), len(b.Matches))
	}
	x, y := a.Matches[0], b.Matches[0]
	return cmp.Or(cmp.Compare(x.Score, y.Score), cmp.Compare(len(x.Evidence), len(y.Evidence)))
}

// spellOut shows each clue in its first wording.
func spellOut(clues []sdk.Clue) (lines []string) {
	for _, clue := range clues {
		line := clue.Wordings[0].String()
		if clue.Denied {
			line = "not: " + line
		}
		lines = append(lines, line)
	}
	return lines
}
