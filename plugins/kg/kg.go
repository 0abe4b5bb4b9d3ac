// Package kg is the bundled Graph backend. It names things from ConceptNet or any RDF graph, offline.
package kg

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/go-hclog"

	"example.com/abl/plugins/kg/internal/embedding"
	"example.com/abl/plugins/kg/internal/index"
	"example.com/abl/plugins/kg/internal/rank"
	"example.com/abl/plugins/kg/internal/source"
	"example.com/abl/plugins/kg/internal/subgraph"
	"example.com/abl/sdk"
	"example.com/abl/sdk/mistake"
)

type options struct {
	Depth     int    `option:"depth" help:"how many edges a name may be from a start entity"`
	Language  string `option:"language" help:"of the terms and labels to keep, as a code"`
	Embedding string `option:"embedding" help:"transe, distmult, complex or none; auto takes the best on held-out edges"`
}

var defaults = options{Depth: 3, Language: "en", Embedding: "auto"}

type namer struct {
	log      hclog.Logger
	options  options
	threads  int
	prepared *rank.Graph // for the last request, since the host asks again about the same graph
	place    string      // its files and start entities
}

// New returns the backend.
func New(log hclog.Logger) sdk.Namer { return &namer{log: log, options: defaults, threads: 1} }

func (*namer) Describe(context.Context) (*sdk.Description, error) {
	return &sdk.Description{
		Name: "kg", Version: sdk.Version, Service: sdk.Graph, Options: sdk.OptionsOf(defaults),
		Summary: "names things from ConceptNet or any RDF graph, with the edges that support each name",
	}, nil
}

func (n *namer) Configure(_ context.Context, config *sdk.Config) error {
	if err := config.Decode(&n.options); err != nil {
		return err
	}
	n.threads = max(1, config.Threads)
	if n.options.Depth < 1 {
		return mistake.Errorf("depth must be at least 1")
	}
	if choices := append([]string{"auto", "none"}, embedding.Names...); !slices.Contains(choices, n.options.Embedding) {
		return mistake.Errorf("embedding must be one of %s", strings.Join(choices, ", "))
	}
	_, err := source.Language(n.options.Language)
	return err
}

func (n *namer) models() []string {
	switch n.options.Embedding {
	case "auto":
		return embedding.Names
	case "none":
		return nil
	}
	return []string{n.options.Embedding}
}

func (n *namer) Name(ctx context.Context, req *sdk.NameRequest) (*sdk.NameResponse, error) {
	if slices.ContainsFunc(req.Queries, hasEmptyClue) {
		return nil, errors.New("a clue has no wording")
	}
	if len(req.Queries) == 0 {
		return &sdk.NameResponse{}, n.withSources(ctx, req, func([]*index.Graph, []subgraph.Place) {})
	}
	if err := n.prepare(ctx, req); err != nil {
		return nil, err
	}
	o := rank.Options{Models: n.models(), Seed: req.Seed, Threads: n.threads}
	if len(req.Texts) > 0 {
		if req.Vectors.Rows() != len(req.Texts) {
			return nil, fmt.Errorf("%d vectors for %d texts", req.Vectors.Rows(), len(req.Texts))
		}
		o.Vectors = n.prepared.Vectors(req.Texts, req.Vectors)
	} else if req.OffersVectors {
		if texts := n.prepared.Texts(req.Queries); len(texts) > 0 {
			return &sdk.NameResponse{Texts: texts}, nil
		}
	}
	resp := &sdk.NameResponse{}
	for _, query := range req.Queries {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		resp.Rankings = append(resp.Rankings, n.prepared.Rank(query, o))
	}
	return resp, nil
}

func hasEmptyClue(q sdk.Query) bool {
	isEmpty := func(c sdk.Clue) bool { return len(c.Wordings) == 0 }
	return slices.ContainsFunc(q.Clues, isEmpty) || slices.ContainsFunc(q.Peers, func(p sdk.Peer) bool { return slices.ContainsFunc(p.Clues, isEmpty) })
}

func (n *namer) prepare(ctx context.Context, req *sdk.NameRequest) error {
	place := fmt.Sprintf("%q %q", req.Files, req.Start)
	if place == n.place {
		return nil
	}
	var sub *subgraph.Graph
	err := n.withSources(ctx, req, func(sources []*index.Graph, start []subgraph.Place) {
		sub = subgraph.Around(sources, start, n.options.Depth)
	})
	if err != nil {
		return err
	}
	n.log.Debug("took the subgraph", "nodes", len(sub.Nodes), "edges", len(sub.Edges), "truncated", sub.Truncated)
	n.prepared, n.place = rank.Prepare(sub), place
	return nil
}

// withSources opens the request's files for the length of a call, and finds its start entities.
func (n *namer) withSources(ctx context.Context, req *sdk.NameRequest, use func([]*index.Graph, []subgraph.Place)) error {
	var sources []*index.Graph
	for _, path := range req.Files {
		g, err := index.Open(ctx, path, n.options.Language)
		if err != nil {
			return err
		}
		defer g.Close()
		if g.Unsaved != nil {
			n.log.Warn(g.Unsaved.Error())
		}
		sources = append(sources, g)
	}
	var start []subgraph.Place
	for _, name := range req.Start {
		found := subgraph.Find(sources, name)
		if len(found) == 0 {
			return mistake.Errorf("the start entity %q is not in %s; give a label or the last segment of an IRI, and see that a table has subject, relation and object in that order%s",
				name, strings.Join(req.Files, " or "), mistake.Suggest(name, subgraph.Hubs(sources)))
		}
		start = append(start, found...)
	}
	use(sources, start)
	return nil
}
