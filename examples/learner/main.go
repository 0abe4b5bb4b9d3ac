// Command abl-plugin-greedy is a rule learner. It lists the clauses of the bias, and keeps taking the
// one that covers the most positive examples left and no negative one.
package main

import (
	"cmp"
	"context"
	"slices"

	"github.com/hashicorp/go-hclog"

	"example.com/abl/sdk"
	"example.com/abl/sdk/ilp"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/reduce"
)

func main() { sdk.Serve(newGreedy) }

// greedy gets Induce from its Learner, which turns every request into plain tasks for search.
type greedy struct {
	*reduce.Learner
	options struct {
		Clauses int `option:"clauses" help:"the most clauses that are looked at"`
	}
}

func newGreedy(hclog.Logger) sdk.Backend {
	g := &greedy{}
	g.Learner, g.options.Clauses = reduce.Textbook("greedy", g.search), 50_000
	return g
}

func (g *greedy) Describe(context.Context) (*sdk.Description, error) {
	return &sdk.Description{
		Name: g.Name, Version: "1.0", Service: sdk.Induction, Summary: "covers the examples with one clause after another",
		Options: sdk.OptionsOf(g.options), Capabilities: g.Declared(),
	}, nil
}

func (g *greedy) Configure(_ context.Context, config *sdk.Config) error {
	return config.Decode(&g.options)
}

func (g *greedy) search(ctx context.Context, task *ilp.Plain) (chosen []logic.Rule, err error) {
	clauses, _ := task.Space.Clauses(cmp.Or(task.Bias.MaxBody, 3), g.options.Clauses)
	var rules []logic.Rule // the shortest first, so that it wins a tie
	for _, clause := range clauses {
		rules = append(rules, task.Space.Rule(clause))
	}
	coverages, err := task.Cover(ctx, rules)
	if err != nil {
		return nil, err
	}
	for {
		best, most := -1, 0
		for i, c := range coverages {
			if len(c.Negatives) == 0 && len(c.Positives) > most {
				best, most = i, len(c.Positives)
			}
		}
		if best < 0 {
			return chosen, nil
		}
		chosen = append(chosen, rules[best])
		covered := make([]bool, len(task.Positives))
		for _, example := range coverages[best].Positives {
			covered[example] = true
		}
		for i, c := range coverages {
			coverages[i].Positives = slices.DeleteFunc(c.Positives, func(example int) bool { return covered[example] })
		}
	}
}
