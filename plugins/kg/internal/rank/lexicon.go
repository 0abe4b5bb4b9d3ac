package rank

import (
	"math"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"example.com/abl/plugins/kg/internal/english"
)

// A lexicon numbers the stems in a graph's names, and knows where each occurs.
type lexicon struct {
	stems   []string
	numbers map[string]int32 // by stem
	forms   map[string]int32 // by word, to stem each once
	phrases []phrase
	occurs  [][]int32 // for each stem, the phrases that have it
	weights []float64 // for each stem; the rarer, the more
	rarest  float64   // the weight of a stem that the graph lacks
	single  []int32   // for each node, the stem that is its whole name, or -1
	degrees []int     // for each stem, the edges of the nodes whose whole name it is
	alike   map[string]map[int32]float64
}

// A phrase is one name of a link's end.
type phrase struct {
	stems    []int32
	end      int32
	negated  bool
	numbered bool
}

func newLexicon(names int) lexicon {
	return lexicon{
		numbers: make(map[string]int32, names/2), forms: make(map[string]int32, names/2),
		stems: make([]string, 0, names), phrases: make([]phrase, 0, names+names/16), alike: map[string]map[int32]float64{},
	}
}

func (l *lexicon) addPhrase(end int32, words []string) {
	p := phrase{end: end, negated: english.IsNegated(words)}
	for _, word := range english.Content(words) {
		if stem := l.number(word); !slices.Contains(p.stems, stem) {
			p.numbered = p.numbered || english.IsNumber(l.stems[stem])
			p.stems = append(p.stems, stem)
		}
	}
	l.phrases = append(l.phrases, p)
}

func (l *lexicon) number(word string) int32 {
	number, met := l.forms[word]
	if met {
		return number
	}
	stem := english.Stem(word)
	if number, met = l.numbers[stem]; !met {
		number = int32(len(l.stems))
		l.numbers[stem], l.stems = number, append(l.stems, stem)
	}
	l.forms[word] = number
	return number
}

func (l *lexicon) indexPhrases() {
	counts := make([]int, len(l.stems))
	for _, p := range l.phrases {
		for _, stem := range p.stems {
			counts[stem]++
		}
	}
	l.forms, l.occurs = nil, make([][]int32, len(l.stems))
	for stem, room := range rooms[int32](counts) {
		l.occurs[stem] = room
	}
	for i, p := range l.phrases {
		for _, stem := range p.stems {
			l.occurs[stem] = append(l.occurs[stem], int32(i))
		}
	}
}

// weighWords gives each stem its inverse frequency among the edges.
func (g *Graph) weighWords() {
	uses, counts := make([]float64, g.ends), make([]float64, len(g.stems))
	for _, e := range g.Edges {
		uses[e.Subject]++
		uses[e.Object]++
	}
	g.single, g.degrees = slices.Repeat([]int32{-1}, int(g.ends)), make([]int, len(g.stems))
	for _, p := range slices.Backward(g.phrases) {
		for _, stem := range p.stems {
			counts[stem] += uses[p.end]
		}
		if len(p.stems) == 1 && !p.negated {
			g.single[p.end] = p.stems[0]
			g.degrees[p.stems[0]] += int(uses[p.end])
		}
	}
	const rare = 25_000 // a stem that fewer than one in so many edges have is as telling as any
	edges := float64(len(g.Edges))
	rarity := func(count float64) float64 { return math.Log(2 + edges/(count+1+edges/rare)) }
	for stem, count := range counts {
		counts[stem] = rarity(count)
	}
	g.weights, g.rarest = counts, rarity(0)
}

func (l *lexicon) weight(stem string) float64 {
	if number, known := l.numbers[stem]; known {
		return l.weights[number]
	}
	return l.rarest
}

// similar says how nearly, from 0 to 1, the graph's stems mean what a stem does. The graph is
// its own thesaurus.
func (g *Graph) similar(stem string) map[int32]float64 {
	if near, done := g.alike[stem]; done {
		return near
	}
	near := map[int32]float64{}
	own, known := g.numbers[stem]
	if !english.IsNumber(stem) {
		if known {
			g.addNeighbours(near, own)
		}
		g.addSpellings(near, stem)
	}
	if opposite, listed := g.numbers[english.Opposite(stem)]; listed {
		delete(near, opposite)
	}
	if known {
		near[own] = 1
	}
	g.alike[stem] = near
	return near
}

// addSpellings finds other spellings, and the derivations and compounds that stemming misses.
func (g *Graph) addSpellings(near map[int32]float64, stem string) {
	for number, other := range g.stems {
		short, long := stem, other
		if len(short) > len(long) {
			short, long = long, short
		}
		var similarity float64
		switch extra := len(long) - len(short); {
		case len(short) < 4:
		case english.IsDerived(long, short):
			similarity = byDerivation
		case extra <= 3 && strings.HasPrefix(long, short) && !hasDigit(long):
			similarity = byPrefix - 0.05*float64(extra)
		case extra >= 3 && strings.HasSuffix(long, short):
			similarity = bySuffix
		case len(long) >= 6 && extra <= 1 && short[:2] == long[:2] && !hasDigit(long) && levenshtein.ComputeDistance(short, long) == 1:
			similarity = byOneLetter
		}
		if similarity > 0 {
			near[int32(number)] = either(near[int32(number)], similarity)
		}
	}
}

func hasDigit(word string) bool { return strings.ContainsAny(word, "0123456789") }

// either joins two independent signs of the same thing.
func either(a, b float64) float64 { return a + b - a*b }

// addNeighbours finds the words that an edge joins to a word, and those that keep the same company.
func (g *Graph) addNeighbours(near map[int32]float64, stem int32) {
	var opposed []int32
	company, met := map[int32]float64{}, map[int32]bool{}
	degree := 0
	for _, t := range g.thingsCalled(stem) {
		for _, l := range g.things[t].links {
			if !g.isNode(l.other) {
				continue
			}
			relation, word := g.relations[l.relation], g.single[l.other]
			switch {
			case word < 0:
			case relation.Family == english.Different:
				opposed = append(opposed, word)
			case !relation.Negated:
				near[word] = either(near[word], g.closeness(relation.Family))
			}
			if neighbour := g.thingOf[l.other]; !met[neighbour] {
				met[neighbour] = true
				degree++
				g.addCompany(company, neighbour)
			}
		}
	}
	for word, shared := range company {
		cosine := shared / math.Sqrt(float64(degree+5)*float64(g.degrees[word]+5))
		if similarity := min(g.mix(byCompany), companyScale*cosine); similarity > furthestWord || near[word] > 0 {
			near[word] = either(near[word], similarity)
		}
	}
	for word, similarity := range near {
		if near[word] = min(similarity, nearestWord); similarity < furthestWord || english.IsNumber(g.stems[word]) {
			delete(near, word)
		}
	}
	for _, word := range opposed {
		delete(near, word)
	}
}

func (g *Graph) closeness(family english.Family) float64 {
	switch family {
	case english.Same:
		return bySynonymy
	case english.Kind:
		return g.mix(byKind)
	case english.Vague:
		return byVagueEdge
	}
	return g.mix(byOtherEdge)
}

// addCompany counts a shared neighbour for less the more it has (Adamic and Adar, 2003).
func (g *Graph) addCompany(company map[int32]float64, neighbour int32) {
	const hub = 400
	links := g.things[neighbour].links
	if len(links) > hub {
		return
	}
	share := 1 / math.Log(2+float64(len(links)))
	for _, l := range links {
		if word := g.single[l.other]; word >= 0 {
			company[word] += share
		}
	}
}

// thingsCalled lists the things whose whole name is a stem.
func (g *Graph) thingsCalled(stem int32) (things []int32) {
	for _, p := range g.occurs[stem] {
		if end := g.phrases[p].end; g.single[end] == stem && g.isNode(end) && !slices.Contains(things, g.thingOf[end]) {
			things = append(things, g.thingOf[end])
		}
	}
	return things
}
