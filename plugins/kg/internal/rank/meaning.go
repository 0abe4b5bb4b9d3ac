package rank

import (
	"maps"
	"slices"
	"strings"

	"example.com/abl/plugins/kg/internal/english"
	"example.com/abl/sdk"
	"example.com/abl/sdk/vectors"
)

// mostTexts bounds what a text encoder is asked for one query.
const mostTexts = 1000

// Vectors are what a text encoder made of some phrases.
type Vectors struct {
	rows map[string][]float32 // of unit length
	ends map[int32][]float32
}

// Vectors attaches embedded texts to the nodes that they name.
func (g *Graph) Vectors(texts []string, matrix sdk.Matrix) *Vectors {
	v := &Vectors{rows: map[string][]float32{}, ends: map[int32][]float32{}}
	units := vectors.Units(matrix)
	for i, text := range texts {
		v.rows[text] = units.Row(i)
	}
	for n := range int32(len(g.Nodes)) {
		if row, embedded := v.rows[spoken(g.name(n))]; embedded {
			v.ends[n] = row
		}
	}
	return v
}

func spoken(name string) string { return strings.Join(english.Words(name), " ") }

// Texts lists the phrases whose meanings would help with some queries: their own, and those that
// the contenders' edges lead to. A small graph has all its phrases embedded.
func (g *Graph) Texts(queries []sdk.Query) []string {
	texts := map[string]bool{}
	for _, q := range queries {
		in, limit := g.inquire(q, nil), len(texts)+mostTexts
		for _, c := range in.clues {
			for _, w := range c.wordings {
				texts[spoken(w.text)] = true
			}
		}
		for _, c := range in.contenders() {
			for l := range g.nodeLinks(c.thing) {
				if len(texts) < limit && in.asksAbout(l) {
					texts[spoken(g.name(l.other))] = true
				}
			}
		}
	}
	if len(g.Nodes) <= mostTexts {
		for n := range g.Nodes {
			texts[spoken(g.name(int32(n)))] = true
		}
	}
	delete(texts, "")
	return slices.Sorted(maps.Keys(texts))
}

// asksAbout reports whether a link's relation is that of some clue, or may be.
func (in *inquiry) asksAbout(l link) bool {
	for _, c := range in.clues {
		for _, w := range c.wordings {
			if _, r, _ := w.echoOf(l); r.fit > vagueRelation || r.fit == unknownRelation {
				return true
			}
		}
	}
	return false
}

// addMeanings links the phrases that an encoder puts near the wording's. It is not trusted with
// numbers and opposites, which it puts near each other too.
func (w *wording) addMeanings(v *Vectors) {
	if v == nil {
		return
	}
	own, embedded := v.rows[spoken(w.text)]
	if !embedded {
		return
	}
	for _, p := range w.phrases {
		row, embedded := v.ends[p.end]
		if !embedded || w.contradicts(p) {
			continue
		}
		if meaning := min(nearestMeaning, (float64(vectors.Dot(own, row))-unrelatedCosine)/(paraphraseCosine-unrelatedCosine)); meaning > 0 {
			if w.echoAt[p.end] == 0 {
				w.echoAt[p.end], w.echoes = int32(len(w.echoes)), append(w.echoes, echo{negated: p.negated})
			}
			w.echoes[w.echoAt[p.end]].meaning = meaning
		}
	}
}
