package rank

import (
	"fmt"
	"slices"

	"example.com/abl/plugins/kg/internal/embedding"
)

// mostEmbedded bounds the edges that an embedding is trained on, to about a second's work.
const mostEmbedded = 6000

// A core is the edges of the contenders, numbered for an embedding.
type core struct {
	entities map[int32]int32 // by thing
	edges    []embedding.Triple
}

// addHints scores, by an embedding, the triples that a contender lacks and another has: the graph
// may just have left them out. It returns a line on the embedding.
func (in *inquiry) addHints(contenders []contender, o Options) string {
	if len(contenders) < 2 || contenders[0].merit <= 0 {
		return ""
	}
	models := make([]trait, len(in.clues))
	fits := make([]float64, len(in.clues))
	for i, c := range in.clues {
		models[i], fits[i] = in.bestTrait(c, contenders)
	}
	core := in.coreOf(contenders, models)
	learned := embedding.Choose(core.edges, o.Models, o.Seed, o.Threads)
	if learned == nil {
		return ""
	}
	for i, c := range in.clues {
		if fits[i] > 0 {
			c.hint(contenders, fits[i]*learned.MRR, func(t int32) float32 { return learned.Score(core.triple(t, models[i])) })
		}
	}
	return fmt.Sprintf("%s embedding of %d edges, with a filtered MRR of %.2f on %d held out",
		learned.Model, len(core.edges), learned.MRR, learned.HeldOut)
}

// bestTrait finds the graph's own triple for a clue, among those of the contenders.
func (in *inquiry) bestTrait(c *clue, contenders []contender) (best trait, fit float64) {
	for _, contender := range contenders {
		for l := range in.nodeLinks(contender.thing) {
			for _, w := range c.wordings {
				if own := w.fitOfLink(l); own > fit {
					best, fit = in.traitOf(l), own
				}
			}
		}
	}
	return best, fit
}

// coreOf gives each contender an equal share of the room, for the neighbours that it has in common
// with another. The traits that are asked about always have a place.
func (in *inquiry) coreOf(contenders []contender, asked []trait) *core {
	c := &core{entities: map[int32]int32{}}
	holders := map[int32]int{}
	for _, contender := range contenders {
		c.entities[contender.thing] = int32(len(c.entities))
		for l := range in.nodeLinks(contender.thing) {
			holders[in.thingOf[l.other]]++
		}
	}
	for _, contender := range contenders {
		room := mostEmbedded / len(contenders)
		for l := range in.nodeLinks(contender.thing) {
			if shared := in.traitOf(l); holders[shared.other] > 1 && room > 0 || slices.Contains(asked, shared) {
				if _, met := c.entities[shared.other]; !met {
					c.entities[shared.other] = int32(len(c.entities))
				}
				c.edges, room = append(c.edges, c.triple(contender.thing, shared)), room-1
			}
		}
	}
	return c
}

func (c *core) triple(t int32, shared trait) embedding.Triple {
	if shared.outward {
		return embedding.Triple{Head: c.entities[t], Relation: shared.relation, Tail: c.entities[shared.other]}
	}
	return embedding.Triple{Head: c.entities[shared.other], Relation: shared.relation, Tail: c.entities[t]}
}

// hint credits those that lack a clue by the reciprocal of their rank, times the trust that such ranks deserve.
func (c *clue) hint(contenders []contender, trust float64, plausibility func(thing int32) float32) {
	lacks := func(t int32) bool { return c.fits[t] < 0.5 }
	for i, one := range contenders {
		rank := 0.0
		for _, other := range contenders {
			if lacks(other.thing) && plausibility(other.thing) >= plausibility(one.thing) {
				rank++
			}
		}
		if lacks(one.thing) {
			contenders[i].hint += hintWorth * steepness * c.weight * trust / rank
		}
	}
}
