package compare

import (
	"cmp"
	"context"
	"slices"

	"example.com/abl/host/compare/results"
	"example.com/abl/host/learn"
	"example.com/abl/host/task"
)

// DryRun lists a grid's runs: as Pending, as Impossible with the reason, or with the outcome that
// req.Out, which may be empty, already holds. It trains nothing, and leaves no file.
func (c *Comparer) DryRun(ctx context.Context, req *Request) (*results.Comparison, error) {
	grid, err := c.readGrid(req)
	if err != nil {
		return nil, err
	}
	scratch, remove, err := c.Host.Plugins.TempDir()
	if err != nil {
		return nil, err
	}
	defer remove()
	p, err := c.plan(ctx, grid, req, folder(scratch))
	if err != nil {
		return nil, err
	}
	p.recall(folder(cmp.Or(req.Out, scratch)))
	var checks memo[struct{}]
	_ = c.eachPairing(req, p.pairings, func(paired *pairing) error {
		for _, j := range paired.jobs {
			if j.run.Status != results.Pending {
				continue
			}
			if _, err := checks.get(p.checkKey(paired), func() (none struct{}, err error) { return none, c.check(ctx, j) }); err != nil {
				j.run.Outcome = outcomeOf(err)
			}
		}
		return nil
	})
	p.Summarise()
	return p.Comparison, ctx.Err()
}

// checkKey is shared by pairings that differ only in the loop's settings, which planning has checked,
// or in those that are pooled like seeds.
func (p *plan) checkKey(paired *pairing) string {
	alike := func(s task.Setting) bool { return s.Keys[0] == "loop" || slices.Contains(p.Pooled, s.Key()) }
	return digestOf(paired.Task, paired.source.Options, slices.DeleteFunc(slices.Clone(paired.settings), alike))
}

// check does what a run does before it trains or searches.
func (c *Comparer) check(ctx context.Context, j *job) (err error) {
	if j.Threads = 1; j.Symbolic {
		req, err := j.learnRequest()
		if err != nil {
			return err
		}
		return learn.Check(ctx, &c.Host.Plugins, req)
	}
	if j.Example != nil {
		if j.Task, err = c.generate(ctx, j.Folder, j.Example, j.Identity.Ingredients); err != nil {
			return err
		}
	}
	report, err := c.hostFor(j).Check(ctx, j.runRequest())
	if err != nil {
		return err
	}
	return report.Err()
}
