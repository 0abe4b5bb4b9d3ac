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
	Steps    int32 // from the nearest start entity
	Kind     source.Kind
	Expanded bool // all its edges are here
}

// An Edge holds indices of Nodes and Relations.
type Edge struct{ Subject, Relation, Object int32 }

// A Place is a node of one of the sources.
type Place struct {
	Source int32
	Node   index.Node
}

// Find returns the entities that have a name, in any of the sources.
func Find(sources []*index.Graph, name string) (found []Place) {
	for i, g := range sources {
		for _, n := range g.Lookup(name) {
			if g.Kind(n) != source.Literal {
				found = append(found, Place{int32(i), n})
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
	b := &builder{
		Graph: Graph{Aliases: map[string]string{}}, sources: sources,
		twinsOf: map[int32][]Place{}, relations: map[Place]int32{}, relationsByName: map[string]int32{},
	}
	var nodes, edges int
	for _, g := range sources {
		b.numbers, nodes, edges = append(b.numbers, make([]int32, g.Nodes())), nodes+g.Nodes(), edges+g.Edges()
	}
	b.visits, b.Edges = make([]visit, 0, min(nodes, mostEdges)), make([]Edge, 0, min(edges, 2*mostEdges))
	for _, place := range start {
		b.node(place, 0)
	}
	b.Truncated = !b.search(depth)
	b.Nodes = make([]Node, len(b.visits))
	for n, v := range b.visits {
		b.Nodes[n] = v.node(sources[v.Source])
	}
	return new(b.Graph) // a copy, so that the rest of the builder can be freed
}

type builder struct {
	Graph
	sources         []*index.Graph
	numbers         [][]int32 // for each node of each source, one more than its index here, or 0
	visits          []visit
	twinsOf         map[int32][]Place
	relations       map[Place]int32
	relationsByName map[string]int32
	expanded        int
}

// A visit is what the search needs of a node. It is small, as there may be a million.
type visit struct {
	Place
	steps    int32
	reached  int32 // by so many edges so far
	expanded bool
}

func (v visit) node(g *index.Graph) Node {
	node := Node{Kind: g.Kind(v.Node), Steps: v.steps, Expanded: v.expanded}
	id := g.ID(v.Node)
	name := node.Kind.Name(id)
	if node.Names = namesOf(g, v.Node, name); name != id {
		node.IRI = id
	}
	return node
}

// search reports whether it reached the depth within the limits.
func (b *builder) search(depth int) bool {
	for steps, first := 0, 0; steps <= depth && first < len(b.visits); steps++ {
		ring := b.ring(first)
		first = len(b.visits)
		for _, n := range ring {
			if b.expanded >= mostExpanded || len(b.Edges) >= mostEdges {
				return false
			}
			b.expand(n)
		}
	}
	return true
}

// ring lists the nodes from first on that a search may pass through. The best connected come first,
// in case there is no room for all.
func (b *builder) ring(first int) (ring []int32) {
	for n := first; n < len(b.visits); n++ {
		if v := b.visits[n]; b.sources[v.Source].Kind(v.Node) != source.Literal {
			ring = append(ring, int32(n))
		}
	}
	slices.SortFunc(ring, func(x, y int32) int {
		return cmp.Or(cmp.Compare(b.visits[y].reached, b.visits[x].reached), cmp.Compare(x, y))
	})
	return ring
}

func (b *builder) expand(n int32) {
	for _, place := range append([]Place{b.visits[n].Place}, b.twinsOf[n]...) {
		g := b.sources[place.Source]
		for _, link := range g.Out(place.Node) {
			b.connect(n, place.Source, link, true)
		}
		for _, link := range g.In(place.Node) {
			b.connect(n, place.Source, link, false)
		}
	}
	b.visits[n].expanded = true
	b.expanded++
}

func (b *builder) connect(n, from int32, link index.Link, outward bool) {
	// A weight of 0 or less withdraws an edge. One node alone may have millions.
	if link.Weight <= 0 || len(b.Edges) >= 2*mostEdges {
		return
	}
	other := b.node(Place{from, link.Node}, b.visits[n].steps+1)
	if b.visits[other].expanded || other == n && !outward {
		return
	}
	b.visits[other].reached++
	edge := Edge{n, b.relation(Place{from, link.Relation}), other}
	if !outward {
		edge.Subject, edge.Object = other, n
	}
	b.Edges = append(b.Edges, edge)
}

func (b *builder) node(place Place, steps int32) int32 {
	if number := b.numbers[place.Source][place.Node]; number > 0 {
		return number - 1
	}
	n := int32(len(b.visits))
	b.visits, b.numbers[place.Source][place.Node] = append(b.visits, visit{Place: place, steps: steps}), n+1
	for _, twin := range b.twins(place) {
		b.twinsOf[n], b.numbers[twin.Source][twin.Node] = append(b.twinsOf[n], twin), n+1
	}
	return n
}

// twins finds an entity in the other sources: by its ID, or else by its name or a label.
func (b *builder) twins(place Place) (twins []Place) {
	home := b.sources[place.Source]
	for i, g := range b.sources {
		if int32(i) == place.Source || home.Kind(place.Node) != source.Entity {
			continue
		}
		var found []index.Node
		for _, name := range names(home, place.Node) {
			found = append(found, g.Lookup(name)...)
		}
		found = slices.DeleteFunc(found, func(n index.Node) bool { return g.Kind(n) != source.Entity || b.numbers[i][n] > 0 })
		if len(found) > 0 {
			same := slices.IndexFunc(found, func(n index.Node) bool { return g.ID(n) == home.ID(place.Node) })
			twins = append(twins, Place{int32(i), found[max(same, 0)]})
		}
	}
	return twins
}

// relation gives one index to the relations of all sources that have one name.
func (b *builder) relation(place Place) int32 {
	number, known := b.relations[place]
	if !known {
		all := names(b.sources[place.Source], place.Node)
		if number, known = b.relationsByName[all[0]]; !known {
			number, b.Relations = int32(len(b.Relations)), append(b.Relations, all[0])
			b.relationsByName[all[0]] = number
		}
		for _, alias := range all[1:] {
			b.Aliases[index.Fold(alias)] = all[0]
		}
		b.relations[place] = number
	}
	return number
}

func names(g *index.Graph, n index.Node) []string { return namesOf(g, n, g.Name(n)) }

// namesOf prefers a label to the end of an IRI, which may be a mere code, unless both say the same.
func namesOf(g *index.Graph, n index.Node, name string) []string {
	labels := g.Labels(n)
	if g.Kind(n) == source.Blank {
		return labels
	}
	squeezed := func(text string) string { return strings.ReplaceAll(index.Fold(text), "_", "") }
	if len(labels) > 0 && squeezed(labels[0]) == squeezed(name) {
		labels[0] = name
		return labels
	}
	return append(labels, name)
}
