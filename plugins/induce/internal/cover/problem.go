// Package cover proposes single clauses from a space that is too large to list.
//
// It sees settled labels, and a table of what deriving each ground head alone would do: which
// wrong answers it would mend, and which right ones it would spoil. That makes a clause's worth
// a matter of joins and sums. The worth is an estimate, and the caller scores proposals exactly.
package cover

import (
	"slices"

	"example.com/abl/sdk/logic/bias"
)

// A Problem asks for clauses that derive the helpful queries and not the harmful ones.
type Problem struct {
	Space     *bias.Space
	Relations []*Relation // by body pattern
	Queries   []Query
	Cases     []Case
}

// A Query is a ground head in a scene.
type Query struct {
	Pattern int // of the head
	Scene   int32
	Values  []int32
	Effects []Effect
}

// An Effect is what deriving a query does to a case.
type Effect struct {
	Case  int32
	Share float32 // of the case's errors that it mends; 0 when it spoils the case
}

// A Case is a group of examples that have the same scene and the same observation.
type Case struct {
	Gain      float64 // in nats, when it is mended and not spoilt
	Loss      float64 // in nats, when it is spoilt
	Forbidden bool    // no clause may spoil it
}

// A worth is what deriving a set of queries would do.
type worth struct {
	gain, loss float64
	hope       float64 // the most that any subset could gain
	// burden is what is at stake in the spoilt cases, each counted by the part of its harmful
	// queries that is derived. Unlike the loss, it falls as a clause comes closer to sparing a case.
	burden    float64
	forbidden float64 // the loss in forbidden cases, which is no part of the above
	mended    []int32 // the cases, kept only when gain exceeds loss
}

// harms counts each case's harmful queries.
func (p *Problem) harms() []int32 {
	harms := make([]int32, len(p.Cases))
	for _, query := range p.Queries {
		for _, effect := range query.Effects {
			if effect.Share == 0 {
				harms[effect.Case]++
			}
		}
	}
	return harms
}

// A tally adds up effects by case.
type tally struct {
	allHarms []int32
	counts   []count
	touched  []int32
}

type count struct {
	share float32
	harms int32
}

// weigh also returns the work that it took.
func (t *tally) weigh(p *Problem, queries []int32) (w *worth, work int) {
	for _, query := range queries {
		effects := p.Queries[query].Effects
		work += len(effects)
		for _, effect := range effects {
			c := &t.counts[effect.Case]
			if *c == (count{}) {
				t.touched = append(t.touched, effect.Case)
			}
			if c.share += effect.Share; effect.Share == 0 {
				c.harms++
			}
		}
	}
	return t.settle(p.Cases), work
}

// settle totals the cases and clears the tally.
func (t *tally) settle(cases []Case) *worth {
	w, mended := new(worth), t.touched[:0]
	for _, i := range t.touched {
		c := t.counts[i]
		gain := cases[i].Gain * float64(min(c.share, 1))
		w.hope += gain
		switch {
		case c.harms == 0:
			w.gain, mended = w.gain+gain, append(mended, i)
		case cases[i].Forbidden:
			w.forbidden += cases[i].Loss
		default:
			w.loss += cases[i].Loss
			w.burden += (gain + cases[i].Loss) * float64(c.harms) / float64(t.allHarms[i])
		}
		t.counts[i] = count{}
	}
	if w.gain > w.loss && w.forbidden == 0 {
		w.mended = slices.Clone(mended)
	}
	t.touched = t.touched[:0]
	return w
}
