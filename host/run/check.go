package run

import (
	"context"
	"slices"

	"example.com/abl/host/check"
	"example.com/abl/host/loop"
	"example.com/abl/host/supervisor"
	"example.com/abl/host/task"
	"example.com/abl/sdk"
	"example.com/abl/sdk/mistake"
)

// Check finds what it can in a task without training, as Learn does first. It reads the request's
// Task, Overrides, From and Seed. The task's mistakes are in the report, not the error.
func (h Host) Check(ctx context.Context, req *Request) (*check.Report, error) {
	report, err := h.check(ctx, req)
	if mistake.Is(err) {
		return check.Failed(err), nil
	}
	return report, err
}

func (h *Host) check(ctx context.Context, req *Request) (*check.Report, error) {
	spec, err := h.readSpec(req)
	if err != nil {
		return nil, err
	}
	scratch, remove, err := h.Plugins.TempDir()
	if err != nil {
		return nil, err
	}
	defer remove()
	if spec, err = h.define(ctx, spec, scratch); err != nil {
		return nil, err
	}
	t, earlier, err := loadTask(ctx, spec, scratch, req.Seed)
	if err == nil {
		err = earlier.remind(t)
	}
	if err != nil {
		return nil, err
	}
	b, err := h.startFor(ctx, t)
	if err != nil {
		return nil, err
	}
	defer b.plugins.Stop()
	report, err := check.Task(ctx, t, b.abduction, b.induction)
	if err != nil {
		return nil, err
	}
	return report, h.checkGraph(ctx, t, report)
}

func (h *Host) startFor(ctx context.Context, t *task.Task) (*backends, error) {
	needs := loop.Needs(t.Problem)
	grows := slices.ContainsFunc(t.Spec.Descents, func(d task.Descent) bool { return len(d.Grows) > 0 })
	if grows && !slices.Contains(needs[sdk.Perception], sdk.Grows) {
		needs[sdk.Perception] = append(needs[sdk.Perception], sdk.Grows)
	}
	if !t.Spec.Says("knowledge") && t.Spec.Definition == nil {
		needs[sdk.Abduction] = append(needs[sdk.Abduction], sdk.OwnKnowledge)
	}
	b, err := h.start(ctx, demand{sections: taskSections(t.Spec), needs: needs, effort: t.Spec.Loop.Effort})
	if err == nil && slices.ContainsFunc(b.plugins, func(p *supervisor.Plugin) bool { return p.Description.Can(sdk.OwnKnowledge) }) {
		t.Problem.Knowledge.Dialect, t.Problem.Knowledge.Sources = sdk.NoProgram, nil
	}
	return b, err
}
