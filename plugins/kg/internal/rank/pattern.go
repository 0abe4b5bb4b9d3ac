package rank

import (
	"slices"
	"strings"

	"example.com/abl/sdk"
)

// A pattern is a way in which the graph states a relation between two things. One of them has an
// edge whose far end names the other, perhaps amid more words: "b IsA day after a".
type pattern struct {
	relation      int32
	outward       bool
	fromUnknown   bool // the edge is the unknown thing's, rather than the given one's
	before, after string
}

// A usage is a relation of the description, and the side that the unknown is on.
type usage struct {
	relation string
	outward  bool
}

func usageOf(t sdk.Triple) (u usage, given string) {
	if t.Subject == sdk.Wanted {
		return usage{t.Relation, true}, t.Object
	}
	return usage{t.Relation, false}, t.Subject
}

// A pair is a peer, and a name that it is known to be related to.
type pair struct {
	peer  *peer
	given string
}

func (f *family) pairs(u usage) (pairs []pair) {
	for i, p := range f.peers {
		for _, clue := range p.Clues {
			for _, t := range clue.Wordings {
				if used, given := usageOf(t); used == u && !clue.Denied && len(f.find(given)) > 0 {
					pairs = append(pairs, pair{&f.peers[i], given})
				}
			}
		}
	}
	return pairs
}

// guess applies to a triple the patterns that state its relation for the peers. So a predicate
// needs no name that the graph would know.
func (f *family) guess(t sdk.Triple) map[int32]support {
	const leastPairs = 2
	u, given := usageOf(t)
	pairs, counts := f.pairs(u), map[pattern]int{}
	var common []pattern
	for _, known := range pairs {
		for _, p := range f.patternsOf(known) {
			if counts[p]++; counts[p] == max(leastPairs, (len(pairs)+1)/2) {
				common = append(common, p)
			}
		}
	}
	guessed := map[int32]support{}
	for _, p := range common {
		precision := f.precision(p, pairs)
		for thing, edge := range f.apply(p, given) {
			if precision > guessed[thing].fit {
				guessed[thing] = support{precision, []int32{edge}}
			}
		}
	}
	return guessed
}

// patternsOf lists the ways in which the graph joins a pair.
func (f *family) patternsOf(known pair) (patterns []pattern) {
	collect := func(from []int32, to string, fromUnknown bool) {
		named, key := f.find(to), " "+keyOf(to)+" "
		for l := range f.nodeLinks(from...) {
			before, after, found := strings.Cut(f.padded(l.other), key)
			if slices.Contains(named, f.thingOf[l.other]) {
				before, after, found = "", "", true
			}
			if p := (pattern{l.relation, l.outward, fromUnknown, before, after}); found && !slices.Contains(patterns, p) {
				patterns = append(patterns, p)
			}
		}
	}
	collect(known.peer.things, known.given, true)
	collect(f.find(known.given), known.peer.Name, false)
	return patterns
}

// padded is a node's key between spaces, so that whole words can be looked for.
func (g *Graph) padded(node int32) string { return " " + keyOf(g.name(node)) + " " }

// apply returns the things that a pattern relates to a given name, each with its edge.
func (f *family) apply(p pattern, given string) map[int32]int32 {
	found := map[int32]int32{}
	if p.fromUnknown {
		for l := range f.nodeLinks(f.find(p.before + " " + given + " " + p.after)...) {
			if l.relation == p.relation && l.outward != p.outward {
				found[f.thingOf[l.other]] = l.edge
			}
		}
		return found
	}
	for l := range f.nodeLinks(f.find(given)...) {
		if l.relation != p.relation || l.outward != p.outward {
			continue
		}
		rest, starts := strings.CutPrefix(f.padded(l.other), p.before+" ")
		if name, ends := strings.CutSuffix(rest, " "+p.after); starts && ends {
			for _, t := range f.called[name] {
				found[t] = l.edge
			}
		}
	}
	return found
}

// precision is the share of a pattern's claims about peers that are known to be true.
func (f *family) precision(p pattern, pairs []pair) float64 {
	var right, claimed float64
	done := map[string]bool{}
	for _, known := range pairs {
		if done[known.given] {
			continue
		}
		done[known.given] = true
		found := f.apply(p, known.given)
		for i := range f.peers {
			if slices.ContainsFunc(f.peers[i].things, func(t int32) bool { _, is := found[t]; return is }) {
				if claimed++; slices.Contains(pairs, pair{&f.peers[i], known.given}) {
					right++
				}
			}
		}
	}
	return right / max(claimed, 1)
}
