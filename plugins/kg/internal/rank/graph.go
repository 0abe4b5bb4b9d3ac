// Package rank finds the entities of a graph that fit a description, and says when none does.
//
// Each wording of a clue is linked to the graph's phrases by the meanings of their words. A thing
// is supported by its best edge to such a phrase. Known things of the same kind add how the graph
// words a relation, and what the things of that kind have in common.
package rank

import (
	"iter"
	"slices"
	"strings"

	"example.com/abl/plugins/kg/internal/english"
	"example.com/abl/plugins/kg/internal/source"
	"example.com/abl/plugins/kg/internal/subgraph"
	"example.com/abl/sdk"
	"example.com/abl/sdk/vectors"
)

// A Graph is a subgraph that is ready for ranking. It is not safe for concurrent use.
type Graph struct {
	*subgraph.Graph
	lexicon
	relations []english.Relation
	things    []thing
	thingOf   []int32            // for each node
	called    map[string][]int32 // the things, by the key of each of their names
	truths    map[int32]bool     // the literals that only say yes or no
	exclusive []bool             // for each relation, whether it gives every subject one value
	start     []string           // keys
	ends      int32              // the nodes, and after them the converses of comparisons

	// tidiness is near 1 where relations have one value a thing, or few values in all, so that a
	// missing edge means something. It is near 0 for free text that a crowd has entered.
	tidiness float64
}

// A thing is a node, or several that spell one name in different ways.
type thing struct {
	members  []int32
	links    []link
	kinds    []link // those of the links that say what it is
	steps    int32
	nameable bool
}

// A link is an edge as one of its things sees it.
type link struct {
	other, relation, edge int32
	outward               bool
}

// Prepare reads the names in a subgraph.
func Prepare(sub *subgraph.Graph) *Graph {
	nodes := len(sub.Nodes)
	g := &Graph{Graph: sub, lexicon: newLexicon(nodes), called: make(map[string][]int32, nodes), ends: int32(nodes)}
	g.things, g.thingOf, g.truths = make([]thing, 0, nodes), make([]int32, 0, nodes), map[int32]bool{}
	for _, name := range sub.Relations {
		g.relations = append(g.relations, english.ReadRelation(name).Rising())
	}
	g.gatherThings()
	g.linkThings()
	g.describeBlanks()
	g.linkConverses()
	g.indexPhrases()
	g.weighWords()
	g.surveyRelations()
	return g
}

func keyOf(name string) string { return english.Key(english.Words(name)) }

func (g *Graph) gatherThings() {
	var keys []string
	for n, node := range g.Nodes {
		keys = keys[:0]
		for _, name := range node.Names {
			words := english.Words(name)
			g.addPhrase(int32(n), words)
			keys = append(keys, english.Key(words))
		}
		if node.Steps == 0 {
			g.start = append(g.start, keys...)
		}
		if node.Kind == source.Literal {
			if truth, is := english.Truths[keys[0]]; is {
				g.truths[int32(n)] = truth
			}
			keys = keys[:0]
		}
		g.join(int32(n), keys)
	}
	for n, node := range g.Nodes {
		if node.Kind == source.Entity {
			g.joinQualified(int32(n))
		}
	}
}

// join adds a node to the thing whose name it spells otherwise. Nodes that share the very same
// name were kept apart on purpose.
func (g *Graph) join(n int32, keys []string) {
	node, t := g.Nodes[n], int32(len(g.things))
	namesake := func(member int32) bool { return strings.EqualFold(g.name(member), g.name(n)) }
	if len(keys) > 0 && keys[0] != "" {
		if alike := g.called[keys[0]]; len(alike) == 1 && keyOf(g.name(g.things[alike[0]].members[0])) == keys[0] &&
			!slices.ContainsFunc(g.things[alike[0]].members, namesake) {
			t = alike[0]
		}
	}
	if int(t) == len(g.things) {
		g.things = append(g.things, thing{steps: node.Steps, nameable: len(keys) > 0 && node.Expanded && node.Steps > 0})
	}
	g.things[t].members, g.thingOf = append(g.things[t].members, n), append(g.thingOf, t)
	for _, key := range keys {
		if same := g.called[key]; len(same) == 0 || same[len(same)-1] != t {
			g.called[key] = append(same, t)
		}
	}
}

// joinQualified takes "garden hose" for "hose", when a hose is directly linked to the start, garden.
func (g *Graph) joinQualified(n int32) {
	for _, start := range g.start {
		name := g.name(n)
		if len(name) <= len(start) || !strings.EqualFold(name[:len(start)], start) {
			continue
		}
		plain, qualified := strings.CutPrefix(keyOf(name), start+" ")
		if bare := g.called[plain]; qualified && len(bare) == 1 && g.things[bare[0]].steps == 1 {
			from := &g.things[g.thingOf[n]]
			from.members = slices.DeleteFunc(from.members, func(member int32) bool { return member == n })
			from.nameable = from.nameable && len(from.members) > 0
			g.things[bare[0]].members, g.thingOf[n] = append(g.things[bare[0]].members, n), bare[0]
			g.called[start+" "+plain] = bare
		}
	}
}

func (g *Graph) isQualified(n int32) bool {
	return slices.ContainsFunc(g.start, func(start string) bool { return strings.HasPrefix(keyOf(g.name(n)), start+" ") })
}

func (g *Graph) linkThings() {
	degrees := make([]int, len(g.things))
	for _, e := range g.Edges {
		degrees[g.thingOf[e.Subject]]++
		degrees[g.thingOf[e.Object]]++
	}
	for t, room := range rooms[link](degrees) {
		g.things[t].links = room
	}
	for i, e := range g.Edges {
		if subject, object := g.thingAt(e.Subject), g.thingAt(e.Object); subject != object {
			g.attach(subject, link{e.Object, e.Relation, int32(i), true})
			g.attach(object, link{e.Subject, e.Relation, int32(i), false})
		}
	}
}

// rooms yields an empty list of each size, all from one allocation.
func rooms[T any](sizes []int) iter.Seq2[int, []T] {
	return func(yield func(int, []T) bool) {
		all := make([]T, vectors.Sum(sizes))
		for i := 0; i < len(sizes) && yield(i, all[:0:sizes[i]]); i++ {
			all = all[sizes[i]:]
		}
	}
}

func (g *Graph) attach(t *thing, l link) {
	const mostKinds = 20
	t.links = append(t.links, l)
	if r := g.relations[l.relation]; r.Family == english.Kind && !r.Negated && r.Inverse != l.outward && len(t.kinds) < mostKinds {
		t.kinds = append(t.kinds, l)
	}
}

func (g *Graph) thingAt(node int32) *thing { return &g.things[g.thingOf[node]] }

// describeBlanks lets a node without a name stand for what is said of it, as in [ a :Stripe; :colour :Black ].
func (g *Graph) describeBlanks() {
	for _, e := range g.Edges {
		if len(g.Nodes[e.Subject].Names) == 0 {
			g.addPhrase(e.Subject, english.Words(g.name(e.Object)))
		}
	}
}

// linkConverses learns from "a is a taller tree than b" that b is a shorter tree than a.
func (g *Graph) linkConverses() {
	for i, e := range g.Edges {
		if name := g.name(e.Object); strings.Contains(name, "than") || strings.Contains(name, "Than") {
			converse, compared := english.Converse(english.Words(name))
			if others := g.called[english.Key(compared)]; converse != nil && len(others) == 1 {
				g.addPhrase(g.ends, append(converse, english.Words(g.name(e.Subject))...))
				g.things[others[0]].links = append(g.things[others[0]].links, link{g.ends, e.Relation, int32(i), true})
				g.ends++
			}
		}
	}
}

// isNode tells a link's end from the converse of a comparison.
func (g *Graph) isNode(end int32) bool { return int(end) < len(g.Nodes) }

func (g *Graph) name(node int32) string {
	if names := g.Nodes[node].Names; len(names) > 0 {
		return names[0]
	}
	return "[]"
}

func (g *Graph) triple(edge int32) sdk.Triple {
	e := g.Edges[edge]
	return sdk.Triple{Subject: g.name(e.Subject), Relation: g.Relations[e.Relation], Object: g.name(e.Object)}
}

// surveyRelations finds the tidiness, and the exclusive relations.
func (g *Graph) surveyRelations() {
	const manyValues, leastSubjects = 300, 3
	sizes, subjects, objects := make([]int, len(g.Relations)), make([][]int32, len(g.Relations)), make([][]int32, len(g.Relations))
	for _, e := range g.Edges {
		sizes[e.Relation]++
	}
	for r, size := range sizes {
		subjects[r], objects[r] = make([]int32, 0, size), make([]int32, 0, size)
	}
	for _, e := range g.Edges {
		subjects[e.Relation], objects[e.Relation] = append(subjects[e.Relation], e.Subject), append(objects[e.Relation], e.Object)
	}
	counts := make([]int32, len(g.Nodes))
	for r := range g.Relations {
		holders, fanOut := spread(subjects[r], counts)
		values, _ := spread(objects[r], counts)
		few := 1 / (1 + values*values/(manyValues*manyValues))
		g.tidiness += max(few, 1/(fanOut*fanOut)) * float64(len(subjects[r])) / float64(len(g.Edges))
		g.exclusive = append(g.exclusive, holders >= leastSubjects && int(holders) == len(subjects[r]))
	}
}

// spread counts the distinct nodes of a list, and how often an entry's node occurs on average.
// It leaves counts at zero, as it finds them.
func spread(nodes, counts []int32) (distinct, repeats float64) {
	for _, n := range nodes {
		counts[n]++
	}
	for _, n := range nodes {
		if count := float64(counts[n]); count > 0 {
			distinct, repeats, counts[n] = distinct+1, repeats+count*count/float64(len(nodes)), 0
		}
	}
	return distinct, repeats
}

// nodeLinks yields the links of some things that are edges of the graph as it was read.
func (g *Graph) nodeLinks(things ...int32) iter.Seq[link] {
	return func(yield func(link) bool) {
		for _, t := range things {
			for _, l := range g.things[t].links {
				if g.isNode(l.other) && !yield(l) {
					return
				}
			}
		}
	}
}
