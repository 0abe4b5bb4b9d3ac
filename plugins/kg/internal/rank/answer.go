package rank

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"example.com/abl/plugins/kg/internal/english"
	"example.com/abl/sdk"
)

const (
	mostMatches = 5
	leastScore  = 0.01
	leastCited  = 0.25 // of a clue's fit, for its edges to be shown
	fully       = 0.9  // the fit that leaves nothing to be desired
	akin        = 0.5  // the kinship at which a thing counts as one of the peers' kind
	// eliminated is the most that a name scores without evidence: the unknown may be in no graph.
	eliminated = 0.5
)

// Options say how to rank.
type Options struct {
	Models  []string // the embeddings to choose among
	Seed    uint64
	Threads int
	Vectors *Vectors // may be nil
}

// Rank names the unknown thing by evidence, or else by elimination, or else says why it cannot.
func (g *Graph) Rank(q sdk.Query, o Options) sdk.Ranking {
	in := g.inquire(q, o.Vectors)
	contenders := in.contenders()
	ranking := sdk.Ranking{Method: in.addHints(contenders, o)}
	in.preferNarrow(contenders)
	scores := share(contenders)
	if ranking.Note = in.doubt(contenders, scores); ranking.Note == "" {
		// What the best lacks of a full fit is belief in a relative of it that the graph does not have.
		present := min(1, contenders[0].fit/fully)
		for i, c := range contenders[:min(len(contenders), mostMatches)] {
			if score := present * scores[i]; score >= leastScore {
				ranking.Matches = append(ranking.Matches, in.byEvidence(c.thing, score))
			}
		}
		ranking.Note = in.caveat(contenders[0].thing)
	} else if t, found := in.lastOfKin(); found {
		ranking.Matches, ranking.Note = []sdk.Match{in.byElimination(t)}, ""
	} else if g.Truncated {
		ranking.Note += "; the graph was too large to search to its full depth, so a nearer start entity may help"
	}
	return ranking
}

// share orders the contenders, and divides among them the belief that the thing is in the graph.
func share(contenders []contender) (scores []float64) {
	slices.SortStableFunc(contenders, func(a, b contender) int { return cmp.Compare(b.merit+b.hint, a.merit+a.hint) })
	var odds, hinted float64
	for _, c := range contenders {
		odds, hinted = odds+math.Exp(c.merit), hinted+math.Exp(c.merit+c.hint)
	}
	for _, c := range contenders {
		scores = append(scores, odds/(1+odds)*math.Exp(c.merit+c.hint)/hinted)
	}
	return scores
}

// doubt says why the evidence gives no name, or is empty. A few things that all fit fully are worth listing.
func (in *inquiry) doubt(contenders []contender, scores []float64) string {
	const leastAmongEquals = 0.19
	switch {
	case len(in.clues) == 0:
		return "nothing is known that describes it"
	case len(contenders) == 0:
		return "nothing near the start entities fits any of the description"
	case contenders[0].merit <= 0:
		return "nothing fits enough of the description"
	case scores[0] < leastAmongEquals, scores[0] < leastForLoose && contenders[0].fit < fully:
		return "several entities fit about equally well"
	}
	return ""
}

// caveat lists the clues that nothing is cited for, or is empty.
func (in *inquiry) caveat(t int32) string {
	const most = 3
	var lacking []string
	for _, c := range in.clues {
		if c.fits[t] < leastCited {
			lacking = append(lacking, c.wordings[0].String())
		}
	}
	if len(lacking) > most {
		lacking = append(lacking[:most], fmt.Sprintf("%d more", len(lacking)-most))
	}
	if len(lacking) == 0 {
		return ""
	}
	return "the first name has no edge for " + strings.Join(lacking, "; ")
}

// lastOfKin finds the one thing that is like the peers and is none of them. It gives none if
// the graph bears out the description of every peer, but not that of this thing.
func (in *inquiry) lastOfKin() (last int32, found bool) {
	const leastPeers, lead = 3, 1.5
	var first, second float64
	for _, t := range slices.Sorted(maps.Keys(in.kinship)) {
		if kinship := in.kinship[t]; in.things[t].nameable && !in.taken[t] && !in.isTraitEnd(t) {
			if second = max(second, min(first, kinship)); kinship > first {
				last, first = t, kinship
			}
		}
	}
	if len(in.peers) < leastPeers || !in.areOneKind() || first < akin || first < lead*second {
		return 0, false
	}
	return last, !in.describesPeers() || in.contender(last).merit > 0
}

func (in *inquiry) describesPeers() bool {
	described := false
	for i, p := range in.peers {
		var total float64
		sample := p.Clues[:min(len(p.Clues), mostSampled)]
		for _, given := range sample {
			total += in.fitOfPeer(&in.peers[i], given)
		}
		if 2*total < float64(len(sample)) {
			return false
		}
		described = described || total > 0
	}
	return described
}

func (in *inquiry) byEvidence(t int32, score float64) sdk.Match {
	var cited []int32
	var reasons []string
	for _, c := range in.clues {
		if s, by := c.support(t, true); s.fit >= leastCited {
			cited, reasons = append(cited, s.edges...), append(reasons, slices.Repeat([]string{by.String()}, len(s.edges))...)
		}
	}
	return in.match(in.spokesman(t, cited), score, sdk.ByEvidence, cited, reasons)
}

func (in *inquiry) byElimination(t int32) sdk.Match {
	var names []string
	for _, p := range in.peers {
		names = append(names, p.Name)
	}
	cited := in.sharedEdges(t)
	reason := fmt.Sprintf("as for most of %s", strings.Join(names, ", "))
	node := in.spokesman(t, cited)
	if i := slices.IndexFunc(in.things[t].members, in.isQualified); i >= 0 {
		node = in.things[t].members[i] // the sense that belongs with the start
	}
	return in.match(node, eliminated*in.kinship[t], sdk.ByElimination, cited, slices.Repeat([]string{reason}, len(cited)))
}

func (g *Graph) match(node int32, score float64, basis sdk.Basis, cited []int32, reasons []string) sdk.Match {
	m := sdk.Match{Entity: g.name(node), IRI: g.Nodes[node].IRI, Score: math.Round(score*1000) / 1000, Basis: basis}
	for i, edge := range cited {
		if slices.Contains(cited[:i], edge) {
			continue
		}
		triple := sdk.Triple{Subject: m.Entity, Relation: "label", Object: m.Entity}
		if edge != ownName {
			triple = g.triple(edge)
		}
		m.Evidence = append(m.Evidence, sdk.Support{Triple: triple, Supports: reasons[i]})
	}
	return m
}

// spokesman chooses the member of a thing that most of the evidence is about. A singular speaks
// for its plural, and a numeral for its word.
func (g *Graph) spokesman(t int32, cited []int32) int32 {
	mentions := func(member int32) (count int) {
		for _, edge := range cited {
			if edge != ownName && (g.Edges[edge].Subject == member || g.Edges[edge].Object == member) {
				count++
			}
		}
		return count
	}
	members := g.things[t].members
	chosen := slices.MaxFunc(members, func(a, b int32) int { return cmp.Compare(mentions(a), mentions(b)) })
	isSingular := func(member int32) bool {
		return strings.Join(english.Words(g.name(member)), " ") == keyOf(g.name(chosen))
	}
	if i := slices.IndexFunc(members, isSingular); i >= 0 && !isSingular(chosen) {
		return members[i]
	}
	return chosen
}
