package induce

import (
	"slices"

	"example.com/abl/sdk/logic/diagram"
)

// manyBatches is the number above which the batches of a group share the work on their outputs.
const manyBatches = 8

// A scope is the outputs that some observations speak of. A target with n values has n observations,
// each of which denies all values but one. Here that takes n steps for them all, and not n for each.
type scope struct {
	silence []expectation
	// The labellings that meet the constraints with none of the outputs, and with at most one.
	none, lone diagram.Node
}

// share gives a scope to each batch that observes at most one atom.
func (g *group) share() {
	for _, b := range g.batches {
		silence := slices.Clone(b.expected)
		if b.sole = slices.Index(silence, mustHold); b.sole >= 0 {
			silence[b.sole] = mustFail
		}
		if silence[len(g.answers)] = mustFail; slices.Contains(silence, mustHold) {
			continue
		}
		i := slices.IndexFunc(g.scopes, func(s *scope) bool { return slices.Equal(s.silence, silence) })
		if i < 0 {
			i, g.scopes = len(g.scopes), append(g.scopes, &scope{silence: silence})
		}
		b.scope = g.scopes[i]
	}
}

// survey brings the scopes to the group's state. It must precede the batches' roots.
func (g *group) survey() {
	m, violated := g.manager, g.values[g.outputs[len(g.answers)]]
	for _, s := range g.scopes {
		some, several := violated, violated
		for i, expected := range s.silence[:len(g.answers)] {
			if value := g.values[g.outputs[i]]; expected == mustFail {
				some, several = m.Or(some, value), m.Or(several, m.And(some, value))
			}
		}
		s.none, s.lone = m.Not(some), m.Not(several)
	}
}

func (s *scope) roots(w *wave, b *batch) (r roots) {
	switch {
	case b.expected[len(w.answers)] == impossible:
	case b.sole < 0:
		r.explained = s.none
	default:
		r.explained = w.manager.And(s.lone, w.values[w.outputs[b.sole]])
	}
	if b.silence != nil {
		r.silent = s.none
	}
	return r
}
