package sdktest

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/abl/sdk"
)

// fruits is a graph, with an entity's colour and taste after its name.
var fruits = [][3]string{
	{"lemon", "yellow", "sour"}, {"lime", "green", "sour"}, {"banana", "yellow", "sweet"},
	{"cherry", "red", "sweet"}, {"pear", "green", "sweet"}, {"olive", "black", "bitter"},
}

func fruitEdges() (edges []sdk.Triple) {
	for _, fruit := range fruits {
		for i, relation := range []string{"is_a", "colour", "taste"} {
			edges = append(edges, sdk.Triple{Subject: fruit[0], Relation: relation, Object: []string{"fruit", fruit[1], fruit[2]}[i]})
		}
	}
	return edges
}

func clue(relation, object string) sdk.Clue {
	return sdk.Clue{Wordings: []sdk.Triple{{Subject: sdk.Wanted, Relation: relation, Object: object}}}
}

func fruit(colour, taste string) sdk.Query {
	return sdk.Query{Clues: []sdk.Clue{clue("colour", colour), clue("taste", taste)}}
}

var graphPromises = []promise{
	{"names", "each query gets its ranking, in order and best first", nil, func(t *trial) {
		rankings := t.name(t.backend, fruit("yellow", "sour"), fruit("green", "sweet"))
		for i, want := range []string{"lemon", "pear"} {
			expectFirst(rankings[i], want)
			byScore := func(a, b sdk.Match) int { return cmp.Compare(b.Score, a.Score) }
			expect(slices.IsSortedFunc(rankings[i].Matches, byScore), "the scores do not fall: %v", rankings[i].Matches)
		}
	}},
	{"evidence", "a name rests on edges that the graph has", nil, func(t *trial) {
		first := expectFirst(t.name(t.backend, fruit("yellow", "sour"))[0], "lemon")
		expect(len(first.Evidence) > 0, "lemon has no evidence")
		for _, support := range first.Evidence {
			joins := func(e sdk.Triple) bool { return e.Subject == support.Subject && e.Object == support.Object }
			expect(slices.ContainsFunc(fruitEdges(), joins), "the graph has no edge %v", support.Triple)
		}
	}},
	{"denial", "a denied clue counts against the entities that it fits", nil, func(t *trial) {
		queries := []sdk.Query{fruit("yellow", "sour"), fruit("yellow", "sweet")}
		queries[0].Clues[1].Denied, queries[1].Clues[1].Denied = true, true
		rankings := t.name(t.backend, queries...)
		expectFirst(rankings[0], "banana")
		expectFirst(rankings[1], "lemon")
	}},
	{"peers", "the unknown thing is none of its peers", nil, func(t *trial) {
		query := fruit("yellow", "sour")
		query.Peers = []sdk.Peer{{Name: "lemon", Clues: query.Clues}}
		isPeer := func(m sdk.Match) bool { return m.Entity == "lemon" }
		expect(!slices.ContainsFunc(t.name(t.backend, query)[0].Matches, isPeer), "it offers lemon, which is a peer")
	}},
	{"no-match", "a description that fits nothing gets no name, and a note", nil, func(t *trial) {
		r := t.name(t.backend, sdk.Query{Clues: []sdk.Clue{clue("orbits", "neptune")}})[0]
		expect(len(r.Matches) == 0 && r.Note != "", "the matches are %v, and the note is %q", r.Matches, r.Note)
	}},
	{"bad-graph", "a request without queries checks the graph, and a missing file or start entity is the user's mistake", nil, func(t *trial) {
		namer, req := t.backend.(sdk.Namer), t.nameRequest()
		must(namer.Name(t.ctx, req))
		refused(namer.Name(t.ctx, &sdk.NameRequest{Files: req.Files, Start: []string{"neptune"}}))
		refused(namer.Name(t.ctx, &sdk.NameRequest{Files: []string{req.Files[0] + ".absent.nt"}, Start: req.Start}))
	}},
	{"vectors", "given the vectors that it asks for, it answers", nil, func(t *trial) {
		namer, req := t.backend.(sdk.Namer), t.nameRequest(fruit("yellow", "sour"))
		req.OffersVectors = true
		if req.Texts = must(namer.Name(t.ctx, req)).Texts; len(req.Texts) == 0 {
			skip("it asks for none")
		}
		req.Vectors = sdk.NewMatrix(len(req.Texts), len(req.Texts))
		for i := range req.Texts {
			req.Vectors.Row(i)[i] = 1
		}
		expectFirst(must(namer.Name(t.ctx, req)).Rankings[0], "lemon")
	}},
	{"seeds", "the same seed gives the same names, with any number of threads", nil, func(t *trial) {
		first, second := t.name(t.backend, fruit("green", "sour")), t.name(t.another(), fruit("green", "sour"))
		same := func(a, b sdk.Match) bool { return a.Entity == b.Entity }
		expect(slices.EqualFunc(first[0].Matches, second[0].Matches, same), "it gives %v, and then %v", first[0].Matches, second[0].Matches)
	}},
}

// nameRequest writes the graph as N-Triples.
func (t *trial) nameRequest(queries ...sdk.Query) *sdk.NameRequest {
	var text strings.Builder
	for _, e := range fruitEdges() {
		fmt.Fprintf(&text, "<%[1]s%[2]s> <%[1]s%[3]s> <%[1]s%[4]s> .\n", "http://example.com/", e.Subject, e.Relation, e.Object)
	}
	file := filepath.Join(must(t.tempDir()), "fruits.nt")
	succeed(os.WriteFile(file, []byte(text.String()), 0o600))
	return &sdk.NameRequest{Files: []string{file}, Start: []string{"fruit"}, Queries: queries, Seed: 1}
}

func (t *trial) name(backend sdk.Backend, queries ...sdk.Query) []sdk.Ranking {
	return must(backend.(sdk.Namer).Name(t.ctx, t.nameRequest(queries...))).Rankings
}

func expectFirst(r sdk.Ranking, entity string) sdk.Match {
	expect(len(r.Matches) > 0 && r.Matches[0].Entity == entity, "expected %s first, but the matches are %v (%s)", entity, r.Matches, r.Note)
	return r.Matches[0]
}
