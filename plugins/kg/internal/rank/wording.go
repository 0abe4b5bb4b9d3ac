package rank

import (
	"slices"

	"example.com/abl/plugins/kg/internal/english"
	"example.com/abl/plugins/kg/internal/source"
	"example.com/abl/sdk"
)

// mostWords is how much of a long phrase is read.
const mostWords = 12

// A wording is a triple about the unknown thing, linked to the graph.
type wording struct {
	sdk.Triple
	*Graph
	text     string // the end that is not the unknown
	relation english.Relation
	outward  bool // the unknown is the subject, with an inverse relation turned round
	negated  bool

	stems     []string
	shares    []float64           // of the phrase's meaning that each stem carries
	near      []map[int32]float64 // for each stem, and then for each of the relation's
	numerals  []int32             // its numbers, as stems of the graph or -1
	opposites [][2]int32          // a stem of its own, or -1, and the opposite
	fits      [][2]relationFit    // for each relation of the graph, inward and outward
	echoes    []echo
	echoAt    []int32 // for each end, its index in echoes, of which the first is silent
	own       []float32
	guessed   map[int32]support // by thing, from the way the graph words this relation for known things
}

// An echo is what one end of an edge repeats of a wording.
type echo struct {
	words     [mostWords]float32 // how well it has each stem
	relation  float64            // the share of the relation's stems that it has
	precision float64            // falls with what else it says
	meaning   float64            // of the whole, by a text encoder
	negated   bool
}

// A relationFit is how well a relation of the graph can stand for that of a wording.
type relationFit struct {
	fit   float64
	words [mostWords]float32 // how well its own name has each stem of the phrase
}

// read links a triple. A strict one makes little of vague edges, or of other relations if the graph has its own.
func (g *Graph) read(t sdk.Triple, strict bool) *wording {
	used, given := usageOf(t)
	w := &wording{Triple: t, Graph: g, text: source.Spoken(given), outward: used.outward, relation: english.ReadRelation(g.ShownAs(t.Relation))}
	if w.outward == w.relation.Inverse {
		w.relation = w.relation.Turned() // so that it reads from the unknown, as a phrase about that would
	}
	w.outward = w.outward != w.relation.Inverse
	words := english.Words(w.text)
	w.negated = w.relation.Negated != english.IsNegated(words)
	w.readStems(english.Content(words))
	w.findContraries()
	w.fitRelations(strict)
	w.linkPhrases()
	w.linkTruths()
	return w
}

func (w *wording) readStems(words []string) {
	var total float64
	for _, word := range words {
		if stem := english.Stem(word); !slices.Contains(w.stems, stem) && len(w.stems) < mostWords {
			w.stems, w.shares = append(w.stems, stem), append(w.shares, w.weight(stem))
			total += w.weight(stem)
		}
	}
	for i := range w.shares {
		w.shares[i] /= total
	}
	for _, stem := range slices.Concat(w.stems, w.relation.Stems) {
		w.near = append(w.near, w.similar(stem))
	}
}

// fitRelations is strict where the graph is tidy and has the very relation.
func (w *wording) fitRelations(strict bool) {
	asked := w.relation.Rising()
	outward := w.outward != (asked.Inverse != w.relation.Inverse)
	unrelated, other, vague := unknownRelation, w.mix(otherRelation), vagueRelation
	if strict {
		other, vague = otherRelation.tidy, strictlyVague
	}
	if slices.ContainsFunc(w.relations, func(r english.Relation) bool { return isSame(asked, r) }) {
		unrelated = other
	}
	w.fits = make([][2]relationFit, len(w.relations))
	for r, relation := range w.relations {
		for side := range 2 {
			agrees := outward == ((side == 1) != relation.Inverse) || relation.Family.IsSymmetric() || asked.Family.IsSymmetric()
			w.fits[r][side] = w.fitRelation(asked, relation, agrees, unrelated, vague)
		}
	}
}

func isSame(a, b english.Relation) bool {
	return a.Family == b.Family && slices.Equal(a.Stems, b.Stems)
}

func (w *wording) fitRelation(asked, offered english.Relation, agrees bool, unrelated, vague float64) (f relationFit) {
	switch {
	case isSame(asked, offered) && agrees:
		f.fit = 1
	case isSame(asked, offered):
		f.fit = reversedRelation
	case offered.Family == english.Different || asked.Family == english.Different:
	case asked.Family == english.Vague:
		f.fit = likeRelation
	case offered.Family == english.Vague:
		f.fit = vague
	case !agrees:
		f.fit = unrelated * reversedOther
	default:
		f.fit = unrelated + (likeRelation-unrelated)*shared(asked.Stems, offered.Stems)
		for i, stem := range w.stems {
			if slices.Contains(offered.Stems, stem) { // "can eat grass", where the graph says "eats grass"
				f.fit, f.words[i] = likeRelation, 1
			}
		}
	}
	return f
}

// shared is the part of the longer list that both have.
func shared(a, b []string) float64 {
	both := slices.DeleteFunc(slices.Clone(a), func(stem string) bool { return !slices.Contains(b, stem) })
	return float64(len(both)) / float64(max(len(a), len(b), 1))
}

// linkPhrases finds the phrases that have a stem like one of the wording's.
func (w *wording) linkPhrases() {
	w.echoes, w.echoAt = make([]echo, 1), make([]int32, w.ends)
	touched, nearness := make([]bool, len(w.phrases)), make([][]float32, len(w.near))
	for i, near := range w.near {
		nearness[i] = make([]float32, len(w.lexicon.stems))
		for stem, similarity := range near {
			nearness[i][stem] = float32(similarity)
			for _, p := range w.occurs[stem] {
				touched[p] = touched[p] || i < len(w.stems)
			}
		}
	}
	for i, p := range w.phrases {
		if touched[i] && !w.contradicts(p) {
			heard := w.hear(p, nearness)
			if old := &w.echoes[w.echoAt[p.end]]; w.recall(&heard.words, &heard.words)*heard.precision > w.recall(&old.words, &old.words)*old.precision {
				w.echoAt[p.end], w.echoes = int32(len(w.echoes)), append(w.echoes, heard)
			}
		}
	}
}

// linkTruths lets the relation speak for an edge whose value is only yes or no, as in "hasRings true".
func (w *wording) linkTruths() {
	for end, truth := range w.truths {
		if w.echoAt[end] == 0 {
			w.echoAt[end], w.echoes = int32(len(w.echoes)), append(w.echoes, echo{precision: 1, negated: !truth})
		}
	}
}

// findContraries notes the stems that a phrase must not have alone: other numbers, and opposites.
func (w *wording) findContraries() {
	said := slices.Concat(w.stems, w.relation.Stems)
	for _, stem := range said {
		number, known := w.numbers[stem]
		if !known {
			number = -1
		}
		if english.IsNumber(stem) {
			w.numerals = append(w.numerals, number)
		}
		if opposite, listed := w.numbers[english.Opposite(stem)]; listed && !slices.Contains(said, english.Opposite(stem)) {
			w.opposites = append(w.opposites, [2]int32{number, opposite})
		}
	}
}

// contradicts reports whether a phrase has another number than the wording, or the opposite of one of its words.
func (w *wording) contradicts(p phrase) bool {
	has := func(stem int32) bool { return slices.Contains(p.stems, stem) }
	return len(w.numerals) > 0 && p.numbered && !slices.ContainsFunc(w.numerals, has) ||
		slices.ContainsFunc(w.opposites, func(pair [2]int32) bool { return has(pair[1]) && !has(pair[0]) })
}

func (w *wording) hear(p phrase, nearness [][]float32) echo {
	e := echo{negated: p.negated}
	var explained, total float64
	for _, stem := range p.stems {
		var best float32
		for i, near := range nearness {
			if best = max(best, near[stem]); i < len(w.stems) {
				e.words[i] = max(e.words[i], near[stem])
			} else {
				e.relation = min(1, e.relation+float64(near[stem])/float64(len(w.relation.Stems)))
			}
		}
		explained, total = explained+min(1, float64(best)/bySynonymy)*w.weights[stem], total+w.weights[stem]
	}
	e.precision = 1 - surplus*(1-explained/total)
	if len(w.stems) == 1 && len(w.numerals) > 0 && e.relation == 0 {
		e.precision *= explained / total // six sides say nothing of the number six
	}
	return e
}

// recall is the share of the phrase's meaning that either of two lists of words has.
func (w *wording) recall(some, more *[mostWords]float32) (sum float64) {
	for i, share := range w.shares {
		sum += share * float64(max(some[i], more[i]))
	}
	return sum
}

// A support is how well a thing bears out a wording, from 0 to 1, and by which edges.
type support struct {
	fit   float64
	edges []int32
}

// ownName stands, among a support's edges, for the thing's name.
const ownName = -1

// echoOf returns what a link repeats of the wording, and how well its relation fits.
func (w *wording) echoOf(l link) (*echo, *relationFit, float64) {
	side := 0
	if l.outward {
		side = 1
	}
	e, r := &w.echoes[w.echoAt[l.other]], &w.fits[l.relation][side]
	if e.negated != w.relations[l.relation].Negated != w.negated {
		return e, r, 0
	}
	if l.outward && w.outward && r.fit > 0 { // "moves" and "slowly", where the graph says "used for moving slowly"
		return e, r, r.fit + (1-r.fit)*e.relation
	}
	return e, r, r.fit
}

// fitOf is how well one end, with the name of its relation, bears out the whole phrase.
func (w *wording) fitOf(e *echo, r *relationFit) float64 {
	return max(e.meaning, e.precision*w.recall(&e.words, &r.words))
}

func (w *wording) fitOfLink(l link) float64 {
	e, r, relationFit := w.echoOf(l)
	return relationFit * w.fitOf(e, r)
}

// direct weighs a thing's own edges: the best one, and several that each have a part of the phrase.
func (w *wording) direct(t int32, cite bool) support {
	var best float64
	var bestEdge int32
	var parts [mostWords]float32
	var partEdges [mostWords]int32
	for _, l := range w.things[t].links {
		if w.echoAt[l.other] == 0 {
			continue
		}
		e, r, relationFit := w.echoOf(l)
		if fit := relationFit * w.fitOf(e, r); fit > best {
			best, bestEdge = fit, l.edge
		}
		for i := range w.stems {
			if part := e.words[i] * float32(relationFit*e.precision); part > parts[i] {
				parts[i], partEdges[i] = part, l.edge
			}
		}
	}
	if best == 0 {
		return support{}
	}
	s := support{fit: best + w.mix(scattered)*max(0, w.recall(&parts, &parts)-best)}
	if cite {
		s.edges = []int32{bestEdge}
		for i, edge := range partEdges {
			if s.fit > best && parts[i] > 0.5 && !slices.Contains(s.edges, edge) {
				s.edges = append(s.edges, edge)
			}
		}
	}
	return s
}

// support weighs all that speaks for a thing. Only when asked to cite does it list the edges.
func (w *wording) support(t int32, cite bool) support {
	if w.relation.Family == english.Naming {
		return w.byName(t)
	}
	generations := mostAncestors
	if !w.outward || w.relation.Family.IsSymmetric() { // or a thing would be related to all others of its kind
		generations = 0
	}
	best := w.inherited(t, generations, cite)
	if len(w.guessed) > 0 {
		best.fit *= outranked
		if guess := w.guessed[t]; guess.fit > best.fit {
			return guess
		}
	}
	return best
}

func (w *wording) byName(t int32) (best support) {
	for _, member := range w.things[t].members {
		e := &w.echoes[w.echoAt[member]]
		if recall := w.recall(&e.words, &e.words); recall*recall*e.precision > best.fit {
			best = support{recall * recall * e.precision, []int32{ownName}}
		}
	}
	return best
}

const mostAncestors = 3

// inherited lets a thing have what its kinds have, which is safe only as far as the graph is tidy.
func (w *wording) inherited(t int32, generations int, cite bool) support {
	if w.own == nil {
		w.own = slices.Repeat([]float32{-1}, len(w.things))
	}
	best := support{fit: float64(w.own[t])}
	if best.fit < 0 || cite {
		best = w.direct(t, cite)
		w.own[t] = float32(best.fit)
	}
	kept := w.mix(inheritance)
	if best.fit >= kept || generations == 0 || generations < mostAncestors && w.tidiness < 0.5 {
		return best
	}
	for _, l := range w.things[t].kinds {
		if theirs := w.inherited(w.thingOf[l.other], generations-1, cite); kept*theirs.fit > best.fit {
			if best.fit = kept * theirs.fit; cite {
				best.edges = append([]int32{l.edge}, theirs.edges...)
			}
		}
	}
	return best
}
