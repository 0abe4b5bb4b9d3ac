package induce

import (
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/logic/bias"
)

// A pool holds the candidates among which the search chooses, each rule once.
type pool struct {
	*task
	forbidden  map[string]bool
	candidates []*candidate
	keys       map[string]bool
	oversized  bool // some clause was left out, for it has too many ground instances
}

func (p *pool) allows(key string) bool { return !p.forbidden[key] && !p.keys[key] }

func (p *pool) add(key string, c *candidate) {
	c.number = len(p.candidates)
	p.keys[key], p.candidates = true, append(p.candidates, c)
}

func (p *pool) addListed() {
	for i, listed := range p.listed {
		if key := p.space.Key(listed.Rule); p.allows(key) {
			p.add(key, &candidate{rule: listed.Rule, cost: p.costs.ListedCost(listed), reach: p.newReach(p.sites[len(p.space.Heads)+i])})
		}
	}
}

func (p *pool) addClause(clause bias.Clause) {
	rule := p.space.Rule(clause)
	key := p.space.Key(rule)
	if !p.allows(key) {
		return
	}
	c := &candidate{rule: rule, clause: &clause, cost: p.costs.Cost(clause), reach: p.reachFor(clause)}
	for _, literal := range clause.Body {
		c.dependent = c.dependent || p.dependent[literal.Pattern]
	}
	switch {
	case c.reach == nil:
		p.keys[key], p.oversized = true, true
	case len(c.reach.inputs.items) == 0: // it changes nothing
		p.keys[key] = true
	default:
		p.add(key, c)
	}
}

// addHint adds a rule if the modes allow it.
func (p *pool) addHint(text string, maxBody int) {
	rule, err := logic.ParseRule(text)
	if err != nil || len(rule.Body) > maxBody {
		return
	}
	if clause, ok := p.space.Find(rule); ok {
		p.addClause(clause)
	}
}
