package rank

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"example.com/abl/plugins/kg/internal/english"
	"example.com/abl/sdk"
)

// A family is the known things of the unknown one's kind, as far as the graph has them.
type family struct {
	*Graph
	kind   string
	peers  []peer
	taken  map[int32]bool    // the things that they are
	traits map[trait]float64 // what most of them have, by how telling it is
	usual  float64           // the total of the traits of the median peer
}

type peer struct {
	sdk.Peer
	things []int32
}

// A trait is a link that things can share.
type trait struct {
	other, relation int32 // other is a thing
	outward         bool
}

func (g *Graph) familyOf(q sdk.Query) *family {
	f := &family{Graph: g, kind: keyOf(q.Kind), taken: map[int32]bool{}}
	for _, known := range q.Peers {
		if things := f.find(known.Name); len(things) > 0 {
			f.peers = append(f.peers, peer{known, things})
			for _, t := range things {
				f.taken[t] = true
			}
		}
	}
	if 2*len(f.peers) > len(q.Peers) {
		f.findTraits()
	}
	return f
}

// find also tries a name with the start entity or the kind before it or after it.
func (f *family) find(name string) (things []int32) {
	key := keyOf(name)
	things = slices.Clone(f.called[key])
	for _, qualifier := range append(slices.Clip(f.start), f.kind) {
		things = slices.Concat(things, f.called[qualifier+" "+key], f.called[key+" "+qualifier])
	}
	slices.Sort(things)
	return slices.Compact(things)
}

// traitsOf gives an edge for each trait of some things.
func (f *family) traitsOf(things ...int32) map[trait]int32 {
	traits := map[trait]int32{}
	for l := range f.nodeLinks(things...) {
		traits[f.traitOf(l)] = l.edge
	}
	return traits
}

func (g *Graph) traitOf(l link) trait { return trait{g.thingOf[l.other], l.relation, l.outward} }

func (f *family) findTraits() {
	const leastPeers = 2
	counts := map[trait]float64{}
	for _, p := range f.peers {
		for t := range f.traitsOf(p.things...) {
			counts[t]++
		}
	}
	f.traits = map[trait]float64{}
	for t, count := range counts {
		if share := count / float64(len(f.peers)); count >= leastPeers && share >= f.mix(majority) && !f.taken[t.other] {
			f.traits[t] = share * share * math.Log(1+float64(len(f.Edges))/float64(len(f.things[t.other].links)))
		}
	}
	var totals []float64
	for _, p := range f.peers {
		totals = append(totals, f.total(p.things...))
	}
	slices.Sort(totals)
	f.usual = totals[len(totals)/2]
}

// total adds in the order of the links, so that it is the same every time.
func (f *family) total(things ...int32) (sum float64) {
	var met []trait
	for l := range f.nodeLinks(things...) {
		if shared := f.traitOf(l); f.traits[shared] > 0 && !slices.Contains(met, shared) {
			sum, met = sum+f.traits[shared], append(met, shared)
		}
	}
	return sum
}

// kinship says, from 0 to 1, how much each thing is like the peers. It is nil if they have too
// little in common.
func (f *family) kinship() map[int32]float64 {
	if f.usual == 0 || float64(len(f.traits)) < math.Round(f.mix(leastTraits)) {
		return nil
	}
	kinship := map[int32]float64{}
	for shared := range f.traits {
		for l := range f.nodeLinks(shared.other) {
			if t := f.thingOf[l.other]; kinship[t] == 0 {
				kinship[t] = min(1, f.total(t)/f.usual)
			}
		}
	}
	return kinship
}

// sharedEdges lists the most telling edges by which a thing is like the peers.
func (f *family) sharedEdges(t int32) (edges []int32) {
	const most = 5
	own := f.traitsOf(t)
	maps.DeleteFunc(own, func(shared trait, _ int32) bool { return f.traits[shared] == 0 })
	ranked := slices.SortedFunc(maps.Keys(own), func(a, b trait) int {
		return cmp.Or(cmp.Compare(f.traits[b], f.traits[a]), cmp.Compare(own[a], own[b]))
	})
	for _, shared := range ranked[:min(most, len(ranked))] {
		edges = append(edges, own[shared])
	}
	return edges
}

// areOneKind reports whether the graph files the peers under a kind or under the start, and does
// not just happen to say the same things of them.
func (f *family) areOneKind() bool {
	for shared := range f.traits {
		if f.relations[shared.relation].Family == english.Kind || f.things[shared.other].steps == 0 {
			return true
		}
	}
	return false
}

// isTraitEnd reports whether a thing is what the peers have in common, such as their kind.
func (f *family) isTraitEnd(t int32) bool {
	for shared := range f.traits {
		if shared.other == t {
			return true
		}
	}
	return false
}
