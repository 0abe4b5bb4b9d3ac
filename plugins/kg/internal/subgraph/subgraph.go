// Package subgraph takes the part of some graphs that lies around the start entities, as one graph.
package subgraph

import (
	"cmp"
	"slices"
	"strings"

	"example.com/abl/plugins/kg/internal/index"
	"example.com/abl/plugins/kg/internal/source"
)

// Limits that keep naming to seconds in a graph of any size.
const (
	mostExpanded = 150_000
	mostEdges    = 1_000_000
)

// A Graph has every edge of the nodes within some steps of the start, and the nodes that those reach.
type Graph struct {
	Nodes     []Node
	Relations []string
	Aliases   map[string]string // from a relation's further names, folded, to the one in Relations
	Edges     []Edge
	Truncated bool // a limit was reached before the depth was
}

// ShownAs returns the name under which Relations has a relation, given any of its labels or its IRI.
// An unknown one keeps its name.
func (g *Graph) ShownAs(given string) string {
	name := source.Spoken(given)
	if slices.Contains(g.Relations, name) {
		return name
	}
	return cmp.Or(g.Aliases[index.Fold(name)], name)
}

// A Node is an entity, a blank node or a literal.
type Node struct {
	Names    []string // the one to show comes first; a blank node may have none
	IRI      string
	Kind     source.Kind
	Steps    int  // from the nearest start entity
	Expanded bool // all its edges are here
}

// An Edge holds indices of Nodes and Relations.
type Edge struct{ Subject, Relation, Object int32 }

// A Place is a node of one of the sources.
type Place struct {
	Source int
	Node   index.Node
}

// Find returns the entities that have a name, in any of the sources.
func Find(sources []*index.Graph, name string) (found []Place) {
	for i, g := range sources {
		for _, n := range g.Lookup(name) {
			if g.Kind(n) != source.Literal {
				found = append(found, Place{i, n})
			}
		}
	}
	return found
}

// Hubs names the entities that are well enough connected to make a start.
func Hubs(sources []*index.Graph) (hubs []string) {
	for _, g := range sources {
		for n := range index.Node(g.Nodes()) {
			if g.Kind(n) == source.Entity && g.Degree(n) > g.Edges()/10_000 {
				hubs = append(hubs, names(g, n)[0])
			}
		}
	}
	return hubs
}

// Around searches breadth first, along edges in either direction. Entities of different sources
// are the same if their names are.
func Around(sources []*index.Graph, start []Place, depth int) *Graph {
	b := &builder{Graph: Graph{Aliases: map[string]string{}}, sources: sources, relations: map[Place]int32{}}
	for _, g := range sources {
		b.numbers = append(b.numbers, make([]int32, g.Nodes()))
	}
	for _, place := range start {
		b.node(place, 0)
	}
	for steps, first := 0, 0; steps <= depth && first < len(b.Nodes); steps++ {
		ring := b.ring(first)
		first = len(b.Nodes)
		for _, n := range ring {
			if b.Truncated = b.expanded >= mostExpanded || len(b.Edges) >= mostEdges; b.Truncated {
				return &b.Graph
			}
			b.expand(n)
		}
	}
	return &b.Graph
}

type builder struct {
	Graph
	sources   []*index.Graph
	numbers   [][]int32 // for each node of each source, one more than its index here, or 0
	places    [][]Place // of each node
	reached   []int     // how many edges lead to each node so far
	relations map[Place]int32
	expanded  int
}

// ring lists the nodes from first on that a search may pass through. The best connected come first,
// in case there is no room for all.
func (b *builder) ring(first int) (ring []int32) {
	for n := first; n < len(b.Nodes); n++ {
		if b.Nodes[n].Kind != source.Literal {
			ring = append(ring, int32(n))
		}
	}
	slices.SortStableFunc(ring, func(x, y int32) int { return cmp.Compare(b.reached[y], b.reached[x]) })
	return ring
}

func (b *builder) expand(n int32) {
	for _, place := range b.places[n] {
		g := b.sources[place.Source]
		for _, link := range g.Out(place.Node) {
			b.connect(n, place.Source, link, true)
		}
		for _, link := range g.In(place.Node) {
			b.connect(n, place.Source, link, false)
		}
	}
	b.Nodes[n].Expanded = true
	b.expanded++
}

func (b *builder) connect(n int32, from int, link index.Link, outward bool) {
	// A weight of 0 or less withdraws an edge. One node alone may have millions.
	if link.Weight <= 0 || len(b.Edges) >= 2*mostEdges {
		return
	}
	other := b.node(Place{from, link.Node}, b.Nodes[n].Steps+1)
	if b.Nodes[other].Expanded || other == n && !outward {
		return
	}
	b.reached[other]++
	edge := Edge{n, b.relation(Place{from, link.Relation}), other}
	if !outward {
		edge.Subject, edge.Object = other, n
	}
	b.Edges = append(b.Edges, edge)
}

func (b *builder) node(place Place, steps int) int32 {
	if number := b.numbers[place.Source][place.Node]; number > 0 {
		return number - 1
	}
	g := b.sources[place.Source]
	node := Node{Names: names(g, place.Node), Kind: g.Kind(place.Node), Steps: steps}
	places := []Place{place}
	if node.Kind == source.Entity {
		if id := g.ID(place.Node); id != source.Name(id) {
			node.IRI = id
		}
		places = append(places, b.twins(place)...)
	}
	b.Nodes, b.places, b.reached = append(b.Nodes, node), append(b.places, places), append(b.reached, 0)
	for _, p := range places {
		b.numbers[p.Source][p.Node] = int32(len(b.Nodes))
	}
	return int32(len(b.Nodes) - 1)
}

// twins finds an entity in the other sources: by its ID, or else by its name or a label.
func (b *builder) twins(place Place) (twins []Place) {
	home := b.sources[place.Source]
	for i, g := range b.sources {
		if i == place.Source {
			continue
		}
		var found []index.Node
		for _, name := range names(home, place.Node) {
			found = append(found, g.Lookup(name)...)
		}
		found = slices.DeleteFunc(found, func(n index.Node) bool { return g.Kind(n) != source.Entity || b.numbers[i][n] > 0 })
		if len(found) > 0 {
			same := slices.IndexFunc(found, func(n index.Node) bool { return g.ID(n) == home.ID(place.Node) })
			twins = append(twins, Place{i, found[max(same, 0)]})
		}
	}
	return twins
}

// relation gives one index to the relations of all sources that have one name.
func (b *builder) relation(place Place) int32 {
	number, known := b.relations[place]
	if !known {
		all := names(b.sources[place.Source], place.Node)
		if number = int32(slices.Index(b.Relations, all[0])); number < 0 {
			number, b.Relations = int32(len(b.Relations)), append(b.Relations, all[0])
		}
		for _, alias := range all[1:] {
			b.Aliases[index.Fold(alias)] = all[0]
		}
		b.relations[place] = number
	}
	return number
}

// names prefers a label to the end of an IRI, which may be a mere code, unless both say the same.
func names(g *index.Graph, n index.Node) []string {
	labels := g.Labels(n)
	if g.Kind(n) == source.Blank {
		return labels
	}
	name := g.Name(n)
	squeezed := func(text string) string { return strings.ReplaceAll(index.Fold(text), "_", "") }
	if len(labels) > 0 && squeezed(labels[0]) == squeezed(name) {
		labels[0] = name
		return labels
	}
	return append(labels, name)
}
