package check

import (
	"context"

	"example.com/abl/host/shortcut"
	"example.com/abl/host/task"
	"example.com/abl/sdk"
)

// findShortcuts warns of the classes that the task leaves unidentified.
func (c *checker) findShortcuts(ctx context.Context, abducer sdk.Abducer, counts *Counts) (*shortcut.Finding, error) {
	if !c.sound() || c.task.Spec.InheritsMeanings() {
		return nil, nil
	}
	finding, err := shortcut.Find(ctx, c.problem, abducer)
	if err == nil {
		finding, err = shortcut.AddMixtures(ctx, finding, c.problem, abducer)
	}
	if finding.Found() && c.problem.Bias != nil && counts.Unexplained != nil && *counts.Unexplained > 0 {
		finding = finding.Defer(c.allowed)
	}
	if finding.Found() {
		key := "targets"
		if !c.task.Spec.Says(key) {
			key = task.DefineKey
		}
		c.warnings.Addf(c.task.Spec.Position(key), "%s", finding.Message)
	}
	return finding, err
}
