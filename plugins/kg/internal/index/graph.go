// Package index keeps a knowledge graph in a form that opens at once: it reads a source a single
// time into a file in the user's cache, and from then on maps that file into memory.
package index

import (
	"cmp"
	"hash/crc32"
	"slices"
	"strings"
	"unicode"

	"github.com/edsrzf/mmap-go"
	"golang.org/x/text/unicode/norm"

	"example.com/abl/plugins/kg/internal/source"
)

// A Node is an entity, blank node, literal or relation. Nodes are numbered from 0 by kind and ID,
// and so whatever the order of the source's lines.
type Node uint32

// A Link is an edge as seen from one of its ends. Node is the other.
type Link struct {
	Relation, Node Node
	Weight         float32
}

// A Graph is safe for concurrent use. The slices that it returns must not be changed, and are valid
// until Close.
type Graph struct {
	Built   bool  // the source was read, because the cache had no index of it as it is now
	Unsaved error // why the index could not be cached, and is held in memory only
	tables
	mapped mmap.MMap
}

// Close releases the index.
func (g *Graph) Close() error {
	if g.tables = (tables{}); g.mapped == nil {
		return nil
	}
	return g.mapped.Unmap()
}

// Nodes returns the number of nodes.
func (g *Graph) Nodes() int { return len(g.kinds) }

// Edges returns the number of distinct edges. Labels are not edges.
func (g *Graph) Edges() int { return len(g.out.items) }

// Kind says whether n is an entity (as relations are), a blank node or a literal.
func (g *Graph) Kind(n Node) source.Kind { return g.kinds[n] }

// ID returns the IRI, ConceptNet URI or word by which the source knows n, or the text of a literal.
func (g *Graph) ID(n Node) string { return string(g.ids.of(n)) }

// Name returns the last segment of an entity's IRI, or else the ID.
func (g *Graph) Name(n Node) string { return g.Kind(n).Name(g.ID(n)) }

// Labels returns the labels of n, the preferred first.
func (g *Graph) Labels(n Node) (labels []string) {
	for _, link := range g.labels.of(n) {
		if label := g.ID(link.Node); !slices.Contains(labels, label) {
			labels = append(labels, label)
		}
	}
	return labels
}

// Out returns the edges that have n as their subject, by relation and then by object.
func (g *Graph) Out(n Node) []Link { return g.out.of(n) }

// In returns the edges that have n as their object, by relation and then by subject.
func (g *Graph) In(n Node) []Link { return g.in.of(n) }

// Degree counts the edges of n in both directions.
func (g *Graph) Degree(n Node) int { return len(g.Out(n)) + len(g.In(n)) }

// Lookup returns the nodes that have a name or label that folds as name does: entities before
// literals, and the better connected first. Failing that, name may be a whole ID.
func (g *Graph) Lookup(name string) []Node {
	found := g.called(Fold(name))
	if len(found) == 0 {
		id := strings.Trim(name, "<> ")
		found = slices.DeleteFunc(g.called(Fold(source.Name(id))), func(n Node) bool { return g.ID(n) != id })
	}
	slices.SortStableFunc(found, func(a, b Node) int {
		return cmp.Or(cmp.Compare(g.Kind(a), g.Kind(b)), cmp.Compare(g.Degree(b), g.Degree(a)))
	})
	return found
}

func (g *Graph) called(folded string) (found []Node) {
	first := nameKey(folded, 0)
	at, _ := slices.BinarySearch(g.keys, first)
	for ; at < len(g.keys) && g.keys[at]>>32 == first>>32; at++ {
		n := Node(g.keys[at])
		if slices.ContainsFunc(g.names(n), func(name string) bool { return Fold(name) == folded }) {
			found = append(found, n)
		}
	}
	return found
}

// names returns what n can be looked up by.
func (g *Graph) names(n Node) []string {
	_, isRelation := slices.BinarySearch(g.relations, n)
	switch {
	case g.Degree(n) == 0 && (isRelation || len(g.labels.of(n)) == 0):
		return nil
	case g.Kind(n) == source.Blank:
		return g.Labels(n)
	}
	return append(g.Labels(n), g.Name(n))
}

func nameKey(folded string, n Node) uint64 {
	return uint64(crc32.Checksum([]byte(folded), castagnoli))<<32 | uint64(n)
}

// Fold returns the spelling in which names are compared: in lower case, with one underscore
// wherever spaces, underscores or a hyphen part two words. A leading hyphen is a minus sign.
func Fold(name string) string {
	var folded strings.Builder
	folded.Grow(len(name))
	gap := false
	for _, c := range norm.NFC.String(name) {
		if c == '_' || unicode.IsSpace(c) || c == '-' && folded.Len() > 0 && !gap {
			gap = folded.Len() > 0
			continue
		}
		if gap {
			folded.WriteByte('_')
		}
		gap = false
		folded.WriteRune(unicode.ToLower(c))
	}
	return folded.String()
}
