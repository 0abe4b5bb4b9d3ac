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
	spoilt     float64 // the part of hope that other queries spoil
	forbidden  bool
	mended     []int32 // the cases, kept only when gain exceeds loss
}

// precision is the share of the stakes that the queries get right.
func (w *worth) precision() float64 { return w.hope / (w.hope + w.spoilt + w.loss) }

// A tally adds up effects by case.
type tally struct {
	shares  []float32
	marks   []mark
	touched []int32
}

type mark uint8

const (
	helped mark = 1 << iota
	harmed
)

// weigh also returns the work that it took.
func (t *tally) weigh(p *Problem, queries []int32) (w *worth, work int) {
	if t.marks == nil {
		t.shares, t.marks = make([]float32, len(p.Cases)), make([]mark, len(p.Cases))
	}
	for _, query := range queries {
		effects := p.Queries[query].Effects
		work += len(effects)
		for _, effect := range effects {
			t.add(effect)
		}
	}
	return t.settle(p.Cases), work
}

func (t *tally) add(effect Effect) {
	if t.marks[effect.Case] == 0 {
		t.touched = append(t.touched, effect.Case)
	}
	if effect.Share > 0 {
		t.marks[effect.Case] |= helped
		t.shares[effect.Case] += effect.Share
	} else {
		t.marks[effect.Case] |= harmed
	}
}

// settle totals the cases and clears the tally.
func (t *tally) settle(cases []Case) *worth {
	w, mended := new(worth), t.touched[:0]
	for _, i := range t.touched {
		gain := cases[i].Gain * float64(min(t.shares[i], 1))
		w.hope += gain
		if t.marks[i]&harmed == 0 {
			w.gain, mended = w.gain+gain, append(mended, i)
		} else {
			w.spoilt, w.loss = w.spoilt+gain, w.loss+cases[i].Loss
			w.forbidden = w.forbidden || cases[i].Forbidden
		}
		t.shares[i], t.marks[i] = 0, 0
	}
	if w.gain > w.loss {
		w.mended = slices.Clone(mended)
	}
	t.touched = t.touched[:0]
	return w
}
