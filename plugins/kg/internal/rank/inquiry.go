package rank

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
	"strings"

	"example.com/abl/plugins/kg/internal/english"
	"example.com/abl/sdk"
)

// An inquiry is the work on one query.
type inquiry struct {
	*family
	clues     []*clue
	denials   []*clue
	kinship   map[int32]float64
	unspoken  map[usage]bool
	extension bool
}

// A clue is linked in all its wordings.
type clue struct {
	wordings []*wording
	weight   float64        // the fewer things it fits, the more; those of a query add up to 1
	fits     []float32      // for each thing
	best     float64        // of the fits
	chance   [bands]float64 // the mean fit in each band: a thing with many edges fits anything a little
}

// A contender is a thing that fits some of the description.
type contender struct {
	thing int32
	fit   float64 // the weighted mean of the clues' fits, from 0 to 1
	merit float64 // log odds against "no match"
	hint  float64 // from the embedding or its narrowness, which can order names but never makes one
}

func (g *Graph) inquire(q sdk.Query, vectors *Vectors) *inquiry {
	in := &inquiry{family: g.familyOf(q), unspoken: map[usage]bool{}, extension: isExtension(q.Clues)}
	in.kinship = in.family.kinship()
	for _, given := range q.Clues {
		if c := in.link(given, vectors); given.Denied {
			in.denials = append(in.denials, c)
		} else {
			in.clues = append(in.clues, c)
		}
	}
	var total float64
	for _, c := range in.clues {
		in.measure(c)
		if c.best < vagueRelation && in.isUnspoken(c.wordings[0].Triple) {
			c.weight *= unspoken
		}
		total += c.weight
	}
	for _, c := range in.clues {
		c.weight /= total
	}
	return in
}

func (in *inquiry) link(given sdk.Clue, vectors *Vectors) *clue {
	c := &clue{}
	for _, triple := range given.Wordings {
		w := in.read(triple, in.extension)
		w.guessed = in.guess(triple)
		w.addMeanings(vectors)
		c.wordings = append(c.wordings, w)
	}
	return c
}

// support returns the best of the wordings' supports.
func (c *clue) support(t int32, cite bool) (best support, by *wording) {
	for _, w := range c.wordings {
		if s := w.support(t, cite); s.fit > best.fit {
			best, by = s, w
		}
	}
	return best, by
}

const bands = 14

// band groups things by the logarithm of their number of edges.
func band(t *thing) int { return min(bits.Len(uint(len(t.links))), bands-1) }

func (in *inquiry) measure(c *clue) {
	var fitting float64
	var sums, counts [bands]float64
	c.fits = make([]float32, len(in.things))
	for t, thing := range in.things {
		if thing.nameable {
			s, _ := c.support(int32(t), false)
			c.fits[t], c.best = float32(s.fit), max(c.best, s.fit)
			fitting += s.fit * s.fit * s.fit
			sums[band(&thing)] += s.fit
			counts[band(&thing)]++
		}
	}
	const prior = 3 // things that fit as those of the band below do
	for b, below := 0, 0.0; b < bands; b++ {
		below = (sums[b] + prior*below) / (counts[b] + prior)
		c.chance[b] = below
	}
	c.weight = math.Log(2 + float64(len(in.things))/(1+fitting))
}

// mostSampled bounds the peers' clues that are tried for one question about the graph.
const mostSampled = 4

// isUnspoken reports whether the graph bears out next to nothing that a triple's relation says of
// the peers. Its silence about the unknown thing then means little.
func (in *inquiry) isUnspoken(t sdk.Triple) bool {
	const leastSampled, faint = 3, 0.3
	asked, _ := usageOf(t)
	verdict, known := in.unspoken[asked]
	if known {
		return verdict
	}
	var total, count float64
	for i, p := range in.peers {
		j := slices.IndexFunc(p.Clues, func(c sdk.Clue) bool { used, _ := usageOf(c.Wordings[0]); return used == asked })
		if j >= 0 && count < mostSampled {
			total, count = total+in.fitOfPeer(&in.peers[i], p.Clues[j]), count+1
		}
	}
	in.unspoken[asked] = count >= leastSampled && total < faint*count
	return in.unspoken[asked]
}

func (in *inquiry) fitOfPeer(p *peer, given sdk.Clue) (best float64) {
	c := in.link(given, nil)
	for _, t := range p.things {
		s, _ := c.support(t, false)
		best = max(best, s.fit)
	}
	return best
}

// contenders lists the best things, best first.
func (in *inquiry) contenders() (best []contender) {
	const most = 60
	for t, thing := range in.things {
		if !thing.nameable {
			continue
		}
		if c := in.contender(int32(t)); c.fit > 0.15 && !in.taken[c.thing] {
			best = append(best, c)
		}
	}
	byMerit := func(a, b contender) int { return cmp.Or(cmp.Compare(b.merit, a.merit), cmp.Compare(a.thing, b.thing)) }
	slices.SortFunc(best, byMerit)
	best = best[:min(len(best), 5*most)]
	for i, c := range best {
		best[i].merit -= in.objections(c)
	}
	slices.SortFunc(best, byMerit)
	return best[:min(len(best), most)]
}

func (in *inquiry) contender(t int32) contender {
	c, thing := contender{thing: t}, &in.things[t]
	var missed float64
	for _, clue := range in.clues {
		fit := float64(clue.fits[t])
		chance := clue.chance[band(thing)] * (1 - in.tidiness)
		c.fit += clue.weight * max(0, fit-chance) / (1 - chance)
		missed += clue.weight * max(0, clue.best*clue.best-2*fit)
	}
	needed := in.mix(bar) + in.mix(missCost)*missed + loneClue/float64(len(in.clues)*len(in.clues))
	c.merit = steepness*(c.fit-needed) - in.mix(stepCost)*float64(thing.steps-1)
	if in.kinship != nil {
		c.merit -= in.mix(strangerCost) * max(0, 1-in.kinship[t]/akin)
	}
	return c
}

// objections are what takes too long to work out for every thing.
func (in *inquiry) objections(c contender) (total float64) {
	if in.isMentioned(c.thing) {
		total += mentionCost
	}
	total += in.mix(hubCost) * max(0, math.Log2(float64(len(in.things[c.thing].links))/hubEdges))
	for _, clue := range in.clues {
		if clue.fits[c.thing] < leastCited && in.hasOtherValue(c.thing, clue) {
			total += in.mix(otherValueCost) * min(1, clue.weight*float64(len(in.clues)))
		}
	}
	var denied float64
	for _, denial := range in.denials {
		if s, _ := denial.support(c.thing, true); s.fit > leastDenied && !in.isAskedFor(c.thing, s) {
			denied += s.fit
		}
	}
	if len(english.Words(in.name(in.things[c.thing].members[0]))) > 1 {
		total += in.mix(compoundCost) * min(1, 10*(1-c.fit)) // a full fit is no accident
	}
	return total + steepness*c.fit*denied/(denied+float64(len(in.clues)))
}

// hasOtherValue reports whether a thing has a value for the very relation of a clue that it does not
// fit, and no thing has two. The graph then speaks against the clue, and is not just silent.
func (in *inquiry) hasOtherValue(t int32, c *clue) bool {
	return slices.ContainsFunc(in.things[t].links, func(l link) bool {
		offered := in.relations[l.relation]
		return l.outward && in.exclusive[l.relation] && offered.Family != english.Kind && slices.ContainsFunc(c.wordings, func(w *wording) bool {
			_, relation, _ := w.echoOf(l)
			return relation.fit == 1 && !w.negated && !offered.Negated
		})
	})
}

// isMentioned reports whether a clue names the thing. Things are described by other things.
func (in *inquiry) isMentioned(t int32) bool {
	for _, c := range in.clues {
		for _, w := range c.wordings {
			text := " " + keyOf(w.text) + " "
			named := func(member int32) bool { return strings.Contains(text, in.padded(member)) }
			if w.relation.Family != english.Naming && slices.ContainsFunc(in.things[t].members, named) {
				return true
			}
		}
	}
	return false
}

// isAskedFor reports whether the edge that a denial rests on fits one of the clues as well.
func (in *inquiry) isAskedFor(t int32, denial support) bool {
	i := slices.IndexFunc(in.things[t].links, func(l link) bool { return l.edge == denial.edges[0] })
	return i >= 0 && slices.ContainsFunc(in.clues, func(c *clue) bool {
		return slices.ContainsFunc(c.wordings, func(w *wording) bool { return w.fitOfLink(in.things[t].links[i]) >= denial.fit })
	})
}
