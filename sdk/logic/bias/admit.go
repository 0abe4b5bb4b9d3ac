package bias

import (
	"slices"

	"example.com/abl/sdk/logic"
)

// An Admitted rule is one that a space allows, as the space spells it.
type Admitted struct {
	Rule   logic.Rule
	Length int     // as a symbolic task counts it
	Cost   float64 // in nats
}

// Admit looks for a rule that another program learned among the listed ones, and then in the modes.
func (s *Space) Admit(rule logic.Rule) (Admitted, bool) {
	key := s.Key(rule)
	if i := slices.IndexFunc(s.Listed, func(l Listed) bool { return s.Key(l.Rule) == key }); i >= 0 {
		return Admitted{s.Listed[i].Rule, s.Listed[i].Length, s.ListedCost(s.Listed[i])}, true
	}
	c, found := s.Find(rule)
	if !found {
		return Admitted{}, false
	}
	return Admitted{s.Rule(c), s.bias.HeadCost + s.bias.BodyCost*len(c.Body), s.Cost(c)}, true
}
