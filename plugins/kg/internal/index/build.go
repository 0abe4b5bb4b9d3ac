package index

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"
	"sync"

	"example.com/abl/plugins/kg/internal/source"
	"example.com/abl/sdk/mistake"
)

const mostLiteralBytes = 400 // the opening of a long description says what the thing is

// labelRelations are the names of the relations that give labels, the preferred first. They cover
// SKOS, RDFS, FOAF, schema.org, Dublin Core, OntoLex and OpenCyc.
var labelRelations = []string{"prefLabel", "label", "name", "title", "writtenRep", "altLabel", "alternateName", "prettyString", "hiddenLabel"}

type edge struct {
	subject Node
	Link
}

// A builder collects edges between nodes that are numbered as they are met.
type builder struct {
	numbers       [source.Literal + 1]map[string]Node // by kind
	nodes         int
	textBytes     int64
	edges, labels []edge // the relation of a label is its place in labelRelations
}

func build(ctx context.Context, path, language string) (tables, error) {
	var b builder
	for kind := range b.numbers {
		b.numbers[kind] = map[string]Node{}
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	err := source.Read(ctx, path, language, func(e source.Edge) {
		if b.add(e); max(b.textBytes, int64(len(b.edges)), int64(len(b.labels))) > math.MaxUint32 {
			stop(mistake.Errorf("%s: has over 4 GiB of names or 2^32 edges; give a part of it", path))
		}
	})
	if err != nil {
		return tables{}, cmp.Or(context.Cause(ctx), err)
	}
	return b.finish(), nil
}

func (b *builder) add(e source.Edge) {
	subject := b.node(e.Subject)
	if e.Object.Kind == source.Literal {
		if e.Object.Text = shorten(e.Object.Text); e.Object.Text == "" {
			return
		}
		if rank := slices.Index(labelRelations, source.Name(e.Relation)); rank >= 0 {
			b.labels = append(b.labels, edge{subject, Link{Relation: Node(rank), Node: b.node(e.Object)}})
			return
		}
	}
	b.edges = append(b.edges, edge{subject, Link{b.node(source.Term{Text: e.Relation}), b.node(e.Object), e.Weight}})
}

// shorten makes a literal one line of bounded length.
func shorten(text string) string {
	if text = strings.Join(strings.Fields(text), " "); len(text) <= mostLiteralBytes {
		return text
	}
	text = text[:mostLiteralBytes]
	if space := strings.LastIndexByte(text, ' '); space > mostLiteralBytes/2 {
		text = text[:space]
	}
	return strings.ToValidUTF8(text, "") + "…"
}

func (b *builder) node(t source.Term) Node {
	n, known := b.numbers[t.Kind][t.Text]
	if !known {
		n = Node(b.nodes)
		b.numbers[t.Kind][strings.Clone(t.Text)] = n
		b.nodes++
		b.textBytes += int64(len(t.Text))
	}
	return n
}

func (b *builder) finish() tables {
	var g Graph
	final := b.sortNodes(&g.tables)
	isRelation := make([]bool, b.nodes)
	for i, e := range b.edges {
		b.edges[i] = edge{final[e.subject], Link{final[e.Relation], final[e.Node], e.Weight}}
		isRelation[final[e.Relation]] = true
	}
	for i, e := range b.labels {
		b.labels[i].subject, b.labels[i].Node = final[e.subject], final[e.Node]
	}
	for n, is := range isRelation {
		if is {
			g.relations = append(g.relations, Node(n))
		}
	}
	var groups sync.WaitGroup
	groups.Go(func() { g.out = group(b.edges, b.nodes, forwards) })
	groups.Go(func() { g.in = group(b.edges, b.nodes, backwards) })
	g.labels = group(b.labels, b.nodes, forwards)
	groups.Wait()
	g.keys = nameKeys(&g)
	return g.tables
}

// sortNodes fills in the kinds and IDs, and returns the final number of each node.
func (b *builder) sortNodes(t *tables) []Node {
	type numbered struct {
		id string
		n  Node
	}
	final := make([]Node, b.nodes)
	t.ids = lists[byte]{make([]uint32, 1, b.nodes+1), make([]byte, 0, b.textBytes)}
	for kind, numbers := range b.numbers {
		nodes := make([]numbered, 0, len(numbers))
		for id, n := range numbers {
			nodes = append(nodes, numbered{id, n})
		}
		b.numbers[kind] = nil
		slices.SortFunc(nodes, func(x, y numbered) int { return strings.Compare(x.id, y.id) })
		for _, node := range nodes {
			final[node.n] = Node(len(t.kinds))
			t.kinds = append(t.kinds, source.Kind(kind))
			t.ids.items = append(t.ids.items, node.id...)
			t.ids.starts = append(t.ids.starts, uint32(len(t.ids.items)))
		}
	}
	return final
}

func forwards(e edge) edge  { return e }
func backwards(e edge) edge { return edge{e.Node, Link{e.Relation, e.subject, e.Weight}} }

// group lists the edges by subject with a counting sort, and keeps the heaviest of each repeated one.
func group(edges []edge, nodes int, turn func(edge) edge) lists[Link] {
	starts := make([]uint32, nodes+1)
	for _, e := range edges {
		starts[turn(e).subject]++
	}
	for n := range nodes {
		starts[n+1] += starts[n]
	}
	links := make([]Link, len(edges))
	for _, e := range edges {
		e = turn(e)
		starts[e.subject]--
		links[starts[e.subject]] = e.Link
	}
	kept := links[:0]
	for n := range nodes {
		own := links[starts[n]:starts[n+1]]
		starts[n] = uint32(len(kept))
		slices.SortFunc(own, compareLinks)
		kept = append(kept, slices.CompactFunc(own, func(a, b Link) bool { return a.order() == b.order() })...)
	}
	starts[nodes] = uint32(len(kept))
	return lists[Link]{starts, kept}
}

func (l Link) order() uint64 { return uint64(l.Relation)<<32 | uint64(l.Node) }

func compareLinks(a, b Link) int {
	if a.order() != b.order() {
		return cmp.Compare(a.order(), b.order())
	}
	return cmp.Compare(b.Weight, a.Weight)
}

func nameKeys(g *Graph) []uint64 {
	keys := make([]uint64, 0, g.Nodes())
	for n := range Node(g.Nodes()) {
		for _, name := range g.names(n) {
			keys = append(keys, nameKey(Fold(name), n))
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}
