package rank

import (
	"math"
	"slices"

	"example.com/abl/sdk"
)

// isExtension reports whether a description only lists what has the unknown thing, as in "3 HasProperty ?".
// Whatever is next to those things fits it, but for the relation, so that must be right.
func isExtension(clues []sdk.Clue) bool {
	return !slices.ContainsFunc(clues, func(c sdk.Clue) bool { return !c.Denied && c.Wordings[0].Subject == sdk.Wanted })
}

// preferNarrow orders the names for an extension by the size principle (Tenenbaum, 1999): the more
// things have a property, the less likely that just the listed ones were met.
func (in *inquiry) preferNarrow(contenders []contender) {
	if !in.extension {
		return
	}
	for i, c := range contenders {
		var listed, holders float64
		var ways []trait // the relations and sides by which the listed things have it
		for _, clue := range in.clues {
			if s, _ := clue.support(c.thing, true); s.fit >= leastCited && s.edges[0] != ownName {
				edge := in.Edges[s.edges[0]]
				listed, ways = listed+1, append(ways, trait{relation: edge.Relation, outward: in.thingOf[edge.Subject] == c.thing})
			}
		}
		for l := range in.nodeLinks(c.thing) {
			if slices.Contains(ways, trait{relation: l.relation, outward: l.outward}) {
				holders++
			}
		}
		if holders > listed {
			contenders[i].hint -= min(listed*math.Log(holders/listed), max(c.merit, 0))
		}
	}
}
