package reduce

import (
	"slices"

	"example.com/abl/sdk/logic/bias"
	"example.com/abl/sdk/reduce/internal/abduction"
)

// A selection is the set of candidates that scores best, so far, on the crisp examples.
type selection struct {
	network    *abduction.Network
	maxRules   int // 0 for no limit
	candidates []*candidate
	derivers   map[*atom]int
	score      float64 // over that of no rules
}

// tolerance, in nats, is above any rounding error in a sum of hard weights.
const tolerance = 1e-2

func (s *selection) toggle(c *candidate) {
	c.chosen = !c.chosen
	step := -1
	if c.chosen {
		step = 1
	}
	for _, a := range c.atoms {
		s.derivers[a] += step
		s.score += s.network.Set(a.Node, s.derivers[a] > 0)
	}
	for _, rule := range c.rules {
		s.score -= float64(step) * rule.Cost
	}
}

// consider adds the candidates of one answer together, since some may gain nothing apart, and
// keeps what then pays. It reports whether the score rose.
func (s *selection) consider(answer []*candidate) bool {
	before, toggled := s.score, slices.Clone(answer)
	s.candidates = append(s.candidates, answer...)
	for _, c := range answer {
		s.toggle(c)
	}
	for c := s.bestMove(); c != nil; c = s.bestMove() {
		s.toggle(c)
		toggled = append(toggled, c)
	}
	if s.score > before+tolerance {
		return true
	}
	for _, c := range toggled {
		s.toggle(c)
	}
	return false
}

// bestMove returns the candidate to add or drop next, or nil. With too many rules, one must go.
func (s *selection) bestMove() (best *candidate) {
	crowded, score := s.crowded(), s.score+tolerance
	for _, c := range s.candidates {
		s.toggle(c)
		if crowded && !c.chosen && (best == nil || s.score > score) || !crowded && !s.crowded() && s.score > score {
			best, score = c, s.score
		}
		s.toggle(c)
	}
	return best
}

func (s *selection) crowded() bool { return s.maxRules > 0 && len(s.rules()) > s.maxRules }

func (s *selection) rules() (rules []bias.Admitted) {
	for _, c := range s.candidates {
		if c.chosen {
			rules = append(rules, c.rules...)
		}
	}
	return rules
}
