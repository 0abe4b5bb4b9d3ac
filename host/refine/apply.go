package refine

import (
	"context"
	"slices"

	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
)

// A Request asks to add rules to the user's program.
type Request struct {
	Knowledge sdk.Knowledge // the user's sources, with the found classes among the concepts
	Rules     []string      // where two conflict, the earlier one wins
	Exclusive bool
	Shapes    []*sdk.Shape // the distinct ones in the data
	Abducer   sdk.Abducer
}

// A Result is the refined program.
type Result struct {
	Knowledge sdk.Knowledge // in one source
	Conflicts []Conflict
}

// Apply adds the rules. In an exclusive task, an input to which a learned rule gives a target then
// has that target alone, and every other input keeps its answer.
func Apply(ctx context.Context, req *Request) (*Result, error) {
	learned, err := parseRules(req.Rules)
	if err != nil {
		return nil, err
	}
	learned = slices.DeleteFunc(learned, func(rule logic.Rule) bool { return !derivesTarget(&req.Knowledge, rule) })
	appended := Append(req.Knowledge, req.Rules)
	if !req.Exclusive || len(learned) == 0 {
		return &Result{Knowledge: appended}, nil
	}
	p, err := readProgram(req, appended.Sources[0], learned)
	if err != nil {
		return nil, err
	}
	resolved, clashes, err := p.settle(ctx)
	if err != nil {
		return nil, err
	}
	appended.Sources[0].Text = resolved.write()
	return &Result{Knowledge: appended, Conflicts: resolved.report(clashes)}, nil
}

func parseRules(texts []string) ([]logic.Rule, error) {
	rules := make([]logic.Rule, len(texts))
	for i, text := range texts {
		var err error
		if rules[i], err = logic.ParseRule(text); err != nil {
			return nil, err
		}
	}
	return rules, nil
}

// settle revises rules until none conflicts. It may take several rounds, since a rule that reads
// a target can come into conflict through the revision of another.
func (p *program) settle(ctx context.Context) (*resolution, []clash, error) {
	var clashes []clash
	resolved := p.resolve(nil, nil)
	for suspects := p.contenders; ; suspects = resolved.disturbedContenders() {
		found, err := resolved.detect(ctx, resolved.pairs(suspects))
		if err != nil {
			return nil, nil, err
		}
		if len(found) == 0 {
			break
		}
		clashes = append(clashes, found...)
		resolved = p.resolve(clashes, nil)
	}
	idle, err := resolved.idleSpecialisations(ctx, clashes)
	if len(idle) > 0 {
		resolved = p.resolve(clashes, idle)
	}
	return resolved, clashes, err
}

func (r *resolution) report(clashes []clash) []Conflict {
	slices.SortFunc(clashes, func(a, b clash) int { return a.compare(b.pair) })
	var conflicts []Conflict
	for _, c := range clashes {
		conflict := Conflict{
			Learned:  r.rules[c.winner].String(),
			Old:      r.rules[c.loser].String(),
			Position: r.origin(c.loser),
			Witness:  c.witness,
			Revised:  []string{},
		}
		for _, rule := range r.revisions[c.loser].rules {
			conflict.Revised = append(conflict.Revised, rule.String())
		}
		conflicts = append(conflicts, conflict)
	}
	return conflicts
}
